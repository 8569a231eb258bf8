package saved

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// folderScan compares one folder at a time with its listing. Each worker has its own, and reuses its buffers.
type folderScan struct {
	scan   *scan
	buffer []byte
	names  []string

	job       *folderJob
	old, now  listing
	lstat     func(name string) (sys.Stat, error)
	only      map[string]bool // if set, the only names to look at; true for a folder that is not entered
	sameNames bool            // the folder has not gained or lost a name

	// What is handed to the scan when the folder is done.
	differs    bool
	changes    []Change
	pending    []*pendingFile
	pendingAt  []int // their places in now.entries
	subfolders []folderJob
	gone       []string
	gitDirs    []string
}

func (f *folderScan) scanWhole(job *folderJob) {
	f.job, f.old = job, f.scan.project.manifest.get(job.path, f.old.entries)
	f.now = listing{stamp: f.scan.stampOf(&job.stat), complete: true, entries: f.now.entries[:0]}
	f.sameNames = f.old.complete && f.old.stamp == stamp{job.stat.Ctime, job.stat.ID.Inode}
	if f.old.stamp.inode != job.stat.ID.Inode {
		job.arrived = max(job.arrived, job.stat.Ctime)
	}
	dir, err := sys.OpenDir(job.path)
	if err != nil {
		return // what was known of a folder that cannot be read still stands
	}
	defer dir.Close()
	names := f.names[:0]
	if f.sameNames {
		for i := range f.old.entries {
			names = append(names, f.old.entries[i].name)
		}
		f.names = names
	} else {
		if names, err = dir.Names(f.buffer); err != nil {
			return
		}
		slices.Sort(names)
	}
	has := func(name string) bool {
		_, found := slices.BinarySearch(names, name)
		return found
	}
	// One that has lost its HEAD is still a .git folder, or its objects would count as work.
	f.now.isGitDir = filepath.Base(job.path) == ".git" || f.old.isGitDir || looksLikeGitDir(has)
	if f.now.isGitDir {
		job.gitDir = job.path
	} else if has(".git") {
		job.worktree = job.path
	}
	f.differs = f.now.stamp != f.old.stamp || f.now.isGitDir != f.old.isGitDir || !f.old.complete
	f.lstat = dir.Lstat
	f.compare(names)
}

// compare walks the sorted names beside the old listing.
func (f *folderScan) compare(names []string) {
	old := f.old.entries
	passOldUntil := func(name string, toTheEnd bool) {
		for ; len(old) > 0 && (toTheEnd || old[0].name < name); old = old[1:] {
			if f.only != nil {
				f.now.entries = append(f.now.entries, old[0])
			} else {
				f.removed(f.job, &old[0])
			}
		}
	}
	for _, name := range names {
		passOldUntil(name, false)
		if len(old) > 0 && old[0].name == name {
			f.compareEntry(&old[0], true)
			old = old[1:]
		} else {
			f.compareEntry(&entry{name: name}, f.old.complete || f.job.isNew)
		}
	}
	passOldUntil("", true)
	f.scan.files.Add(int64(len(names)))
	f.finish()
}

// compareEntry looks at one name. isKnown says that old is the name's earlier state, and not for want of knowledge.
func (f *folderScan) compareEntry(old *entry, isKnown bool) {
	needsNoLook := old.Held == Linked || old.Held == InGit && f.scan.quick
	if f.sameNames && needsNoLook {
		f.now.entries = append(f.now.entries, *old)
		return
	}
	stat, err := f.lstat(old.name)
	switch {
	case err != nil && !sys.IsMissing(err):
		if isKnown {
			f.now.entries = append(f.now.entries, *old)
		}
	case err != nil || stat.Mode&fs.ModeType&^(fs.ModeDir|fs.ModeSymlink) != 0: // sockets and devices hold no work
		f.removed(f.job, old)
		if !f.now.complete {
			f.add(entry{name: old.name}) // so that a file which appears here counts as added
		}
	case stat.Mode.IsRegular() && old.matches(&stat):
		f.now.entries = append(f.now.entries, *old)
	default:
		f.compareFound(old, isKnown, &stat)
	}
}

func (e *entry) matches(stat *sys.Stat) bool {
	isUnchanged := e.stamp == stamp{stat.Ctime, stat.ID.Inode} && e.Size == stat.Size && e.Modified == stat.Mtime
	return isUnchanged && e.Kind == File && e.Held != NotHeld
}

// compareFound handles a folder, a link, or a file that may have changed.
func (f *folderScan) compareFound(old *entry, isKnown bool, stat *sys.Stat) {
	path := join(f.job.path, old.name)
	part := partIn(f.job, path, stat.Mode.IsDir())
	if part == gitNoise || old.name == undoTemp || f.isLeftAlone(path) {
		return
	}
	now := entry{name: old.name, Version: Version{Mode: stat.Mode & permissionBits}}
	isLeftOut := false
	if stat.Mode.IsDir() && part == Work {
		isLeftOut, now.stamp = f.scan.isLeftOut(path, f.job.worktree, old)
	}
	switch {
	case stat.Mode.IsRegular():
		now.Kind, now.Size, now.Modified, now.stamp = File, stat.Size, stat.Mtime, f.scan.stampOf(stat)
	case !stat.Mode.IsDir():
		target, _ := os.Readlink(path) // if it has just gone, the next scan sees that
		now.Version = Version{Kind: Link, Target: Name(target)}
	case isLeftOut:
		now.Version = Version{Kind: Generated}
	default:
		now.Kind = Folder
		isPassedOver := f.only == nil && f.scan.project.manifest.needsNoLook(path, stamp{stat.Ctime, stat.ID.Inode}, f.scan.quick)
		if !f.only[old.name] && !isPassedOver {
			f.subfolders = append(f.subfolders, folderJob{
				path: path, stat: *stat, isNew: isKnown && !old.isFolder(), gitDir: f.job.gitDir, worktree: f.job.worktree, arrived: f.job.arrived,
			})
		}
	}
	if old.Kind == Folder && now.Kind == Generated {
		f.lookLastTime(path, stat.Ctime)
	} else if old.Kind == Folder && now.Kind != Folder {
		f.removedBelow(f.job, path)
	}

	if now.Kind == File {
		file := &pendingFile{folder: f.job, old: &noEntry, isNews: isKnown, part: part, ctime: stat.Ctime, inode: stat.ID.Inode}
		now.hasOtherNames, file.device = part == Work && stat.Links > 1, stat.ID.Device
		if old.Kind != Absent {
			file.old = new(*old)
		}
		f.pending = append(f.pending, file)
		f.pendingAt = append(f.pendingAt, len(f.now.entries))
		f.add(now)
		return
	}
	if now == *old {
		f.now.entries = append(f.now.entries, now)
		return
	}
	// A folder that begins or ceases to count as generated has not changed for that.
	isReclassified := old.isFolder() && now.isFolder() && old.Kind != now.Kind
	if isKnown && !isReclassified && now.Version != old.Version {
		f.changes = append(f.changes, newChange(f.job, path, part, old, now.Version, stat.Ctime))
	}
	f.add(now)
}

func (f *folderScan) isLeftAlone(path string) bool {
	return utils.Within(path, f.scan.stateDir) || anyHolds(f.scan.project.state.Forgotten, path)
}

func (f *folderScan) add(e entry) {
	f.now.entries, f.differs = append(f.now.entries, e), true
	f.mayHaveNewRefs(f.job)
}

func (f *folderScan) mayHaveNewRefs(folder *folderJob) {
	if folder.gitDir != "" && !slices.Contains(f.gitDirs, folder.gitDir) {
		f.gitDirs = append(f.gitDirs, folder.gitDir)
	}
}

func partIn(folder *folderJob, path string, isFolder bool) Part {
	if folder.gitDir == "" {
		return Work
	}
	return partOf(path[len(folder.gitDir)+1:], isFolder)
}

func newChange(folder *folderJob, path string, part Part, old *entry, after Version, at int64) Change {
	at = max(at, folder.arrived)
	return Change{Path: Name(path), Part: part, GitDir: Name(folder.gitDir), Before: old.Version, After: after, Inode: old.sharedInode(), at: at}
}

// removed notes that an entry of folder is gone, with everything in it.
func (f *folderScan) removed(folder *folderJob, old *entry) {
	if old.Kind == Absent {
		return
	}
	path := join(folder.path, old.name)
	f.differs = true
	f.changes = append(f.changes, newChange(folder, path, partIn(folder, path, old.isFolder()), old, Version{}, f.job.stat.Ctime))
	f.mayHaveNewRefs(folder)
	if old.Kind == Folder {
		f.removedBelow(folder, path)
	}
}

// removedBelow drops the listings at and below path, and notes that their files are gone.
func (f *folderScan) removedBelow(parent *folderJob, path string) {
	l, folder := f.scan.project.manifest.get(path, nil), &folderJob{path: path, gitDir: parent.gitDir, arrived: parent.arrived}
	if l.isGitDir {
		folder.gitDir = path
	}
	f.gone = append(f.gone, path)
	for i := range l.entries {
		f.removed(folder, &l.entries[i])
	}
}

// lookLastTime drops the listings of a folder that has come to count as generated, and notes what became of
// their files. It may count so only because the one file in it that no tool made was just removed.
func (f *folderScan) lookLastTime(path string, changedAt int64) {
	l, folder := f.scan.project.manifest.get(path, nil), &folderJob{path: path}
	f.gone = append(f.gone, path)
	first := len(f.changes)
	for i := range l.entries {
		e := &l.entries[i]
		info, err := os.Lstat(join(path, e.name))
		switch {
		case sys.IsMissing(err):
			f.removed(folder, e)
		case err != nil:
		case e.Kind == Folder && info.IsDir():
			f.lookLastTime(join(path, e.name), changedAt)
		case e.Kind == File && info.Mode().IsRegular():
			now := Version{Kind: File, Mode: info.Mode() & permissionBits, Size: info.Size(), Modified: info.ModTime().UnixNano()}
			if !now.Same(e.Version) {
				f.changes = append(f.changes, newChange(folder, join(path, e.name), Work, e, now, 0))
			}
		}
	}
	for i := first; i < len(f.changes); i++ {
		f.changes[i].at = changedAt
	}
}

// finish hands what was found to the scan.
func (f *folderScan) finish() {
	if !f.differs && len(f.subfolders) == 0 {
		return
	}
	s := f.scan
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if f.differs {
		now := f.now
		now.entries = slices.Clone(now.entries)
		for i, file := range f.pending {
			file.entry = &now.entries[f.pendingAt[i]]
		}
		s.listings[f.job.path] = &now
	}
	for _, path := range f.gone {
		s.listings[path] = nil
	}
	for _, gitDir := range f.gitDirs {
		s.gitDirs[gitDir] = true
	}
	s.changes, s.pending, s.queue = append(s.changes, f.changes...), append(s.pending, f.pending...), append(s.queue, f.subfolders...)
	if len(f.subfolders) > 0 {
		s.wake.Broadcast()
	}
	f.changes, f.pending, f.pendingAt = f.changes[:0], f.pending[:0], f.pendingAt[:0]
	f.subfolders, f.gone, f.gitDirs, f.differs = f.subfolders[:0], f.gone[:0], f.gitDirs[:0], false
}
