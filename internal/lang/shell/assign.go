package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
)

func (x *expander) assign(assign *syntax.Assign, export bool) {
	if assign.Name == nil {
		return
	}
	name := assign.Name.Value
	if (name == "BASH_ALIASES" || name == "BASH_CMDS") && assign.Index != nil {
		name = aliasPrefix + x.key(value{assoc: true}, assign.Index)
		x.setVariable(name, scalar(x.text(assign.Value)))
		return
	}
	var v value
	if x.isArray(name) || assign.Append || assign.Index != nil {
		if v = x.variable(name); v.kind != isSet {
			v = value{}
		}
		if !x.Spend(&x.frame.Scope, 32*len(v.items)) {
			return
		}
	}
	if assign.Array != nil {
		v = x.arrayValue(v, assign)
	} else {
		key, text := "0", x.assigned(assign.Value)
		if assign.Index != nil {
			key = x.key(v, assign.Index)
			x.differsInZsh("where an array starts")
		}
		isSecret := x.frame.InScript() && (x.looksSecret(name, text) || word.IsPlain(text) && x.host.IsSecretSetting(x.frame.Script, name, text))
		if isSecret {
			// A credential from a file such as .env stays a hole, as one from the environment does.
			text = x.Holes.New(word.Hole{Origin: word.Variable, Name: name, Source: "$" + name, Secret: true}).Raw()
		}
		x.traceAssignment(name, text, isSecret)
		if before, _ := v.at(key); assign.Append && x.Spend(&x.frame.Scope, len(before)+len(text)) {
			text = x.appended(name, before, text)
		}
		if v = v.with(key, text); word.HasHole(key) {
			v = scalar(x.Holes.Derive(word.Computed, "$"+name, x.words(v.items)...).Raw())
		}
	}
	x.setVariable(name, v)
	if export {
		x.export(name)
	}
}

func (x *expander) isArray(name string) bool {
	b := x.find(x.state, name)
	return b != nil && (b.values[0].assoc || len(b.values[0].items) > 1)
}

// appended returns the result of +=, which adds to an integer variable.
func (x *expander) appended(name, before, text string) string {
	isInteger := x.isInteger(x.frame, x.state, name)
	if isInteger != no {
		x.operand(text)
	}
	if isInteger == yes {
		return x.number("$" + name)
	}
	return before + text
}

// setNamed assigns to a name that a builtin is given, which may be an element or unknown.
func (x *expander) setNamed(raw string, v value) {
	x.variableName(raw)
	name, _, isElement := strings.Cut(word.Tame(raw), "[")
	if isElement {
		v = x.covering(name, []value{x.variable(name), v})
	}
	x.setVariable(name, v)
}

func (x *expander) setVariable(name string, v value) {
	v = x.evaluated(name, v)
	if text := v.first(); x.converts && len(v.items) == 1 && x.find(x.state, convertsPrefix+name) != nil {
		v = scalar(x.Holes.Derive(word.Computed, "$"+name, x.Holes.Word(text)).Raw())
	}
	x.state = x.set(x.state, name, v)
	switch name {
	case "PS0", "PS1", "PS4", "BASH_ENV":
		x.expandAgain(v.first())
	case "PROMPT_COMMAND":
		x.frame.setTrap(x.Holes.Word(v.first()))
	case "GLOBIGNORE":
		x.Globs.Hidden = true
	}
}

func (x *expander) export(name string) {
	values, _ := x.candidates(x.state, name)
	x.state = x.state.bindAll(name, values, true)
}

func (x *expander) arrayValue(v value, assign *syntax.Assign) value {
	if !assign.Append {
		v = value{assoc: v.assoc}
	}
	v.kind, v.items = isSet, slices.Clone(v.items)
	var key string
	for i, element := range assign.Array.Elems {
		if !x.Spend(&x.frame.Scope, 32*len(v.keys)) {
			break
		}
		if v.assoc && element.Index == nil { // keys and values take turns
			if i%2 == 0 {
				key = x.text(element.Value)
			} else {
				v = v.with(key, x.text(element.Value))
			}
			continue
		}
		if element.Index != nil {
			v = v.with(x.key(v, element.Index), x.text(element.Value))
			continue
		}
		for _, field := range x.fields([]*syntax.Word{element.Value}) {
			if len(v.keys) == 0 {
				v.items = append(v.items, field.Raw())
			} else if x.Spend(&x.frame.Scope, 32*len(v.keys)) {
				last, _ := strconv.Atoi(v.keys[len(v.keys)-1])
				v = v.with(strconv.Itoa(last+1), field.Raw())
			}
		}
	}
	return v
}
