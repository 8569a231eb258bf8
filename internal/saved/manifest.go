package saved

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/sys"
)

// stamp is what a scan compares to tell that a file or a folder's list of names is as it was.
// One without a time matches nothing.
type stamp struct {
	changed int64 // the ctime, which every write moves and no program can set
	inode   uint64
}

// entry is the manifest's knowledge of one name in a folder.
type entry struct {
	name string
	Version
	stamp  stamp
	digest string // of git's index: see indexDigest

	hasOtherNames bool // it is a hard-linked working file
}

// sharedInode returns 0 unless the entry is a working file with several names.
func (e *entry) sharedInode() uint64 {
	if !e.hasOtherNames {
		return 0
	}
	return e.stamp.inode
}

// lookAgain stands in the digest of a file that git had, once the store has dropped some of git's objects.
const lookAgain = "?"

// listing is the manifest's knowledge of one folder.
type listing struct {
	stamp    stamp
	complete bool // otherwise it holds only the names that calls have named
	isGitDir bool
	entries  []entry // sorted by name
}

func (l *listing) find(name string) (at int, found bool) {
	return slices.BinarySearchFunc(l.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
}

// refsKey is where the manifest lists the refs of a .git folder. No real folder has such a path.
func refsKey(gitDir string) string { return gitDir + "\x00refs" }

// manifest is the last seen state of a project's folders. On disk it is a series of batches of
// listings, in which the latest listing of a folder counts. So a small change costs a small append,
// and a scan decodes only the listings that it needs.
type manifest struct {
	path    string
	encoded map[string]string // by folder; most point into the mapped file
	changed map[string]bool   // the folders that commit has yet to write
	size    int               // of the file's whole batches; 0 if it must be written anew
	release func()
}

const (
	manifestHeader = "hookrail manifest 2\n"

	completeFlag = 1
	gitDirFlag   = 2
	inGitFlag    = 4 // it holds only files that git has
	linkedFlag   = 8 // it holds only git's object files

	lengthSize       = 4
	listingFixedSize = 17
	entryFixedSize   = 59
)

// loadManifest never fails: without a readable manifest, the next scan simply sees everything for the first time.
func loadManifest(path string) *manifest {
	m := &manifest{path: path, encoded: map[string]string{}, changed: map[string]bool{}, release: func() {}}
	text, release, err := sys.MapFile(path)
	if err != nil {
		return m
	}
	m.release = release
	rest, ok := strings.CutPrefix(text, manifestHeader)
	for ok && rest != "" {
		var batch string
		batch, rest, ok = cutField(rest)
		m.addBatch(batch)
	}
	if ok {
		m.size = len(text) // otherwise a kill has cut the last batch short
	}
	return m
}

func (m *manifest) addBatch(batch string) {
	for batch != "" {
		var folder, encoded string
		folder, batch, _ = cutField(batch)
		encoded, batch, _ = cutField(batch)
		if encoded == "" {
			delete(m.encoded, folder)
		} else {
			m.encoded[folder] = encoded
		}
	}
}

// cutField splits off a text that follows its length. All results are zero if data is too short.
func cutField(data string) (field, rest string, ok bool) {
	if len(data) < lengthSize {
		return "", "", false
	}
	end := lengthSize + int(binary.LittleEndian.Uint32([]byte(data[:lengthSize])))
	if end > len(data) {
		return "", "", false
	}
	return data[lengthSize:end], data[end:], true
}

func appendField(data []byte, field string) []byte {
	return append(binary.LittleEndian.AppendUint32(data, uint32(len(field))), field...)
}

func number(data string) uint64 { return binary.LittleEndian.Uint64([]byte(data[:8])) }

// needsNoLook reports, without decoding its listing, whether a folder has the same names as before, and only
// files that a scan passes over: git's objects, and in a quick scan the files that git has.
func (m *manifest) needsNoLook(folder string, now stamp, quick bool) bool {
	data := m.encoded[folder]
	if len(data) < listingFixedSize || data[0]&completeFlag == 0 || now != (stamp{int64(number(data[1:])), number(data[9:])}) {
		return false
	}
	return data[0]&linkedFlag != 0 || quick && data[0]&inGitFlag != 0
}

// get decodes a folder's listing into the space of reused. Its texts are valid until the manifest is released.
func (m *manifest) get(folder string, reused []entry) listing {
	data := m.encoded[folder]
	if len(data) < listingFixedSize {
		return listing{entries: reused[:0]}
	}
	l := listing{
		complete: data[0]&completeFlag != 0, isGitDir: data[0]&gitDirFlag != 0,
		stamp: stamp{int64(number(data[1:])), number(data[9:])}, entries: reused[:0],
	}
	for data = data[listingFixedSize:]; len(data) > entryFixedSize; {
		e := entry{stamp: stamp{int64(number(data[22:])), number(data[30:])}, Version: Version{
			Kind: Kind(data[0]), Held: Holding(data[1]), Mode: fs.FileMode(binary.LittleEndian.Uint32([]byte(data[2:6]))),
			Size: int64(number(data[6:])), Modified: int64(number(data[14:])),
		}}
		copy(e.ID[:], data[38:])
		e.hasOtherNames = data[58] != 0
		var extra string
		e.name, data, _ = cutField(data[entryFixedSize:])
		extra, data, _ = cutField(data)
		if e.Kind == File {
			e.digest = extra
		} else {
			e.Target = Name(strings.Clone(extra)) // a version may outlive the manifest
		}
		l.entries = append(l.entries, e)
	}
	return l
}

func (l *listing) encode() string {
	var flags byte
	if l.complete {
		flags |= completeFlag
	}
	if l.isGitDir {
		flags |= gitDirFlag
	}
	for holding, flag := range [...]byte{InGit: inGitFlag, Linked: linkedFlag} {
		if !slices.ContainsFunc(l.entries, func(e entry) bool { return e.Held != Holding(holding) }) {
			flags |= flag
		}
	}
	const usualName = 24
	data := append(make([]byte, 0, listingFixedSize+len(l.entries)*(entryFixedSize+usualName)), flags)
	appendNumber := binary.LittleEndian.AppendUint64
	data = appendNumber(appendNumber(data, uint64(l.stamp.changed)), l.stamp.inode)
	for i := range l.entries {
		e := &l.entries[i]
		data = binary.LittleEndian.AppendUint32(append(data, byte(e.Kind), byte(e.Held)), uint32(e.Mode))
		data = appendNumber(appendNumber(data, uint64(e.Size)), uint64(e.Modified))
		data = appendNumber(appendNumber(data, uint64(e.stamp.changed)), e.stamp.inode)
		data = append(append(data, e.ID[:]...), bit(e.hasOtherNames))
		data = appendField(appendField(data, e.name), e.digest+string(e.Target))
	}
	return string(data)
}

func (m *manifest) put(folder string, l *listing) {
	if encoded := l.encode(); encoded != m.encoded[folder] {
		m.encoded[folder], m.changed[folder] = encoded, true
	}
}

func (m *manifest) drop(folder string) {
	if _, found := m.encoded[folder]; found {
		delete(m.encoded, folder)
		m.changed[folder] = true
	}
}

// lookup returns a function that gives the last seen state of a change's path. It decodes each folder once.
func (m *manifest) lookup() func(Change) Version {
	listings := map[string]*listing{}
	return func(c Change) Version {
		folder, name := filepath.Dir(string(c.Path)), filepath.Base(string(c.Path))
		if c.Part == GitRef {
			folder, name = refsKey(string(c.GitDir)), c.RefName()
		}
		if listings[folder] == nil {
			l := m.get(folder, nil)
			listings[folder] = &l
		}
		if at, found := listings[folder].find(name); found {
			return listings[folder].entries[at].Version
		}
		return Version{}
	}
}

// eachFile calls visit for every file in the manifest, and stores the entries for which it reports a change.
func (m *manifest) eachFile(visit func(folder string, e *entry) (changed bool)) {
	var l listing
	for folder := range m.encoded {
		changed := false
		l = m.get(folder, l.entries)
		for i := range l.entries {
			if l.entries[i].Kind == File && visit(folder, &l.entries[i]) {
				changed = true
			}
		}
		if changed {
			m.put(folder, &l)
		}
	}
}

// commit appends the changed listings, or writes the file anew once half of it is out of date.
func (m *manifest) commit() (err error) {
	if len(m.changed) == 0 {
		return nil
	}
	const slack = 256 << 10
	live := m.liveSize()
	if m.size == 0 || m.size > 2*live+slack {
		err = m.rewrite(live)
	} else {
		var batch []byte
		for folder := range m.changed {
			batch = appendField(appendField(batch, folder), m.encoded[folder])
		}
		var size int64
		size, err = sys.Append(m.path, appendField(nil, string(batch)))
		m.size = int(size)
	}
	if err != nil {
		m.size = 0
		return err
	}
	clear(m.changed)
	return nil
}

// liveSize returns the size of the listings that count.
func (m *manifest) liveSize() (size int) {
	for folder, encoded := range m.encoded {
		size += len(folder) + len(encoded) + 2*lengthSize
	}
	return size
}

func (m *manifest) rewrite(live int) error {
	m.size = len(manifestHeader) + lengthSize + live
	return replaceFile(m.path, func(yield func([]byte) bool) {
		const piece = 256 << 10
		data := binary.LittleEndian.AppendUint32([]byte(manifestHeader), uint32(live))
		for folder, encoded := range m.encoded {
			if data = appendField(appendField(data, folder), encoded); len(data) > piece {
				if !yield(data) {
					return
				}
				data = data[:0]
			}
		}
		yield(data)
	})
}

// replaceFile writes a file of a locked project in one step. It does not wait for the disk, since it
// guards against a kill and not against a power cut, after which the next scan starts afresh.
func replaceFile(path string, pieces iter.Seq[[]byte]) error {
	temp, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	for piece := range pieces {
		if _, err = temp.Write(piece); err != nil {
			break
		}
	}
	if err = errors.Join(err, temp.Close()); err != nil {
		_ = os.Remove(temp.Name())
		return err
	}
	return os.Rename(temp.Name(), path)
}

func onePiece(data []byte) iter.Seq[[]byte] { return slices.Values([][]byte{data}) }
