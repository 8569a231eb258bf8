//go:build unix

package sys

import (
	"errors"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// DiskSpace returns the bytes that an ordinary user can still write to the file system of path, and its whole size.
func DiskSpace(path string) (free, total int64, err error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(path, &disk); err != nil {
		return 0, 0, &fs.PathError{Op: "statfs", Path: path, Err: err}
	}
	block := int64(disk.Bsize) //nolint:unconvert // its type differs between systems
	return int64(disk.Bavail) * block, int64(disk.Blocks) * block, nil
}

// IsDiskFull reports whether a write failed because the disk, or the user's quota on it, is used up.
func IsDiskFull(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }

// MapFile returns a file's content without copying it, so that only the parts which are looked at cost time.
// Neither the text nor any part of it may be used after release, and the file must not shrink meanwhile.
func MapFile(path string) (text string, release func(), err error) {
	file, err := OpenNonblocking(path)
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return "", func() {}, err
	}
	data, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return "", nil, &os.PathError{Op: "mmap", Path: path, Err: err}
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), func() { _ = unix.Munmap(data) }, nil
}
