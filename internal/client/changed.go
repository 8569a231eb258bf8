package client

import "github.com/hookrail/hookrail/internal/jsontext"

// WithInput returns a copy of a tool's event in which the call has another input.
func (e *Event) WithInput(input jsontext.JSON) (*Event, error) {
	changed := *e
	changed.Tool, changed.Memo = Tool{Name: e.Tool.Name, UseID: e.Tool.UseID, Input: input}, nil
	return &changed, changed.readTool(&changed.Tool)
}

// Selects reports whether an entry that is registered for a set of tools would be called for an event's tool.
// A tool that the client does not declare counts by what its input makes it.
func (set Tools) Selects(e *Event) bool {
	if set == AllTools {
		return true
	}
	if e.Tool.Kind == MCPTool {
		return set.holdsMCP()
	}
	spec := Of(e.Client).Spec(e.Tool.Name)
	return spec != nil && set.holds(spec) || set.holds(&ToolSpec{Kind: e.Tool.Kind})
}

// holdsMCP relies on every set with MCP tools also having the tool that removes a worktree, and no other set having it.
func (set Tools) holdsMCP() bool { return set.holds(&ToolSpec{Traits: RemovesWorktree}) }
