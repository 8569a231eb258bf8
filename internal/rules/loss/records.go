package loss

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A record is one file's work before the command, with the other places that hold it.
type record struct {
	git.File
	change git.Change // the zero value for a version that only a stash has
	stash  string     // the title of a stash that holds it
}

func (r *record) isOnDisk() bool { return r.change.Path != "" }

// asLoss names the file.
func (r *record) asLoss() Loss {
	form := ModifiedFile
	switch {
	case !r.isOnDisk():
		form = Unstashed
	case r.change.Untracked():
		form = UntrackedFile
	case r.change.Ignored():
		form = IgnoredFile
	}
	lost := Sure(Uncommitted, form, r.Path)
	lost.Items[0].Unverified = r.change.Unverified
	return lost
}

// recordAt returns the record of a changed file, which may lie in an untracked or ignored folder, or nil.
func (j *Judge) recordAt(t *tree, path string) *record {
	j.readRecords(t)
	if known := t.records[path]; known != nil {
		return known
	}
	changes := t.covering(path)
	if len(changes) == 0 {
		return nil
	}
	r := &record{File: git.FileOf(changes[0]), change: changes[0]}
	for _, change := range changes {
		if change.Untracked() || change.Ignored() {
			r.File, r.change = git.FileOf(change), change
		}
	}
	if len(changes) > 1 && changes[0].Path == path { // git rm --cached has taken it out of the index
		r.Head = git.Committed
	}
	r.Path, t.records[path] = path, r
	return r
}

// readRecords finds the changes that a stash or a stopped merge could bring back.
func (j *Judge) readRecords(t *tree) {
	if t.records != nil {
		return
	}
	t.records = map[string]*record{}
	var err error
	t.stashes, err = t.Stashes(j.ctx, j.env)
	t.err = cmp.Or(t.err, err, j.matchStashes(t), j.keepStored(t))
}

func (j *Judge) matchStashes(t *tree) error {
	var changed []string
	for _, entry := range t.stashes {
		for _, file := range entry.Files {
			if len(t.covering(file.Path)) > 0 {
				changed = append(changed, file.Path)
			}
		}
	}
	working, err := git.Hash(j.ctx, j.env, t.Root, changed)
	for _, entry := range t.stashes {
		for _, file := range entry.Files {
			if r := j.recordAt(t, file.Path); r != nil && working[file.Path] == file.Object {
				r.Shelve(entry.Number, file.IsAdded)
				r.stash = entry.Title
			} else {
				t.shelved = append(t.shelved, &record{File: git.InStash(entry.Number, file), stash: entry.Title})
			}
		}
	}
	return err
}

// keepStored marks the files that are as a stopped merge has left them, or as one of its sides or the last commit has them.
func (j *Judge) keepStored(t *tree) error {
	inProgress := t.InProgress()
	var paths []string
	for _, change := range t.changes {
		isUntrackedAgain := change.Index == 'D' && utils.Exists(change.Path)
		if mayBeMergeResult(change, inProgress) || isUntrackedAgain {
			paths = append(paths, change.Path)
		}
	}
	working, err := git.Hash(j.ctx, j.env, t.Root, paths)
	for revision := range strings.FieldsSeq("AUTO_MERGE HEAD MERGE_HEAD CHERRY_PICK_HEAD REBASE_HEAD") {
		if len(paths) == 0 || err != nil {
			break
		}
		var stored git.Objects
		if stored, err = git.Contents(j.ctx, j.env, t.Root, revision); revision == "AUTO_MERGE" {
			t.hasNoAccount = stored == nil
		}
		for _, path := range paths {
			if stored != nil && working[path] == stored[path] {
				j.recordAt(t, path).Keep()
			}
		}
	}
	return err
}

// filesOf returns the records of all that differs from the last commit, and of what the stashes hold.
// An ignored or generated folder, or one with a repository, stands for its files.
func (j *Judge) filesOf(t *tree) []*record {
	if j.readRecords(t); t.all != nil {
		return t.all
	}
	for i, change := range t.changes {
		switch {
		case i > 0 && t.changes[i-1].Path == change.Path:
		case change.IsDir && change.Untracked():
			t.err = cmp.Or(t.err, j.addFolder(t, change.Path))
		default:
			t.all = append(t.all, j.recordAt(t, change.Path))
		}
	}
	t.all = append(t.all, t.shelved...)
	return t.all
}

func (j *Judge) addFolder(t *tree, dir string) error {
	return (&place.Walker{Limit: maxWalk}).Walk(j.ctx, dir, func(path string, entry fs.DirEntry) error {
		switch {
		case path != dir && len(t.at(path)) > 0: // it is a change of its own
			return skip(entry)
		case entry.IsDir() && utils.Exists(filepath.Join(path, ".git")):
			return fs.SkipDir
		case entry.IsDir() && !t.isGenerated(path):
			return nil
		}
		t.all = append(t.all, j.recordAt(t, path))
		return skip(entry)
	})
}

func (t *tree) isGenerated(path string) bool {
	return place.IsGenerated(strings.TrimPrefix(path, t.Root), true)
}

// matters reports whether anybody would miss a file. Of those that git does not track, tools make many again.
func (j *Judge) matters(t *tree, r *record) bool {
	switch {
	case r.change.Ignored():
		return j.isOnlyCopy(t, r.Path)
	case r.change.Untracked():
		return !t.isGenerated(r.Path)
	}
	return true
}
