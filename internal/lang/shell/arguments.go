package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// A loop may run no round at all, so a variable that it sets may stay unset. But the loop in which a script reads its
// own arguments is known round by round, and what it has been given is certainly set.

// maxArgumentRounds is the number of such rounds that are followed one by one.
const maxArgumentRounds = 32

// whileTakingArguments evaluates the rounds of while [ $# -gt 0 ] for as long as the condition is certain.
// It returns the state at the start of the first other round, or nil, and that of the paths that have left the loop.
func (e *Evaluator) whileTakingArguments(f *frame, st *state, clause *syntax.WhileClause) (next, left *state) {
	if clause.Until || len(clause.Cond) != 1 || !countsArguments(clause.Cond[0]) || e.skims(&f.Scope) {
		return st, nil
	}
	for round := 0; round < maxArgumentRounds && st != nil && !e.budget.Spent; round++ {
		outcome := e.list(f.testing(), st, clause.Cond)
		if outcome.fail != nil && (outcome.ok != nil || round == 0) {
			break
		}
		if outcome.ok == nil {
			return nil, e.merge(left, outcome.fail)
		}
		var broke *state
		st, broke = e.exactIteration(f, outcome.ok, e.statements(clause.Do))
		left = e.merge(left, broke)
	}
	return st, left
}

// exactIteration evaluates one round of a loop. Unlike iteration, it returns no next state if the round always leaves the loop.
func (e *Evaluator) exactIteration(f *frame, st *state, round body) (next, broke *state) {
	inner, breaks := *f, &flow{}
	inner.breaks = append(slices.Clip(f.breaks), breaks)
	result := round(&inner, st)
	return e.orElse(e.join(result, flow{ok: breaks.ok}), nil), breaks.fail
}

func countsArguments(condition *syntax.Stmt) bool {
	for node := range syntax.Preorder(condition) {
		if parameter, ok := node.(*syntax.ParamExp); ok && parameter.Param != nil && (parameter.Param.Value == "#" || parameter.Param.Value == "1") {
			return true
		}
	}
	return false
}

// givenOption is one round of getopts.
type givenOption struct{ letter, value string }

// whileGettingOptions evaluates while getopts LETTERS NAME with a round for each option, if the arguments are known and valid.
func (e *Evaluator) whileGettingOptions(f *frame, st *state, clause *syntax.WhileClause) (after *state, ok bool) {
	getopts, isCall := clause.Cond[0].Cmd.(*syntax.CallExpr)
	if !isCall || len(getopts.Args) != 3 || getopts.Args[0].Lit() != "getopts" {
		return nil, false
	}
	arguments, _ := e.candidates(st, "@")
	if len(arguments) != 1 || clause.Until || !f.InScript() {
		return nil, false
	}
	x := &expander{Evaluator: e, frame: f, state: st}
	options, used, ok := parseOptions(x.text(getopts.Args[1]), arguments[0].items)
	if !ok || len(options) == 0 {
		return nil, false
	}
	var left, broke *state
	for _, option := range options {
		st = e.set(st, getopts.Args[2].Lit(), scalar(option.letter)).bind("OPTARG", scalar(option.value), false)
		st, broke = e.iteration(f, st, e.statements(clause.Do))
		left = e.merge(left, broke)
	}
	return e.merge(st.bind("OPTIND", scalar(strconv.Itoa(used+1)), false), left), true
}

// parseOptions reads arguments as getopts does, and returns how many of them are options or their values.
func parseOptions(letters string, arguments []string) (options []givenOption, used int, ok bool) {
	if len(arguments) > maxArgumentRounds || !word.IsPlain(letters+strings.Join(arguments, "")) {
		return nil, 0, false
	}
	for ; used < len(arguments) && len(arguments[used]) > 1 && arguments[used][0] == '-'; used++ {
		for bundle := arguments[used][1:]; bundle != ""; {
			option := givenOption{letter: bundle[:1]}
			if bundle = bundle[1:]; !strings.Contains(letters, option.letter) {
				return nil, 0, false
			}
			if strings.Contains(letters, option.letter+":") {
				if option.value, bundle = bundle, ""; option.value == "" {
					if used++; used == len(arguments) {
						return nil, 0, false
					}
					option.value = arguments[used]
				}
			}
			options = append(options, option)
		}
	}
	return options, used, true
}
