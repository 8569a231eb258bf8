package audit

import "github.com/hookrail/hookrail/internal/client"

// The rule ids that mean something to the readers of a log.
const (
	LossRule     = "save.loss"     // work-save has noticed a loss. The subject is the id of the call to undo
	OwnWorkRule  = "own-work"      // bash-block has let the agent discard its own work
	ReleasedRule = "gate-released" // stop-gate has let the agent stop although the gate is not green
)

// ApprovedReason is the reason of a record in which a guard lets a call pass that the user has approved.
const ApprovedReason = "the user approved it once"

// Incident is something that a user who is away would want to hear of.
type Incident string

// The incidents.
const (
	Ask     Incident = "ask"
	Denial  Incident = "deny"
	Loss    Incident = "loss"
	Hold    Incident = "hold" // a secret that could not be redacted has stopped the conversation
	Release Incident = "release"
)

// Incident returns what kind of incident the record tells of, or "".
func (r *Record) Incident() Incident {
	switch event := client.EventName(r.Event); {
	case r.Verdict == "ask":
		return Ask
	case r.Rule == ReleasedRule:
		return Release
	case r.Rule == LossRule:
		return Loss
	case r.Verdict != "deny":
	case event == client.PostToolBatch && client.Name(r.Client).Can(client.HoldsFailedOutput):
		return Hold
	// A block after a call or at a stop is feedback for the agent, and the one at the end repeats a hold.
	case event == client.PreToolUse, event == client.UserPromptSubmit, event == client.ConfigChange, event == "":
		return Denial
	}
	return ""
}
