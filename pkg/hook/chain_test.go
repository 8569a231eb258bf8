package hook_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func link(name string, role hook.Role, policy hook.Policy) hook.Link {
	h := hookOf(role, policy)
	h.Name = name
	return hook.Link{Hook: h}
}

func chainOf(t *testing.T, links ...hook.Link) *hooktest.Sandbox {
	return hooktest.NewProgram(t, hook.Chain(links).Main)
}

func failing() hook.Policy {
	return hook.Policy{Judge: func(context.Context, *hook.Event) (hook.Decision, error) { return hook.Decision{}, errors.New("broke") }}
}

// hanging never answers, and ignores its deadline.
func hanging(t *testing.T, timeout time.Duration) hook.Policy {
	return hook.Policy{Timeout: timeout, Judge: func(context.Context, *hook.Event) (hook.Decision, error) {
		<-t.Context().Done()
		return hook.Decision{}, nil
	}}
}

func TestChainMergesAnswers(t *testing.T) {
	allow := link("a", hook.Approver, answering(hook.Decision{Verdict: hook.Allow, Reason: "harmless", Context: "first context"}))
	ask := link("b", hook.Guard, answering(hook.Decision{Verdict: hook.Ask, Reason: "unsure", Notice: "first notice"}))
	deny := link("c", hook.Guard, answering(hook.Decision{Verdict: hook.Deny, Reason: "never", Context: "second context", Notice: "second notice"}))
	silent := link("d", hook.Guard, answering(hook.Decision{}))

	box := chainOf(t, allow, ask, deny, silent)
	want := hook.Decision{Verdict: hook.Deny, Reason: "never\n\nunsure", Context: "first context\n\nsecond context", Notice: "first notice\n\nsecond notice"}
	if got := box.Bash("true"); got.Verdict != want.Verdict || got.Reason != want.Reason || got.Context != want.Context || got.Notice != want.Notice {
		t.Errorf("got %s", got.Stdout)
	}
	var logged []string
	for _, record := range box.Records() {
		logged = append(logged, record.Hook+" "+record.Verdict)
	}
	if got := strings.Join(logged, ", "); got != "a allow, b ask, c deny, d pass" {
		t.Errorf("logged %s", got)
	}
	chainOf(t, allow, ask).Bash("true").Want(t, hook.Ask, "")
	chainOf(t, silent, allow).Bash("true").Want(t, hook.Allow, "")
	if got := chainOf(t, silent, silent).Bash("true"); got.Stdout+got.Stderr != "" {
		t.Errorf("silent hooks printed %q", got.Stdout+got.Stderr)
	}
}

func TestChainKeepsEachFailurePosture(t *testing.T) {
	silent := link("silent", hook.Guard, answering(hook.Decision{}))
	for _, role := range []hook.Role{hook.Guard, hook.Redactor, hook.Approver, hook.Helper} {
		for _, event := range []hook.EventName{hook.PreToolUse, hook.PostToolUse, hook.UserPromptSubmit, hook.Stop} {
			broken := link("demo", role, failing())
			alone, chained := hooktest.New(t, broken.Hook).Event(event, bashCall), chainOf(t, silent, broken, silent).Event(event, bashCall)
			if chained.Status != alone.Status || chained.Stdout != alone.Stdout || chained.Stderr != alone.Stderr {
				t.Errorf("role %d, %s: alone %+v, chained %+v", role, event, alone, chained)
			}
		}
	}
	if got := chainOf(t, silent).Raw("{"); got.Status != 2 {
		t.Errorf("malformed input ended with status %d", got.Status)
	}
}

func TestChainComposesChanges(t *testing.T) {
	replacing := func(old, text string) hook.Link {
		return link(old, hook.Redactor, hook.Policy{Judge: func(_ context.Context, event *hook.Event) (hook.Decision, error) {
			if event.Name == hook.PreToolUse {
				return hook.Decision{UpdatedInput: hooktest.Object("command", strings.ReplaceAll(event.Tool.Command, old, text))}, nil
			}
			return hook.Decision{UpdatedOutput: hook.JSON(strings.ReplaceAll(string(event.Tool.Response), old, text))}, nil
		}})
	}
	box := chainOf(t, replacing("red", "1"), replacing("blue", "2"))
	if got := box.Bash("echo red blue").UpdatedInput; got != `{"command":"echo 1 2"}` {
		t.Errorf("the input became %s", got)
	}
	input, output := hooktest.Object("command", "true"), hooktest.Object("stdout", "red blue")
	if got := box.AfterTool("Bash", input, output).UpdatedOutput; got != `{"stdout":"1 2"}` {
		t.Errorf("the output became %s", got)
	}
	got := chainOf(t, link("broken", hook.Redactor, failing()), replacing("red", "1")).AfterTool("Bash", input, output)
	hooktest.WantText(t, string(got.UpdatedOutput), "[withheld")
}

func TestSlowHookTakesNoTimeFromAGuard(t *testing.T) {
	guard := answering(hook.Decision{Verdict: hook.Ask, Reason: "unsure"})
	guard.Timeout = 900 * time.Millisecond
	got := chainOf(t, link("slow", hook.Helper, hanging(t, time.Second)), link("guard", hook.Guard, guard)).Bash("true")
	if got.Verdict != hook.Ask {
		t.Errorf("got %s%s", got.Stdout, got.Stderr)
	}
	hooktest.WantText(t, got.Notice, "slow: no verdict within the deadline of 1s")

	got = chainOf(t, link("stuck", hook.Guard, hanging(t, 100*time.Millisecond)), link("guard", hook.Guard, guard)).Bash("true")
	hooktest.WantText(t, got.Stderr, "stuck: no verdict within the deadline of 100ms (the call is blocked)", "unsure")
}

func TestChainSkipsHooks(t *testing.T) {
	last := link("last", hook.Helper, answering(hook.Decision{Context: "it ran"}))
	last.Last = true
	for verdict, runs := range map[hook.Verdict]bool{hook.Pass: true, hook.Ask: true, hook.Deny: false} {
		got := chainOf(t, last, link("guard", hook.Guard, answering(hook.Decision{Verdict: verdict}))).Bash("true")
		if (got.Context != "") != runs {
			t.Errorf("after %s: %s", verdict, got.Stdout)
		}
	}
	elsewhere := link("elsewhere", hook.Guard, failing())
	elsewhere.Concerns = func(event *hook.Event) bool { return event.Tool.Name == "Read" }
	box := chainOf(t, elsewhere)
	if got := box.Bash("true"); got.Status != 0 || len(box.Records()) > 0 {
		t.Errorf("a hook ran for another's tool: %+v", got)
	}
}

func TestChainSharesTheAnalysisButNotItsLimits(t *testing.T) {
	spendthrift := hook.Policy{Judge: func(ctx context.Context, event *hook.Event) (hook.Decision, error) {
		found := action.Of(ctx, event)
		call := found.Calls[0]
		if len(found.Gaps) > 0 || !call.World.Disk.Budget.Spend(&call.Scope, facts.MaxBytes/2) {
			return hook.Decision{}, errors.New("another hook has used up the budget")
		}
		call.World.Disk.Budget.Spend(&call.Scope, facts.MaxBytes)
		return hook.Decision{Context: fmt.Sprintf("%p", found)}, nil
	}}
	box := chainOf(t, link("a", hook.Guard, spendthrift), link("b", hook.Guard, spendthrift))
	// On a busy machine the second hook may lose patience, and make an analysis of its own.
	for range 10 {
		got := box.Bash("true")
		if got.Status != 0 {
			t.Fatal(got.Stderr)
		}
		if !strings.Contains(got.Context, "\n") {
			return
		}
	}
	t.Error("the hooks never shared an analysis")
}
