package presets

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/presets.md")

const manualHead = `# Presets

<!-- Generated from the rule tables by: go test ./internal/rules/presets -update -->

This page lists the built-in rules of [bash-block](bash-block.md). They come in sets called presets. An install turns on
` + "`-preset default`" + `, which is every preset except ` + "`production`" + `. These commands add that one, and switch off a single rule:

~~~sh
hookctl add --extend bash-block -preset production
hookctl add --extend bash-block -off git.skip-hooks
~~~

In the tables, "Why" and "Instead" are what the agent is told, and the [grade](bash-block.md#grades) says how hard the harm is to undo.
"Stops" and "Passes" are examples from a project in which ` + "`app/`" + ` and ` + "`notes.txt`" + ` hold uncommitted work, ` + "`guide/`" + ` is committed,
and ` + "`out/`" + ` is ignored. Asking for ` + "`--help`" + ` passes, and so does a [real dry run](data.md#dry-runs).
`

func manual() string {
	var page strings.Builder
	page.WriteString(manualHead)
	for _, preset := range all {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", preset.Name, preset.Summary)
		if len(preset.Rules) > 0 {
			page.WriteString("\n| Rule | Verdict | Grade | Why | Instead | Stops | Passes |\n|---|---|---|---|---|---|---|\n")
		}
		for _, rule := range preset.Rules {
			cells := []string{
				"`" + rule.ID + "`", rule.Verdict.String(), fmt.Sprint(rule.Grade),
				prose(rule.Reason), prose(rule.Instead), samples(rule.Stops), samples(rule.Passes),
			}
			for _, cell := range cells {
				page.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
			}
			page.WriteString("|\n")
		}
	}
	return page.String()
}

func prose(text string) string {
	return strings.NewReplacer("<", `\<`, "*", `\*`, "$", `\$`).Replace(text)
}

// samples shows the first two examples that fit in a cell.
func samples(examples []string) string {
	fitting := slices.DeleteFunc(slices.Clone(examples), func(example string) bool {
		return strings.ContainsAny(example, "\n`") || strings.HasPrefix(example, "tidy: ")
	})
	if len(fitting) == 0 {
		return ""
	}
	return "`" + strings.Join(fitting[:min(2, len(fitting))], "`<br>`") + "`"
}

func TestManualIsCurrent(t *testing.T) {
	const path = "../../../docs/presets.md"
	if *update {
		if err := os.WriteFile(path, []byte(manual()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if page, err := os.ReadFile(path); err != nil || string(page) != manual() {
		t.Errorf("docs/presets.md is stale (%v); run: go test ./internal/rules/presets -update", err)
	}
}
