package analysis

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// What find, ls or git lists is at first a hole or a wildcard, which costs nothing. If the command picks from such a
// list and acts on what remains, it is analysed a second time, with the names that the list has now. That result
// counts only if every name could be followed to the end.

// lists is what an analysis knows about the command's lists of files and branches.
type lists struct {
	areReal bool     // this is the second analysis
	files   []string // see listFiles

	acting         []*facts.Call // the command's own calls that destroy, save or run what they are given
	asksForChanges bool          // what follows may depend on whether git finds any, or ls finds a file
	failedTest     *facts.Call   // the latest such test that has found some
	usesFolders    bool          // a step works out the folder of each name, as find -execdir and dirname do
	isPicky        bool          // something picks from a list, or depends on each name in it

	mayOvercount bool // a list may have names that the program would leave out, so it proves nothing saved and no code dead
	isUnordered  bool // the program may print the names in another order
	isLost       bool // a step depends on that order, or on something else that is not known
}

// isList reports whether text comes from a list that has not been worked out.
func (a *analysis) isList(text word.Word) bool {
	const maxSources = 32 // each stage of a pipeline asks, and has all earlier ones as its sources
	seen := 0
	for hole := range text.Sources() {
		if seen++; seen > maxSources {
			break
		}
		if hole.Origin == word.Paths || hole.Call > 0 && gitcall.IsListing(a.facts.Calls[hole.Call-1]) {
			return true
		}
		if slices.ContainsFunc(hole.From, word.Word.IsGlob) {
			return true
		}
	}
	return text.IsGlob()
}

func (a *analysis) takesList(call *facts.Call) bool {
	return a.isList(call.Dir) || slices.ContainsFunc(call.Args, a.isList)
}

// TestsList notes a loop that tests or copies the items of a list whose names are not known.
func (a *analysis) TestsList() { a.lists.isPicky = true }

// HasRealLists reports whether listings print their real names.
func (a *analysis) HasRealLists() bool { return a.lists.areReal }

// noteLists records what one of the command's own calls does with lists.
func (a *analysis) noteLists(call *facts.Call, effects *program.Effects, readsCode bool) {
	if call.InScript() || call.Remote {
		return
	}
	isAsked := gitcall.TestsForChanges(call) || slices.Contains(call.Route, "$(...)") && (gitcall.IsListing(call) || call.Name == "ls")
	a.lists.asksForChanges = a.lists.asksForChanges || isAsked
	cutsNames := utils.HasField("dirname basename", call.Name) && !call.Operand(0).Known() && a.takesList(call)
	a.lists.usesFolders = a.lists.usesFolders || cutsNames || call.Name == "find" && call.Has("-execdir")
	worksInEach := call.Effect != program.ReadOnly && call.Dir.Has(word.Paths)
	runsFileInEach := a.lists.usesFolders && slices.ContainsFunc(effects.Runs, func(run program.Run) bool { return run.File.Text != "" })
	needsEachName := readsCode || worksInEach || runsFileInEach || slices.ContainsFunc(effects.Files, keepsContent)
	if needsEachName || !call.Wraps && mayDoHarm(call, effects) {
		a.lists.acting = append(a.lists.acting, call)
	}
	switch {
	case a.lists.isPicky || a.lists.areReal:
	case gitcall.IsListing(call):
		a.lists.isPicky = true
	case needsEachName || utils.HasField("grep sh bash", call.Name):
		isOwnWildcard := call.Parent == 0 && word.Join(call.Args, "").Known() && call.Dir.Known()
		a.lists.isPicky = !isOwnWildcard && a.takesList(call) || a.isList(call.Stdin)
	case !utils.HasField("xargs read rm", call.Name):
		a.lists.isPicky = a.isList(call.Stdin)
	}
}

// needsRealLists reports whether the real names could change what the command is found to do.
func (a *analysis) needsRealLists() bool {
	usesList := func(call *facts.Call) bool {
		return call.Effect != program.Outside && (a.takesList(call) || a.isList(call.Stdin))
	}
	actsInFolders := a.lists.usesFolders && (a.changesUnseen || len(a.lists.acting) > 0)
	actsOnList := a.lists.isPicky && slices.ContainsFunc(a.lists.acting, usesList)
	actsIfClean := a.lists.asksForChanges && slices.ContainsFunc(a.lists.acting, discards)
	dependsOnNames := actsInFolders || actsOnList || actsIfClean || len(a.listFiles()) > 0
	return dependsOnNames && !a.isCutShort()
}

func (a *analysis) isCutShort() bool {
	return slices.ContainsFunc(a.facts.Gaps, func(gap facts.Gap) bool { return gap.Kind == facts.Limit })
}

// hasFollowedLists reports whether the second analysis knows the names that each step acts on.
func (a *analysis) hasFollowedLists() bool {
	isOpen := func(text word.Word) bool { return text.Has(word.Computed) || !text.Known() && a.isList(text) }
	actsBlindly := func(call *facts.Call) bool {
		mayRunAfterAll := call.CannotRun && a.lists.mayOvercount
		return mayRunAfterAll || isOpen(call.Dir) || slices.ContainsFunc(call.Args, isOpen)
	}
	writesBlindly := func(access *facts.Access) bool {
		return access.Call == nil && !access.InScript() && isOpen(access.Path)
	}
	return !a.lists.isLost && !a.isCutShort() &&
		!slices.ContainsFunc(a.lists.acting, actsBlindly) && !slices.ContainsFunc(a.facts.Accesses, writesBlindly)
}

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
	a.lists.isUnordered, a.lists.isLost = true, a.lists.isLost || !ok
	effects.PrintList(names, "\n")
}

func (a *analysis) printGitListing(call *facts.Call, effects *program.Effects) {
	if !call.Dir.Known() || !a.isTreeAsOnDisk(call.Scope, word.Plain(utils.RepoRoot(call.Dir.Text))) {
		return
	}
	end := "\n"
	if call.Has("-z") {
		end = "\x00"
	}
	switch lines, ok := gitcall.Listing(a.ctx, a.env.Vars, call); {
	case !ok || len(lines) > MaxNames:
	case gitcall.TestsForChanges(call):
		if len(lines) > 0 {
			a.lists.failedTest = call
		}
	default:
		effects.PrintList(lines, end)
	}
}

func (a *analysis) filterRealList(call *facts.Call, effects *program.Effects, input word.Word) {
	if keepsEveryName(call) {
		a.lists.isUnordered = true
		effects.Print(input)
		return
	}
	if call.Name == "rg" && hasSettings(effects.Variable("RIPGREP_CONFIG_PATH")) {
		a.lists.isLost = true
	}
	replay := program.ReplayOf(call.Invocation)
	if replay == nil {
		return
	}
	if hasSeveral := strings.Count(input.Text, "\n") > 1; hasSeveral && a.lists.isUnordered && !replay.PerLine {
		a.lists.isLost = true
	}
	if !effects.Printed() && len(effects.Runs) == 0 && len(input.Text) <= program.MaxReplayed {
		effects.Print(word.Plain(replay.Apply(input.Text, "")))
	}
}

func hasSettings(path word.Word) bool { return path.Hole() == nil || !path.Hole().Unset }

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
