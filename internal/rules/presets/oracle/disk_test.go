package oracle

import (
	"compress/zlib"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// An entry is a file or a folder.
type entry struct {
	info    fs.FileInfo
	content string
}

// A disk is all that the home holds, by absolute path. Worktrees name each other by such paths,
// so every state lives in the same folder, and is put back there after each run.
type disk map[string]*entry

// read reads the home. It shares the entries that are as in an earlier reading.
func (w *world) read(earlier disk) disk {
	now := make(disk, len(earlier))
	w.must(filepath.Walk(w.Home, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		old := earlier[path]
		if now[path] = old; old != nil && isUnchanged(old.info, info) {
			return nil
		}
		var content []byte
		if !info.IsDir() {
			content, err = os.ReadFile(path)
		}
		now[path] = &entry{info, string(content)}
		return err
	}))
	return now
}

func isUnchanged(old, now fs.FileInfo) bool {
	return old.IsDir() && now.IsDir() || old.ModTime().Equal(now.ModTime()) && old.Size() == now.Size()
}

// snapshot reads the home, once the clock of the disk has moved on, so that any later change shows in a file's time.
func (w *world) snapshot(earlier disk) disk {
	time.Sleep(15 * time.Millisecond)
	return w.read(earlier)
}

// restore turns one disk into another. The files keep their times, which git's index relies on.
func (w *world) restore(now, wanted disk) {
	var missing []string
	for path, e := range now {
		if wanted[path] != e {
			w.must(os.RemoveAll(path))
		}
	}
	for path, e := range wanted {
		if _, err := os.Lstat(path); now[path] != e || err != nil {
			missing = append(missing, path)
		}
	}
	slices.Sort(missing)
	for _, path := range missing {
		if e := wanted[path]; e.info.IsDir() {
			w.must(os.Mkdir(path, 0o755))
		} else {
			w.must(os.WriteFile(path, []byte(e.content), e.info.Mode()))
			w.must(os.Chtimes(path, e.info.ModTime(), e.info.ModTime()))
		}
	}
}

const workMark = "work "

func addWork(held map[string]bool, text string) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, workMark) {
			held[strings.TrimSpace(line)] = true
		}
	}
}

// gitDirs are the repositories whose commits count, from the home.
var gitDirs = []string{"project/.git", "project/.git/modules/lib", "project/nested/.git", "origin.git", "backup.git"}

// held returns the lines of work and the commits that can be found without searching a reflog, or else from some commits.
func (s *state) held(d disk, commits []string) map[string]bool {
	held := map[string]bool{}
	for path, e := range d {
		if !strings.Contains(path, ".git/") {
			addWork(held, e.content)
		}
	}
	for _, name := range gitDirs {
		dir := filepath.Join(s.Home, name)
		if d[dir+"/HEAD"] == nil {
			continue
		}
		var roots []string
		for _, stash := range stashesIn(d, dir) { // a stash keeps its files, and not the branch that it was made on
			roots = append(roots, stash+"^{tree}", stash+"^2^{tree}", stash+"^3^{tree}")
		}
		if name == gitDirs[0] {
			roots = append(roots, commits...)
		}
		if s.stored[dir] == nil || differsBelow(d, s.disk, dir) || len(commits) > 0 && name == gitDirs[0] {
			stored := s.reachable(dir, roots)
			if maps.Copy(held, stored); s.stored[dir] == nil {
				s.stored[dir] = stored
			}
		} else {
			maps.Copy(held, s.stored[dir])
		}
	}
	return held
}

func differsBelow(a, b disk, dir string) bool {
	differs := func(a, b disk) bool {
		for path, e := range a {
			if b[path] != e && strings.HasPrefix(path, dir) {
				return true
			}
		}
		return false
	}
	return differs(a, b) || differs(b, a)
}

func stashesIn(d disk, gitDir string) (commits []string) {
	if log := d[gitDir+"/logs/refs/stash"]; log != nil {
		for line := range strings.Lines(log.content) {
			commits = append(commits, strings.Fields(line)[1])
		}
	}
	for _, name := range []string{"MERGE_AUTOSTASH", "rebase-merge/autostash"} {
		if e := d[gitDir+"/"+name]; e != nil {
			commits = append(commits, strings.TrimSpace(e.content))
		}
	}
	return commits
}

// reachable returns the objects that a repository's refs and indexes lead to, and the work in them.
func (w *world) reachable(gitDir string, roots []string) map[string]bool {
	held := map[string]bool{}
	query := strings.Fields("--work-tree . rev-list --objects --no-object-names --ignore-missing --exclude=refs/stash --all --indexed-objects")
	listing := w.In(w.Home).Git(slices.Concat([]string{"--git-dir", gitDir}, query, roots)...)
	for id := range strings.FieldsSeq(listing) {
		held[id] = true
		addWork(held, w.object(gitDir, id))
	}
	return held
}

// object returns an object's content. Repositories as small as these have no packs.
func (w *world) object(gitDir, id string) string {
	content, known := w.objects[id]
	if known {
		return content
	}
	file, err := os.Open(filepath.Join(gitDir, "objects", id[:2], id[2:]))
	if os.IsNotExist(err) {
		return "" // git knows the empty tree without a file
	}
	w.must(err)
	defer file.Close()
	inflated, err := zlib.NewReader(file)
	w.must(err)
	data, err := io.ReadAll(inflated)
	w.must(err)
	_, w.objects[id], _ = strings.Cut(string(data), "\x00")
	return w.objects[id]
}

// head returns the project's commit, or "" before the first.
func (w *world) head() (commit string, isDetached bool) {
	data, _ := os.ReadFile(w.Path(".git/HEAD"))
	ref, isBranch := strings.CutPrefix(strings.TrimSpace(string(data)), "ref: ")
	if isBranch {
		data, _ = os.ReadFile(w.Path(".git/" + ref))
	}
	return strings.TrimSpace(string(data)), !isBranch
}
