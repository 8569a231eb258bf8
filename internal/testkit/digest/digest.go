// Package digest sums up the analysis of a command in one line, for tests to compare.
package digest

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/analysis"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Of lists what a command does besides loading files: its accesses, the calls
// of the stand-in program "mark", and the gaps that could hide something.
// files holds names and contents in turn.
func Of(t testing.TB, command string, files ...string) string {
	t.Helper()
	dir := utils.Resolve(t.TempDir())
	if err := testworld.WriteFiles(dir, files...); err != nil {
		t.Fatal(err)
	}
	found := analysis.Analyze(t.Context(), command, analysis.Env{Dir: dir, Vars: utils.Env{"HOME=/home/dev"}})
	var lines []string
	for _, access := range found.Accesses {
		role := access.Role.String()
		if access.Recursive {
			role += "-r"
		}
		if access.Role != program.Load {
			lines = append(lines, role+" "+filepath.Clean(access.Path.String()))
		}
	}
	for _, call := range found.Calls {
		if call.Name == "mark" {
			lines = append(lines, call.String())
		}
	}
	for _, gap := range found.Gaps {
		if gap.Hides() || gap.Kind == facts.Syntax {
			lines = append(lines, "gap "+gap.Kind.String())
		}
	}
	return strings.NewReplacer(dir+"/", "", dir, ".", "/home/dev", "~").Replace(strings.Join(slices.Compact(lines), "; "))
}
