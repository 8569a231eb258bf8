package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// builtin applies a builtin's effect on the shell itself. The host has already seen the call.
func (x *expander) builtin(args []word.Word, seen Result) (result flow, handled bool) {
	name, args := args[0].Text, args[1:]
	switch name {
	case "cd", "pushd", "chdir":
		return x.changeDir(name, args), true
	case "popd":
		return x.popDir(), true
	case "command", "builtin", "noglob", "nocorrect", "-":
		return x.prefixed(name, args, seen), true
	case "eval":
		return x.code(x.under(name, seen), x.state, Code{Text: word.Join(withoutDashes(args), " ")}), true
	case "source", ".":
		return x.sourceBuiltin(withoutDashes(args), seen), true
	case "exit", "return", "break", "continue":
		x.zshNumbers(args...)
		return x.leave(name, args), true
	case "test", "[":
		words := array(args).items
		if name == "[" && len(words) > 0 {
			words = words[:len(words)-1]
		}
		return x.noteAbsence(x.status(x.testWords(testBuiltin, words...)), words...), true
	case "true", ":":
	case "false":
		return flow{fail: x.state}, true
	case "read", "mapfile", "readarray", "getopts":
		x.read(name, args)
		return flow{x.state, x.state}, true
	case "printf":
		if !x.printf(args, seen) {
			return flow{}, false
		}
	case "integer", "float":
		d := declaration{expander: x, builtin: "typeset", options: "i"}
		for _, arg := range args {
			d.argument(arg)
		}
	case "export", "local", "declare", "typeset", "readonly":
		d := declaration{expander: x, builtin: name}
		for _, arg := range args {
			d.argument(arg)
		}
	case "trap":
		if args = withoutDashes(args); len(args) > 1 && !strings.HasPrefix(args[0].Text, "-") {
			x.frame.setTrap(args[0])
		}
	case "alias", "hash":
		x.alias(name, args)
	case "set", "shopt", "setopt", "unsetopt":
		x.setOptions(name, args)
		x.state = x.emit(x.frame, x.state, seen.Output)
	case "shift":
		x.zshNumbers(args...)
		return x.shift(args), true
	case "unset":
		x.unset(args)
	case "let":
		for _, arg := range args {
			x.operand(arg.Raw())
		}
		return flow{x.state, x.state}, true
	case "wait":
		if at := slices.IndexFunc(args, func(arg word.Word) bool { return arg.Text == "-p" }); at >= 0 && at+1 < len(args) {
			x.setNamed(args[at+1].Raw(), scalar(x.number("$!")))
		}
		return flow{}, false
	default:
		return flow{}, false
	}
	return flow{ok: x.state}, true
}

// printf reports whether the output went into a variable, as with -v.
func (x *expander) printf(args []word.Word, seen Result) (assigned bool) {
	var name string
	if len(args) > 0 && strings.HasPrefix(args[0].Text, "-v") {
		if name, args = args[0].Raw()[len("-v"):], args[1:]; name == "" && len(args) > 0 {
			name, args = args[0].Raw(), args[1:]
		}
	}
	if args = withoutDashes(args); len(args) > 1 {
		x.zshNumbers(numericArguments(args[0], args[1:])...)
	}
	if name != "" {
		x.setNamed(name, scalar(seen.Output.Raw()))
	}
	return name != ""
}

func withoutDashes(args []word.Word) []word.Word {
	if len(args) > 0 && args[0].Text == "--" {
		return args[1:]
	}
	return args
}

// leadingOptions splits off the builtin's options, as one string of letters.
func leadingOptions(args []word.Word) (letters string, rest []word.Word) {
	for len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' {
		if args[0].Text == "--" {
			return letters, args[1:]
		}
		letters, args = withLetters(letters, args[0].Text[1:]), args[1:]
	}
	return letters, args
}

// withLetters adds those option letters that are new, so that the set stays small.
func withLetters(letters, more string) string {
	for _, r := range more {
		if r < utf8.RuneSelf && !strings.ContainsRune(letters, r) {
			letters += string(r)
		}
	}
	return letters
}

// under returns the frame for what a builtin runs.
func (x *expander) under(name string, seen Result) *frame {
	inner := *x.frame
	inner.Scope = inner.Via(name)
	inner.Parent = seen.Call
	return &inner
}

// prefixed runs the rest of the words without looking for a function.
func (x *expander) prefixed(name string, args []word.Word, seen Result) flow {
	options, args := leadingOptions(args)
	if strings.ContainsAny(options, "vV") || len(args) == 0 || !x.Enter(&x.frame.Scope) {
		st := x.emit(x.frame, x.state, seen.Output)
		return flow{st, x.state}
	}
	defer x.Leave()
	inner := &expander{Evaluator: x.Evaluator, frame: x.under(name, seen), state: x.state}
	return inner.external(args)
}

func (x *expander) sourceBuiltin(args []word.Word, seen Result) flow {
	if len(args) == 0 {
		return flow{fail: x.state}
	}
	inner, st := x.under("source", seen), x.state
	if len(args) > 1 {
		st = st.bind("@", array(args[1:]), false)
	}
	if path := args[0].Text; path == "/dev/stdin" || path == "/dev/fd/0" || path == "/proc/self/fd/0" {
		return x.code(inner, st, Code{Text: inner.stdin})
	}
	result := x.sourceFile(inner, st, args[0])
	return flow{x.restore(result.ok, x.state, "BASH_SOURCE"), x.restore(result.fail, x.state, "BASH_SOURCE")}
}

func (x *expander) leave(name string, args []word.Word) flow {
	outcome := flow{x.state, x.state}
	if len(args) > 0 && args[0].Known() && (name == "exit" || name == "return") {
		outcome = x.status(truthOf(args[0].Text == "0"))
	}
	collector := x.frame.returns
	switch name {
	case "exit":
		x.exit(x.frame, outcome)
		return flow{}
	case "break":
		collector, outcome = x.frame.loop(args), flow{fail: x.state}
	case "continue":
		collector, outcome = x.frame.loop(args), flow{ok: x.state}
	}
	if collector == nil {
		return flow{x.state, x.state}
	}
	*collector = x.join(*collector, outcome)
	return flow{}
}

// loop returns the collector of the loop that break or continue means, or nil.
func (f *frame) loop(args []word.Word) *flow {
	if len(f.breaks) == 0 {
		return nil
	}
	levels := 1
	if len(args) > 0 {
		levels, _ = strconv.Atoi(args[0].Text)
	}
	return f.breaks[len(f.breaks)-min(max(levels, 1), len(f.breaks))]
}

func (x *expander) alias(builtin string, args []word.Word) {
	options, args := leadingOptions(args)
	if builtin == "hash" && options == "p" && len(args) == 2 {
		x.state = x.set(x.state, aliasPrefix+args[1].Text, scalar(args[0].Quote()))
	}
	for _, arg := range args {
		if name, text, ok := strings.Cut(arg.Text, "="); ok {
			x.state = x.set(x.state, aliasPrefix+name, scalar(text))
		}
	}
}

func (x *expander) setOptions(builtin string, args []word.Word) {
	st := x.state.clone()
	if builtin != "unsetopt" {
		x.noteZshOptions(args)
	}
	for i := 0; i < len(args); i++ {
		text := args[i].Text
		if builtin != "set" {
			if strings.EqualFold(text, "xtrace") {
				st.tracing.Commands = builtin != "unsetopt"
			}
			x.Globs.Hidden = x.Globs.Hidden || text == "dotglob" || strings.EqualFold(strings.ReplaceAll(text, "_", ""), "globdots")
			x.lastPipe, x.echoEscapes = x.lastPipe || text == "lastpipe", x.echoEscapes || text == "xpg_echo"
			x.mayFoldCase = x.mayFoldCase || text == "nocasematch" || text == "nocaseglob"
			continue
		}
		if text == "--" || text == "" || text[0] != '-' && text[0] != '+' {
			st = st.bind("@", array(withoutDashes(args[i:])), false)
			break
		}
		named := ""
		if strings.Contains(text, "o") && i+1 < len(args) {
			i++
			named = args[i].Text
		}
		if strings.Contains(text, "e") || named == "errexit" {
			st.errexit = text[0] == '-'
		}
		if strings.Contains(text, "a") || named == "allexport" {
			st.allexport = text[0] == '-'
		}
		if strings.Contains(text, "x") || named == "xtrace" {
			st.tracing.Commands = text[0] == '-'
		}
		if strings.Contains(text, "v") || named == "verbose" {
			st.tracing.Source = text[0] == '-'
		}
		if strings.Contains(text, "u") || named == "nounset" {
			st.nounset = text[0] == '-'
		}
	}
	x.state = st
}

func (x *expander) shift(args []word.Word) flow {
	count := 1
	if len(args) > 0 {
		count, _ = strconv.Atoi(args[0].Text)
	}
	items := x.variable("@").items
	switch {
	case len(args) > 0 && !args[0].Known() || count >= len(items) && slices.ContainsFunc(items, word.HasHole):
		items = []string{x.Holes.Derive(word.Computed, "$@", x.words(items)...).Raw()}
	case count < 0 || count > len(items):
		return flow{fail: x.state}
	default:
		items = items[count:]
	}
	return flow{ok: x.state.bind("@", value{kind: isSet, items: items}, false)}
}

func (x *expander) unset(args []word.Word) {
	options, args := leadingOptions(args)
	for _, arg := range args {
		x.variableName(arg.Raw())
		name, index, isElement := strings.Cut(arg.Text, "[")
		if isElement {
			v := x.variable(name)
			if !x.Spend(&x.frame.Scope, 64*len(v.items)) {
				return
			}
			if at := v.index(strings.TrimSuffix(index, "]")); at >= 0 {
				v.keys, v.items = slices.Delete(v.allKeys(), at, at+1), slices.Delete(slices.Clone(v.items), at, at+1)
				x.state = x.set(x.state, name, v)
			}
			continue
		}
		if x.find(x.state, functionPrefix+name) != nil && options != "v" {
			x.state = x.state.bind(functionPrefix+name, value{kind: isUnset}, false)
		}
		if options != "f" {
			x.state = x.set(x.state, name, value{kind: isUnset})
			x.dropInteger(name)
		}
	}
}
