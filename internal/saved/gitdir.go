package saved

import (
	"encoding/binary"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Part says what a path is to git. It decides how the path is kept, shown and put back.
type Part uint8

// The parts.
const (
	Work      Part = iota // anything outside a .git folder
	GitState              // HEAD, config, hooks, the list of stashes, a merge or rebase in progress
	GitIndex              // put back entry by entry
	GitRef                // a branch, tag or other ref; put back through git
	GitObject             // an object file; never removed by an undo
	GitDetail             // reflogs, the files that hold refs, and the like; put back only with the whole repository
	gitNoise              // locks and caches, which are not saved
)

// partOf classifies a path by what follows its .git folder.
func partOf(inGitDir string, isFolder bool) Part {
	top, below, _ := strings.Cut(inGitDir, "/")
	switch {
	case strings.HasSuffix(inGitDir, ".lock") || utils.HasField("gc.pid gc.log fsmonitor--daemon", top):
		return gitNoise
	case inGitDir == "index":
		return GitIndex
	case top == "objects" && below != "":
		return partOfObject(below, isFolder)
	case strings.HasPrefix(inGitDir, "lfs/objects/"):
		return GitObject
	case inGitDir == "lfs/tmp":
		return gitNoise
	case inGitDir == "refs" || inGitDir == stashList:
		return GitState
	case utils.HasField("refs packed-refs logs lfs rr-cache ORIG_HEAD FETCH_HEAD COMMIT_EDITMSG AUTO_MERGE", top), inGitDir == "info/refs":
		return GitDetail
	}
	return GitState
}

func partOfObject(inObjects string, isFolder bool) Part {
	folder, name, _ := strings.Cut(inObjects, "/")
	isLoose := len(folder) == 2 && !strings.HasPrefix(name, "tmp")
	isPack := folder == "pack" && strings.HasPrefix(name, "pack-") && utils.HasField(".pack .idx .promisor .mtimes", filepath.Ext(name))
	switch {
	case inObjects == "info/alternates":
		return GitState
	case isFolder && utils.HasField("info pack", inObjects):
		return GitDetail
	case isLoose || isPack:
		return GitObject
	}
	return gitNoise
}

// linkName returns the name under which the store links an object file. git names each by its content.
func linkName(path string) string {
	dir, name := filepath.Split(path)
	if strings.HasPrefix(name, "pack-") {
		return name
	}
	return filepath.Base(dir) + name
}

// objectID stands for an object file's content, which is never read. git does not write into such a file,
// so other content means another inode or size.
func objectID(inode uint64, size int64) (id ID) {
	binary.LittleEndian.PutUint64(id[:], inode)
	binary.LittleEndian.PutUint64(id[8:], uint64(size))
	return id
}

// looksLikeGitDir recognises a bare repository, a submodule's records or a worktree's among sorted names.
func looksLikeGitDir(has func(name string) bool) bool {
	hasOwnObjects := has("objects") && has("refs") && has("config")
	return has("HEAD") && (hasOwnObjects || has("commondir"))
}

// readRefs returns the refs that a .git folder holds, each with its object id or "ref: TARGET".
func readRefs(gitDir string) map[string]string {
	const maxPacked, maxLoose = 1 << 30, 4 << 10
	refs := map[string]string{}
	// Loose refs come first: git writes packed-refs before it removes them, so none is missed while it packs.
	_ = filepath.WalkDir(gitDir+"/refs", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasSuffix(path, ".lock") {
			if value, err := utils.ReadFile(path, maxLoose); err == nil {
				refs[path[len(gitDir)+1:]] = strings.TrimSpace(string(value))
			}
		}
		return nil
	})
	packed, _ := utils.ReadFile(gitDir+"/packed-refs", maxPacked)
	for line := range strings.Lines(string(packed)) {
		value, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if _, isLoose := refs[name]; !isLoose && strings.HasPrefix(name, "refs/") {
			refs[name] = value
		}
	}
	return refs
}

// repackedBy returns the .git folders that have gained a pack, as after git gc.
func repackedBy(changes []Change) map[Name]bool {
	repacked := map[Name]bool{}
	for _, c := range changes {
		if c.Part == GitObject && c.Added() && strings.HasPrefix(filepath.Base(string(c.Path)), "pack-") {
			repacked[c.GitDir] = true
		}
	}
	return repacked
}
