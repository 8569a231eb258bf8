package facts

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// Scope says where and how something runs.
type Scope struct {
	Dir    word.Word // the working directory
	Route  []string  // the wrappers and decoders that led here, outermost first
	Remote bool      // on another machine or in a container, where the disk cannot be checked
	Script string    // the file on disk that this comes from, or "" for the command itself
	Parent int       // the number of the call that led here, from 1; or 0

	Languages string // those other than the shell's that led here, separated by spaces
}

// Via returns the scope one or more steps further along the route.
func (s Scope) Via(steps ...string) Scope {
	s.Route = append(slices.Clip(s.Route), steps...)
	return s
}

// Route renders the way to something, as in "eval > base64 > sh", or returns "" for a direct one.
func Route(scope Scope) string { return strings.Join(scope.Route, " > ") }

// InScript reports whether the code comes from a script or a task on disk, and not from the command
// itself. Such code is expected to be full of unknowns, so guards are lenient about those.
func (s Scope) InScript() bool { return s.Script != "" }
