package audit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	rotateAt = 10 << 20
	kept     = 3 // rotated files, named FILE.1 (newest) to FILE.3
)

// DefaultPath returns where the log is unless -log says otherwise.
func DefaultPath(env utils.Env) (string, error) {
	dir, err := env.StateDir()
	return filepath.Join(dir, "audit.jsonl"), err
}

// Files returns the paths that the log may occupy, oldest first.
func Files(path string) []string {
	var files []string
	for age := kept; age > 0; age-- {
		files = append(files, path+"."+strconv.Itoa(age))
	}
	return append(files, path)
}

// Append adds a record, masked and cut to size. One write in append mode keeps the lines of parallel
// hooks whole; only rotation takes a lock.
func Append(path string, record Record) error {
	line := record.Line()
	size, err := sys.Append(path, line)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			size, err = sys.Append(path, line)
		}
	}
	if err != nil || size < rotateAt {
		return err
	}
	return rotate(path)
}

// rotate renames the full log. Hooks that still hold it open finish their line in the renamed file.
func rotate(path string) error {
	unlock, err := sys.TryLock(path)
	if err != nil {
		return nil // another hook is rotating it
	}
	defer unlock()
	if info, err := os.Stat(path); err != nil || info.Size() < rotateAt {
		return nil // another hook has rotated it
	}
	files := Files(path)
	for i := range kept {
		if err := os.Rename(files[i+1], files[i]); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
