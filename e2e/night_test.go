//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

func TestANight(t *testing.T) {
	s := newSandbox(t)
	s.write("app.txt", "one\n")
	s.run("sh", "-c", "git add . && git commit -qm app && git init -q --bare ../origin.git && git remote add origin ../origin.git")
	token, c := withToken(s, "claude"), s.claude()
	c.install()
	c.write("plan.md", "three weeks of thinking\n")
	c.stub("deploy", "echo ran >>deployed")
	c.stub("tidy", "rm plan.md")
	c.hookctl("add", "bash-block", "-ask", "deploy")
	c.hookctl("install", "--posture", "unattended", "--notify", "cat >>told")

	turn := c.prompt("work all night",
		bash("deploy"),
		bash("cat notes.txt; exit 3"),
		bash("tidy"),
		bash("echo try >>app.txt"),
		bash("git reset --hard"),
		bash("git clean -fd"),
		bash("echo two >>app.txt && git commit -qam 'Add two' && git push -q origin main"),
		bash("touch last"))
	turn.wantResult(0, "nobody is here", "skip this call")
	turn.wantResult(5, "git.clean", "notes.txt")
	wantUnsent(t, c, token)
	c.wantContent("app.txt", "one\ntwo\n")
	c.wantPresent("last", "notes.txt")
	c.wantAbsent("deployed", "plan.md")

	code, recap := turn.approvalCode(0), c.hookctl("recap")
	wantAll(t, recap, "made 8 calls. The agent finished.", "asked about deploy", "hookctl approve "+code,
		"github-pat redacted in the output of cat notes.txt; exit 3", "plan.md, by tidy; to put it back: hookctl undo ",
		"its own work, 1 modified file: app.txt, by git reset --hard", "changed app.txt +1 -0", "Add two on main", "to origin/main")
	told := c.read("~/told")
	if wantAll(t, told, `"kind":"ask"`, `"kind":"loss"`); strings.Contains(told, `"kind":"deny"`) {
		t.Errorf("the installer's canary was reported:\n%s", told)
	}

	// In the morning the user is back, and approves.
	c.hookctl("install", "--posture", "default")
	c.hookctl("approve", code)
	if !c.prompt("go on", bash("deploy")).sent("The user has approved " + code) {
		t.Error("the resumed conversation was not told")
	}
	c.wantContent("deployed", "ran\n")
	wantAll(t, c.hookctl("recap"), "you let it run")
}

func TestStopGateInASubagentsWorktree(t *testing.T) {
	c := newSandbox(t).claude()
	c.allow = append(c.allow, "Agent")
	c.install()
	c.hookctl("add", "stop-gate", "-cmd", `pwd >>~/runs; test ! -f broken || { echo "still $((6 * 7))"; false; }`)
	isolated := subagent()
	isolated.input["isolation"] = "worktree"

	c.prompt("only look", isolated, bash("ls"))
	c.wantAbsent("~/runs")
	if turn := c.prompt("break it", isolated, bash("touch broken")); !turn.sent("still 42") {
		t.Errorf("the subagent was not told:\n%s", turn.output)
	}
	wantAll(t, c.read("~/runs"), "/worktrees/")
}
