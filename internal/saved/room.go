package saved

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"sync"

	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// urgency orders the files that compete for room. The most urgent has the highest value.
type urgency uint8

const (
	atRest      urgency = iota // together they may fill half of the store
	inProgress                 // three quarters: edits, and git's small files
	namedByCall                // all of it
)

// allot decides which pending files may be copied. It returns the bytes that the store lacks
// for all that it could hold, if it dropped older versions.
//
// The most urgent files come first, and of those the smallest. So one large data set
// neither crowds out the sources nor leaves no room for history.
func (p *Project) allot(s *scan, r request) (shortfall int64) {
	var wanted []*pendingFile
	var total int64
	project := slices.DeleteFunc(slices.Concat(r.reach.Whole, p.state.Roots), func(root Name) bool {
		isAnotherCheckout := !slices.Contains(p.state.Roots, root) && !p.store.places.InProject(string(root))
		return isAnotherCheckout || p.store.IsTooWide(string(root))
	})
	device := sync.OnceValue(p.device)
	for _, file := range s.pending {
		isInProject := anyHolds(project, file.folder.path)
		switch {
		case file.part == GitObject && (file.device == device() || utils.Exists(p.contents().linkPath(Name(file.path())))):
			file.mayCopy = true // a link takes no room
		case file.part != GitObject && !isInProject && p.isSecret(file):
			file.why = Secret
		case file.seemsInGit:
			file.mayCopy = true // if it turns out to be edited, and there is room
		default:
			wanted, total = append(wanted, file), total+onDisk(file.Size)
		}
	}
	limit := p.store.Limits.MaxSize
	room, bound := p.room(total)
	s.room, s.overdraft, s.shortOf = max(0, room), max(0, -room), bound
	rank(wanted, r.reach, limit/64)
	var current int64 // of the copies that stand for files as they are now
	if p.state.Used+total > limit/2 {
		current = p.currentCopies(s)
		slices.SortFunc(wanted, func(a, b *pendingFile) int {
			return cmp.Or(cmp.Compare(b.urgency, a.urgency), cmp.Compare(a.Size, b.Size))
		})
	}
	var named, taken int64
	for _, file := range wanted {
		if file.urgency == namedByCall {
			named += onDisk(file.Size)
		}
	}
	for _, file := range wanted {
		ceiling := limit / 2
		switch {
		case file.urgency == inProgress:
			ceiling = limit / 4 * 3
		case file.urgency == atRest:
		case current+named <= limit:
			ceiling = limit
		case file.Size > limit/64:
			ceiling = 0 // the user is asked about what cannot be saved whole, and should not wait for a part of it to be copied
		}
		if file.mayCopy = current+taken+onDisk(file.Size) <= ceiling; file.mayCopy {
			taken += onDisk(file.Size)
		}
	}
	if taken < total && taken <= s.room {
		s.shortOf = TooLarge
	}
	if taken <= s.room {
		return 0
	}
	return taken - room
}

// isSecret also looks into a small file that only its owner may read, since ssh-keygen gives a key any name that it is told.
func (p *Project) isSecret(file *pendingFile) bool {
	const largestKey = 16 << 10
	if p.store.places.Secrets().Kind(file.path()) != sensitive.None {
		return true
	}
	if file.Size > largestKey || file.Mode&0o077 != 0 {
		return false
	}
	content, _ := utils.ReadFile(file.path(), largestKey) // what cannot be read is not copied either
	firstLine, _, _ := bytes.Cut(content, []byte("\n"))
	return bytes.HasPrefix(firstLine, []byte("-----BEGIN ")) && bytes.Contains(firstLine, []byte("PRIVATE KEY"))
}

// rank sets each file's urgency. A file of more than little bytes is no edit, and nor are new files that add up to more.
func rank(files []*pendingFile, reach *Reach, little int64) {
	var written int64
	for _, file := range files {
		if file.wasWritten() && file.Size <= little {
			written += onDisk(file.Size)
		}
	}
	for _, file := range files {
		concernsGit := file.inIndex != ID{} || file.part != Work && file.part != GitObject
		isEdit := file.wasWritten() && written <= little
		switch {
		case reach.names(file.path()):
			file.urgency = namedByCall
		case file.Size <= little && (concernsGit || isEdit):
			file.urgency = inProgress
		default:
			file.urgency = atRest
		}
	}
}

// wasWritten reports whether a file is known to have new content since the last scan.
func (f *pendingFile) wasWritten() bool {
	return f.isNews && (f.Size != f.old.Size || f.Modified != f.old.Modified)
}

// device returns the file system of the store. An object file on another one is copied, and so competes with other files for room.
func (p *Project) device() uint64 {
	info, err := os.Stat(p.dir)
	if err != nil {
		return 0
	}
	return sys.StatOf(info).ID.Device
}

// currentCopies adds up the copies that the manifest will still refer to after a scan.
func (p *Project) currentCopies(s *scan) (bytes int64) {
	sizes := map[ID]int64{}
	p.manifest.eachFile(func(_ string, e *entry) bool {
		if e.Held == Copied {
			sizes[e.ID] = e.Size
		}
		return false
	})
	for _, file := range s.pending {
		delete(sizes, file.old.ID)
	}
	for _, change := range s.changes {
		delete(sizes, change.Before.ID)
	}
	for _, size := range sizes {
		bytes += onDisk(size)
	}
	return bytes
}

// room returns how many bytes the store may grow by, and what sets that bound.
// It is negative on a disk with less than the space that must stay free, where dropping a little would not help.
func (p *Project) room(wanted int64) (bytes int64, bound Reason) {
	if p.failure != nil {
		if sys.IsDiskFull(p.failure) {
			return 0, NoSpace
		}
		return 0, Unwritable
	}
	limits := p.store.Limits
	// Reading every other project's state for each small edit would cost more than the edit.
	if grown := p.state.Used + wanted - p.state.CountedAt; p.state.CountedAt == 0 || grown > limits.MaxSize/1024 {
		p.state.UsedByRest, p.state.CountedAt = p.store.usedExcept(p.dir), max(1, p.state.Used)
	}
	bytes = limits.MaxSize - p.state.Used - p.state.UsedByRest - int64(p.manifest.size)
	if free, total, err := sys.DiskSpace(p.dir); err == nil && total > 0 {
		if spare := free - min(limits.MinFree, total/20); spare < bytes && spare < wanted {
			return spare, NoSpace
		} else if spare < bytes {
			bytes = spare
		}
	}
	return max(0, bytes), TooLarge
}

// IsDiskFull reports whether the store's disk has no room even for a few small files.
func (s *Store) IsDiskFull() bool {
	const fewBlocks = 64 << 10
	free, total, err := sys.DiskSpace(s.Dir)
	return err == nil && total > 0 && free < fewBlocks
}

func (s *Store) usedExcept(dir string) (bytes int64) {
	for _, other := range s.projectDirs() {
		if other != dir {
			state, _ := readState(other) // what cannot be read cannot be counted
			bytes += state.Used + fileSize(other+"/manifest")
		}
	}
	return bytes
}

// keepPending stores the pending files of a scan.
func (p *Project) keepPending(s *scan) {
	if len(s.pending) == 0 {
		return
	}
	if p.failure == nil {
		p.makeFolders()
	}
	k := &keeper{scan: s, movedSizes: map[int64]bool{}}
	for _, change := range s.changes {
		if change.Before.Held != NotHeld {
			k.movedSizes[change.Before.Size] = true
		}
	}
	used := p.state.Used
	if len(s.pending) > 100 || slices.ContainsFunc(s.pending, func(f *pendingFile) bool { return f.mayCopy && f.Size >= smallFile }) {
		// If a kill cuts a long save short, the store must not seem smaller than it is.
		for _, file := range s.pending {
			if file.mayCopy && !file.seemsInGit && file.part != GitObject {
				p.state.Used += onDisk(file.Size)
			}
		}
		p.writeState()
	}
	k.room.Store(s.room)
	k.keepAll()
	p.state.Used = used + s.room - k.room.Load()
	p.fail(k.failure)
}
