package secrets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const escape = 0x1b

// appendEscaped scans each line that has escapes again with them undone. That finds a token
// after \n or %20, one with \/ in it, and one that grep has coloured in part.
func appendEscaped(found []Finding, text string, find func(string) []Finding) []Finding {
	escapes := escapeFinder{text: text}
	for at := escapes.next(0); at < len(text); at = escapes.next(at) {
		start, end := LineAt(text, at)
		line := text[start:end]
		inner := find(unescape(line))
		placeInSource(inner, line, start)
		found, at = append(found, inner...), end
	}
	return found
}

// escapeStarts holds the bytes with which an escape can start.
const escapeStarts = "\x00\x1b%&\\^"

// An escapeFinder searches for each of those bytes apart, which is much faster than testing every byte of the text.
type escapeFinder struct {
	text string
	past [len(escapeStarts)]int // the offset after the byte's next occurrence, or 0 before the first search
}

// next returns the offset of the first escape at or after from, or the length of the text. From must never go back.
func (e *escapeFinder) next(from int) int {
	for from < len(e.text) {
		nearest := len(e.text) + 1
		for i := range e.past {
			if e.past[i] <= from {
				e.past[i] = len(e.text) + 1
				if at := strings.IndexByte(e.text[from:], escapeStarts[i]); at >= 0 {
					e.past[i] = from + at + 1
				}
			}
			nearest = min(nearest, e.past[i])
		}
		if from = nearest; from <= len(e.text) {
			if _, size := readEscape(e.text[from-1:]); size > 0 {
				return from - 1
			}
		}
	}
	return len(e.text)
}

// nothing is what a terminal's control sequence, or the NUL in UTF-16, stands for.
const nothing = -1

// readEscape returns the byte that the escape at the start of text stands for, and its size; 0 if there is none.
func readEscape(text string) (value, size int) {
	value, size = readCharacter(text)
	if value == escape && size > 0 {
		rest := text[size:]
		if strings.HasPrefix(rest, "(B") {
			return nothing, size + len("(B")
		}
		if end := (class{digit, ";:?"}).runEnd(rest, 1, maxName); strings.HasPrefix(rest, "[") && end < len(rest) && letter.has(rest[end]) {
			return nothing, size + end + 1
		}
		return 0, 0
	}
	return value, size
}

func readCharacter(text string) (value, size int) {
	switch {
	case text[0] == 0:
		return nothing, 1
	case text[0] == escape:
		return escape, 1
	case len(text) < 2 || !(class{0, escapeStarts}).has(text[0]):
		return 0, 0
	case text[0] == '%':
		return readCode(text, 1, 2, 16)
	case text[0] == '&':
		return readEntity(text)
	case text[0] == '^':
		if text[1] == '[' {
			return escape, 2
		}
		return 0, 0
	}
	switch c := text[1]; c {
	case 'n', 'r':
		return '\n', 2
	case 't', 'f', 'b', 'v':
		return '\t', 2
	case 'e':
		return escape, 2
	case '"', '\'', '/', '\\', '_', '-', '.':
		return int(c), 2
	case 'x':
		return readCode(text, 2, 2, 16)
	case 'u':
		return readCode(text, 2, 4, 16)
	case '0':
		return readCode(text, 1, 3, 8)
	}
	return 0, 0
}

// readCode reads a character's number. No token has one beyond ASCII, so those become spaces.
func readCode(text string, from, digits, base int) (value, size int) {
	size = from + digits
	if digits == 0 || classNamed("hex").runEnd(text, from, digits) < size {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[from:size], base, 32)
	if err != nil {
		return 0, 0
	}
	if code >= 0x80 || code == 0 {
		return ' ', size
	}
	return int(code), size
}

func readEntity(text string) (value, size int) {
	end := class{alnum, "#"}.runEnd(text, 1, 7)
	if end == len(text) || text[end] != ';' {
		return 0, 0
	}
	switch name := text[1:end]; {
	case name == "quot" || name == "apos":
		value, size = '"', 1
	case name == "amp":
		value, size = '&', 1
	case strings.HasPrefix(name, "#x"):
		value, size = readCode(text, 3, end-3, 16)
	case strings.HasPrefix(name, "#"):
		value, size = readCode(text, 2, end-2, 10)
	}
	if size == 0 {
		return 0, 0
	}
	return value, end + 1
}

func unescape(line string) string {
	var out strings.Builder
	out.Grow(len(line))
	escapes := escapeFinder{text: line}
	for from := 0; from < len(line); {
		at := escapes.next(from)
		out.WriteString(line[from:at])
		if at == len(line) {
			break
		}
		value, size := readEscape(line[at:])
		if value != nothing {
			out.WriteByte(byte(value))
		}
		from = at + size
	}
	return out.String()
}

// placeInSource turns offsets in unescape(line) into offsets in the text where line starts at base.
// Findings are rare, so it decodes again instead of keeping a map.
func placeInSource(found []Finding, line string, base int) {
	if len(found) == 0 {
		return
	}
	type bound struct {
		offset *int
		isEnd  int
	}
	bounds := make([]bound, 0, 2*len(found))
	for i := range found {
		found[i].End-- // its last byte
		bounds = append(bounds, bound{&found[i].Start, 0}, bound{&found[i].End, 1})
	}
	slices.SortFunc(bounds, func(a, b bound) int { return cmp.Compare(*a.offset, *b.offset) })
	escapes := escapeFinder{text: line}
	next := escapes.next(0)
	for source, decoded := 0, 0; source < len(line) && len(bounds) > 0; {
		value, size := 0, 1
		if source == next {
			value, size = readEscape(line[source:])
			next = escapes.next(source + size)
		}
		if value != nothing {
			for len(bounds) > 0 && *bounds[0].offset == decoded {
				*bounds[0].offset = base + source + size*bounds[0].isEnd
				bounds = bounds[1:]
			}
			decoded++
		}
		source += size
	}
}
