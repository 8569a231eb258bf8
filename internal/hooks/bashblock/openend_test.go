package bashblock

import (
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestALastWildcardAlsoStandsForNothing(t *testing.T) {
	for _, test := range []struct {
		pattern, command string
		want             hook.Verdict
	}{
		{"git push *", "git push", hook.Deny},
		{"git push *", "git push -f", hook.Deny},
		{"git push *", "git push origin", hook.Deny},
		{"git push *", "git pull", hook.Pass},
		{"mytool deploy:*", "mytool deploy prod", hook.Deny},
		{"npm run test:*", "npm run test:unit", hook.Deny},
		{"npm run test:*", "npm run tests", hook.Pass},
		{"git commit -m *", "git commit", hook.Pass},
		{"rm '*'", "rm a", hook.Pass},
	} {
		if got := hooktest.New(t, Hook(), "-cmd", test.pattern).Bash(test.command); got.Verdict != test.want {
			t.Errorf("%q on %q: got %v", test.pattern, test.command, got.Verdict)
		}
	}
}
