package place

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Disk answers how the file system spells paths, and remembers what it has learnt about each
// folder, so that many paths in one folder cost little more than one. The zero value is ready for use.
type Disk struct {
	resolved map[string]string            // by folder
	ignores  map[string]bool              // by folder: whether its entries answer to another case
	trueCase map[string]string            // by folder
	names    map[string]map[string]string // by folder: its entries, under their own and their lower-case names

	lstat func(path string) (fs.FileInfo, error) // nil but in tests, which stand in for a disk that ignores case
}

// Resolve is [utils.Resolve] for a clean, absolute path.
func (d *Disk) Resolve(path string) string {
	if len(path) <= 1 {
		return path
	}
	if known, ok := d.resolved[path]; ok {
		return known
	}
	dir := filepath.Dir(path)
	parent := d.Resolve(dir)
	remember(&d.resolved, dir, parent)
	path = filepath.Join(parent, filepath.Base(path))
	if _, err := os.Readlink(path); err == nil {
		return utils.Resolve(path)
	}
	return path
}

// Real returns the real path for an absolute one, which need not exist, and "" for any other.
func (d *Disk) Real(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	return d.TrueCase(d.Resolve(filepath.Clean(path)))
}

// Spellings returns a clean path, and also the one behind its symlinks if that differs.
func (d *Disk) Spellings(path string) []string {
	return slices.Compact([]string{path, d.Resolve(path)})
}

// IgnoresCase reports whether the file system around path takes a name in another case for the same file.
func (d *Disk) IgnoresCase(path string) bool {
	for ; len(path) > 1; path = filepath.Dir(path) {
		if same, known := d.ignores[filepath.Dir(path)]; known {
			return same
		}
		if same, known := d.answersToOtherCase(path); known {
			remember(&d.ignores, filepath.Dir(path), same)
			return same
		}
	}
	return false
}

// answersToOtherCase tries a file's name in another case. A missing file or a name without letters tells nothing.
func (d *Disk) answersToOtherCase(path string) (same, known bool) {
	dir, name := filepath.Split(path)
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	if other == name {
		return false, false
	}
	lstat := d.lstat
	if lstat == nil {
		lstat = os.Lstat
	}
	info, err := lstat(path)
	if err != nil {
		return false, false
	}
	twin, err := lstat(dir + other)
	// Some FUSE file systems give each spelling an inode of its own, so the listing decides.
	return err == nil && (os.SameFile(info, twin) || !d.listsBoth(filepath.Clean(dir), name, other)), true
}

func (d *Disk) listsBoth(dir, name, other string) bool {
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed counts as ignoring case, which protects more
	count := 0
	for _, entry := range entries {
		if entry.Name() == name || entry.Name() == other {
			count++
		}
	}
	return count == 2
}

// TrueCase spells a clean, absolute path as the disk does, so that on a disk that ignores case
// .GIT compares equal to .git. It follows no symlink, and leaves the names that do not exist as they are.
func (d *Disk) TrueCase(path string) string {
	if !d.IgnoresCase(path) {
		return path
	}
	return d.respell(path)
}

// respell looks up each name of a path in its folder's listing.
func (d *Disk) respell(path string) string {
	if len(path) <= 1 {
		return path
	}
	dir, name := filepath.Dir(path), filepath.Base(path)
	parent, ok := d.trueCase[dir]
	if !ok {
		parent = d.respell(dir)
		remember(&d.trueCase, dir, parent)
	}
	names := d.namesIn(parent)
	spelled := filepath.Join(parent, name)
	listed := names[strings.ToLower(name)]
	if names[name] == name || listed == "" {
		return spelled
	}
	if same, _ := d.answersToOtherCase(spelled); same {
		return filepath.Join(parent, listed)
	}
	return spelled // this folder, unlike one below it, tells case apart
}

func (d *Disk) namesIn(dir string) map[string]string {
	names, ok := d.names[dir]
	if ok {
		return names
	}
	entries, _ := os.ReadDir(dir) // without a listing, names stay as they were spelled
	names = make(map[string]string, len(entries))
	for _, entry := range entries {
		names[strings.ToLower(entry.Name())] = entry.Name()
	}
	for _, entry := range entries {
		names[entry.Name()] = entry.Name()
	}
	remember(&d.names, dir, names)
	return names
}

// remember stores a value in a map that is made on first use.
func remember[T any](known *map[string]T, key string, value T) {
	if *known == nil {
		*known = map[string]T{}
	}
	(*known)[key] = value
}
