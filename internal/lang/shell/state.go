package shell

import (
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// state is what the shell remembers at one point. It is never changed in place, so branches share
// it for free. A nil state marks a point that cannot be reached.
type state struct {
	vars *binding
	dirs []string // candidates, as raw text
	out  []string // candidates for the output captured so far
	settings
}

// settings are the options of set that matter to us, and whether the variables are all known.
type settings struct {
	errexit, nounset bool
	allexport        bool
	tracing          program.Tracing
	opaque           bool // unseen code may have set any variable
}

// binding is the newest entry of a list that older states share. Functions, aliases and the
// directory stack live here too, under names that no variable can have.
type binding struct {
	name     string
	values   []value // candidates
	exported bool
	next     *binding
	depth    int
	snapshot *snapshot // of this entry and all older ones, once a command has needed it

	// A long script makes a long list, which these two keep find from walking.
	lowest map[string]int      // shared: the depth below which a name is not bound
	below  map[string]*binding // once in a stride: what earlier searches found further down
}

const (
	functionPrefix = "function "
	aliasPrefix    = "alias "
	convertsPrefix = "converts " // declare -l or -u changes what is assigned later
	integerPrefix  = "integer "  // declare -i evaluates what is assigned later
	dirStackName   = "dir stack"
)

func (st *state) clone() *state {
	next := *st
	return &next
}

func (st *state) bind(name string, v value, exported bool) *state {
	return st.bindAll(name, []value{v}, exported)
}

func (st *state) bindAll(name string, values []value, exported bool) *state {
	next := st.clone()
	next.vars = &binding{name: name, values: values, exported: exported, next: st.vars, depth: st.vars.size() + 1}
	next.vars.index()
	return next
}

const stride = 32

func (b *binding) index() {
	switch {
	case b.depth == stride:
		b.lowest = map[string]int{}
		for older := b; older != nil; older = older.next {
			b.lowest[older.name] = older.depth
		}
	case b.depth > stride:
		if b.lowest = b.next.lowest; b.lowest[b.name] == 0 || b.lowest[b.name] > b.depth {
			b.lowest[b.name] = b.depth
		}
	}
}

func (b *binding) size() int {
	if b == nil {
		return 0
	}
	return b.depth
}

// find returns the newest binding of name, or nil.
func (e *Evaluator) find(st *state, name string) *binding {
	const answerCost = 64
	var first *binding
	b := st.vars
	for ; b != nil && b.name != name; b = b.next {
		if b.depth%stride != 0 {
			continue
		}
		if lowest := b.lowest[name]; lowest == 0 || lowest > b.depth {
			b = nil
			break
		}
		if known, ok := b.below[name]; ok {
			b = known
			break
		}
		if e.budget.Bytes += stride * bindingCost; e.budget.Bytes > facts.MaxBytes {
			e.Spend(&facts.Scope{}, 0) // names the limit
			return nil
		}
		if first == nil {
			first = b
		}
	}
	if first != nil {
		if e.budget.Bytes += answerCost; first.below == nil {
			first.below = map[string]*binding{}
		}
		first.below[name] = b
	}
	return b
}

func (e *Evaluator) candidates(st *state, name string) (values []value, exported bool) {
	if b := e.find(st, name); b != nil {
		return b.values, b.exported
	}
	_, exported = e.env.Lookup(name)
	return []value{{}}, exported
}

// set assigns a variable, which stays exported if it was.
func (e *Evaluator) set(st *state, name string, values ...value) *state {
	name = e.target(st, name)
	e.reportAssignment(name)
	_, exported := e.candidates(st, name)
	return st.bindAll(name, values, exported || st.allexport)
}

// reportAssignment tells the host of a binding's name.
func (e *Evaluator) reportAssignment(name string) {
	assignment := facts.Assignment{Kind: facts.OfVariable, Name: name}
	if function, ok := strings.CutPrefix(name, functionPrefix); ok {
		assignment = facts.Assignment{Kind: facts.OfFunction, Name: function}
	} else if alias, ok := strings.CutPrefix(name, aliasPrefix); ok {
		assignment = facts.Assignment{Kind: facts.OfAlias, Name: alias}
	} else if word.HasHole(name) {
		assignment = facts.Assignment{Kind: facts.OfUnknown, Name: e.Holes.Word(name).String()}
	}
	e.host.Assigned(assignment)
}

// target follows declare -n.
func (e *Evaluator) target(st *state, name string) string {
	for range 8 {
		b := e.find(st, name)
		if b == nil || b.values[0].kind != isReference {
			break
		}
		name = b.values[0].first()
	}
	return name
}

// restore gives name the candidates that it had in an earlier state.
func (e *Evaluator) restore(st, earlier *state, name string) *state {
	if st == nil {
		return nil
	}
	values, exported := e.candidates(earlier, name)
	return st.bindAll(name, values, exported)
}

// inherited returns a variable that the command has not set. The hook's environment stands in for
// the shell's, except that a credential stays a hole, so that it never enters a message.
func (e *Evaluator) inherited(remote bool, st *state, name string) value {
	text, found := e.env.Lookup(name)
	switch name {
	case "IFS":
		return scalar(" \t\n")
	case "@":
		return value{kind: isSet}
	case "0", "BASH":
		return scalar("/bin/bash")
	case "SHELL":
		if !found || remote {
			return scalar("/bin/sh")
		}
	case "?", "$", "!", "RANDOM", "SRANDOM", "SECONDS", "LINENO", "UID", "EUID", "PPID", "BASHPID", "EPOCHSECONDS", "PIPESTATUS", "OPTIND":
		return scalar(e.number("$" + name))
	case "_":
		return scalar(e.Holes.New(word.Hole{Origin: word.Variable, Name: name, Source: "$_", From: []word.Word{e.lastArgument}}).Raw())
	case "OLDPWD", "-", "REPLY", "OPTARG", "BASH_REMATCH", "HOSTNAME", "OSTYPE":
		return scalar(e.Holes.New(word.Hole{Origin: word.Variable, Name: name, Source: "$" + name}).Raw())
	}
	if found && !remote && !e.host.NamesSecret(name) && !e.host.HoldsSecret(text) {
		return scalar(word.Clean(text))
	}
	isAlwaysSet := name == "HOME" || name == "USER" || name == "PATH"
	unset := (!found || remote) && !isAlwaysSet
	hole := word.Hole{Origin: word.Variable, Name: name, Source: "$" + name, Unset: unset && !st.nounset && !st.opaque}
	hole.Guarded = unset && st.nounset && !st.opaque
	v := scalar(e.Holes.New(hole).Raw())
	if unset {
		v.kind = isInherited
	}
	return v
}

func (e *Evaluator) number(source string) string {
	return e.Holes.New(word.Hole{Origin: word.Number, Source: source}).Raw()
}
