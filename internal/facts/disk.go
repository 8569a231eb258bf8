package facts

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Disk is the file system as the steps of a command leave it: what they have written, laid over the real one.
// A step may have been skipped, so a later write adds a candidate instead of replacing one.
type Disk struct {
	Holes  *word.Table   // where the holes for unread contents are made
	Globs  *word.Globber // bounds the wildcards of the whole command
	Budget *Budget

	// Peek, if set, gives the text of the few files on disk that are read in the place of a hole.
	Peek func(at Scope, path word.Word) (text string, ok bool)

	files    map[string]WrittenFile
	hasLinks bool
	removed  map[string]bool // folders, with all that they held
}

// WrittenFile is what a command has made of one path.
type WrittenFile struct {
	Contents   []word.Word // candidates, oldest first
	Overflowed bool        // it had more than MaxContents, and one hole stands for the earlier ones
	LinkTo     word.Word

	writes  []*Access // those that have replaced or extended it, oldest first
	partial bool      // the file on disk comes before the contents
	isDir   bool
}

const (
	// MaxContents is the number of texts that are kept for a file that the command writes again and again.
	MaxContents = 64
	// maxLinks is where the kernel gives up too.
	maxLinks = 40
)

func diskKey(at Scope, path word.Word) string {
	key := filepath.Clean(path.String())
	if at.Remote {
		return "remote:" + key
	}
	return key
}

// Written returns what the command has made of a located path.
func (d *Disk) Written(at Scope, path word.Word) WrittenFile {
	if d.files == nil {
		return WrittenFile{}
	}
	return d.files[diskKey(at, path)]
}

// Replaced returns the only contents that a file can have at a step, if its last change has
// certainly run by then and has left nothing of the old text.
func (f WrittenFile) Replaced(at Scope) (contents []word.Word) {
	for _, write := range slices.Backward(f.writes) {
		isLastStep := write.Milestone == f.writes[len(f.writes)-1].Milestone
		if !isLastStep || !write.SurelyReplaces(at) {
			break
		}
		contents = append(contents, *write.Content)
	}
	return contents
}

// SurelyReplaces reports whether a write has taken the place of a file's content by the time of a later step.
func (a *Access) SurelyReplaces(at Scope) bool {
	if a.Role != program.Write {
		return false
	}
	outcome := at.OutcomeOf(a.Milestone)
	if a.Call != nil {
		return outcome == Succeeded && !a.Call.Has("-i -u --update")
	}
	// Only a file that cannot be written makes a redirection fail.
	info, err := os.Stat(a.Path.Text)
	return outcome == Succeeded || outcome == HasRun && (err != nil || info.Mode()&0o200 != 0)
}

// Apply records an access that changes something.
func (d *Disk) Apply(access *Access) {
	key := diskKey(access.Scope, access.Path)
	if d.files == nil {
		d.files, d.removed = map[string]WrittenFile{}, map[string]bool{}
	}
	file := d.files[key]
	switch {
	case access.Role == program.Delete:
		if access.Recursive && access.Filter == nil {
			d.removed[key] = true
		}
		file.isDir, file.LinkTo = false, word.Word{}
	case access.LinkTo.Text != "":
		file.LinkTo, d.hasLinks = access.LinkTo, true
	case access.IsDir:
		file.isDir = true
		for parent := filepath.Dir(key); len(parent) > 1 && d.Budget.Spend(&access.Scope, len(parent)); parent = filepath.Dir(parent) {
			above := d.files[parent]
			above.isDir = true
			d.files[parent] = above
		}
	case access.Content == nil || access.Role == program.Chmod || access.Role == program.Create && access.Content.Has(word.Output):
	case access.Role == program.Append && file.Contents != nil:
		file.Contents, file.writes = slices.Clone(file.Contents), append(file.writes, access)
		for i, before := range file.Contents {
			if d.Budget.Spend(&access.Scope, len(before.Text)) {
				file.Contents[i] = word.Join([]word.Word{before, *access.Content}, "")
			}
		}
	case access.Role == program.Edit && file.Contents == nil:
	default:
		file.partial, file.writes = access.Role == program.Append, append(file.writes, access)
		file.Contents = slices.DeleteFunc(slices.Clone(file.Contents), func(text word.Word) bool { return text == *access.Content })
		if file.Contents = append(file.Contents, *access.Content); len(file.Contents) > MaxContents {
			file.Overflowed = true
			file.Contents = []word.Word{d.Holes.Derive(word.Computed, access.Spelled.String(), file.Contents...)}
		}
	}
	d.files[key] = file
}

// Locate makes a path absolute where it can, and leads it through links that the command has made.
func (d *Disk) Locate(at Scope, spelled word.Word, followLast bool) word.Word {
	path := word.Under(at.Dir, spelled)
	for links := 0; d.hasLinks && links < maxLinks; links++ {
		raw, end := path.Raw(), 0
		var target word.Word
		for target.Text == "" && end < len(raw) && d.Budget.Spend(&at, end) {
			next := strings.IndexByte(raw[end+1:], '/')
			if end += 1 + next; next < 0 {
				if end = len(raw); !followLast {
					break
				}
			}
			target = d.Written(at, path.With(raw[:end])).LinkTo
		}
		if target.Text == "" {
			break
		}
		path = word.Join([]word.Word{target, path.With(raw[end:])}, "")
	}
	return path
}

// Folder is Locate for a working directory.
func (d *Disk) Folder(at Scope, spelled word.Word) word.Word {
	dir := d.Locate(at, spelled, true)
	if dir.Known() && !dir.IsGlob() && !at.Remote {
		return word.Plain(utils.Resolve(dir.Text))
	}
	return dir
}

// IsDir reports whether path is a folder that the command has made, or one on disk that it has not removed.
func (d *Disk) IsDir(path string) bool {
	if d.files[filepath.Clean(path)].isDir {
		return true
	}
	if d.WasRemoved(filepath.Clean(path)) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// WasRemoved reports whether the command has deleted a clean path, or a folder above it.
func (d *Disk) WasRemoved(path string) bool {
	for len(d.removed) > 0 && !d.removed[path] && len(path) > 1 {
		path = filepath.Dir(path)
	}
	return d.removed[path]
}

// Content returns what an earlier step wrote to a file, or a hole for what is on disk.
func (d *Disk) Content(at Scope, spelled word.Word) word.Word {
	path := d.Locate(at, spelled, true)
	source := "$(<" + spelled.String() + ")"
	file := d.Written(at, path)
	switch {
	case path.Text == "/dev/null":
		return word.Word{}
	case strings.HasPrefix(path.Text, "/dev/tcp/") || strings.HasPrefix(path.Text, "/dev/udp/"):
		return d.Holes.Derive(word.Network, source)
	case len(file.Contents) == 1 && !file.partial:
		return file.Contents[0]
	case d.Peek != nil:
		if text, ok := d.Peek(at, path); ok {
			return word.Plain(text)
		}
	}
	return d.Holes.New(word.Hole{Origin: originOf(file), Source: source, Path: path, From: file.Contents})
}

func originOf(file WrittenFile) word.Origin {
	if slices.ContainsFunc(file.Contents, func(text word.Word) bool { return text.Has(word.Network) }) {
		return word.Network
	}
	return word.File
}

// Matches expands a glob on disk, and keeps its matches relative if it is.
func (d *Disk) Matches(at Scope, glob word.Word) []word.Word {
	path := word.Under(at.Dir, glob)
	if !glob.IsGlob() || !path.Known() || at.Remote {
		return []word.Word{glob}
	}
	found, err := d.Globs.Expand(path)
	if err != nil {
		d.Budget.Exhaust(&at, err.Error())
	}
	if err != nil || found[0] == path.Text {
		return []word.Word{glob}
	}
	words := make([]word.Word, len(found))
	for i, match := range found {
		words[i] = word.Plain(strings.TrimPrefix(match, strings.TrimSuffix(path.Text, glob.Text)))
	}
	return words
}

// IsUntouched reports whether the command has changed nothing so far.
func (d *Disk) IsUntouched() bool { return d.files == nil }

// ReadText takes the bytes as a shell would, which knows no encodings. A byte order
// mark and CRLF are dropped, so that they hide nothing from the rules.
func (d *Disk) ReadText(at Scope, path string, limit int64) (string, error) {
	data, err := utils.ReadFile(path, limit)
	if !d.Budget.Spend(&at, 3*len(data)) {
		return "", nil
	}
	return strings.ReplaceAll(string(bytes.TrimPrefix(data, []byte("\ufeff"))), "\r\n", "\n"), err
}
