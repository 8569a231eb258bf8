package presets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/loss"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (c *Case) inRepository(call *facts.Call, assess func(loss.Repository) (loss.Loss, error)) Finding {
	return c.asFinding(c.loss().In(call, assess))
}

func (c *Case) discards(call *facts.Call, d loss.Discard) Finding {
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) { return repo.Discarded(d) })
}

func discardsEdits(c *Case, call *facts.Call) Finding {
	if call.Has("-h") {
		return Finding{}
	}
	switch cmp.Or(call.Sub(), call.Name) {
	case "apply", "patch":
		return c.reversesOwnDiff(call)
	case "merge", "cherry-pick", "revert", "am", "rebase":
		return c.abandonsOperation(call)
	}
	d, wholeTree := discardOf(call)
	d.Paths = slices.DeleteFunc(slices.Clone(d.Paths), func(path word.Word) bool { return c.comesFromGit(path, "ls-files", "--deleted") })
	if len(d.Paths) == 0 && !wholeTree {
		return Finding{}
	}
	return c.discards(call, d)
}

// discardOf says what a call throws away, and whether it takes the whole tree when it names no path.
func discardOf(call *facts.Call) (d loss.Discard, wholeTree bool) {
	d = loss.Discard{Paths: call.Operands, ForConflicts: call.Has("--ours --theirs -m --conflict --merge"), Submodules: submodulesOf(call)}
	hidesPaths := call.Has("--pathspec-from-file -p")
	switch call.Sub() {
	case "checkout":
		paths, source := checkedOutPaths(call)
		d.Paths, d.Source, d.KeepsNew = paths, revision(source), len(paths) > 0 && !call.Has("--no-overlay")
		if len(paths) == 0 && call.Has("-f") {
			d.Source = cmp.Or(d.Source, "HEAD")
		}
		d.Index = source.Text != "" || d.Source != ""
		return d, hidesPaths || call.Has("-f")
	case "restore":
		if call.Has("-S") && !call.Has("-W") {
			return loss.Discard{}, false
		}
		source, _ := call.Value("-s")
		d.Source, d.Index = revision(source), call.Has("-S")
		return d, hidesPaths
	case "rm":
		if call.Has("--cached") {
			return loss.Discard{}, false
		}
		return loss.Discard{Paths: call.Operands, Index: true, Submodules: loss.DeletesSubmodules}, hidesPaths
	case "submodule deinit":
		return loss.Discard{Paths: call.Operands, Submodules: loss.DeletesOnlyThem}, call.Has("--all")
	case "submodule update":
		return loss.Discard{Paths: call.Operands, Submodules: loss.ResetsOnlyThem}, true
	case "checkout-index":
		return loss.Discard{Paths: call.Operands}, call.Has("-a --stdin")
	}
	d.Paths, d.Index = nil, true
	if d.KeepsUnstaged = call.Sub() == "reset" && call.Has("--merge"); !d.KeepsUnstaged {
		d.Source = cmp.Or(revision(call.Operand(0)), "HEAD")
	}
	return d, true
}

func submodulesOf(call *facts.Call) loss.Submodules {
	isSet := slices.ContainsFunc(gitSettings(call), func(s program.Setting) bool {
		return s.Key == "submodule.recurse" && s.Value.Text != "false"
	})
	switch {
	case call.Has("--no-recurse-submodules"):
		return loss.SparesSubmodules
	case call.Has("--recurse-submodules") || isSet:
		return loss.ResetsSubmodules
	}
	return loss.ResetsIfSet
}

// revision returns the commit that a word names, or "" if that is unknown.
func revision(w word.Word) string {
	switch {
	case !w.Known():
		return ""
	case w.Text == "-":
		return "@{-1}"
	}
	return w.Text
}

// abandonsOperation judges --abort and --skip. A rebase resets the whole tree, and the others what is staged.
func (c *Case) abandonsOperation(call *facts.Call) Finding {
	if call.Remote || !call.Dir.Known() {
		return Finding{} // mostly this undoes only what git itself has done, so it is not assumed to lose anything
	}
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) {
		if !repo.InProgress() {
			return loss.Loss{}, nil
		}
		return repo.Discarded(loss.Discard{Index: true, ForConflicts: true, KeepsUnstaged: call.Sub() != "rebase"})
	})
}

// reversesOwnDiff finds the tree's own diff applied in reverse, which is a checkout by other means.
func (c *Case) reversesOwnDiff(call *facts.Call) Finding {
	diff := c.producer(word.Join(append(slices.Clone(call.Operands), call.Stdin), ""), call)
	if !isGit(diff, "diff") || call.Has("--cached") {
		return Finding{}
	}
	return c.discards(diff, loss.Discard{Paths: diff.Operands[max(diff.DashDash, 0):], Index: true})
}

// isGit reports whether there is a call, and it is of one of git's space-separated subcommands.
func isGit(call *facts.Call, subcommands string) bool {
	return call != nil && call.Name == "git" && utils.HasField(subcommands, call.Sub())
}

// producer returns the call whose output a call is given, directly or as <(...).
func (c *Case) producer(input word.Word, call *facts.Call) *facts.Call {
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

// checkedOutPaths tells git checkout's paths from its commit, without starting git for a plain switch.
func checkedOutPaths(call *facts.Call) (paths []word.Word, source word.Word) {
	switch first := call.Operand(0); {
	case call.Has("-b -B --orphan -d -t"):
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

func cleansWork(c *Case, call *facts.Call) Finding {
	if !call.Has("-f -i") && !detector.MayHideOptions(call.Invocation) && !c.cleansWithoutForce(call) {
		return Finding{}
	}
	return c.inRepository(call, loss.Repository.Cleaned)
}

func (c *Case) cleansWithoutForce(call *facts.Call) bool {
	const key = "clean.requireforce"
	if slices.ContainsFunc(gitSettings(call), func(s program.Setting) bool { return s.Key == key }) {
		return true
	}
	return c.loss().Setting(call, key) == "false"
}

func gitSettings(call *facts.Call) []program.Setting {
	return program.GitSettings(call.Invocation, call.World.Getenv)
}

func dropsStash(c *Case, call *facts.Call) Finding {
	return c.inRepository(call, loss.Repository.Stashes)
}

func orphansCommits(c *Case, call *facts.Call) Finding {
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
func overwrittenByFetch(call *facts.Call) (branches []word.Word) {
	for _, refspec := range refspecs(call) {
		_, local, _ := strings.Cut(refspec.Text, ":")
		isForced := strings.HasPrefix(refspec.Text, "+") || call.Has("-f --force")
		namesBranch := local != "" && refspec.Known() && !strings.Contains(local, "*")
		if isForced && namesBranch {
			branches = append(branches, word.Plain(local))
		}
	}
	return branches
}

// comesFromGit reports whether a word comes from the list that one of some subcommands prints with an option.
func (c *Case) comesFromGit(w word.Word, subcommands, option string) bool {
	for hole := range w.Sources() {
		if call := c.printer(hole); isGit(call, subcommands) && call.Has(option) && !call.Has("-m --modified") {
			return true
		}
	}
	return false
}

func removesDirtyWorktree(c *Case, call *facts.Call) Finding {
	if !call.Has("-f") && (call.Remote || !call.Dir.Known()) {
		return Finding{}
	}
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) { return repo.Worktree(call.Operand(0), call.Has("-f")) })
}
