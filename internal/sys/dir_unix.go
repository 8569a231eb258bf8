//go:build unix

package sys

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// Dir is an open folder. Looking files up through it spares the kernel the walk from the root,
// and spares Go the allocations of [os.Lstat], which together are most of a large scan's cost.
type Dir struct{ fd int }

// OpenDir opens a folder. It does not follow a symlink at the end of the path.
func OpenDir(path string) (Dir, error) {
	fd, err := retried(func() (int, error) {
		return unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	})
	if err != nil {
		return Dir{}, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return Dir{fd}, nil
}

// Close releases the folder.
func (d Dir) Close() { _ = unix.Close(d.fd) }

// Stat describes the folder itself.
func (d Dir) Stat() (Stat, error) {
	var raw unix.Stat_t
	err := unix.Fstat(d.fd, &raw)
	return statOfRaw(&raw), err
}

// Lstat describes an entry of the folder, and does not follow a symlink.
func (d Dir) Lstat(name string) (Stat, error) {
	var raw unix.Stat_t
	_, err := retried(func() (int, error) { return 0, unix.Fstatat(d.fd, name, &raw, unix.AT_SYMLINK_NOFOLLOW) })
	return statOfRaw(&raw), err
}

// Names lists the folder's entries in no order. It may be called once. buffer is scratch space of some kilobytes.
func (d Dir) Names(buffer []byte) (names []string, err error) {
	for {
		n, err := retried(func() (int, error) { return unix.ReadDirent(d.fd, buffer) })
		if err != nil || n == 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}

// SmallReader reads many small files, and keeps the folder of the latest one open. The zero value is ready for use.
type SmallReader struct {
	folder string // "" if none is open
	dir    Dir
}

// Close releases the open folder.
func (r *SmallReader) Close() {
	if r.folder != "" {
		r.dir.Close()
		r.folder = ""
	}
}

func (r *SmallReader) open(folder, name string) (fd int, err error) {
	if folder != r.folder {
		r.Close()
		if r.dir, err = OpenDir(folder); err == nil {
			r.folder = folder
		}
	}
	at := r.dir.fd
	if r.folder == "" {
		at, name = unix.AT_FDCWD, folder+"/"+name // a folder that cannot be listed may still be entered
	}
	const flags = unix.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_CLOEXEC
	fd, err = retried(func() (int, error) { return unix.Openat(at, name, flags|keepAccessTime, 0) })
	if errors.Is(err, unix.EPERM) { // only a file's owner may keep that time
		return retried(func() (int, error) { return unix.Openat(at, name, flags, 0) })
	}
	return fd, err
}

// Read fills buffer from the start of a file, and returns how much it holds. A result of len(buffer) means that
// the file may be longer. It makes a third of the system calls of [os.ReadFile], since it takes a read that ends
// at the expected size for the file's end. It follows no final symlink, and waits for no FIFO.
func (r *SmallReader) Read(folder, name string, buffer []byte, expected int64) (size int, err error) {
	fd, err := r.open(folder, name)
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: folder + "/" + name, Err: err}
	}
	defer unix.Close(fd)
	for size < len(buffer) {
		n, err := retried(func() (int, error) { return unix.Read(fd, buffer[size:]) })
		if err != nil {
			return 0, &fs.PathError{Op: "read", Path: folder + "/" + name, Err: err}
		}
		if size += n; n == 0 || int64(size) == expected {
			break
		}
	}
	return size, nil
}

// retried repeats a system call that a signal interrupted, as happens on network and FUSE file systems.
func retried(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err == nil || !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

//nolint:unconvert // the fields' types differ between systems
func statOfRaw(raw *unix.Stat_t) Stat {
	return Stat{
		ID:   FileID{Device: uint64(raw.Dev), Inode: uint64(raw.Ino)},
		Mode: modeOfRaw(uint32(raw.Mode)), Size: raw.Size, Links: uint64(raw.Nlink), UID: int(raw.Uid), GID: int(raw.Gid),
		Mtime: raw.Mtim.Nano(), Ctime: raw.Ctim.Nano(),
	}
}

func modeOfRaw(raw uint32) fs.FileMode {
	mode := fs.FileMode(raw & 0o777)
	switch raw & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	if raw&unix.S_ISUID != 0 {
		mode |= fs.ModeSetuid
	}
	if raw&unix.S_ISGID != 0 {
		mode |= fs.ModeSetgid
	}
	if raw&unix.S_ISVTX != 0 {
		mode |= fs.ModeSticky
	}
	return mode
}
