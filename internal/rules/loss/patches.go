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
const wholePatchOptions = "--cached --staged --binary --full-index -p -U -a --no-color --no-ext-diff --no-textconv --no-renames --no-prefix " +
	"--patience --histogram --minimal --output"

// patchSteps returns what a call of git diff has saved by a moment, if its output has gone into a file that lasts.
func (j *Judge) patchSteps(diff *facts.Call, m *moment, t *tree) []git.Step {
	at, err := j.calls.Place(diff)
	if err != nil || at.Root != t.Root || !program.OnlyOf(diff.Options, wholePatchOptions) || !j.keepsOutput(diff, m) {
		return nil
	}
	step, paths := git.Step{Action: git.ExportUnstaged}, diff.Operands
	if diff.DashDash != 0 && diff.Operand(0).Text == "HEAD" {
		step.Action, paths = git.ExportAll, paths[1:]
	}
	if diff.Has("--cached --staged") {
		step.Action = git.ExportStaged
	}
	// Any other commit is taken for a path, which saves nothing.
	step.Paths, step.Certain = j.calls.Pathspec(diff, at, paths)
	step.Spares = func(path string) bool { return !diff.Has("--binary -a") && isBinary(path) }
	return []git.Step{step}
}

func (j *Judge) keepsOutput(call *facts.Call, m *moment) bool {
	j.backups()
	return slices.ContainsFunc(j.facts.Accesses, func(write *facts.Access) bool {
		if write.Role != program.Write || write.Content == nil || write.Step < call.Number {
			return false
		}
		isOwn := write.Call == call || write.Call == nil && holdsOutput(*write.Content, call)
		return isOwn && j.isWritten(write.Milestone, write.Path, write.Step, m.at) && j.outlasts(write.Path, write.Step, write.Milestone)
	})
}

func holdsOutput(content word.Word, call *facts.Call) bool {
	for hole := range content.Holes() {
		if hole.Call == call.Number {
			return true
		}
	}
	return false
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
