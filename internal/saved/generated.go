package saved

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/indexfile"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// trackedFolders tells, for one checkout, the folders in which git tracks a file.
type trackedFolders struct {
	index  stamp
	sorted func() []string // relative, each with a final slash
}

// isLeftOut reports whether a folder is generated and holds nothing that git tracks, as a committed dist/ does.
// The stamp is that of the index which says so. While it stays, so does the answer, and the index is not read.
func (s *scan) isLeftOut(path, worktree string, old *entry) (leftOut bool, decidedBy stamp) {
	if !place.IsRebuildable(path) {
		return false, stamp{}
	}
	if worktree == "" {
		return true, stamp{}
	}
	tracked := s.trackedIn(worktree)
	if old.isFolder() && old.stamp == tracked.index && old.stamp.changed != 0 {
		return old.Kind == Generated, old.stamp
	}
	return !anyStartsWith(tracked.sorted(), utils.Relative(path, worktree)+"/"), tracked.index
}

func anyStartsWith(sorted []string, prefix string) bool {
	at, _ := slices.BinarySearch(sorted, prefix)
	return at < len(sorted) && strings.HasPrefix(sorted[at], prefix)
}

func (s *scan) trackedIn(worktree string) *trackedFolders {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.tracked[worktree] == nil {
		index := git.At(worktree).GitDir + "/index"
		tracked := &trackedFolders{sorted: sync.OnceValue(func() []string { return foldersIn(index) })}
		if info, err := os.Lstat(index); err == nil {
			stat := sys.StatOf(info)
			tracked.index = s.stampOf(&stat)
		}
		s.tracked[worktree] = tracked
	}
	return s.tracked[worktree]
}

func foldersIn(index string) (folders []string) {
	eachTracked(index, func(e *indexfile.Entry) {
		folder := e.Path[:bytes.LastIndexByte(e.Path, '/')+1]
		if len(folders) == 0 || folders[len(folders)-1] != string(folder) {
			folders = append(folders, string(folder))
		}
	})
	slices.Sort(folders)
	return folders
}
