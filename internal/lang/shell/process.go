package shell

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// process is one shell or subshell.
type process struct {
	exits   flow   // with their output alone
	trapped *state // covers the exits that run the traps
	traps   []trap
}

type trap struct {
	code   word.Word
	script program.Source // the file on disk that set it, if any
}

func (f *frame) setTrap(code word.Word) {
	f.process.traps = append(f.process.traps, trap{code, f.Source})
}

// exit notes one way out of the process. A trap sees only those that come after it was set.
func (e *Evaluator) exit(f *frame, outcome flow) {
	p, st := f.process, e.merge(outcome.ok, outcome.fail)
	bare := &state{}
	p.exits = e.join(p.exits, flow{withOutput(bare, outcome.ok), withOutput(bare, outcome.fail)})
	if len(p.traps) > 0 {
		p.trapped = e.merge(p.trapped, st)
	}
}

// process evaluates run in a shell of its own, traps included. It keeps nothing of what run does but its output.
func (e *Evaluator) process(f *frame, st *state, run body) flow {
	inner := *f
	inner.process, inner.returns, inner.breaks = &process{}, nil, nil
	result := run(&inner, st)
	p := inner.process
	if len(p.traps) > 0 {
		inner.Scope = f.Via("trap")
		last := e.merge(e.merge(result.ok, result.fail), p.trapped)
		for i := 0; i < len(p.traps) && !e.budget.Spent; i++ {
			inner.Source = p.traps[i].script
			printed := e.code(&inner, e.orElse(flow{ok: last}, st), Code{Text: p.traps[i].code})
			p.exits = e.join(p.exits, flow{ok: withOutput(st, printed.ok)})
		}
	}
	return e.join(flow{withOutput(st, result.ok), withOutput(st, result.fail)}, flow{withOutput(st, p.exits.ok), withOutput(st, p.exits.fail)})
}

// withOutput returns st with the captured output of from.
func withOutput(st, from *state) *state {
	if st == nil || from == nil {
		return nil
	}
	if slices.Equal(st.out, from.out) {
		return st
	}
	st = st.clone()
	st.out = from.out
	return st
}

// capturing returns a frame and state that collect output from now on.
func capturing(f *frame, st *state) (*frame, *state) {
	inner := *f
	inner.sink, inner.twins = toCapture, 0
	st = st.clone()
	st.out = []string{""}
	return &inner, st
}

// capture returns the candidates for what run prints in a subshell.
func (e *Evaluator) capture(f *frame, st *state, run body) []string {
	f, st = capturing(f, st)
	return e.orElse(e.process(f, st, run), st).out
}

func (e *Evaluator) emit(f *frame, st *state, text word.Word) *state {
	if text.Text == "" {
		return st
	}
	if f.sink == toTerminal {
		e.host.Print(text)
		return st
	}
	st = st.clone()
	st.out = slices.Clone(st.out)
	for i, before := range st.out {
		if before == "" || e.Spend(&f.Scope, len(before)+len(text.Text)) {
			st.out[i] = before + text.Raw()
		}
	}
	return st
}

// awaitedProcess is process for a subshell whose end the shell waits for. What it has saved counts for the steps after it.
func (e *Evaluator) awaitedProcess(f *frame, st *state, run body) flow {
	var ended flow
	result := e.process(f, st, e.recordingEnd(&ended, run))
	return flow{e.withMilestones(result.ok, st, ended.ok), e.withMilestones(result.fail, st, ended.fail)}
}

// recordingEnd wraps run so that it stores a process's final states in ended. A state is left out if an
// earlier exit, or a set -e inside the process, could give the same status without running all the steps.
func (e *Evaluator) recordingEnd(ended *flow, run body) body {
	return func(f *frame, st *state) flow {
		result := run(f, st)
		if mayStopEarly := !st.errexit && e.orElse(result, st).errexit; mayStopEarly {
			return result
		}
		if f.process.exits.ok == nil {
			ended.ok = result.ok
		}
		if f.process.exits.fail == nil {
			ended.fail = result.fail
		}
		return result
	}
}

// withMilestones returns st with the milestones that a process has passed between two of its states.
func (e *Evaluator) withMilestones(st, start, end *state) *state {
	if st == nil || end == nil {
		return st
	}
	for _, name := range e.differences(start, end) {
		if strings.HasPrefix(name, milestonePrefix) {
			values, exported := e.candidates(end, name)
			st = st.bindAll(name, values, exported)
		}
	}
	return st
}
