package place

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// MaxWalk is the number of entries that a [Walker] looks at, unless it sets another limit.
const MaxWalk = 200_000

// ErrTooManyFiles is wrapped by the error of a walk that has passed its limit.
var ErrTooManyFiles = errors.New("too many files")

// FollowLink is returned by a visit to a symlink, to walk the folder behind it. Like [fs.SkipDir], it is no failure.
var FollowLink = errors.New("follow this link") //nolint:revive,staticcheck // named like fs.SkipDir

// Walker walks folders. All its walks count towards one limit. The zero value is ready for use.
type Walker struct {
	Limit int // of entries; 0 means MaxWalk
	// ReportDenied makes a folder without read permission an error. Otherwise it is passed over,
	// since a command that runs as the same user cannot list it either.
	ReportDenied bool

	seen int
}

// Walk visits root and all below it, breadth first and by name, a folder's files before its folders.
// visit may return [fs.SkipDir] to
// stay out of a folder, [FollowLink], or [fs.SkipAll]; any other error ends the walk and is returned.
//
// A walk that missed anything says so. It ends at the limit or when ctx does, with an error that names
// the cause. It goes on past a folder that cannot be read, and returns that error at the end.
// What does not exist, root included, is no error.
func (w *Walker) Walk(ctx context.Context, root string, visit func(path string, entry fs.DirEntry) error) error {
	info, err := os.Lstat(root)
	if err != nil {
		return w.readError(err)
	}
	walk := walk{Walker: w, root: root, visit: visit, queue: []queued{{root, fs.FileInfoToDirEntry(info)}}}
	for ; err == nil && len(walk.queue) > 0; walk.queue = walk.queue[1:] {
		if ctx.Err() != nil {
			return fmt.Errorf("no time was left to look through %s: %w", root, ctx.Err())
		}
		err = walk.step(walk.queue[0])
	}
	if err == nil || errors.Is(err, fs.SkipAll) {
		return walk.missed
	}
	return err
}

// readError returns the errors that hide files from us but not from the command.
func (w *Walker) readError(err error) error {
	if sys.IsMissing(err) || errors.Is(err, fs.ErrPermission) && !w.ReportDenied {
		return nil
	}
	return err
}

// walk is the state of one call of Walk.
type walk struct {
	*Walker
	root     string
	visit    func(path string, entry fs.DirEntry) error
	queue    []queued        // folders are visited just before they are read, so that a visitor can decide late
	followed map[string]bool // real paths, so that a cycle of links ends
	missed   error
}

type queued struct {
	path  string
	entry fs.DirEntry
}

// step visits one entry, and reads it if it is a folder to enter.
func (w *walk) step(at queued) error {
	switch err := w.visit(at.path, at.entry); {
	case err == nil && at.entry.IsDir():
		return w.read(at.path)
	case errors.Is(err, FollowLink):
		if target := utils.Resolve(at.path); !w.followed[target] {
			remember(&w.followed, target, true)
			return w.read(at.path)
		}
	case !errors.Is(err, fs.SkipDir):
		return err
	}
	return nil
}

func (w *walk) read(dir string) error {
	entries, err := os.ReadDir(dir)
	w.missed = cmp.Or(w.missed, w.readError(err))
	prefix, limit := strings.TrimSuffix(dir, "/")+"/", cmp.Or(w.Limit, MaxWalk)
	for _, entry := range entries {
		if w.seen++; w.seen > limit {
			return fmt.Errorf("%w in %s: the limit is %s", ErrTooManyFiles, w.root, withCommas(limit))
		}
		if next := (queued{prefix + entry.Name(), entry}); entry.IsDir() {
			w.queue = append(w.queue, next)
		} else if err := w.step(next); err != nil {
			return err
		}
	}
	return nil
}

func withCommas(number int) string {
	if number < 1000 {
		return fmt.Sprint(number)
	}
	return fmt.Sprintf("%s,%03d", withCommas(number/1000), number%1000)
}
