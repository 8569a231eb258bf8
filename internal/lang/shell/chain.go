package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/pkg/utils"
)

func isAndOr(stmt *syntax.Stmt) bool {
	binary, ok := stmt.Cmd.(*syntax.BinaryCmd)
	return ok && !isPipe(binary)
}

func isPipe(binary *syntax.BinaryCmd) bool {
	return binary.Op == syntax.Pipe || binary.Op == syntax.PipeAll
}

// chain returns the operators of a long list or pipeline from left to right, without recursion.
func chain(last *syntax.BinaryCmd) []*syntax.BinaryCmd {
	links := []*syntax.BinaryCmd{last}
	for {
		left := last.X
		next, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(next) != isPipe(last) || left.Negated || len(left.Redirs) > 0 {
			slices.Reverse(links)
			return links
		}
		links, last = append(links, next), next
	}
}

func (e *Evaluator) andOr(f *frame, st *state, last *syntax.BinaryCmd) flow {
	links := chain(last)
	tested := f.testing()
	result := e.stmt(tested, st, links[0].X)
	for _, link := range links {
		if e.budget.Spent {
			break
		}
		taken, skipped := result.ok, flow{fail: result.fail}
		if link.Op == syntax.OrStmt {
			taken, skipped = result.fail, flow{ok: result.ok}
		}
		st = e.orElse(result, st)
		result = e.join(e.branch(tested, taken, st, []*syntax.Stmt{link.Y}), skipped)
	}
	return result
}

func (e *Evaluator) pipeline(f *frame, st *state, last *syntax.BinaryCmd) flow {
	links := chain(last)
	stage := *f
	stage.forked = true
	if before := e.calls; stage.piped == nil {
		stage.piped = &before
	}
	var first flow
	piped := e.capture(&stage, st, e.recordingEnd(&first, e.feeding(links[0], links[0].X)))
	stage.hasStdin = true
	var result flow
	for i, link := range links {
		inputs := piped
		if piped = nil; len(inputs) > maxCandidates {
			inputs = []string{e.either(inputs).Raw()}
		}
		for _, input := range inputs {
			stage.stdin = e.Holes.Word(input)
			if link == last {
				result = e.join(result, e.lastStage(&stage, st, link.Y))
			} else if !e.budget.Spent {
				piped = e.union(piped, e.capture(&stage, st, e.feeding(links[i+1], link.Y)))
			}
		}
	}
	if f.onFiles && result != (flow{}) { // echo "$name" | grep -q
		return result
	}
	after := e.orElse(result, st)
	if !slices.ContainsFunc(links, mayStopReading) {
		after = e.withMilestones(after, st, e.merge(first.ok, first.fail))
	}
	return flow{after, after}
}

// mayStopReading reports whether the stage after a pipe may end early, as head does, which kills the stage before it.
func mayStopReading(pipe *syntax.BinaryCmd) bool {
	call, isCall := pipe.Y.Cmd.(*syntax.CallExpr)
	return !isCall || len(call.Args) == 0 || !utils.HasField("tail tee cat wc", call.Args[0].Lit())
}

// feeding returns the stage that writes into a pipe. After |& its errors go there too.
func (e *Evaluator) feeding(pipe *syntax.BinaryCmd, stage *syntax.Stmt) body {
	return func(f *frame, st *state) flow {
		f.twins = f.twins.with("2", pipe.Op == syntax.PipeAll)
		if pipe.Op == syntax.PipeAll {
			f.filed = f.filed.with("2", false)
		}
		return e.stmt(f, st, stage)
	}
}

// lastStage evaluates the end of a pipeline, which zsh runs in the current shell.
func (e *Evaluator) lastStage(f *frame, st *state, stage *syntax.Stmt) flow {
	if f.dialect != zsh && !e.lastPipe {
		return e.awaitedProcess(f, st, e.statement(stage))
	}
	var here *state
	apart := e.awaitedProcess(f, st, func(f *frame, st *state) flow {
		result := e.stmt(f, st, stage)
		here = e.merge(result.ok, result.fail)
		return result
	})
	return e.join(apart, flow{ok: here})
}
