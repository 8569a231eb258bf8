package action

import (
	"context"
	"slices"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/readonly"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Extent says how much a call may change. A wider one compares greater.
type Extent uint8

// The extents.
const (
	ReadsOnly Extent = iota // it changes no file
	NamedOnly               // it changes only the targets of its accesses, what lies below those, and missing folders above them
	Anything                // it may change other files too
)

// ExtentOf returns how much of this machine's disk an event's call may change. For a command that is a proof,
// and for an MCP tool a guess from its name. Beyond [Of] it starts no child and walks no folder.
func ExtentOf(ctx context.Context, event *client.Event) Extent {
	found := Of(ctx, event)
	changes := slices.DeleteFunc(slices.Concat(found.Accesses, found.Indirect), func(access *facts.Access) bool { return !access.Role.Changes() })
	switch {
	case event.Tool.Kind == client.MCPTool && len(changes) == 0 && isQuery(event):
		return ReadsOnly
	case !isAccountedFor(event, found) || !arePlaced(changes):
		return Anything
	case len(changes) > 0:
		return NamedOnly
	}
	return ReadsOnly
}

// isQuery reports whether an MCP tool's name starts with a verb that only reads, and joins no other to it.
func isQuery(event *client.Event) bool {
	_, name, _ := client.MCPName(event.Client, event.Tool.Name)
	words := utils.NameWords(name)
	if len(words) == 0 || isMCPShell(&event.Tool) || utils.AnyInFields(words, "and or then") {
		return false
	}
	return utils.HasField("get list read search find grep describe show view lookup count", words[0])
}

// isAccountedFor reports whether the accesses are all that a call changes.
func isAccountedFor(event *client.Event, found *facts.Facts) bool {
	tool := &event.Tool
	if tool.Kind == client.ShellTool {
		return readonly.Except(found, event.Env, func(call *facts.Call) bool { return !call.Wraps && call.NamesItsChanges() })
	}
	isBuiltIn := client.Of(event.Client).Spec(tool.Name) != nil
	return isBuiltIn && tool.Kind != client.PowerShellTool && !client.HasTrait(event.Client, tool, client.RemovesWorktree)
}

// arePlaced reports whether today's disk shows where each change would land. After a move it does not,
// since that can put a link anywhere on a later path.
func arePlaced(changes []*facts.Access) bool {
	if len(changes) == 0 {
		return true
	}
	lastStep := changes[len(changes)-1].Step
	return !slices.ContainsFunc(changes, func(access *facts.Access) bool {
		followsLinks := access.Filter != nil && access.Filter.FollowLinks
		return !access.Path.Known() || followsLinks || access.MovedTo.Text != "" && access.Step < lastStep
	})
}
