package analysis

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// world is one call's view of its surroundings.
type world struct {
	analysis *analysis
	cmd      *shell.Command
	number   int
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

func (w *world) ReadFile(path word.Word) (text string, ok bool) {
	content := w.Content(path)
	hole := content.Hole()
	switch {
	case hole == nil:
		return content.Text, content.Known()
	case hole.Origin != word.File || !hole.Path.Known():
		return "", false
	}
	if !w.cmd.Remote {
		onDisk, err := w.analysis.readScript(w.cmd.Scope, hole.Path.Text)
		text, ok = word.Clean(onDisk), err == nil
	}
	for _, written := range hole.From {
		if written.Known() {
			text, ok = text+"\n"+written.Text, true
		}
	}
	return text, ok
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
