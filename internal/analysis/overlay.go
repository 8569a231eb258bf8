package analysis

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// overlay holds what earlier steps of the command have done to the disk. A step may
// have been skipped, so a later write adds a candidate instead of replacing one.
type overlay struct {
	files    map[string]overlayFile
	hasLinks bool
	removed  map[string]bool // folders, with all that they held
}

type overlayFile struct {
	contents   []word.Word // candidates, oldest first
	partial    bool        // the file on disk comes before them
	overflowed bool        // it had more than maxContents, and one hole stands for the earlier ones
	isDir      bool
	linkTo     word.Word
}

const (
	// maxContents is the number of texts that are kept for a file that the command writes again and again.
	maxContents = 64
	// maxLinks is where the kernel gives up too.
	maxLinks = 40
)

func overlayKey(at shell.Scope, path word.Word) string {
	key := filepath.Clean(path.String())
	if at.Remote {
		return "remote:" + key
	}
	return key
}

func (o *overlay) file(at shell.Scope, path word.Word) overlayFile {
	if o.files == nil {
		return overlayFile{}
	}
	return o.files[overlayKey(at, path)]
}

// remember applies an access to the overlay.
func (a *analysis) remember(access *Access) {
	key := overlayKey(access.Scope, access.Path)
	if a.disk.files == nil {
		a.disk.files, a.disk.removed = map[string]overlayFile{}, map[string]bool{}
	}
	file := a.disk.files[key]
	switch {
	case access.Role == program.Delete:
		if access.Recursive && access.Filter == nil {
			a.disk.removed[key] = true
		}
		file.isDir, file.linkTo = false, word.Word{}
	case access.LinkTo.Text != "":
		file.linkTo, a.disk.hasLinks = access.LinkTo, true
	case access.IsDir:
		file.isDir = true
		for parent := filepath.Dir(key); len(parent) > 1 && a.shell.Spend(&access.Scope, len(parent)); parent = filepath.Dir(parent) {
			above := a.disk.files[parent]
			above.isDir = true
			a.disk.files[parent] = above
		}
	case access.Content == nil || access.Role == program.Chmod || access.Role == program.Create && access.Content.Has(word.Output):
	case access.Role == program.Append && file.contents != nil:
		file.contents = slices.Clone(file.contents)
		for i, before := range file.contents {
			if a.shell.Spend(&access.Scope, len(before.Text)) {
				file.contents[i] = word.Join([]word.Word{before, *access.Content}, "")
			}
		}
	case access.Role == program.Edit && file.contents == nil:
	default:
		file.partial = access.Role == program.Append
		earlier := slices.DeleteFunc(slices.Clone(file.contents), func(text word.Word) bool { return text == *access.Content })
		if file.contents = append(earlier, *access.Content); len(file.contents) > maxContents {
			file.overflowed = true
			file.contents = []word.Word{a.shell.Holes.Derive(word.Computed, access.Spelled.String(), file.contents...)}
		}
	}
	a.disk.files[key] = file
}

// locate makes a path absolute where it can, and leads it through links that the command has made.
func (a *analysis) locate(at shell.Scope, spelled word.Word, followLast bool) word.Word {
	path := word.Under(at.Dir, spelled)
	for links := 0; a.disk.hasLinks && links < maxLinks; links++ {
		raw, end := path.Raw(), 0
		var target word.Word
		for target.Text == "" && end < len(raw) && a.shell.Spend(&at, end) {
			next := strings.IndexByte(raw[end+1:], '/')
			if end += 1 + next; next < 0 {
				if end = len(raw); !followLast {
					break
				}
			}
			target = a.disk.file(at, path.With(raw[:end])).linkTo
		}
		if target.Text == "" {
			break
		}
		path = word.Join([]word.Word{target, path.With(raw[end:])}, "")
	}
	return path
}

// folder is locate for a working directory.
func (a *analysis) folder(at shell.Scope, spelled word.Word) word.Word {
	dir := a.locate(at, spelled, true)
	if dir.Known() && !dir.IsGlob() && !at.Remote {
		return word.Plain(utils.Resolve(dir.Text))
	}
	return dir
}

// IsDir reports whether path is a folder that the command has made, or one on disk that it has not removed.
func (a *analysis) IsDir(path string) bool {
	if a.disk.files[filepath.Clean(path)].isDir {
		return true
	}
	if a.disk.wasRemoved(filepath.Clean(path)) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// wasRemoved reports whether the command has deleted a clean path, or a folder above it.
func (o *overlay) wasRemoved(path string) bool {
	for len(o.removed) > 0 && !o.removed[path] && len(path) > 1 {
		path = filepath.Dir(path)
	}
	return o.removed[path]
}

// content returns what an earlier step wrote to a file, or a hole for what is on disk.
func (a *analysis) content(at shell.Scope, spelled word.Word) word.Word {
	path := a.locate(at, spelled, true)
	source := "$(<" + spelled.String() + ")"
	file := a.disk.file(at, path)
	switch {
	case path.Text == "/dev/null":
		return word.Word{}
	case strings.HasPrefix(path.Text, "/dev/tcp/") || strings.HasPrefix(path.Text, "/dev/udp/"):
		return a.shell.Holes.Derive(word.Network, source)
	case len(file.contents) == 1 && !file.partial:
		return file.contents[0]
	}
	return a.shell.Holes.New(word.Hole{Origin: originOf(file), Source: source, Path: path, From: file.contents})
}

func originOf(file overlayFile) word.Origin {
	if slices.ContainsFunc(file.contents, func(text word.Word) bool { return text.Has(word.Network) }) {
		return word.Network
	}
	return word.File
}

// matches expands a glob on disk, and keeps its matches relative if it is.
func (a *analysis) matches(at shell.Scope, glob word.Word) []word.Word {
	path := word.Under(at.Dir, glob)
	if !glob.IsGlob() || !path.Known() || at.Remote {
		return []word.Word{glob}
	}
	found, err := a.shell.Globs.Expand(path)
	if err != nil {
		a.shell.Exhaust(&at, err.Error())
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
