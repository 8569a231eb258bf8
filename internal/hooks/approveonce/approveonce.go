// Package approveonce is the approve-once hook: it records the user's answer to a guard's question.
package approveonce

import (
	"context"
	"flag"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/store/approval"
	"github.com/hookrail/hookrail/pkg/hook"
)

const name = "approve-once"

const help = `approve-once records the user's approval of one call (UserPromptSubmit).

Where a guard's ask would reach nobody (auto mode, Codex, Gemini CLI), the guard denies the call
with a code. A prompt that is nothing but

  approve CODE [CODE...]

lets that exact call run once, in the same conversation and folder, within thirty minutes.
A call that was denied because nobody was there (claude -p, -unattended) waits for seven days.
Before a tool that schedules or sends a prompt (PreToolUse), it denies one that is such an approval.`

// Hook returns the approve-once hook.
func Hook() hook.Hook {
	return hook.Hook{Name: name, Role: hook.Helper, Help: help, Flags: func(*flag.FlagSet) hook.Build {
		return func() (hook.Policy, error) { return hook.Policy{Judge: judge}, nil }
	}}
}

func judge(_ context.Context, event *hook.Event) (hook.Decision, error) {
	switch event.Name {
	case hook.UserPromptSubmit:
		return record(event)
	case hook.PreToolUse:
		return refuseScheduled(event), nil
	}
	return hook.Decision{}, nil
}

// refuseScheduled keeps the agent from queueing a prompt that would pass for the user's.
func refuseScheduled(event *hook.Event) hook.Decision {
	if !client.HasTrait(event.Client, &event.Tool, client.SendsPrompt) {
		return hook.Decision{}
	}
	for _, text := range event.Tool.Input.Strings() {
		if approval.ParseReply(text) != nil {
			rule := hook.Rule{ID: "self-approval", Reason: "only the user may send an approval", Instead: "show the user the call and its code, and wait"}
			return hook.Decision{Verdict: hook.Deny, Rule: rule.ID, Reason: rule.Explain(name), Grade: 3, Graded: true}
		}
	}
	return hook.Decision{}
}

func record(event *hook.Event) (d hook.Decision, err error) {
	codes := approval.ParseReply(event.Prompt)
	store, err := approval.Open(event.Env)
	switch {
	case codes == nil:
		return hook.Decision{Notice: hint(store, event)}, nil
	case err != nil:
		return d, err
	}
	var forUser, forAgent []string
	for _, code := range codes {
		requests, err := store.ApproveIn(event.SessionID, code)
		if err != nil {
			forUser = append(forUser, name+": "+err.Error()+".")
			forAgent = append(forAgent, "Nothing was approved under "+code+". Making the call again gives the user a code that works.")
			continue
		}
		forUser = append(forUser, approval.Describe(requests))
		forAgent = append(forAgent, "The user approved the call that was denied with the code "+code+". Make exactly that call again, once, "+requests[0].Where())
		d.Rule, d.Subject = "approved", strings.TrimSpace(d.Subject+" "+code)
	}
	d.Notice, d.Context = strings.Join(forUser, "\n"), strings.Join(forAgent, "\n")
	return d, nil
}

// hint explains why "yes, approve 2ABCDE" did nothing.
func hint(store approval.Store, event *hook.Event) string {
	for _, code := range approval.Mentioned(event.Prompt) {
		for _, request := range store.Waiting(code) {
			if request.Session == event.SessionID {
				return name + ": nothing was recorded. An approval is a message of its own: approve " + code
			}
		}
	}
	return ""
}
