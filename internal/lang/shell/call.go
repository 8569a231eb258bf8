package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

func (e *Evaluator) simple(f *frame, st *state, call *syntax.CallExpr) flow {
	if len(call.Args) == 1 && len(call.Assigns) == 0 {
		if hole := e.Holes.Word(call.Args[0].Lit()).Hole(); hole != nil {
			return e.unknownStatement(f, st, hole)
		}
	}
	return e.each(f, st, func(x *expander) flow {
		x.node = call
		args := x.fields(call.Args)
		if len(args) > 1 && args[0].Text == "--" && slices.Contains(f.Route, "time") {
			args = args[1:] // the parser does not know time --
		}
		before := x.state
		for _, assign := range call.Assigns {
			x.assign(assign, len(args) > 0)
		}
		if len(args) == 0 || e.budget.Spent {
			return flow{ok: x.state}
		}
		x.traceCommand(args)
		result := x.aliased(call.Args[0].Lit(), args)
		if x.Holes.Word(args[0].Raw()).Hole() != nil && args[0].Splits && len(args) > 1 {
			// $SUDO rm: the first word may well be empty.
			result = e.join(result, x.invoke(args[1:]))
		}
		result = e.join(result, x.invoke(args))
		for _, assign := range call.Assigns {
			if assign.Name != nil {
				name := assign.Name.Value
				result = flow{e.restore(result.ok, before, name), e.restore(result.fail, before, name)}
			}
		}
		return result
	})
}

// aliased evaluates a command as its alias would have it. Whether aliases are on depends on the
// shell, so the caller also evaluates the command as written.
func (x *expander) aliased(name string, args []word.Word) (result flow) {
	if x.state.vars == nil {
		return result
	}
	alias := x.find(x.state, aliasPrefix+name)
	if alias == nil || slices.Contains(x.active, alias.name) {
		return result
	}
	defer x.activate(alias.name)()
	inner := *x.frame
	inner.Scope = inner.Via(alias.name)
	for _, v := range alias.values {
		if v.kind != isSet {
			continue
		}
		text := v.first()
		rest := args[1:]
		// A final blank lets the next word be an alias too.
		for len(rest) > 0 && strings.HasSuffix(text, " ") && x.Spend(&x.frame.Scope, len(text)) {
			key := aliasPrefix + rest[0].Text
			values, _ := x.candidates(x.state, key)
			next := values[x.choose(key, nil, len(values))]
			if next.kind != isSet {
				break
			}
			text, rest = text+next.first(), rest[1:]
		}
		code := []string{text}
		for _, arg := range rest {
			code = append(code, arg.Quote())
		}
		result = x.join(result, x.code(&inner, x.state, Code{Text: x.Holes.Word(strings.Join(code, " "))}))
	}
	return result
}

// invoke runs a function if there is one, and otherwise a builtin or program.
func (x *expander) invoke(args []word.Word) (result flow) {
	if x.state.vars == nil {
		return x.external(args)
	}
	functions, _ := x.candidates(x.state, functionPrefix+args[0].Text)
	for _, function := range functions {
		if function.body != nil {
			result = x.join(result, x.inScript(function.script).callFunction(args[0].Text, function.body, args[1:]))
		} else {
			result = x.join(result, x.external(args))
		}
	}
	return result
}

// inScript returns the expander for a function that a sourced file such as nvm.sh has defined.
func (x *expander) inScript(script program.Source) *expander {
	if !script.InScript() || x.frame.InScript() {
		return x
	}
	inner := *x.frame
	inner.Source = script
	return &expander{Evaluator: x.Evaluator, frame: &inner, state: x.state}
}

func (x *expander) external(args []word.Word) flow {
	result := x.run(args)
	if other := x.inDialect(args); other != nil {
		result = x.join(result, x.run(other))
	}
	return result
}

func (x *expander) run(args []word.Word) flow {
	cmd := &Command{Scope: x.scope(x.frame, x.state), Args: args, Stdin: x.frame.stdin, HasStdin: x.frame.hasStdin, frame: x.frame, state: x.state}
	result := x.host.Run(cmd)
	x.calls = max(x.calls, result.Call)
	if cmd.InScript() {
		x.runCandidates(cmd, result.Acts)
		x.runInputCandidates(cmd)
	}
	if x.arguments != nil && result.Acts {
		x.noteArguments(args)
	}
	x.lastArgument = args[len(args)-1]
	if result.Output.IsGlob() && !x.lastArgument.IsGlob() { // a listing of that folder
		x.noteListed(x.Holes.Word(x.lastArgument.Raw() + "/" + word.Star))
	}
	if outcome, ok := x.builtin(args, result); ok {
		return outcome
	}
	st := x.emit(x.frame, x.state, result.Output)
	outcome := flow{x.withMilestones(st, result.Saves.start, result.Saves.end), st}
	if (x.frame.onFiles || x.hasRealLists(x.frame)) && result.Call > 0 {
		if finds, known := x.host.Finds(result.Call); known && finds {
			return flow{ok: st}
		} else if known {
			return flow{fail: st}
		}
	}
	if result.Sure {
		outcome.fail = nil
	} else if result.Output.Known() && !x.hasRealLists(x.frame) {
		outcome.fail = x.state
	}
	return outcome.asMilestone(result.Milestone)
}

func (e *Evaluator) define(f *frame, st *state, decl *syntax.FuncDecl) flow {
	names := decl.Names
	if decl.Name != nil {
		names = []*syntax.Lit{decl.Name}
	}
	if len(names) == 0 {
		return e.stmt(f, st, decl.Body) // zsh runs an anonymous function at once
	}
	for _, name := range names {
		st = e.set(st, functionPrefix+name.Value, value{kind: isSet, body: decl.Body, script: f.Source})
		if strings.HasPrefix(name.Value, "command_not_found_handle") {
			x := &expander{Evaluator: e, frame: f, state: st}
			x.callFunction(name.Value, decl.Body, []word.Word{e.Holes.Derive(word.Computed, "$@")})
		}
	}
	return flow{ok: st}
}

// imported defines a function from the form in which bash passes it through the environment.
func (e *Evaluator) imported(cmd *Command, name string, text word.Word) *state {
	for _, stmt := range e.parse(&cmd.Scope, name+text.Raw()) {
		if decl, ok := stmt.Cmd.(*syntax.FuncDecl); ok {
			values, _ := e.candidates(cmd.state, functionPrefix+name) // other shells ignore it
			return cmd.state.bindAll(functionPrefix+name, append(slices.Clip(values), value{kind: isSet, body: decl.Body}), true)
		}
	}
	return cmd.state
}

// callFunction follows recursion for two levels, and then once more with unknown arguments.
func (x *expander) callFunction(name string, body *syntax.Stmt, args []word.Word) flow {
	key, depth := functionPrefix+name, 0
	for _, active := range x.active {
		if active == key {
			depth++
		}
	}
	switch {
	case depth > 0 && x.frame.forked && len(args) == 0:
		x.gap(&x.frame.Scope, facts.ForkBomb, "the function "+name+" starts copies of itself")
		return flow{x.state, x.state}
	case depth > 2 || depth > 0 && x.frame.InScript():
		return flow{x.state, x.state}
	case depth == 2:
		args = []word.Word{x.Holes.Derive(word.Computed, "$@", args...)}
	}
	defer x.activate(key)()
	call := func(args []word.Word) flow { return x.functionBody(name, body, args) }
	if x.skims(&x.frame.Scope) {
		return x.skimFunction(body, args, call)
	}
	return call(args)
}

func (x *expander) functionBody(name string, body *syntax.Stmt, args []word.Word) flow {
	inner := *x.frame
	inner.Scope = inner.Via(name + "()")
	inner.returns, inner.breaks, inner.locals = &flow{}, nil, &[]string{"@"}
	inner.forked = false
	result := x.stmt(&inner, x.state.bind("@", array(args), false), body)
	result = x.join(result, *inner.returns)
	for _, local := range *inner.locals {
		result = flow{x.restore(result.ok, x.state, local), x.restore(result.fail, x.state, local)}
	}
	return result
}
