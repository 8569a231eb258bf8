package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// flow holds the states after a statement succeeded and after it failed.
type flow struct{ ok, fail *state }

type sink uint8

const (
	toTerminal sink = iota
	toCapture       // state.out
)

// frame is what a statement inherits from the statements around it.
type frame struct {
	facts.Scope // without Dir, which the state holds
	stdin       word.Word
	hasStdin    bool
	sink        sink
	twins       descriptorSet // the other descriptors that lead to the sink
	filed       descriptorSet // the other descriptors that lead to a file, or nowhere
	dialect     dialect
	onlyZsh     bool // zsh is the program, so bash's reading does not count
	onFiles     bool // in a loop over real files, whose tests are answered from the disk
	tested      bool // a failure here does not trigger set -e
	forked      bool // in a pipeline or in the background
	piped       *int // in a pipeline: the number of calls before it

	beforeRedirections *unredirected

	process *process
	returns *flow     // collects return
	breaks  []*flow   // collect break and continue for each loop, the innermost last
	locals  *[]string // collects local
	rounds  *rounds   // of the outermost loop
}

func (e *Evaluator) join(a, b flow) flow { return flow{e.merge(a.ok, b.ok), e.merge(a.fail, b.fail)} }

// orElse returns the state after a statement, or fallback if it never ends.
func (e *Evaluator) orElse(result flow, fallback *state) *state {
	if st := e.merge(result.ok, result.fail); st != nil {
		return st
	}
	return fallback
}

func (e *Evaluator) scope(f *frame, st *state) facts.Scope {
	scope := f.Scope
	scope.Dir = e.Holes.Word(st.dirs[0])
	scope.CannotRun = scope.CannotRun || e.hasRuledOut && e.marked(st, ruledOutMark)
	return scope
}

type body func(*frame, *state) flow

func (e *Evaluator) statements(stmts []*syntax.Stmt) body {
	return func(f *frame, st *state) flow { return e.list(f, st, stmts) }
}

func (e *Evaluator) statement(stmt *syntax.Stmt) body {
	return func(f *frame, st *state) flow { return e.stmt(f, st, stmt) }
}

func (e *Evaluator) list(f *frame, st *state, stmts []*syntax.Stmt) flow {
	result := flow{ok: st}
	for i, stmt := range stmts {
		next := e.merge(result.ok, result.fail)
		if next == nil {
			return e.branch(f, nil, st, stmts[i:])
		}
		if st = next; e.budget.Spent {
			break
		}
		if f.rounds != nil {
			f.rounds.reached[stmt] = true
		}
		result = e.stmt(f, st, stmt)
		isTested := f.tested || stmt.Negated || isAndOr(stmt)
		if st.errexit && !isTested && result.ok != nil {
			result.fail = nil
		}
	}
	return result
}

func (e *Evaluator) stmt(f *frame, st *state, stmt *syntax.Stmt) flow {
	if stmt == nil || !e.Enter(&f.Scope) {
		return flow{st, st}
	}
	defer e.Leave()
	if len(st.dirs) > 1 && e.skims(&f.Scope) {
		st = st.clone()
		st.dirs = []string{e.merged("$PWD", e.words(st.dirs)).Raw()}
	}
	if len(st.dirs) > 1 && runsAtOnce(stmt) {
		var result flow
		for i := range st.dirs {
			one := st.clone()
			one.dirs = st.dirs[i : i+1]
			result = e.join(result, e.stmt(f, one, stmt))
		}
		return result
	}
	run := func(f *frame, st *state) flow { return e.redirectedInEachShell(f, st, stmt) }
	if stmt.Background || stmt.Disown || stmt.Coprocess {
		e.host.StartsJob()
		inner := *f
		inner.forked = true
		return flow{ok: e.orElse(e.process(&inner, st, run), st)}
	}
	result := run(f, st)
	if stmt.Negated {
		return flow{result.fail, result.ok}
	}
	return result
}

// runsAtOnce reports whether a statement uses the working directory itself, and so is
// evaluated once for each candidate. Lists and branches leave that to their parts.
func runsAtOnce(stmt *syntax.Stmt) bool {
	switch stmt.Cmd.(type) {
	case *syntax.Block, *syntax.Subshell, *syntax.IfClause, *syntax.WhileClause, *syntax.FuncDecl:
		return len(stmt.Redirs) > 0
	}
	return len(stmt.Redirs) > 0 || !isAndOr(stmt)
}

func (e *Evaluator) command(f *frame, st *state, command syntax.Command) flow {
	switch node := command.(type) {
	case nil:
		return flow{ok: st}
	case *syntax.CallExpr:
		return e.simple(f, st, node)
	case *syntax.BinaryCmd:
		if isPipe(node) {
			return e.pipeline(f, st, node)
		}
		return e.andOr(f, st, node)
	case *syntax.Block:
		return e.list(f, st, node.Stmts)
	case *syntax.Subshell:
		return e.awaitedProcess(f, st, e.statements(node.Stmts))
	case *syntax.IfClause:
		return e.ifClause(f, st, node)
	case *syntax.WhileClause:
		return e.inRounds(f, func(f *frame) flow { return e.whileClause(f, st, node) })
	case *syntax.ForClause:
		return e.inRounds(f, func(f *frame) flow { return e.forClause(f, st, node) })
	case *syntax.CaseClause:
		return e.caseClause(f, st, node)
	case *syntax.FuncDecl:
		return e.define(f, st, node)
	case *syntax.DeclClause:
		return e.declClause(f, st, node)
	case *syntax.TestClause:
		return e.each(f, st, func(x *expander) flow { return x.testClause(node.X) })
	case *syntax.ArithmCmd:
		return e.arithmetic(f, st, node.X)
	case *syntax.LetClause:
		return e.arithmetic(f, st, node.Exprs...)
	case *syntax.TimeClause:
		inner := *f
		inner.Scope = f.Via("time")
		return e.stmt(&inner, st, node.Stmt)
	case *syntax.CoprocClause:
		e.host.StartsJob()
		inner := *f
		inner.forked, inner.hasStdin, inner.stdin = true, true, e.Holes.Derive(word.Computed, "a coprocess's input")
		if call, ok := node.Stmt.Cmd.(*syntax.CallExpr); ok && node.Name != nil {
			call.Args, node.Name = append([]*syntax.Word{node.Name}, call.Args...), nil
		}
		e.process(&inner, st, e.statement(node.Stmt))
		return flow{ok: st}
	}
	e.gap(&f.Scope, facts.Syntax, "the command uses syntax that is not analysed")
	return flow{st, st}
}
