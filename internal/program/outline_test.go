package program

import (
	"strings"
	"testing"
)

func (o *outline) shown() string {
	var children []string
	for _, child := range o.children {
		children = append(children, child.shown())
	}
	return o.key + "(" + o.text + strings.Join(children, " ") + ")"
}

func TestOutline(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n  b:c: d # note\n\n# x: y\n  e: 'it''s'": "(a(b:c(d) e(it's)))",
		"a:\n- b\n- c: d\n  e: f\ng: [h, \"i\"]":      "(a(-(b) -(c(d) e(f))) g(-(h) -(i)))",
		"- |\n  a: b\n  - c\n- >-\n  d\n  e\n- f\n g": "(-(a: b\n- c) -(d e) -(f g))",
		`- echo "a: b"`: `(-(echo "a: b"))`,
	} {
		if got := readOutline(text).shown(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzOutline(f *testing.F) {
	f.Add("a:\n- b: '\n  c: [d, \"\n-\n: |\n  e")
	f.Fuzz(func(t *testing.T, text string) {
		if got := len(readOutline(text).shown()); got > 6*len(text)+8 {
			t.Errorf("%d bytes grew to %d", len(text), got)
		}
	})
}
