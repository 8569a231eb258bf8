package hook_test

import (
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

type judgeFunc = func(context.Context, *hook.Event) (hook.Decision, error)

func hookOf(role hook.Role, policy hook.Policy) hook.Hook {
	return hook.Hook{Name: "demo", Role: role, Help: "demo help", Flags: func(*flag.FlagSet) hook.Build {
		return func() (hook.Policy, error) { return policy, nil }
	}}
}

func answering(d hook.Decision) hook.Policy {
	return hook.Policy{Judge: func(context.Context, *hook.Event) (hook.Decision, error) { return d, nil }}
}

const bashCall = `"tool_name":"Bash","tool_input":{"command":"true"},"tool_response":{"stdout":"private","stderr":"","interrupted":false}`

func TestFailurePosture(t *testing.T) {
	failures := []struct {
		name, cause string
		args        []string
		judge       judgeFunc
	}{
		{name: "flag", args: []string{"-nope"}, cause: "-nope"},
		{name: "operand", args: []string{"push"}, cause: `"push"`},
		{name: "config", args: []string{"-config", "absent.conf"}, cause: "absent.conf"},
		{name: "error", cause: "broke", judge: func(context.Context, *hook.Event) (hook.Decision, error) {
			return hook.Decision{Verdict: hook.Allow}, errors.New("broke\nhere")
		}},
		{name: "panic", cause: "boom", judge: func(context.Context, *hook.Event) (hook.Decision, error) { panic("boom") }},
		{name: "malformed answer", cause: "malformed", judge: answering(hook.Decision{Verdict: hook.Deny, UpdatedInput: "{"}).Judge},
	}
	events := []hook.EventName{
		hook.PreToolUse, hook.PostToolUse, hook.PostToolUseFailure, hook.PostToolBatch,
		hook.UserPromptSubmit, hook.SessionStart, hook.Stop, hook.ConfigChange, "Unheard",
	}
	for _, role := range []hook.Role{hook.Guard, hook.Redactor, hook.Approver, hook.Helper} {
		for _, failure := range failures {
			box := hooktest.New(t, hookOf(role, hook.Policy{Judge: failure.judge}), failure.args...)
			for _, event := range events {
				got := box.Event(event, bashCall)
				if fault := postureFault(role, event, failure.cause, got); fault != "" {
					t.Errorf("role %d, %s, %s: %s; got status %d, %q, %q", role, event, failure.name, fault, got.Status, got.Stdout, got.Stderr)
				}
			}
		}
	}
}

func postureFault(role hook.Role, event hook.EventName, cause string, got hooktest.Result) string {
	withheld := strings.HasPrefix(got.UpdatedOutput.Field("stdout").Text(), "[withheld") && got.UpdatedOutput.Field("interrupted") == "false"
	switch {
	case got.Rule != hook.FailureRule:
		return "want the failure logged"
	case role == hook.Approver:
		if got.Status != 0 || got.Stdout+got.Stderr != "" {
			return "want silence"
		}
	case role != hook.Helper && event == hook.PreToolUse:
		if got.Status != 2 || got.Stdout != "" || strings.Count(got.Stderr, "\n") != 1 || !strings.Contains(got.Stderr, cause) {
			return "want a block with one line that names the cause"
		}
	case got.Verdict != hook.Pass || !strings.Contains(got.Notice, cause):
		return "want a notice and no block"
	case withheld != (role == hook.Redactor && event == hook.PostToolUse):
		return "want the output withheld by a redactor alone"
	}
	return ""
}

func TestBadInputBlocks(t *testing.T) {
	const start = `{"hook_event_name":"PreToolUse",`
	box := hooktest.New(t, hookOf(hook.Guard, answering(hook.Decision{})))
	for _, test := range []struct{ input, cause string }{
		{" \n", "empty"},
		{"hello", "malformed"},
		{start + `"tool_name":"Bash","tool_input":{"comm`, "cut off"},
		{start + bashCall + "}{}", "malformed"},
		{start + "\"tool_name\":\"Ba\x00sh\"}", "malformed"},
		{"[]", "hook_event_name is missing"},
		{"null", "hook_event_name is missing"},
		{`{"hook_event_name":5}`, "hook_event_name is not a string"},
		{start + `"tool_input":{}}`, "tool_name is missing"},
		{start + `"tool_name":"Bash","tool_input":"ls"}`, "not an object"},
		{start + `"tool_name":"Bash","tool_input":{"Command":"ls"}}`, "command is missing"},
		{start + `"tool_name":"Bash","tool_input":{"command":["ls"]}}`, "command is not a string"},
		{start + `"tool_name":"Write","tool_input":{"content":""}}`, "file_path is missing"},
		{start + `"x":` + strings.Repeat("[", 1_000_000), "limit of 256 levels"},
		{start + `"x":"` + strings.Repeat("a", hook.MaxInput) + `"}`, "limit of 64 MB"},
	} {
		if got := box.Raw(test.input); got.Status != 2 || !strings.Contains(got.Stderr, test.cause) {
			t.Errorf("%.70q: got status %d, %q; want %q", test.input, got.Status, got.Stderr, test.cause)
		}
	}
	if got := box.Raw(`{"hook_event_name":"UserPromptSubmit","prompt":"cut`); got.Verdict != hook.Pass || got.Notice == "" {
		t.Errorf("a cut-off prompt must not lock the user out: %+v", got)
	}
}

func TestDeadline(t *testing.T) {
	for name, judge := range map[string]judgeFunc{
		"hangs": func(context.Context, *hook.Event) (hook.Decision, error) {
			<-t.Context().Done()
			return hook.Decision{}, nil
		},
		"passes once cut short": func(ctx context.Context, _ *hook.Event) (hook.Decision, error) {
			<-ctx.Done()
			return hook.Decision{}, nil
		},
	} {
		got := hooktest.New(t, hookOf(hook.Guard, hook.Policy{Judge: judge, Timeout: time.Millisecond})).Bash("true")
		if got.Status != 2 || !strings.Contains(got.Stderr, "deadline of 1ms") || !strings.Contains(got.Stderr, "smaller steps") {
			t.Errorf("%s: got status %d, %q", name, got.Status, got.Stderr)
		}
	}
	stdin, neverClosed := io.Pipe()
	defer func() { _ = neverClosed.Close() }()
	if status := hookOf(hook.Guard, hook.Policy{Timeout: time.Millisecond}).Main(hook.Process{
		Stdin: stdin, Stdout: io.Discard, Stderr: io.Discard,
	}); status != 2 {
		t.Errorf("input that never ends: got status %d", status)
	}
}

func TestPanicInFlagsBlocks(t *testing.T) {
	broken := hook.Hook{Name: "demo", Flags: func(*flag.FlagSet) hook.Build { panic("boom") }}
	hooktest.New(t, broken).Bash("true").Want(t, hook.Deny, hook.FailureRule)
}

func TestFailureToLogChangesNothing(t *testing.T) {
	for _, verdict := range []hook.Verdict{hook.Pass, hook.Deny} {
		box := hooktest.New(t, hookOf(hook.Guard, answering(hook.Decision{Verdict: verdict, Reason: "why"})))
		want := box.Bash("true")
		readOnly := filepath.Join(box.Home, "read-only")
		if err := os.Mkdir(readOnly, 0o500); err != nil {
			t.Fatal(err)
		}
		homeless := box.With()
		homeless.Env = nil
		boxes := map[string]*hooktest.Sandbox{
			"read-only folder": box.With("-log", readOnly+"/log"),
			"under a file":     box.With("-log", box.WriteFile("file", "")+"/log"),
			"a folder":         box.With("-log", box.Home),
			"no HOME":          homeless,
		}
		if _, err := os.Stat("/dev/full"); err == nil {
			boxes["full disk"] = box.With("-log", "/dev/full")
		}
		for name, box := range boxes {
			if got := box.Bash("true"); got.Status != 0 || got.Stdout != want.Stdout || got.Stderr != "" {
				t.Errorf("%s: got %+v, want %q", name, got, want.Stdout)
			}
		}
	}
}

func TestLogNeverFollowsTheAnswer(t *testing.T) {
	box := hooktest.New(t, hookOf(hook.Guard, answering(hook.Decision{})))
	file, err := os.Create(filepath.Join(box.Home, "stdout"))
	if err != nil {
		t.Fatal(err)
	}
	original := os.Stdout
	os.Stdout = file
	box.With("-log", file.Name()).Bash("true")
	os.Stdout = original
	if text, _ := io.ReadAll(file); len(text) > 0 || file.Close() != nil {
		t.Errorf("stdout holds %s", text)
	}
}

func TestWithholdKeepsTheShape(t *testing.T) {
	for response, want := range map[hook.JSON]hook.JSON{
		`"text"`:                       `"X"`,
		`[{"type":"text","text":"a"}]`: `[{"type":"text","text":"X"}]`,
		`{"type":"text","file":{"content":"a","numLines":1}}`: `{"type":"text","file":{"content":"X","numLines":1}}`,
		`{"file":{"base64":"iVBORw0K"},"data":"private"}`:     `{"file":{"base64":"iVBORw0K"},"data":"X"}`,
		`{"--password hunter2":1}`:                            `{"--password [masked]":1}`,
	} {
		if got := hook.Withhold(response, "X"); got != want {
			t.Errorf("%s: got %s, want %s", response, got, want)
		}
	}
}

func TestAnUnreadableOutputIsWithheldInItsToolsShape(t *testing.T) {
	box := hooktest.New(t, hookOf(hook.Redactor, answering(hook.Decision{})))
	for tool, field := range map[string]string{"Bash": "stdout", "Read": "file"} {
		got := box.Raw(`{"hook_event_name":"PostToolUse","tool_name":"` + tool + `","tool_response":{"cut`)
		if !strings.Contains(string(got.UpdatedOutput.Field(field)), "withheld") {
			t.Errorf("%s: got %s", tool, got.Stdout)
		}
	}
}
