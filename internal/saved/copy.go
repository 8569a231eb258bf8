package saved

import (
	"bytes"
	"context"
	"crypto/sha1" //nolint:gosec // it is how git names a blob
	"errors"
	"hash"
	"io"
	"math"
	"os"
	"strconv"
	"sync"

	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	copiesFolder = "copies" // each file is named by its ID
	linksFolder  = "links"  // each file is named by linkName

	// A smaller file is read once, into memory. A larger one is streamed, and cloned where that is possible.
	smallFile = 256 << 10
)

// relativeCopyPath returns where a project's store keeps a copy, relative to its folder.
func relativeCopyPath(id ID) string { return copiesFolder + "/" + id.String() }

// relativeLinkPath returns where a project's store links one of git's object files, relative to its folder.
func relativeLinkPath(path Name) string { return linksFolder + "/" + linkName(string(path)) }

var (
	errNoRoom = errors.New("the store has no room")
	errNoTime = errors.New("out of time")
)

// readError is a failure on the side of the user's file, and not of the store.
type readError struct{ error }

func (e readError) Unwrap() error { return e.error }

// writer puts files into a project's store, one at a time. Each gets its name only when it is whole.
type writer struct {
	contents contents
	temp     string
	keeper   *keeper
	reader   sys.SmallReader
	buffer   []byte
}

func blobHash(size int64) hash.Hash {
	digest := sha1.New() //nolint:gosec // see the import
	digest.Write(append(strconv.AppendInt([]byte("blob "), size, 10), 0))
	return digest
}

func idOf(content []byte) ID {
	digest := blobHash(int64(len(content)))
	digest.Write(content)
	return ID(digest.Sum(nil))
}

func (w *writer) tempPath() string { return w.contents.dir + "/" + copiesFolder + "/" + w.temp }

// store works out a file's ID, and copies its content unless that is held already.
func (w *writer) store(file *pendingFile) error {
	if file.Size >= smallFile {
		return w.storeLarge(file)
	}
	if w.buffer == nil {
		w.buffer = make([]byte, smallFile)
	}
	size, err := w.reader.Read(file.folder.path, file.name, w.buffer, file.Size)
	switch {
	case err != nil:
		return readError{err}
	case size == smallFile:
		return w.storeLarge(file) // it has grown since the scan
	}
	return w.storeContent(file, w.buffer[:size])
}

func (w *writer) storeContent(file *pendingFile, content []byte) error {
	file.Size, file.ID = int64(len(content)), idOf(content)
	if file.part == GitIndex {
		file.digest = indexDigest(bytes.NewReader(content))
	}
	if w.isHeld(file) {
		return nil
	}
	if err := w.makeWay(file); err != nil {
		return err
	}
	return w.finish(file, os.WriteFile(w.tempPath(), content, 0o600))
}

// isHeld sets the holding of a file whose content needs no copy.
func (w *writer) isHeld(file *pendingFile) bool {
	switch {
	case file.Size == 0:
		file.Held = Copied
	case file.digest != "" && file.digest == file.old.digest && file.old.Held == Copied:
		file.ID, file.Held = file.old.ID, Copied // an index that stages the same, and has only newer file times
	case file.ID == file.old.ID && file.old.Held != NotHeld && file.old.digest != lookAgain:
		file.Held = file.old.Held
	case file.ID == file.inIndex:
		file.Held = InGit
	default:
		if info, err := os.Lstat(w.contents.copyPath(file.ID)); err == nil && info.Size() == file.Size {
			file.Held = Copied
		}
	}
	return file.Held != NotHeld
}

// makeWay takes the room for a copy. A file may have been read only to learn whether it is held already.
func (w *writer) makeWay(file *pendingFile) error {
	if !file.mayCopy {
		return errNoRoom
	}
	return w.keeper.take(file.Size)
}

// finish names the temporary file, or removes it after the error of writing it.
func (w *writer) finish(file *pendingFile, err error) error {
	if err == nil {
		err = os.Rename(w.tempPath(), w.contents.copyPath(file.ID))
	}
	if err != nil {
		_ = os.Remove(w.tempPath())
		return err
	}
	file.Held = Copied
	return nil
}

func (w *writer) storeLarge(file *pendingFile) error {
	source, err := sys.OpenNonblocking(file.path())
	if err != nil {
		return readError{err}
	}
	defer source.Close()
	var digesting sync.WaitGroup
	if file.part == GitIndex {
		digesting.Go(func() { file.digest = indexDigest(io.NewSectionReader(source, 0, math.MaxInt64)) })
	}
	seen, err := w.identify(source, file)
	digesting.Wait()
	if err != nil {
		return readError{err}
	}
	if w.isHeld(file) {
		return nil
	}
	if err := w.makeWay(file); err != nil {
		return err
	}
	err = w.copyToTemp(source, file.Size)
	if info, statErr := source.Stat(); err == nil && (statErr != nil || sys.StatOf(info) != seen) {
		// It is being written, so the copy may not be what was hashed.
		file.stamp, file.digest, err = stamp{}, "", w.identifyTemp(file)
	}
	return w.finish(file, err)
}

// identify sets a file's size and ID from an open file, and returns its state from before the reading.
func (w *writer) identify(source *os.File, file *pendingFile) (sys.Stat, error) {
	info, err := source.Stat()
	if err != nil {
		return sys.Stat{}, err
	}
	digest := blobHash(info.Size())
	if err := copyInTime(w.keeper.scan.ctx, digest, source, info.Size()); err != nil {
		return sys.Stat{}, err
	}
	file.Size, file.ID = info.Size(), ID(digest.Sum(nil))
	return sys.StatOf(info), nil
}

func (w *writer) identifyTemp(file *pendingFile) error {
	temp, err := os.Open(w.tempPath())
	if err != nil {
		return err
	}
	defer temp.Close()
	_, err = w.identify(temp, file)
	return err
}

func (w *writer) copyToTemp(source *os.File, size int64) error {
	_ = os.Remove(w.tempPath()) // a kill may have left one
	if sys.Clone(source, w.tempPath()) == nil {
		return nil
	}
	temp, err := os.OpenFile(w.tempPath(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(copyInTime(w.keeper.scan.ctx, temp, source, size), temp.Close())
}

// copyInTime copies up to size bytes from the start of a file, and gives up when ctx ends.
func copyInTime(ctx context.Context, to io.Writer, from *os.File, size int64) error {
	const piece = 32 << 20
	_, err := from.Seek(0, io.SeekStart)
	for ; err == nil && size > 0; size -= piece {
		if ctx.Err() != nil {
			return errNoTime
		}
		_, err = io.CopyN(to, from, min(size, piece))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// link keeps one of git's object files alive. It is copied only if the store is on another file system.
func (w *writer) link(file *pendingFile) error {
	path := file.path()
	file.ID, file.stamp = objectID(file.inode, file.Size), stamp{}
	target := w.contents.linkPath(Name(path))
	if os.Link(path, target) != nil && !utils.Exists(target) {
		if !file.mayCopy {
			return errNoRoom
		}
		if err := w.copyObject(path, target, file.Size); err != nil {
			return err
		}
	}
	file.Held = Linked
	return nil
}

func (w *writer) copyObject(path, target string, size int64) error {
	source, err := sys.OpenNonblocking(path)
	if err != nil {
		return readError{err}
	}
	defer source.Close()
	if err := w.keeper.take(size); err != nil {
		return err
	}
	if err = w.copyToTemp(source, size); err == nil {
		return os.Rename(w.tempPath(), target)
	}
	_ = os.Remove(w.tempPath())
	return err
}
