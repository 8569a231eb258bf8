package loss

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Orphaned returns the commits that only the named branches hold, apart from those that the commit kept has.
func (r Repository) Orphaned(branches []word.Word, kept string) (lost Loss, err error) {
	var refs, exclusions, names []string
	for _, branch := range branches {
		if !branch.Known() {
			return Sure(Uncommitted, Branch, branch.String()).doubtful(), nil
		}
		name := strings.TrimPrefix(branch.Text, "refs/heads/")
		if !r.keepsBranch(name) {
			refs, exclusions, names = append(refs, "refs/heads/"+name), append(exclusions, "--exclude="+name), append(names, name)
		}
	}
	if len(refs) == 0 {
		return lost, nil
	}
	if kept != "" && !strings.HasPrefix(kept, "-") {
		exclusions = slices.Insert(exclusions, 0, kept)
	}
	others := slices.Concat([]string{"--not"}, exclusions, []string{"--branches", "--remotes", "--tags", "--"})
	answer, err := r.Git(slices.Concat([]string{"rev-list", "--count", "--ignore-missing"}, refs, others)...)
	if count, _ := strconv.Atoi(answer); count > 0 {
		for _, name := range names {
			lost.add(Loss{Kind: Uncommitted, Match: facts.Yes, Items: []Item{{Form: Branch, Path: name, Commits: count}}})
		}
	}
	return lost, err
}

// keepsBranch reports whether an earlier step has certainly merged a branch, pushed it, or given its commits another name.
func (r Repository) keepsBranch(name string) bool {
	return slices.ContainsFunc(r.calls.Before(r.call), func(step *facts.Call) bool {
		keepsCommits := utils.HasField("branch tag merge push", step.Sub()) && !step.Has("-d -D -l --contains --merged --no-merged --squash --no-commit")
		if !keepsCommits || !r.call.After(step) || step.Dir != r.call.Dir {
			return false
		}
		sources := step.Operands[min(1, len(step.Operands)):]
		if step.Sub() == "merge" {
			sources = step.Operands
		}
		return slices.ContainsFunc(sources, func(source word.Word) bool { return strings.HasPrefix(source.Text+":", name+":") })
	})
}

// Stashes returns the stashes that a call drops. One that an earlier step has certainly applied is not lost.
func (r Repository) Stashes() (lost Loss, err error) {
	isDrop := r.call.Sub() == "stash drop"
	for _, step := range slices.Backward(r.calls.Before(r.call)) {
		switch step.Sub() {
		case "stash apply":
			if isDrop && r.call.After(step) && step.Operand(0).Text == r.call.Operand(0).Text {
				return lost, nil
			}
		case "stash", "stash push", "stash save":
			return Sure(Uncommitted, Stash, "the changes that this command has just stashed"), nil
		}
	}
	listing, err := r.Git("log", "--walk-reflogs", "--ignore-missing", "--format=%gd %s", "refs/stash", "--")
	for stash := range strings.Lines(listing) {
		if !isDrop || dropsStash(r.call.Operand(0), stash) {
			lost.add(Sure(Uncommitted, Stash, strings.TrimSpace(stash)))
		}
	}
	return lost, err
}

// dropsStash reports whether the operand of git stash drop may name a line of the list of stashes.
func dropsStash(operand word.Word, line string) bool {
	number := strings.TrimSuffix(strings.TrimPrefix(operand.Text, "stash@{"), "}")
	if number == "" {
		number = "0"
	}
	_, err := strconv.Atoi(number)
	return err != nil || strings.HasPrefix(line, "stash@{"+number+"} ")
}
