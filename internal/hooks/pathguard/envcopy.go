package pathguard

import (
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
