package saved

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// FolderName is the name of the store inside hookrail's state folder.
const FolderName = "saved"

const formatVersion = 1

// Limits bound the store.
type Limits struct {
	MaxSize  int64         `json:"max_size"`  // in bytes, of all projects together
	MaxAge   time.Duration `json:"max_age"`   // of a change
	MinFree  int64         `json:"min_free"`  // the bytes that stay free on the store's disk, or a twentieth of a smaller one
	MaxFiles int           `json:"max_files"` // in one scan
}

// DefaultLimits returns the limits of a work-save without flags.
func DefaultLimits() Limits {
	return Limits{MaxSize: 2 << 30, MaxAge: 14 * 24 * time.Hour, MinFree: 500 << 20, MaxFiles: 1_000_000}
}

// Store is the saved work of all of a user's projects.
type Store struct {
	Dir    string
	Limits Limits
	places *place.Map
	env    utils.Env
}

// Open returns the user's store, without touching the disk.
func Open(env utils.Env, limits Limits, places *place.Map) (*Store, error) {
	dir, err := env.StateDir()
	return &Store{Dir: filepath.Join(dir, FolderName), Limits: limits, places: places, env: env}, err
}

// Project is the store of one project, which is a repository with all its worktrees, or a plain folder.
// It is locked until it is closed.
type Project struct {
	store    *Store
	dir      string
	state    projectState
	manifest *manifest
	unlock   func()

	// failure is the first thing that could not be written. Scans go on without writing,
	// so that a call can still be asked about.
	failure error

	// unrecorded says why the journal lacks changes that a scan has found. From then on the manifest and the state
	// stay on disk as they are, as after a kill, so that a later scan finds the same changes and the same calls.
	unrecorded error
}

// Project opens the store of the project in a folder, and makes it if it is new.
// If the store cannot be written, or stays locked for half of the time that is left, the result still works,
// so that a call can be asked about. [Report.Failure] then says why nothing is kept.
func (s *Store) Project(ctx context.Context, folder string) *Project {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	dir := s.projectDir(folder)
	p, err := s.lock(dir, func() (func(), error) {
		if info, err := os.Lstat(dir); err == nil && info.Mode().IsRegular() {
			_ = os.Remove(dir) // it was locked at the moment when it expired, which made a file
		}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
		return sys.Lock(ctx, dir)
	})
	if err != nil {
		p = s.outOfOrder(err)
	}
	p.state.Name = Name(folder)
	return p
}

// outOfOrder returns a project that holds nothing and can keep nothing. Its scans find what only git could give back.
func (s *Store) outOfOrder(why error) *Project {
	const nowhere = os.DevNull // nothing can be found or made below it
	return &Project{store: s, dir: nowhere, manifest: loadManifest(""), unlock: func() {}, failure: why}
}

func (s *Store) projectDir(folder string) string {
	return filepath.Join(s.Dir, "projects", state.Key(folder))
}

// existing opens a project's store by its own folder.
func (s *Store) existing(ctx context.Context, dir string) (*Project, error) {
	return s.lock(dir, func() (func(), error) {
		if !sys.IsFolder(dir) {
			return nil, fs.ErrNotExist // locking would make a file there
		}
		return sys.Lock(ctx, dir)
	})
}

func (s *Store) lock(dir string, take func() (unlock func(), err error)) (*Project, error) {
	unlock, err := take()
	if err == nil && !sys.IsFolder(dir) {
		unlock() // it expired, and was removed while we waited
		unlock, err = take()
	}
	if err != nil {
		return nil, err
	}
	p := &Project{store: s, dir: dir, unlock: unlock}
	if p.state, err = readState(dir); err != nil {
		unlock()
		return nil, err
	}
	p.manifest = loadManifest(p.path("manifest"))
	return p, nil
}

// Close releases the project for other calls.
func (p *Project) Close() {
	p.manifest.release()
	p.unlock()
}

func (p *Project) path(name string) string { return p.dir + "/" + name }

func (p *Project) fail(err error) {
	if p.failure == nil {
		p.failure = err
	}
}

// projectDirs lists the folders of all projects' stores.
func (s *Store) projectDirs() (dirs []string) {
	parent := filepath.Join(s.Dir, "projects")
	entries, _ := os.ReadDir(parent) // a store that is not there yet has none
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(parent, entry.Name()))
		}
	}
	return dirs
}

// IsTooWide reports whether a folder is too much to be saved as a whole: a home, a system folder or the temp folder.
func (s *Store) IsTooWide(folder string) bool {
	return s.places.IsVital(folder) || s.places.IsTempRoot(folder)
}

func anyHolds(folders []Name, path string) bool {
	return slices.ContainsFunc(folders, func(folder Name) bool { return utils.Within(path, string(folder)) })
}

// fileSize returns 0 for a file that is not there.
func fileSize(path string) int64 {
	info, err := os.Lstat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
