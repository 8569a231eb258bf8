package git

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// A specialEntry is an entry of the index whose changes git status, as we run it, does not report.
type specialEntry struct {
	path, object string
	isSubmodule  bool
	hidden       Hidden
}

// specialEntries costs most repositories no query, since they have none.
func (r Repository) specialEntries(ctx context.Context, env utils.Env) ([]specialEntry, error) {
	return Cached(ctx, "special\x00"+r.Root, func() (entries []specialEntry, err error) {
		if isPlainIndex(filepath.Join(r.GitDir, "index")) {
			return nil, nil
		}
		listing, err := Query(ctx, env, r.Root, "ls-files", "--stage", "-v", "-z")
		for _, line := range fields(listing) {
			head, name, _ := strings.Cut(line, "\t")
			tag, head, _ := strings.Cut(head, " ")
			mode, head, _ := strings.Cut(head, " ")
			object, _, _ := strings.Cut(head, " ")
			entry := specialEntry{object: object, isSubmodule: mode == "160000"}
			switch tag {
			case "S", "s":
				entry.hidden = SkipWorktree
			case "h":
				entry.hidden = AssumeUnchanged
			}
			if entry.isSubmodule || entry.hidden != NotHidden {
				entry.path = filepath.Join(r.Root, name)
				entries = append(entries, entry)
			}
		}
		return entries, err
	})
}

// MayHideEdits reports whether the index may mark a file as assume-unchanged. It starts no git.
func (r Repository) MayHideEdits() bool { return !isPlainIndex(filepath.Join(r.GitDir, "index")) }

// Submodules returns the repositories that are checked out directly inside this one.
// The index decides which those are, whatever .gitmodules says.
func (r Repository) Submodules(ctx context.Context, env utils.Env) (found []Repository, err error) {
	entries, err := r.specialEntries(ctx, env)
	for _, entry := range entries {
		if !entry.isSubmodule || !utils.Exists(entry.path+"/.git") {
			continue
		}
		// A link could lead in a circle, and git enters none.
		if root, outer := utils.Resolve(entry.path), utils.Resolve(r.Root); root != outer && utils.Within(root, outer) {
			found = append(found, At(root))
		}
	}
	return slices.Compact(found), err // a conflict lists one path several times
}

// The layout of an index, from gitformat-index(5).
const (
	indexHeaderSize = 12
	entryHeadSize   = 62 // with a SHA-1
	entryModeAt     = 24
	entryFlagsAt    = 60
	flagsAboveName  = 0xc000 // assume-unchanged, and "extended", which skip-worktree needs
	nameLengthMask  = 0x0fff
)

// isPlainIndex reports whether an index certainly lists only ordinary files and links, none of them hidden.
// It reads only the commonest format, version 2 with SHA-1 in one file, and says no to any other.
func isPlainIndex(path string) bool {
	file, size, err := utils.OpenRegular(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	const longestEntry = entryHeadSize + nameLengthMask + 8
	reader := bufio.NewReaderSize(file, int(min(max(size, longestEntry), 64<<10)))
	header, err := reader.Peek(indexHeaderSize)
	if err != nil || string(header[:8]) != "DIRC\x00\x00\x00\x02" {
		return false
	}
	count, length := binary.BigEndian.Uint32(header[8:]), indexHeaderSize
	for ; count > 0; count-- {
		_, _ = reader.Discard(length) // it has been peeked at
		if length = plainEntryLength(reader); length == 0 {
			return false
		}
	}
	_, _ = reader.Discard(length)
	// A split index names its other half in its first extension, or in the one after the table of offsets.
	next, err := reader.Peek(4)
	return err == nil && string(next) != "link" && string(next) != "IEOT"
}

// plainEntryLength returns the size of the next entry, or 0 if it is no plain one.
func plainEntryLength(reader *bufio.Reader) int {
	head, err := reader.Peek(entryHeadSize)
	if err != nil {
		return 0
	}
	kind, flags := binary.BigEndian.Uint32(head[entryModeAt:])>>12, binary.BigEndian.Uint16(head[entryFlagsAt:])
	const regular, symlink = 0b1000, 0b1010
	if kind != regular && kind != symlink || flags&flagsAboveName != 0 {
		return 0
	}
	nameEnd := entryHeadSize + int(flags&nameLengthMask)
	length := (nameEnd + 8) &^ 7
	entry, err := reader.Peek(length)
	// With a longer hash these bytes are no name, and do not end where its length says.
	if err != nil || slices.Index(entry[entryHeadSize:], 0) != nameEnd-entryHeadSize {
		return 0
	}
	return length
}
