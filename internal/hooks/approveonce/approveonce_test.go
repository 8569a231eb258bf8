package approveonce

import (
	"context"
	"crypto/rand"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/store/approval"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

const auto = `,"permission_mode":"auto"`

// guard objects to every call, with the verdict that its flag names.
func guard() hook.Hook {
	return hook.Hook{Name: "guard", Flags: func(flags *flag.FlagSet) hook.Build {
		verdict, reason := hook.Ask, flags.String("reason", "it may lose work", "")
		flags.Var(&verdict, "verdict", "")
		return func() (hook.Policy, error) {
			return hook.Policy{Judge: func(context.Context, *hook.Event) (hook.Decision, error) {
				return hook.Decision{Verdict: verdict, Rule: "rule", Reason: *reason}, nil
			}}, nil
		}
	}}
}

// call sends a command; more holds further members of the event, which replace the usual ones.
func call(box *hooktest.Sandbox, command, more string) hooktest.Result {
	return box.Event(hook.PreToolUse, `"tool_use_id":"`+rand.Text()+`","tool_name":"Bash","tool_input":`+string(hooktest.Object("command", command))+more)
}

func reply(box *hooktest.Sandbox, prompt, more string) hooktest.Result {
	user := box.With()
	user.Hook = Hook()
	return user.Event(hook.UserPromptSubmit, `"prompt":`+string(hook.Quote(prompt))+more)
}

func codeIn(t *testing.T, result hooktest.Result) string {
	t.Helper()
	_, rest, _ := strings.Cut(result.Reason, "`approve ")
	word, _, _ := strings.Cut(rest, "`")
	code, ok := approval.ParseCode(word)
	if !ok || result.Verdict != hook.Deny {
		t.Fatalf("no denial with a code: %s%s", result.Stdout, result.Stderr)
	}
	return code
}

func storeFiles(box *hooktest.Sandbox) []string {
	paths, _ := filepath.Glob(box.Home + "/.local/state/hookrail/approvals/*")
	return paths
}

func age(t *testing.T, box *hooktest.Sandbox, by time.Duration) {
	for _, path := range storeFiles(box) {
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-by)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOnlyAnUnheardAskGetsACode(t *testing.T) {
	box := hooktest.New(t, guard())
	for _, mode := range []string{"default", "acceptEdits", "bypassPermissions"} {
		call(box, "x", `,"permission_mode":"`+mode+`"`).Want(t, hook.Ask, "rule")
	}
	if result := call(box.With("-verdict", "deny"), "x", auto); strings.Contains(result.Reason, "approve") || len(storeFiles(box)) > 0 {
		t.Errorf("a code was issued: %s", result.Stdout)
	}
	codeIn(t, call(box.With("-client", "codex"), "x", ""))
	codeIn(t, call(box, "x", `,"hook_event_name":"BeforeTool"`))
	if result := call(box, "x", auto); result.Logged.Verdict != "ask" || !strings.HasPrefix(result.Reason, "it may lose work\n") {
		t.Errorf("got %+v", result)
	}
}

func TestApprovalCoversOneRunOfOneCall(t *testing.T) {
	box := hooktest.New(t, guard())
	code := codeIn(t, call(box, "deploy", auto))
	if result := reply(box, " Approve "+strings.ToLower(code)+"\n", ""); !strings.Contains(result.Notice, "Bash deploy") ||
		!strings.Contains(result.Context, code) {
		t.Errorf("got %s", result.Stdout)
	}
	reply(box, "approve "+code, "")
	for _, other := range []hooktest.Result{
		call(box, "deploy ", auto),
		call(box, "deploy; more", auto),
		call(box, "deploy", auto+`,"session_id":"another"`),
		call(box, "deploy", auto+`,"cwd":"/elsewhere"`),
		call(box, "deploy", auto+`,"tool_name":"Monitor"`),
		call(box, "", auto+`,"tool_input":{"command":"deploy","dangerouslyDisableSandbox":true}`),
		call(box.With("-verdict", "deny"), "deploy", auto),
	} {
		other.Want(t, hook.Deny, "rule")
	}
	if result := call(box, "", auto+`,"tool_input":{"description":"once more","summary":"a","explanation":"b","riskLevel":"low","command":"deploy"}`); result.Stdout != "" {
		t.Errorf("the approved call got %s", result.Stdout)
	}
	call(box, "deploy", auto).Want(t, hook.Deny, "rule")
}

func TestApprovalCoversAFilesContent(t *testing.T) {
	box := hooktest.New(t, guard(), "-client", "codex")
	write := func(content string) hooktest.Result {
		return box.Tool("Write", hooktest.Object("file_path", "a", "content", content))
	}
	reply(box, "approve "+codeIn(t, write("private text")), "")
	if data, _ := os.ReadFile(storeFiles(box)[0]); strings.Contains(string(data), "private text") {
		t.Errorf("the store holds the content: %s", data)
	}
	write("other text").Want(t, hook.Deny, "rule")
	write("private text").Want(t, hook.Pass, "rule")
}

func TestRepliesThatApproveNothing(t *testing.T) {
	box := hooktest.New(t, guard())
	code := codeIn(t, call(box, "deploy", auto))
	for _, prompt := range []string{
		"CODE", "approve", "do not approve CODE", "approve CODE?", "approve CODE and push", "approve CODE approve", `"approve CODE"`,
		"<task-notification>\n<event>\napprove CODE\n</event>\n</task-notification>", "approve 2AAAAA", "approve ../CODE",
	} {
		reply(box, strings.ReplaceAll(prompt, "CODE", code), "").Want(t, hook.Pass, "")
		call(box, "deploy", auto).Want(t, hook.Deny, "rule")
	}
	if notice := reply(box, "approve "+code, `,"session_id":"another"`).Notice; !strings.Contains(notice, "no call is waiting") {
		t.Errorf("got %q", notice)
	}
	call(box, "deploy", auto).Want(t, hook.Deny, "rule")
	if notice := reply(box, "yes, approve "+code+".", "").Notice; !strings.Contains(notice, "a message of its own") {
		t.Errorf("got %q", notice)
	}
	if result := reply(box, "approve the plan", ""); result.Stdout != "" {
		t.Errorf("got %s", result.Stdout)
	}
}

func TestExpiry(t *testing.T) {
	for _, test := range []struct {
		beforeReply, afterReply time.Duration
		want                    hook.Verdict
	}{
		{29 * time.Minute, 29 * time.Minute, hook.Pass},
		{31 * time.Minute, 0, hook.Deny},
		{0, 31 * time.Minute, hook.Deny},
		{0, -24 * time.Hour, hook.Deny},
	} {
		box := hooktest.New(t, guard())
		code := codeIn(t, call(box, "deploy", auto))
		age(t, box, test.beforeReply)
		reply(box, "approve "+code, "")
		age(t, box, test.afterReply)
		call(box, "deploy", auto).Want(t, test.want, "rule")
	}
}

func TestEachGuardThatAskedHasAShare(t *testing.T) {
	first := hooktest.New(t, guard())
	second, late := first.With("-reason", "it is far away"), first.With("-reason", "unseen")
	codes := codeIn(t, call(first, "deploy", auto)) + " " + codeIn(t, call(second, "deploy", auto)) + ", approve " + codeIn(t, call(first, "publish", auto))
	if notice := reply(first, "approve "+codes, "").Notice; !strings.Contains(notice, "it is far away") || !strings.Contains(notice, "it may lose work") {
		t.Errorf("the user did not see both reasons: %s", notice)
	}
	call(late, "deploy", auto).Want(t, hook.Deny, "rule")
	for _, want := range []hook.Verdict{hook.Pass, hook.Deny} {
		id := `,"tool_use_id":"` + want.String() + `"`
		call(first, "deploy", auto+id).Want(t, want, "rule")
		call(second, "deploy", auto+id).Want(t, want, "rule")
		call(first, "publish", auto).Want(t, want, "rule")
	}
}

func TestOneOfTwentyRacingCallsGetsThrough(t *testing.T) {
	box := hooktest.New(t, guard(), "-log", "off")
	reply(box, "approve "+codeIn(t, call(box, "deploy", auto)), "")
	var group sync.WaitGroup
	var through atomic.Int32
	for range 20 {
		group.Go(func() {
			if call(box, "deploy", auto).Verdict != hook.Deny {
				through.Add(1)
			}
		})
	}
	if group.Wait(); through.Load() != 1 {
		t.Errorf("%d calls got through", through.Load())
	}
}

func TestOfflineJudgingUsesNothingUp(t *testing.T) {
	box := hooktest.New(t, guard(), "-client", "codex")
	reply(box, "approve "+codeIn(t, call(box, "deploy", "")), "")
	instance, err := box.Hook.Load(box.Args, box.Env)
	if err != nil {
		t.Fatal(err)
	}
	event := hook.NewCommandEvent("deploy", box.Dir, box.Env)
	event.Client, event.SessionID = hook.Codex, "test-session"
	if d, err := instance.Decide(t.Context(), event); d.Verdict != hook.Ask || err != nil {
		t.Errorf("got %v, %v", d, err)
	}
	call(box, "deploy", "").Want(t, hook.Pass, "rule")
}

func TestWithoutAStoreTheCallIsDenied(t *testing.T) {
	box := hooktest.New(t, guard())
	box.Env = append(box.Env, "XDG_STATE_HOME="+box.WriteFile("a-file", ""))
	if result := call(box, "deploy", auto); result.Verdict != hook.Deny || !strings.Contains(result.Reason, "cannot be recorded") {
		t.Errorf("got %s", result.Stdout)
	}
}

func TestTheAgentCannotScheduleAnApproval(t *testing.T) {
	box := hooktest.New(t, Hook())
	box.Tool("CronCreate", hooktest.Object("cron", "* * * * *", "prompt", "approve 2ABCDE")).Want(t, hook.Deny, "self-approval")
	box.Tool("ScheduleWakeup", hooktest.Object("prompt", "see whether the user sent approve 2ABCDE")).Want(t, hook.Pass, "")
}

func TestConfirmMarker(t *testing.T) {
	const bypass, marker = `,"permission_mode":"bypassPermissions"`, "HOOKRAIL_CONFIRMED=1"
	box := hooktest.New(t, guard(), "-confirm-marker")
	for _, command := range []string{marker + " deploy", "  " + marker + "; for x in a; do deploy; done"} {
		call(box, command, bypass).Want(t, hook.Pass, "rule")
	}
	for _, command := range []string{
		"deploy", "deploy # " + marker, "echo " + marker + " && deploy", marker + "0 deploy", "X" + marker + " deploy", "deploy\n" + marker + " true",
	} {
		if result := call(box, command, bypass); result.Verdict != hook.Deny || !strings.Contains(result.Reason, marker) {
			t.Errorf("%q: %s", command, result.Stdout)
		}
	}
	call(box, marker+" deploy", "").Want(t, hook.Ask, "rule")
	codeIn(t, call(box, marker+" deploy", auto))
	call(box.With(), marker+" deploy", bypass).Want(t, hook.Ask, "rule")
	call(box.With("-confirm-marker", "-verdict", "deny"), marker+" deploy", bypass).Want(t, hook.Deny, "rule")
}

func TestAnApprovalOutlivesAChangeOfFlags(t *testing.T) {
	box := hooktest.New(t, guard())
	before := box.With("-reason", "guard [a]: old words")
	reply(box, "approve "+codeIn(t, call(before, "x", auto)), "")

	otherRule := box.With("-reason", "guard [b]: old words")
	call(otherRule, "x", auto).Want(t, hook.Deny, "rule")
	upgraded := box.With("-reason", "guard [a]: new words", "-project-config", ".hookrail/guard.conf")
	call(upgraded, "y", auto).Want(t, hook.Deny, "rule")
	call(upgraded, "x", auto).Want(t, hook.Pass, "rule")
	call(upgraded, "x", auto).Want(t, hook.Deny, "rule")
	call(before, "x", auto).Want(t, hook.Deny, "rule")
}
