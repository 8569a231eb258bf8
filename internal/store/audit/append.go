package audit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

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
// hooks whole; only rotation takes a lock. It uses a bare descriptor, since an os.File would start
// the runtime's poller, and a FIFO that nobody reads then fails instead of hanging the hook.
func Append(path string, record Record) error {
	const mode = syscall.O_WRONLY | syscall.O_APPEND | syscall.O_CREAT | syscall.O_NONBLOCK | syscall.O_CLOEXEC
	fd, err := syscall.Open(path, mode, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			fd, err = syscall.Open(path, mode, 0o600)
		}
	}
	if err != nil {
		return err
	}
	defer func() { _ = syscall.Close(fd) }()
	if _, err := syscall.Write(fd, record.line()); err != nil {
		return err
	}
	var opened syscall.Stat_t
	if err := syscall.Fstat(fd, &opened); err != nil || opened.Size < rotateAt {
		return err
	}
	return rotate(fd, &opened, path)
}

// rotate renames the full log. Hooks that still hold it open finish their line in the renamed file.
func rotate(fd int, opened *syscall.Stat_t, path string) error {
	if err := syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil //nolint:nilerr // another hook is rotating it
	}
	var current syscall.Stat_t
	if err := syscall.Stat(path, &current); err != nil || current.Dev != opened.Dev || current.Ino != opened.Ino {
		return nil //nolint:nilerr // another hook has rotated it
	}
	files := Files(path)
	for i := range kept {
		if err := os.Rename(files[i+1], files[i]); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
