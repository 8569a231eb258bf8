package word

import (
	"strconv"
	"strings"
)

// Escapes is a dialect of backslash escapes.
type Escapes uint8

// The dialects differ in octal escapes and in \c.
const (
	ANSIC        Escapes = iota // $'...': \101, and \cA is a control character
	PrintfFormat                // \101
	Echo                        // echo -e and printf %b: \0101, and \c ends the text
)

// Unescape decodes the backslash escapes in raw text.
func Unescape(raw string, dialect Escapes) string {
	var out, decoded strings.Builder
	for {
		plain, rest, found := strings.Cut(raw, `\`)
		if plain != "" || !found || rest == "" {
			// Escaped bytes may spell one character together, so they are cleaned as a run.
			out.WriteString(Clean(decoded.String()))
			decoded.Reset()
			out.WriteString(plain)
		}
		if !found {
			return out.String()
		}
		if rest == "" {
			return out.String() + `\`
		}
		if rest[0] == 'c' && dialect == Echo {
			return out.String() + Clean(decoded.String())
		}
		text, used := escape(rest, dialect)
		decoded.WriteString(text)
		raw = rest[used:]
	}
}

// escape decodes what follows one backslash.
func escape(rest string, dialect Escapes) (text string, used int) {
	const letters, meanings = `abeEfnrtv\'"?`, "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"
	c := rest[0]
	if at := strings.IndexByte(letters, c); at >= 0 && (dialect != Echo || at <= strings.IndexByte(letters, '\\')) {
		return meanings[at : at+1], 1
	}
	switch {
	case c == 'c' && dialect == ANSIC && len(rest) > 1:
		return string(rune(rest[1] & 0x1f)), 2
	case c == '0' && dialect == Echo:
		value, digits := number(rest[1:], 8, 3)
		return string([]byte{byte(value)}), 1 + digits
	case '0' <= c && c <= '7':
		value, digits := number(rest, 8, 3)
		return string([]byte{byte(value)}), digits
	case c == 'x':
		if value, digits := number(rest[1:], 16, 2); digits > 0 {
			return string([]byte{byte(value)}), 1 + digits
		}
	case c == 'u' || c == 'U':
		width := 4
		if c == 'U' {
			width = 8
		}
		if value, digits := number(rest[1:], 16, width); digits > 0 {
			return string(rune(value)), 1 + digits
		}
	}
	return `\`, 0
}

// number reads the longest run of at most width digits.
func number(text string, base, width int) (value uint64, digits int) {
	for digits = min(width, len(text)); digits > 0; digits-- {
		if value, err := strconv.ParseUint(text[:digits], base, 32); err == nil {
			return value, digits
		}
	}
	return 0, 0
}

// Quote returns shell code that expands to the word again, holes and wildcards included.
func (w Word) Quote() string {
	if w.Splits && w.Hole() != nil {
		return w.raw
	}
	return "'" + strings.ReplaceAll(w.raw, "'", `'\''`) + "'"
}
