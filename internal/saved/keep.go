package saved

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Reason says why a file's content is not saved.
type Reason uint8

// The reasons.
const (
	TooLarge   Reason = iota + 1 // for the store's limit
	NoSpace                      // on the store's disk
	NoTime                       // the next call goes on where this one stopped
	Unreadable                   // by this user
	Unwritable                   // the store is
	Secret                       // a key or a credential store outside the project
)

// Unsaved is a file that could not be put back if it were lost now.
type Unsaved struct {
	Path string
	Size int64
	Part Part
	Why  Reason
}

// isWorthAskingGit reports whether reading git's index is cheaper than copying the pending files.
func (s *scan) isWorthAskingGit() bool {
	const fewFiles, fewBytes = 32, 1 << 20
	var files, bytes int64
	for _, file := range s.pending {
		if file.part == Work {
			files, bytes = files+1, bytes+file.Size
		}
	}
	return files > fewFiles || bytes > fewBytes
}

// askGit notes what the index of its repository has for each pending file. It also scans those repositories'
// .git folders, since an id can stand for a file only while the store links the objects.
func (s *scan) askGit() error {
	byWorktree := map[string]pendingByFolder{}
	for files := range byFolder(s.pending) {
		if folder, root := files[0].folder.path, files[0].folder.worktree; root != "" && files[0].part == Work {
			if byWorktree[root] == nil {
				byWorktree[root] = pendingByFolder{}
			}
			byWorktree[root][strings.TrimPrefix(join(folder, "")[len(root):], "/")] = files
		}
	}
	for root, files := range byWorktree {
		repository := git.At(root)
		commonDir := utils.Resolve(repository.CommonDir)
		borrowsObjects := utils.Exists(commonDir + "/objects/info/alternates")
		if borrowsObjects || !git.IsBare(commonDir) || !files.noteIndex(repository.GitDir+"/index") {
			continue
		}
		if !s.visited[commonDir] {
			if err := s.look([]Target{{Path: Name(commonDir)}}); err != nil {
				return err
			}
		}
	}
	return nil
}

// byFolder cuts a scan's pending files into those of each folder, which lie together and are sorted by name.
func byFolder(pending []*pendingFile) iter.Seq[[]*pendingFile] {
	return func(yield func([]*pendingFile) bool) {
		for len(pending) > 0 {
			end := 1
			for end < len(pending) && pending[end].folder == pending[0].folder {
				end++
			}
			if !yield(pending[:end]) {
				return
			}
			pending = pending[end:]
		}
	}
}

// keeper stores the content of pending files, within the room that it was given.
type keeper struct {
	scan       *scan
	room       atomic.Int64
	movedSizes map[int64]bool // of the saved files that are gone, and may have turned up under another name

	mutex   sync.Mutex
	failure error
}

// keepAll stores the files in parallel. Each file's entry then has its ID and holding.
func (k *keeper) keepAll() {
	const filesPerWorker = 16
	const maxWorkers = 8 // whatever the number of cores, since a project's first save mostly waits for the disk
	const maxBatch = 64  // neighbours share a folder, which a worker then opens only once
	files := k.scan.pending
	batch := min(1+len(files)/(maxWorkers*maxBatch), maxBatch)
	var next atomic.Int64
	work := func(number int) {
		w := writer{contents: k.scan.project.contents(), temp: "new-" + strconv.Itoa(number), keeper: k}
		defer w.reader.Close()
		for {
			end := int(next.Add(int64(batch)))
			if end-batch >= len(files) {
				return
			}
			for _, file := range files[end-batch : min(end, len(files))] {
				k.keep(&w, file)
			}
		}
	}
	var group sync.WaitGroup
	for number := 1; number < min(maxWorkers, 1+len(files)/filesPerWorker); number++ {
		group.Go(func() { work(number) })
	}
	work(0)
	group.Wait()
}

func (k *keeper) keep(w *writer, file *pendingFile) {
	isUnchanged := file.old.Kind == File && file.stamp.changed != 0 && file.stamp == file.old.stamp
	if isUnchanged {
		file.ID = file.old.ID
	}
	// A file that may not be copied is still read if the store could have its content already.
	mayBeHeld := k.movedSizes[file.Size] || file.old.Held != NotHeld && file.old.Size == file.Size
	var err error
	switch {
	case file.why == Secret:
		return
	case file.part == GitObject:
		err = w.link(file)
	case k.scan.ctx.Err() != nil:
		file.why = NoTime
	case !file.mayCopy && !mayBeHeld:
		err = errNoRoom
	default:
		err = w.store(file)
	}
	if err != nil {
		k.failed(file, err)
	}
}

func (k *keeper) failed(file *pendingFile, err error) {
	var unreadable readError
	switch {
	case errors.Is(err, errNoRoom):
		file.why = k.scan.shortOf
	case errors.Is(err, errNoTime):
		file.why = NoTime
	case errors.Is(err, fs.ErrNotExist) && errors.As(err, &unreadable):
		file.keepOldContent()
		file.stamp = stamp{} // it has just been removed, which the next scan sees
	case errors.As(err, &unreadable):
		file.keepOldContent() // as after chmod 0
		file.why = Unreadable
	default:
		if file.why = Unwritable; sys.IsDiskFull(err) {
			file.why = NoSpace
		}
		k.mutex.Lock()
		defer k.mutex.Unlock()
		k.failure = err
	}
}

// keepOldContent lets the earlier copy stand for a file that cannot be read, if its size and time are as they were.
func (f *pendingFile) keepOldContent() {
	if f.old.Kind == File && f.old.Size == f.Size && f.old.Modified == f.Modified {
		f.ID, f.Held = f.old.ID, f.old.Held
	}
}

// take uses up room for a file of some size, or reports that there is not enough.
func (k *keeper) take(size int64) error {
	if k.room.Add(-onDisk(size)) < 0 {
		k.room.Add(onDisk(size))
		return errNoRoom
	}
	return nil
}

// onDisk rounds a size up to whole blocks.
func onDisk(size int64) int64 {
	const block = 4 << 10
	return (size + block - 1) &^ (block - 1)
}

// settle turns the kept files into changes, and returns those that are not held.
func (s *scan) settle() (unsaved []Unsaved) {
	for _, file := range s.pending {
		before := file.old.Version
		if file.part == GitObject && before.Kind == File && before.ID == file.ID {
			file.Version = before // git touches an object that it would write again
		}
		if file.isNews && !before.Same(file.Version) {
			change := newChange(file.folder, file.path(), file.part, file.old, file.Version, file.ctime)
			change.ThroughLink = file.hasOtherNames && file.inode == file.old.sharedInode()
			s.changes = append(s.changes, change)
		}
		if file.Held == NotHeld && file.why != 0 {
			unsaved = append(unsaved, Unsaved{Path: file.path(), Size: file.Size, Part: file.part, Why: file.why})
		}
	}
	return unsaved
}

// makeFolders makes the folders that a keeper writes into.
func (p *Project) makeFolders() {
	for _, name := range [...]string{copiesFolder, linksFolder} {
		if err := os.Mkdir(p.path(name), 0o700); !errors.Is(err, fs.ErrExist) {
			p.fail(err)
		}
	}
}
