package loss

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// addInProject adds what git could not bring back of a target inside the project.
func (j *Judge) addInProject(lost *Loss, access *facts.Access, target facts.Target, isDir bool) {
	project := j.places.Root()
	if !utils.Within(target.Real, project) {
		project = j.places.ProjectOf(target.Real)
	}
	if place.IsGenerated(strings.TrimPrefix(target.Real, project), false) {
		return
	}
	root := j.rootAround(target.Real, isDir)
	// A home directory under version control does not answer for the projects in it.
	if root == "" || utils.Within(j.places.Home(), root) && root != project {
		j.addFiles(lost, Uncommitted, target, func(path string) bool {
			return !place.IsGenerated(strings.TrimPrefix(path, project), true) && !j.isCopied(path, access.Scope, access.Step)
		})
		return
	}
	s := sweep{Judge: j, lost: lost, target: target, at: access.Scope, step: access.Step, filter: access.Filter}
	if root == target.Real && root != project {
		s.addRepository(root)
	} else {
		s.addTree(j.tree(root))
	}
}

// A sweep collects the work that is lost when the files of one target go.
type sweep struct {
	*Judge
	lost   *Loss
	target facts.Target
	at     facts.Scope
	step   int // the number of calls so far
	filter *pick.Filter

	// These make it git clean's.
	takes              func(git.File) bool // nil for all files
	sparesRepositories bool
}

// sweepOf returns the sweep of a call of git that deletes in a folder.
func (j *Judge) sweepOf(lost *Loss, call *facts.Call, dir string, filter *pick.Filter) sweep {
	access := facts.NewAccess(program.FileUse{Role: program.Delete, Path: word.Plain(dir), Recursive: filter == nil, Filter: filter})
	targets, _ := access.Targets() // a plain, absolute path has one
	return sweep{Judge: j, lost: lost, target: targets[0], at: call.Scope, step: call.Number}
}

// addRepository adds a repository inside the project: its uncommitted work, and its commits if its own .git goes too.
func (s sweep) addRepository(root string) {
	s.takes = nil
	s.addTree(s.tree(root))
	// The commits of a worktree or a submodule are kept elsewhere.
	if !reachesHistory(s.target, root) || !utils.Exists(filepath.Join(root, ".git", "objects")) {
		return
	}
	if unpushed, err := git.Query(s.ctx, s.env, root, "rev-list", "-1", "--all", "--not", "--remotes"); err != nil || unpushed != "" {
		s.lost.add(Sure(Uncommitted, UnpushedRepo, root))
	}
}

// addTree adds the target's share of what git status reports, and of what it does in the submodules.
func (s sweep) addTree(t *tree) {
	if t.err != nil {
		s.lost.add(assumed(t.err))
		return
	}
	m := s.momentOf(s.at, s.step, t)
	s.addBroughtIn(t, m)
	for _, change := range slices.Concat(t.covering(s.target.Real), t.below(s.target.Real)) {
		from := change.Path
		if utils.Within(s.target.Real, from) {
			from = s.target.Real
		} else if reached, _ := s.target.Reaches(from, change.IsDir); !reached {
			continue
		}
		switch {
		case isLeftOut(change, s.filter):
		case change.Ignored() || change.Untracked():
			s.addNewFiles(t, change, from, m)
		case s.loses(m, s.recordAt(t, change.Path)) && mayHold(s.filter, change.Path):
			s.lost.add(s.recordAt(t, change.Path).asLoss())
		}
	}
	if t.err != nil {
		s.lost.add(assumed(t.err))
	}
	for _, submodule := range t.submodules {
		if reached, _ := s.target.Reaches(submodule.Root, true); reached && s.takes == nil && submodule.Root != s.target.Real {
			s.addRepository(submodule.Root)
		}
	}
}

func (s sweep) loses(m *moment, file *record) bool {
	return slices.ContainsFunc(s.states(m, file), func(state git.File) bool {
		if !holdsWork(state) || s.takes != nil && !s.takes(state) {
			return false
		}
		if state.Path == file.Path && file.isOnDisk() {
			return true
		}
		reached, _ := s.target.Reaches(state.Path, false)
		return reached
	})
}

// addBroughtIn adds the files that earlier steps have moved here or taken out of a stash, which git status cannot show yet.
func (s sweep) addBroughtIn(t *tree, m *moment) {
	if !slices.ContainsFunc(m.steps, bringsFiles) {
		return
	}
	for _, file := range s.filesOf(t) {
		isMoved := slices.ContainsFunc(file.After(m.steps), func(state git.File) bool { return state.Path != file.Path })
		if (isMoved || !file.isOnDisk()) && s.loses(m, file) && s.matters(t, file) {
			s.lost.add(file.asLoss())
		}
	}
}

func bringsFiles(step git.Step) bool {
	return step.Action == git.Move || step.Action == git.ApplyStash || step.Action == git.EndOperation
}

// isLeftOut reports whether the search that lists the files, such as git ls-files or rg -l, passes over a change.
func isLeftOut(change git.Change, filter *pick.Filter) bool {
	switch {
	case filter == nil:
		return false
	case change.Ignored():
		return filter.SkipIgnored || filter.SkipUntracked
	}
	return change.Untracked() && filter.SkipUntracked
}

// mayHold reports whether a search by content, such as grep -l, may pick a file.
func mayHold(filter *pick.Filter, path string) bool {
	return filter == nil || filter.Content == nil || utils.MayHold(path, filter.Content)
}

// addNewFiles adds the files at or below from, which belong to an untracked or ignored change.
func (s sweep) addNewFiles(t *tree, change git.Change, from string, m *moment) {
	isOtherKind := s.takes != nil && len(m.steps) == 0 && !s.takes(git.FileOf(change))
	if t.isGenerated(from) || isOtherKind {
		return
	}
	form := UntrackedFile
	if change.Ignored() {
		form = IgnoredFile
	}
	s.lost.add(s.walk(Uncommitted, s.target, from, func(path string, entry fs.DirEntry) error {
		switch {
		case t.isGenerated(path), path != from && len(t.at(path)) > 0: // the latter is ignored, and a change of its own
			return skip(entry)
		case entry.IsDir():
			return s.enter(t, path)
		case !entry.Type().IsRegular() || change.Ignored() && !s.isOnlyCopy(t, path):
		case s.loses(m, s.recordAt(t, path)) && mayHold(s.filter, path) && !s.lost.addWalked(Uncommitted, form, path):
			return fs.SkipAll
		}
		return nil
	}))
}

// enter judges a folder on the way that is a repository of its own, and then keeps the walk out of it.
func (s sweep) enter(outer *tree, dir string) error {
	switch {
	case utils.Exists(filepath.Join(dir, ".git")):
		if !s.sparesRepositories {
			s.addRepository(dir)
		}
	case git.IsBare(dir):
		if reached, _ := s.target.Reaches(dir+"/HEAD", false); reached && s.hasOwnCommits(dir, outer) {
			s.lost.add(Sure(Uncommitted, UnpushedRepo, dir))
		}
	default:
		return nil
	}
	return fs.SkipDir
}

// hasOwnCommits reports whether a bare repository is neither a clone nor covered by the repository around it.
func (j *Judge) hasOwnCommits(bare string, outer *tree) bool {
	config, _ := git.Repository{GitDir: bare, CommonDir: bare}.Config() // without one it is no clone
	if _, isClone := config.Get("remote.origin.url"); isClone {
		return false
	}
	tips, err := git.Query(j.ctx, j.env, bare, "for-each-ref", "--format=%(objectname)")
	if err != nil || tips == "" {
		return err != nil
	}
	own, err := git.Query(j.ctx, j.env, outer.Root, slices.Concat([]string{"rev-list", "-1"}, strings.Fields(tips), []string{"--not", "--all"})...)
	return err != nil || own != ""
}

// isOnlyCopy reports whether an ignored file is precious, and no mere copy of the main checkout's, as a worktree's .env often is.
func (j *Judge) isOnlyCopy(t *tree, path string) bool {
	const maxCompared = 1 << 20
	if !j.isPrecious(t.Root, path) {
		return false
	}
	main := t.MainCheckout()
	if main == "" {
		return true
	}
	own, err := utils.ReadFile(path, maxCompared)
	original, otherErr := utils.ReadFile(main+strings.TrimPrefix(path, t.Root), maxCompared)
	return err != nil || otherErr != nil || !slices.Equal(own, original)
}

// A walk of ours only compares names, so it may go much further than one that reads files.
const (
	maxWalk     = 2_000_000
	maxWalkTime = 3 * time.Second
)

// walk visits the covered files at or below from, and the folders on the way. If it misses any, it returns an assumed loss of kind.
func (j *Judge) walk(kind Kind, target facts.Target, from string, visit func(path string, entry fs.DirEntry) error) Loss {
	ctx, cancel := context.WithTimeout(j.ctx, maxWalkTime)
	defer cancel()
	err := (&place.Walker{Limit: maxWalk}).Walk(ctx, from, func(path string, entry fs.DirEntry) error {
		if reached, _ := target.Reaches(path, entry.IsDir()); !reached {
			return skip(entry)
		}
		return visit(path, entry)
	})
	if err != nil {
		return Loss{Kind: kind, Match: facts.Yes, Cut: err}
	}
	return Loss{}
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// addFiles adds a target's files that count, where git is not asked. Generated folders are passed over.
func (j *Judge) addFiles(lost *Loss, kind Kind, target facts.Target, counts func(path string) bool) (found bool) {
	lost.add(j.walk(kind, target, target.Real, func(path string, entry fs.DirEntry) error {
		switch {
		case entry.IsDir() && place.IsGenerated(entry.Name(), false):
			return fs.SkipDir
		case entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 || !counts(path):
			return nil
		}
		if found = true; !lost.addWalked(kind, PlainFile, path) {
			return fs.SkipAll
		}
		return nil
	}))
	return found
}
