package program

import (
	"testing"

	"github.com/hookrail/hookrail/internal/lang/word"
)

func TestParseSed(t *testing.T) {
	for script, want := range map[string]string{
		"1,5p;$d":           "pd",
		`/a\/;w/I!{s,x,y,}`: "{s}",
		"s/[/]/w/;w out":    "sw",
		"a text; w no\nw x": "aw",
		"a\\\nw no\np":      "ap",
		":a;N;ba;r x":       ":Nbr",
		"s/a/b":             "?",
		"1k":                "?",
	} {
		commands, understood := parseSed(script)
		got := ""
		for _, command := range commands {
			got += string(command.name)
		}
		if !understood {
			got = "?"
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", script, got, want)
		}
	}
}

func TestSearchFinds(t *testing.T) {
	for _, test := range []struct {
		pattern string
		syntax  Syntax
		want    bool
	}{
		{`TODO\|KEY`, Basic, true}, {`TODO|KEY`, Basic, false}, {`TODO|KEY`, Extended, true}, {`^API`, Basic, true}, {`\<port\>`, Basic, true},
		{`A.I`, Fixed, false}, {`f(x`, Basic, false}, {`(?<=x)y`, Extended, true}, {"", Basic, true},
	} {
		search := Search{Patterns: []word.Word{word.Plain(test.pattern)}, Syntax: test.syntax}
		if got := search.Finds("PORT=1\nAPI_KEY=2\n"); got != test.want {
			t.Errorf("%s: got %v", test.pattern, got)
		}
	}
}

func FuzzSed(f *testing.F) {
	f.Add(`/[[:a:]/]/,+2!{s/a\(b\)/c/gw x`)
	f.Add("a\\\nb\\")
	f.Fuzz(func(t *testing.T, script string) {
		commands, _ := parseSed(script)
		if len(commands) > len(script) {
			t.Errorf("%d commands in %q", len(commands), script)
		}
		for _, command := range commands {
			command.substitute("a b\n", false)
		}
	})
}
