// Package indexfile reads git's index, .git/index, without starting git.
// The format is described in gitformat-index(5).
package indexfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
)

// ErrUnsupported is the error for a damaged index, and for a split one, which keeps most of its entries in another file.
var ErrUnsupported = errors.New("git's index is damaged, or in a format that hookrail does not read")

// Entry is one staged file.
type Entry struct {
	Path []byte // relative to the working tree; valid only until the visitor returns
	Content

	// What git last saw of the working file. The size is cut to 32 bits.
	Size     uint32
	Modified int64 // in nanoseconds since 1970
}

// Content is what is staged for a path, without the file times that git only caches.
type Content struct {
	ID    ID
	Mode  uint32
	Stage uint8 // 0, or 1 to 3 for the sides of a conflict

	AssumeUnchanged, SkipWorktree, IntentToAdd bool
}

// ID names an object, by SHA-1 or by SHA-256.
type ID struct {
	bytes [sha256Size]byte
	size  uint8
}

func (id ID) String() string { return hex.EncodeToString(id.bytes[:id.size]) }

// Append adds the id's bytes to data.
func (id *ID) Append(data []byte) []byte { return append(data, id.bytes[:id.size]...) }

// SHA1 returns the id if it is of that kind.
func (id *ID) SHA1() ([sha1Size]byte, bool) { return [sha1Size]byte(id.bytes[:]), id.size == sha1Size }

const (
	headerSize = 12
	statSize   = 40 // of an entry, up to its id
	sha1Size   = 20
	sha256Size = 32

	assumeValid  = 0x8000
	extended     = 0x4000
	nameLength   = 0x0fff
	skipWorktree = 0x4000
	intentToAdd  = 0x2000
)

// Read calls visit for each entry, in the order of their paths. After an error, forget what it was given.
// It holds only a small part of the index in memory, since a large project's has tens of megabytes.
func Read(source io.Reader, visit func(*Entry)) error {
	const window = 64 << 10 // no entry is longer
	reader := bufio.NewReaderSize(source, window)
	data, _ := reader.Peek(window) // a failure leaves too little to make sense of
	if len(data) < headerSize+sha1Size || string(data[:4]) != "DIRC" {
		return ErrUnsupported
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	if version < 2 || version > 4 {
		return ErrUnsupported
	}
	// An index does not say which kind of id it has, but only one kind makes sense of its start.
	idSize, rest := sha1Size, data[headerSize:]
	if count > 0 && new(Entry).read(rest, version, sha1Size) == 0 {
		idSize = sha256Size
	}
	var entry Entry
	for range count {
		size := entry.read(rest, version, idSize)
		if size == 0 {
			_, _ = reader.Discard(len(data) - len(rest)) // they are in its buffer
			data, _ = reader.Peek(window)
			rest, size = data, entry.read(data, version, idSize)
		}
		if size == 0 {
			return ErrUnsupported
		}
		visit(&entry)
		rest = rest[size:]
	}
	_, _ = reader.Discard(len(data) - len(rest))
	return checkExtensions(reader)
}

// read fills the entry from the start of data, and returns its length there, or 0 if it is malformed or cut short.
func (e *Entry) read(data []byte, version uint32, idSize int) int {
	flagsAt := statSize + idSize
	if len(data) < flagsAt+4 {
		return 0
	}
	number := func(at int) uint32 { return binary.BigEndian.Uint32(data[at:]) }
	flags, at := binary.BigEndian.Uint16(data[flagsAt:]), flagsAt+2
	var moreFlags uint16
	if flags&extended != 0 {
		moreFlags, at = binary.BigEndian.Uint16(data[at:]), at+2
	}
	e.Modified, e.Size = int64(number(8))*1e9+int64(number(12)), number(36)
	e.Content = Content{
		ID: ID{size: uint8(idSize)}, Mode: number(24), Stage: uint8(flags >> 12 & 3),
		AssumeUnchanged: flags&assumeValid != 0, SkipWorktree: moreFlags&skipWorktree != 0, IntentToAdd: moreFlags&intentToAdd != 0,
	}
	copy(e.ID.bytes[:], data[statSize:flagsAt])

	// Version 4 stores a path as the number of bytes to drop from the previous one, and those to add.
	kept := 0
	if version == 4 {
		dropped, size := offsetNumber(data[at:])
		if size == 0 || dropped > len(e.Path) {
			return 0
		}
		kept, at = len(e.Path)-dropped, at+size
	}
	end := bytes.IndexByte(data[at:], 0)
	if end < 0 {
		return 0
	}
	size := at + end + 1
	if version < 4 {
		size = (size + 7) &^ 7
	}
	// The stated length is also what tells a SHA-256 index, whose flags stand elsewhere.
	if size > len(data) || int(flags&nameLength) != min(kept+end, nameLength) {
		return 0
	}
	e.Path = append(e.Path[:kept], data[at:at+end]...)
	return size
}

// offsetNumber reads git's own variable-length number. A size of 0 means that it is malformed.
func offsetNumber(data []byte) (value, size int) {
	const longest = 4 // no path needs more
	for i, b := range data[:min(len(data), longest)] {
		value = value<<7 | int(b&0x7f)
		if b&0x80 == 0 {
			return value, i + 1
		}
		value++
	}
	return 0, 0
}

// checkExtensions reads on to the checksum at the end of the index.
func checkExtensions(reader *bufio.Reader) error {
	const headSize = 8
	for {
		head, _ := reader.Peek(sha256Size + 1)
		switch {
		case len(head) == sha1Size || len(head) == sha256Size:
			return nil
		case len(head) < headSize || string(head[:4]) == "link":
			return ErrUnsupported
		}
		if _, err := reader.Discard(headSize + int(binary.BigEndian.Uint32(head[4:]))); err != nil {
			return ErrUnsupported
		}
	}
}
