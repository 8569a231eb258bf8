package sys

import (
	"os"

	"golang.org/x/sys/unix"
)

// Clone makes the new file target share the blocks of source until either is written.
// It fails where the file system cannot do that, and then leaves nothing behind.
func Clone(source *os.File, target string) error {
	if err := unix.Fclonefileat(int(source.Fd()), unix.AT_FDCWD, target, unix.CLONE_NOOWNERCOPY); err != nil {
		return err
	}
	return os.Chmod(target, 0o600)
}
