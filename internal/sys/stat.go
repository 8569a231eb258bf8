package sys

import (
	"io/fs"
	"os"
)

// FileID tells a file from every other that exists at the same time. Hard links share one.
type FileID struct{ Device, Inode uint64 }

// Stat is what the system knows about a file. Two values are equal only if the file was neither
// written nor replaced between them, as far as the resolution of the file system's clock can tell.
type Stat struct {
	ID       FileID
	Mode     fs.FileMode
	Size     int64
	Links    uint64
	UID, GID int
	Mtime    int64 // in nanoseconds since 1970; a program can set it, as cp -p does
	Ctime    int64 // in nanoseconds since 1970; every change moves it, and no program can set it
}

// IsFolder reports whether path is a folder, and not a link to one.
func IsFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// Resolves reports whether path leads to a file or folder. It follows links, as the clients do, so a dangling one does not count.
func Resolves(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
