package worksave_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/hooks/bashblock"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

// guarded returns what bash-block says of the agent's command, by what work-save has recorded.
func (a *agent) guarded(command string, flags ...string) hooktest.Result {
	guard := a.box.With(append([]string{"-preset", "default"}, flags...)...)
	guard.Hook = bashblock.Hook()
	return guard.Raw(a.payload(hook.PreToolUse, a.newCall("Bash", hooktest.Object("command", command)).fields))
}

func (a *agent) writes(name, text string) { a.do(opaque, func() { a.box.WriteFile(name, text) }) }

func TestDiscardingOwnWork(t *testing.T) {
	const reset, clean = "git reset --hard", "git clean -fd"
	move := func(a *agent, from, to string) { must(a.t, os.Rename(a.Dir+"/"+from, a.Dir+"/"+to)) }
	for name, test := range map[string]struct {
		before  func(*agent)
		command string
		isOwn   bool
	}{
		"its edits":      {func(a *agent) { a.writes("a", "one"); a.writes("a", "two") }, reset, true},
		"its new folder": {func(a *agent) { a.writes("try/x", "one") }, "rm -r try", true},
		"outside": {func(a *agent) {
			a.do("echo > ~/try.txt", func() { a.box.WriteFile("~/try.txt", "one") })
		}, "rm ~/try.txt", true},
		"what it staged": {func(a *agent) { a.writes("a", "one"); a.Git("add", "a"); a.writes("a", "two") }, reset, true},
		"what it moved":  {func(a *agent) { a.writes("x", "one"); a.do(opaque, func() { move(a, "x", "y") }) }, clean, true},
		"after the user's commit": {func(a *agent) {
			a.box.WriteFile("a", "user")
			a.writes("a", "one")
			a.Git("commit", "-qam", "both")
			a.writes("a", "two")
		}, reset, true},
		"beside the user's": {func(a *agent) { a.box.WriteFile("b", "user"); a.writes("a", "one") }, "git restore a", true},

		"with the user's":      {func(a *agent) { a.box.WriteFile("b", "user"); a.writes("a", "one") }, reset, false},
		"on top of the user's": {func(a *agent) { a.box.WriteFile("a", "user"); a.writes("a", "one") }, reset, false},
		"the user's since":     {func(a *agent) { a.writes("a", "one"); a.box.WriteFile("a", "two") }, reset, false},
		"the user's between":   {func(a *agent) { a.writes("a", "one"); a.box.WriteFile("a", "user"); a.writes("a", "two") }, reset, false},
		"the user's in the index": {func(a *agent) {
			a.box.WriteFile("a", "user")
			a.Git("add", "a")
			a.box.WriteFile("a", "a\n")
			a.writes("a", "one")
		}, reset, false},
		"another conversation's": {func(a *agent) { a.other("second", a.Dir).writes("a", "one") }, reset, false},
		"the user's, moved": {func(a *agent) {
			a.box.WriteFile("x", "user")
			a.do(opaque, func() { move(a, "x", "y"); a.box.WriteFile("y", "user+") })
		}, clean, false},
		"the user's, copied": {func(a *agent) {
			a.box.WriteFile("x", "user")
			a.writes("y", "user")
			a.do(opaque, func() { must(a.t, os.Remove(a.Dir+"/x")) })
		}, clean, false},
		"the user's stash": {func(a *agent) {
			a.box.WriteFile("a", "user")
			a.Git("stash", "-q")
			a.do(opaque, func() { a.Git("stash", "pop", "-q") })
		}, reset, false},
		"after a refused call": {func(a *agent) { a.begin(opaque); a.box.WriteFile("a", "user"); a.writes("b", "one") }, reset, false},
		"no longer saved": {func(a *agent) {
			a.writes("a", "one")
			copies, _ := filepath.Glob(a.Home + "/.local/state/hookrail/saved/projects/*/copies")
			must(a.t, os.RemoveAll(copies[0]))
		}, reset, false},
		"its own, and then more": {func(a *agent) { a.writes("a", "one") }, reset + " && git gc --prune=now", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAgent(t, "a", "a\n", "b", "b\n")
			test.before(a)
			got := a.guarded(test.command, "-unattended")
			if !test.isOwn {
				got.Want(t, hook.Deny, "")
				return
			}
			got.Want(t, hook.Pass, audit.OwnWorkRule)
			a.guarded(test.command).Want(t, hook.Ask, "")
		})
	}
}

func TestOwnWorkThatTheNextScanFinds(t *testing.T) {
	var files []string
	for n := range 2500 {
		files = append(files, fmt.Sprintf("folder%d/a-file-with-a-long-name-%d", n%10, n), "text\n")
	}
	a := newAgent(t, files...)
	a.writes(files[0], "edited\n")
	verdict := make(chan hooktest.Result)
	second := a.other(a.session, a.Dir)
	second.calls = new(1000)
	go func() { verdict <- second.guarded("git reset --hard", "-unattended") }()
	time.Sleep(200 * time.Millisecond) // work-save is the slower of the two hooks
	a.begin("git reset --hard")
	if got := <-verdict; got.Verdict != hook.Pass {
		t.Errorf("got %s", got.Stdout)
	}
}

func TestAnotherCheckout(t *testing.T) {
	main := newAgent(t, "a", "a\n", "b", "b\n")
	main.Git("worktree", "add", "-q", "../feature")
	a := main.other("second", main.Home+"/feature")
	stash := "git -C " + main.Dir + " stash"
	a.guarded(stash).Want(t, hook.Pass, "")
	a.do("echo > "+main.Dir+"/a", func() { main.box.WriteFile("a", "own") })
	a.guarded(stash).Want(t, hook.Pass, "")

	main.writes("b", "theirs")
	a.guarded(stash).Want(t, hook.Ask, "git.other-checkout")
	a.Dir = main.Dir // it has moved there, but was started in the worktree
	a.guarded("git switch -c fix").Want(t, hook.Ask, "git.other-checkout")
	main.guarded("git stash").Want(t, hook.Pass, "")
}

func TestOwnWorkUnderAnAllowList(t *testing.T) {
	a := newAgent(t, "a", "a\n", "b", "b\n")
	a.writes("a", "one")
	a.writes("try/x", "one")
	for command, want := range map[string]hook.Verdict{
		"git reset --hard": hook.Pass, "git restore a": hook.Pass, "git clean -fd": hook.Pass, "rm -r try": hook.Pass,
		"git reset --hard && npm install": hook.Deny, "./rm -r try": hook.Deny, "rm -r try >b": hook.Deny,
		`python3 -c "import shutil; shutil.rmtree('try')"`: hook.Deny,
	} {
		if got := a.guarded(command, "-unattended", "-default", "ask"); got.Verdict != want {
			t.Errorf("%s: got %s", command, got.Stdout)
		}
	}
	a.guarded("git reset --hard", "-unattended", "-default", "deny").Want(t, hook.Deny, "default")
	a.box.WriteFile("b", "user")
	a.guarded("git reset --hard", "-unattended", "-default", "ask").Want(t, hook.Deny, "")
}

func TestAStoppedCallIsNotBlamedForAnotherConversationsLoss(t *testing.T) {
	for _, command := range []string{"git reset --hard", "rm -rf *"} {
		a := newAgent(t, "a", "a\n")
		a.box.WriteFile("a", "an edit\n")
		a.box.WriteFile("notes.md", "the user's\n")
		stopped := a.other("second", a.Dir).begin(command)
		guard := a.box.With("-preset", "default")
		guard.Hook = bashblock.Hook()
		if got := guard.Raw(stopped.payload(hook.PreToolUse, stopped.fields)); got.Verdict == hook.Pass {
			t.Fatalf("%s passed", command)
		}

		hooktest.WantText(t, a.do("npm test", func() { a.remove("notes.md") }).Stdout, "1 file removed: notes.md")
		hooktest.WantText(t, a.mustHookctl("recap"), "notes.md, by npm test")

		// The user says yes after all, and the call is then the cause of what it does.
		if command == "git reset --hard" {
			a.Git("reset", "-q", "--hard")
			hooktest.WantText(t, stopped.end().Stdout, "this call lost work")
		}
	}
}
