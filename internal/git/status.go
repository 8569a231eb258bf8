package git

import (
	"context"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Change is one path that differs from the last commit, or that git does not track.
type Change struct {
	Path  string // absolute
	IsDir bool   // an untracked or ignored folder, whose content is not listed

	// Index and Tree are the two letters of git status --porcelain.
	Index, Tree byte
}

// Untracked reports whether the path is new and not ignored.
func (c Change) Untracked() bool { return c.Index == '?' }

// Ignored reports whether an ignore rule covers the path.
func (c Change) Ignored() bool { return c.Index == '!' }

// Unstaged reports whether the file has content that is neither committed nor staged.
func (c Change) Unstaged() bool { return strings.IndexByte("MTAU", c.Tree) >= 0 }

// Staged reports whether the index has content for the file that is not committed.
func (c Change) Staged() bool { return strings.IndexByte("MTAUC", c.Index) >= 0 }

// Status lists the changes in the working tree whose top folder is root, with one git process.
func Status(ctx context.Context, env utils.Env, root string) ([]Change, error) {
	return Cached(ctx, "status\x00"+root, func() ([]Change, error) {
		return status(ctx, env, root, "--untracked-files=normal", "--ignored=matching")
	})
}

// StatusOf is Status for a few files, given by their absolute paths.
func StatusOf(ctx context.Context, env utils.Env, root string, files []string) ([]Change, error) {
	args := []string{"--untracked-files=all", "--ignored=traditional", "--"}
	for _, file := range files {
		args = append(args, ":(literal)"+strings.TrimPrefix(file, root+"/"))
	}
	return status(ctx, env, root, args...)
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
