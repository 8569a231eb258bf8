package word

import (
	"errors"
	"io/fs"
	"os"
	"strings"
)

// maxGlobEntries bounds the directory entries that one Globber may look at.
const maxGlobEntries = 200_000

// ErrTooManyFiles is returned once globs have reached too far to be listed.
var ErrTooManyFiles = errors.New("the globs cover more than the limit of 200,000 files")

// Globber expands the wildcards of one command on the disk.
type Globber struct {
	Hidden bool // wildcards match names that start with a dot

	seen  int
	found []string
}

// Expand returns the files that an absolute, known word stands for. As in the shell, a word that
// is no glob, or matches nothing, stands for itself. ** crosses folders, as it does in zsh.
func (g *Globber) Expand(w Word) (paths []string, err error) {
	if w.IsGlob() {
		g.walk("", strings.Split(strings.TrimPrefix(w.raw, "/"), "/"))
		if paths, g.found = g.found, nil; g.seen > maxGlobEntries {
			err = ErrTooManyFiles
		}
	}
	if paths == nil {
		paths = []string{w.Text}
	}
	return paths, err
}

func (g *Globber) walk(dir string, segments []string) {
	for len(segments) > 0 && IsPlain(segments[0]) {
		dir, segments = dir+"/"+segments[0], segments[1:]
	}
	if g.seen++; g.seen > maxGlobEntries {
		return
	}
	if len(segments) == 0 {
		if _, err := os.Lstat(dir); err == nil {
			g.found = append(g.found, dir)
		}
		return
	}
	pattern, deep := segments[0], segments[0] == Star+Star && len(segments) > 1
	if deep {
		g.walk(dir, segments[1:])
	}
	entries, _ := os.ReadDir(dir + "/") // the shell also passes over what it cannot list
	g.seen += len(entries)
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case name[0] == '.' && pattern[0] != '.' && !g.Hidden, !Match(pattern, name):
		case deep && entry.IsDir():
			g.walk(dir+"/"+name, segments)
		case len(segments) == 1:
			g.found = append(g.found, dir+"/"+name)
		case entry.Type()&(fs.ModeDir|fs.ModeSymlink) != 0:
			g.walk(dir+"/"+name, segments[1:])
		}
	}
}
