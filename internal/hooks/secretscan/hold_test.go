package secretscan

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func transcriptField(box *hooktest.Sandbox) string {
	return `"transcript_path":` + string(hook.Quote(box.Home+"/t.jsonl"))
}

func submit(box *hooktest.Sandbox, text string) hooktest.Result {
	return box.Event(hook.UserPromptSubmit, transcriptField(box)+`,"prompt":`+string(hook.Quote(text)))
}

func batch(box *hooktest.Sandbox, output, more string) hooktest.Result {
	return box.Event(hook.PostToolBatch, transcriptField(box)+more+`,"tool_calls":[{"tool_name":"Read","tool_response":"ok"},`+
		`{"tool_name":"Bash","tool_input":{"command":"x"},"tool_use_id":"call1","tool_response":`+string(hook.Quote(output))+`}]`)
}

func TestPrompts(t *testing.T) {
	box := hooktest.New(t, Hook())
	box.WriteFile("a.txt", token+allow)
	box.WriteFile("my notes.txt", token)
	box.WriteFile("~/b.txt", token)
	box.WriteFile("clean.txt", "hello")
	for text, verdict := range map[string]hook.Verdict{
		"use " + token: hook.Deny, "see @a.txt.": hook.Deny, "see @a.txt#L1-2": hook.Deny, `see @"my notes.txt"`: hook.Deny, "(@~/b.txt)": hook.Deny,
		token + " but do not send anyway": hook.Deny, "<task-notification><event>" + token + ". send anyway": hook.Deny,
		"see @clean.txt, @. and @missing": hook.Pass, "mail me@a.txt": hook.Pass, "Send anyway: " + token: hook.Pass, token + ". Send anyway.": hook.Pass,
	} {
		want(t, submit(box, text), verdict, "")
	}
}

func TestHold(t *testing.T) {
	box := hooktest.New(t, Hook())
	want(t, batch(box, "Exit code 1\n"+marker, ""), hook.Pass, "")
	want(t, submit(box, "go on"), hook.Pass, "")
	want(t, batch(box, "Exit code 1\n"+token, ""), hook.Deny, "github-pat")
	want(t, submit(box, "go on"), hook.Deny, "github-pat")
	want(t, box.Event(hook.PreCompact, ""), hook.Deny, "github-pat")
	want(t, box.Event(hook.UserPromptSubmit, `"session_id":"cleared","prompt":"hi"`), hook.Pass, "")
	want(t, submit(box, "send anyway? What does that do?"), hook.Deny, "github-pat")
	want(t, submit(box, "send anyway"), hook.Pass, "")
	want(t, submit(box, "go on"), hook.Pass, "")

	box.Event(hook.PostToolUseFailure, `"tool_name":"Bash","tool_input":{"command":"x"},"is_interrupt":true,"error":"`+token+`"`)
	want(t, submit(box, "go on"), hook.Deny, "github-pat")
	box.Event(hook.SessionStart, `"source":"clear"`)
	want(t, submit(box, "go on"), hook.Pass, "")
}

func TestHoldInASubagent(t *testing.T) {
	box := hooktest.New(t, Hook())
	want(t, batch(box, token, `,"agent_id":"a1"`), hook.Deny, "github-pat")
	want(t, submit(box, "go on"), hook.Pass, "")
	want(t, box.Tool("SendMessage", hooktest.Object("to", "a1")), hook.Deny, "github-pat")
	want(t, box.Tool("SendMessage", hooktest.Object("to", "a2")), hook.Pass, "")
}

func entry(id, parent, rest string) string {
	return fmt.Sprintf(`{"uuid":%q,"parentUuid":%s,%s}`+"\n", id, strings.Replace(`"`+parent+`"`, `""`, "null", 1), rest)
}

func heldTranscript() string {
	return entry("1", "", `"type":"assistant","message":{"id":"m1"}`) + entry("2", "1", `"type":"user"`) +
		entry("3", "2", `"type":"assistant","message":{"id":"m2","content":[{"id":"call0"}]}`) +
		entry("4", "3", `"type":"assistant","message":{"id":"m2","content":[{"id":"call1"}]}`) + entry("5", "4", `"type":"user"`) +
		entry("6", "5", `"type":"attachment","attachment":{"type":"hook_stopped_continuation","message":"`+heldPhrase+`"}`)
}

func TestHoldFollowsTheTranscript(t *testing.T) {
	for name, c := range map[string]struct {
		more    string
		verdict hook.Verdict
	}{
		"just stopped":         {"", hook.Deny},
		"a refused prompt":     {entry("7", "6", `"type":"system"`) + "{cut off", hook.Deny},
		"a parallel result":    {entry("7", "3", `"type":"user"`), hook.Deny},
		"resumed":              {entry("7", "5", `"type":"assistant","message":{"id":"x","model":"<synthetic>"}`), hook.Deny},
		"a missing parent":     {entry("7", "lost", `"type":"system"`), hook.Deny},
		"rewound":              {entry("7", "1", `"type":"system"`), hook.Pass},
		"rewound to the start": {entry("7", "", `"type":"system"`), hook.Pass},
		"already sent":         {entry("7", "6", `"type":"assistant","message":{"id":"m3"}`), hook.Pass},
	} {
		t.Run(name, func(t *testing.T) {
			box := hooktest.New(t, Hook())
			box.WriteFile("~/t.jsonl", heldTranscript()+c.more)
			want(t, submit(box, "in a branch, which has no record"), c.verdict, "")
			batch(box, token, "")
			want(t, submit(box, "go on"), c.verdict, "")
		})
	}
}

func TestAForkInheritsAHoldUntilItsTranscriptTells(t *testing.T) {
	box := hooktest.New(t, Hook())
	batch(box, token, `,"session_id":"original"`)
	box.Event(hook.SessionStart, transcriptField(box)+`,"source":"clear"`)
	want(t, submit(box, "go on"), hook.Pass, "")
	box.Event(hook.SessionStart, transcriptField(box)+`,"source":"fork"`)
	want(t, submit(box, "go on"), hook.Deny, "github-pat")
	box.WriteFile("~/t.jsonl", entry("1", "", `"type":"user"`))
	want(t, submit(box, "go on"), hook.Pass, "")
}

func FuzzTranscript(f *testing.F) {
	f.Add(heldTranscript())
	f.Fuzz(func(_ *testing.T, text string) {
		read := transcript{callID: "call1", lastMessage: map[string]string{}}
		for line := range strings.Lines(text) {
			read.read(line)
		}
	})
}

func TestAHoldNamesItsCall(t *testing.T) {
	box := hooktest.New(t, Hook())
	held := batch(box, token, "")
	hooktest.WantText(t, held.Reason, "Call: Bash x", "/clear")
	hooktest.WantText(t, submit(box, "go on").Reason, "Call: Bash x", "/clear")
	if held.Logged.Call != "x" || held.Logged.Tool != "Bash" {
		t.Errorf("the log has %+v", held.Logged)
	}
	hooktest.WantText(t, held.Logged.Reason, "/clear", "send anyway")
	hooktest.WantText(t, box.Event(hook.SessionEnd, "").Stderr, "Call: Bash x", "send anyway")
	want(t, box.Event(hook.SessionEnd, `"session_id":"another"`), hook.Pass, "")
	box.Env = append(box.Env, "CLAUDE_CODE_SESSION_ATTENDED=1")
	want(t, box.Event(hook.SessionEnd, ""), hook.Pass, "")
}

func TestTheParentLearnsOfAHold(t *testing.T) {
	box := hooktest.New(t, Hook())
	batch(box, token, `,"agent_id":"a1"`)
	for _, result := range []hooktest.Result{
		box.AfterTool("Agent", "{}", hooktest.Object("agentId", "a1")), submit(box, "<task-notification>\n<task-id>a1</task-id>"),
	} {
		want(t, result, hook.Pass, "github-pat")
		hooktest.WantText(t, result.Context, "Call: Bash x", "Start a new one")
		hooktest.WantText(t, result.Notice, "Call: Bash x")
	}
	if got := box.AfterTool("Agent", "{}", hooktest.Object("agentId", "a2")); got.Stdout != "" {
		t.Errorf("another subagent got %s", got.Stdout)
	}
}

func TestAHoldOutlivesItsRecord(t *testing.T) {
	const folder = "~/.local/state/hookrail/" + holdFolder
	for name, c := range map[string]struct{ before, after string }{
		"emptied":    {after: folder + "/" + state.Key("test-session", "")},
		"unwritable": {before: folder},
	} {
		t.Run(name, func(t *testing.T) {
			box := hooktest.New(t, Hook())
			box.WriteFile(cmp.Or(c.before, "unused"), "")
			want(t, batch(box, token, ""), hook.Deny, "github-pat")
			box.WriteFile(cmp.Or(c.after, "unused"), "")
			want(t, submit(box, "go on"), hook.Deny, "held-output")
			want(t, submit(box, "send anyway"), hook.Pass, "")
			want(t, submit(box, "go on"), hook.Pass, "")
		})
	}
}

func TestATranscriptIsNotKeptInMemory(t *testing.T) {
	const lines, lineSize = 200, 100 << 10
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	read, before := transcript{lastMessage: map[string]string{}}, live()
	for i := range lines {
		read.read(entry(fmt.Sprint(i), "", fmt.Sprintf(`"type":"assistant","message":{"id":"m%d","text":"%s"}`, i, strings.Repeat("x", lineSize))))
	}
	if grown := live() - before; grown > lines*lineSize/10 || len(read.lastMessage) != lines {
		t.Errorf("%d entries keep %d bytes", len(read.lastMessage), grown)
	}
}

func TestAPromptThatWasNotScannedIsRefused(t *testing.T) {
	never := make(chan struct{})
	defer close(never)
	d := (&inspection{timeout: time.Millisecond}).withinDeadline(refuseUnscanned("late"), func() hook.Decision { <-never; return hook.Decision{} })
	if d.Verdict != hook.Deny || !strings.Contains(d.Message.Instead, "send anyway") {
		t.Errorf("a check that ran out of time gave %+v", d)
	}
	box := hooktest.New(t, Hook())
	if err := os.Truncate(box.WriteFile("big.log", strings.Repeat("text\n", 4000)), checker.MaxFile+1); err != nil {
		t.Fatal(err)
	}
	want(t, submit(box, "see @big.log"), hook.Deny, unscannedRule)
	want(t, submit(box, "see @big.log. Send anyway"), hook.Pass, "")
	want(t, submit(box.With("-no-such-flag"), "see @big.log"), hook.Pass, hook.FailureRule)
}
