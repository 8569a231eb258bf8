package action

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/program"
)

// WorksOutside reports whether a tool call may run a program, or change a file, at a path for which inside is false.
func WorksOutside(ctx context.Context, event *client.Event, inside func(path string) bool) bool {
	return leaves(Of(ctx, event), inside, program.Role.Changes)
}

// ReachesOutside is [WorksOutside] with reading counted too.
func ReachesOutside(ctx context.Context, event *client.Event, inside func(path string) bool) bool {
	return leaves(Of(ctx, event), inside, func(program.Role) bool { return true })
}

func leaves(found *facts.Facts, inside func(path string) bool, counts func(program.Role) bool) bool {
	runsOutside := func(call *facts.Call) bool {
		return !call.Remote && (!call.Dir.Known() || !inside(call.Dir.Text) || namesRepository(call))
	}
	liesOutside := func(access *facts.Access) bool {
		if access.Remote || !counts(access.Role) || isOutput(access) {
			return false
		}
		targets, err := access.Targets()
		return err != nil || slices.ContainsFunc(targets, func(target facts.Target) bool { return !inside(target.Real) })
	}
	return slices.ContainsFunc(found.Calls, runsOutside) ||
		slices.ContainsFunc(found.Accesses, liesOutside) || slices.ContainsFunc(found.Indirect, liesOutside)
}

// namesRepository reports whether git is pointed at a repository that need not be the one around its folder.
func namesRepository(call *facts.Call) bool {
	return call.Name == "git" && gitcall.IsRedirected(call)
}

// isOutput recognises a redirection to /dev/null or to a log in the temp folder, which any command may have.
func isOutput(access *facts.Access) bool {
	path := access.Path.Text
	isPlain := access.Call == nil && access.Step > 0 && access.Role.Changes() && !strings.Contains(path, "..")
	return path == "/dev/null" || isPlain && (strings.HasPrefix(path, "/dev/std") || filepath.Dir(path) == "/tmp")
}
