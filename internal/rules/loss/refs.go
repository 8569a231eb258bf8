package loss

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// A tip is a commit, with its history: one that git can name now, or one that a call of the command makes.
type tip struct {
	revision string
	call     int
	isUnsure bool // the branch may not have it, so it can be lost with the branch, and is not kept by it
}

// branches is a repository's branches as the command changes them.
type branches struct {
	tips     map[string][]tip // by name; a merge leaves several
	exported []tip
	current  string // "" if unknown or detached
	detached []tip
	merging  []tip    // what the next commit merges
	others   []string // those that may be checked out, after a switch that may have failed
}

// Orphaned returns the commits that nothing holds once the call has deleted or moved the named branches.
func (r Repository) Orphaned(named []word.Word) (lost Loss, err error) {
	if at := slices.IndexFunc(named, func(name word.Word) bool { return !name.Known() }); at >= 0 {
		return Sure(Uncommitted, Branch, named[at].String()).doubtful(), nil
	}
	b, err := r.branchesBefore()
	before := maps.Clone(b.tips)
	for _, change := range gitcall.RefChanges(r.call) {
		b.apply(change, r.call, true)
	}
	kept := slices.Concat(append(slices.Collect(maps.Values(b.tips)), b.exported)...)
	kept = slices.DeleteFunc(kept, func(t tip) bool { return t.isUnsure })
	for _, name := range named {
		if err != nil {
			break
		}
		var count int
		if count, err = r.countBeyond(before[name.Text], kept); count > 0 {
			lost.add(Loss{Kind: Uncommitted, Match: facts.Yes, Items: []Item{{Form: Branch, Path: name.Text, Commits: count}}})
		}
	}
	return lost, err
}

func (r Repository) branchesBefore() (*branches, error) {
	b := &branches{tips: map[string][]tip{}, current: git.At(r.at.Root).Branch(), detached: []tip{{revision: "HEAD"}}}
	if git.At(r.at.Root).CanAbort("merge") {
		b.merging = []tip{{revision: "MERGE_HEAD"}}
	}
	listing, err := r.Git("for-each-ref", "--format=%(refname)", "refs/heads")
	for ref := range strings.FieldsSeq(listing) {
		b.tips[strings.TrimPrefix(ref, "refs/heads/")] = []tip{{revision: ref}}
	}
	for _, earlier := range r.calls.Before(r.call) {
		if at, _ := r.calls.Place(earlier); at.Root != r.at.Root || r.call.OutcomeOf(earlier.Number) == facts.Failed {
			continue
		}
		isCertain := gitcall.HasWorked(earlier, r.call.Scope)
		if !isCertain || earlier.Sub() != "add" && earlier.Sub() != "commit" {
			b.merging = nil
		}
		for _, change := range gitcall.RefChanges(earlier) {
			b.apply(change, earlier, isCertain)
		}
	}
	return b, err
}

// apply plays one change, which may not have happened unless it is certain.
func (b *branches) apply(change gitcall.RefChange, call *facts.Call, isCertain bool) {
	name, start := change.Name.Text, b.resolve(change.Start)
	if !isCertain {
		start = unsure(start)
	}
	switch change.Kind {
	case gitcall.Creates:
		if _, exists := b.tips[name]; !exists {
			b.tips[name] = start
		}
	case gitcall.Forces:
		b.tips[name] = start
	case gitcall.Renames:
		b.rename(change.Start, name, start, isCertain)
	case gitcall.Deletes:
		// git refuses to delete the branch that is checked out.
		if name != b.current || call.Sub() == "update-ref" {
			delete(b.tips, name)
		}
	case gitcall.Commit:
		b.extend(append(b.merging, tip{call: call.Number}))
		for _, other := range b.others {
			b.tips[other] = append(slices.Clip(b.tips[other]), tip{call: call.Number, isUnsure: true})
		}
	case gitcall.Extends:
		b.extend(start)
	case gitcall.Exports:
		b.exported = append(b.exported, start...)
	case gitcall.Enters:
		b.enter(name, isCertain)
	}
}

func unsure(tips []tip) []tip {
	tips = slices.Clone(tips)
	for i := range tips {
		tips[i].isUnsure = true
	}
	return tips
}

func (b *branches) rename(old, name string, tips []tip, isCertain bool) {
	if old == "HEAD" || old == b.current {
		old, b.current = b.current, name
	}
	if isCertain {
		delete(b.tips, old)
	} else {
		b.tips[old] = tips
	}
	b.tips[name] = tips
}

func (b *branches) enter(name string, isCertain bool) {
	candidates := append(slices.Clone(b.others), b.current, name)
	b.current, b.detached, b.others = "", nil, nil
	isMissing := func(name string) bool {
		_, exists := b.tips[name]
		return !exists
	}
	if !isCertain {
		b.others = slices.DeleteFunc(candidates, isMissing)
	} else if !isMissing(name) {
		b.current = name
	}
}

func (b *branches) extend(tips []tip) {
	if b.current == "" {
		b.detached = append(b.detached, tips...)
	} else {
		b.tips[b.current] = slices.Concat(b.tips[b.current], tips)
	}
}

func (b *branches) resolve(revision string) []tip {
	if revision == "HEAD" || revision == "@" {
		if revision = b.current; revision == "" {
			return b.detached
		}
	}
	if tips, isBranch := b.tips[strings.TrimPrefix(revision, "refs/heads/")]; isBranch {
		return tips
	}
	if revision == "" || revision[0] == '-' || word.HasHole(revision) || strings.Contains(revision, "..") {
		return nil
	}
	return []tip{{revision: revision}}
}

// countBeyond returns the number of commits that tips have, and that no tag, no remote and none of kept has.
func (r Repository) countBeyond(tips, kept []tip) (count int, err error) {
	var own, others []string
	for _, t := range tips {
		switch {
		case slices.Contains(kept, tip{revision: t.revision, call: t.call}):
		case t.revision == "":
			count++
		default:
			own = append(own, t.revision)
		}
	}
	if len(own) == 0 {
		return count, nil
	}
	for _, t := range kept {
		if t.revision != "" {
			others = append(others, t.revision)
		}
	}
	slices.Sort(others)
	answer, err := r.Git(slices.Concat([]string{"rev-list", "--count", "--ignore-missing"}, own, []string{"--not", "--remotes", "--tags"}, others, []string{"--"})...)
	older, _ := strconv.Atoi(answer) // there is no answer after an error
	return count + older, err
}
