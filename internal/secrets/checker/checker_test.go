package checker

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestWhenAnIgnoreFileCounts(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, ".gitleaksignore"), []byte("a.txt:github-pat:1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	source := Source{Path: filepath.Join(root, "a.txt"), Text: secretstest.New(1).GitHub()}
	for name, c := range map[string]struct {
		options Options
		want    int
	}{
		"the hook":             {Options{}, 1},
		"the hook with -rules": {Options{rulePaths: []string{"rules.toml"}}, 0},
		"the linter":           {Options{IsLinter: true}, 0},
	} {
		c.options.RuleFlags = &hook.RuleFlags{}
		checker := c.options.For(nil, root, root)
		if redacted, _ := checker.Redact(source); len(checker.Unmarked(source)) != c.want || redacted == source.Text {
			t.Errorf("%s reports %v, and leaves %q", name, checker.Unmarked(source), redacted)
		}
	}
}
