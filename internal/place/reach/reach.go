// Package reach finds the files below a folder that a recursive access would really reach, given
// the program's filters, the pattern that it searches for, and what git ignores.
package reach

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// MaxEntries is the number of entries that all the searches for one call may look at.
// It is far above [place.MaxWalk], because a search only lists folders.
const MaxEntries = 2_000_000

// Finder runs the searches for one call.
type Finder struct {
	ctx    context.Context
	env    utils.Env
	places *place.Map
	walker place.Walker
}

// New returns a finder. It makes no system call.
func New(ctx context.Context, env utils.Env, places *place.Map) *Finder {
	return &Finder{ctx: ctx, env: env, places: places, walker: place.Walker{Limit: MaxEntries}}
}

// File is a file that an access reaches, or a folder that it changes as a whole.
type File struct {
	Path  string // as the program would spell it
	Real  string
	IsDir bool
}

// Query says what to look for below one target of an access.
type Query struct {
	Access *facts.Access
	Target facts.Target
	From   string // a real path at or below the target

	AnyContent bool // a file counts even if it lacks the text that the program searches for
	AsRoot     bool // the program can read folders that we cannot

	Skip  func(path string, entry fs.DirEntry) bool // leaves out an entry, and all below it; may be nil
	Wants func(File) bool                           // asked first, since the other tests read the file or start git
	Found func(File) (stop bool)
}

// search is one query in progress.
type search struct {
	*Finder
	Query
	seen    int
	ignored map[string]bool // the folders that git ignores, once it has been asked
	pending []candidate
	stopped bool
}

// candidate is a wanted file that git may still rule out.
type candidate struct {
	File
	walked string // its path from the target's real one, with the links below that unresolved
}

// Search reports the wanted files that the access reaches. An error says what kept it from looking everywhere.
func (f *Finder) Search(q Query) error {
	ctx := f.ctx
	if deadline, ok := ctx.Deadline(); ok {
		// Stop early enough to tell the user which folder was too large.
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-time.Until(deadline)/5))
		defer cancel()
	}
	s := search{Finder: f, Query: q}
	f.walker.ReportDenied = q.AsRoot
	err := f.walker.Walk(ctx, q.From, s.visit)
	s.flush()
	return err
}

func (s *search) visit(path string, entry fs.DirEntry) error {
	s.seen++
	if s.stopped {
		return fs.SkipAll
	}
	if s.Skip != nil && s.Skip(path, entry) {
		return fs.SkipDir
	}
	file := File{Path: path, Real: path, IsDir: entry.IsDir()}
	if s.Target.Path != s.Target.Real {
		file.Path = s.Target.Path + path[len(s.Target.Real):]
	}
	isLink := entry.Type()&fs.ModeSymlink != 0 && s.Access.Role != program.Delete
	if isLink || s.followsLinks() {
		file.Real = s.places.Resolve(path)
	}
	if isLink {
		info, err := os.Stat(path)
		file.IsDir = err == nil && info.IsDir()
		// A program that is handed the name of a link, as by find, opens the file behind it.
		if isHanded := !s.Access.Recursive && !file.IsDir; !isHanded && !s.followsLinks() {
			return nil
		}
	}
	switch {
	case !file.IsDir:
		s.visitFile(file, path)
	case !s.enters(file, path):
		return fs.SkipDir
	case isLink:
		return place.FollowLink
	}
	return nil
}

func (s *search) followsLinks() bool {
	if filter := s.Access.Filter; filter != nil && filter.FollowLinks {
		return true
	}
	return s.Access.Call != nil && s.Access.Call.Has("--dereference --copy-links")
}

func (s *search) enters(folder File, walked string) bool {
	reached, whole := s.Target.Reaches(walked, true)
	if !reached || s.isIgnoredFolder(walked) {
		return false
	}
	if whole && s.Access.Role.Changes() && s.Wants(folder) {
		s.add(candidate{folder, walked})
	}
	return true
}

func (s *search) visitFile(file File, walked string) {
	if !s.Wants(file) {
		return
	}
	reached, _ := s.Target.Reaches(walked, false)
	if reached && (s.AnyContent || s.mayHoldSought(file.Real)) {
		s.add(candidate{file, walked})
	}
}

func (s *search) mayHoldSought(path string) bool {
	return IsPicked(s.Access, path) && (s.Access.Search == nil || utils.MayHold(path, s.Access.Search.Finds))
}

// IsPicked applies a filter's test of a file's content, as in grep -l.
func IsPicked(access *facts.Access, path string) bool {
	return access.Filter == nil || access.Filter.Content == nil || utils.MayHold(path, access.Filter.Content)
}

func (s *search) add(c candidate) {
	const batch = 500 // files for one question to git
	s.pending = append(s.pending, c)
	if len(s.pending) >= batch || !dependsOnGit(s.Access.Filter) {
		s.flush()
	}
}

func (s *search) flush() {
	kept := s.withoutLeftOut(s.pending)
	s.pending = nil
	s.stopped = s.stopped || slices.ContainsFunc(kept, func(c candidate) bool { return s.Found(c.File) })
}
