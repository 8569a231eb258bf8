package loss

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Discard describes a git command that puts stored versions in the place of working files.
// The zero value is git restore on the whole tree.
type Discard struct {
	Paths  []word.Word // none for the whole tree
	Source string      // the commit whose files it writes, if there is one and it is known

	Index         bool // it replaces what is staged too
	KeepsNew      bool // it leaves the files that Source lacks, as git checkout COMMIT PATH does
	KeepsUnstaged bool // it leaves the files whose edits are not staged, as git merge --abort does
	ForConflicts  bool // it is meant to undo what a stopped merge has done
	Submodules    Submodules
}

// Submodules says what a [Discard] does to the submodules among its paths.
type Submodules uint8

// The ways.
const (
	SparesSubmodules  Submodules = iota
	ResetsIfSet                  // it resets them if submodule.recurse says so
	ResetsSubmodules             // --recurse-submodules
	ResetsOnlyThem               // git submodule update --force
	DeletesSubmodules            // git rm
	DeletesOnlyThem              // git submodule deinit
)

// Discarded returns the work that a [Discard] would lose.
func (r Repository) Discarded(d Discard) (lost Loss, err error) {
	spec, exact := r.calls.Pathspec(r.call, r.at, d.Paths)
	if d.Submodules != ResetsOnlyThem && d.Submodules != DeletesOnlyThem {
		lost, err = r.discardedFiles(d, spec)
	}
	inner, innerErr := r.discardedSubmodules(d.Submodules, spec)
	if lost.add(inner); !exact && len(d.Paths) > 0 {
		lost = lost.doubtful()
	}
	return lost, errors.Join(err, innerErr)
}

// InProgress reports whether a merge, a rebase or the like has stopped halfway.
func (r Repository) InProgress() bool { return git.At(r.at.Root).InProgress() }

func (r Repository) discardedSubmodules(way Submodules, spec git.Pathspec) (Loss, error) {
	switch way {
	case SparesSubmodules:
		return Loss{}, nil
	case DeletesSubmodules, DeletesOnlyThem:
		return r.inSubmodules(spec, false, func(inner Repository) (lost Loss, err error) {
			r.sweepOf(&lost, r.call, inner.at.Root, nil).addTree(r.tree(inner.at.Root))
			return lost, nil
		})
	case ResetsIfSet:
		if len(r.tree(r.at.Root).submodules) == 0 || !r.recursesBySetting() {
			return Loss{}, nil
		}
	case ResetsSubmodules, ResetsOnlyThem:
	}
	recursive := way != ResetsOnlyThem || r.call.Has("--recursive")
	return r.inSubmodules(spec, recursive, func(inner Repository) (Loss, error) {
		return inner.discardedFiles(Discard{Index: true}, git.Pathspec{})
	})
}

// recursesBySetting passes over the last value, which is the one that every query of ours is given.
func (r Repository) recursesBySetting() bool {
	listing, _ := r.Git("config", "--bool", "--get-all", "submodule.recurse")
	values := strings.Fields(listing)
	return len(values) > 1 && values[len(values)-2] == "true"
}

func (r Repository) discardedFiles(d Discard, spec git.Pathspec) (lost Loss, err error) {
	t := r.tree(r.at.Root)
	if t.err != nil {
		return lost, t.err
	}
	steps := r.stepsBefore(r.call, t)
	addUnstashed(&lost, t, steps)
	var edited []git.Change
	for _, change := range t.changes {
		switch {
		case change.Untracked() || change.Ignored():
			if d.Index && !d.KeepsNew && slices.ContainsFunc(steps, addsNewFiles) {
				r.addNewlyStaged(&lost, t, change, spec, steps)
			}
		case spec.Matches(change.Path) && d.loses(change, steps):
			edited = append(edited, change)
		}
	}
	edited, newErr := r.withoutKeptNew(d, edited)
	edited, mergeErr := r.withoutMergeResults(d, t, edited)
	for _, change := range edited {
		lost.add(modified(change))
	}
	return lost, errors.Join(newErr, mergeErr, r.addInTheWay(&lost, d, t, spec, steps))
}

// loses reports whether a tracked file's edits go.
func (d Discard) loses(change git.Change, steps []git.Step) bool {
	if change.Hidden == git.SkipWorktree {
		return false
	}
	return slices.ContainsFunc(git.FileOf(change).After(steps), func(file git.File) bool {
		switch {
		case file.Index == git.Absent && (file.Head == git.Absent || !d.Index):
			return false // it is untracked by now
		case d.KeepsUnstaged && file.Tree != file.Index && !change.Conflicted():
			return false
		case d.Index:
			return holdsWork(file) || file.IsUnsaved(file.Index)
		}
		return holdsWork(file) && file.Tree != file.Index
	})
}

// isNew reports whether the last commit lacks a file.
func isNew(change git.Change) bool { return git.FileOf(change).Head == git.Absent }

func addsNewFiles(step git.Step) bool {
	return step.Action == git.Add || step.Action == git.AddIgnored || step.Action == git.IntendToAdd
}

// addNewlyStaged adds the new files that an earlier step has staged, which makes a reset delete them.
func (r Repository) addNewlyStaged(lost *Loss, t *tree, change git.Change, spec git.Pathspec, steps []git.Step) {
	s := r.sweepOf(lost, r.call, change.Path, nil)
	s.sparesRepositories = true
	s.takes = func(file git.File) bool { return file.Index != git.Absent && spec.Matches(file.Path) }
	s.addNewFiles(t, change, change.Path, steps)
}

func (r Repository) withoutKeptNew(d Discard, edited []git.Change) ([]git.Change, error) {
	if !d.KeepsNew || d.Source == "" || !slices.ContainsFunc(edited, isNew) {
		return edited, nil
	}
	source, err := git.Contents(r.ctx, r.env, r.at.Root, d.Source)
	return slices.DeleteFunc(edited, func(change git.Change) bool { return isNew(change) && source != nil && source[change.Path] == "" }), err
}

// withoutMergeResults drops the files that are as a stopped merge has left them, or as one of its sides has them.
// Merging again would bring those back.
func (r Repository) withoutMergeResults(d Discard, t *tree, edited []git.Change) ([]git.Change, error) {
	if len(edited) == 0 {
		return nil, nil
	}
	inProgress := t.InProgress()
	mayBeResult := func(change git.Change) bool { return change.Conflicted() || inProgress && !change.Unstaged() }
	var paths []string
	for _, change := range edited {
		if mayBeResult(change) {
			paths = append(paths, change.Path)
		}
	}
	if len(paths) == 0 {
		return edited, nil
	}
	working, err := git.Hash(r.ctx, r.env, t.Root, paths)
	for revision := range strings.FieldsSeq("AUTO_MERGE HEAD MERGE_HEAD CHERRY_PICK_HEAD REBASE_HEAD") {
		stored, storedErr := git.Contents(r.ctx, r.env, t.Root, revision)
		if err = errors.Join(err, storedErr); revision == "AUTO_MERGE" && stored == nil && d.ForConflicts {
			// git am and older merge strategies keep no record of their result, so it cannot be told from a resolution.
			return slices.DeleteFunc(edited, mayBeResult), err
		}
		edited = slices.DeleteFunc(edited, func(change git.Change) bool {
			return mayBeResult(change) && working[change.Path] == stored[change.Path] && stored != nil
		})
	}
	return edited, err
}

// addInTheWay adds the untracked files that the source tracks, and that git overwrites without a word.
func (r Repository) addInTheWay(lost *Loss, d Discard, t *tree, spec git.Pathspec, steps []git.Step) error {
	// An earlier step may have taken a file out of the index. Where the index is replaced, that one is among the edits.
	mayBeUntracked := func(change git.Change) bool { return isNew(change) || len(steps) > 0 && !d.Index }
	mayBeInTheWay := mayBeUntracked
	if d.Source == "HEAD" {
		// HEAD tracks an untracked file only if that has been taken out of the index.
		mayBeInTheWay = func(change git.Change) bool { return change.Index == 'D' }
	}
	if d.Source == "" || !slices.ContainsFunc(t.changes, mayBeInTheWay) {
		return nil
	}
	source, err := git.Contents(r.ctx, r.env, t.Root, d.Source)
	forms := map[string]Form{}
	var paths []string
	for path := range source {
		changes := t.covering(path)
		at := slices.IndexFunc(changes, mayBeUntracked)
		if at < 0 || !spec.Matches(path) || !utils.Exists(path) {
			continue
		}
		file := git.FileOf(changes[at])
		file.Path, forms[path] = path, UntrackedFile
		if file.Ignored {
			forms[path] = IgnoredFile
		}
		isOverwritten := func(state git.File) bool {
			isStaged := state.Index != git.Absent
			// A file that was staged before the command is among the edits, and one that stays staged keeps a copy.
			return holdsWork(state) && (!isStaged || file.Index == git.Absent && d.Index)
		}
		if slices.ContainsFunc(file.After(steps), isOverwritten) && (!file.Ignored || r.isPrecious(t.Root, path)) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	working, hashErr := git.Hash(r.ctx, r.env, t.Root, paths)
	for _, path := range paths {
		if working[path] != "" && working[path] != source[path] {
			lost.add(Sure(Uncommitted, forms[path], path))
		}
	}
	return errors.Join(err, hashErr)
}
