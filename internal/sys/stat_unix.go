//go:build unix

package sys

import (
	"io/fs"
	"os"
	"syscall"
)

// StatOf returns all that the result of [os.Stat] or [os.Lstat] says, with no further system call.
func StatOf(info fs.FileInfo) Stat {
	stat := Stat{Mode: info.Mode(), Size: info.Size(), Mtime: info.ModTime().UnixNano(), UID: -1, GID: -1}
	if raw, ok := info.Sys().(*syscall.Stat_t); ok {
		stat.ID = FileID{Device: uint64(raw.Dev), Inode: raw.Ino} //nolint:unconvert,gosec // the type depends on the system
		stat.Links = uint64(raw.Nlink)                            //nolint:unconvert // the type depends on the system
		stat.UID, stat.GID = int(raw.Uid), int(raw.Gid)
		stat.Ctime = ctime(raw)
	}
	return stat
}

// IsOwn reports whether a file belongs to the user who runs this process.
func IsOwn(info fs.FileInfo) bool { return StatOf(info).UID == os.Getuid() }
