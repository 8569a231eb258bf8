package presets

import (
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/rules/loss"
	"github.com/hookrail/hookrail/internal/saved/own"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Wrote reports whether this conversation wrote all that git lacks of a file, and work-save holds it.
func (c *Case) Wrote(path string) bool {
	if c.ownWork == nil {
		c.ownWork = own.Of(c.Ctx, c.Env, c.Session, c.Places.Root())
	}
	return c.ownWork.Wrote(path)
}

// disturbsOtherCheckout finds a stash or a switch under the feet of the user or of another agent.
func disturbsOtherCheckout(c *Case, call *facts.Call) Finding {
	paths, withUntracked, disturbs := disturbanceOf(call)
	if !disturbs || call.Has("-h") || !c.isOtherCheckout(c.loss().CheckoutOf(call)) {
		return Finding{}
	}
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) {
		return repo.Uncommitted(paths, withUntracked).Without(func(item loss.Item) bool { return c.Wrote(item.Path) }), nil
	})
}

// disturbanceOf says which uncommitted files a call takes away, or carries to another branch.
func disturbanceOf(call *facts.Call) (paths []word.Word, withUntracked, disturbs bool) {
	switch call.Sub() {
	case "stash", "stash push":
		return call.Operands, call.Has("-u -a"), true
	case "stash save":
		return nil, call.Has("-u -a"), true
	case "pull", "merge", "rebase":
		return nil, false, call.HasUnless("--autostash", "--no-autostash")
	case "pr checkout":
		return nil, true, !call.Has("--worktree")
	case "checkout":
		files, _ := gitcall.CheckedOut(call)
		namesBranch := len(call.Operands) > 0 || call.Has("-b -B --orphan -d")
		return nil, true, len(files) == 0 && namesBranch
	}
	return nil, true, call.Sub() == "switch" || call.Sub() == "stash branch"
}

// isOtherCheckout reports whether a working tree is not the one that the agent works in.
func (c *Case) isOtherCheckout(root string) bool {
	if root == "" || c.Places.IsScratch(root) {
		return false
	}
	// An agent that was given a worktree keeps it, wherever it has moved since. Any other works where it stands.
	home, here := c.Places.Root(), c.Places.Real(c.Dir)
	if around := utils.RepoRoot(here); around != "" && (utils.Within(here, home) || !git.At(home).IsLinked()) {
		if home = around; root == c.Places.Root() && !git.At(around).IsLinked() {
			return false // from a submodule or a neighbour, back to its own project
		}
	}
	isNested := utils.Within(root, home) && !git.At(root).IsLinked()
	return root != home && !isNested
}
