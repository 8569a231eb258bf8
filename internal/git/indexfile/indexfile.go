// Package indexfile reads git's index, .git/index, without starting git.
// The format is described in gitformat-index(5).
package indexfile

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// ErrUnsupported is the error for a damaged index, for that of a SHA-256 repository,
// and for a split index, which keeps most of its entries in another file.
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
	ID    [20]byte
	Mode  uint32
	Stage uint8 // 0, or 1 to 3 for the sides of a conflict

	AssumeUnchanged, SkipWorktree, IntentToAdd bool
}

const (
	headerSize   = 12
	fixedSize    = 62 // of an entry, up to its name or its second set of flags
	checksumSize = 20

	assumeValid  = 0x8000
	extended     = 0x4000
	nameLength   = 0x0fff
	skipWorktree = 0x4000
	intentToAdd  = 0x2000
)

// Read calls visit for each entry, in the order of their paths. After an error, forget what it was given.
func Read(data []byte, visit func(*Entry)) error {
	if len(data) < headerSize+checksumSize || string(data[:4]) != "DIRC" {
		return ErrUnsupported
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	if version < 2 || version > 4 {
		return ErrUnsupported
	}
	rest := data[headerSize : len(data)-checksumSize]
	var entry Entry
	for range count {
		size := entry.read(rest, version)
		if size == 0 {
			return ErrUnsupported
		}
		visit(&entry)
		rest = rest[size:]
	}
	return checkExtensions(rest)
}

// read fills the entry from the start of data, and returns its length there, or 0 if it is malformed.
func (e *Entry) read(data []byte, version uint32) int {
	if len(data) < fixedSize+2 {
		return 0
	}
	number := func(at int) uint32 { return binary.BigEndian.Uint32(data[at:]) }
	flags, at := binary.BigEndian.Uint16(data[60:]), fixedSize
	var moreFlags uint16
	if flags&extended != 0 {
		moreFlags, at = binary.BigEndian.Uint16(data[at:]), at+2
	}
	e.Modified, e.Size = int64(number(8))*1e9+int64(number(12)), number(36)
	e.Content = Content{
		ID: [20]byte(data[40:60]), Mode: number(24), Stage: uint8(flags >> 12 & 3),
		AssumeUnchanged: flags&assumeValid != 0, SkipWorktree: moreFlags&skipWorktree != 0, IntentToAdd: moreFlags&intentToAdd != 0,
	}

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
	e.Path = append(e.Path[:kept], data[at:at+end]...)
	size := at + end + 1
	if version < 4 {
		size = (size + 7) &^ 7
	}
	// The stated length is also what tells a SHA-256 index, whose flags stand elsewhere.
	if size > len(data) || int(flags&nameLength) != min(len(e.Path), nameLength) {
		return 0
	}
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

func checkExtensions(data []byte) error {
	for len(data) > 0 {
		if len(data) < 8 || string(data[:4]) == "link" {
			return ErrUnsupported
		}
		size := int64(binary.BigEndian.Uint32(data[4:])) + 8
		if size > int64(len(data)) {
			return ErrUnsupported
		}
		data = data[size:]
	}
	return nil
}
