package loss

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A tree is a working tree as git sees it before the command.
type tree struct {
	git.Repository
	changes    []git.Change // sorted by path
	submodules []git.Repository
	err        error

	hasMergeAutostash bool

	// The rest is read when it is first needed. A failure then sets err.
	records      map[string]*record // of the changes, by path
	stashes      []git.StashEntry
	shelved      []*record // the versions that only a stash has
	all          []*record
	hasNoAccount bool // a stopped merge has kept no record of its own result
	moments      map[int]*moment
}

func (j *Judge) tree(root string) *tree {
	t := j.trees[root]
	if t == nil {
		t = &tree{Repository: git.At(root), moments: map[int]*moment{}}
		if t.changes, t.err = git.Status(j.ctx, j.env, root); t.err == nil {
			t.submodules, t.err = t.Submodules(j.ctx, j.env)
		}
		t.hasMergeAutostash = utils.Exists(t.GitDir + "/MERGE_AUTOSTASH")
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
