package hook_test

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/store/approval"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

// deciding returns a guard that gives every event the same decision.
func deciding(d hook.Decision) hook.Hook {
	return hook.Hook{Name: "guard", Flags: func(flags *flag.FlagSet) hook.Build {
		hook.NewRuleFlags(flags)
		return func() (hook.Policy, error) {
			rules := func() []hook.Rule { return []hook.Rule{{ID: "deploy", Preset: "default"}} }
			return hook.Policy{Rules: rules, Judge: func(context.Context, *hook.Event) (hook.Decision, error) { return d, nil }}, nil
		}
	}}
}

func asking() hook.Hook {
	return deciding(hook.Decision{Verdict: hook.Ask, Rule: "deploy", Message: &hook.Message{Why: "it deploys", Advice: "Words for the model."}})
}

func ageApprovals(t *testing.T, box *hooktest.Sandbox, age time.Duration) {
	t.Helper()
	files, _ := filepath.Glob(box.Home + "/.local/state/hookrail/approvals/*")
	for _, file := range files {
		if err := os.Chtimes(file, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAPromptSpeaksToTheUser(t *testing.T) {
	box := hooktest.New(t, asking())
	box.Env = append(box.Env, "CLAUDE_CODE_SESSION_ATTENDED=1")
	for command, want := range map[string]string{
		"make deploy": "`hookctl why 'make deploy'`", "make \\\ndeploy": "`hookctl why 'COMMAND'`", "T=ghp_" + strings.Repeat("aB3dE6gH9", 4) + " make": "`hookctl why 'COMMAND'`",
	} {
		got := box.Bash(command)
		got.Want(t, hook.Ask, "deploy")
		if hooktest.WantText(t, got.Reason, "To stop being asked: "+want); strings.Contains(got.Reason, "Words for the model") {
			t.Errorf("the prompt has the model's advice:\n%s", got.Reason)
		}
	}
	hooktest.WantText(t, box.Tool("WebSearch", `{}`).Reason, "hookctl add --extend guard -off deploy")
	box.Hook = deciding(hook.Decision{Verdict: hook.Ask, Rule: "default", Reason: "no rule covers it"})
	hooktest.WantText(t, box.Tool("WebSearch", `{}`).Reason, "change the flags of guard")
}

func TestAnAskWaitsForTheMorning(t *testing.T) {
	const day = 24 * time.Hour
	for name, leave := range map[string]func(*hooktest.Sandbox){
		"the client says so": func(box *hooktest.Sandbox) { box.Env = append(box.Env, "CLAUDE_CODE_SESSION_ATTENDED=0") },
		"an older client":    func(box *hooktest.Sandbox) { box.Env = append(box.Env, "CLAUDE_CODE_ENTRYPOINT=sdk-cli") },
		"the user says so":   func(box *hooktest.Sandbox) { box.Args = []string{"-unattended", "-notify", "true"} },
	} {
		t.Run(name, func(t *testing.T) {
			morning := hooktest.New(t, asking())
			night := morning.With()
			leave(night)
			store, _ := approval.Open(night.Env)
			got := night.Bash("make deploy")
			got.Want(t, hook.Deny, "deploy")
			hooktest.WantText(t, got.Reason, "nobody is here", "skip this call", "report it at the end", "`approve "+got.Logged.Code+"`")

			ageApprovals(t, night, 6*day)
			night.Bash("make other") // a new question prunes the expired ones
			if _, err := store.Approve(got.Logged.Code); err != nil {
				t.Fatal(err)
			}
			ageApprovals(t, night, time.Hour)
			morning.Bash("make deploy").Want(t, hook.Pass, "")
			ageApprovals(t, night, time.Hour)
			morning.Bash("make deploy").Want(t, hook.Ask, "")

			// The user answers this one in the client's prompt.
			morning.Bash("make other").Want(t, hook.Ask, "")
			if waiting := store.Waiting(""); len(waiting) != 0 {
				t.Errorf("still waiting: %v", waiting)
			}

			code := night.Bash("make late").Logged.Code
			ageApprovals(t, night, 7*day)
			if _, err := store.Approve(code); err == nil {
				t.Error("approved after seven days")
			}
		})
	}
}

func TestAnotherClientsVariableSaysNothing(t *testing.T) {
	box := hooktest.New(t, asking(), "-client", "codex")
	box.Env = append(box.Env, "CLAUDE_CODE_SESSION_ATTENDED=0")
	if got := box.Bash("make deploy"); strings.Contains(got.Reason, "nobody") || got.Verdict != hook.Deny {
		t.Errorf("got %s", got.Stdout)
	}
}

func TestNotify(t *testing.T) {
	secret := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	call := `"tool_name":"Bash","tool_input":{"command":"deploy ` + secret + ` $(touch x)"}`
	for _, test := range []struct {
		event    hook.EventName
		decision hook.Decision
		want     audit.Incident
	}{
		{hook.PreToolUse, hook.Decision{Verdict: hook.Ask, Rule: "r", Reason: "why"}, audit.Ask},
		{hook.PreToolUse, hook.Decision{Verdict: hook.Deny, Rule: "r", Reason: "why"}, audit.Denial},
		{hook.PostToolUse, hook.Decision{Rule: audit.LossRule, Notice: "why\n" + secret}, audit.Loss},
		{hook.PostToolBatch, hook.Decision{Verdict: hook.Deny, Rule: "r", Reason: "why"}, audit.Hold},
		{hook.Stop, hook.Decision{Rule: audit.ReleasedRule, Notice: "why"}, audit.Release},
		{hook.Stop, hook.Decision{Verdict: hook.Deny, Rule: "gate-red", Reason: "why"}, ""},
		{hook.PreToolUse, hook.Decision{Rule: "allow:x"}, ""},
	} {
		t.Run(string(test.event)+" "+test.decision.Rule, func(t *testing.T) {
			t.Parallel()
			// The command ends only after the hook has answered, and fails.
			box := hooktest.New(t, deciding(test.decision), "-log", "off", "-notify",
				`cat >in; for i in $(seq 200); do [ -e answered ] && mv in out && break; sleep 0.05; done; echo '{}'; exit 2`)
			plain := box.With("-log", "off").Event(test.event, call)
			if got := box.Event(test.event, call); got.Stdout != plain.Stdout || got.Status != plain.Status {
				t.Errorf("the answer changed to %s", got.Stdout)
			}
			box.WriteFile("~/answered", "")
			patience := 10 * time.Second
			if test.want == "" {
				patience = 200 * time.Millisecond
			}
			var data []byte
			for end := time.Now().Add(patience); data == nil && time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
				data, _ = os.ReadFile(box.Home + "/out")
			}
			var got struct {
				Kind          audit.Incident
				Text, Session string
			}
			_ = json.Unmarshal(data, &got) // the kind tells
			isWhole := test.want == "" || strings.HasPrefix(got.Text, "why") && got.Session == "test-session"
			if got.Kind != test.want || !isWhole || strings.Contains(string(data), secret) {
				t.Errorf("got %s", data)
			}
		})
	}
}
