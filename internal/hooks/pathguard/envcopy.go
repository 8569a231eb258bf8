package pathguard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// staysProtected reports whether a copy is a .env file too, and lies beside the original, at the top of a
// repository, at the same place in another worktree, or in a temp folder.
func (j *judgement) staysProtected(f file) bool {
	call := f.access.Call
	if call == nil || call.Effect.Grade() > 1 {
		return false
	}
	copied := j.nameOf(f.access.CopiedTo)
	if !f.named {
		below, isBelow := strings.CutPrefix(f.path, j.here.Real(filepath.Clean(f.access.Path.Text)))
		if !isBelow {
			below, isBelow = strings.CutPrefix(f.path, filepath.Clean(f.access.Path.Text))
		}
		if !isBelow || !program.CopiesTrees(call.Invocation) {
			return false
		}
		copied += below
	}
	if !filepath.IsAbs(copied) || !sensitive.IsEnvFile(filepath.Base(copied)) {
		return false
	}
	dir, origin := utils.Resolve(filepath.Dir(copied)), utils.Resolve(filepath.Dir(f.path))
	if f.named && (dir == origin || utils.RepoRoot(dir) == dir) {
		return true
	}
	return (j.isThrowaway(copied) || j.isSamePlace(origin, dir)) && !j.isReadInBulk(copied, f.access)
}

// nameOf returns a clean path in which each unknown part is a name, and a variable for the temp folder is that folder.
func (j *judgement) nameOf(path word.Word) string {
	return filepath.Clean(path.Fill(func(hole *word.Hole) string {
		if hole == path.Leading() && place.IsTempVariable(hole.Name) {
			return j.event.Env.TempDir()
		}
		return strings.ReplaceAll(hole.Source, "/", "_")
	}).Text)
}

// isSamePlace reports whether dir is to a worktree what origin is to its own. The command may be adding that worktree.
func (j *judgement) isSamePlace(origin, dir string) bool {
	root := utils.RepoRoot(origin)
	if root == "" {
		return false
	}
	worktrees := append([]string{j.here.Root()}, j.here.Worktrees()...)
	for _, call := range j.facts.Calls {
		if call.Name == "git" && call.Sub() == "worktree add" && !call.Remote {
			worktrees = append(worktrees, utils.Resolve(j.nameOf(word.Under(call.Dir, call.Operand(0)))))
		}
	}
	return slices.ContainsFunc(worktrees, func(worktree string) bool { return worktree+origin[len(root):] == dir })
}

// isReadInBulk reports whether the command goes on to read a folder or a wildcard that covers a copy.
// The copy is not on disk yet, so that read would be judged without it.
func (j *judgement) isReadInBulk(copied string, copying *facts.Access) bool {
	return slices.ContainsFunc(j.facts.Accesses, func(later *facts.Access) bool {
		if later.Role != program.Read || later.Step <= copying.Step {
			return false
		}
		descends := later.Recursive || later.Filter != nil
		return descends && utils.Within(copied, j.nameOf(later.Path)) || later.Path.IsGlob() && word.Match(filepath.Clean(later.Path.Raw()), copied)
	})
}

// isReplacedSafely reports whether a .env file that is written over has been saved first. What direnv runs is more than data.
func (j *judgement) isReplacedSafely(f file) bool { return !isShellCode(f) && j.isKeptBeside(f) }

// isKeptBeside reports whether an access, or a step before it, copies or moves a .env file to another protected name in its folder.
func (j *judgement) isKeptBeside(f file) bool {
	for i, saving := range j.facts.Accesses {
		to := filepath.Clean(cmp.Or(saving.CopiedTo, saving.MovedTo).Raw())
		isBeside := to != f.path && filepath.Dir(to) == filepath.Dir(f.path) && sensitive.IsEnvFile(filepath.Base(to))
		if isBeside && filepath.Clean(saving.Path.Text) == f.path && isPlainCopy(saving.Call) {
			hasRun := saving == f.access || f.access.OutcomeOf(saving.Milestone) >= facts.HasRun
			return hasRun && j.outlasts(to, f.path, i)
		}
		if saving == f.access {
			break
		}
	}
	return false
}

func isPlainCopy(call *facts.Call) bool {
	return call != nil && utils.HasField("cp mv", call.Name) && program.OnlyOf(call.Options, "-a -p -f -v")
}

// outlasts reports whether the backup that the access at an index makes is left alone until it is put back, or the command ends.
func (j *judgement) outlasts(backup, original string, index int) bool {
	for _, later := range j.facts.Accesses[index:] {
		path := filepath.Clean(later.Path.Raw())
		mayReach := !later.Path.Known() || word.Match(path, backup) || utils.Within(backup, path)
		switch {
		case later.Call == j.facts.Accesses[index].Call || !mayReach:
		case path == backup && filepath.Clean(cmp.Or(later.CopiedTo, later.MovedTo).Text) == original:
			return true
		case later.Role.Changes():
			return false
		}
	}
	return !slices.ContainsFunc(j.facts.Calls, func(call *facts.Call) bool { return call.Name == "git" && call.Sub() == "clean" })
}
