package git

import (
	"slices"
	"strings"
)

// Version says which content a file has, by where that content lay before the command.
type Version uint8

// The versions.
const (
	Absent    Version = iota
	Committed         // HEAD's, or anything else that loses nothing
	Staged            // the index's, where it differs from HEAD's
	Working           // the disk's, where it differs from the index's
)

// File is the state of one path, in the last commit, the index and the working tree.
// Git's commands only move versions between those, so a list of steps can be played through without git.
type File struct {
	Path              string
	Head, Index, Tree Version
	Ignored           bool
	Hidden            bool // git takes the working file to be as the index has it

	skipped    bool // it is marked skip-worktree
	halted     bool // the latest step has not run
	conflicted bool
	intended   bool     // git add -N has listed it, without its content
	kept       versions // in a commit, a patch or a copy

	stashes   [MaxStashes]shelf // the latest first
	autostash shelf             // what a stopped merge or rebase will put back when it ends
}

type versions uint8

func setOf(v Version) versions { return 1 << v }

// FileOf returns the state that git status has reported.
func FileOf(change Change) File {
	f := File{Path: change.Path, Head: Committed, Index: Committed, Tree: Working, Ignored: change.Ignored(), Hidden: change.Hidden != NotHidden}
	f.skipped = change.Hidden == SkipWorktree
	switch {
	case change.Untracked() || change.Ignored():
		f.Head, f.Index = Absent, Absent
		return f
	case change.Conflicted():
		f.Index, f.conflicted = Staged, true
		f.kept = setOf(Staged) // the index holds the sides of the merge
	case change.Index == 'D':
		f.Index = Absent
	case change.Tree == 'A': // git add -N
		f.Head, f.intended = Absent, true
	case change.Index == 'A':
		f.Head, f.Index = Absent, Staged
	case change.Staged():
		f.Index = Staged
	}
	if change.Conflicted() {
		return f
	}
	if change.Tree == 'D' {
		f.Tree = Absent
	} else if !change.Unstaged() {
		f.Tree = f.Index
	}
	return f
}

// Keep notes that a copy of the working file lies elsewhere. It stands for the staged version too, which is an earlier draft.
func (f *File) Keep() { f.kept |= setOf(f.Tree) | setOf(f.Index) }

// IsUnsaved reports whether a version is work that no commit, stash or copy holds.
func (f File) IsUnsaved(v Version) bool {
	return v >= Staged && f.kept&setOf(v) == 0 && !f.autostash.holds(v) && !slices.ContainsFunc(f.stashes[:], func(s shelf) bool { return s.holds(v) })
}

// IsConflicted reports whether a merge has left the file unresolved.
func (f File) IsConflicted() bool { return f.conflicted }

// IsChanged reports whether the index or the working file differs from the last commit.
func (f File) IsChanged() bool { return f.Index != f.Head || f.Tree != f.Head }

// IsTracked reports whether the index lists the file.
func (f File) IsTracked() bool { return f.Index != Absent }

// Action is what a step does to each file that it covers.
type Action uint8

// The actions.
const (
	Add           Action = iota // git add
	AddTracked                  // git add -u, git commit -a
	AddIgnored                  // git add -f
	IntendToAdd                 // git add -N
	Unstage                     // git reset
	Untrack                     // git rm
	Restore                     // git restore: the working file becomes the index's
	RestoreOther                // git restore --source
	CheckOut                    // git checkout COMMIT PATH, which leaves new files alone
	Remove                      // git rm, as it leaves the working file
	Move                        // git mv
	Clean                       // git clean
	ResetSoft                   // git reset --soft
	ResetHard                   // git reset --hard
	ResetMerge                  // git reset --merge, which leaves edits that are not staged
	ListAutostash               // a merge or a rebase is given up, and what it had stashed joins the list
	EndOperation                // a merge or a rebase puts back what it had stashed

	ExportUnstaged // git diff, into a file that lasts
	ExportStaged   // git diff --cached
	ExportAll      // git diff HEAD

	Commit      // git commit
	CommitPaths // git commit PATH, which takes the working files and leaves the rest of the index out
	CommitAside // git commit-tree: no branch has the commit yet, so it saves nothing

	Stash          // git stash
	StashUntracked // git stash -u
	StashIgnored   // git stash -a
	ApplyStash     // git stash apply
	DropStash      // git stash drop
	ClearStashes   // git stash clear
)

// Commits reports whether the action makes a commit.
func (a Action) Commits() bool { return Commit <= a && a <= CommitAside }

// Stages reports whether the action puts working files into the index.
func (a Action) Stages() bool { return a <= AddIgnored || a == CommitPaths }

// Stashes reports whether the action makes a stash.
func (a Action) Stashes() bool { return Stash <= a && a <= StashIgnored }

// Link says how a step that is not certain depends on the one before it.
type Link uint8

// The links.
const (
	Unlinked      Link = iota
	AfterPrevious      // it can only run if that one has
	WithPrevious       // both run, or neither
)

// Step is one thing that a command does to a repository.
type Step struct {
	Action Action
	Paths  Pathspec
	// Certain says that the step has run, and on all its paths. Otherwise it may or may not have.
	Certain bool
	Link    Link

	From, To string // for Move

	SparesSkipped bool // it passes over skip-worktree files, as git rm does

	KeepsIndex bool // git stash -k
	MayBeEmpty bool // there may be nothing to stash, and then git makes no entry
	Number     int  // of the stash that it applies or drops
	Pops       bool // it drops the stash that it applies

	Spares func(path string) bool // picks the files that a patch leaves out
	Target Objects                // the commit to which Unstage or ResetSoft resets, unless that is the last one
}

// After returns each state in which the file may be once the steps have run. There are few, whatever the number of steps.
func (f File) After(steps []Step) []File {
	states := []File{f}
	for _, step := range steps {
		states = step.Play(states)
	}
	return states
}

// maxStates bounds the states of one file. Only stashes that may or may not have been made lead to so many.
const maxStates = 128

// Play returns the states that a step makes of some.
func (step Step) Play(states []File) (next []File) {
	if len(states) == 1 && step.Certain && !step.Action.Stashes() && !step.Paths.Matches(states[0].Path) {
		return states
	}
	if len(states) > maxStates {
		states = withoutStashes(states)
	}
	for _, state := range states {
		cannotRun := state.halted && step.Link != Unlinked
		mustRun := step.Certain || !state.halted && step.Link == WithPrevious
		if state.halted = true; !mustRun {
			next = appendNew(next, state)
		}
		if cannotRun {
			continue
		}
		if state.halted = false; step.MayBeEmpty && !step.Takes(state) {
			next = appendNew(next, state)
		}
		switch {
		case step.Action.Stashes():
			state.putAway(step)
		case step.SparesSkipped && state.skipped:
		case step.Paths.Matches(state.Path):
			state.apply(step)
		}
		next = appendNew(next, state)
	}
	return next
}

func appendNew(states []File, state File) []File {
	if slices.Contains(states, state) {
		return states
	}
	return append(states, state)
}

// MayCommit reports whether the last of the steps, a commit, may bring a version of the file into the history.
func (f File) MayCommit(steps []Step, v Version) bool {
	before, last := steps[:len(steps)-1], steps[len(steps)-1]
	if last.Action == CommitAside {
		last.Action = Commit
	}
	return last.Paths.Matches(f.Path) && slices.ContainsFunc(f.After(before), func(state File) bool {
		isNew := state.Head != v
		state.apply(last)
		return isNew && state.Head == v
	})
}

func (f *File) apply(step Step) {
	tracked := f.Index != Absent
	switch step.Action {
	case Add:
		f.stageIf(tracked || !f.Ignored)
	case AddTracked:
		f.stageIf(tracked)
	case AddIgnored:
		f.stageIf(true)
	case IntendToAdd:
		if !tracked && !f.Ignored {
			f.Index, f.intended = Committed, true
		}
	case Unstage, ResetSoft:
		if step.Target != nil && step.Target[f.Path] == "" {
			f.Head = Absent
		} else if step.Target != nil {
			f.Head = Committed
		}
		if step.Action == Unstage {
			f.setIndex(f.Head)
		}
	case Untrack:
		f.setIndex(Absent)
	case Restore:
		if tracked && !f.conflicted {
			f.Tree = f.Index
		}
	case RestoreOther:
		if tracked {
			f.Tree = Committed
		}
	case CheckOut:
		if f.Head != Absent {
			f.reset()
		}
	case Remove:
		if tracked {
			f.Tree = Absent
		}
	case Move:
		f.Path, f.Head = step.To+strings.TrimPrefix(f.Path, step.From), Absent
	case Clean:
		if !tracked && !f.Ignored {
			f.Tree = Absent
		}
	case ResetHard:
		if tracked || f.Head != Absent {
			f.reset()
		}
	case ResetMerge:
		if f.conflicted || tracked && f.Tree == f.Index {
			f.reset()
		}
	case ExportUnstaged, ExportStaged, ExportAll:
		f.export(step)
	case CommitPaths:
		if tracked || f.Head != Absent {
			f.stageIf(true)
			f.commit()
		}
	case Commit:
		f.commit()
	case ListAutostash:
		f.push(f.autostash)
		f.autostash = shelf{}
	case EndOperation:
		f.bringBack(f.autostash)
		f.autostash = shelf{}
	case ApplyStash, DropStash, ClearStashes:
		f.useStash(step)
	case CommitAside, Stash, StashUntracked, StashIgnored:
	}
}

func (f *File) setIndex(v Version) { f.Index, f.conflicted, f.intended = v, false, false }

func (f *File) stageIf(wanted bool) {
	if wanted && !f.Hidden {
		f.setIndex(f.Tree)
	}
}

func (f *File) reset() {
	f.setIndex(f.Head)
	f.Tree = f.Head
}

func (f *File) commit() {
	if !f.intended {
		f.Head = f.Index
		f.kept |= setOf(f.Index)
	}
}

func (f *File) export(step Step) {
	switch {
	case !f.IsTracked() || f.Hidden || step.Spares(f.Path):
	case step.Action == ExportAll:
		f.Keep()
	case f.conflicted: // git prints a combined diff, which nothing can apply
	case step.Action == ExportStaged:
		f.kept |= setOf(f.Index)
	case f.Tree != f.Index:
		f.kept |= setOf(f.Tree)
	}
}
