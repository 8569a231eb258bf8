package gitcall

import (
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// CheckedOut tells the paths of git checkout or git switch from its commit, without starting git for a plain switch.
func CheckedOut(call *facts.Call) (paths []word.Word, source word.Word) {
	switch first := call.Operand(0); {
	case call.Has("-b -B --orphan -d -t") || call.Sub() == "switch":
		return nil, first
	case call.DashDash == 0, call.DashDash < 0 && isPath(call, first):
		return call.Operands, word.Word{}
	}
	return call.Operands[min(1, len(call.Operands)):], call.Operand(0)
}

// isPath reports whether an operand is spelled as no branch can be, or names a file.
func isPath(call *facts.Call, operand word.Word) bool {
	text := operand.Text
	switch {
	case text == "." || strings.HasPrefix(text, ":") || strings.ContainsAny(text, "*?") || operand.Has(word.Paths):
		return true
	case text == "" || !operand.Known() || call.Remote:
		return false
	}
	return utils.Exists(word.Under(call.Dir, operand).Text)
}

func checkoutActions(call *facts.Call) ([]git.Action, []word.Word) {
	switch paths, source := CheckedOut(call); {
	case len(paths) > 0 && source.Text != "":
		return []git.Action{git.CheckOut}, paths
	case len(paths) > 0:
		return []git.Action{git.Restore}, paths
	case call.Has("-f --discard-changes"):
		return []git.Action{git.ResetHard}, nil
	}
	return nil, nil
}

func abortActions(call *facts.Call) []git.Action {
	switch {
	case !call.Has("--abort --skip"):
		return nil
	case call.Sub() == "rebase":
		return []git.Action{git.ResetHard, git.EndOperation}
	}
	return []git.Action{git.ResetMerge, git.EndOperation}
}
