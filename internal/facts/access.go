package facts

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Access is one use of a path. Its paths are absolute unless they start with a hole, and keep
// their "..", final slash and wildcards: [Access.Targets] resolves those.
//
// With a Filter, the access covers the entries that a walk from Path picks, and with Recursive
// also everything below those.
type Access struct {
	Scope
	program.FileUse

	Spelled word.Word // the path as the program was given it
	Call    *Call     // nil for a redirection
	Step    int       // the number of calls so far, its own included

	IsListed bool // the path is one of the real files of a wildcard or a listing, and is not written out

	Milestone int     // its id as a [Milestone], if it is one
	Opening   Opening // for a redirection that replaces a file

	// Globs is shared by the accesses of one command, so that one limit bounds all their wildcards.
	Globs *word.Globber
	// Disk is shared likewise, so that each folder is resolved once. It may be nil.
	Disk *place.Disk
}

// At returns the same access with another path.
func (a *Access) At(path word.Word) *Access {
	other := *a
	other.Path, other.Spelled = path, path
	return &other
}

// FollowsLink reports whether a symlink at the end of the path is followed. Deleting or replacing
// a link leaves its target alone, unless a final slash or dot goes through it.
func (a *Access) FollowsLink() bool {
	switch a.Spelled.Text[strings.LastIndexByte(a.Spelled.Text, '/')+1:] {
	case "", ".", "..":
		return true
	}
	actsOnLink := a.Role == program.Delete || a.LinkTo.Text != ""
	return !actsOnLink || a.Filter != nil && a.Filter.FollowLinks
}

// Target is one file or folder that an access starts from. It may not exist.
type Target struct {
	Path string // absolute and clean, with symlinks as they were spelled
	Real string // what the program would reach, behind symlinks

	access  *Access
	spelled string
}

// ErrUnknownPath is returned for an access that cannot be placed on this machine's disk.
var ErrUnknownPath = errors.New("the path is unknown")

// Targets expands the access's wildcards, and resolves each match as the program would.
func (a *Access) Targets() ([]Target, error) {
	if !a.Path.Known() || a.Remote || !filepath.IsAbs(a.Path.Text) {
		return nil, ErrUnknownPath
	}
	paths, err := a.Globs.Expand(a.Path)
	targets, disk := make([]Target, len(paths)), cmp.Or(a.Disk, new(place.Disk))
	prefix := strings.TrimSuffix(a.Path.Text, a.Spelled.Text)
	for i, path := range paths {
		targets[i] = Target{Path: filepath.Clean(path), access: a, spelled: strings.TrimPrefix(path, prefix)}
		targets[i].Real = a.realPath(disk, path)
	}
	return targets, err
}

func (a *Access) realPath(disk *place.Disk, path string) string {
	name := ""
	if !a.FollowsLink() {
		path, name = filepath.Split(path)
	}
	if strings.Contains(path, "/..") {
		path = utils.Resolve(path) // link/.. is the parent of the link's target, which cleaning would lose
	}
	path = filepath.Join(disk.Resolve(filepath.Clean(path)), name)
	// Where the disk ignores case, .GIT must compare equal to .git. The rules on reading one file ignore case themselves.
	if a.Role.Changes() || a.Recursive || a.Filter != nil {
		return disk.TrueCase(path)
	}
	return path
}

// Reaches reports whether the access covers a real path, without walking the disk. For a folder,
// whole says that everything in it is covered; otherwise [Target.Walk] tells what is.
func (t Target) Reaches(path string, isDir bool) (reached, whole bool) {
	if !utils.Within(path, t.Real) {
		return false, false
	}
	filter, recursive := t.access.Filter, t.access.Recursive
	if filter == nil {
		return recursive || path == t.Real && !isDir, recursive
	}
	entry := pick.Entry{Path: t.spelled}
	for rest := strings.Trim(path[len(t.Real):], "/"); ; entry.Depth++ {
		entry.Dir = rest != "" || isDir
		picked, enter := filter.Select(entry)
		switch {
		case picked && (recursive || !entry.Dir):
			return true, true
		case !enter || rest == "":
			return enter && entry.Dir, false
		}
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		entry.Path = strings.TrimSuffix(entry.Path, "/") + "/" + name
	}
}

// MaxWalk is the number of entries that one walk may look at.
const MaxWalk = place.MaxWalk

// ErrWalkTooLong is wrapped by the error of a walk that has passed [MaxWalk].
var ErrWalkTooLong = place.ErrTooManyFiles

// Walk visits the covered files at or below the real path from, and the folders on the way to
// them. visit may return [fs.SkipDir] or [fs.SkipAll]. Links below from are not followed.
func (t Target) Walk(from string, visit func(path string, entry fs.DirEntry) error) error {
	return new(place.Walker).Walk(context.Background(), from, func(path string, entry fs.DirEntry) error {
		if reached, _ := t.Reaches(path, entry.IsDir()); reached {
			return visit(path, entry)
		}
		return fs.SkipDir
	})
}

// NewAccess returns the access of a tool that names an absolute path directly.
func NewAccess(use program.FileUse) *Access {
	return &Access{FileUse: use, Spelled: use.Path, Globs: &word.Globber{}}
}
