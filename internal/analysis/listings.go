package analysis

import (
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// In the second analysis (see reallists.go), the programs that list files or filter such a list print real names.

// withoutWildcards gives echo and printf the names that their wildcards stand for.
func (a *analysis) withoutWildcards(at facts.Scope, args []word.Word) (expanded []word.Word) {
	if !a.lists.areReal || !utils.HasField("echo printf", args[0].Text) {
		return args
	}
	for _, arg := range args {
		names, ok := a.Names(at, arg)
		if !ok || len(names) == 0 {
			expanded = append(expanded, arg)
			continue
		}
		a.lists.isUnordered = a.lists.isUnordered || len(names) > 1
		for _, name := range names {
			expanded = append(expanded, word.Plain(name))
		}
	}
	return expanded
}

// printRealList works out what a listing prints, or what a filter makes of it.
func (a *analysis) printRealList(call *facts.Call, effects *program.Effects) {
	switch {
	case !a.lists.areReal || call.InScript() || call.Remote:
	case gitcall.IsListing(call):
		a.printGitListing(call, effects)
	case call.Name == "ls":
		a.printFolder(call, effects)
	case call.HasStdin && word.IsPlain(call.Stdin.Raw()) && len(effects.Files) == 0:
		a.filterRealList(call, effects, call.Stdin)
	case a.disk.Peek != nil && len(effects.Files) == 1 && effects.Files[0].Role == program.Read:
		if text, ok := a.peekAtList(call.Scope, word.Under(call.Dir, effects.Files[0].Path)); ok {
			a.filterRealList(call, effects, word.Plain(text))
		}
	}
}

// printFolder is for ls. An earlier step may have changed the folder, and a file that ls is given may not be there.
func (a *analysis) printFolder(call *facts.Call, effects *program.Effects) {
	if strings.HasSuffix(call.Operand(0).Text, word.NoFile) {
		return
	}
	isWildcard := effects.Output.IsGlob()
	a.lists.mayOvercount = a.lists.mayOvercount || !isWildcard || !a.isTreeAsOnDisk(call.Scope, call.Dir)
	if !isWildcard {
		return
	}
	call.Output = effects.Output
	names, ok := a.Listed(effects.Output)
	a.lists.isUnordered, a.lists.isUnreliable = true, a.lists.isUnreliable || !ok
	effects.PrintList(names, "\n")
}

func (a *analysis) printGitListing(call *facts.Call, effects *program.Effects) {
	if !call.Dir.Known() || !a.isTreeAsOnDisk(call.Scope, word.Plain(utils.RepoRoot(call.Dir.Text))) {
		return
	}
	switch lines, ok := gitcall.Listing(a.ctx, a.env.Vars, call); {
	case !ok || len(lines) > MaxNames:
	case gitcall.TestsForChanges(call):
		if len(lines) > 0 {
			a.lists.failedTest = call
		}
	default:
		effects.PrintList(lines, program.LineEnd(call.Has("-z")))
	}
}

func (a *analysis) filterRealList(call *facts.Call, effects *program.Effects, input word.Word) {
	if keepsEveryName(call) {
		a.lists.isUnordered = true
		effects.Print(input)
		return
	}
	if call.Name == "rg" && mayBeSet(effects.Variable("RIPGREP_CONFIG_PATH")) {
		a.lists.isUnreliable = true
	}
	replay := program.ReplayOf(call.Invocation)
	if replay == nil {
		return
	}
	if hasSeveral := strings.Count(input.Text, "\n") > 1; hasSeveral && a.lists.isUnordered && !replay.PerLine {
		a.lists.isUnreliable = true
	}
	if !effects.Printed() && len(effects.Runs) == 0 && len(input.Text) <= program.MaxReplayed {
		effects.Print(word.Plain(replay.Apply(input.Text, "")))
	}
}

func mayBeSet(variable word.Word) bool { return variable.Hole() == nil || !variable.Hole().Unset }

// keepsEveryName reports whether a call only sorts its lines, or drops those that are repeated.
func keepsEveryName(call *facts.Call) bool {
	if call.Name == "sort" {
		return program.OnlyOf(call.Options, "-r -n -V -z") || program.OnlyOf(call.Options, "-u -r -z")
	}
	return call.Name == "uniq" && len(call.Options) == 0
}

// RealNames returns the files that a search finds now, in the second analysis.
func (w *world) RealNames(search word.Word) (names []string, ok bool) {
	a, hole := w.analysis, search.Hole()
	if !a.lists.areReal || w.cmd.InScript() || hole == nil || hole.Origin != word.Paths {
		return nil, false
	}
	for _, pattern := range hole.Roots {
		for _, root := range w.Matches(pattern) {
			if !a.isTreeAsOnDisk(w.cmd.Scope, word.Under(hole.Path, root)) {
				return nil, false
			}
			found, ok := a.search(hole.Path, root, hole.Filter)
			if names = append(names, found...); !ok || len(names) > MaxNames {
				return nil, false
			}
		}
	}
	a.lists.isUnordered = true
	return names, true
}
