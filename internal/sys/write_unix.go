//go:build unix

package sys

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// Errors of [Replace].
var (
	ErrChanged        = errors.New("the file has changed since it was read")
	ErrNotReplaceable = errors.New("the file can only be written in place")
)

// WriteFile puts a new file at path in one step: a reader, or a kill, finds the old content or the new.
// A file that was there passes on its permissions; otherwise they are perm, whatever the umask.
// It is for our own files. Use [Replace] for a user's.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	return renameio.WriteFile(path, data, perm, renameio.WithTempDir(filepath.Dir(path)), renameio.IgnoreUmask())
}

// Symlink makes path a symbolic link to target in one step, whatever file or link was there.
func Symlink(target, path string) error { return renameio.Symlink(target, path) }

// Replace gives an existing regular file new content in one step, and keeps its owner, mode and extended
// attributes. The error is [ErrChanged] if the file is no longer as seen. It wraps [ErrNotReplaceable] if
// a new file cannot stand in for it: the file has hard links, is a mount point, has an owner that this
// user cannot give away, or no temporary file can be made beside it. [Overwrite] works there.
func Replace(path string, data []byte, seen Stat) error {
	if seen.Links > 1 {
		return fmt.Errorf("%w: it has hard links", ErrNotReplaceable)
	}
	err := replace(path, data, seen)
	isMountPoint := errors.Is(err, syscall.EBUSY) || errors.Is(err, syscall.EXDEV)
	if isMountPoint || IsNotWritable(err) || errors.Is(err, syscall.ENAMETOOLONG) {
		return fmt.Errorf("%w: %w", ErrNotReplaceable, err)
	}
	return err
}

func replace(path string, data []byte, seen Stat) error {
	pending, err := renameio.TempFile(filepath.Dir(path), path)
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if _, err := pending.Write(data); err != nil {
		return err
	}
	if err := pending.Chown(seen.UID, seen.GID); err != nil {
		return fmt.Errorf("%w: %w", ErrNotReplaceable, err)
	}
	copyAttributes(path, pending.Name())
	// The slow step comes before the last look at the file, so that the rename follows that at once.
	if err := errors.Join(pending.Chmod(seen.Mode), pending.Sync()); err != nil {
		return err
	}
	if now, err := os.Lstat(path); err != nil || StatOf(now) != seen {
		return ErrChanged
	}
	return swapIn(pending.Name(), path, seen)
}

// swapIn puts the file temporary in the place of path. It exchanges the two where the file system can, so
// that an edit which came after the last look is still found, and is put back.
func swapIn(temporary, path string, seen Stat) error {
	if exchange(temporary, path) != nil {
		return os.Rename(temporary, path)
	}
	if displaced, err := os.Lstat(temporary); err == nil {
		stat := StatOf(displaced)
		stat.Ctime = seen.Ctime // the exchange itself has moved it
		if stat == seen {
			return nil
		}
	}
	return errors.Join(ErrChanged, os.Rename(temporary, path))
}

// copyAttributes copies the extended attributes that this user may set. On Linux they include access control lists.
func copyAttributes(from, to string) {
	const maxSize = 64 << 10 // Linux's limit for a value, and for the list of names
	buffer := make([]byte, maxSize)
	size, err := unix.Listxattr(from, buffer)
	if err != nil {
		return
	}
	for name := range strings.SplitSeq(string(buffer[:size]), "\x00") {
		if size, err := unix.Getxattr(from, name, buffer); err == nil {
			_ = unix.Setxattr(to, name, buffer[:size], 0)
		}
	}
}

// Overwrite writes data into an existing file, which so stays the same file. It is not atomic, but comes
// close for text: one write covers all the old content, with spaces after data, and then those are cut off.
func Overwrite(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil {
		padding := bytes.Repeat([]byte(" "), max(int(info.Size())-len(data), 0))
		_, err = file.Write(slices.Concat(data, padding))
	}
	if err == nil {
		err = errors.Join(file.Truncate(int64(len(data))), file.Sync())
	}
	return errors.Join(err, file.Close())
}

// RemoveLeftovers deletes the temporary files that a killed [WriteFile] or [Replace] left beside path.
// Their names are a dot, the file's name and a long random number. No other writer of path may be at work.
func RemoveLeftovers(path string) {
	const fewestDigits = 15
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		number, ok := strings.CutPrefix(entry.Name(), "."+filepath.Base(path))
		if ok && len(number) >= fewestDigits && strings.Trim(number, "0123456789") == "" {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
