package loss

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A tree is a working tree as git sees it before the command.
type tree struct {
	git.Repository
	changes    []git.Change // sorted by path
	submodules []git.Repository
	err        error

	steps map[*facts.Call][]git.Step
}

func (j *Judge) tree(root string) *tree {
	t := j.trees[root]
	if t == nil {
		t = &tree{Repository: git.At(root), steps: map[*facts.Call][]git.Step{}}
		if t.changes, t.err = git.Status(j.ctx, j.env, root); t.err == nil {
			t.submodules, t.err = t.Submodules(j.ctx, j.env)
		}
		j.trees[root] = t
	}
	return t
}

// rootAround is [utils.RepoRoot], which it asks once for each folder.
func (j *Judge) rootAround(path string, isDir bool) string {
	if !isDir {
		path = filepath.Dir(path)
	}
	root, known := j.roots[path]
	if !known {
		root = utils.RepoRoot(path)
		j.roots[path] = root
	}
	return root
}

func (t *tree) search(path string) (int, bool) {
	return slices.BinarySearchFunc(t.changes, path, func(change git.Change, path string) int { return cmp.Compare(change.Path, path) })
}

// at returns the changes of one path. A file that git rm --cached has taken out has two.
func (t *tree) at(path string) []git.Change {
	start, _ := t.search(path)
	end := start
	for end < len(t.changes) && t.changes[end].Path == path {
		end++
	}
	return t.changes[start:end]
}

// below returns the changes inside a folder.
func (t *tree) below(dir string) []git.Change {
	start, _ := t.search(dir + "/")
	end, _ := t.search(dir + string('/'+1))
	return t.changes[start:end]
}

// covering returns the changes of a path, or else that of the nearest untracked or ignored folder around it.
func (t *tree) covering(path string) []git.Change {
	for ; len(path) > len(t.Root); path = path[:strings.LastIndexByte(path, '/')] {
		if changes := t.at(path); len(changes) > 0 {
			return changes
		}
	}
	return nil
}

// stepsBefore returns what the command has done to a tree by the time that call runs. A redirection has no call.
func (j *Judge) stepsBefore(call *facts.Call, t *tree) []git.Step {
	if call == nil {
		return nil
	}
	steps, known := t.steps[call]
	if !known {
		steps = j.calls.StepsBefore(call, t.Root)
		for i, step := range steps {
			if step.Action.Stashes() && !j.canStash(t) {
				steps[i].Certain = false
			}
		}
		t.steps[call] = steps
	}
	return steps
}

// canStash reports whether git stash would work. It refuses a conflict, a file added with -N, and a branch without a commit.
func (j *Judge) canStash(t *tree) bool {
	if slices.ContainsFunc(t.changes, func(change git.Change) bool { return change.Conflicted() || change.Tree == 'A' }) {
		return false
	}
	if slices.ContainsFunc(t.changes, func(change git.Change) bool { return git.FileOf(change).Head != git.Absent }) {
		return true
	}
	_, err := git.Query(j.ctx, j.env, t.Root, "rev-parse", "--verify", "--quiet", "HEAD")
	return err == nil
}

// addUnstashed adds the changes that an earlier step has taken out of a stash, which git status cannot show yet.
func addUnstashed(lost *Loss, t *tree, steps []git.Step) {
	if len(steps) == 0 || !slices.ContainsFunc(git.InStash(t.Root+"/*").After(steps), holdsWork) {
		return
	}
	if unstashed := Sure(Uncommitted, Unstashed, t.Root); !slices.Contains(lost.Items, unstashed.Items[0]) {
		lost.add(unstashed)
	}
}

// holdsWork reports whether the working file has content that no commit and no stash holds.
func holdsWork(file git.File) bool { return file.IsUnsaved(file.Tree) }

func modified(change git.Change) Loss {
	lost := Sure(Uncommitted, ModifiedFile, change.Path)
	lost.Items[0].Unverified = change.Unverified
	return lost
}
