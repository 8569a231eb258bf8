//go:build unix

package sys

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// IsMissing reports whether err says that a path leads nowhere, also because a part of it is no folder.
func IsMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// IsNotWritable reports whether a write failed for lack of permission, or on a read-only file system.
func IsNotWritable(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// OpenNonblocking opens a file for reading, and does not wait for a writer if it is a FIFO.
func OpenNonblocking(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// RemoveEmptyDir removes a folder that holds nothing. Unlike [os.Remove], it never removes a file.
func RemoveEmptyDir(path string) error { return syscall.Rmdir(path) }

// Append adds data to a private file in one write, which keeps the data of parallel writers apart, and
// returns the file's new size. A FIFO that nobody reads is an error, where [os.OpenFile] would hang.
func Append(path string, data []byte) (size int64, err error) {
	// An os.File would start the runtime's poller, which costs more than the write.
	const flags = syscall.O_WRONLY | syscall.O_APPEND | syscall.O_CREAT | syscall.O_NONBLOCK | syscall.O_CLOEXEC
	fd, err := syscall.Open(path, flags, 0o600)
	if err != nil {
		return 0, err
	}
	defer func() { _ = syscall.Close(fd) }()
	written, err := syscall.Write(fd, data)
	if err != nil {
		return 0, err
	}
	if written < len(data) {
		return 0, io.ErrShortWrite
	}
	var stat syscall.Stat_t
	err = syscall.Fstat(fd, &stat)
	return stat.Size, err
}

// Errors of [ReadPlain].
var (
	ErrLink     = errors.New("it is a symbolic link")
	ErrNotPlain = errors.New("it is not a regular file")
	ErrTooLarge = errors.New("it is too large")
)

// ReadPlain reads a regular file of at most limit bytes that is no link, in four system calls and without the runtime's poller.
func ReadPlain(path string, limit int64) ([]byte, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW|syscall.O_CLOEXEC, 0)
	if errors.Is(err, syscall.ELOOP) {
		return nil, ErrLink
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = syscall.Close(fd) }()
	var stat syscall.Stat_t
	switch err := syscall.Fstat(fd, &stat); {
	case err != nil:
		return nil, err
	case stat.Mode&syscall.S_IFMT != syscall.S_IFREG:
		return nil, ErrNotPlain
	case stat.Size > limit:
		return nil, ErrTooLarge
	}
	data := make([]byte, stat.Size)
	for filled := 0; filled < len(data); {
		n, err := syscall.Read(fd, data[filled:])
		if err != nil || n == 0 {
			return data[:filled], err
		}
		filled += n
	}
	return data, nil
}
