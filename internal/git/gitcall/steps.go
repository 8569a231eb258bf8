package gitcall

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// StepsBetween returns what the earlier calls have done to the working tree at root by the time that call runs.
// Only the calls after the one with the number first count, so 0 takes them all.
func (c *Command) StepsBetween(first int, call *facts.Call, root string) (steps []git.Step) {
	for _, earlier := range c.Before(call) {
		if earlier.Number > first {
			steps = append(steps, c.StepsSeenFrom(call.Scope, earlier, root)...)
		}
	}
	return steps
}

// StepsSeenFrom is [Command.Steps] for an earlier call, with what a later step knows of its outcome.
func (c *Command) StepsSeenFrom(at facts.Scope, earlier *facts.Call, root string) (steps []git.Step) {
	for _, step := range c.Steps(earlier, root) {
		// A stash that meets a conflict fails, and has been applied all the same.
		if at.OutcomeOf(earlier.Number) != facts.Failed || step.Action == git.ApplyStash {
			step.Certain = step.Certain && HasWorked(earlier, at)
			step.Pops = step.Pops && at.OutcomeOf(earlier.Number) != facts.Failed
			steps = append(steps, step)
		}
	}
	return steps
}

// HasWorked reports whether an earlier call can be taken to have done its work by the time of a later step.
// Where its status is not tested, that holds only for those that nothing but their own arguments makes fail.
func HasWorked(earlier *facts.Call, at facts.Scope) bool {
	const mayFail = "commit merge rebase cherry-pick revert am push bundle"
	outcome := at.OutcomeOf(earlier.Number)
	stashVerb, isStash := strings.CutPrefix(earlier.Sub(), "stash ")
	isFallible := utils.HasField(mayFail, earlier.Sub()) || isStash && utils.HasField("pop apply branch", stashVerb)
	if utils.HasField("checkout switch", earlier.Sub()) {
		isFallible = !earlier.Has("-f --discard-changes") && earlier.DashDash < 0
	}
	return outcome == facts.Succeeded || outcome == facts.HasRun && !isFallible
}

// Steps returns what one call does to the working tree at root, if it succeeds.
func (c *Command) Steps(call *facts.Call, root string) []git.Step {
	actions, paths := actionsOf(call)
	if len(actions) == 0 {
		return nil
	}
	at, err := c.Place(call)
	if err != nil || at.Root != root {
		return nil
	}
	steps, known := c.steps[call]
	if !known {
		spec, exact := c.Pathspec(call, at, paths)
		for _, action := range actions {
			step := git.Step{Action: action, Paths: spec, Certain: exact && !call.Has("-p --interactive")}
			switch {
			case action == git.Commit:
				step = git.Step{Action: action, Certain: true}
			case action == git.AddIgnored && !exact:
				step.Action = git.Add // a guess must not bring in all that git ignores
			case action == git.Clean:
				step.Certain = false // its options may spare any file
			case call.Sub() == "rm":
				step.SparesSkipped = !call.Has("--sparse")
			case action.Stashes():
				step.KeepsIndex = call.Has("-k")
			case action == git.ApplyStash || action == git.DropStash:
				step.Number, step.Certain = StashNumber(call)
				step.Pops = call.Sub() != "stash apply"
			}
			steps = append(steps, step)
		}
		if call.Sub() == "mv" {
			steps = c.moves(call, at)
		}
		c.steps[call] = steps
	}
	return steps
}

// moves returns the steps of git mv. It leaves out a source that is a glob or unknown.
func (c *Command) moves(call *facts.Call, at Place) (steps []git.Step) {
	target := call.Operand(len(call.Operands) - 1)
	for _, source := range call.Operands[:len(call.Operands)-1] {
		if !word.IsPlain(source.Raw() + target.Raw()) {
			continue
		}
		from, to := utils.Abs(at.Dir, source.Text), utils.Abs(at.Dir, target.Text)
		if len(call.Operands) > 2 || strings.HasSuffix(target.Text, "/") || call.World.IsDir(word.Plain(to)) {
			to = filepath.Join(to, filepath.Base(from))
		}
		spec, _ := c.Pathspec(call, at, []word.Word{source})
		steps = append(steps, git.Step{Action: git.Move, Paths: spec, Certain: !call.Has("-k"), From: from, To: to})
	}
	return steps
}

// StashNumber returns the place in the list of the stash that a call names, if that is known.
func StashNumber(call *facts.Call) (number int, known bool) {
	operand := call.Operand(0)
	if call.Sub() == "stash branch" {
		operand = call.Operand(1)
	}
	if operand.Text == "" {
		return 0, true
	}
	parsed, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(operand.Text, "stash@{"), "}"), 10, 16)
	return int(parsed), err == nil
}

// Paths returns the words that a call takes as the pathspecs of its steps.
func Paths(call *facts.Call) []word.Word {
	_, paths := actionsOf(call)
	return paths
}

// Guesses reports whether a call stages files whose names are unknown.
func Guesses(call *facts.Call) bool {
	actions, paths := actionsOf(call)
	stages := slices.ContainsFunc(actions, git.Action.Stages)
	return stages && (call.Has("--pathspec-from-file") || !word.Join(paths, "").Known())
}

// Commits reports whether a call turns the index into a commit.
func Commits(call *facts.Call) bool {
	actions, _ := actionsOf(call)
	return slices.ContainsFunc(actions, git.Action.Commits)
}

func actionsOf(call *facts.Call) (actions []git.Action, paths []word.Word) {
	paths = call.Operands
	named := len(paths) > 0 || call.Has("--pathspec-from-file")
	switch call.Sub() {
	case "add":
		actions = addActions(call, named)
	case "update-index":
		actions = updateIndexActions(call, named)
	case "commit":
		actions = commitActions(call, named)
	case "commit-tree":
		// A tree that is given by an id or by another command is most likely the index's, from write-tree.
		if tree := call.Operand(0); !tree.Known() || strings.Trim(tree.Text, "0123456789abcdef") == "" {
			return []git.Action{git.CommitAside}, nil
		}
	case "merge", "rebase", "cherry-pick", "revert", "am":
		if call.Has("--continue --resolved") {
			return []git.Action{git.Commit}, nil
		}
		return abortActions(call), nil
	case "checkout", "switch":
		return checkoutActions(call)
	case "clean":
		if !call.Has("-X") {
			actions = []git.Action{git.Clean}
		}
	case "mv":
		if len(paths) > 1 {
			return []git.Action{git.Move}, paths[:len(paths)-1]
		}
	case "reset":
		return resetActions(call)
	case "restore":
		actions = restoreActions(call, named)
	case "rm":
		if named {
			actions = []git.Action{git.Remove, git.Untrack}
		}
		if named && call.Has("--cached") {
			actions = actions[1:]
		}
	case "stash", "stash push":
		actions = stashActions(call)
	case "stash save":
		return stashActions(call), nil // its operands are the message
	case "stash apply", "stash pop", "stash branch":
		return []git.Action{git.ApplyStash}, nil
	case "stash drop":
		return []git.Action{git.DropStash}, nil
	case "stash clear":
		return []git.Action{git.ClearStashes}, nil
	}
	return actions, paths
}

func addActions(call *facts.Call, named bool) []git.Action {
	switch {
	case call.Has("-u -p --interactive"):
		return []git.Action{git.AddTracked}
	case !named && !call.Has("-A"):
		return nil
	case call.Has("-N"):
		return []git.Action{git.IntendToAdd}
	case call.Has("-f"):
		return []git.Action{git.AddIgnored}
	}
	return []git.Action{git.Add}
}

func updateIndexActions(call *facts.Call, named bool) []git.Action {
	switch {
	case !named || call.Has("--assume-unchanged --no-assume-unchanged --skip-worktree --no-skip-worktree --cacheinfo"):
		return nil
	case call.Has("--force-remove"):
		return []git.Action{git.Untrack}
	case call.Has("--add"):
		return []git.Action{git.AddIgnored}
	}
	return []git.Action{git.AddTracked}
}

func commitActions(call *facts.Call, named bool) []git.Action {
	switch {
	case call.Has("-a -p -i --interactive"):
		return []git.Action{git.AddTracked, git.Commit}
	case named:
		return []git.Action{git.CommitPaths}
	case call.Has("-o"):
		return nil // it changes only the last commit's message
	}
	return []git.Action{git.Commit}
}

func resetActions(call *facts.Call) ([]git.Action, []word.Word) {
	paths := call.Operands
	switch first := call.Operand(0); {
	case call.Has("--keep"): // it keeps the edits, but not their staging
		return []git.Action{git.Unstage}, nil
	case call.Has("--soft"):
		return []git.Action{git.ResetSoft}, nil
	case call.Has("--merge"):
		return []git.Action{git.ResetMerge}, nil
	case call.Has("--hard"):
		return []git.Action{git.ResetHard}, nil
	case call.DashDash >= 0:
		paths = paths[call.DashDash:]
	case len(paths) > 0 && isRevision(first.Text):
		paths = paths[1:]
	}
	return []git.Action{git.Unstage}, paths
}

// isRevision knows only the spellings that no file has. A branch's name is taken for a path, which unstages less.
func isRevision(text string) bool {
	if end := strings.IndexAny(text, "~^"); end >= 0 {
		text = text[:end]
	}
	return utils.HasField("HEAD @ ORIG_HEAD", text)
}

func restoreActions(call *facts.Call, named bool) (actions []git.Action) {
	if named && call.Has("-S") {
		actions = append(actions, git.Unstage)
	}
	switch {
	case !named || call.Has("-S") && !call.Has("-W"):
		return actions
	case call.Has("-S -s"):
		return append([]git.Action{git.RestoreOther}, actions...)
	}
	return []git.Action{git.Restore}
}

func stashActions(call *facts.Call) []git.Action {
	switch {
	case call.Has("-S"):
		return nil // it splits a file's changes, which no version can express
	case call.Has("-a"):
		return []git.Action{git.StashIgnored}
	case call.Has("-u"):
		return []git.Action{git.StashUntracked}
	}
	return []git.Action{git.Stash}
}
