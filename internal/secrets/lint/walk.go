package lint

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/secrets/gitdiff"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const stdinPath = "(standard input)"

// walker hands the files under one operand to the pool. It follows no symlink but the operand itself.
type walker struct {
	work    *pool
	process hook.Process
	ignored map[string]bool
	noGit   bool
}

func (w *walker) start(ctx context.Context, dir, operand string) {
	if operand == "-" {
		data, err := io.ReadAll(io.LimitReader(w.process.Stdin, checker.MaxFile+1))
		if len(data) > checker.MaxFile {
			err = fmt.Errorf("the input is larger than the limit of %d MB", checker.MaxFile>>20)
		}
		w.work.fail(err)
		w.work.addSource(checker.Source{Path: stdinPath, Text: string(data)})
		return
	}
	info, err := os.Stat(operand)
	switch path := utils.Abs(dir, operand); {
	case err != nil:
		w.work.fail(err)
	case !info.IsDir():
		w.work.addFile(path)
	default:
		w.ignored = map[string]bool{}
		// A folder that was named is scanned whole when git ignores it.
		root := utils.RepoRoot(path)
		inRepo := root != "" && root != path
		if inRepo && !(gitdiff.Repo{Dir: path, Env: w.process.Env}).Ignores(ctx, path) {
			w.askGit(ctx, path)
		}
		w.walk(ctx, path, inRepo)
	}
}

// walk is told whether git has already said what it ignores in root.
func (w *walker) walk(ctx context.Context, root string, inRepo bool) {
	answered := map[string]bool{filepath.Dir(root): inRepo} // the folders that an answer of git's covers
	tree := place.Walker{Limit: math.MaxInt, ReportDenied: true}
	w.work.fail(tree.Walk(ctx, root, func(path string, entry fs.DirEntry) error {
		isSkipped := path != root && (entry.Name() == ".git" || w.ignored[path])
		switch {
		case isSkipped && entry.IsDir():
			return fs.SkipDir
		case isSkipped:
		case entry.IsDir(), path == root:
			answered[path] = w.enter(ctx, path, answered[filepath.Dir(path)])
			if !entry.IsDir() {
				return place.FollowLink
			}
		case entry.Type().IsRegular():
			w.work.addFile(path)
		}
		return nil
	}))
}

// enter asks git about a folder that brings ignore rules of its own, and reports whether an answer now covers it.
func (w *walker) enter(ctx context.Context, dir string, answered bool) bool {
	if utils.Exists(dir+"/.git") || !answered && utils.Exists(dir+"/.gitignore") {
		w.askGit(ctx, dir)
		return true
	}
	return answered
}

// askGit leaves the ignore rules to git, which also knows the files that are tracked in spite of them.
// When it cannot answer, more is scanned and never less.
func (w *walker) askGit(ctx context.Context, dir string) {
	if w.noGit {
		return
	}
	paths, err := gitdiff.Repo{Dir: dir, Env: w.process.Env}.Ignored(ctx)
	if err != nil {
		w.noGit = errors.Is(err, child.ErrNotFound)
		printError(w.process, fmt.Errorf("ignored files in %s are scanned too: %w", dir, err))
	}
	for _, path := range paths {
		w.ignored[path] = true
	}
}
