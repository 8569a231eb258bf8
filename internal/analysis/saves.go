package analysis

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

func keepsContent(use program.FileUse) bool { return use.CopiedTo.Text != "" || use.MovedTo.Text != "" }

// savesFiles reports whether a call is a copy or a move that later steps may rely on.
func (a *analysis) savesFiles(call *facts.Call, effects *program.Effects) bool {
	saves := slices.ContainsFunc(effects.Files, keepsContent) || utils.HasField("sqlite3 tee", call.Name)
	return saves && !a.lists.mayOvercount && a.shell.MayFollowSave(call.Scope)
}

// adoptCopies ties the copies that xargs or find starts to its exit status, which is the only one that the shell sees.
// It reports whether there are any.
func (a *analysis) adoptCopies(call *facts.Call, inner []*facts.Access) (adopts bool) {
	if !utils.HasField("xargs find", call.Name) || call.InScript() || a.lists.mayOvercount {
		return false
	}
	copies := map[*facts.Call]bool{}
	for _, access := range inner {
		if keepsContent(access.FileUse) && a.isRunBy(access.Call, call) && hasRealItems(access.Call) {
			copies[access.Call] = true
		}
	}
	for _, access := range inner {
		if copies[access.Call] {
			access.Milestone = call.Number
		}
	}
	return len(copies) > 0
}

// hasRealItems reports whether a call is certain to be given something from its list, and so to run.
func hasRealItems(call *facts.Call) bool {
	words := word.Join(call.Args, " ")
	for hole := range words.Holes() {
		if hole.Origin != word.Number && !strings.HasPrefix(hole.Source, "$(date") {
			return false
		}
	}
	return !words.IsGlob() && !strings.Contains(words.Text, word.NoFile)
}

// isRunBy reports whether only wrappers that always run their command stand between two calls.
func (a *analysis) isRunBy(inner, outer *facts.Call) bool {
	for inner != nil {
		if inner = a.facts.Parent(inner.Scope); inner == outer || inner != nil && !utils.HasField(handOnStatus, inner.Name) {
			break
		}
	}
	return inner == outer
}

// returnsStatusOfCode reports whether a call succeeds only if the shell code that it runs has succeeded.
func returnsStatusOfCode(call *facts.Call) bool {
	return call.IsLocalScript() || utils.HasField("sh bash zsh dash npm pnpm yarn "+handOnStatus, call.Name)
}
