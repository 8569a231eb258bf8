package saved

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/indexfile"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Disposables tells the paths whose loss is not worth a word: build output, and what lies in a temp folder or a cache.
type Disposables struct {
	ctx     context.Context
	store   *Store
	root    string
	folders map[string]bool     // the answers so far
	ignored map[string]bool     // by folder: whether git ignores it
	tracked map[string][]string // by checkout: its sorted relative paths
}

// Disposables returns the test for the project in the folder root.
func (s *Store) Disposables(ctx context.Context, root string) *Disposables {
	return &Disposables{ctx: ctx, store: s, root: root, folders: map[string]bool{}, ignored: map[string]bool{}, tracked: map[string][]string{}}
}

// Has reports whether a real path is disposable. A name such as bin or cache is not enough, since people use those too.
func (d *Disposables) Has(path string) bool {
	switch {
	case !utils.Within(path, d.root):
		return d.store.places.IsScratch(path) || place.IsGenerated(filepath.Base(path), true)
	case path == d.root:
		return false
	case d.inOutput(filepath.Dir(path)):
		return true
	}
	return place.IsGenerated(filepath.Base(path), true) && !d.isTracked(path)
}

// inOutput reports whether a folder of the project is, or lies in, one that tools fill.
func (d *Disposables) inOutput(folder string) bool {
	if len(folder) <= len(d.root) {
		return false
	}
	if _, known := d.folders[folder]; !known {
		d.folders[folder] = d.inOutput(filepath.Dir(folder)) || d.isOutput(folder)
	}
	return d.folders[folder]
}

func (d *Disposables) isOutput(folder string) bool {
	kind := place.FolderNamed(filepath.Base(folder))
	if !kind.IsGenerated(true) || d.isTracked(folder) {
		return false
	}
	parent := filepath.Dir(folder)
	checkout := utils.RepoRoot(parent)
	if isAtTop := parent == d.root || parent == checkout; kind.IsGenerated(false) || checkout == "" || isAtTop {
		return true
	}
	// Deeper down, it may be a new package such as src/cache.
	return d.isIgnored(folder)
}

// isIgnored reports whether a folder lies in a checkout whose ignore rules cover it.
func (d *Disposables) isIgnored(folder string) bool {
	if _, known := d.ignored[folder]; !known {
		checkout := utils.RepoRoot(filepath.Dir(folder))
		pattern := "./" + utils.Relative(folder, checkout) + "/"
		d.ignored[folder] = checkout != "" && git.Pipe(d.ctx, d.store.env, checkout, nil, io.Discard, "check-ignore", "-q", "--", pattern) == nil
	}
	return d.ignored[folder]
}

// isTracked reports whether git tracks a file, or one in a folder.
func (d *Disposables) isTracked(path string) bool {
	checkout := utils.RepoRoot(filepath.Dir(path))
	if checkout == "" {
		return false
	}
	paths, known := d.tracked[checkout]
	if !known {
		eachTracked(git.At(checkout).GitDir+"/index", func(e *indexfile.Entry) { paths = append(paths, string(e.Path)) })
		slices.Sort(paths)
		d.tracked[checkout] = paths
	}
	relative := utils.Relative(path, checkout)
	_, isFile := slices.BinarySearch(paths, relative)
	return isFile || anyStartsWith(paths, relative+"/")
}

// isByProduct reports whether a file was a compiled program, or the log of a database that is still there.
func (j *lossJudge) isByProduct(c Change) bool {
	for _, suffix := range [...]string{"-wal", "-shm", "-journal"} {
		if database, isLog := strings.CutSuffix(string(c.Path), suffix); isLog && fileSize(database) > 0 {
			return true
		}
	}
	if c.Before.Mode&0o100 == 0 || !utils.Within(string(c.Path), string(j.call.Root)) {
		return false
	}
	const elf, machO = "\x7fELF", "\xcf\xfa\xed\xfe"
	magic := j.magicOf(c.Before)
	return magic == elf || magic == machO
}

// isDisposable reports whether a file's loss needs no notice. A script in the project's bin folder
// is taken for somebody's work, and not for build output, unless git ignores that folder.
func (j *lossJudge) isDisposable(c Change) bool {
	if !j.disposable.Has(string(c.Path)) {
		return false
	}
	folder := filepath.Dir(string(c.Path))
	isScriptInBin := folder == join(string(j.call.Root), "bin") && strings.HasPrefix(j.magicOf(c.Before), "#!")
	return !isScriptInBin || j.disposable.isIgnored(folder)
}

// magicOf returns the first four bytes of a saved file, which tell its type, or "" if they cannot be read.
func (j *lossJudge) magicOf(v Version) string {
	file, err := os.Open(j.contents.copyPath(v.ID))
	if err != nil {
		return ""
	}
	var magic [4]byte
	if _, err = io.ReadFull(file, magic[:]); errors.Join(err, file.Close()) != nil {
		return ""
	}
	return string(magic[:])
}
