package stopgate

import (
	"context"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// isStart reports whether an event begins a conversation or a subagent's. After a resume or a compaction
// the files may already hold its changes.
func isStart(event *hook.Event) bool {
	isNew := event.Source == "" || utils.HasField("startup new clear", event.Source)
	return event.Name == hook.SubagentStart || event.Name == hook.SessionStart && isNew
}

// noteStart remembers the files as a conversation finds them. If they are the same at its end, it has changed nothing.
func noteStart(ctx context.Context, event *hook.Event, g *gate) {
	history := openHistory(event, g)
	if event.SessionID == "" || history.atStart() != "" {
		return
	}
	if found := fingerprint(ctx, g.root, event.Env); found.known() {
		_ = history.setAtStart(found.String()) // at worst the gate runs
	}
}

// sharesCheckout reports whether an event is of a subagent that works in its parent's files.
// Those are checked when the parent stops, since it may be in the middle of its own work.
func sharesCheckout(event *hook.Event) bool {
	if event.Name != hook.SubagentStart && event.Name != hook.SubagentStop {
		return false
	}
	start := startDir(event)
	return start == utils.Resolve(event.ProjectDir()) || !git.At(start).IsLinked()
}
