package word

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Wild returns the raw form of a shell pattern such as find's -name takes: its wildcards
// are live unless a backslash quotes them.
func Wild(pattern string) string {
	if !strings.ContainsAny(pattern, `*?[\`) {
		return pattern
	}
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && i+1 < len(pattern):
			i++
			out.WriteByte(pattern[i])
		case c == '*':
			out.WriteString(Star)
		case c == '?':
			out.WriteString(Any)
		case c == '[':
			out.WriteString(Class)
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// CutAtWildcard returns the text before a glob's first wildcard, and whether it has one.
// The glob is as a user typed it, not in raw form.
func CutAtWildcard(glob string) (before string, found bool) {
	if wildcard := strings.IndexAny(glob, "*?[{"); wildcard >= 0 {
		return glob[:wildcard], true
	}
	return glob, false
}

// Match reports whether the whole of text matches a raw pattern. Wildcards also match slashes.
// It keeps one point to return to, so its time is at most the product of the two lengths.
func Match(pattern, text string) bool {
	var afterStar, retry string
	starred := false
	for {
		if rest, ok := strings.CutPrefix(pattern, Star); ok {
			if rest == "" {
				return true
			}
			pattern, afterStar, retry, starred = rest, rest, text, true
			continue
		}
		if text == "" {
			return pattern == ""
		}
		r, size := utf8.DecodeRuneInString(text)
		if rest, ok := matchRune(pattern, r); ok {
			pattern, text = rest, text[size:]
			continue
		}
		if !starred {
			return false
		}
		_, size = utf8.DecodeRuneInString(retry)
		retry = retry[size:]
		pattern, text = afterStar, retry
	}
}

func matchRune(pattern string, r rune) (rest string, ok bool) {
	want, size := utf8.DecodeRuneInString(pattern)
	rest = pattern[size:]
	if want == classRune {
		if after, in, closed := matchClass(rest, r); closed {
			return after, in
		}
		want = '['
	}
	return rest, size > 0 && (want == anyRune || want == r)
}

// matchClass reads a bracket expression, from after its opening bracket.
func matchClass(class string, r rune) (rest string, in, closed bool) {
	negated := strings.HasPrefix(class, "!") || strings.HasPrefix(class, "^")
	if negated {
		class = class[1:]
	}
	next := func() rune {
		c, size := utf8.DecodeRuneInString(class)
		class = class[size:]
		if c >= starRune && c <= classRune {
			return rune("*?["[c-starRune])
		}
		return c
	}
	for first := true; class != ""; first = false {
		low := next()
		if low == ']' && !first {
			return class, in != negated, true
		}
		if low == '[' && strings.HasPrefix(class, ":") {
			if name, after, named := strings.Cut(class[1:], ":]"); named {
				class, in = after, in || InClass(name, r)
				continue
			}
		}
		high := low
		if len(class) > 1 && class[0] == '-' && class[1] != ']' {
			class = class[1:]
			high = next()
		}
		in = in || low <= r && r <= high
	}
	return "", false, false
}

// InClass reports whether r belongs to a POSIX character class such as "alpha".
func InClass(name string, r rune) bool {
	switch name {
	case "alpha":
		return unicode.IsLetter(r)
	case "digit":
		return unicode.IsDigit(r)
	case "alnum":
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	case "lower":
		return unicode.IsLower(r)
	case "upper":
		return unicode.IsUpper(r)
	case "space":
		return unicode.IsSpace(r)
	case "blank":
		return r == ' ' || r == '\t'
	case "punct":
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	case "xdigit":
		return strings.ContainsRune("0123456789abcdefABCDEF", r)
	case "cntrl":
		return unicode.IsControl(r)
	}
	return unicode.IsPrint(r)
}
