package word

import (
	"strings"
	"testing"
)

func TestUnescape(t *testing.T) {
	for _, c := range []struct{ text, ansi, printf, echo string }{
		{`a\tb\\`, "a\tb\\", "a\tb\\", "a\tb\\"},
		{`\x41\x4g\xg`, "A\x04g\\xg", "A\x04g\\xg", "A\x04g\\xg"},
		{`\101`, "A", "A", "A"},
		{`\0101`, "\b1", "\b1", "A"},
		{`\u00e9\xc3\xa9`, "éé", "éé", "éé"},
		{`\"\q`, `"\q`, `"\q`, `\"\q`},
		{`a\cAb`, "a\x01b", `a\cAb`, "a"},
		{`a\`, `a\`, `a\`, `a\`},
		{`\U00100010`, "\ufffd", "\ufffd", "\ufffd"},
		{`\xf4\x80\x80\x90`, "\ufffd", "\ufffd", "\ufffd"},
	} {
		for dialect, want := range map[Escapes]string{ANSIC: c.ansi, PrintfFormat: c.printf, Echo: c.echo} {
			if got := Unescape(c.text, dialect); got != want {
				t.Errorf("%s in dialect %d: got %q, want %q", c.text, dialect, got, want)
			}
		}
	}
}

func FuzzUnescape(f *testing.F) {
	f.Add(`\xf4\x80\200\u0090\cA\0101`, uint8(0))
	f.Fuzz(func(t *testing.T, text string, kind uint8) {
		text, dialect := Clean(text), Escapes(kind%3)
		if got := Unescape(text, dialect); !IsPlain(got) {
			t.Errorf("%q forges a marker: %q", text, got)
		}
		if got := Unescape(strings.ReplaceAll(text, `\`, `\\`), dialect); got != text {
			t.Errorf("%q with its backslashes doubled gives %q", text, got)
		}
	})
}
