package loss

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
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
	OnlyHidden    bool // it saves or refuses the edits that git sees, and overlooks those of assume-unchanged files
	Remerges      bool // it makes a conflict anew, also where the resolution is staged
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
	spec, exact := r.calls.Pathspec(r.call, r.at, r.pathsWithUnsetEmpty(r.call, d.Paths))
	if d.Submodules != ResetsOnlyThem && d.Submodules != DeletesOnlyThem {
		lost, err = r.discardedFiles(d, spec)
	}
	inner, innerErr := r.discardedSubmodules(d.Submodules, spec)
	if lost.add(inner); !exact && len(d.Paths) > 0 {
		lost = lost.doubtful()
	}
	return lost, errors.Join(err, innerErr)
}

// MayHideEdits reports whether a call's repository may have assume-unchanged files, or conflicts, whose edits git rm overlooks too. It starts no git.
func (j *Judge) MayHideEdits(call *facts.Call) bool {
	at, err := j.calls.Place(call)
	if err != nil || at.Root == "" || at.IsNew {
		return false
	}
	return git.At(at.Root).MayHideEdits() || git.At(at.Root).InProgress()
}

// HasAnythingToStash reports whether a call of git stash makes an entry. Only then does it reset the working tree.
func (r Repository) HasAnythingToStash() bool {
	t := r.tree(r.at.Root)
	m := r.momentOf(r.call.Scope, r.call.Number, t)
	return t.err != nil || slices.ContainsFunc(r.calls.Steps(r.call, t.Root), func(step git.Step) bool {
		return slices.ContainsFunc(r.filesOf(t), func(file *record) bool { return slices.ContainsFunc(file.After(m.steps), step.Takes) })
	})
}

// CanAbort reports whether the operation that the call aborts or skips has stopped halfway.
func (r Repository) CanAbort() bool { return git.At(r.at.Root).CanAbort(r.call.Sub()) }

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
		return inner.discardedFiles(Discard{Source: "HEAD", Index: true}, git.Pathspec{})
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
	var source git.Objects
	if d.Source != "" && d.Source != "HEAD" {
		source, err = git.Contents(r.ctx, r.env, t.Root, d.Source)
	}
	m := r.momentOf(r.call.Scope, r.call.Number, t)
	var replaced []*record
	for _, file := range r.exposed(t, m, source) {
		own := d
		own.Index = d.Index || d.Remerges && r.hasHadConflict(file)
		loses := func(state git.File) bool { return spec.Matches(state.Path) && own.loses(state, source) }
		isSpared := file.change.Hidden == git.SkipWorktree || d.ForConflicts && t.hasNoAccount && mayBeMergeResult(file.change, t.InProgress())
		isOverlooked := file.change.Hidden == git.AssumeUnchanged || r.call.Sub() == "rm" && file.change.Conflicted()
		isSpared = isSpared || d.OnlyHidden && !isOverlooked
		if !isSpared && slices.ContainsFunc(r.states(m, file), loses) && r.matters(t, file) {
			replaced = append(replaced, file)
		}
	}
	if r.call.Sub() == "merge" && d.ForConflicts {
		replaced = append(replaced, r.strandedAutostash(t, m)...)
	}
	if len(replaced) > 0 && d.Source == "HEAD" && r.call.Has("-b -B -c -C") && (&replay{Judge: r.Judge, tree: t, moment: m}).isUnborn() {
		return lost, t.err // git only renames a branch that has no commit
	}
	var shared []string
	for _, file := range replaced {
		if source[file.Path] != "" && file.isOnDisk() {
			shared = append(shared, file.Path)
		}
	}
	working, hashErr := git.Hash(r.ctx, r.env, t.Root, shared)
	for _, file := range replaced {
		if staysAsItIs := working[file.Path] != "" && working[file.Path] == source[file.Path]; !staysAsItIs {
			lost.add(file.asLoss())
		}
	}
	return lost, errors.Join(err, hashErr, t.err)
}

func (r Repository) hasHadConflict(file *record) bool {
	resolved, err := r.Git("ls-files", "-z", "--resolve-undo")
	return err != nil || file.change.Conflicted() || strings.Contains(resolved, "\t"+utils.Relative(file.Path, r.at.Root)+"\x00")
}

// strandedAutostash returns the files of a merge's autostash if git merge --abort would fail, since it forgets that stash first.
func (r Repository) strandedAutostash(t *tree, m *moment) (files []*record) {
	if !t.hasMergeAutostash {
		return nil
	}
	isBlocked := false
	for _, file := range r.filesOf(t) {
		states := r.states(m, file)
		if isBlocked = isBlocked || slices.ContainsFunc(states, git.File.BlocksAbort); slices.ContainsFunc(states, git.File.IsOnlyInAutostash) {
			files = append(files, file)
		}
	}
	if !isBlocked {
		return nil
	}
	return files
}

// exposed returns the files that a discard could reach. It lists untracked folders only if an earlier step may have staged them.
func (r Repository) exposed(t *tree, m *moment, source git.Objects) (files []*record) {
	if len(m.steps) > 0 {
		files = slices.Clone(r.filesOf(t))
	} else {
		for _, change := range t.changes {
			if !change.Untracked() && !change.Ignored() {
				files = append(files, r.recordAt(t, change.Path))
			}
		}
	}
	for path := range source {
		if len(t.covering(path)) > 0 && utils.Exists(path) {
			files = append(files, r.recordAt(t, path))
		}
	}
	return files
}

// mayBeMergeResult reports whether git may have written a change. Where it keeps no record of that, as for git am, it cannot be told from a resolution.
func mayBeMergeResult(change git.Change, inProgress bool) bool {
	return change.Conflicted() || change.Staged() && !change.Unstaged() && inProgress
}

// loses reports whether a file's work goes. source is nil where that is the last commit, or unknown.
func (d Discard) loses(file git.File, source git.Objects) bool {
	isInSource := source[file.Path] != "" || d.Source == "HEAD" && file.Head != git.Absent
	keepsNew := d.KeepsNew && (source != nil || d.Source == "HEAD")
	switch {
	case !isInSource && (!file.IsTracked() || keepsNew):
		return false
	case file.IsConflicted() && d.Source == "" && !d.Index && !d.ForConflicts:
		return false // the index has no one version to put there
	case d.KeepsUnstaged && file.Tree != file.Index && !file.IsConflicted():
		return false
	case d.Index:
		return holdsWork(file) || file.IsUnsaved(file.Index)
	}
	return holdsWork(file) && file.Tree != file.Index
}
