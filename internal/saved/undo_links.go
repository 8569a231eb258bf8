package saved

import (
	"os"
	"path/filepath"

	"github.com/hookrail/hookrail/internal/sys"
)

// linkedFile is a file that had several names. An inode alone would not tell it, since the system gives each out again.
type linkedFile struct {
	inode    uint64
	id       ID
	modified int64
}

// relink makes the restored names of a hard-linked file one file again, together with those of its names that are left.
// Each has its content by now, so a name that cannot be linked stays a copy.
func (r *restorer) relink(steps []Step) {
	restored := map[linkedFile][]Step{}
	for _, step := range steps {
		if file := (linkedFile{step.Inode, step.After.ID, step.After.Modified}); step.Inode != 0 && !step.ThroughLink && step.movedFrom == "" {
			restored[file] = append(restored[file], step)
		}
	}
	if len(restored) == 0 || r.err != nil {
		return
	}
	left := map[linkedFile]string{}
	r.plan.project.manifest.eachFile(func(folder string, e *entry) bool {
		file, path := linkedFile{e.stamp.inode, e.ID, e.Modified}, join(folder, e.name)
		if len(restored[file]) > 0 && isStill(path, file, restored[file][0].After) {
			left[file] = path
		}
		return false
	})
	for file, steps := range restored {
		source, isLeft := left[file]
		if !isLeft {
			source, steps = string(steps[0].Path), steps[1:]
		}
		for _, step := range steps {
			temp := filepath.Dir(string(step.Path)) + "/" + undoTemp
			if os.Link(source, temp) == nil {
				_ = os.Rename(temp, string(step.Path))
				_ = os.Remove(temp) // a rename between two names of one file leaves both
			}
		}
	}
}

// isStill reports whether the file at a path is as it was.
func isStill(path string, file linkedFile, was Version) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return false
	}
	stat := sys.StatOf(info)
	return stat.ID.Inode == file.inode && stat.Mtime == file.modified && stat.Size == was.Size && stat.Mode == was.Mode
}
