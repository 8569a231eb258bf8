package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/client"
)

// Link is one hook of a [Chain], with its flags.
type Link struct {
	Hook Hook
	Args []string

	// Concerns reports whether the hook is registered for an event. If it is nil, every event concerns the hook.
	Concerns func(event *Event) bool

	// Last runs the hook after the others, and not at all for a call that one of them has denied.
	Last bool
}

// Chain is several hooks in one process. They share the event and its analysis, and give one answer.
// Each keeps its own role, deadline, approvals and audit record.
type Chain []Link

// member is a link at work on one event.
type member struct {
	*Instance
	link    Link
	loadErr error
	turn
}

// Main is [Hook.Main] for a chain. It ignores p.Args, since each link has its own.
func (c Chain) Main(p Process) int {
	members, dialect := make([]*member, 0, len(c)), client.Default
	for _, link := range c {
		p.Args = link.Args
		in, err := link.Hook.loadSafely(p)
		if len(c) == 1 {
			if status, done := in.serveUser(p, err); done {
				return status
			}
		}
		if err == nil && (in.Standalone != nil || in.wantList) {
			err = fmt.Errorf("these flags make %s a command-line tool, which runs only alone", in.Name)
		}
		if in.Client != client.Default {
			dialect = in.Client
		}
		members = append(members, &member{Instance: in, link: link, loadErr: err})
	}
	run := newChainRun(members)
	defer run.end()
	event := run.judge(p, dialect)
	run.compose(event)
	return run.respond(p, event)
}

// compose lets a hook that changes the input or the output start from the change of the hook before it.
// Every hook has judged the original, as it would alone, so this costs nothing unless two change one thing.
func (r *chainRun) compose(event *Event) {
	var input, output JSON
	for _, m := range r.members {
		var changed *Event
		switch {
		case m.err != nil:
			continue
		case input != "" && m.decision.UpdatedInput != "":
			changed, m.err = event.WithInput(input)
		case output != "" && m.decision.UpdatedOutput != "":
			changed = new(*event)
			changed.Tool.Response = output
		}
		if changed != nil && m.err == nil {
			r.judgeAgain(m, changed)
		}
		input, output = cmp.Or(m.decision.UpdatedInput, input), cmp.Or(m.decision.UpdatedOutput, output)
	}
}

// respond gives the hooks' answers as one, and then writes each one's audit record.
func (r *chainRun) respond(p Process, event *Event) (status int) {
	var answers, logged []Decision
	var complaints []string
	var withheld JSON
	for _, m := range r.members {
		d, complaint := m.decision, ""
		if m.err != nil {
			d, complaint = m.failure(event, m.err)
			withheld = cmp.Or(withheld, d.UpdatedOutput)
		}
		if complaint != "" {
			complaints, logged = append(complaints, complaint), append(logged, d)
			continue
		}
		p.Args = m.link.Args
		here := m.Instance
		if m.err == nil {
			here = m.In(event)
		}
		answered, forLog := here.settle(p, event, d)
		answers, logged = append(answers, answered), append(logged, forLog)
	}
	merged := merge(answers)
	merged.UpdatedOutput = cmp.Or(withheld, merged.UpdatedOutput)
	if len(complaints) == 0 {
		status = send(p, event, merged)
	} else {
		// As for a guard alone, only status 2 is sure to block. It leaves no channel but stderr.
		if merged.Verdict >= Ask {
			complaints = append(complaints, merged.Reason)
		}
		_, _ = fmt.Fprintln(p.Stderr, joinTexts(append(complaints, merged.Context)))
		status = 2
	}
	now := time.Now()
	for i, m := range r.members {
		here := m.Instance
		if m.err == nil {
			here = m.In(event)
		}
		here.record(event, logged[i], now)
	}
	return status
}

// merge returns the strictest verdict with the reason of every objection, the strictest first, and the last changes.
func merge(answers []Decision) (merged Decision) {
	var reasons [Deny + 1][]string
	var contexts, notices []string
	for _, d := range answers {
		merged.Verdict = max(merged.Verdict, d.Verdict)
		reasons[d.Verdict] = append(reasons[d.Verdict], d.Reason)
		contexts, notices = append(contexts, d.Context), append(notices, d.Notice)
		merged.UpdatedInput, merged.UpdatedOutput = cmp.Or(d.UpdatedInput, merged.UpdatedInput), cmp.Or(d.UpdatedOutput, merged.UpdatedOutput)
	}
	merged.Context, merged.Notice = joinTexts(contexts), joinTexts(notices)
	if merged.Verdict == Allow {
		merged.Reason = joinTexts(reasons[Allow])
	} else {
		merged.Reason = joinTexts(slices.Concat(reasons[Deny], reasons[Ask]))
	}
	return merged
}

// joinTexts makes a paragraph of each text, once.
func joinTexts(texts []string) string {
	var kept []string
	for _, text := range texts {
		if text != "" && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}
