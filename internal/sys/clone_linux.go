package sys

import (
	"os"

	"golang.org/x/sys/unix"
)

// Clone makes the new file target share the blocks of source until either is written.
// It fails where the file system cannot do that, and then leaves nothing behind.
func Clone(source *os.File, target string) error {
	clone, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer clone.Close()
	if err = unix.IoctlFileClone(int(clone.Fd()), int(source.Fd())); err != nil {
		_ = os.Remove(target)
	}
	return err
}
