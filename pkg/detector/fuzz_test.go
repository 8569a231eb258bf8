package detector

import (
	"strings"
	"testing"
)

// FuzzParsePattern also checks that a pattern of plain words matches the same words as a command.
func FuzzParsePattern(f *testing.F) {
	for _, seed := range []string{"git push", "rm -rf", "aws * delete-*", "git {push,pull} --force=x", `a "b c" 'd' \e {1..3}`, "git push pull"} {
		f.Add(seed)
	}
	env := Env{Dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, source string) {
		pattern, err := ParsePattern(source)
		if err != nil {
			return
		}
		best := No
		for _, call := range Analyze(t.Context(), "command -- "+source, env).Calls {
			best = max(best, pattern.Match(call))
			pattern.Covers(call)
		}
		if best != Yes && strings.Trim(source, "abcdefghijklmnopqrstuvwxyz -") == "" {
			t.Errorf("%q does not match itself", source)
		}
	})
}
