package secrets

import "strings"

const (
	// minEncoded is the length of the shortest token, in base64.
	minEncoded = 24
	// minWrapped is the narrowest that tools wrap base64.
	minWrapped = 60
	sampleSize = 16
)

// isBase64 accepts both alphabets. It is asked about most bytes of a text, so it is one look-up.
func isBase64(c byte) bool { return base64Set[c] == 'y' }

// base64Set has a y for each of those bytes. As a constant it costs nothing at start-up.
const base64Set = "" +
	"................................" +
	"...........y.y.yyyyyyyyyyy......" + // + - / 0-9
	".yyyyyyyyyyyyyyyyyyyyyyyyyy....y" + // A-Z _
	".yyyyyyyyyyyyyyyyyyyyyyyyyy....." + // a-z
	"................................................................" +
	"................................................................"

// appendBase64 scans the text that a run of base64 or hex encodes. A finding covers the whole run.
func appendBase64(found []Finding, text string, start, end int, find func(string) []Finding) []Finding {
	scan := func(decoded string) {
		for _, f := range find(decoded) {
			f.Start, f.End = start, class{0, "="}.runEnd(text, end, 2)
			found = append(found, f)
		}
	}
	scan(decodeHex(text[start:end]))
	// A path or a name may run into the base64, so it can start at any of four offsets.
	for shift := range 4 {
		if encoded := text[start+shift : end]; holdsText(encoded) {
			scan(decodeBase64(encoded))
		}
	}
	return found
}

// nextRun returns the next run of base64's characters that has at least the length, or -1. least must be 11 or more.
func nextRun(text string, from, least int) (start, end int) {
	// Such a run covers a whole block, and a block is tested without a branch for each byte.
	const block = 6
	for at := from; at+block <= len(text); at += block {
		b := text[at : at+block]
		if base64Set[b[0]]&base64Set[b[1]]&base64Set[b[2]]&base64Set[b[3]]&base64Set[b[4]]&base64Set[b[5]] != 'y' {
			continue
		}
		for start = at; start > from && isBase64(text[start-1]); {
			start--
		}
		if end = base64End(text, at+block); end-start >= least {
			return start, end
		}
		at = end + 1 - block
	}
	return -1, -1
}

func base64End(text string, from int) int {
	for from < len(text) && isBase64(text[from]) {
		from++
	}
	return from
}

// wrappedEnd returns the end of the lines that a run is wrapped onto.
func wrappedEnd(text string, line, end int) int {
	for end-line >= minWrapped && end-line <= 2*minWrapped && (end-line)%4 == 0 {
		next := class{0, "\r\n"}.runEnd(text, end, 2)
		if next == end {
			break
		}
		if next = skipSpace(text, next); next == len(text) || !isBase64(text[next]) {
			break
		}
		line, end = next, base64End(text, next)
	}
	return end
}

// holdsText looks at a few samples, which spares decoding identifiers, hashes and images.
func holdsText(encoded string) bool {
	const stride = 3 * sampleSize
	if line := strings.IndexByte(encoded[:min(len(encoded), 2*minWrapped+2)], '\n'); line >= 0 {
		encoded = strings.TrimSuffix(encoded[:line], "\r")
	}
	last := (len(encoded) - sampleSize) &^ 3
	for at := 0; at < min(last, 8*stride); at += stride {
		if decodesToText(encoded[at : at+sampleSize]) {
			return true
		}
	}
	return decodesToText(encoded[last : last+sampleSize])
}

func decodesToText(encoded string) bool {
	var bits, count uint
	before := byte(' ')
	for i := range len(encoded) {
		bits, count = bits<<6|sextet(encoded[i]), count+6
		if count >= 8 {
			count -= 8
			// UTF-16 has a NUL after each letter.
			c := byte(bits >> count)
			if !isText(c) && (c != 0 || before == 0) {
				return false
			}
			before = c
		}
	}
	return true
}

func isText(c byte) bool {
	switch c {
	case '\n', '\r', '\t':
		return true
	}
	return ' ' <= c && c < 0x7f
}

// decodeHex returns the text at the start of a run of hex, or "" if that is too short, as it is for a hash.
func decodeHex(encoded string) string {
	var text []byte
	for encoded = strings.TrimPrefix(encoded, "0x"); len(encoded) >= 2; encoded = strings.TrimLeft(encoded[2:], " \t\r\n") {
		c, size := readCode(encoded, 0, 2, 16)
		if size == 0 || encoded[0] > '7' || !isText(byte(c)) {
			break
		}
		text = append(text, byte(c))
	}
	if len(text) < minPassword {
		return ""
	}
	return string(text)
}

// decodeBase64 differs from encoding/base64 in taking either alphabet, any white space, and a cut-off end.
func decodeBase64(encoded string) string {
	var out strings.Builder
	out.Grow(len(encoded) * 3 / 4)
	var bits, count uint
	for i := range len(encoded) {
		if !isBase64(encoded[i]) {
			continue
		}
		bits, count = bits<<6|sextet(encoded[i]), count+6
		if count >= 8 {
			count -= 8
			out.WriteByte(byte(bits >> count))
		}
	}
	return out.String()
}

// decodeWhole returns the text that value encodes, if all of it is base64 of text.
func decodeWhole(value string) (string, bool) {
	encoded := strings.TrimRight(value, "=")
	if len(value)%4 != 0 || !(class{alnum, "+/"}).covers(encoded) || !decodesToText(encoded) {
		return "", false
	}
	return strings.TrimSpace(decodeBase64(encoded)), true
}

func sextet(c byte) uint {
	switch {
	case upper.has(c):
		return uint(c - 'A')
	case lower.has(c):
		return uint(c-'a') + 26
	case digit.has(c):
		return uint(c-'0') + 52
	case c == '+' || c == '-':
		return 62
	}
	return 63
}
