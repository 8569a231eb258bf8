package saved

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // it tells versions apart as git does, and protects nothing
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git/indexfile"
	"github.com/hookrail/hookrail/pkg/utils"
)

// readIndex visits the entries of one of git's index files, or of the store's copy of one.
func readIndex(path string, visit func(*indexfile.Entry)) error {
	file, _, err := utils.OpenRegular(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return indexfile.Read(file, visit)
}

// findInIndex visits the entries of some paths, which must be sorted. Since the index is too, it needs no look-up for the others.
func findInIndex(index string, paths []string, visit func(*indexfile.Entry)) error {
	return readIndex(index, func(e *indexfile.Entry) {
		for len(paths) > 0 && paths[0] < string(e.Path) {
			paths = paths[1:]
		}
		if len(paths) > 0 && paths[0] == string(e.Path) {
			visit(e)
		}
	})
}

// eachTracked visits an index's entries. Of a split index it may also visit some that are no longer tracked.
func eachTracked(index string, visit func(*indexfile.Entry)) {
	if readIndex(index, visit) == nil || !utils.Exists(index) {
		return // without an index, nothing is tracked
	}
	entries, _ := os.ReadDir(filepath.Dir(index))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "sharedindex.") {
			_ = readIndex(join(filepath.Dir(index), entry.Name()), visit) // what is damaged tracks nothing
		}
	}
}

// pendingByFolder holds a checkout's pending files, each folder's sorted by name. A key is relative, with a final slash.
type pendingByFolder map[string][]*pendingFile

// noteIndex sets what an index has for each of the files, and reports whether it has any.
func (folders pendingByFolder) noteIndex(index string) (hasAny bool) {
	var folder []byte
	files := folders[""]
	err := readIndex(index, func(e *indexfile.Entry) {
		nameAt := bytes.LastIndexByte(e.Path, '/') + 1
		if !bytes.Equal(folder, e.Path[:nameAt]) {
			folder = append(folder[:0], e.Path[:nameAt]...)
			files = folders[string(folder)]
		}
		at, found := slices.BinarySearchFunc(files, e.Path[nameAt:], func(f *pendingFile, name []byte) int { return strings.Compare(f.name, string(name)) })
		id, isSHA1 := e.ID.SHA1() // the store's own ids are, so the files of a SHA-256 repository are copied
		if found && e.Stage == 0 && isSHA1 {
			files[at].inIndex, files[at].seemsInGit, hasAny = id, e.Size == uint32(files[at].Size), true //nolint:gosec // git cuts the size too
		}
	})
	if err == nil {
		return hasAny
	}
	for _, files := range folders {
		for _, file := range files {
			file.inIndex, file.seemsInGit = ID{}, false
		}
	}
	return false
}

// indexDigest sums up what an index stages. git status rewrites the index whenever a file was touched,
// and only the digest tells that nothing has changed. It is "" for an index that cannot be read.
func indexDigest(index io.Reader) string {
	hash := sha1.New() //nolint:gosec // see the import
	var buffer []byte
	err := indexfile.Read(index, func(e *indexfile.Entry) {
		buffer = e.ID.Append(append(append(buffer, e.Path...), 0, e.Stage))
		buffer = binary.BigEndian.AppendUint32(buffer, e.Mode)
		buffer = append(buffer, bit(e.AssumeUnchanged)|bit(e.SkipWorktree)<<1|bit(e.IntentToAdd)<<2)
		if len(buffer) > 16<<10 {
			hash.Write(buffer)
			buffer = buffer[:0]
		}
	})
	if err != nil {
		return ""
	}
	hash.Write(buffer)
	return string(hash.Sum(nil))
}

func bit(isSet bool) byte {
	if isSet {
		return 1
	}
	return 0
}
