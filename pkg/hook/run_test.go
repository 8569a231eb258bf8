package hook_test

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestAnswers(t *testing.T) {
	const specific = `{"hookSpecificOutput":{`
	tests := []struct {
		role     hook.Role
		event    hook.EventName
		decision hook.Decision
		want     string
	}{
		{hook.Guard, hook.PreToolUse, hook.Decision{Reason: "unused"}, ""},
		{
			hook.Guard, hook.PreToolUse, hook.Decision{Verdict: hook.Ask, Reason: "r"},
			specific + `"permissionDecision":"ask","permissionDecisionReason":"r","hookEventName":"PreToolUse"}}`,
		},
		{
			hook.Guard, hook.PreToolUse, hook.Decision{Verdict: hook.Deny, Reason: "r", UpdatedInput: "null"},
			specific + `"permissionDecision":"deny","permissionDecisionReason":"r","hookEventName":"PreToolUse"}}`,
		},
		{hook.Approver, hook.PreToolUse, hook.Decision{Verdict: hook.Allow}, specific + `"permissionDecision":"allow","hookEventName":"PreToolUse"}}`},
		{hook.Approver, hook.PreToolUse, hook.Decision{Verdict: hook.Deny}, ""},
		{hook.Redactor, hook.PostToolUse, hook.Decision{UpdatedOutput: `"x"`}, specific + `"updatedToolOutput":"x","hookEventName":"PostToolUse"}}`},
		{hook.Helper, hook.Stop, hook.Decision{Verdict: hook.Deny}, `{"decision":"block","reason":"demo objects to this call"}`},
		{hook.Helper, hook.SessionStart, hook.Decision{Notice: "n"}, `{"systemMessage":"n"}`},
	}
	for _, test := range tests {
		got := hooktest.New(t, hookOf(test.role, answering(test.decision))).Event(test.event, bashCall)
		if got.Status != 0 || strings.TrimSpace(got.Stdout) != test.want {
			t.Errorf("%s %+v:\n got %s\nwant %s", test.event, test.decision, got.Stdout, test.want)
		}
	}
}

func TestRecordHoldsNoContent(t *testing.T) {
	box := hooktest.New(t, hookOf(hook.Guard, answering(hook.Decision{Verdict: hook.Deny, Rule: "r", Reason: "why", Subject: "s", Grade: 2, Graded: true})))
	input := hooktest.Object("file_path", "/p/a", "content", "private")
	if got := box.Tool("Write", input); got.Logged.Call != "/p/a" || got.Logged.Reason != "why" || got.Subject != "s" || got.Grade != 2 {
		t.Errorf("logged %+v", got.Logged)
	}
	if got := box.AfterTool("Write", input, `"private"`).Logged; got.Call != "/p/a" || got.Reason != "" {
		t.Errorf("logged %+v", got)
	}
	if got := box.With("-log", "off").Tool("Write", input).Logged; got.Hook != "" {
		t.Errorf("-log off logged %+v", got)
	}
}

func TestHelpVersionAndList(t *testing.T) {
	for args, want := range map[string]string{
		"-h":                       "-on-unknown VERDICT",
		"-version":                 "demo ",
		"-list -cmd x -reason why": "cmd:x  deny  -  why\n",
		"-list -preset nope":       "no such preset; use default",
	} {
		got := hooktest.New(t, ruleHook(), strings.Fields(args)...).Raw("")
		if !strings.Contains(got.Stdout+got.Stderr, want) {
			t.Errorf("%s: got %q and %q, want %q", args, got.Stdout, got.Stderr, want)
		}
	}
}
