package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// A generated script such as configure has more paths than can be followed. Once the scripts on
// disk have taken exactSteps, the rest of them is skimmed: every statement is still evaluated,
// but what has several candidates becomes one merged hole (see merged.go), so that the work grows with the text alone.
const (
	exactSteps     = 15_000
	maxScriptSteps = 250_000
	cheapFunction  = 40 // steps; a helper such as run() { "$@"; } is followed at every call
	skimmedRounds  = 3
)

func (e *Evaluator) skims(at *facts.Scope) bool {
	return at.InScript() && e.budget.scriptSteps > exactSteps
}

// summary is what evaluating a function has cost and changed.
type summary struct {
	steps   int
	assigns []string
	general bool // it was evaluated with unknown arguments, which covers every later call
	exact   bool // it hands its arguments to a program that changes something, so every call is followed
}

// skimFunction evaluates a costly function once more with unknown arguments. After that,
// a call only makes unknown what the function assigns.
func (x *expander) skimFunction(body *syntax.Stmt, args []word.Word, call func([]word.Word) flow) flow {
	known := x.summaries[body]
	if known.general {
		st := x.state
		for _, name := range known.assigns {
			st = x.blur(st, name)
		}
		return flow{st, st}
	}
	before := x.budget.scriptSteps
	var result flow
	if known.steps > cheapFunction && !known.exact {
		result, known.exact = x.callWithUnknown(args, call)
		known.general = !known.exact
	}
	if !known.general {
		result = call(args)
	}
	known.steps = x.budget.scriptSteps - before
	if known.general {
		known.assigns = slices.DeleteFunc(x.differences(x.state, x.orElse(result, x.state)), func(name string) bool {
			return !syntax.ValidName(name) || name == "IFS"
		})
	}
	if x.summaries == nil {
		x.summaries = map[*syntax.Stmt]summary{}
	}
	x.summaries[body] = known
	return result
}

// callWithUnknown calls a function with one hole for its arguments, and reports whether it acts on them.
func (e *Evaluator) callWithUnknown(args []word.Word, call func([]word.Word) flow) (result flow, acts bool) {
	outer, outerActs := e.arguments, e.actsOnArguments
	unknown := e.Holes.Derive(word.Computed, "$@", args...)
	e.arguments, e.actsOnArguments = unknown.Hole(), false
	result = call([]word.Word{unknown})
	acts = e.actsOnArguments
	e.arguments, e.actsOnArguments = outer, outerActs || acts
	return result, acts
}

// blur gives a variable one unknown value.
func (e *Evaluator) blur(st *state, name string) *state {
	values, exported := e.candidates(st, name)
	if len(values) == 1 && len(values[0].items) == 1 && e.Holes.Word(values[0].items[0]).Hole() != nil {
		return st
	}
	return st.bind(name, e.covering(name, values), exported)
}

// covering returns one unknown value that stands for several.
func (e *Evaluator) covering(name string, values []value) value {
	var all []word.Word
	for _, v := range values {
		if all = append(all, e.words(v.items)...); v.kind == isUnset {
			all = append(all, word.Word{})
		}
	}
	return scalar(e.merged("$"+name, all).Raw())
}
