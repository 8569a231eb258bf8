package analysis

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// world is one call's view of its surroundings.
type world struct {
	analysis *analysis
	cmd      *shell.Command
	number   int

	readsCode bool // the call has looked for a task file or a script
}

func (w *world) Stdin() (word.Word, bool) { return w.cmd.Stdin, w.cmd.HasStdin }
func (w *world) Cwd() word.Word           { return w.cmd.Dir }
func (w *world) Number() int              { return w.number }
func (w *world) Holes() *word.Table       { return &w.analysis.shell.Holes }
func (w *world) Spend(bytes int) bool     { return w.analysis.shell.Spend(&w.cmd.Scope, bytes) }

func (w *world) Getenv(name string) (word.Word, bool) { return w.analysis.shell.Getenv(w.cmd, name) }
func (w *world) Variable(name string) word.Word       { return w.analysis.shell.Variable(w.cmd, name) }
func (w *world) Content(path word.Word) word.Word     { return w.analysis.content(w.cmd.Scope, path) }
func (w *world) Matches(glob word.Word) []word.Word   { return w.analysis.matches(w.cmd.Scope, glob) }
func (w *world) Resolve(path word.Word) word.Word     { return w.analysis.folder(w.cmd.Scope, path) }

func (w *world) Succeeded(call int) bool { return w.analysis.shell.Succeeded(w.cmd, call) }

func (w *world) IsDir(spelled word.Word) bool {
	path := w.analysis.locate(w.cmd.Scope, spelled, true)
	return path.Known() && !w.cmd.Remote && w.analysis.IsDir(path.Text)
}

func (w *world) PastLimit(detail string)  { w.analysis.gap(w.cmd.Scope, facts.Limit, detail) }
func (w *world) Unreadable(detail string) { w.analysis.gap(w.cmd.Scope, facts.Unreadable, detail) }

func (w *world) Modified(spelled word.Word) (at time.Time, exists bool) {
	path := w.analysis.locate(w.cmd.Scope, spelled, true)
	if !path.Known() || w.cmd.Remote || w.analysis.disk.wasRemoved(filepath.Clean(path.Text)) {
		return time.Time{}, false
	}
	info, err := os.Stat(path.Text)
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

func (w *world) ReadFile(path word.Word) (text string, ok bool) {
	text, ok, _ = w.read(w.Content(path))
	return text, ok
}

func (w *world) ReadCode(spelled word.Word) (text string, exists bool) {
	a, at := w.analysis, w.cmd.Scope
	w.readsCode = true
	path, content := a.locate(at, spelled, true), w.Content(spelled)
	switch hole := content.Hole(); {
	case path.IsGlob() && path.Known():
		return "", true // see runInEachFolder
	case a.disk.file(at, path).overflowed:
		w.PastLimit(rewrittenTooOften(spelled))
		return "", true
	case content.Has(word.Network):
		a.gap(at, facts.NetworkCode, "downloaded text says what runs: "+spelled.String())
		return "", true
	case hole != nil && hole.Origin != word.File:
		// A filter has rewritten the file, as jq does to set a version. That counts as an edit of the one on disk.
		content = w.Holes().New(word.Hole{Origin: word.File, Path: path})
	case hole == nil: // the command has written it, perhaps with unknown parts
		return content.Fill(func(*word.Hole) string { return "unknown" }).Text, true
	}
	text, exists, err := w.read(content)
	if err != nil && !a.isAbsent(content.Hole().Path.Text, err) {
		a.cannotRead(at, spelled, MaxScript, err)
		return "", true
	}
	return text, exists
}

// read returns the text of a file's content, with whatever earlier steps may have written to it.
func (w *world) read(content word.Word) (text string, ok bool, err error) {
	hole := content.Hole()
	switch {
	case hole == nil:
		return content.Text, content.Known(), nil
	case hole.Origin != word.File || !hole.Path.Known():
		return "", false, nil
	}
	if !w.cmd.Remote {
		text, err = w.analysis.readScript(w.cmd.Scope, hole.Path.Text, MaxScript)
		text, ok = word.Clean(text), err == nil
	}
	for _, written := range hole.From {
		if written.Known() {
			text, ok = text+"\n"+written.Text, true
		}
	}
	return text, ok, err
}

func (w *world) GitConfig(dir word.Word, key string) (value word.Word, stored bool) {
	a := w.analysis
	for _, setting := range slices.Backward(a.gitConfig) {
		if setting.Key == key {
			return setting.Value, false
		}
	}
	const queryCost = 8 << 20 // so that the budget also bounds the number of processes
	dir = w.Resolve(dir)
	if !dir.Known() || w.cmd.Remote || !w.Spend(queryCost) {
		return word.Word{}, false
	}
	if !a.IsDir(dir.Text) {
		dir = word.Plain("/")
	}
	text, _ := git.Query(a.ctx, a.env.Vars, dir.Text, "config", "--get", key) // it fails when there is none
	return word.Plain(strings.TrimSuffix(text, "\n")), true
}
