package loss

import (
	"bytes"
	"slices"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// wholePatchOptions leave a diff complete, and fit to be applied.
const wholePatchOptions = "--cached --staged --binary --full-index -p -R -U -a --no-color --no-ext-diff --no-textconv --no-renames --no-prefix " +
	"--patience --histogram --minimal --output"

// patchSteps returns what a call of git diff has saved by a moment, if its output has gone into a file that lasts.
func (j *Judge) patchSteps(diff *facts.Call, m *moment, t *tree) []git.Step {
	at, _ := j.calls.Place(diff) // an unknown place has no root
	if at.Root != t.Root || !program.OnlyOf(diff.Options, wholePatchOptions) || !j.keepsOutput(diff, m) {
		return nil
	}
	step, paths := git.Step{Action: git.ExportUnstaged}, diff.Operands
	if diff.DashDash != 0 && j.isCommit(diff.Operand(0), t) {
		step.Action, paths = git.ExportAll, paths[1:]
	}
	if diff.Has("--cached --staged") {
		step.Action = git.ExportStaged
	}
	// A second commit is taken for a path, which saves nothing.
	step.Paths, step.Certain = j.calls.Pathspec(diff, at, paths)
	step.Spares = func(path string) bool { return !diff.Has("--binary -a") && isBinary(path) }
	return []git.Step{step}
}

func (j *Judge) keepsOutput(call *facts.Call, m *moment) bool {
	j.backups()
	lasts := func(write *facts.Access) bool {
		return j.isWritten(write.Milestone, write.Path, write.Step, m.at) && j.outlasts(write.Path, write.Step, write.Milestone)
	}
	isOwnFile := func(write *facts.Access) bool {
		return write.Call == call && write.Role == program.Write && lasts(write)
	}
	return slices.ContainsFunc(j.writesOfOutput(call), lasts) || slices.ContainsFunc(j.facts.Accesses, isOwnFile)
}

// isCommit reports whether a word names one commit. A diff against any commit is enough to rebuild the working files.
func (j *Judge) isCommit(name word.Word, t *tree) bool {
	if name.Text == "HEAD" || !name.Known() || name.Text == "" {
		return name.Text == "HEAD"
	}
	_, err := git.Query(j.ctx, j.env, t.Root, "rev-parse", "--verify", "--quiet", "--end-of-options", name.Text+"^{commit}")
	return err == nil
}

// storedSteps returns what git stash store has saved, if it is given the commit that git stash create has just made.
func (j *Judge) storedSteps(store *facts.Call, m *moment, t *tree) []git.Step {
	made := store.Operand(0).Hole()
	if made == nil || made.Call != store.Number-1 || m.at.OutcomeOf(store.Number) != facts.Succeeded {
		return nil
	}
	create := j.facts.Calls[made.Call-1]
	dropsOne := func(call *facts.Call) bool { return call.Sub() == "stash drop" || call.Sub() == "stash clear" }
	if at, _ := j.calls.Place(create); create.Sub() != "stash create" || at.Root != t.Root || slices.ContainsFunc(j.gitCalls(), dropsOne) {
		return nil
	}
	return []git.Step{{Action: git.ExportAll, Certain: true, Spares: func(string) bool { return false }}}
}

// isBinary reports whether git would leave a file out of a plain diff. It looks as far as git does.
func isBinary(path string) bool { return bytes.IndexByte(fileStart(path, 8000), 0) >= 0 }

// fileStart returns the first bytes of a regular file, or none.
func fileStart(path string, size int) []byte {
	file, _, err := utils.OpenRegular(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start := make([]byte, size)
	n, _ := file.Read(start) // an error leaves none
	return start[:n]
}
