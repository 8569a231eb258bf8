package loss

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Stashes returns the stashes that a call drops, unless all their content is in the working tree or elsewhere.
func (r Repository) Stashes() (lost Loss, err error) {
	t := r.tree(r.at.Root)
	if t.err != nil {
		return lost, t.err
	}
	drop, isKnown := git.Step{Action: git.ClearStashes}, false
	if r.call.Sub() == "stash drop" {
		if drop.Number, isKnown = gitcall.StashNumber(r.call); isKnown {
			drop.Action = git.DropStash
		}
	}
	m := r.momentOf(r.call.Scope, r.call.Number, t)
	files := r.filesOf(t) // this also reads t.stashes
	if isKnown && len(m.steps) == 0 && r.isKeptAside(drop.Number, t, m) {
		return lost, t.err
	}
	for _, file := range files {
		if !slices.ContainsFunc(r.states(m, file), func(state git.File) bool { return state.LostWith(drop) }) {
			continue
		}
		title := file.stash
		if title == "" {
			title = "the changes that this command has just stashed"
		}
		lost.add(Sure(Uncommitted, Stash, title))
	}
	// The content of the older stashes is not read. An earlier drop brings them nearer to the top.
	reach := drop.Number + len(slices.DeleteFunc(slices.Clone(m.steps), func(step git.Step) bool { return step.Action != git.DropStash && !step.Pops }))
	for _, entry := range t.stashes {
		if entry.Number >= git.MaxStashes && (!isKnown || drop.Number <= entry.Number && entry.Number <= reach) {
			lost.add(Sure(Uncommitted, Stash, entry.Title))
		}
	}
	return lost, t.err
}

// isKeptAside reports whether an earlier step has written a stash to a patch that lasts, or given it a branch or a tag.
func (r Repository) isKeptAside(number int, t *tree, m *moment) bool {
	return slices.ContainsFunc(r.gitCalls(), func(call *facts.Call) bool {
		if call.Number >= r.call.Number || !r.InSameRepository(call, r.call) {
			return false
		}
		if call.Sub() == "stash show" {
			shown, isKnown := gitcall.StashNumber(call)
			showsThisStash := isKnown && shown == number
			isWholePatch := call.Has("-p") && program.OnlyOf(call.Options, wholePatchOptions)
			return showsThisStash && isWholePatch && r.keepsOutput(call, m) && r.fitsInPatch(number, t, call.Has("--binary"))
		}
		namesIt := call.Operand(1).Text == stashName(number) && len(call.Options) == 0
		return namesIt && utils.HasField("branch tag", call.Sub()) && r.call.After(call)
	})
}

func stashName(number int) string { return fmt.Sprintf("stash@{%d}", number) }

// fitsInPatch reports whether git stash show -p prints all of a stash. It leaves out untracked files, and binary ones unless it is asked for them.
func (r Repository) fitsInPatch(number int, t *tree, withBinary bool) bool {
	hasUntracked := func(entry git.StashEntry) bool {
		return entry.Number == number && slices.ContainsFunc(entry.Files, func(file git.StashedFile) bool { return file.IsUntracked })
	}
	if number >= git.MaxStashes || slices.ContainsFunc(t.stashes, hasUntracked) {
		return false
	}
	// For a binary file, git prints dashes in place of the numbers of lines.
	counts, err := git.Query(r.ctx, r.env, t.Root, "log", "-1", "--first-parent", "-m", "--numstat", "--no-textconv", "--no-ext-diff", "--no-relative",
		"--format=", stashName(number), "--")
	return err == nil && (withBinary || !strings.Contains(counts, "-\t-\t"))
}
