package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// merge returns a state that covers both a and b, and a itself when b adds nothing.
func (e *Evaluator) merge(a, b *state) *state {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	merged := a.clone()
	merged.dirs, merged.out = e.union(a.dirs, b.dirs), e.union(a.out, b.out)
	merged.errexit, merged.nounset, merged.opaque = a.errexit && b.errexit, a.nounset && b.nounset, a.opaque || b.opaque
	merged.allexport = a.allexport || b.allexport
	merged.tracing.Commands, merged.tracing.Source = a.tracing.Commands || b.tracing.Commands, a.tracing.Source || b.tracing.Source
	if len(merged.dirs) > maxDirs {
		merged.dirs = e.fewerDirs(merged.dirs)
	}
	if len(merged.out) > maxCandidates {
		merged.out = []string{e.either(merged.out).Raw()}
	}
	for _, name := range e.differences(a, b) {
		ours, exported := e.candidates(a, name)
		theirs, alsoExported := e.candidates(b, name)
		if values, grew := e.unionValues(name, ours, theirs); grew || alsoExported && !exported {
			merged = merged.bindAll(name, values, exported || alsoExported)
		}
	}
	if merged.vars == a.vars && merged.settings == a.settings && len(merged.dirs) == len(a.dirs) && slices.Equal(merged.out, a.out) {
		return a
	}
	return merged
}

// differences returns the names bound since the two states parted.
func (e *Evaluator) differences(a, b *state) []string {
	var names []string
	for x, y := a.vars, b.vars; x != y; x = x.next {
		if x.size() < y.size() {
			x, y = y, x
		}
		names = append(names, x.name)
	}
	e.budget.Bytes += len(names) * 16 * bindingCost
	slices.Sort(names)
	return slices.Compact(names)
}

func (e *Evaluator) union(ours, theirs []string) []string {
	for _, raw := range theirs {
		if !slices.ContainsFunc(ours, func(have string) bool { return e.Holes.Alike(have, raw) }) {
			ours = append(slices.Clip(ours), raw)
		}
	}
	return ours
}

func (e *Evaluator) unionValues(name string, ours, theirs []value) (values []value, grew bool) {
	for _, v := range theirs {
		same := func(have value) bool {
			return have.kind == v.kind && have.body == v.body && slices.EqualFunc(have.items, v.items, e.Holes.Alike)
		}
		if !slices.ContainsFunc(ours, same) {
			ours, grew = append(slices.Clip(ours), v), true
		}
	}
	if len(ours) <= maxCandidates || !syntax.ValidName(name) && name != "@" && name != dirStackName {
		return ours, grew
	}
	return []value{e.covering(name, ours)}, true
}

func (e *Evaluator) words(raws []string) []word.Word {
	words := make([]word.Word, len(raws))
	for i, raw := range raws {
		words[i] = e.Holes.Word(raw)
	}
	return words
}

// either returns one word that covers several candidates.
func (e *Evaluator) either(raws []string) word.Word {
	if len(raws) == 1 {
		return e.Holes.Word(raws[0])
	}
	return e.merged("$(...)", e.words(raws))
}
