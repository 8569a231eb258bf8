package secretscan

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/prompt"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Claude Code cannot redact the output of a call that failed. It can only end the turn before that is
// sent, and the text stays in the conversation. A hold remembers this, and refuses what would send it.

const (
	holdFolder = "secret-holds"
	// holdLifetime is well past the 30 days for which the client keeps a conversation.
	holdLifetime = 180 * 24 * time.Hour
	forkWindow   = 24 * time.Hour

	// heldPhrase is also how a hold is recognised in the transcript of a branched conversation.
	heldPhrase = "could not be redacted, and has not been sent to the model"
	heldAdvice = "It stays in this conversation, so prompts are refused until you do one of these:\n" +
		"- /clear, to start a new conversation;\n" +
		"- /rewind to before that call, then send your prompt twice: the client records the rewind " +
		"with the first (one to the very start is not recorded, so use /clear);\n" +
		"- start or end a prompt with \"" + prompt.Phrase + "\", to let the model see it.\n" +
		"Do not use /btw, or a summary in /rewind: they send the conversation unchecked."
)

// holdRecord is the stored form of a hold. It never contains the secret.
type holdRecord struct {
	Rule      string `json:"rule"`
	Call      string `json:"call,omitempty"`
	Project   string `json:"project,omitempty"`
	Inherited string `json:"inherited,omitempty"` // "yes" in a conversation that may be a fork of a held one
}

func (in *inspection) holdBatch(ctx context.Context) hook.Decision {
	var failure string
	for i := range in.event.Batch {
		tool := &in.event.Batch[i]
		found, notice := in.inOutput(ctx, tool, textsOf(tool.Response))
		failure = cmp.Or(failure, notice)
		if len(found) == 0 {
			continue
		}
		rule, advice := found.surest().Rule, heldAdvice
		if in.event.AgentID != "" {
			advice = "The subagent was stopped, and cannot be continued."
		}
		if err := in.hold(rule, tool); err != nil {
			notice = name + ": cannot record this (" + err.Error() + "), so use /clear before your next prompt"
		}
		return hook.Decision{Verdict: hook.Deny, Rule: rule, Reason: heldMessage(rule, advice), Notice: notice}
	}
	return hook.Decision{Notice: failure}
}

// noteFailure covers a call that the user interrupts, after which no batch event may come.
func (in *inspection) noteFailure(ctx context.Context) hook.Decision {
	found, notice := in.inOutput(ctx, &in.event.Tool, []checker.Source{{Text: in.event.Error}})
	d := hook.Decision{Notice: notice}
	if len(found) > 0 {
		d.Rule = found.surest().Rule
		_ = in.hold(d.Rule, &in.event.Tool) // the batch event reports a failure to record
	}
	return d
}

// inOutput returns the secrets in a tool's output that the model did not itself put into the call.
func (in *inspection) inOutput(ctx context.Context, tool *hook.Tool, texts []checker.Source) (found sightings, notice string) {
	c, err := in.checker(ctx, texts...)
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

func heldMessage(rule, advice string) string {
	return name + " [" + rule + "]: a secret in a tool's output " + heldPhrase + ".\n" + advice
}

// holdName keeps a subagent's hold apart, since its output is not in the main conversation.
func (in *inspection) holdName(agent string) string { return state.Key(in.event.SessionID, agent) }

func (in *inspection) hold(rule string, tool *hook.Tool) error {
	folder, err := state.Open(in.event.Env, holdFolder)
	if err != nil {
		return err
	}
	folder.Prune(holdLifetime)
	return state.Write(folder, in.holdName(in.event.AgentID), holdRecord{Rule: rule, Call: tool.UseID, Project: filepath.Dir(in.event.TranscriptPath)})
}

// inheritHold covers --fork-session, where the first prompt comes before there is a transcript, and nothing
// says which conversation was forked. A recent hold in the same project counts until the transcript can tell.
func (in *inspection) inheritHold() {
	folder, err := state.Open(in.event.Env, holdFolder)
	if err != nil {
		return
	}
	for _, name := range folder.Names("") {
		if record, _ := state.Read[holdRecord](folder, name); record.Project == filepath.Dir(in.event.TranscriptPath) && folder.Fresh(name, forkWindow) {
			_ = state.Write(folder, in.holdName(""), holdRecord{Rule: record.Rule, Inherited: "yes"}) // the transcript still holds the later prompts
		}
	}
}

func (in *inspection) heldRecord(agent string) (record holdRecord, held bool) {
	folder, err := state.Open(in.event.Env, holdFolder)
	if err != nil {
		return record, false
	}
	return state.Read[holdRecord](folder, in.holdName(agent))
}

func (in *inspection) release() {
	if folder, err := state.Open(in.event.Env, holdFolder); err == nil {
		_ = os.Remove(folder.Path(in.holdName(""))) // at worst the user says so again
	}
}

// checkHold refuses to go on with a conversation that holds a secret which has not been sent.
func (in *inspection) checkHold() hook.Decision {
	if in.event.Client != hook.Claude {
		return hook.Decision{}
	}
	record, held := in.heldRecord("")
	switch status := heldStatus(in.event.TranscriptPath, record.Call); {
	case status == behind && held, status == absent && record.Inherited != "":
		in.release()
	case status == waiting, held:
		rule := cmp.Or(record.Rule, "held-output")
		return hook.Decision{Verdict: hook.Deny, Rule: rule, Reason: heldMessage(rule, heldAdvice)}
	}
	return hook.Decision{}
}

// checkMessageToAgent keeps a stopped subagent from being continued, which would send its output.
func (in *inspection) checkMessageToAgent() hook.Decision {
	if tool := &in.event.Tool; tool.Name == "SendMessage" && tool.Input.Field("to").Text() != "" {
		if record, held := in.heldRecord(tool.Input.Field("to").Text()); held {
			advice := "Instead: start a new subagent, and have it avoid the call that printed the secret."
			return hook.Decision{Verdict: hook.Deny, Rule: record.Rule, Reason: heldMessage(record.Rule, advice)}
		}
	}
	return hook.Decision{}
}
