package presets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/loss"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (c *Case) inRepository(call *detector.Call, assess func(loss.Repository) (loss.Loss, error)) Finding {
	return asFinding(c.loss().In(call, assess))
}

func discardsEdits(c *Case, call *detector.Call) Finding {
	pathspecs, staged := call.Operands, true
	everywhere := call.Has("--pathspec-from-file -p") && len(pathspecs) == 0
	switch cmp.Or(call.Sub(), call.Name) {
	case "checkout":
		pathspecs, staged = checkedOutPaths(call)
		everywhere = everywhere || call.Has("-f") && len(pathspecs) == 0
		staged = staged || call.Has("-f")
	case "restore":
		if call.Has("-S") && !call.Has("-W") {
			return Finding{}
		}
		staged = call.Has("-S")
	case "rm":
		if call.Has("--cached") {
			return Finding{}
		}
	case "apply", "patch":
		// Applying the tree's own diff in reverse is a checkout by other means.
		diff := c.producer(word.Join(append(slices.Clone(pathspecs), call.Stdin), ""), call)
		if diff == nil || diff.Name != "git" || diff.Sub() != "diff" || call.Has("--cached") {
			return Finding{}
		}
		call, pathspecs, everywhere = diff, diff.Operands[max(diff.DashDash, 0):], true
	default:
		pathspecs, everywhere = nil, true
	}
	pathspecs = slices.DeleteFunc(slices.Clone(pathspecs), func(path word.Word) bool { return c.comesFromGit(path, "ls-files", "--deleted") })
	if len(pathspecs) == 0 && !everywhere || call.Has("-h") {
		return Finding{}
	}
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) { return repo.Edits(pathspecs, staged) })
}

// producer returns the call whose output a call is given, directly or as <(...).
func (c *Case) producer(input word.Word, call *detector.Call) *detector.Call {
	if strings.HasPrefix(input.Text, "/dev/fd/") {
		input = call.World.Content(call.Operand(0))
	}
	for hole := range input.Holes() {
		if hole.Call > 0 {
			return c.Calls[hole.Call-1]
		}
	}
	return nil
}

// checkedOutPaths tells git checkout's paths from its branch, without starting git for a plain switch.
func checkedOutPaths(call *detector.Call) (paths []word.Word, fromCommit bool) {
	switch first := call.Operand(0); {
	case call.Has("-b -B --orphan -d -t"):
		return nil, false
	case call.DashDash >= 0:
		return call.Operands[call.DashDash:], call.DashDash > 0
	case first.Text == "." || strings.HasPrefix(first.Text, ":") || strings.ContainsAny(first.Text, "*?") || first.Has(word.Paths),
		first.Known() && first.Text != "" && !call.Remote && utils.Exists(word.Under(call.Dir, first).Text):
		return call.Operands, false
	}
	return call.Operands[min(1, len(call.Operands)):], true
}

func cleansWork(c *Case, call *detector.Call) Finding {
	unforced := slices.ContainsFunc(gitSettings(call), func(s program.Setting) bool { return s.Key == "clean.requireforce" })
	if !call.Has("-f -i") && !unforced && !detector.MayHideOptions(call.Invocation) {
		return Finding{}
	}
	return c.inRepository(call, loss.Repository.Cleaned)
}

func gitSettings(call *detector.Call) []program.Setting {
	return program.GitSettings(call.Invocation, call.World.Getenv)
}

func dropsStash(c *Case, call *detector.Call) Finding {
	made, applied := c.loss().Stashed(call)
	if applied && call.Sub() == "stash drop" {
		return Finding{}
	}
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) {
		listing, err := repo.Git("stash", "list", "--format=%gd %s")
		what := strings.ReplaceAll(listing, "\n", "; ")
		switch {
		case made:
			what = "the changes that this command has just stashed"
		case listing == "":
			return loss.Loss{}, err
		}
		return loss.Loss{Kind: loss.Uncommitted, Match: detector.Yes, What: what}, nil
	})
}

func orphansCommits(c *Case, call *detector.Call) Finding {
	branches, kept := call.Operands, ""
	switch {
	case call.Has("-r"):
		return Finding{}
	case call.Sub() == "fetch":
		if branches = overwrittenByFetch(call); len(branches) == 0 {
			return Finding{}
		}
	case call.Sub() == "worktree add":
		branches, kept = call.Values("-B"), cmp.Or(call.Operand(1).Text, "HEAD")
	case call.Sub() != "branch" && call.Has("-B -C"):
		branches, kept = call.Values("-B -C"), cmp.Or(call.Operand(0).Text, "HEAD")
	case call.Has("-f") && !call.Has("-d -D -m -M"):
		branches, kept = branches[:min(1, len(branches))], cmp.Or(call.Operand(1).Text, "HEAD")
	case call.Has("-m -M"):
		branches = branches[max(len(branches)-1, 0):]
	case call.Sub() == "update-ref":
		branches, kept = branches[:min(1, len(branches))], call.Operand(1).Text
	}
	branches = slices.DeleteFunc(slices.Clone(branches), func(branch word.Word) bool { return c.comesFromGit(branch, "branch for-each-ref", "--merged") })
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) { return repo.Orphaned(branches, kept) })
}

// overwrittenByFetch returns the local branches that a fetch moves by force.
func overwrittenByFetch(call *detector.Call) (branches []word.Word) {
	for _, refspec := range refspecs(call) {
		_, local, _ := strings.Cut(refspec.Text, ":")
		if local != "" && refspec.Known() && !strings.Contains(local, "*") && (refspec.Text[0] == '+' || call.Has("-f --force")) {
			branches = append(branches, word.Plain(local))
		}
	}
	return branches
}

// comesFromGit reports whether a word comes from the list that one of some subcommands prints with an option.
func (c *Case) comesFromGit(w word.Word, subcommands, option string) bool {
	for hole := range w.Sources() {
		if call := c.printer(hole); call != nil && call.Name == "git" && utils.HasField(subcommands, call.Sub()) &&
			call.Has(option) && !call.Has("-m --modified") {
			return true
		}
	}
	return false
}

func removesDirtyWorktree(c *Case, call *detector.Call) Finding {
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) { return repo.Worktree(call.Operand(0)) })
}
