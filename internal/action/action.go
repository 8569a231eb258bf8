// Package action turns any tool call into the same facts: a shell command, a file tool, a search, a
// patch, an MCP tool, or another of a client's tools. It is the only caller of an analyser, so that
// every hook sees the same call, and a new language needs a change here alone.
package action

import (
	"context"
	"slices"

	"github.com/hookrail/hookrail/internal/analysis"
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
)

// memo is what an event keeps of its analysis. A copy of the event may hold another call, so it names its owner.
type memo struct {
	owner *client.Event
	facts *facts.Facts
	mark  facts.Mark
}

// Rewind gives the next hook of a chain the whole of the limits, as if it had made the analysis itself.
func (m memo) Rewind() { m.mark.Rewind() }

// Of returns the facts of an event's tool call, or the reads of the files that its prompt attaches.
// They are worked out once for an event, and shared by all who ask, so nobody may change them.
// Neither Of nor the facts may be used by two goroutines at once.
func Of(ctx context.Context, event *client.Event) *facts.Facts {
	if kept, ok := event.Memo.(memo); ok && kept.owner == event {
		return kept.facts
	}
	found := factsOf(ctx, event)
	if ctx.Err() == nil { // one hook's deadline is not the next one's
		event.Memo = memo{event, found, found.Mark()}
	}
	return found
}

func factsOf(ctx context.Context, event *client.Event) *facts.Facts {
	switch tool := &event.Tool; {
	case tool.Kind == client.ShellTool:
		found := analysis.AnalyzeEach(ctx, tool.Commands(), analysis.Env{Dir: tool.Dir, Vars: event.Env})
		found.LeavesJobs = found.LeavesJobs || tool.InBackground
		return found
	case tool.Kind == client.PowerShellTool:
		return facts.OfPowerShell()
	case tool.DiscardsWorktree:
		return OfCommand(ctx, event, worktreeRemoval(event.Cwd), event.Cwd)
	case isMCPShell(tool):
		return ofMCPShell(ctx, event)
	}
	found := &facts.Facts{}
	for _, use := range fileUses(event) {
		access := facts.NewAccess(use)
		if use.Means == program.Directly {
			found.Accesses = append(found.Accesses, access)
		} else {
			found.Indirect = append(found.Indirect, access)
		}
	}
	return found
}

func ofMCPShell(ctx context.Context, event *client.Event) *facts.Facts {
	command, dir := Command(event)
	found := OfCommand(ctx, event, command, dir)
	if !namesShell(&event.Tool) {
		// The command of a tool that only says "execute" may as well be SQL, which is no broken shell code.
		found.Gaps = slices.DeleteFunc(found.Gaps, func(gap facts.Gap) bool { return gap.Kind == facts.Syntax && gap.Parent == 0 })
	}
	return found
}

// OfCommand returns the facts of a shell command other than the event's own, such as a rewritten one.
func OfCommand(ctx context.Context, event *client.Event, command, dir string) *facts.Facts {
	return analysis.Analyze(ctx, command, analysis.Env{Dir: dir, Vars: event.Env})
}

// Command returns the command that an event's tool runs or amounts to, and the folder in which it starts.
// The command is "" unless [RunsCommands] holds.
func Command(event *client.Event) (command, dir string) {
	switch tool := &event.Tool; {
	case tool.DiscardsWorktree:
		return worktreeRemoval(event.Cwd), event.Cwd
	case isMCPShell(tool):
		return mcpCommand(tool), mcpFolder(event)
	default:
		return tool.Command, tool.Dir
	}
}

// RunsCommands reports whether a tool's facts are those of a command. It costs no analysis.
func RunsCommands(tool *client.Tool) bool {
	return tool.Kind == client.ShellTool || tool.Kind == client.PowerShellTool || tool.DiscardsWorktree || isMCPShell(tool)
}
