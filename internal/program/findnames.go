package program

import (
	"path"
	"slices"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxExecs is the number of files for which the command of -exec is followed one by one.
const maxExecs = 256

// foundNames returns the real files that an action prints or hands to a command, if the analysis follows lists name by name.
func (e *Effects) foundNames(action *findNode, found word.Word) (names []string, ok bool) {
	// The filter of -empty leaves out the files that find picks, since they hold nothing.
	if !utils.HasField("-print -print0 -exec -execdir", action.op) || e.Has("-empty") {
		return nil, false
	}
	names, ok = e.RealNames(found)
	return names, ok && (action.argv == nil || len(names) <= maxExecs)
}

func (e *Effects) findActionOnNames(action *findNode, names []string) (printed word.Word) {
	if action.argv == nil {
		return listOf(names, LineEnd(action.op == "-print0"))
	}
	if len(names) == 0 {
		names = []string{word.NoFile}
	}
	if action.takesAll && action.op == "-exec" {
		argv := slices.Clone(action.argv[:len(action.argv)-1])
		for _, name := range names {
			argv = append(argv, word.Plain(name))
		}
		e.runPerItem(argv)
		return word.Word{}
	}
	for _, name := range names {
		var dir word.Word
		if action.op == "-execdir" {
			dir, name = word.Plain(path.Dir(path.Clean(name))), "./"+path.Base(name)
		}
		e.Runs = append(e.Runs, Run{Argv: e.substitute(action.argv, "{}", word.Plain(name)), Dir: dir})
	}
	return word.Word{}
}
