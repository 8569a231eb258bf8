// Package formatqueue holds the files that file-format -defer will format when the agent stops.
// stop-gate waits for the queue to empty, so that its checks see formatted files.
package formatqueue

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/utils"
)

const folderName = "format-queue"

type entry struct {
	Path string `json:"path"`
}

// Queue is the files of one conversation that wait for one instance of file-format.
type Queue struct {
	folder state.Folder
	prefix string // of its records' names
}

// Open returns a queue, without touching the disk. The instance is known by its flags.
func Open(env utils.Env, session string, flags []string) (Queue, error) {
	folder, err := state.Open(env, folderName)
	return Queue{folder, state.Key(session) + "-" + state.Key(flags...) + "-"}, err
}

// Pending reports whether files of a conversation wait for any instance.
func Pending(env utils.Env, session string) bool {
	folder, err := state.Open(env, folderName)
	return err == nil && len(folder.Names(state.Key(session))) > 0
}

// Add puts a file in the queue, unless it is there already.
func (q Queue) Add(path string) error {
	name := q.prefix + state.Key(path)
	if q.folder.Fresh(name, state.Stale) {
		return nil
	}
	return state.Write(q.folder, name, entry{path})
}

// Paths returns the files in the queue, sorted.
func (q Queue) Paths() []string {
	var paths []string
	for _, name := range q.folder.Names(q.prefix) {
		if queued, _ := state.Read[entry](q.folder, name); queued.Path != "" {
			paths = append(paths, queued.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Remove takes files out of the queue, and with them what ended conversations left behind.
func (q Queue) Remove(paths []string) error {
	for _, path := range paths {
		if err := os.Remove(q.folder.Path(q.prefix + state.Key(path))); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if len(paths) > 0 {
		q.folder.Prune(state.Stale)
	}
	return nil
}
