package analysis

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// runInStartFolder repeats a task runner's call in the folder where the command starts, if a program prints
// the folder that it really runs in. That is most often the project's root, and no other task file can be read.
func (a *analysis) runInStartFolder(cmd *shell.Command, call *facts.Call) {
	hole := call.Dir.Hole()
	if hole == nil || hole.Origin != word.Output || cmd.Remote || cmd.InScript() {
		return
	}
	start, one := word.Plain(a.env.Dir), *cmd
	if !strings.HasPrefix(start.Text, "/") {
		return
	}
	one.Dir, one.Args = start, slices.Clone(cmd.Args)
	for i, arg := range one.Args {
		one.Args[i] = arg.With(strings.ReplaceAll(arg.Raw(), call.Dir.Raw(), start.Raw()))
	}
	isChanged := cmd.Dir.Hole() == hole || !slices.EqualFunc(one.Args, cmd.Args, func(a, b word.Word) bool { return a.Text == b.Text })
	if isChanged {
		a.Run(&one)
	}
}
