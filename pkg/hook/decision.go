package hook

import (
	"context"
	"errors"
)

// Verdict is a hook's judgement. A stricter one compares greater.
type Verdict uint8

// The verdicts. For prompts and Stop, Deny is the client's "block". After a tool ran it shows
// the reason to the model beside the output, which only UpdatedOutput hides.
const (
	Pass  Verdict = iota // no objection: the client's own permission check decides
	Allow                // skip the client's prompt
	Ask
	Deny
)

func (v Verdict) String() string { return [...]string{"pass", "allow", "ask", "deny"}[v] }

// Set implements [flag.Value] for the verdicts that a guard may be told to give.
func (v *Verdict) Set(name string) error {
	for _, verdict := range [...]Verdict{Pass, Ask, Deny} {
		if name == verdict.String() {
			*v = verdict
			return nil
		}
	}
	return errors.New("use ask, deny or pass")
}

// Decision is a policy's answer. The zero value has no objection and prints nothing.
type Decision struct {
	Verdict Verdict
	Rule    string // the id of the deciding rule
	Reason  string // what the model reads, or the user when asked; secrets in it are masked

	// Message, if set, becomes the Reason. Prefer it whenever the reason quotes the call: see [Rule.Decision].
	Message *Message

	// Subject is the part of the call that the rule matched: a pattern, path or tool name
	// that the hook's -allow flag accepts. hookctl builds its suggestions from it.
	Subject string

	// Secrets are values that messages and the audit log must hide, beyond those that the built-in rules find.
	Secrets []string

	// Trial is the verdict that Rule would have given, were it not on -trial. It is only logged.
	Trial Verdict

	// Grade runs from 0 (reads only) to 3 (irreversible), and counts when Graded is set.
	Grade  int
	Graded bool

	Context       string // extra text for the model
	Notice        string // a message for the user alone
	UpdatedInput  JSON   // PreToolUse: replaces the whole tool input
	UpdatedOutput JSON   // PostToolUse: replaces the response, and must keep its shape

	advice string // the last line of Reason, if that is meant for the model alone
	code   string // under which the user can approve the call
}

// Stricter returns whichever decision has the stricter verdict, and d on a tie.
func (d Decision) Stricter(other Decision) Decision {
	if other.Verdict > d.Verdict {
		return other
	}
	return d
}

// Decide asks the policy about an event, and returns the decision with its Reason rendered and masked.
// A panic, an answer that a client would discard, and a verdict reached after ctx ended are errors.
func (in *Instance) Decide(ctx context.Context, event *Event) (d Decision, err error) {
	err = recovered(func() (err error) {
		here := in.In(event)
		here.tellPosture(event)
		if d, err = here.Judge(ctx, event); err == nil {
			d = in.render(event, here.withNotices(event, d))
		}
		return err
	})
	switch {
	case ctx.Err() != nil:
		// A query that was cut short may have passed for a harmless answer.
		return Decision{}, context.Cause(ctx)
	case err != nil:
		return Decision{}, err
	case d.Verdict > Deny || !validOrAbsent(d.UpdatedInput) || !validOrAbsent(d.UpdatedOutput):
		return Decision{}, errors.New("internal error: the policy's answer is malformed")
	}
	return d, nil
}

func validOrAbsent(j JSON) bool {
	if j == "" {
		return true
	}
	_, err := ParseJSON(string(j))
	return err == nil
}
