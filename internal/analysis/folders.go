package analysis

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// runsLocalFile reports whether a call runs a file that it finds by its working folder.
func runsLocalFile(cmd *shell.Command, effects *program.Effects) bool {
	isRelative := func(path word.Word) bool { return path.Text != "" && path.Text[0] != '/' }
	if !cmd.Dir.Known() || cmd.Remote {
		return false
	}
	return isRelative(cmd.Args[0]) && strings.Contains(cmd.Args[0].Text, "/") ||
		slices.ContainsFunc(effects.Runs, func(run program.Run) bool { return isRelative(run.File) })
}

// runInEachFolder repeats a call for each match of the glob that stands for its folder or its task file.
// The shell evaluates "for d in packages/*" once, with the glob as $d, but each folder has code of its own.
func (a *analysis) runInEachFolder(cmd *shell.Command, inv *program.Invocation) {
	glob, at := cmd.Dir, -1
	if !glob.IsGlob() {
		if glob, at = globbedOption(inv); at < 0 {
			return
		}
	}
	for _, match := range a.matches(cmd.Scope, glob) {
		one := *cmd
		switch {
		case match.IsGlob(): // nothing matches
			continue
		case at < 0:
			one.Dir = match
		default:
			one.Args = slices.Clone(cmd.Args)
			one.Args[at] = word.Plain(strings.TrimSuffix(cmd.Args[at].Text, glob.Text) + match.Text)
		}
		a.Print(a.Run(&one).Output)
	}
}

// globbedOption returns the first value of an option that is a glob, and the index of the argument that ends in it.
func globbedOption(inv *program.Invocation) (glob word.Word, at int) {
	for _, option := range slices.Concat(inv.Globals, inv.Options) {
		if option.Value.IsGlob() {
			return option.Value, slices.IndexFunc(inv.Args, func(arg word.Word) bool { return strings.HasSuffix(arg.Raw(), option.Value.Raw()) })
		}
	}
	return word.Word{}, -1
}
