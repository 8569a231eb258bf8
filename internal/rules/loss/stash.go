package loss

import (
	"slices"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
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
	for _, file := range r.filesOf(t) {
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
