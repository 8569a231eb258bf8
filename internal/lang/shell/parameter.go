package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// variable returns this variant's candidate for a variable or special parameter.
func (x *expander) variable(name string) value {
	switch {
	case name == "*":
		name = "@"
	case name == "#":
		items := x.variable("@").items
		if slices.ContainsFunc(items, word.HasHole) {
			return scalar(x.number("$#"))
		}
		return scalar(strconv.Itoa(len(items)))
	case name != "0" && name != "" && name[0] >= '0' && name[0] <= '9':
		number, _ := strconv.Atoi(name)
		return x.element(x.variable("@"), strconv.Itoa(number-1), "$"+name)
	}
	name = x.target(x.state, name)
	if b := x.find(x.state, name); b != nil {
		if len(b.values) > 1 && (x.merges || x.skims(&x.frame.Scope)) {
			return x.covering(name, b.values)
		}
		if v := b.values[x.choose(name, nil, len(b.values))]; v.kind != isInherited {
			return v
		}
	}
	if name == "PWD" {
		return scalar(x.state.dirs[x.choose(name, nil, len(x.state.dirs))])
	}
	return x.inherited(x.frame.Remote, x.state, name)
}

// element returns one element of an array. A hole before it may stand for any number of elements.
func (x *expander) element(v value, key, source string) value {
	if raw, ok := v.at(key); ok && !word.HasHole(key) {
		return scalar(raw)
	}
	if word.HasHole(key) && len(v.items) > 0 && len(v.items) <= maxCandidates {
		return scalar(v.items[x.choose(source, nil, len(v.items))])
	}
	if word.HasHole(key) && len(v.items) > 0 {
		return scalar(x.merged(source, x.words(v.items)).Raw())
	}
	if word.HasHole(key) || slices.ContainsFunc(v.items, word.HasHole) {
		return scalar(x.Holes.Derive(word.Computed, source, x.words(v.items)...).Raw())
	}
	return value{kind: isUnset}
}

func (x *expander) key(v value, index syntax.ArithmExpr) string {
	if w, ok := index.(*syntax.Word); ok && v.assoc {
		return x.text(w)
	}
	return x.calculate(index)
}

// subject returns the value that an expansion starts from. list is "@" or "*" for a whole array.
func (x *expander) subject(p *syntax.ParamExp) (v value, name, list string) {
	if p.Param == nil {
		return scalar(x.text(&syntax.Word{Parts: []syntax.WordPart{p.NestedParam}})), "", ""
	}
	name = p.Param.Value
	if p.Names != 0 {
		return scalar(x.Holes.Derive(word.Computed, "${!"+name+"*}").Raw()), name, "@"
	}
	v = x.variable(name)
	if index, ok := p.Index.(*syntax.Word); ok && (index.Lit() == "@" || index.Lit() == "*") {
		if p.Excl {
			v = value{kind: isSet, items: v.allKeys()}
		}
		return v, name, index.Lit()
	}
	if isNumbers := len(v.items) == 1 && word.HasHole(v.items[0]) && isNumeric(v.items[0], &x.Holes); p.Index != nil && !isNumbers {
		x.differsInZsh("where an array starts")
	} else if len(v.items) > 1 && name != "@" && name != "*" {
		x.differsInZsh("an array without a subscript")
	}
	switch {
	case p.Index != nil:
		key := x.key(v, p.Index)
		if n, _ := strconv.Atoi(key); n > 0 && v.keys == nil && x.asZsh() {
			key = strconv.Itoa(n - 1)
		}
		v = x.element(v, key, "${"+name+"[...]}")
	case name == "@" || name == "*":
		list = name
	case len(v.items) > 1 && x.asZsh():
		list = "*"
	case len(v.items) > 1 || v.keys != nil:
		v = x.element(v, "0", "$"+name)
	}
	if p.Excl {
		x.variableName(v.first())
		if name = v.first(); !word.IsPlain(name) || strings.Contains(name, "[") {
			return scalar(x.Holes.Derive(word.Computed, "${!"+p.Param.Value+"}").Raw()), "", ""
		}
		v = x.variable(name)
	}
	return v, name, list
}

func (b *builder) parameter(p *syntax.ParamExp, quotes quoting) {
	p = b.withModifiers(p)
	v, name, list := b.subject(p)
	if p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull && b.conditional(p.Exp, &v, name, quotes) {
		return
	}
	items := v.items
	switch {
	case hasZshFlags(p):
		if p.Flags != nil && strings.ContainsAny(p.Flags.Value, "e%") {
			b.gap(&b.frame.Scope, facts.UnknownCode, "a zsh expansion flag may run code")
		} else {
			b.gap(&b.frame.Scope, facts.Unseen, "a zsh expansion flag is not analysed")
		}
		modified, isFollowed := b.modified(items, p.Modifiers)
		if p.Flags != nil || p.IsSet || !isFollowed {
			modified = []string{b.Holes.Derive(word.Computed, "${"+name+"}", b.words(items)...).Raw()}
		}
		items = modified
	case p.Length:
		items = []string{b.length(items, name, list != "")}
	case p.Slice != nil:
		items = b.slice(p.Slice, items, name, list != "")
	case p.Repl != nil || p.Exp != nil && p.Exp.Op > syntax.AssignUnsetOrNull:
		items = b.transformCandidates(p, items, name)
	}
	if b.splits && !quotes.protects() && !b.onlyPrints && slices.ContainsFunc(items, b.hasSeparator) {
		b.differsInZsh("whether an unquoted value is split")
	}
	if b.frame.onlyZsh && !quotes.protects() && b.splits && b.zshValue(p, items) {
		return
	}
	if list == "" || !b.splits || list == "*" && quotes.protects() {
		separator := " "
		if list == "*" {
			separator = b.separators()
			separator = separator[:min(1, len(separator))]
		}
		b.value(strings.Join(items, separator), quotes)
		return
	}
	for i, item := range items {
		if i > 0 {
			b.endField()
		}
		b.value(item, quotes)
		b.mayBeMany = b.mayBeMany || b.Holes.Word(item).Hole() != nil
	}
}

func (x *expander) hasSeparator(raw string) bool { return strings.ContainsAny(raw, x.separators()) }

// conditional handles ${name:-word} and its kin. It reports whether the expansion is complete.
func (b *builder) conditional(exp *syntax.Expansion, v *value, name string, quotes quoting) (complete bool) {
	text := strings.Join(v.items, " ")
	nullCounts := strings.HasPrefix(exp.Op.String(), ":")
	missing := v.kind != isSet || len(v.items) == 0 || nullCounts && text == ""
	// Either may hold for an unknown value, and for a variable that only the user's profile sets.
	doubtful := v.kind == isInherited || nullCounts && b.Holes.Word(text).Hole() != nil
	if !quotes.protects() {
		quotes = inOperand
	}
	var operand []syntax.WordPart
	if exp.Word != nil {
		operand = exp.Word.Parts
	}
	useOperand := missing
	switch exp.Op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		b.text(exp.Word)
		if v.kind == isInherited || missing { // the shell ends rather than go on with an empty value
			*v = b.vouchFor(name)
		}
		return false
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		useOperand, *v = !missing || doubtful && b.choose("", exp.Word, 2) == 1, value{}
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if missing {
			*v = scalar(b.text(exp.Word))
			b.setVariable(name, *v)
			return false
		}
	default:
		if v.kind == isInherited && b.Holes.Word(text).Hole() != nil {
			// Reading a credential with a fallback still prints the credential.
			useOperand = len(operand) > 0 && !b.host.NamesSecret(name) || b.choose("", exp.Word, 2) == 0
			*v = b.vouchFor(name)
		} else if doubtful {
			useOperand = b.choose("", exp.Word, 2) == 1
		}
	}
	if !useOperand {
		if len(operand) > 0 && !b.frame.InScript() {
			b.text(exp.Word) // for its substitutions
		}
		return false
	}
	if quotes == inOperand {
		operand = b.tilde(operand)
	} else {
		b.write("")
	}
	b.parts(operand, quotes)
	return true
}

// vouchFor returns an inherited variable that the command has made sure is not empty.
func (x *expander) vouchFor(name string) value {
	_, inEnv := x.env.Lookup(name)
	guarded := !inEnv && !x.state.opaque && !x.frame.Remote && name != "HOME"
	return scalar(x.Holes.New(word.Hole{Origin: word.Variable, Name: name, Source: "$" + name, Guarded: guarded}).Raw())
}

func (x *expander) length(items []string, name string, list bool) string {
	switch {
	case slices.ContainsFunc(items, func(item string) bool { return !word.IsPlain(item) }):
		return x.number("${#" + name + "}")
	case list:
		return strconv.Itoa(len(items))
	}
	return strconv.Itoa(utf8.RuneCountInString(strings.Join(items, "")))
}

func (x *expander) slice(slice *syntax.Slice, items []string, name string, list bool) []string {
	offset, known := x.integer(slice.Offset)
	length, lengthKnown := x.integer(slice.Length)
	text := strings.Join(items, "")
	if !known || !lengthKnown || !list && !word.IsPlain(text) {
		if slice.Length == nil {
			return []string{x.Holes.Derive(word.Computed, "${"+name+":...}", x.words(items)...).Raw()}
		}
		return []string{x.Holes.Derive(word.Computed, "${"+name+":...}").Raw()}
	}
	bounds := func(size int) (from, to int) {
		if from, to = offset, size; from < 0 {
			from += size
		}
		if length < 0 {
			to += length
		} else if slice.Length != nil {
			to = min(to, from+length)
		}
		if from < 0 || from > to {
			return 0, 0
		}
		return from, to
	}
	if list {
		if name == "@" || name == "*" {
			items = append([]string{x.variable("0").first()}, items...)
		}
		from, to := bounds(len(items))
		return items[from:to]
	}
	x.budget.Bytes += 4 * len(text)
	runes := []rune(text)
	from, to := bounds(len(runes))
	return []string{string(runes[from:to])}
}
