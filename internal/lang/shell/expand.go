package shell

import (
	"fmt"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// expander expands the words of one command, taking one candidate wherever there are several.
type expander struct {
	merges bool // it takes all candidates of a variable as one merged hole
	*Evaluator
	frame   *frame
	state   *state
	node    syntax.Command // the simple command, if it is one
	choices []choice
	outputs []substitution
}

// choice is a point with several candidates: a variable, or a substitution.
type choice struct {
	name         string
	node         syntax.Node
	taken, count int
}

// substitution is kept across variants, so that its commands are reported once.
type substitution struct {
	node    syntax.Node
	outputs []string
}

// each runs variant once for every combination of the candidates that it meets.
func (e *Evaluator) each(f *frame, st *state, variant func(*expander) flow) flow {
	x := &expander{Evaluator: e, frame: f}
	var result flow
	for count := 1; ; count++ {
		x.state = st
		result = e.join(result, variant(x))
		if !x.nextVariant() || e.budget.Spent {
			return result
		}
		// The product of a script's candidates is soon too large. One more round merges them.
		if f.InScript() && count == maxCandidates {
			x = &expander{Evaluator: e, frame: f, state: st, merges: true}
			continue
		}
		if count == maxVariants {
			e.gap(&f.Scope, facts.Limit, fmt.Sprintf("a command has more than the limit of %d possible expansions", maxVariants))
			return result
		}
	}
}

func (x *expander) choose(name string, node syntax.Node, count int) int {
	if count == 1 || !x.Spend(&x.frame.Scope, bindingCost*len(x.choices)) {
		return 0
	}
	for _, c := range x.choices {
		if c.name == name && c.node == node {
			return min(c.taken, count-1)
		}
	}
	x.choices = append(x.choices, choice{name: name, node: node, count: count})
	return 0
}

func (x *expander) nextVariant() bool {
	for last := len(x.choices) - 1; last >= 0; last-- {
		if x.choices[last].taken++; x.choices[last].taken < x.choices[last].count {
			return true
		}
		x.choices = x.choices[:last]
	}
	return false
}

// fields expands words as a command's arguments.
func (x *expander) fields(words []*syntax.Word) []word.Word {
	b := builder{expander: x, splits: true, globs: true, done: make([]word.Word, 0, len(words))}
	b.onlyPrints = len(words) > 0 && words[0].Lit() == "echo"
	for _, w := range words {
		if lit, ok := w.Parts[0].(*syntax.Lit); ok && len(w.Parts) == 1 && !strings.ContainsAny(lit.Value, `\*?[{~(^`) {
			plain := x.Holes.Word(lit.Value)
			plain.Splits = !plain.Known()
			b.done = append(b.done, plain)
			continue
		}
		for _, parts := range x.braces(w) {
			matches, ok := x.zshMatches(parts)
			if !ok {
				matches, ok = x.extendedMatches(parts)
			}
			if ok {
				b.done = append(b.done, matches...)
				continue
			}
			b.word(parts)
			b.endField()
		}
		if len(b.done) > MaxWords {
			x.Exhaust(&x.frame.Scope, fmt.Sprintf("a command has more than the limit of %d words", MaxWords))
		}
		if x.budget.Spent {
			break
		}
	}
	return b.done
}

// text expands a word without splitting it.
func (x *expander) text(w *syntax.Word) string { return x.joined(w, false) }

// pattern expands a word and leaves its unquoted wildcards live.
func (x *expander) pattern(w *syntax.Word) string { return x.joined(w, true) }

func (x *expander) joined(w *syntax.Word, globs bool) string {
	if w == nil {
		return ""
	}
	b := builder{expander: x, globs: globs}
	b.word(w.Parts)
	return b.current.String()
}

func (x *expander) substitute(node syntax.Node, stmts []*syntax.Stmt, f *frame) string {
	if !x.Spend(&f.Scope, bindingCost*len(x.outputs)) {
		return ""
	}
	var outputs []string
	for _, known := range x.outputs {
		if known.node == node {
			outputs = known.outputs
		}
	}
	if outputs == nil {
		inner := *f
		inner.Scope = f.Via("$(...)")
		outputs = x.capture(&inner, x.state, x.statements(stmts))
		x.outputs = append(x.outputs, substitution{node, outputs})
	}
	if x.merges || x.skims(&f.Scope) {
		return x.either(outputs).Raw()
	}
	return outputs[x.choose("", node, len(outputs))]
}

// processSubstitution returns the path of a pipe, whose content the host remembers.
func (x *expander) processSubstitution(node *syntax.ProcSubst) string {
	x.pipes++
	path := "/dev/fd/" + strconv.Itoa(62+x.pipes)
	if node.Op == syntax.CmdOut {
		reader := *x.frame
		reader.stdin, reader.hasStdin = x.Holes.Derive(word.Computed, ">(...)"), true
		x.host.Print(x.Holes.Word(x.substitute(node, node.Stmts, &reader)))
		return path
	}
	content := x.Holes.Word(x.substitute(node, node.Stmts, x.frame))
	x.host.Write(x.scope(x.frame, x.state), word.Plain(path), content, false)
	return path
}
