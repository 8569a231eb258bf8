package hookctl

import (
	"fmt"
	"strings"
	"testing"
)

func TestADiffOfManyEditsShowsOnlyThose(t *testing.T) {
	var before, after strings.Builder
	for n := range 3000 {
		fmt.Fprintf(&before, "line %d\n}\n", n)
		if n%6 == 0 {
			after.WriteString("changed ")
		}
		fmt.Fprintf(&after, "line %d\n}\n", n)
	}
	text := unified("a", "b", before.String(), after.String())
	_, hunks, _ := strings.Cut(text, "@@")
	if added, removed := strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-"); added != 500 || removed != 500 {
		t.Errorf("+%d -%d, want 500 of each", added, removed)
	}
	if !strings.HasPrefix(text, "--- a\n+++ b\n") || unified("a", "b", "same", "same") != "" {
		t.Errorf("it starts with %.20q", text)
	}
}
