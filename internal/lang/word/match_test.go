package word

import (
	"path"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct{ pattern, yes, no string }{
		{"", "", "a"},
		{"a*", "a/b", "ba"},
		{"*ab*ab", "aabab", "abab "},
		{"?", "é", "ab"},
		{`\*`, "*", "a"},
		{"[a-c]", "b", "-"},
		{"[!a-c]", "d", "a"},
		{"[^a]", "b", "a"},
		{"[]a]", "]", "b"},
		{"[a-]", "-", "b"},
		{"[*?]", "?", "a"},
		{"[[:digit:]x]", "7", "a"},
		{"[[:upper:]]", "A", "a"},
		{"[a", "[a", "a"},
	} {
		if !Match(Wild(c.pattern), c.yes) || Match(Wild(c.pattern), c.no) {
			t.Errorf("%q must match %q and not %q", c.pattern, c.yes, c.no)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("a*b?c", "axxbyc")
	f.Add("[![:alpha:]a-]*", "1")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		pattern, text = Clean(pattern), Clean(text)
		got := Match(Wild(pattern), text)
		if !Match(text, text) {
			t.Errorf("%q does not match itself", text)
		}
		// path.Match differs in classes and slashes, and lets a star end inside a character.
		both := pattern + text
		if strings.ContainsAny(both, "[/") || utf8.RuneCountInString(both) != len(both) || !utf8.ValidString(both) {
			return
		}
		if want, err := path.Match(pattern, text); err == nil && got != want && !strings.HasSuffix(pattern, `\`) {
			t.Errorf("%q on %q: got %t", pattern, text, got)
		}
	})
}
