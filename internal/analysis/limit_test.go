package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
)

// Each of these does work for every pair of words in a single statement, which the budget must end.
func TestQuadraticStatementsMeetTheLimit(t *testing.T) {
	many := func(format string) string {
		var text strings.Builder
		for i := range 20_000 {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	for name, command := range map[string]string{
		"keys":     "declare -A m=(" + many("[k%d]=v ") + ")",
		"unset":    "a=(" + many("%d ") + "); unset " + many("'a[%d]' "),
		"locals":   "f() { local " + many("a%d ") + "; }; f",
		"defaults": "echo " + many("${x:+%d}"),
	} {
		gaps := Analyze(t.Context(), command, Env{Dir: t.TempDir()}).Gaps
		if !slices.ContainsFunc(gaps, func(gap facts.Gap) bool { return gap.Kind == facts.Limit }) {
			t.Errorf("%s: no limit among %v", name, gaps)
		}
	}
}
