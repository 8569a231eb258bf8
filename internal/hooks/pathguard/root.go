package pathguard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const rootID = "root"

func rootRule(roots []string, verdict hook.Verdict) *rule {
	return &rule{
		Rule: hook.Rule{
			ID: rootID, Verdict: verdict, Reason: "changes are confined to " + strings.Join(roots, ", "),
			Instead: "keep the file inside those folders, or ask the user",
		},
		uses: changing, covers: leavesRoots,
	}
}

func leavesRoots(j *judgement, f file) bool {
	if makesNothing(f) || isTerminal(f.path) {
		return false
	}
	// Only the place that the path leads to matters. Deleting or replacing a link changes the link itself.
	changed := j.here.Real(f.path)
	if f.access.Role == program.Delete || f.access.LinkTo.Text != "" {
		changed = j.here.TrueCase(filepath.Join(j.here.Real(filepath.Dir(f.path)), filepath.Base(f.path)))
	}
	isInside := func(root string) bool { return j.isInRoot(changed, j.here.Real(j.flagPath(root))) }
	return !slices.ContainsFunc(j.roots, isInside) && !j.inScratch(changed) && !j.isClientNotes(changed)
}

// isInRoot takes in the same folder of each worktree. A root that is the whole project also takes in the folders that the user added.
func (j *judgement) isInRoot(path, root string) bool {
	holds := func(dir string) bool { return utils.Within(path, dir) }
	if holds(root) || slices.ContainsFunc(j.here.InEachWorktree(root), holds) {
		return true
	}
	return root == j.here.Real(j.here.Start()) && slices.ContainsFunc(j.here.Added(), holds)
}

// makesNothing recognises mkdir -p or touch on a folder that is there already.
func makesNothing(f file) bool {
	unpacksIntoIt := !f.access.IsDir && f.access.Call != nil && f.access.Call.Unpacks()
	return f.access.Role == program.Create && f.isDir && f.exists && !unpacksIntoIt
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
