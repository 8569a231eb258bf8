package analysis

import (
	"slices"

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
	files   []string // the files on disk that hold such a list; see listFiles

	acting         []*facts.Call // the command's own calls that destroy, save or run what they are given
	asksForChanges bool          // what follows may depend on whether git finds any, or ls finds a file
	failedTest     *facts.Call   // the latest such test that has found some
	usesFolders    bool          // a step works out the folder of each name, as find -execdir and dirname do
	needsNames     bool          // something picks from a list, or depends on each name in it

	mayOvercount bool // a list may have extra names, so it cannot prove that a file is saved or that code never runs
	isUnordered  bool // the program may print the names in another order
	isUnreliable bool // a step depends on that order or on something else unknown, so the second analysis is dropped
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

// NeedRealNames asks for the second analysis, for a loop that tests or copies the items of an unknown list.
func (a *analysis) NeedRealNames() { a.lists.needsNames = true }

// HasRealLists reports whether listings print their real names.
func (a *analysis) HasRealLists() bool { return a.lists.areReal }

// noteLists records what one of the command's own calls does with lists.
func (a *analysis) noteLists(call *facts.Call, effects *program.Effects, readsCode bool) {
	if call.InScript() || call.Remote {
		return
	}
	isCapturedListing := slices.Contains(call.Route, "$(...)") && (gitcall.IsListing(call) || call.Name == "ls")
	a.lists.asksForChanges = a.lists.asksForChanges || gitcall.TestsForChanges(call) || isCapturedListing
	cutsNames := utils.HasField("dirname basename", call.Name) && !call.Operand(0).Known() && a.takesList(call)
	a.lists.usesFolders = a.lists.usesFolders || cutsNames || call.Name == "find" && call.Has("-execdir")
	worksInEach := call.Effect != program.ReadOnly && call.Dir.Has(word.Paths)
	runsFileInEach := a.lists.usesFolders && slices.ContainsFunc(effects.Runs, func(run program.Run) bool { return run.File.Text != "" })
	needsEachName := readsCode || worksInEach || runsFileInEach || slices.ContainsFunc(effects.Files, keepsContent)
	if needsEachName || !call.Wraps && mayDoHarm(call, effects) {
		a.lists.acting = append(a.lists.acting, call)
	}
	switch {
	case a.lists.needsNames || a.lists.areReal:
	case gitcall.IsListing(call):
		a.lists.needsNames = true
	case needsEachName || utils.HasField("grep sh bash", call.Name):
		isOwnWildcard := call.Parent == 0 && word.Join(call.Args, "").Known() && call.Dir.Known()
		a.lists.needsNames = !isOwnWildcard && a.takesList(call) || a.isList(call.Stdin)
	case !utils.HasField("xargs read rm", call.Name):
		a.lists.needsNames = a.isList(call.Stdin)
	}
}

// needsRealLists reports whether the real names could change what the command is found to do.
func (a *analysis) needsRealLists() bool {
	usesList := func(call *facts.Call) bool {
		return call.Effect != program.Outside && (a.takesList(call) || a.isList(call.Stdin))
	}
	actsInFolders := a.lists.usesFolders && (a.changesUnseen || len(a.lists.acting) > 0)
	actsOnList := a.lists.needsNames && slices.ContainsFunc(a.lists.acting, usesList)
	actsIfClean := a.lists.asksForChanges && slices.ContainsFunc(a.lists.acting, discards)
	dependsOnNames := actsInFolders || actsOnList || actsIfClean || len(a.listFiles()) > 0
	return dependsOnNames && !a.isCutShort()
}

func (a *analysis) isCutShort() bool {
	return slices.ContainsFunc(a.facts.Gaps, func(gap facts.Gap) bool { return gap.Kind == facts.Limit })
}

// hasFollowedLists reports whether the second analysis knows the names that each step acts on.
func (a *analysis) hasFollowedLists() bool {
	isUnresolved := func(text word.Word) bool { return text.Has(word.Computed) || !text.Known() && a.isList(text) }
	actsOnUnresolved := func(call *facts.Call) bool {
		mayRunAfterAll := call.CannotRun && a.lists.mayOvercount
		return mayRunAfterAll || isUnresolved(call.Dir) || slices.ContainsFunc(call.Args, isUnresolved)
	}
	writesToUnresolved := func(access *facts.Access) bool {
		return access.Call == nil && !access.InScript() && isUnresolved(access.Path)
	}
	return !a.lists.isUnreliable && !a.isCutShort() &&
		!slices.ContainsFunc(a.lists.acting, actsOnUnresolved) && !slices.ContainsFunc(a.facts.Accesses, writesToUnresolved)
}
