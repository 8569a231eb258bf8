package yamltree

import (
	"fmt"
	"strings"
	"testing"
)

func shown(n *Node) string {
	if n.Text() != "" {
		return n.Text()
	}
	var parts []string
	for _, item := range n.Items() {
		parts = append(parts, shown(item))
	}
	for _, key := range n.Keys() {
		parts = append(parts, key+"="+shown(n.Field(key)))
	}
	return "(" + strings.Join(parts, "|") + ")"
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n  b:c: d # note\n  e: 'it''s'":                        "(a=(b:c=d|e=it's))",
		`{a: ["b, c", {d: 1.10}], e: true, f: ~}`:                  "(a=(b, c|(d=1.10))|e=true|f=())",
		"- |\n  a: b\n  c\n- >-\n  d\n  e\n- !!str f":              "(a: b\nc\n|d e|f)",
		"a: &x [b]\nc: *x":                                         "(a=(b)|c=(b))",
		"a: &x {k: 1, l: 1}\nb: {l: 2, <<: *x}\nc: {<<: *x, l: 3}": "(a=(k=1|l=1)|b=(l=2|k=1)|c=(k=1|l=3))",
		"a: &x {k: 1}\nb: &y {k: 2, l: 2}\nc:\n  <<: [*x, *y]":     "(a=(k=1)|b=(k=2|l=2)|c=(k=1|l=2))",
		"%YAML 1.2\n---\n? a\n: b\n---\nc: d":                      "(a=b)",
		"\ufeffa:\r  - b\r  - c\r":                                 "(a=(b|c))",
		"\xff\xfea\x00:\x00 \x00b\x00\r\x00\n\x00":                 "(a=b)",
		"# nothing\n": "()",
	} {
		root, err := Parse(text)
		if got := shown(root); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestErrorsNameTheCauseAndQuoteNothing(t *testing.T) {
	for text, want := range map[string]string{
		"a: hunter2\nb: [c":     "line 2",
		"a: hunter2\nb: *c":     "line 2: the alias has no anchor",
		"a: &a [hunter2, *a]\n": "line 1: the alias has no anchor",
		"a: hunter2 caf\xe9":    "not UTF-8",
	} {
		_, err := Parse(text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAliasesAreShared(t *testing.T) {
	text := "a0: &a0 [x]\n"
	for i := range 200 {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	root, err := Parse(text)
	if err != nil || root.Field("a200").Items()[1] != root.Field("a199") {
		t.Errorf("the alias is not its anchor's node: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a: &x\n- b: '\n  c: [d, \"\n-\n: |\n  e\n<<: *x")
	f.Fuzz(func(t *testing.T, text string) {
		if root, _ := Parse(text); len(root.Keys())+len(root.Items()) > len(text) {
			t.Errorf("%d bytes gave more entries than that", len(text))
		}
	})
}
