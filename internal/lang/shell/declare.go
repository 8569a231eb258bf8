package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// declaration is one run of export, local, declare and their kin.
type declaration struct {
	*expander
	builtin string
	options string // the letters after a minus
	removed string // the letters after a plus

	functions []string // those that it names
}

func (e *Evaluator) declClause(f *frame, st *state, clause *syntax.DeclClause) flow {
	return e.each(f, st, func(x *expander) flow {
		x.node = clause
		d := declaration{expander: x, builtin: clause.Variant.Value}
		args := []word.Word{word.Plain(d.builtin)}
		for _, assign := range clause.Args {
			if assign.Name == nil {
				for _, field := range x.fields([]*syntax.Word{assign.Value}) {
					x.trace(field)
					d.argument(field)
					args = append(args, field)
				}
				continue
			}
			name := assign.Name.Value
			if assign.Naked {
				d.declare(name, nil)
			} else {
				d.declare(name, func() { x.assign(assign, false) })
				if assign.Array == nil && assign.Index == nil {
					d.compound(name)
				}
				name += "=" + x.variable(name).first()
			}
			args = append(args, e.Holes.Word(name))
		}
		result := e.host.Run(&Command{Scope: e.scope(f, st), Args: args, frame: f, state: st})
		return flow{ok: e.emit(f, e.emit(f, x.state, d.definitions()), result.Output)}
	})
}

// argument handles an option, or a name=value that only expansion has revealed.
func (d *declaration) argument(arg word.Word) {
	name, text, assigns := strings.Cut(arg.Raw(), "=")
	switch {
	case strings.HasPrefix(name, "-"):
		d.options = withLetters(d.options, name)
	case strings.HasPrefix(name, "+"):
		d.removed = withLetters(d.removed, name)
	case word.HasHole(name):
		d.variableName(name)
		d.reportAssignment(name)
		d.state = d.state.clone()
		d.state.opaque = true
	case assigns:
		if strings.HasPrefix(text, "(") && !strings.ContainsAny(d.options, "aA") {
			d.expandAgain(text) // it may be an array already
		}
		d.declare(name, func() { d.setNamed(name, scalar(word.Tame(text))) })
		d.compound(name)
	default:
		d.declare(name, nil)
	}
}

func (d *declaration) declare(name string, assign func()) {
	has := func(options string) bool { return strings.ContainsAny(d.options, options) }
	if has("fF") {
		name = functionPrefix + name
		d.functions = append(d.functions, name)
	}
	local := d.frame.locals != nil && d.builtin != "export" && d.builtin != "readonly" && !has("gfFp")
	if local && d.Spend(&d.frame.Scope, bindingCost*len(*d.frame.locals)) && !slices.Contains(*d.frame.locals, name) {
		*d.frame.locals = append(*d.frame.locals, name)
		if d.declaresIntegers || has("i") {
			*d.frame.locals = append(*d.frame.locals, integerPrefix+name)
			d.dropInteger(name)
		}
		if assign == nil {
			d.state = d.state.bind(name, value{kind: isUnset}, false)
		}
	}
	if has("A") {
		d.state = d.state.bind(name, value{kind: isSet, assoc: true}, false)
	}
	if strings.Contains(d.removed, "i") {
		d.dropInteger(name)
	} else if has("i") {
		d.state, d.declaresIntegers = d.state.bind(integerPrefix+name, value{kind: isSet}, false), true
	}
	if assign != nil {
		assign()
		text := d.variable(name).first()
		switch {
		case has("n") && d.builtin != "export":
			d.reportAssignment(text)
			d.variableName(text)
			d.state = d.state.bind(name, value{kind: isReference, items: []string{text}}, false)
		case has("l"):
			d.setVariable(name, scalar(strings.ToLower(text)))
		case has("u"):
			d.setVariable(name, scalar(strings.ToUpper(text)))
		}
	}
	if has("lu") {
		d.state = d.state.mark(convertsPrefix + name)
		d.converts = true
	}
	if d.builtin == "export" || has("x") {
		d.export(name)
	}
}

func (e *Evaluator) looksSecret(name, text string) bool {
	const shortest = 8
	if len(text) < shortest || !word.IsPlain(text) || strings.ContainsAny(text, " \n") {
		return false
	}
	isPath := text[0] == '/'
	return e.host.NamesSecret(name) && !isPath || e.host.HoldsSecret(text)
}

// compound makes an array of a value that was quoted as a whole, as in declare -a list='(a b)'.
func (d *declaration) compound(name string) {
	if text := d.variable(name).first(); strings.ContainsAny(d.options, "aA") && strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		d.state = d.orElse(d.source(d.frame, d.state, name+"="+text), d.state)
	}
}

// definitions returns what declare -f prints, which is how functions are handed to sudo or ssh.
func (d *declaration) definitions() word.Word {
	if !strings.Contains(d.options, "f") || strings.Contains(d.options, "x") || d.builtin == "export" {
		return word.Word{}
	}
	names := d.functions
	if names == nil {
		names = slices.DeleteFunc(d.differences(d.state, &state{}), func(name string) bool { return !strings.HasPrefix(name, functionPrefix) })
	}
	var text strings.Builder
	for _, name := range names {
		values, _ := d.candidates(d.state, name)
		body := values[d.choose(name, nil, len(values))].body
		if body != nil && d.Spend(&d.frame.Scope, 256*int(body.End().Offset()-body.Pos().Offset())) {
			decl := &syntax.FuncDecl{Name: &syntax.Lit{Value: name[len(functionPrefix):]}, Parens: true, Body: body}
			_ = syntax.NewPrinter().Print(&text, &syntax.File{Stmts: []*syntax.Stmt{{Cmd: decl}}}) // a builder cannot fail
		}
	}
	return d.Holes.Word(text.String())
}
