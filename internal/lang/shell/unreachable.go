package shell

import "mvdan.cc/sh/v3/syntax"

// rounds tells code that a loop never reaches from code that it only skips in some rounds.
type rounds struct {
	reached map[*syntax.Stmt]bool
	skipped []skippedCode
}

type skippedCode struct {
	frame *frame
	state *state
	stmts []*syntax.Stmt
}

// branch evaluates code in the state st. If that is nil the code seems unreachable. We could be
// wrong about that, so the command's own code is still walked, from the state before.
func (e *Evaluator) branch(f *frame, st, before *state, stmts []*syntax.Stmt) flow {
	if st != nil {
		return e.list(f, st, stmts)
	}
	if f.InScript() || len(stmts) == 0 {
		return flow{}
	}
	dead := *f
	dead.rounds = nil
	dead.CannotRun = f.CannotRun || e.hasRealLists(f) // a test of real names has a certain outcome
	if code := (skippedCode{&dead, before, stmts}); f.rounds != nil {
		f.rounds.skipped = append(f.rounds.skipped, code)
	} else {
		e.walk(code)
	}
	return flow{}
}

// walk takes one statement at a time, since each may end the shell.
func (e *Evaluator) walk(code skippedCode) {
	e.process(code.frame, code.state, func(f *frame, st *state) flow {
		for i := 0; i < len(code.stmts) && !e.budget.Spent; i++ {
			st = e.orElse(e.stmt(f, st, code.stmts[i]), st)
		}
		return flow{st, st}
	})
}

// inRounds evaluates a loop, and then the code that none of its rounds has reached. So a test
// on the loop's variable is believed: for d in a b; do [ $d = a ] || rm -r $d; done.
func (e *Evaluator) inRounds(f *frame, loop func(*frame) flow) flow {
	if f.rounds != nil || f.InScript() {
		return loop(f)
	}
	inner := *f
	inner.rounds = &rounds{reached: map[*syntax.Stmt]bool{}}
	result := loop(&inner)
	for _, code := range inner.rounds.skipped {
		if !inner.rounds.reached[code.stmts[0]] {
			e.walk(code)
		}
	}
	return result
}
