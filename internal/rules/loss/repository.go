package loss

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// inRepository adds to lost what git could not bring back of a target inside the project.
func (j *Judge) inRepository(access *detector.Access, target detector.Target, lost *tally) Loss {
	root := utils.RepoRoot(target.Real)
	if isGenerated(strings.TrimPrefix(target.Real, j.project), false) {
		return Loss{}
	}
	if root == "" || !utils.Within(root, j.project) {
		return j.unversioned(target)
	}
	if root == target.Real && root != j.project && reachesHistory(target, root) {
		if nested := j.nestedRepository(root); nested.Kind != Nothing {
			return nested
		}
	}
	if j.stateBefore(access.Call, root).unstashed {
		return unstashed
	}
	if err := j.addChanges(lost, access, target, root); err != nil {
		return assumed(err)
	}
	return Loss{}
}

var unstashed = Loss{Kind: Uncommitted, Match: detector.Yes, What: "the changes that git stash pop has just brought back"}

// addChanges adds the target's share of what git status reports for the working tree at root.
func (j *Judge) addChanges(lost *tally, access *detector.Access, target detector.Target, root string) error {
	changes, err := git.Status(j.ctx, j.env, root)
	state := j.stateBefore(access.Call, root)
	for _, change := range changes {
		from := change.Path
		if change.IsDir && utils.Within(target.Real, from) {
			from = target.Real
		} else if reached, _ := target.Reaches(from, change.IsDir); !reached {
			continue
		}
		switch {
		case isLeftOut(change, access.Filter):
		case change.Ignored():
			j.addIgnored(lost, root, target, from)
		case change.Untracked() && !state.untrackedSaved.has(change.Path):
			j.addUntracked(lost, root, target, from)
		case (change.Unstaged() || change.Staged() && change.Tree != 'D') && !state.trackedSaved.has(change.Path):
			lost.modified = append(lost.modified, change.Path)
		}
	}
	return err
}

// isLeftOut reports whether the search that lists the files, such as git ls-files or grep -l, passes over one.
func isLeftOut(change git.Change, filter *word.Filter) bool {
	switch {
	case filter == nil:
		return false
	case change.Ignored() && filter.SkipIgnored, (change.Ignored() || change.Untracked()) && filter.SkipUntracked:
		return true
	}
	return filter.Content != nil && !utils.MayHold(change.Path, filter.Content)
}

func assumed(err error) Loss {
	return sure(Uncommitted, "any uncommitted work, since it could not be checked (%v)", err)
}

// unversioned judges a project that has no git, where only generated files can go.
func (j *Judge) unversioned(target detector.Target) Loss {
	file, err := firstFile(target, target.Real, func(path string) bool { return !isGenerated(strings.TrimPrefix(path, j.project), true) })
	if err != nil {
		return assumed(err)
	}
	if file == "" {
		return Loss{}
	}
	return sure(Uncommitted, "files that no repository holds, such as %s", j.show(file))
}

// nestedRepository judges the commits of a clone inside the project. Those of a worktree or submodule are kept elsewhere.
func (j *Judge) nestedRepository(root string) Loss {
	if !utils.Exists(filepath.Join(root, ".git", "objects")) {
		return Loss{}
	}
	unpushed, err := git.Query(j.ctx, j.env, root, "rev-list", "-1", "--all", "--not", "--remotes")
	if err == nil && unpushed == "" {
		return Loss{}
	}
	return sure(Uncommitted, "the repository %s, whose commits are not all pushed", j.show(root))
}

// maxListed bounds the files that are collected from one folder for a message.
const maxListed = 100

func (j *Judge) addUntracked(lost *tally, root string, target detector.Target, from string) {
	lost.untracked = j.collect(lost.untracked, root, target, from, func(string) bool { return true })
}

func (j *Judge) addIgnored(lost *tally, root string, target detector.Target, from string) {
	lost.ignored = j.collect(lost.ignored, root, target, from, func(path string) bool { return j.isPrecious(root, path) })
}

// collect adds the covered files under from that are not generated and that count.
func (j *Judge) collect(paths []string, root string, target detector.Target, from string, counts func(string) bool) []string {
	limit := len(paths) + maxListed
	err := target.Walk(from, func(path string, entry fs.DirEntry) error {
		switch generated := isGenerated(strings.TrimPrefix(path, root), true); {
		case len(paths) >= limit || j.ctx.Err() != nil:
			return fs.SkipAll
		case generated && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() && utils.Exists(filepath.Join(path, ".git")):
			if j.dirtyOrUnpushed(path) {
				paths = append(paths, path)
			}
			return fs.SkipDir
		case !generated && entry.Type().IsRegular() && counts(path):
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		return append(paths, from)
	}
	return paths
}

func (j *Judge) dirtyOrUnpushed(root string) bool {
	changes, err := git.Status(j.ctx, j.env, root)
	for _, change := range changes {
		if !change.Ignored() {
			return true
		}
	}
	return err != nil || j.nestedRepository(root).Kind != Nothing
}
