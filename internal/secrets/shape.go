package secrets

import "strings"

// A class is a set of bytes: letters and digits of some kinds, and some punctuation.
type class struct {
	kinds       kind
	punctuation string
}

type kind uint8

const (
	digit kind = 1 << iota
	lowerHex
	upperHex
	lowerRest
	upperRest

	lower  = lowerHex | lowerRest
	upper  = upperHex | upperRest
	letter = lower | upper
	alnum  = letter | digit
)

// kinds holds the kind of each byte. As a constant it costs nothing at start-up.
const kinds = "" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x00\x00\x00\x00\x00\x00" + // 0-9
	"\x00\x04\x04\x04\x04\x04\x04\x10\x10\x10\x10\x10\x10\x10\x10\x10" + // A-O
	"\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x00\x00\x00\x00\x00" + // P-Z
	"\x00\x02\x02\x02\x02\x02\x02\x08\x08\x08\x08\x08\x08\x08\x08\x08" + // a-o
	"\x08\x08\x08\x08\x08\x08\x08\x08\x08\x08\x08\x00\x00\x00\x00\x00" // p-z

func (k kind) has(c byte) bool { return c < 0x80 && kind(kinds[c])&k != 0 }

func (c class) has(b byte) bool {
	if alnum.has(b) {
		return c.kinds.has(b)
	}
	// The sets are so small that a loop beats a call.
	for i := range len(c.punctuation) {
		if c.punctuation[i] == b {
			return true
		}
	}
	return false
}

// runEnd returns where the run of the class that starts at from ends, at most limit bytes on.
func (c class) runEnd(text string, from, limit int) int {
	end := from
	for end < len(text) && end-from < limit && c.has(text[end]) {
		end++
	}
	return end
}

// runStart returns where the run of the class that ends at to starts, at most limit bytes back.
func (c class) runStart(text string, to, limit int) int {
	start := to
	for start > 0 && to-start < limit && c.has(text[start-1]) {
		start--
	}
	return start
}

func (c class) covers(text string) bool { return c.runEnd(text, 0, len(text)) == len(text) }

func classNamed(name string) class {
	switch name {
	case "digit":
		return class{kinds: digit}
	case "hex":
		return class{kinds: digit | lowerHex | upperHex}
	case "uuid":
		return class{digit | lowerHex | upperHex, "-"}
	case "lower":
		return class{kinds: digit | lower}
	case "upper":
		return class{kinds: digit | upper}
	case "letter":
		return class{kinds: letter}
	case "alnum":
		return class{kinds: alnum}
	case "word":
		return class{alnum, "_"}
	case "url":
		return class{alnum, "-_"}
	case "dotted":
		return class{alnum, "-_."}
	case "base64":
		return class{alnum, "+/="}
	case "unpadded":
		return class{alnum, "+/"}
	case "any":
		return class{alnum, "-_.+/=~"}
	}
	panic("secrets: no class named " + name)
}

const unbounded = 1 << 30

// A run is one {class:length} of a shape. The length is N, N-M or N- (N or more).
type run struct {
	class
	least, most int
}

// cutRun reads the run at the start of shape.
func cutRun(shape string) (r run, rest string) {
	spec, rest, _ := strings.Cut(shape[1:], "}")
	name, length, _ := strings.Cut(spec, ":")
	least, most, isRange := strings.Cut(length, "-")
	r = run{classNamed(name), number(least), number(most)}
	if !isRange {
		r.most = r.least
	} else if most == "" {
		r.most = unbounded
	}
	return r, rest
}

func number(digits string) (n int) {
	for i := range len(digits) {
		n = n*10 + int(digits[i]-'0')
	}
	return n
}

// matchShape matches literal text and runs at from, and returns how far it read.
// A run takes all it can and gives nothing back, apart from a full stop at its end.
func matchShape(shape, text string, from int) (end int, ok bool) {
	for end = from; shape != ""; {
		if shape[0] != '{' {
			if end == len(text) || text[end] != shape[0] {
				return end, false
			}
			shape, end = shape[1:], end+1
			continue
		}
		var r run
		r, shape = cutRun(shape)
		start := end
		end = r.runEnd(text, start, r.most)
		for r.most > r.least && end-start > r.least && text[end-1] == '.' {
			end--
		}
		if end-start < r.least {
			return end, false
		}
	}
	return end, true
}
