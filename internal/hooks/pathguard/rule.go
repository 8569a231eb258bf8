package pathguard

import (
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
)

// use is a set of the roles in which a rule looks at a file.
type use uint16

const (
	reading   use = 1 << program.Read
	listing   use = 1 << program.List
	showing       = reading | 1<<program.Load | listing // the last two count only for a folder, whose names they show
	replacing use = 1<<program.Write | 1<<program.Edit | 1<<program.Delete
	writing       = replacing | 1<<program.Create | 1<<program.Append
	changing      = writing | 1<<program.Chmod
	anyUse        = showing | changing
)

func (u use) has(role program.Role) bool { return u&(1<<role) != 0 }

// rule protects some files, or stops some calls.
type rule struct {
	hook.Rule
	grade int
	user  *userRule // nil for a built-in rule

	uses    use
	covers  func(*judgement, file) bool
	places  func(*judgement) []string // files and folders that an access to a parent reaches
	isLoose bool                      // its files are also known by their names, wherever they lie

	// readPlaces, if set, replaces places for a read. It lists only those that must not be read, which are quicker to find.
	readPlaces func(*judgement) []string

	call func(*judgement, *facts.Call) facts.Match
}

// guardsTheGuards reports whether a rule is one that no project's policy file may lift.
func (r *rule) guardsTheGuards() bool { return r.Preset == "self" }

// file is one file or folder as an access reaches it.
type file struct {
	path      string
	isDir     bool
	exists    bool // or cannot be checked
	named     bool // the access names it, and does not merely pass it on its way
	isOperand bool // it is given to a program that we have no grammar for
	access    *facts.Access
}
