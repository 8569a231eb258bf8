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
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// world is what a grammar sees while the analysis runs: the call's surroundings, and the evaluator behind them.
type world struct {
	*facts.World

	analysis *analysis
	cmd      *shell.Command
	number   int

	readsCode bool // the call has looked for a task file or a script
}

func (a *analysis) worldOf(cmd *shell.Command, number int) *world {
	surroundings := &facts.World{At: cmd.Scope, Input: cmd.Stdin, HasInput: cmd.HasStdin, Disk: &a.disk}
	surroundings.Env, _ = a.shell.Snapshot(cmd)
	return &world{World: surroundings, analysis: a, cmd: cmd, number: number}
}

func (w *world) ParseCommand(argv []word.Word) *program.Invocation { return program.Parse(argv) }

func (w *world) Number() int          { return w.number }
func (w *world) Holes() *word.Table   { return w.Disk.Holes }
func (w *world) Spend(bytes int) bool { return w.Disk.Budget.Spend(&w.At, bytes) }

// Getenv asks the evaluator, whose index is quicker for a long script.
func (w *world) Getenv(name string) (word.Word, bool) { return w.analysis.shell.Getenv(w.cmd, name) }
func (w *world) Variable(name string) word.Word       { return w.analysis.shell.Variable(w.cmd, name) }

func (w *world) PastLimit(detail string)  { w.analysis.gap(w.cmd.Scope, facts.Limit, detail) }
func (w *world) Unreadable(detail string) { w.analysis.gap(w.cmd.Scope, facts.Unreadable, detail) }

// CanInspect is false outside the project. There the user is asked about a deletion by age or size, whichever files it would find now.
func (w *world) CanInspect(spelled word.Word) bool {
	a, path := w.analysis, word.Under(w.cmd.Dir, spelled)
	if !a.isTreeAsOnDisk(w.cmd.Scope, path) {
		return false
	}
	project := utils.RepoRoot(utils.Resolve(a.env.Dir))
	return project != "" && !utils.Within(a.env.Vars.Home(), project) && utils.Within(utils.Resolve(path.Text), project)
}

func (w *world) Modified(spelled word.Word) (at time.Time, exists bool) {
	path := w.analysis.disk.Locate(w.cmd.Scope, spelled, true)
	if !path.Known() || w.cmd.Remote || w.analysis.disk.WasRemoved(filepath.Clean(path.Text)) {
		return time.Time{}, false
	}
	info, err := os.Stat(path.Text)
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

func (w *world) ReadCode(spelled word.Word) (text string, exists bool) {
	a, at := w.analysis, w.cmd.Scope
	w.readsCode = true
	path, content := a.disk.Locate(at, spelled, true), w.Content(spelled)
	switch hole := content.Hole(); {
	case path.IsGlob() && path.Known():
		return "", true // see runInEachFolder
	case a.disk.Written(at, path).Overflowed:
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
	text, exists, err := w.Text(content)
	if err != nil && !a.isAbsent(content.Hole().Path.Text, err) {
		a.cannotRead(at, spelled, MaxScript, err)
		return "", true
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n") // the line ends of old Macs
	}
	return text, exists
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
