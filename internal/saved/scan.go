package saved

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// ErrTooManyFiles ends a scan that has passed [Limits.MaxFiles].
var ErrTooManyFiles = errors.New("too many files")

var errSlowScan = errors.New("too many files to look at in time")

// Target is a path that a scan looks at.
type Target struct {
	Path    Name `json:"path"`              // absolute, behind symlinks, except for one at its end
	Shallow bool `json:"shallow,omitempty"` // of a folder, only the mode matters
}

// scan compares the disk with the manifest. It reads no file's content, and writes nothing.
type scan struct {
	ctx      context.Context
	project  *Project
	quick    bool  // in a folder whose names are as they were, pass over the files that git has
	started  int64 // in nanoseconds since 1970
	stateDir string
	files    atomic.Int64
	room     int64  // how many bytes may be copied,
	shortOf  Reason // and why no more

	overdraft int64 // how many bytes the disk lacks of those that must stay free

	mutex    sync.Mutex
	wake     sync.Cond
	queue    []folderJob
	busy     int
	err      error
	visited  map[string]bool     // the folders that were scanned whole
	listings map[string]*listing // what the manifest must become; nil for a folder that is gone
	changes  []Change
	pending  []*pendingFile
	tracked  map[string]*trackedFolders // by checkout
	gitDirs  map[string]bool            // those whose refs may have changed
}

// folderJob is one folder that waits to be scanned.
type folderJob struct {
	path     string
	stat     sys.Stat
	isNew    bool   // it was not there at the last scan, so neither was anything in it
	gitDir   string // the .git folder that it is or lies in
	worktree string // the checkout that it lies in

	// arrived is the ctime of the folder, this one or one above, that has come to stand at its path since the last scan.
	// What is moved along in a folder keeps its own ctime.
	arrived int64
}

// pendingFile is a file that differs from the manifest, or whose content is not held yet.
type pendingFile struct {
	*entry // in its new listing; keep fills in the ID and the holding
	folder *folderJob
	old    *entry
	isNews bool // otherwise it is seen for the first time, and nothing is known to have changed
	part   Part
	ctime  int64
	inode  uint64
	device uint64

	inIndex    ID // what git's index has for the path
	seemsInGit bool
	urgency    urgency
	mayCopy    bool
	why        Reason // it was not saved
}

// noEntry is the old entry of every new file, which keeps a first save small. Nothing changes it.
var noEntry entry

func (f *pendingFile) path() string { return join(f.folder.path, f.name) }

func join(folder, name string) string {
	if folder == "/" {
		return folder + name
	}
	return folder + "/" + name
}

func workers() int { return min(runtime.GOMAXPROCS(0), 8) }

func (p *Project) newScan(ctx context.Context, quick bool) *scan {
	s := &scan{
		ctx: ctx, project: p, quick: quick, started: time.Now().UnixNano(), stateDir: utils.Resolve(filepath.Dir(p.store.Dir)),
		visited: map[string]bool{}, listings: map[string]*listing{}, gitDirs: map[string]bool{},
		tracked: map[string]*trackedFolders{},
	}
	s.wake.L = &s.mutex
	return s
}

// look scans the targets, outer folders first, so that none is scanned twice.
func (s *scan) look(targets []Target) error {
	shallow := map[string]map[string]bool{} // by folder and name
	for _, target := range targets {
		folder, name := filepath.Dir(string(target.Path)), filepath.Base(string(target.Path))
		if shallow[folder] == nil {
			shallow[folder] = map[string]bool{}
		}
		soFar, seen := shallow[folder][name]
		shallow[folder][name] = target.Shallow && (soFar || !seen)
	}
	for _, folder := range slices.Sorted(maps.Keys(shallow)) {
		if !s.visited[folder] && s.err == nil {
			s.scanNames(folder, shallow[folder])
			s.drain()
		}
	}
	return s.err
}

// scanNames scans some of a folder's entries.
func (s *scan) scanNames(folder string, shallow map[string]bool) {
	f := folderScan{scan: s, job: &folderJob{path: folder, worktree: utils.RepoRoot(folder)}}
	f.job.stat.Ctime = s.started
	f.old = s.project.manifest.get(folder, nil)
	if scanned := s.listings[folder]; scanned != nil {
		f.old = *scanned
	}
	// Behind a symlink that has replaced one of its folders, a path leads to somebody else's file.
	isReal := utils.Resolve(folder) == folder
	f.lstat = func(name string) (sys.Stat, error) {
		if !isReal {
			return sys.Stat{}, fs.ErrNotExist
		}
		info, err := os.Lstat(join(folder, name))
		if err != nil {
			return sys.Stat{}, err
		}
		return sys.StatOf(info), nil
	}
	f.now = listing{stamp: f.old.stamp, complete: f.old.complete, isGitDir: f.old.isGitDir}
	f.only = shallow
	f.compare(slices.Sorted(maps.Keys(shallow)))
}

// drain scans the queued folders, and those that they queue in turn.
func (s *scan) drain() {
	if len(s.queue) == 0 {
		return
	}
	var group sync.WaitGroup
	for range workers() - 1 {
		group.Go(s.work)
	}
	s.work()
	group.Wait()
}

func (s *scan) work() {
	f := folderScan{scan: s, buffer: make([]byte, 32<<10)}
	for job := s.next(false); job != nil; job = s.next(true) {
		f.scanWhole(job)
	}
}

// next waits for a job. It returns nil once there is none left, and no worker that could find one.
func (s *scan) next(finishedOne bool) *folderJob {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if finishedOne {
		s.busy--
	}
	for len(s.queue) == 0 && s.busy > 0 {
		s.wake.Wait()
	}
	switch limit := s.project.store.Limits.MaxFiles; {
	case s.files.Load() > int64(limit):
		s.err = fmt.Errorf("%w: more than %d", ErrTooManyFiles, limit)
	case s.ctx.Err() != nil:
		s.err = errSlowScan
	}
	if s.err != nil || len(s.queue) == 0 {
		s.queue = nil
		s.wake.Broadcast()
		return nil
	}
	job := s.queue[len(s.queue)-1]
	s.queue, s.busy = s.queue[:len(s.queue)-1], s.busy+1
	s.visited[job.path] = true
	return &job
}

// stampOf returns a stamp without a time for what changed so recently that it could change again within the same
// tick of the file system's clock. It is then read again by the next scan.
func (s *scan) stampOf(stat *sys.Stat) stamp {
	tick := 20 * time.Millisecond
	if stat.Ctime%int64(time.Second) == 0 {
		tick = 2 * time.Second // FAT and HFS+ count in seconds
	}
	if stat.Ctime > s.started-int64(tick) {
		return stamp{inode: stat.ID.Inode}
	}
	return stamp{stat.Ctime, stat.ID.Inode}
}

// compareRefs finds the changes of refs, in the .git folders in which a file has changed.
func (s *scan) compareRefs() {
	for gitDir := range s.gitDirs {
		old, refs := s.project.manifest.get(refsKey(gitDir), nil), readRefs(gitDir)
		note := func(name string, before, after Version) {
			if old.complete && before != after {
				s.changes = append(s.changes, Change{
					Path: Name(gitDir + "/" + name), Part: GitRef, GitDir: Name(gitDir), Before: before, After: after, at: s.started,
				})
			}
		}
		for _, e := range old.entries {
			if _, remains := refs[e.name]; !remains {
				note(e.name, e.Version, Version{})
			}
		}
		now := &listing{complete: true}
		for _, name := range slices.Sorted(maps.Keys(refs)) {
			var before Version
			if at, found := old.find(name); found {
				before = old.entries[at].Version
			}
			after := Version{Kind: Ref, Target: Name(refs[name])}
			note(name, before, after)
			now.entries = append(now.entries, entry{name: name, Version: after})
		}
		s.listings[refsKey(gitDir)] = now
	}
	slices.SortStableFunc(s.changes, func(a, b Change) int { return strings.Compare(string(a.Path), string(b.Path)) })
}
