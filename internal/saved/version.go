package saved

import (
	"encoding/hex"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind says what stands at a path.
type Kind uint8

// The kinds.
const (
	Absent    Kind = iota
	File           // a regular file
	Link           // a symbolic link
	Folder         // its content has versions of its own
	Generated      // a folder that is left out, such as node_modules
	Ref            // a git ref, whether git keeps it in a file of its own or in packed-refs
)

// Holding says where a file's content is kept.
type Holding uint8

// The places.
const (
	NotHeld Holding = iota // it was too large or unreadable, or the store had no room
	Copied                 // in the store
	InGit                  // as an object of its repository, whose object files are Linked
	Linked                 // it is one of git's object files, and the store has a hard link to it or a copy
)

// ID names a file's content. It is the id that git gives a blob, so that one can stand for the other.
type ID [20]byte

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// MarshalText implements [encoding.TextMarshaler].
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (id *ID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return fmt.Errorf("%q is no id", text)
	}
	_, err := hex.Decode(id[:], text)
	return err
}

// Name is a path or a link's target. It may hold any bytes, which a JSON string cannot.
type Name string

// MarshalText quotes a name that JSON would change.
func (n Name) MarshalText() ([]byte, error) {
	if utf8.ValidString(string(n)) && !strings.HasPrefix(string(n), `"`) {
		return []byte(n), nil
	}
	return strconv.AppendQuote(nil, string(n)), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (n *Name) UnmarshalText(text []byte) (err error) {
	name := string(text)
	if strings.HasPrefix(name, `"`) {
		name, err = strconv.Unquote(name)
	}
	*n = Name(name)
	return err
}

// Version is the state of one path at one time. The zero value is that of a path where nothing is.
type Version struct {
	Kind     Kind        `json:"kind,omitempty"`
	Mode     fs.FileMode `json:"mode,omitempty"` // the permission bits, with setuid, setgid and sticky
	Size     int64       `json:"size,omitempty"`
	Modified int64       `json:"mtime,omitempty"` // in nanoseconds since 1970
	ID       ID          `json:"id,omitzero"`     // zero if the file could not be read
	Held     Holding     `json:"held,omitempty"`
	Target   Name        `json:"target,omitempty"` // of a Link or a Ref
}

const permissionBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// Same reports whether two versions have the same kind, mode and content.
func (v Version) Same(other Version) bool { return v.Mode == other.Mode && v.SameContent(other) }

// SameContent is [Version.Same] apart from the mode. Files that were never read count as the same if their size and time are.
func (v Version) SameContent(other Version) bool {
	switch {
	case v.Kind != other.Kind:
		return false
	case v.Kind != File:
		return v.Target == other.Target
	case v.ID == ID{} || other.ID == ID{}:
		return v.Size == other.Size && v.Modified == other.Modified
	}
	return v.ID == other.ID
}

// isUnsaved reports whether this is a file whose content the store cannot give back.
func (v Version) isUnsaved() bool { return v.Kind == File && v.Held == NotHeld }

func (v Version) isFolder() bool { return v.Kind == Folder || v.Kind == Generated }

// Change is one path's step from one version to another.
type Change struct {
	Path   Name    `json:"path"` // absolute, behind symlinks
	Part   Part    `json:"part,omitempty"`
	GitDir Name    `json:"git_dir,omitempty"` // the .git folder that it lies in, unless Part is Work
	Before Version `json:"before,omitzero"`
	After  Version `json:"after,omitzero"`

	ThroughLink bool   `json:"through_link,omitempty"` // a hard-linked file was written in place, and so under all its names
	Inode       uint64 `json:"inode,omitempty"`        // of the earlier file, if it was hard-linked

	// at is the latest time at which it can have happened, by the file system's clock.
	at int64
}

// Removed reports whether nothing is left at the path.
func (c Change) Removed() bool { return c.After.Kind == Absent }

// Added reports whether nothing was at the path before.
func (c Change) Added() bool { return c.Before.Kind == Absent }

// Verb says in a word what happened to the path.
func (c Change) Verb() string {
	switch {
	case c.Added():
		return "added"
	case c.Removed():
		return "removed"
	}
	return "changed"
}

// RefName returns the name of a ref, such as refs/heads/main.
func (c Change) RefName() string { return strings.TrimPrefix(string(c.Path), string(c.GitDir)+"/") }

// key tells a ref from the file of the same path in which git may keep it.
type key struct {
	path  Name
	isRef bool
}

func (c Change) key() key { return key{c.Path, c.Part == GitRef} }
