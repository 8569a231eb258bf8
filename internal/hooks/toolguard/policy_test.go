package toolguard

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func protectMigrations(t *testing.T, flags ...string) *hooktest.Sandbox {
	t.Helper()
	box := hooktest.New(t, Hook())
	box.WriteFile("migrations/1.sql", "")
	policy := box.WriteFile("policy.json", `{"version":1,"defaultEffect":"allow","rules":[
		{"id":"keep","effect":"deny","kinds":["file.write"],"paths":["migrations/**"]}]}`)
	return box.With(append(flags, "-policy", policy)...)
}

func TestPolicySeesEveryWayToAFile(t *testing.T) {
	box := protectMigrations(t)
	for _, command := range []string{
		"rm migrations/1.sql", "rm -r migrations", "git rm migrations/1.sql", "git -C migrations rm 1.sql", "git rm -r migrations",
		"git mv migrations/1.sql old.sql", "git mv new.sql migrations", "git restore migrations/1.sql", "git checkout main -- migrations/1.sql",
	} {
		box.Bash(command).Want(t, hook.Deny, "keep")
		box.Tool("mcp__shell__run_command", hooktest.Object("command", command)).Want(t, hook.Deny, "keep")
	}
	box.Tool("mcp__fs__move_file", `{"source":"migrations/1.sql","destination":"old.sql"}`).Want(t, hook.Deny, "keep")
	box.Tool("mcp__fs__move_file", `{"source":"new.sql","destination":"migrations/2.sql"}`).Want(t, hook.Deny, "keep")

	for _, command := range []string{
		"cat migrations/1.sql", "git rm --cached migrations/1.sql", "git rm -n migrations/1.sql", "cd migrations && git commit -m x", "git checkout main",
	} {
		box.Bash(command).Want(t, hook.Pass, "")
	}
	box.Tool("mcp__fs__read_file", `{"path":"migrations/1.sql"}`).Want(t, hook.Pass, "")
}

func TestPaddingGetsNothingPastAPolicy(t *testing.T) {
	box := protectMigrations(t, "-on-unknown", "pass")
	box.Bash(strings.Repeat("( ", 200)+"rm migrations/1.sql"+strings.Repeat(" )", 200)).Want(t, hook.Ask, "unknown")
	box.Bash(`"$X" y`).Want(t, hook.Pass, "")
}
