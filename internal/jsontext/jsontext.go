// Package jsontext reads and rewrites JSON in place, without decoding what is not asked for.
package jsontext

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// MaxDepth is how deeply JSON may nest.
const MaxDepth = 256

// ErrTooDeep is wrapped by the error for JSON that is past [MaxDepth].
var ErrTooDeep = errors.New("the JSON nests deeper than the limit")

// JSON is a valid JSON value whose shape only the tool knows, or "" for an absent one.
// Keys match exactly and the last duplicate wins, as in the clients; encoding/json
// would let "Command" shadow "command".
type JSON string

// longString is the size from which a string's content is left to [JSON.Text], which takes any bytes.
const longString = 64 << 10

// Parse checks that text is one JSON value within [MaxDepth].
func Parse(text string) (JSON, error) {
	outline := withoutLongStrings(text)
	if tooDeep(outline) {
		return "", fmt.Errorf("%w of %d levels", ErrTooDeep, MaxDepth)
	}
	if !gjson.Valid(outline) {
		return "", errors.New("the JSON is malformed or cut off")
	}
	return JSON(strings.TrimSpace(text)), nil
}

// withoutLongStrings empties the long strings, since validation would read them byte by byte.
func withoutLongStrings(text string) string {
	var outline strings.Builder
	copied := 0
	for i := 0; i+longString < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		start := i
		if i = closingQuote(text, start); i-start > longString {
			outline.WriteString(text[copied : start+1])
			copied = i
		}
	}
	if copied == 0 {
		return text
	}
	return outline.String() + text[copied:]
}

// tooDeep runs before validation, which recurses.
func tooDeep(text string) bool {
	if strings.Count(text, "{")+strings.Count(text, "[") <= MaxDepth {
		return false
	}
	depth := 0
	for i := 0; i < len(text) && depth <= MaxDepth; i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return depth > MaxDepth
}

// closingQuote returns the index of the quote that ends the string opened at start.
func closingQuote(text string, start int) int {
	for end := start + 1; ; end++ {
		next := strings.IndexByte(text[end:], '"')
		if next < 0 {
			return len(text)
		}
		end += next
		slashes := 0
		for text[end-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return end
		}
	}
}

// Quote returns text as a JSON string.
func Quote(text string) JSON { return JSON(gjson.AppendJSONString(nil, text)) }

// IsString reports whether j is a string.
func (j JSON) IsString() bool { return strings.HasPrefix(string(j), `"`) }

// IsObject reports whether j is an object.
func (j JSON) IsObject() bool { return strings.HasPrefix(string(j), "{") }

// IsArray reports whether j is an array.
func (j JSON) IsArray() bool { return strings.HasPrefix(string(j), "[") }

// Text returns the content of a string, and "" for any other value.
func (j JSON) Text() string {
	if !j.IsString() {
		return ""
	}
	rest := strings.TrimSuffix(string(j[1:]), `"`)
	at := strings.IndexByte(rest, '\\')
	if at < 0 {
		return rest
	}
	// gjson copies byte by byte into a growing slice, which is most of the cost of a large event.
	var text strings.Builder
	text.Grow(len(rest))
	for ; at >= 0 && at+1 < len(rest); at = strings.IndexByte(rest, '\\') {
		text.WriteString(rest[:at])
		end := at + len(`\n`)
		switch c := rest[at+1]; c {
		case 'n':
			text.WriteByte('\n')
		case 't':
			text.WriteByte('\t')
		case '"', '\\', '/':
			text.WriteByte(c)
		case 'u':
			// A surrogate pair must stay together.
			for end = at; end < len(rest) && strings.HasPrefix(rest[end:], `\u`); {
				end = min(end+len(`\u0000`), len(rest))
			}
			fallthrough
		default:
			text.WriteString(gjson.Parse(`"` + rest[at:end] + `"`).Str)
		}
		rest = rest[end:]
	}
	text.WriteString(rest)
	return text.String()
}

// Members yields an object's keys and values, or an array's elements under the key "".
// It decodes no value, so skipping a large one is cheap.
// It only finds their bounds, so that a long string is decoded once, and only if it is wanted.
func (j JSON) Members() iter.Seq2[string, JSON] {
	return func(yield func(string, JSON) bool) {
		if !j.IsObject() && !j.IsArray() {
			return
		}
		text, key, start, depth := string(j), "", 1, 0
		for i := 1; i < len(text) && depth >= 0; i++ {
			switch c := text[i]; {
			case c == '"':
				i = closingQuote(text, i)
			case c == '{' || c == '[':
				depth++
			case c == '}' || c == ']':
				depth--
			case c == ':' && depth == 0:
				key, start = JSON(strings.TrimSpace(text[start:i])).Text(), i+1
			}
			if i < len(text) && (depth < 0 || depth == 0 && text[i] == ',') {
				if value := strings.TrimSpace(text[start:i]); value != "" && !yield(key, JSON(value)) {
					return
				}
				start = i + 1
			}
		}
	}
}

// Field returns the value of an object's key, or "".
func (j JSON) Field(name string) (found JSON) {
	for key, value := range j.Members() {
		if key == name {
			found = value
		}
	}
	return found
}

// Strings yields every string value at any depth, with the nearest key before it.
func (j JSON) Strings() iter.Seq2[string, string] {
	return func(yield func(key, text string) bool) {
		j.eachString(false, func(key string, start, end int) bool { return yield(key, j[start:end].Text()) })
	}
}

// MapStrings replaces every string value by what change returns, and keeps all else byte for byte.
func (j JSON) MapStrings(change func(key, text string) string) JSON {
	return j.mapStrings(false, change)
}

// MapKeys is [JSON.MapStrings] for the keys of every object.
func (j JSON) MapKeys(change func(key string) string) JSON {
	return j.mapStrings(true, func(_, key string) string { return change(key) })
}

func (j JSON) mapStrings(keys bool, change func(key, text string) string) JSON {
	var out strings.Builder
	copied := 0
	j.eachString(keys, func(key string, start, end int) bool {
		text := j[start:end].Text()
		if changed := change(key, text); changed != text {
			if copied == 0 {
				out.Grow(len(j) + max(len(changed)-len(text), 0) + 64)
			}
			out.WriteString(string(j[copied:start]))
			writeQuoted(&out, changed)
			copied = end
		}
		return true
	})
	if copied == 0 {
		return j
	}
	out.WriteString(string(j[copied:]))
	return JSON(out.String())
}

// writeQuoted is [Quote] in pieces, so that a large text is not held twice more.
func writeQuoted(out *strings.Builder, text string) {
	var quoted []byte
	out.WriteByte('"')
	for text != "" {
		end := min(len(text), 64<<10)
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		quoted = gjson.AppendJSONString(quoted[:0], text[:end])
		out.Write(quoted[1 : len(quoted)-1])
		text = text[end:]
	}
	out.WriteByte('"')
}

// eachString finds the string values, or else the keys, in one pass, so that nesting costs nothing.
func (j JSON) eachString(keys bool, visit func(key string, start, end int) bool) {
	text := string(j)
	var key string
	var outerKeys []string
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '{', '[':
			outerKeys = append(outerKeys, key)
		case '}', ']':
			if last := len(outerKeys) - 1; last >= 0 {
				key, outerKeys = outerKeys[last], outerKeys[:last]
			}
		case '"':
			start := i
			i = closingQuote(text, i)
			end := min(i+1, len(text))
			isKey := strings.HasPrefix(strings.TrimLeft(text[end:], " \t\r\n"), ":")
			if isKey {
				key = j[start:end].Text()
			}
			if isKey == keys && !visit(key, start, end) {
				return
			}
		}
	}
}

// Elements returns the values in an array, and nil for anything else.
func Elements(array JSON) (elements []JSON) {
	if array.IsArray() {
		for _, element := range array.Members() {
			elements = append(elements, element)
		}
	}
	return elements
}

// maxCommentedBrackets keeps a cloned repository's file from exhausting hujson's stack.
const maxCommentedBrackets = 100_000

// WithoutComments returns text with blanks in place of comments and trailing commas, so that offsets stay the same.
// Text that is malformed in another way comes back as it is.
func WithoutComments(text string) string {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxCommentedBrackets {
		return text
	}
	// hujson wants a line end after a comment, and a value, which a file of only comments lacks.
	for _, end := range [...]string{"\n", "\n0"} {
		if bare, err := hujson.Standardize([]byte(text + end)); err == nil {
			return string(bare[:len(text)])
		}
	}
	return text
}
