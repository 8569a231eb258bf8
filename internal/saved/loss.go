package saved

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/pkg/utils"
)

// How says in which way a file's content was lost.
type How uint8

// The ways.
const (
	Removed    How = iota + 1
	Emptied        // it is still there, with nothing in it
	Cut            // to a small part of its size
	Reverted       // to a version that git had
	Replaced       // by another file, which was moved onto it
	CopiedOver     // by another file that has little in common with it
	Unstaged       // the version that only git's index had
)

func (h How) String() string {
	return [...]string{"", "removed", "emptied", "cut to a small part", "reverted", "overwritten by a move", "overwritten by a copy", "dropped from git's index"}[h]
}

// LostFile is a file whose earlier content is now nowhere but in the store.
type LostFile struct {
	Change
	How How
}

// LostRef is a branch, tag or stash whose commits no ref reaches any more.
type LostRef struct {
	Name    string
	Commits int
}

// Loss is what a call has destroyed.
type Loss struct {
	Call         Call
	Files        []LostFile
	Refs         []LostRef
	Repositories []string // .git folders that were removed or damaged
	InBackground bool     // it came about after the call had returned
}

// lossOf returns nil if a call's changes are ordinary work.
func (p *Project) lossOf(ctx context.Context, call *running, changes []Change) *Loss {
	if len(changes) == 0 {
		return nil
	}
	judge := lossJudge{
		ctx: ctx, project: p, call: call, changes: changes, contents: p.contents(),
		disposable: p.store.Disposables(ctx, string(call.Root)),
	}
	loss := &Loss{Call: call.Call, Files: append(judge.lostFiles(), judge.lostStaged()...), Repositories: judge.lostRepositories()}
	loss.Refs = judge.lostRefs(loss.Repositories)

	var lost []Name
	for _, file := range loss.Files {
		lost = append(lost, file.Path)
	}
	for _, ref := range loss.Refs {
		lost = append(lost, Name(ref.Name))
	}
	for _, repository := range loss.Repositories {
		lost = append(lost, Name(repository))
	}
	if len(lost) == 0 {
		return nil
	}
	p.fail(p.appendToJournal([]line{{Seen: call.Ended, Call: &call.Call, Lost: lost}}))
	return loss
}

// lossJudge tells a call's losses from its ordinary changes.
type lossJudge struct {
	ctx        context.Context
	project    *Project
	call       *running
	changes    []Change
	contents   contents
	disposable *Disposables
	made       map[Name]Version // see madeBy
}

func (j *lossJudge) lostFiles() []LostFile {
	arrived := j.arrivals()
	var suspects []LostFile
	for _, c := range j.changes {
		hadContent := c.Part == Work && c.Before.Kind == File && c.Before.Size > 0
		if !hadContent || c.Before.SameContent(c.After) || arrived.holds(c) {
			continue
		}
		if how := j.howLost(c, arrived); how == Reverted || how != 0 && !j.isDisposable(c) {
			suspects = append(suspects, LostFile{c, how})
		}
	}
	suspects = j.withoutThoseInGit(suspects)
	suspects = slices.DeleteFunc(suspects, func(file LostFile) bool { return j.isOwnAndNamed(file.Change) || j.isByProduct(file.Change) })
	return j.withoutRenamed(j.withoutCopies(suspects), arrived)
}

// howLost returns Reverted for every other change that might be a revert. Only git can tell: see withoutThoseInGit.
func (j *lossJudge) howLost(c Change, arrived arrivals) How {
	switch {
	case c.After.Kind != File:
		return Removed
	case c.After.Size == 0:
		return Emptied
	case isCut(c.Before.Size, c.After.Size):
		return Cut
	case arrived.departed[c.After.ID]:
		return Replaced
	case anyHolds(j.call.CopiesOnto, string(c.Path)) && !j.isEditedCopy(c):
		return CopiedOver
	case j.call.EditsText:
		return 0 // taking out a line that was just added is an ordinary edit
	case !j.call.RunsGit && place.IsGenerated(utils.Relative(string(c.Path), string(j.call.Root)), true):
		return 0 // logs and build output are rewritten too often to read git's index for them
	}
	return Reverted
}

// isCut reports whether less than a quarter of a file is left. A few lines are rewritten all the time.
func isCut(sizeBefore, sizeAfter int64) bool {
	const fewLines = 256
	return sizeBefore >= fewLines && sizeAfter < sizeBefore/4
}

// isLossy reports whether a file was removed, emptied or cut.
func (c Change) isLossy() bool {
	return c.Before.Kind == File && (c.After.Size == 0 || isCut(c.Before.Size, c.After.Size))
}

// arrivals knows the files that a call has written, to recognise those that it only moved.
type arrivals struct {
	ids      map[ID]bool
	unread   map[[2]int64]bool    // the sizes and times of those that were too large to read
	names    map[string]namesakes // of added files
	paths    map[string]bool      // of added files that are not empty, each as unpacked names it
	departed map[ID]bool          // the content of removed files
}

// namesakes are the added files of one name.
type namesakes struct {
	count   int
	largest int64
}

func (j *lossJudge) arrivals() arrivals {
	a := arrivals{ids: map[ID]bool{}, unread: map[[2]int64]bool{}, names: map[string]namesakes{}, paths: map[string]bool{}, departed: map[ID]bool{}}
	for _, c := range j.changes {
		if c.Part == Work && c.Removed() && c.Before.ID != (ID{}) {
			a.departed[c.Before.ID] = true
		}
	}
	for _, c := range j.changes {
		if c.Part != Work || c.After.Kind != File {
			continue
		}
		if c.After.ID == (ID{}) {
			a.unread[[2]int64{c.After.Size, c.After.Modified}] = true
		} else {
			a.ids[c.After.ID] = true
		}
		// A file that arrived unchanged explains only its own source.
		if path := string(c.Path); c.Added() && !a.departed[c.After.ID] {
			soFar := a.names[filepath.Base(path)]
			a.names[filepath.Base(path)] = namesakes{soFar.count + 1, max(soFar.largest, c.After.Size)}
			a.paths[unpacked(path)] = a.paths[unpacked(path)] || c.After.Size > 0
		}
	}
	return a
}

// holds reports whether a file's earlier content has gone to another path, as it was or edited on the way.
func (a arrivals) holds(c Change) bool {
	if a.ids[c.Before.ID] || a.unread[[2]int64{c.Before.Size, c.Before.Modified}] {
		return true
	}
	path := string(c.Path)
	name := filepath.Base(path)
	if added := a.names[name]; c.Removed() && added.count > 0 && !isCut(c.Before.Size, added.largest) {
		a.names[name] = namesakes{added.count - 1, added.largest}
		return true
	}
	return c.Removed() && a.paths[unpacked(path)]
}

// unpacked returns a path without the extension that gzip or its like adds.
func unpacked(path string) string {
	if extension := filepath.Ext(path); utils.HasField(".gz .bz2 .xz .zst .lz .lz4 .lzma .br .Z .zip .7z .gpg .age .enc", extension) {
		return strings.TrimSuffix(path, extension)
	}
	return path
}

// isOwnAndNamed reports whether the conversation has knowingly dropped a file that it made itself.
func (j *lossJudge) isOwnAndNamed(c Change) bool {
	if !j.call.names(string(c.Path)) {
		return false
	}
	made, found := j.madeByConversation()[c.Path]
	return found && made.SameContent(c.Before)
}

func (j *lossJudge) madeByConversation() map[Name]Version {
	if j.made == nil {
		j.made = madeBy(j.project.dir, j.call.Session, j.call.ID)
	}
	return j.made
}

// madeBy returns the latest version of each file that a conversation has made, and that nobody else has edited before it did.
// The call with the id except does not count.
func madeBy(dir, session, except string) map[Name]Version {
	made := map[Name]Version{}
	lines, _ := readJournal(dir, session) // at worst the agent is told of a loss that it meant
	for _, record := range recordsOf(dir, lines) {
		if record.Session != session || record.ID == except || record.Tool == UndoTool {
			continue
		}
		isOwn := func(c Change) bool { return c.Added() || made[c.Path].SameContent(c.Before) }
		theirs := map[ID]bool{} // moving somebody's file does not make it one's own
		for _, c := range record.Changes {
			if !isOwn(c) && c.Before.ID != (ID{}) {
				theirs[c.Before.ID] = true
			}
		}
		for _, c := range record.Changes {
			if isOwn(c) && !theirs[c.After.ID] {
				made[c.Path] = c.After
			} else {
				delete(made, c.Path)
			}
		}
	}
	return made
}

// withoutCopies drops the files whose content another file of the project still has.
func (j *lossJudge) withoutCopies(files []LostFile) []LostFile {
	if len(files) == 0 {
		return nil
	}
	remains := map[ID]bool{}
	for _, file := range files {
		remains[file.Before.ID] = false
	}
	j.project.manifest.eachFile(func(folder string, e *entry) bool {
		if soFar, isLost := remains[e.ID]; isLost && !soFar && e.ID != (ID{}) {
			path := join(folder, e.name)
			remains[e.ID] = utils.Within(path, string(j.call.Root)) && fileSize(path) == e.Size
		}
		return false
	})
	return slices.DeleteFunc(files, func(file LostFile) bool { return remains[file.Before.ID] })
}
