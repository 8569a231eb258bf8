// Package action turns any tool call into the same facts: a shell command, a file tool, a search, a
// patch, an MCP tool, or another of a client's tools. It is the only caller of an analyser, so that
// every hook sees the same call, and a new language needs a change here alone.
package action

import (
	"context"

	"github.com/hookrail/hookrail/internal/analysis"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Of returns the facts of an event's tool call. They are worked out once for an event, and shared
// by all who ask, so nobody may change them.
func Of(ctx context.Context, event *hook.Event) *facts.Facts {
	tool := &event.Tool
	switch {
	case tool.Kind == hook.ShellTool:
		return analysis.AnalyzeEach(ctx, tool.Commands(), analysis.Env{Dir: tool.Dir, Vars: event.Env})
	case tool.Kind == hook.PowerShellTool:
		return facts.OfPowerShell()
	case mcpCommand(tool) != "":
		return OfCommand(ctx, event, mcpCommand(tool), event.Cwd)
	}
	found := &facts.Facts{}
	for _, use := range fileUses(event) {
		if access := facts.NewAccess(use); use.Means == program.Directly {
			found.Accesses = append(found.Accesses, access)
		} else {
			found.Indirect = append(found.Indirect, access)
		}
	}
	return found
}

// OfCommand returns the facts of a shell command other than the event's own, such as a rewritten one.
func OfCommand(ctx context.Context, event *hook.Event, command, dir string) *facts.Facts {
	return analysis.Analyze(ctx, command, analysis.Env{Dir: dir, Vars: event.Env})
}

// Command returns the command that an event's tool runs, and the folder in which it starts. It is "" for other tools.
func Command(event *hook.Event) (command, dir string) {
	if command := mcpCommand(&event.Tool); command != "" {
		return command, event.Cwd
	}
	return event.Tool.Command, event.Tool.Dir
}

// RunsCommands reports whether a tool's facts are those of a command. It costs no analysis.
func RunsCommands(tool *hook.Tool) bool {
	return tool.Kind == hook.ShellTool || tool.Kind == hook.PowerShellTool || mcpCommand(tool) != ""
}
