package secretscan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/prompt"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The exit script cannot reach every failure: an MCP tool's error, or a command that replaces its shell or is
// killed. Claude Code can then only end the turn before the output is sent, and the text stays in the conversation.
// A hold remembers this, and refuses what would send it.

const (
	// heldPhrase is also how a hold is recognised in the transcript of a branched conversation.
	heldPhrase = "could not be redacted, and has not been sent to the model"
	heldAdvice = "It stays in this conversation, so prompts are refused until you do one of these:\n" +
		"- /clear, to start a new conversation;\n" +
		"- /rewind to before that call, then send your prompt twice: the client records the rewind " +
		"with the first (one to the very start is not recorded, so use /clear);\n" +
		"- start a prompt with \"" + prompt.Phrase + "\", to let the model see it.\n" +
		"Do not use /btw, or a summary in /rewind: they send the conversation unchecked."
	agentAdvice = "The subagent that made the call was stopped before it had finished, and cannot be continued. " +
		"Start a new one, and have it avoid that call. The output of a command that succeeds is redacted, so `(COMMAND) || true` works too."
)

func (in *inspection) holdBatch(ctx context.Context) hook.Decision {
	var failure string
	for i := range in.event.Batch {
		tool := &in.event.Batch[i]
		found, notice := in.inOutput(ctx, tool, textsOf(tool.Response))
		failure = cmp.Or(failure, notice)
		if len(found) == 0 {
			continue
		}
		if in.event.Replayed {
			return in.replayHold(ctx, tool, in.holdFor(tool, found))
		}
		if in.event.Client.Can(client.ReplacesLastOfBatch) {
			return in.redactLastOfBatch(ctx, i, found)
		}
		record, advice := in.holdFor(tool, found), heldAdvice
		if in.event.AgentID != "" {
			advice = agentAdvice
		}
		d := record.refusal(advice)
		d.Notice = cmp.Or(notice, name+" stopped at "+record.Summary+", whose output holds a secret that could not be redacted.")
		if in.saveHold(in.event.AgentID, record) != nil {
			d.Notice = name + ": this hold could not be recorded, so use /clear before your next prompt"
		}
		in.event.Tool = *tool // so that the audit record names the call
		return d
	}
	return hook.Decision{Notice: failure}
}

// redactLastOfBatch answers for a client that can replace no failed call's output but the last. first is the first call with a secret.
func (in *inspection) redactLastOfBatch(ctx context.Context, first int, found sightings) (d hook.Decision) {
	rule, last := found.surest().Rule, len(in.event.Batch)-1
	if first < last {
		d = exposed(rule, &in.event.Batch[first])
	}
	tool := &in.event.Batch[last]
	texts := textsOf(tool.Response)
	c, _ := in.callChecker(ctx, tool, texts...) // a broken -scanner leaves the built-in rules
	var lines []string
	for _, source := range texts {
		redacted, matched := c.Redact(source)
		if lines = append(lines, redacted); matched != "" {
			d.Verdict, d.Rule = hook.Deny, rule
		}
	}
	if d.Verdict == hook.Deny {
		d.Reason = strings.Join(append(lines, redactionNote), "\n")
	}
	in.event.Tool = in.event.Batch[first] // so that the audit record names the call
	return d
}

// replayHold judges a past call that failed with a secret in its output. It passes, with the
// rule's name, if the exit script would have redacted that.
func (in *inspection) replayHold(ctx context.Context, tool *hook.Tool, record hold) hook.Decision {
	replacesShell := func(call *facts.Call) bool {
		return call.Name == "exec" && call.Wraps && call.Parent == 0 && !call.InScript()
	}
	if tool.Kind == hook.ShellTool && !slices.ContainsFunc(action.OfCommand(ctx, in.event, tool.Command, tool.Dir).Calls, replacesShell) {
		return hook.Decision{Rule: record.Rule}
	}
	return record.refusal(heldAdvice)
}

// noteFailure covers a call that the user interrupts, after which no batch event may come.
func (in *inspection) noteFailure(ctx context.Context) hook.Decision {
	found, notice := in.inOutput(ctx, &in.event.Tool, []checker.Source{{Text: in.event.Error}})
	d := hook.Decision{Notice: notice}
	if len(found) > 0 {
		d.Rule = found.surest().Rule
		_ = in.saveHold(in.event.AgentID, in.holdFor(&in.event.Tool, found)) // the batch event reports a failure to record
	}
	return d
}

// inOutput returns the secrets in a tool's output that the model did not itself put into the call.
func (in *inspection) inOutput(ctx context.Context, tool *hook.Tool, texts []checker.Source) (found sightings, notice string) {
	c, err := in.callChecker(ctx, tool, texts...)
	for _, source := range texts {
		source.Path = fileOf(tool)
		for _, hit := range c.Find(source) {
			if hit.End > hit.Start && !strings.Contains(string(tool.Input), hit.Value) {
				return sightings{{Finding: hit.Finding}}, scannerNotice(err)
			}
		}
	}
	return nil, scannerNotice(err)
}

// scannerNotice reports a broken -scanner on the events that must not be blocked for it.
func scannerNotice(err error) string {
	if err == nil {
		return ""
	}
	return name + ": " + err.Error() + " (only the built-in rules were applied)"
}

// refusal says which call caused a hold, and how to go on.
func (h hold) refusal(advice string) hook.Decision {
	rule := cmp.Or(h.Rule, "held-output")
	message := name + " [" + rule + "]: a secret in a tool's output " + heldPhrase + ".\n"
	if h.Summary != "" {
		message += "Call: " + h.Summary + "\n"
	}
	return hook.Decision{Verdict: hook.Deny, Rule: rule, Reason: message + advice}
}

// holdFor describes a hold on a call's output. The description is stored, so it is masked before it is cut.
func (in *inspection) holdFor(tool *hook.Tool, found sightings) hold {
	const maxShown = 120
	call := secrets.ForProject(in.event.Env, in.event.ProjectDir(), in.event.Cwd).Mask(strings.TrimSpace(tool.Name + " " + tool.Summary()))
	return hold{Rule: found.surest().Rule, CallID: tool.UseID, Summary: utils.Printable(utils.Truncate(call, maxShown))}
}

// checkHold refuses to go on with a conversation that holds a secret which has not been sent.
// A hold stands if its transcript is too long to read in time.
func (in *inspection) checkHold() hook.Decision {
	if !in.event.Client.Can(client.HoldsFailedOutput) {
		return hook.Decision{}
	}
	record, held := in.heldRecord("")
	if held {
		return in.withinDeadline(record.refusal(heldAdvice), func() hook.Decision { return in.followHold(record, held) })
	}
	return in.followHold(record, held)
}

// followHold asks the transcript whether the held output is still waiting to be sent.
func (in *inspection) followHold(record hold, held bool) hook.Decision {
	switch status := heldStatus(in.event, record.CallID); {
	case status == behind && held, status == absent && record.Inherited != "":
		in.release()
	case status == waiting, held:
		return record.refusal(heldAdvice)
	}
	return hook.Decision{}
}

// reportHoldAtExit covers a run without a terminal, which a hold would end with an empty result and no word of why.
func (in *inspection) reportHoldAtExit() hook.Decision {
	record, held := in.heldRecord("")
	if !held || in.event.Env.Get(client.Of(in.event.Client).AttendedVariable) == "1" {
		return hook.Decision{}
	}
	return record.refusal("The run was stopped before it had finished. To go on, start a new one, or continue this one with a prompt that starts with \"" +
		prompt.Phrase + "\", which lets the model see the secret.")
}

// checkMessageToAgent keeps a stopped subagent from being continued, which would send its output.
func (in *inspection) checkMessageToAgent() hook.Decision {
	if tool := &in.event.Tool; client.HasTrait(in.event.Client, tool, client.SendsPrompt) && tool.Input.Field("to").Text() != "" {
		if record, held := in.heldRecord(tool.Input.Field("to").Text()); held {
			return record.refusal(agentAdvice)
		}
	}
	return hook.Decision{}
}

// agentOf returns the id of the subagent whose result a tool's response is, or "".
func agentOf(tool *hook.Tool) string {
	if tool.Kind != hook.OtherTool {
		return ""
	}
	return tool.Response.Field("agentId").Text()
}

// reportHeldAgent tells the parent and the user why a subagent came back with nothing. The client does not.
func (in *inspection) reportHeldAgent(agent string) hook.Decision {
	if agent == "" {
		return hook.Decision{}
	}
	record, held := in.heldRecord(agent)
	if !held {
		return hook.Decision{}
	}
	refusal := record.refusal(agentAdvice)
	return hook.Decision{Rule: refusal.Rule, Context: refusal.Reason, Notice: refusal.Reason}
}
