package shell

import (
	"path"
	"slices"
	"strconv"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// A mark is a fact that holds on some paths through the command. It is kept like a variable,
// so it is certain only where every path has it.

func (st *state) mark(name string) *state {
	if st == nil {
		return nil
	}
	return st.bind(name, value{kind: isSet}, true)
}

func (e *Evaluator) marked(st *state, name string) bool {
	b := e.find(st, name)
	return b != nil && b.isAlwaysSet()
}

func (b *binding) isAlwaysSet() bool {
	return !slices.ContainsFunc(b.values, func(v value) bool { return v.kind != isSet })
}

func (e *Evaluator) mayBeMarked(st *state, name string) bool {
	b := e.find(st, name)
	return b != nil && slices.ContainsFunc(b.values, func(v value) bool { return v.kind == isSet })
}

const milestonePrefix = "milestone "

// asMilestone lets the steps that follow know that this one has run, and how it has ended.
func (result flow) asMilestone(id int) flow {
	ended := func(st *state, status string) *state {
		if st == nil || id == 0 {
			return st
		}
		return st.bind(milestonePrefix+strconv.Itoa(id), scalar(status), true)
	}
	return flow{ended(result.ok, "0"), ended(result.fail, "1")}
}

// outcome reads the binding of a milestone.
func (b *binding) outcome() facts.Outcome {
	switch {
	case !slices.ContainsFunc(b.values, func(v value) bool { return v.kind == isSet && v.first() == "0" }):
		return facts.Failed
	case !b.isAlwaysSet():
		return facts.MayHaveRun
	case len(b.values) > 1:
		return facts.HasRun
	}
	return facts.Succeeded
}

func absenceMark(dir, file word.Word) string {
	return "absent " + path.Clean(word.Under(dir, file).String())
}

// Absent reports whether cmd runs only after a test has found that file does not exist.
func (e *Evaluator) Absent(cmd *Command, file word.Word) bool {
	return cmd.state.vars != nil && e.marked(cmd.state, absenceMark(cmd.Dir, file))
}

// noteAbsence marks the outcome of a test such as [ -f FILE ] in which the file is missing, and the one that the disk rules out.
func (x *expander) noteAbsence(result flow, args ...string) flow {
	if len(args) == 3 && args[0] == "!" {
		inverse := x.noteAbsence(flow{result.fail, result.ok}, args[1:]...)
		return flow{inverse.fail, inverse.ok}
	}
	if len(args) == 2 {
		result = x.ruleOut(result, args[0], args[1])
	}
	if len(args) == 2 && (args[0] == "-f" || args[0] == "-e" || args[0] == "-s") {
		result.fail = result.fail.mark(absenceMark(x.Holes.Word(x.state.dirs[0]), x.Holes.Word(args[1])))
	}
	return result
}

// MaxScriptSaves is the number of copies, moves and redirections in scripts whose outcome is followed. Each slows the rest of a long script down.
const MaxScriptSaves = 32

// MayFollowSave counts one more copy, move or redirection, and reports whether it is still within [MaxScriptSaves].
func (e *Evaluator) MayFollowSave(at facts.Scope) bool {
	if at.InScript() {
		e.scriptSaves++
	}
	return !at.InScript() || e.scriptSaves <= MaxScriptSaves
}
