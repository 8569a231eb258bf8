package facts

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// Scope says where and how something runs.
type Scope struct {
	program.Source // the script or task that this comes from, if any

	Dir    word.Word // the working directory
	Route  []string  // the wrappers and decoders that led here, outermost first
	Remote bool      // on another machine or in a container, where the disk cannot be checked
	Parent int       // the number of the call that led here, from 1; or 0

	OverFiles bool // in a loop that is evaluated for each real file of a list
	CannotRun bool // it lies behind a cd or a test of a file that must fail, as the disk is now

	Milestones *Milestone // the earlier steps that save work

	Languages string // those other than the shell's that led here, separated by spaces
}

// Via returns the scope one or more steps further along the route.
func (s Scope) Via(steps ...string) Scope {
	s.Route = append(slices.Clip(s.Route), steps...)
	return s
}

// Route renders the way to something, as in "eval > base64 > sh", or returns "" for a direct one.
func Route(scope Scope) string { return strings.Join(scope.Route, " > ") }
