package git

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// MaxStashes is the number of the latest stashes whose content is followed.
const MaxStashes = 4

// Autostash is the number that stands for the stash of a stopped merge or rebase, which is not in the list.
const Autostash = -1

// A shelf is what one stash holds of a file.
type shelf struct {
	index, tree Version
	isAdded     bool // the file was new in the index, and applying the stash stages it again
}

func (s shelf) holds(v Version) bool { return v == s.index || v == s.tree }

// Shelve notes that a stash holds the working file as it is now.
func (f *File) Shelve(number int, isAdded bool) {
	s := shelf{index: f.Index, tree: f.Tree, isAdded: isAdded}
	if number == Autostash {
		f.autostash = s
	} else {
		f.stashes[number] = s
	}
}

// InStash returns the state of a file's version that lies in a stash, and not on the disk.
func InStash(number int, stashed StashedFile) File {
	f := File{Path: stashed.Path, Tree: Working}
	f.Shelve(number, stashed.IsAdded)
	if f.Tree = Absent; !stashed.IsAdded && !stashed.IsUntracked {
		f.Head, f.Index, f.Tree = Committed, Committed, Committed
	}
	return f
}

// Takes reports whether a stash has something to save of a file.
func (step Step) Takes(f File) bool {
	switch {
	case f.Hidden || !step.Paths.Matches(f.Path):
		return false
	case f.IsTracked() || f.Head != Absent:
		return f.IsChanged()
	}
	return f.Tree != Absent && (step.Action == StashIgnored || step.Action == StashUntracked && !f.Ignored)
}

// BlocksStash reports whether git stash refuses to run because of the file.
func (f File) BlocksStash() bool { return f.conflicted || f.intended }

// BlocksAbort reports whether git reset --merge refuses to run because of the file.
func (f File) BlocksAbort() bool {
	isStaged := f.Index != f.Head && !f.conflicted
	return f.intended || isStaged && f.Tree != f.Index && f.Tree != Absent
}

// IsOnlyInAutostash reports whether a stopped merge or rebase holds the last copy of the file's work.
func (f File) IsOnlyInAutostash() bool {
	v := f.autostash.tree
	f.autostash = shelf{}
	return f.IsUnsaved(v) && v != f.Tree
}

// LostWith reports whether a step that drops stashes takes the last copy of the file's work.
func (f File) LostWith(step Step) bool {
	after := f
	after.useStash(step)
	return slices.ContainsFunc(f.stashes[:], func(s shelf) bool {
		v := s.tree
		if v == Absent {
			v = s.index
		}
		return after.IsUnsaved(v) && v != after.Tree && v != after.Index
	})
}

func (f *File) putAway(step Step) {
	var s shelf
	if step.Takes(*f) {
		s = shelf{index: f.Index, tree: f.Tree, isAdded: f.Head == Absent && f.IsTracked()}
		if step.KeepsIndex {
			f.Tree = f.Index
		} else {
			f.reset()
		}
	} else if f.Index >= Staged { // a stash of some paths still records the whole index
		s = shelf{index: f.Index, tree: f.Index, isAdded: f.Head == Absent}
	}
	f.push(s)
}

func (f *File) push(s shelf) {
	oldest := f.stashes[MaxStashes-1]
	f.kept |= setOf(oldest.index) | setOf(oldest.tree)
	copy(f.stashes[1:], f.stashes[:])
	f.stashes[0] = s
}

func (f *File) useStash(step Step) {
	if step.Action == ClearStashes {
		f.stashes = [MaxStashes]shelf{}
		return
	}
	if step.Number >= MaxStashes {
		return
	}
	if step.Action == ApplyStash {
		f.bringBack(f.stashes[step.Number])
	}
	if step.Action == DropStash || step.Pops {
		copy(f.stashes[step.Number:], f.stashes[step.Number+1:])
		f.stashes[MaxStashes-1] = shelf{}
	}
}

func (f *File) bringBack(s shelf) {
	if s.tree < Staged || s.tree < f.Tree {
		return
	}
	if f.Tree = s.tree; s.isAdded {
		f.setIndex(s.tree)
	}
}

// withoutStashes takes the worst of many states: all that was stashed is back, and no stash is left.
func withoutStashes(states []File) (fewer []File) {
	for _, state := range states {
		stashes := state.stashes
		state.stashes = [MaxStashes]shelf{}
		fewer = appendNew(fewer, state)
		for _, s := range stashes {
			back := state
			back.bringBack(s)
			fewer = appendNew(fewer, back)
		}
	}
	return fewer
}

// StashEntry is one stash that exists before the command.
type StashEntry struct {
	Number int    // or [Autostash]
	Title  string // as git stash list prints it
	Files  []StashedFile
}

// StashedFile is one path that a stash changes.
type StashedFile struct {
	Path                 string
	Object               string // "" if the stash deletes the file
	IsAdded, IsUntracked bool
}

// Stashes returns the list of stashes, and then any autostash. Only the first [MaxStashes] of the list come with their files.
func (r Repository) Stashes(ctx context.Context, env utils.Env) (entries []StashEntry, err error) {
	listing := ""
	if utils.Exists(r.CommonDir+"/logs/refs/stash") || utils.Exists(r.CommonDir+"/reftable") {
		listing, err = Query(ctx, env, r.Root, "log", "--walk-reflogs", "--ignore-missing", "--format=%H %s", "refs/stash", "--")
	}
	for line := range strings.Lines(listing) {
		commit, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		entry := StashEntry{Number: len(entries), Title: "stash@{" + strconv.Itoa(len(entries)) + "} " + subject}
		if entry.Number < MaxStashes && err == nil {
			entry.Files, err = r.stashedFiles(ctx, env, commit)
		}
		entries = append(entries, entry)
	}
	for name := range strings.FieldsSeq("MERGE_AUTOSTASH rebase-merge/autostash rebase-apply/autostash") {
		if commit, missing := utils.ReadFile(filepath.Join(r.GitDir, name), maxPointerSize); missing == nil {
			files, filesErr := r.stashedFiles(ctx, env, strings.TrimSpace(string(commit)))
			return append(entries, StashEntry{Number: Autostash, Files: files}), errors.Join(err, filesErr)
		}
	}
	return entries, err
}

func (r Repository) stashedFiles(ctx context.Context, env utils.Env, commit string) (files []StashedFile, err error) {
	listing, err := Query(ctx, env, r.Root, "log", "-1", "--first-parent", "-m", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative",
		"--format=%P", "--end-of-options", commit, "--")
	header, raw, _ := strings.Cut(listing, "\x00")
	for _, change := range ParseRaw(raw) {
		files = append(files, StashedFile{Path: filepath.Join(r.Root, change.Path), Object: change.Object, IsAdded: change.IsAdded})
	}
	if parents := strings.Fields(header); len(parents) == 3 && err == nil {
		var untracked Objects
		untracked, err = Contents(ctx, env, r.Root, parents[2])
		for path, object := range untracked {
			files = append(files, StashedFile{Path: path, Object: object, IsUntracked: true})
		}
	}
	return files, err
}
