package tune

import (
	"context"
	"slices"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

// A failure is a past call that failed, with its output.
type failure struct {
	client.PastCall
	output hook.JSON
	held   bool // the transcript shows that a hook ended the turn there
}

// turn pairs the calls of a transcript with their results.
type turn struct {
	client  client.Name
	running []client.PastCall
	failed  []failure
}

// maxRunning bounds the calls that wait for a result. One that was interrupted never gets any.
const maxRunning = 64

func (t *turn) await(call client.PastCall) {
	t.client = call.Client
	t.running = append(t.running[max(len(t.running)+1-maxRunning, 0):], call)
}

// read notes the failures on a line that holds no call, and returns the size of what it kept.
func (t *turn) read(line []byte) (kept int) {
	if len(t.running)+len(t.failed) == 0 {
		return 0
	}
	read := client.Of(t.client).Transcript.Failures
	if read == nil {
		return 0
	}
	results, endedByHook := read(line)
	for i := range t.failed {
		t.failed[i].held = t.failed[i].held || endedByHook
	}
	for _, result := range results {
		if at := slices.IndexFunc(t.running, func(call client.PastCall) bool { return call.ID == result.CallID }); at >= 0 {
			t.failed, kept = append(t.failed, failure{PastCall: t.running[at], output: result.Output}), len(line)
			t.running = slices.Delete(t.running, at, at+1)
		}
	}
	return kept
}

func (t *turn) takeFailures() (failed []failure) {
	failed, t.failed = t.failed, nil
	return failed
}

// judgeFailure asks the hooks that watch a turn's results whether they would hold the conversation.
func (t *tally) judgeFailure(ctx context.Context, p *project, f failure) {
	event, err := f.Event(p.env)
	if err != nil {
		return // the call is counted as skipped
	}
	event.Tool.Response = f.output
	event.Name, event.Batch, event.SessionID = hook.PostToolBatch, []hook.Tool{event.Tool}, f.Session
	for _, l := range p.chain {
		entry, _ := catalog.Lookup(l.Name) // a chain holds only known hooks
		if !slices.ContainsFunc(entry.Triggers, func(t registration.Trigger) bool { return t.Event == event.Name }) {
			continue
		}
		l.Handlers = []settings.Handler{{Event: string(event.Name)}} // a hook on trial is registered only before a tool
		if d, err := l.Judge(ctx, event); err == nil && d.Rule != "" {
			t.countFailure(l, event, d, f)
			return
		}
	}
}

func (t *tally) countFailure(by catalog.Loaded, event *hook.Event, d hook.Decision, f failure) {
	t.Lock()
	defer t.Unlock()
	if d.Verdict == hook.Pass && !f.held {
		t.Redacted++
		return
	}
	t.Hold++
	d.Verdict = hook.Deny
	record := by.Hook.Record(event, d, f.Time)
	t.summary.Add(record)
	t.latest.Add(record)
}
