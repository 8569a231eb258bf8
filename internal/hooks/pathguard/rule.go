package pathguard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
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

// reach says where a rule's files may lie, besides its known places.
type reach uint8

const (
	onlyPlaces reach = iota
	nearby           // by name, outside generated folders
	anywhere         // by name, in any folder
)

// rule protects some files, or stops some calls.
type rule struct {
	hook.Rule
	grade int
	own   bool // the user's own, which -allow does not override if it denies

	uses   use
	covers func(*judgement, file) bool
	places func(*judgement) []string // files and folders that an access to a parent reaches
	reach  reach

	call func(*judgement, *detector.Call) detector.Match
}

// file is one file or folder as an access reaches it.
type file struct {
	path   string
	isDir  bool
	exists bool // or cannot be checked
	named  bool // the access names it, and does not merely pass it on its way
	access *detector.Access
}

func (u *userRule) compile() *rule {
	r := &rule{Rule: *u.Rule, own: true, uses: u.uses | 1<<program.Delete, places: u.patterns.places}
	if u.patterns.floats() {
		r.reach = anywhere
	}
	r.covers = func(j *judgement, f file) bool {
		role := f.access.Role
		if !u.uses.has(role) {
			return !f.isDir && u.losesCover(j, f) && u.patterns.covers(j, f.path, false)
		}
		// Whether a file matches a pattern tells what it holds.
		isProbed := f.access.Search != nil && f.named
		isSourced := f.access.Call != nil && f.access.Call.Name == "source" // its variables can be printed next
		return (f.isDir || role == program.Read || role.Changes() || isProbed || isSourced) && u.patterns.covers(j, f.path, f.isDir)
	}
	return r
}

// losesCover reports whether a file is moved to where it could then be read.
func (u *userRule) losesCover(j *judgement, f file) bool {
	to := f.access.MovedTo
	rest, isBelow := strings.CutPrefix(f.path, filepath.Clean(f.access.Path.Text))
	return to.Text != "" && (!isBelow || !to.Known() || !u.patterns.covers(j, filepath.Clean(to.Text)+rest, false))
}

const rootID = "root"

func rootRule(roots []string, verdict hook.Verdict) *rule {
	return &rule{
		Rule: hook.Rule{
			ID: rootID, Verdict: verdict, Reason: "changes are confined to " + strings.Join(roots, ", "),
			Instead: "keep the file inside those folders, or ask the user",
		},
		uses: changing,
		covers: func(j *judgement, f file) bool {
			// The spelled path is put to the rule too, but only the place that it leads to matters here.
			real := f.path
			if f.access.Role != program.Delete && f.access.LinkTo.Text == "" {
				real = utils.Resolve(real)
			} else if slash := strings.LastIndexByte(real, '/'); slash > 0 {
				real = utils.Resolve(real[:slash]) + real[slash:]
			}
			isInside := func(root string) bool { return utils.Within(real, utils.Resolve(j.flagPath(root))) }
			makesNothing := f.access.Role == program.Create && f.isDir && f.exists && (f.access.IsDir || f.access.Call == nil || !f.access.Call.Unpacks())
			return !slices.ContainsFunc(roots, isInside) && !makesNothing && !isTerminal(f.path) && !j.inScratch(real) && !j.isClientNotes(real)
		},
	}
}

func isTerminal(path string) bool {
	return utils.HasField("/dev/null /dev/stdout /dev/stderr /dev/tty", path) || strings.HasPrefix(path, "/dev/fd/")
}

// isClientNotes reports whether path is where a client has the agent keep its plans and memory.
func (j *judgement) isClientNotes(path string) bool {
	return slices.ContainsFunc(client.All(), func(c *client.Adapter) bool {
		dir := c.Settings.Dir(j.event.Env)
		return c.Protected.IsNotes != nil && dir != "" && c.Protected.IsNotes(utils.Relative(path, utils.Resolve(dir)))
	})
}
