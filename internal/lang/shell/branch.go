package shell

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// testing returns the frame of a condition.
func (f *frame) testing() *frame {
	tested := *f
	tested.tested = true
	return &tested
}

func (e *Evaluator) ifClause(f *frame, st *state, clause *syntax.IfClause) flow {
	var result flow
	for rest := st; ; clause = clause.Else {
		if clause == nil {
			return e.join(result, flow{ok: rest})
		}
		outcome := flow{ok: rest}
		if len(clause.Cond) > 0 {
			outcome = e.branch(f.testing(), rest, st, clause.Cond)
		}
		result = e.join(result, e.branch(f, outcome.ok, st, clause.Then))
		rest = outcome.fail
	}
}

func (e *Evaluator) caseClause(f *frame, st *state, clause *syntax.CaseClause) flow {
	return e.each(f, st, func(x *expander) flow {
		subject := x.text(clause.Word)
		var result flow
		var fallsThrough *state
		unmatched := x.narrowed()
		for _, item := range clause.Items {
			matches := no
			for _, pattern := range item.Patterns {
				matches = max(matches, x.matches(subject, pattern))
			}
			entry := fallsThrough
			if matches != no {
				entry = e.merge(entry, unmatched)
			}
			outcome := e.branch(f, entry, st, item.Stmts)
			result, fallsThrough = e.join(result, outcome), nil
			switch {
			case item.Op != syntax.Break:
				fallsThrough = e.merge(outcome.ok, outcome.fail)
			case matches == yes:
				unmatched = nil
			}
		}
		return e.join(result, flow{ok: unmatched})
	})
}

func (e *Evaluator) whileClause(f *frame, st *state, clause *syntax.WhileClause) flow {
	if result, ok := e.whileReadingNames(f, st, clause); ok {
		return result
	}
	if len(clause.Cond) == 1 {
		if after, ok := e.whileGettingOptions(f, st, clause); ok {
			return flow{after, after}
		}
	}
	st, left := e.whileTakingArguments(f, st, clause)
	if st == nil {
		return flow{left, left}
	}
	return e.join(flow{left, left}, e.repeat(f, st, func(f *frame, st *state) flow {
		outcome := e.list(f.testing(), st, clause.Cond)
		if clause.Until {
			outcome = flow{outcome.fail, outcome.ok}
		}
		return e.join(e.branch(f, outcome.ok, st, clause.Do), flow{ok: outcome.fail})
	}))
}

func (e *Evaluator) forClause(f *frame, st *state, clause *syntax.ForClause) flow {
	items, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		loop, _ := clause.Loop.(*syntax.CStyleLoop)
		return e.repeat(f, e.orElse(e.arithmetic(f, st, loop.Init), st), func(f *frame, st *state) flow {
			st = e.orElse(e.arithmetic(f, st, loop.Cond), st)
			return e.arithmetic(f, e.orElse(e.list(f, st, clause.Do), st), loop.Post)
		})
	}
	return e.each(f, st, func(x *expander) flow {
		words := x.fields(items.Items)
		if !items.InPos.IsValid() {
			words = e.words(x.variable("@").items)
		}
		if len(words) > skimmedRounds && e.skims(&f.Scope) {
			words = []word.Word{e.merged("$"+items.Name.Value, words)}
		}
		roundFor := func(raw string) body {
			return func(f *frame, st *state) flow {
				assigned := e.each(f, st, func(x *expander) flow {
					x.setVariable(items.Name.Value, scalar(raw))
					return flow{ok: x.state}
				})
				return e.list(f, assigned.ok, clause.Do)
			}
		}
		if names, ok := x.filesOfLoop(clause, items.Items, words); ok && e.mayName(f, names) {
			return e.eachFile(f, x.state, names, roundFor)
		}
		st, left := x.state, (*state)(nil)
		for _, item := range words {
			round := roundFor(item.Raw())
			if item.IsGlob() {
				x.noteListed(item)
			}
			switch {
			case e.budget.Spent:
			case item.Splits || item.IsGlob() || clause.Select:
				st = e.repeat(f, st, round).ok
			default:
				var broke *state
				st, broke = e.iteration(f, st, round)
				left = e.merge(left, broke)
			}
		}
		st = e.merge(st, left)
		return flow{st, st}
	})
}

// iteration returns the states for the next round of a loop, and after a break.
func (e *Evaluator) iteration(f *frame, st *state, round body) (next, broke *state) {
	next, broke = e.exactIteration(f, st, round)
	return cmp.Or(next, st), broke
}

// repeat evaluates a loop whose number of rounds is unknown. What a second round still changes becomes
// unknown. Rounds then go on while they change further variables, as a=$b; b=$c; c=$d does.
func (e *Evaluator) repeat(f *frame, st *state, round body) flow {
	var widened []string
	for i := 1; !e.budget.Spent; i++ {
		next, broke := e.iteration(f, st, round)
		after := e.merge(e.merge(st, next), broke)
		settled := after.vars == st.vars && len(after.dirs) == len(st.dirs)
		if !settled && i > 1 {
			changed := slices.DeleteFunc(e.differences(st, after), func(name string) bool {
				return slices.Contains(widened, name) || !syntax.ValidName(name) && name != "@"
			})
			if settled = i > 2 && len(changed) == 0; !settled {
				after, widened = e.widen(st, after, changed), append(widened, changed...)
			}
		}
		// A script on disk is searched for definite matches only, which one round finds.
		if st = after; settled || f.InScript() {
			break
		}
	}
	return flow{st, st}
}

// widen adds an unknown candidate to the named variables, and to the working directory if that has changed.
func (e *Evaluator) widen(before, after *state, names []string) *state {
	for _, name := range names {
		values, exported := e.candidates(after, name)
		unknown := e.Holes.Derive(word.Computed, "$"+name)
		after = after.bindAll(name, append(slices.Clip(values), scalar(unknown.Raw())), exported)
	}
	if len(after.dirs) != len(before.dirs) {
		after = after.clone()
		after.dirs = append(slices.Clip(after.dirs), e.unknownDir())
	}
	return after
}
