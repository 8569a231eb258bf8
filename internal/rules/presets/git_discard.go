package presets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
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
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) {
		lost, err := repo.Discarded(d)
		if search := c.searchOfChanges(call, d.Paths); search != nil {
			root := c.loss().CheckoutOf(call)
			lost = lost.Without(func(item loss.Item) bool { return item.IsFile() && !keeps(search, utils.Relative(item.Path, root)) })
		}
		return lost, err
	})
}

// searchOfChanges returns the grep in git diff --name-only | grep, if that gives a call at the top of its repository all its paths.
func (c *Case) searchOfChanges(call *facts.Call, paths []word.Word) *program.Search {
	if len(paths) != 1 || paths[0].Hole() == nil || utils.Resolve(call.Dir.Text) != c.loss().CheckoutOf(call) {
		return nil
	}
	grep := c.printer(paths[0].Hole())
	if grep == nil || grep.Name != "grep" || !program.OnlyOf(grep.Options, "-E -F -i -v -e") || len(program.SearchedFiles(grep.Invocation)) > 0 {
		return nil
	}
	list := grep.Stdin.With(strings.TrimSpace(grep.Stdin.Raw())).Hole()
	if list == nil {
		return nil
	}
	if diff := c.printer(list); !isGit(diff, "diff") || !diff.Has("--name-only") || diff.Has("-z --relative") {
		return nil
	}
	return program.SearchOf(grep.Invocation)
}

func discardsEdits(c *Case, call *facts.Call) Finding {
	if call.Has("-h") {
		return Finding{}
	}
	switch cmp.Or(call.Sub(), call.Name) {
	case "apply", "patch":
		return c.reversesOwnDiff(call)
	case "merge", "pull", "cherry-pick", "revert", "am", "rebase":
		if call.Has("--abort --skip") {
			return c.abandonsOperation(call)
		}
		return c.givesUpMerge(call)
	}
	if canOnlyMerge(call) {
		return Finding{} // what it merges is unknown too
	}
	if strings.HasPrefix(call.Sub(), "stash") || call.Sub() == "rm" && !call.Has("-f") {
		return c.overlooksHiddenEdits(call)
	}
	d, wholeTree := discardOf(call)
	d.Paths = slices.DeleteFunc(slices.Clone(d.Paths), func(path word.Word) bool { return c.comesFromGit(path, "ls-files", "--deleted") })
	if len(d.Paths) == 0 && !wholeTree {
		return Finding{}
	}
	return c.discards(call, d)
}

// canOnlyMerge reports whether a subcommand that is partly unknown begins as merge or pull does, and as no other that discards.
func canOnlyMerge(call *facts.Call) bool {
	verb := call.Operand(0).Text
	return len(call.Subs) == 0 && !call.Has("--abort") && (strings.HasPrefix(verb, "m") || strings.HasPrefix(verb, "p"))
}

// overlooksHiddenEdits judges git stash and plain git rm, which take an assume-unchanged file to have no edits.
func (c *Case) overlooksHiddenEdits(call *facts.Call) Finding {
	paths := gitcall.Paths(call)
	removes := call.Sub() == "rm" && !call.Has("--cached") && len(paths) > 0
	resets := isGit(call, "stash") || call.Sub() == "stash push" || call.Sub() == "stash save"
	resets = resets && (len(paths) == 0 || call.Has("-k"))
	if !removes && !resets || !c.loss().MayHideEdits(call) {
		return Finding{}
	}
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) {
		if resets && !repo.HasAnythingToStash() {
			return loss.Loss{}, nil
		}
		d := loss.Discard{Paths: paths, Index: true, OnlyHidden: true}
		if call.Has("-k") { // it ends with a git checkout
			d.Submodules = submodulesOf(call)
		}
		return repo.Discarded(d)
	})
}

// discardOf says what a call throws away, and whether it takes the whole tree when it names no path.
func discardOf(call *facts.Call) (d loss.Discard, wholeTree bool) {
	d = loss.Discard{Paths: call.Operands, ForConflicts: call.Has("--ours --theirs -m --conflict --merge"), Submodules: submodulesOf(call)}
	d.Remerges = call.Has("-m --conflict") && call.Sub() != "reset"
	hidesPaths := call.Has("--pathspec-from-file -p")
	switch call.Sub() {
	case "checkout":
		paths, source := gitcall.CheckedOut(call)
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
		if d.Source, d.Index = revision(source), call.Has("-S"); d.Index && source.Text == "" {
			d.Source = "HEAD"
		}
		d.KeepsNew = call.Has("--overlay")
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
		if !repo.CanAbort() {
			return loss.Loss{}, nil
		}
		if call.Sub() == "rebase" {
			return repo.Discarded(loss.Discard{Source: "HEAD", Index: true, ForConflicts: true})
		}
		return repo.Discarded(loss.Discard{Index: true, ForConflicts: true, KeepsUnstaged: true})
	})
}

// givesUpMerge judges a merge that git cannot carry out. It then resets assume-unchanged files, and submodules if it recurses into them.
func (c *Case) givesUpMerge(call *facts.Call) Finding {
	if call.Has("--ff-only --continue --quit") || !c.loss().MayHideEdits(call) {
		return Finding{}
	}
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) {
		lost, err := repo.Discarded(loss.Discard{Index: true, OnlyHidden: true, Submodules: submodulesOf(call)})
		if err != nil || len(lost.Items) == 0 {
			return lost, err
		}
		for _, commit := range repo.Merged() {
			if givesUp, err := repo.GivesUpMerge(commit); givesUp || err != nil {
				return lost, err
			}
		}
		return loss.Loss{}, nil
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

func cleansWork(c *Case, call *facts.Call) Finding {
	if strings.HasPrefix(call.Sub(), "stash") {
		if c.loss().Setting(call, "clean.requireforce") != "false" || !utils.HasField("stash push save", call.Subs[len(call.Subs)-1]) {
			return Finding{}
		}
		return c.inRepository(call, loss.Repository.StashedOver)
	}
	if !call.Has("-f -i") && !detector.MayHideOptions(call.Invocation) && !c.cleansWithoutForce(call) {
		return Finding{}
	}
	return c.inRepository(call, loss.Repository.Cleaned)
}

func (c *Case) cleansWithoutForce(call *facts.Call) bool {
	const key = "clean.requireforce"
	switchesOff := func(s program.Setting) bool {
		staysOn := s.Value.Known() && git.Setting{Value: s.Value.Text}.IsTrue()
		return s.Key == key && !staysOn
	}
	if slices.ContainsFunc(gitcall.Of(c.Facts).Settings(call), switchesOff) {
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
	branches := slices.DeleteFunc(gitcall.Displaced(call), func(branch word.Word) bool { return c.comesFromGit(branch, "branch for-each-ref", "--merged") })
	if len(branches) == 0 {
		return Finding{}
	}
	return c.inRepository(call, func(repo loss.Repository) (loss.Loss, error) { return repo.Orphaned(branches) })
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
