package analysis

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// runsLocalFile reports whether a call runs a file that it finds by its working folder.
func runsLocalFile(cmd *shell.Command, effects *program.Effects) bool {
	isRelative := func(path word.Word) bool { return path.Text != "" && path.Text[0] != '/' }
	return isRelative(cmd.Args[0]) && strings.Contains(cmd.Args[0].Text, "/") ||
		slices.ContainsFunc(effects.Runs, func(run program.Run) bool { return isRelative(run.File) })
}

// runInEachFolder repeats a call for each match of a glob that stands for its folder or its task file,
// and reports whether there is such a glob. The shell evaluates "for d in packages/*" with the glob
// as $d, but each folder has code of its own.
func (a *analysis) runInEachFolder(cmd *shell.Command, inv *program.Invocation) (repeated bool) {
	glob, at := cmd.Dir, -1
	if !glob.IsGlob() {
		glob, at = globbedPathOption(inv)
	}
	if !glob.IsGlob() || !glob.Known() || cmd.Remote {
		return false
	}
	for _, match := range a.disk.Matches(cmd.Scope, glob) {
		one := *cmd
		switch {
		case match.IsGlob(): // nothing on disk matches, but the command may make it
			return false
		case at < 0:
			one.Dir = match
		default:
			one.Args = slices.Clone(cmd.Args)
			one.Args[at] = word.Plain(strings.TrimSuffix(cmd.Args[at].Text, glob.Text) + match.Text)
		}
		a.Print(a.Run(&one).Output)
	}
	return true
}

// globbedPathOption returns a glob that is given as a folder or a task file, and the index of the argument that ends in it.
func globbedPathOption(inv *program.Invocation) (glob word.Word, at int) {
	for _, option := range slices.Concat(inv.Globals, inv.Options) {
		if option.Role != program.Dir && !option.Is("--makefile --justfile --taskfile --working-directory") {
			continue
		}
		for i, arg := range inv.Args {
			if attachedTo, ok := strings.CutSuffix(arg.Text, option.Value.Text); ok && arg.IsGlob() && strings.HasPrefix(arg.Raw(), attachedTo) {
				return arg.With(arg.Raw()[len(attachedTo):]), i
			}
		}
	}
	return word.Word{}, -1
}

// runInFoundFolders repeats a script's call of a task runner for each folder that a search may have given it to work in.
func (a *analysis) runInFoundFolders(cmd *shell.Command, call *facts.Call) {
	search := cmd.Dir.Hole()
	if search == nil || search.Origin != word.Paths || !cmd.InScript() || !utils.HasField("npm pnpm yarn bun make just task", call.Name) {
		return
	}
	for _, root := range search.Roots {
		names, _ := a.search(search.Path, root, search.Filter) // otherwise the folder stays unknown
		for _, name := range names {
			one := *cmd
			if one.Dir = word.Plain(utils.Abs(search.Path.Text, name)); !cmd.Remote && a.IsDir(one.Dir.Text) {
				a.Print(a.Run(&one).Output)
			}
		}
	}
}
