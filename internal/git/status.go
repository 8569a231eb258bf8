package git

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Hidden names the flag of the index that keeps a file's edits out of git status.
type Hidden uint8

// The flags.
const (
	NotHidden Hidden = iota
	AssumeUnchanged
	SkipWorktree
)

// Change is one path that differs from the last commit, or that git does not track.
type Change struct {
	Path  string // absolute
	IsDir bool   // an untracked or ignored folder, whose content is not listed

	// Index and Tree are the two letters of git status --porcelain.
	Index, Tree byte

	Hidden Hidden
	// Unverified marks a file that may only have been touched: it has kept its size, and only its filter could tell.
	Unverified bool
}

// Untracked reports whether the path is new and not ignored.
func (c Change) Untracked() bool { return c.Index == '?' }

// Ignored reports whether an ignore rule covers the path.
func (c Change) Ignored() bool { return c.Index == '!' }

// Unstaged reports whether the file has content that is neither committed nor staged.
func (c Change) Unstaged() bool { return strings.IndexByte("MTAU", c.Tree) >= 0 }

// Staged reports whether the index has content for the file that is not committed.
func (c Change) Staged() bool { return strings.IndexByte("MTAUC", c.Index) >= 0 }

// Conflicted reports whether a merge has left the file unresolved.
func (c Change) Conflicted() bool {
	return c.Index == 'U' || c.Tree == 'U' || c.Index == c.Tree && strings.IndexByte("AD", c.Index) >= 0
}

// Status lists the changes in the working tree whose top folder is root, sorted by path. It includes
// the edits that the index hides. It leaves out submodules: ask each of [Repository.Submodules].
func Status(ctx context.Context, env utils.Env, root string) ([]Change, error) {
	return Cached(ctx, "status\x00"+root, func() ([]Change, error) {
		var special []specialEntry
		done := make(chan error, 1)
		go func() {
			var err error
			special, err = At(root).specialEntries(ctx, env)
			done <- err
		}()
		changes, err := status(ctx, env, root, "--untracked-files=normal", "--ignored=matching")
		if err = cmp.Or(err, <-done); err != nil {
			return nil, err
		}
		if changes, err = withSpecial(ctx, env, root, changes, special); err != nil {
			return nil, err
		}
		slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
		return withoutTouched(ctx, env, root, changes)
	})
}

// StatusOf is plain git status for a few files, given by their absolute paths.
func StatusOf(ctx context.Context, env utils.Env, root string, files []string) ([]Change, error) {
	args := []string{"--untracked-files=all", "--ignored=traditional", "--"}
	for _, file := range files {
		args = append(args, ":(literal)"+utils.Relative(file, root))
	}
	changes, err := status(ctx, env, root, args...)
	if err != nil {
		return nil, err
	}
	return withoutTouched(ctx, env, root, changes)
}

func status(ctx context.Context, env utils.Env, root string, args ...string) (changes []Change, err error) {
	listing, err := Query(ctx, env, root, append([]string{"status", "--porcelain=v1", "-z", "--no-renames"}, args...)...)
	for entry := range strings.SplitSeq(listing, "\x00") {
		if len(entry) > len("XY ") {
			path, isDir := strings.CutSuffix(entry[len("XY "):], "/")
			changes = append(changes, Change{Path: utils.Abs(root, path), IsDir: isDir, Index: entry[0], Tree: entry[1]})
		}
	}
	return changes, err
}

// withSpecial takes the submodules out of changes, and adds the hidden files whose content is not the index's.
func withSpecial(ctx context.Context, env utils.Env, root string, changes []Change, special []specialEntry) ([]Change, error) {
	if len(special) == 0 {
		return changes, nil
	}
	var hidden []string
	submodules := map[string]bool{}
	for _, entry := range special {
		if entry.isSubmodule {
			submodules[entry.path] = true
		} else {
			hidden = append(hidden, entry.path)
		}
	}
	changes = slices.DeleteFunc(changes, func(change Change) bool { return submodules[change.Path] })
	objects, err := Hash(ctx, env, root, hidden)
	listed := make(map[string]int, len(changes))
	for i, change := range changes {
		listed[change.Path] = i
	}
	for _, entry := range special {
		switch at, isStaged := listed[entry.path]; {
		case objects[entry.path] == "" || objects[entry.path] == entry.object:
		case isStaged:
			changes[at].Tree, changes[at].Hidden = 'M', entry.hidden
		default:
			changes = append(changes, Change{Path: entry.path, Index: ' ', Tree: 'M', Hidden: entry.hidden})
		}
	}
	return changes, err
}
