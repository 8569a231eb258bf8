package stopgate

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/hooks/bashblock"
	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

// tally is a gate command that counts its runs outside the project.
const tally = `printf x >>"$HOME/runs"`

func runs(box *hooktest.Sandbox) int {
	data, _ := os.ReadFile(box.Home + "/runs")
	return len(data)
}

func markdown(lines ...string) string {
	return "# Notes\n\n## Gate\n\n```sh\n" + strings.Join(lines, "\n") + "\n```\n"
}

func trusted(t *testing.T, lines ...string) *hooktest.Sandbox {
	box := hooktest.New(t, Hook(bashblock.Hook(), pathguard.Hook()))
	box.WriteFile("AGENTS.md", markdown(lines...))
	if err := trust.Grant(box.Env, box.Dir); err != nil {
		t.Fatal(err)
	}
	return box
}

func runGit(t *testing.T, box *hooktest.Sandbox, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = box.Dir, box.Env
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, output)
	}
}

func stop(box *hooktest.Sandbox) hooktest.Result { return box.Event(hook.Stop, "") }

// edit makes the project's files differ from every earlier state.
func edit(box *hooktest.Sandbox) {
	earlier, _ := os.ReadFile(box.Dir + "/work")
	box.WriteFile("work", string(earlier)+"x")
}

func TestAConversationThatChangedNothingIsNotGated(t *testing.T) {
	box := trusted(t, tally, "false")
	box.Event(hook.SessionStart, `"source":"startup"`)
	stop(box).Want(t, hook.Pass, "gate-skipped")
	if runs(box) != 0 {
		t.Error("the gate ran")
	}
	edit(box)
	for _, source := range []string{"resume", "compact"} {
		box.Event(hook.SessionStart, `"source":"`+source+`"`)
		box.Event(hook.SessionStart, `"source":"`+source+`","session_id":"unseen"`)
	}
	stop(box).Want(t, hook.Deny, "gate-red")
	box.Event(hook.Stop, `"session_id":"unseen"`).Want(t, hook.Deny, "gate-red")
}

func TestAnAgentThatGivesUpIsReleasedAtOnce(t *testing.T) {
	box := trusted(t, tally, "echo made >>report.txt; false")
	stop(box).Want(t, hook.Deny, "gate-red")
	result := stop(box)
	result.Want(t, hook.Pass, "gate-released")
	if hooktest.WantText(t, result.Notice, "no file has changed", "report.txt; false` failed"); runs(box) != 1 {
		t.Errorf("%d runs", runs(box))
	}
	edit(box)
	hooktest.WantText(t, stop(box).Reason, "run 1 of 8")
}

func TestASubagentsWorktreeIsGated(t *testing.T) {
	box := trusted(t, "pwd; false")
	runGit(t, box, "init", "-q")
	runGit(t, box, "add", ".")
	runGit(t, box, "commit", "-qm", "start")
	runGit(t, box, "worktree", "add", "-q", ".claude/worktrees/a")
	edit(box)
	box.Event(hook.SubagentStop, `"agent_id":"beside"`).Want(t, hook.Pass, "")

	inWorktree := `"agent_id":"a","cwd":` + string(hook.Quote(box.Dir+"/.claude/worktrees/a"))
	box.Event(hook.SubagentStart, inWorktree)
	box.Event(hook.SubagentStop, inWorktree).Want(t, hook.Pass, "gate-skipped")
	box.WriteFile(".claude/worktrees/a/new", "")
	result := box.Event(hook.SubagentStop, inWorktree)
	result.Want(t, hook.Deny, "gate-red")
	hooktest.WantText(t, result.Reason, "worktrees/a")
}

func TestAnUntrustedCloneRunsNothing(t *testing.T) {
	box := hooktest.New(t, Hook())
	if result := stop(box); result.Stdout != "" {
		t.Errorf("without a gate: %s", result.Stdout)
	}
	runGit(t, box, "init", "-q")
	box.WriteFile("CLAUDE.md", markdown(tally, "false"))
	if err := trust.Grant(box.Env, box.Home); err != nil {
		t.Fatal(err)
	}
	result := stop(box)
	result.Want(t, hook.Pass, "untrusted")
	hooktest.WantText(t, result.Notice, "CLAUDE.md", "hookctl trust "+box.Dir)
	if again := stop(box); again.Stdout != "" || runs(box) != 0 {
		t.Errorf("%d runs, and then %s", runs(box), again.Stdout)
	}
	box.WriteFile("~/.claude.json", `{"projects":{`+string(hook.Quote(box.Dir))+`:{"hasTrustDialogAccepted":true}}}`)
	stop(box).Want(t, hook.Deny, "gate-red")
}

func TestCmdReplacesTheRepositorysGate(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", "true", "-cmd", "echo mine; exit 2")
	box.WriteFile("AGENTS.md", markdown(tally))
	if hooktest.WantText(t, stop(box).Reason, "exit status 2", "\nmine"); runs(box) != 0 {
		t.Error("the repository's gate ran")
	}
}

func TestRedBlocksUntilTheEighthRun(t *testing.T) {
	box := trusted(t, "seq 1000 2000; test -f fixed", tally)
	red := func(times int) {
		t.Helper()
		for range times {
			edit(box)
			result := stop(box)
			result.Want(t, hook.Deny, "gate-red")
			if hooktest.WantText(t, result.Reason, "test -f fixed", "1999\n2000"); strings.Contains(result.Reason, "1500") {
				t.Errorf("more than the end is shown: %s", result.Reason)
			}
		}
	}
	red(3)
	fixed := box.WriteFile("fixed", "")
	stop(box).Want(t, hook.Pass, "gate-green")
	if err := os.Remove(fixed); err != nil {
		t.Fatal(err)
	}
	red(7)
	box.Event(hook.Stop, `"session_id":"another"`).Want(t, hook.Deny, "gate-red")
	edit(box)
	result := stop(box)
	result.Want(t, hook.Pass, "gate-released")
	hooktest.WantText(t, result.Notice, "8 failing runs", "test -f fixed")
	if red(1); runs(box) != 1 {
		t.Errorf("the command after the red one ran %d times", runs(box))
	}
}

func TestOutputHoldsNoSecret(t *testing.T) {
	secret := strings.Join(strings.Fields("Rn3Hy 4vLp8 q7Zk2 mW9xT"), "")
	box := trusted(t, "cat test.log; false")
	box.WriteFile(".env", "API_TOKEN="+secret)
	box.WriteFile("test.log", "expected "+secret)
	if reason := stop(box).Reason; !strings.Contains(reason, "expected ") || strings.Contains(reason, secret) {
		t.Errorf("got %s", reason)
	}
}

func TestNeverTraps(t *testing.T) {
	result := stop(trusted(t, "sleep 600").With("-timeout", "200ms"))
	result.Want(t, hook.Pass, "gate-released")
	hooktest.WantText(t, result.Notice, "sleep 600", "no result within 0.2s")

	box := hooktest.New(t, Hook(), "-cmd", "false")
	box.Event(hook.Stop, `"permission_mode":"plan"`).Want(t, hook.Pass, "")
	box.Env = append(box.Env, "XDG_STATE_HOME="+box.WriteFile("~/a-file", ""))
	stop(box).Want(t, hook.Deny, "")
	hooktest.WantText(t, box.Event(hook.Stop, `"stop_hook_active":true`).Notice, "cannot be counted")

	result = stop(trusted(t, "if then"))
	result.Want(t, hook.Pass, "gate-unreadable")
	hooktest.WantText(t, result.Notice, "AGENTS.md", "not valid shell")
}

func TestGreenIsSkippedUntilSomethingChanges(t *testing.T) {
	for _, inGit := range []bool{true, false} {
		box := trusted(t, tally, "echo made >>report.txt")
		box.WriteFile(".gitignore", "node_modules\n")
		box.WriteFile("src/a", "1")
		if inGit {
			runGit(t, box, "init", "-q")
			runGit(t, box, "add", ".")
			runGit(t, box, "init", "-q", "nested")
		}
		want := 0
		for _, change := range []func(){
			func() {},
			func() { box.WriteFile("src/a", "22") },
			func() { box.WriteFile("src/a", "333") },
			func() {
				old, _ := os.Stat(box.Dir + "/src/a")
				_ = os.Chtimes(box.WriteFile("src/a", "444"), old.ModTime(), old.ModTime())
			},
			func() { box.WriteFile("new/b", "") },
			func() { box.WriteFile("new/b", "1") },
			func() { box.WriteFile("nested/c", "") },
			func() { _ = os.Remove(box.Dir + "/src/a") },
			func() { box.Args = []string{"-cmd", tally} },
		} {
			change()
			stop(box).Want(t, hook.Pass, "gate-green")
			box.WriteFile("node_modules/x", strings.Repeat("x", want))
			stop(box).Want(t, hook.Pass, "gate-unchanged")
			if want++; runs(box) != want {
				t.Fatalf("git %t: %d runs, want %d", inGit, runs(box), want)
			}
		}
	}
}

func TestAFileChangedDuringTheRunIsNotGreen(t *testing.T) {
	box := trusted(t, "echo more >>a")
	box.WriteFile("a", "")
	runGit(t, box, "init", "-q")
	runGit(t, box, "add", ".")
	stop(box).Want(t, hook.Pass, "gate-green")
	stop(box).Want(t, hook.Pass, "gate-green")
}

func TestWhatThePolicyStopsIsReportedNotRun(t *testing.T) {
	box := trusted(t, "canary=test-block", `sh -c "$canary"`, "cat ~/.ssh/id_rsa", tally)
	box.WriteFile("~/.ssh/id_rsa", "not a key")
	if err := os.Chmod(box.WriteFile("~/bin/test-block", "#!/bin/sh\n"+tally), 0o700); err != nil {
		t.Fatal(err)
	}
	box.Env = append(box.Env, "PATH="+box.Home+"/bin:"+box.Env.Get("PATH"))
	result := stop(box)
	result.Want(t, hook.Pass, "gate-refused")
	if hooktest.WantText(t, result.Notice, "$canary\"` was not run", "id_rsa` was not run"); runs(box) != 1 {
		t.Errorf("%d runs", runs(box))
	}
	stop(box).Want(t, hook.Pass, "gate-refused")
}

func TestOnlySetUpLinesCarryOver(t *testing.T) {
	box := trusted(t, "cd web && test -f page", "test -f AGENTS.md", "export A=1", "cd web", "cat <<E", "text", "E", `test -f page && test "$A" = 1`)
	box.WriteFile("web/page", "")
	stop(box).Want(t, hook.Pass, "gate-green")
}

func TestWhereTheGateIsLookedFor(t *testing.T) {
	box := trusted(t, "pwd; false")
	box.WriteFile("CLAUDE.md", markdown("true"))
	box.WriteFile("sub/AGENTS.md", "No gate here.")
	runGit(t, box, "init", "-q")
	runGit(t, box, "add", ".")
	runGit(t, box, "commit", "-qm", "start")
	runGit(t, box, "worktree", "add", "-q", "../feature")
	runGit(t, box, "init", "-q", "clone")
	box.WriteFile("clone/AGENTS.md", markdown(tally))
	for _, test := range []struct{ started, cwd, want string }{
		{"project", "project/sub", "project"},
		{"project/sub", "project/sub", "project"},
		{"project", "project/clone", "project"},
		{"project", "feature/sub", "feature"},
	} {
		edit(box)
		box.Env = append(box.Env, "CLAUDE_PROJECT_DIR="+box.Home+"/"+test.started)
		if reason := box.Event(hook.Stop, `"cwd":`+string(hook.Quote(box.Home+"/"+test.cwd))).Reason; !strings.HasSuffix(reason, "/"+test.want) {
			t.Errorf("%+v: %s", test, reason)
		}
	}
}

func TestAGateAsPeopleSaveIt(t *testing.T) {
	clean := markdown("echo one", "echo two; false")
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, text := range []string{"\ufeff" + clean[len("# Notes\n\n"):], strings.ReplaceAll(clean, "\n", " \r\n\r\n"), strings.TrimSpace(clean), utf16} {
		box := trusted(t)
		box.WriteFile("AGENTS.md", text)
		if reason := stop(box).Reason; !strings.HasSuffix(reason, "\ntwo") {
			t.Errorf("%q: %s", text, reason)
		}
	}
}

func TestABlockThatIsNotRunIsReportedOnce(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(markdown(tally), "Gate", "Gates", 1): "## Gate",
		markdown("true") + "```\n" + tally + "\n```\n":       "only the first block",
	} {
		box := trusted(t)
		box.WriteFile("AGENTS.md", text)
		hooktest.WantText(t, stop(box).Notice, "AGENTS.md", want)
		if again := stop(box); again.Stdout != "" || runs(box) != 0 {
			t.Errorf("%d runs, and then %s", runs(box), again.Stdout)
		}
	}
}

func TestTwinsRunTheGateOnce(t *testing.T) {
	box := trusted(t, tally, `until test -e "$HOME/go"; do sleep 0.01; done; false`)
	answers := make(chan hooktest.Result)
	for range 2 {
		go func() { answers <- stop(box) }()
	}
	if twin := <-answers; twin.Stdout != "" {
		t.Errorf("the twin answered %s", twin.Stdout)
	}
	box.WriteFile("~/go", "")
	if hooktest.WantText(t, (<-answers).Reason, "run 1 of 8"); runs(box) != 1 {
		t.Errorf("%d runs", runs(box))
	}
}

func TestTwinsThatTakeTurnsGiveOneAnswer(t *testing.T) {
	box := trusted(t, tally, "false")
	twin := box.With("-client", "claude")
	for _, count := range []string{"run 1 of 8", "run 2 of 8"} {
		edit(box)
		for _, result := range []hooktest.Result{stop(box), stop(twin)} {
			result.Want(t, hook.Deny, "")
			hooktest.WantText(t, result.Reason, count)
		}
	}
	stop(box).Want(t, hook.Pass, "gate-released")
	if stop(twin).Want(t, hook.Pass, "gate-released"); runs(box) != 2 {
		t.Errorf("%d runs", runs(box))
	}
}
