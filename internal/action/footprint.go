package action

import (
	"context"
	"slices"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/readonly"
)

// Extent says how much a call may change. A wider one compares greater.
type Extent uint8

// The extents.
const (
	Nothing    Extent = iota // it is proven only to read
	NamedPaths               // it changes nothing but the Paths of its footprint
	Anything                 // it may change other files too
)

// Footprint is what a call may change on this machine's disk.
type Footprint struct {
	Extent Extent

	// Paths are those that the call names for a change: absolute, sorted, with wildcards expanded, and a link
	// beside its target. A folder stands for all in it. A path may not exist yet, nor the folders above it.
	Paths []string
}

// FootprintOf returns what an event's call may change. Beyond [Of] it starts no child and walks no folder.
func FootprintOf(ctx context.Context, event *client.Event) Footprint {
	found := Of(ctx, event)
	paths, allKnown := changedPaths(found)
	switch {
	case !allKnown || !isAccountedFor(event, found):
		return Footprint{Anything, paths}
	case len(paths) > 0:
		return Footprint{NamedPaths, paths}
	}
	return Footprint{}
}

// isAccountedFor reports whether the accesses are all that a call changes.
func isAccountedFor(event *client.Event, found *facts.Facts) bool {
	tool := &event.Tool
	if tool.Kind == client.ShellTool {
		return readonly.Except(found, event.Env, func(call *facts.Call) bool { return !call.Wraps && call.NamesItsChanges() })
	}
	// What any other tool does is only guessed from its name.
	isBuiltIn := client.Of(event.Client).Spec(tool.Name) != nil
	return isBuiltIn && tool.Kind != client.PowerShellTool && !client.HasTrait(event.Client, tool, client.RemovesWorktree)
}

func changedPaths(found *facts.Facts) (paths []string, allKnown bool) {
	allKnown = true
	firstMove := slices.IndexFunc(found.Accesses, func(access *facts.Access) bool { return access.MovedTo.Text != "" })
	for _, access := range slices.Concat(found.Accesses, found.Indirect) {
		if !access.Role.Changes() || access.Remote {
			continue
		}
		targets, err := access.Targets()
		// A move can put a link anywhere on a later path, and today's disk does not show where that then leads.
		followsMove := firstMove >= 0 && access.Step > found.Accesses[firstMove].Step
		if err != nil || followsMove {
			allKnown = false
		}
		for _, target := range targets {
			paths = append(paths, target.Path, target.Real)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), allKnown
}
