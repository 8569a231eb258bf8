package stopgate

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func parse(markdown string) ([]command, error) {
	block, _, err := gateBlock(strings.ReplaceAll(markdown, "'''", "```"))
	if err != nil {
		return nil, err
	}
	return splitCommands(block)
}

func TestGateIsFound(t *testing.T) {
	for markdown, want := range map[string][]string{
		"## Gate\n'''sh\na\n\n# why\nb c # too\n'''":                        {"a", "b c"},
		"'''\nx\n'''\n##  gate ##\nRun:\n### All\n~~~\na\n~~~\n'''\ny\n'''": {"a"},
		"Gate\n----\n- item\n  '''\n  a\n  '''\n":                           {"a"},
		"````\n## Gate\n'''\nx\n'''\n````\n## Gate\n'''\na\n'''":            {"a"},
		"## Gate\n<!--\n'''\nx\n'''\n-->\n'''\n## a comment\na\n'''":        {"a"},
		"## Gate\n'''console\n$ a \\\n  b\nok\n$ c\n'''":                    {"a \\\n  b", "c"},
		"## Gate\n'''\nfor x in 1; do\n a\ndone\nb; c\nd &&\n e\n'''":       {"for x in 1; do\n a\ndone", "b; c", "d &&\n e"},
	} {
		commands, err := parse(markdown)
		var got []string
		for _, c := range commands {
			got = append(got, c.text)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", markdown, got, err)
		}
	}
}

func TestGateErrors(t *testing.T) {
	for markdown, want := range map[string]string{
		"## Gateway\n'''\na\n'''":                              "no Gate section",
		"### Gate\n'''\na\n'''":                                "no Gate section",
		"<!-- ## Gate -->\n    ## Gate\n'''\na\n'''":           "no Gate section",
		"## Gate\nmake test\n## Deploy\n'''\nx\n'''":           "no fenced block",
		"## Gate\n\nDeploy\n======\n'''\nx\n'''":               "no fenced block",
		"## Gate\n'''\na\n\nProse.":                            "not closed",
		"## Gate\n'''\n# nothing\n'''":                         "no command",
		"## Gate\n'''\na\nb (\n'''":                            "not valid shell at 2:",
		"## Gate\n'''\n" + strings.Repeat("(", 16e3) + "\n'''": "not valid shell",
		"## Gate\n'''\n" + strings.Repeat("(", 2e5) + "\n'''":  "limit of 16 KB",
	} {
		if _, err := parse(markdown); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", markdown, err, want)
		}
	}
}

func TestWhatLooksLikeAGateIsReported(t *testing.T) {
	const block = "\n```\na\n```\n"
	for _, heading := range []string{
		"## Gates", "## Gate:", "### Gate", "# Gate", "##Gate", "## **Gate**", "## 3. Gate", "## ✅ Gate", "## `Gate`", "**Gate**",
		"## Quality gate", "## Gate (must pass)", "## Gate\u200b", "Gates\n---", "## Gates\n### Go",
	} {
		if _, warning, err := gateBlock(heading + block); !errors.Is(err, errNoSection) || !strings.Contains(warning, "write the heading as ## Gate") {
			t.Errorf("%q: got %q, %v", heading, warning, err)
		}
	}
	for _, text := range []string{
		"## Gateway" + block, "## Feature gates" + block, "## Gates\nProse.\n## Build" + block, "### Gate\n### Build" + block, "**Gate**\n#### Build" + block,
		"## Gates" + block + "## Gate" + block, "## Gate" + block + "## Build" + block,
	} {
		if _, warning, _ := gateBlock(text); warning != "" {
			t.Errorf("%q: %s", text, warning)
		}
	}
	for _, text := range []string{"## Gate" + block + "Then:" + block, "## Gate" + block + "## Gate" + block} {
		if got, warning, err := gateBlock(text); got != "a\n" || err != nil || !strings.Contains(warning, "line 6") {
			t.Errorf("%q: got %q, %q, %v", text, got, warning, err)
		}
	}
}

func TestWhichLinesSetTheShellUp(t *testing.T) {
	for line, want := range map[string]bool{
		"cd a && cd b": true, "cd a || exit": true, "A=1": true, "cd a && make": false, "make && cd a": false, "make || cd a": false, "cd a | cd b": false,
	} {
		if commands, err := splitCommands(line + "\nlast"); err != nil || strings.Contains(commands[1].script, line) != want {
			t.Errorf("%q: got %v, %v", line, commands, err)
		}
	}
}

func FuzzGate(f *testing.F) {
	f.Add("## Gate\n```\ncd a\ncat <<E; b\nx\nE\nc &\n```")
	f.Add("Gate\n---\n<!-- -->\n  ~~~\n  $ a \\\n b\n~~~")
	f.Fuzz(func(t *testing.T, markdown string) {
		commands, _ := parse(markdown)
		for _, c := range commands {
			if !strings.Contains(c.script, c.text) {
				t.Errorf("%q runs %q", c.text, c.script)
			}
		}
	})
}
