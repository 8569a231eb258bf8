package git

import "slices"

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

	committed, stashed versions
	stash              Version // what the last stash would put back
	stashedNew         bool    // it would also stage the file, which was new in the index
}

type versions uint8

func setOf(v Version) versions { return 1 << v }

// FileOf returns the state that git status has reported.
func FileOf(change Change) File {
	f := File{Path: change.Path, Head: Committed, Index: Committed, Tree: Working, Ignored: change.Ignored(), Hidden: change.Hidden != NotHidden}
	switch {
	case change.Untracked() || change.Ignored():
		f.Head, f.Index = Absent, Absent
		return f
	case change.Conflicted():
	case change.Index == 'D':
		f.Index = Absent
	case change.Tree == 'A': // git add -N
		f.Head = Absent
	case change.Index == 'A':
		f.Head, f.Index = Absent, Staged
	case change.Staged():
		f.Index = Staged
	}
	if change.Tree == 'D' {
		f.Tree = Absent
	} else if !change.Unstaged() {
		f.Tree = f.Index
	}
	return f
}

// InStash returns a stand-in for the edits in an older stash, of whatever files.
func InStash(path string) File {
	return File{Path: path, Head: Committed, Index: Committed, Tree: Committed, stash: Working, stashed: setOf(Working)}
}

// IsUnsaved reports whether a version is work that no commit and no stash holds.
func (f File) IsUnsaved(v Version) bool { return v >= Staged && (f.committed|f.stashed)&setOf(v) == 0 }

// Action is what a step does to each file that it covers.
type Action uint8

// The actions.
const (
	Add         Action = iota // git add
	AddTracked                // git add -u, git commit -a
	AddIgnored                // git add -f
	IntendToAdd               // git add -N
	Unstage                   // git reset
	Untrack                   // git rm
	Restore                   // git restore: the working file becomes the index's
	ResetHard                 // git reset --hard

	Commit      // git commit
	CommitPaths // git commit PATH, which takes the working files and leaves the rest of the index out
	CommitAside // git commit-tree: no branch has the commit yet, so it saves nothing

	Stash          // git stash
	StashUntracked // git stash -u
	StashIgnored   // git stash -a
	StashKeepIndex // git stash -k
	ApplyStash     // git stash apply
	DropStash      // git stash drop
)

// Commits reports whether the action makes a commit.
func (a Action) Commits() bool { return Commit <= a && a <= CommitAside }

// Stages reports whether the action puts working files into the index.
func (a Action) Stages() bool { return a <= AddIgnored || a == CommitPaths }

// Stashes reports whether the action makes a stash.
func (a Action) Stashes() bool { return Stash <= a && a <= StashKeepIndex }

// Step is one thing that a command does to a repository.
type Step struct {
	Action Action
	Paths  Pathspec
	// Certain says that the step has run, and on all its paths. Otherwise it may or may not have.
	Certain bool
}

// After returns each state in which the file may be once the steps have run. There are few, whatever the number of steps.
func (f File) After(steps []Step) []File {
	states := []File{f}
	for _, step := range steps {
		if !step.Paths.Matches(f.Path) {
			continue
		}
		var next []File
		if !step.Certain {
			next = slices.Clone(states)
		}
		for _, state := range states {
			if state.apply(step.Action); !slices.Contains(next, state) {
				next = append(next, state)
			}
		}
		states = next
	}
	return states
}

// MayCommit reports whether the last of the steps, a commit, may bring a version of the file into the history.
func (f File) MayCommit(steps []Step, v Version) bool {
	before, last := steps[:len(steps)-1], steps[len(steps)-1]
	if last.Action == CommitAside {
		last.Action = Commit
	}
	return last.Paths.Matches(f.Path) && slices.ContainsFunc(f.After(before), func(state File) bool {
		isNew := state.Head != v
		state.apply(last.Action)
		return isNew && state.Head == v
	})
}

func (f *File) apply(action Action) {
	tracked := f.Index != Absent
	switch action {
	case Add:
		f.stageIf(tracked || !f.Ignored)
	case AddTracked:
		f.stageIf(tracked)
	case AddIgnored:
		f.stageIf(true)
	case IntendToAdd:
		if !tracked && !f.Ignored {
			f.Index = Committed
		}
	case Unstage:
		f.Index = f.Head
	case Untrack:
		f.Index = Absent
	case Restore:
		if tracked {
			f.Tree = f.Index
		}
	case ResetHard:
		if tracked || f.Head != Absent {
			f.Index, f.Tree = f.Head, f.Head
		}
	case CommitPaths:
		if tracked || f.Head != Absent {
			f.stageIf(true)
			f.apply(Commit)
		}
	case Commit:
		f.Head = f.Index
		f.committed |= setOf(f.Index)
	case CommitAside:
	case Stash, StashUntracked, StashIgnored, StashKeepIndex:
		f.putAway(action)
	case ApplyStash:
		f.bringBack()
	case DropStash:
		f.stashed = 0
	}
}

func (f *File) stageIf(wanted bool) {
	if wanted && !f.Hidden {
		f.Index = f.Tree
	}
}

func (f *File) putAway(action Action) {
	takesUntracked := action == StashIgnored || action == StashUntracked && !f.Ignored
	if f.Hidden || f.Index == Absent && !takesUntracked {
		return
	}
	f.stashed |= setOf(f.Index) | setOf(f.Tree)
	if f.Tree != f.Head {
		f.stash, f.stashedNew = f.Tree, f.Head == Absent && f.Index != Absent
	}
	if action != StashKeepIndex {
		f.Index = f.Head
	}
	f.Tree = f.Index
}

func (f *File) bringBack() {
	if f.stash == Absent {
		return
	}
	if f.Tree = f.stash; f.stashedNew {
		f.Index = f.stash
	}
}
