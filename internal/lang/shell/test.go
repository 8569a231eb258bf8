package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// truth is the outcome of a test. Tests of text are worked out, so that a script's
// other modes are not taken for the one that was asked for.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

func (t truth) not() truth { return yes - t }

func (x *expander) status(t truth) flow {
	switch t {
	case yes:
		return flow{ok: x.narrowed()}
	case no:
		return flow{fail: x.narrowed()}
	}
	return flow{x.state, x.state}
}

// narrowed returns the state in which each variable has only the candidate that this variant has taken.
func (x *expander) narrowed() *state {
	st := x.state
	for _, c := range x.choices {
		if b := x.find(st, c.name); b != nil && c.node == nil && len(b.values) == c.count {
			st = st.bind(c.name, b.values[c.taken], b.exported)
		}
	}
	return st
}

func (x *expander) matches(subject string, pattern *syntax.Word) truth {
	raw := x.pattern(pattern)
	if raw != word.Star && !word.IsPlain(subject) || word.HasHole(raw) || hasExtGlob(pattern) {
		return maybe
	}
	switch {
	case !x.Spend(&x.frame.Scope, len(subject)*len(raw)):
	case word.Match(raw, subject):
		return yes
	case x.mayFoldCase && word.Match(strings.ToLower(raw), strings.ToLower(subject)):
		return maybe
	}
	return no
}

func (x *expander) testClause(expr syntax.TestExpr) flow {
	unary, ok := expr.(*syntax.UnaryTest)
	if ok && unary.Op == syntax.TsNot && x.Enter(&x.frame.Scope) {
		defer x.Leave()
		inverse := x.testClause(unary.X)
		return flow{inverse.fail, inverse.ok}
	}
	result := x.status(x.test(expr))
	if ok {
		if file, isWord := unary.X.(*syntax.Word); isWord {
			return x.noteAbsence(result, unary.Op.String(), x.text(file))
		}
	}
	return result
}

// test evaluates the inside of [[ ]].
func (x *expander) test(expr syntax.TestExpr) truth {
	if !x.Enter(&x.frame.Scope) {
		return maybe
	}
	defer x.Leave()
	operand := func(expr syntax.TestExpr) string {
		if w, ok := expr.(*syntax.Word); ok {
			text := x.text(w)
			if !x.frame.InScript() {
				x.trace(x.Holes.Word(text))
			}
			return text
		}
		x.test(expr)
		return x.number("")
	}
	switch node := expr.(type) {
	case *syntax.Word:
		return x.testWords(doubleBrackets, "-n", x.text(node))
	case *syntax.ParenTest:
		return x.test(node.X)
	case *syntax.UnaryTest:
		if node.Op == syntax.TsNot {
			return x.test(node.X).not()
		}
		return x.testWords(doubleBrackets, node.Op.String(), operand(node.X))
	case *syntax.BinaryTest:
		pattern, isWord := node.Y.(*syntax.Word)
		switch {
		case node.Op == syntax.AndTest:
			return min(x.test(node.X), x.test(node.Y))
		case node.Op == syntax.OrTest:
			return max(x.test(node.X), x.test(node.Y))
		case isWord && (node.Op == syntax.TsMatch || node.Op == syntax.TsMatchShort):
			return x.matches(x.checked(operand(node.X)), pattern)
		case isWord && node.Op == syntax.TsNoMatch:
			return x.matches(x.checked(operand(node.X)), pattern).not()
		case isWord && node.Op == syntax.TsReMatch:
			subject := x.checked(operand(node.X))
			x.checked(operand(node.Y))
			x.mayBeMadeFrom("BASH_REMATCH", x.Holes.Word(subject))
			return x.matchesExpression(subject, pattern)
		}
		return x.testWords(doubleBrackets, operand(node.X), node.Op.String(), operand(node.Y))
	}
	return maybe
}

// testSyntax is the way in which a test is written. Only [[ ]] takes the operands of -eq as arithmetic.
type testSyntax uint8

const (
	testBuiltin testSyntax = iota
	doubleBrackets
)

// testWords evaluates the arguments of test.
func (x *expander) testWords(written testSyntax, args ...string) truth {
	known := true
	for i, arg := range args {
		known = word.IsPlain(x.checked(arg)) && known
		switch {
		case i == 0 || i == 1 && len(args) == 3: // the middle one of three words is their operator
		case args[i-1] == "-v":
			x.variableName(arg)
		case args[i-1] == "-t":
			x.zshNumbers(x.Holes.Word(arg))
		}
	}
	const longestSimple = 4 // ! A = B
	or, and := slices.Index(args, "-o"), slices.Index(args, "-a")
	isCompound := len(args) > longestSimple && known && !slices.Contains(args, "(")
	switch {
	case isCompound && or > 1:
		return max(x.testWords(written, args[:or]...), x.testWords(written, args[or+1:]...))
	case isCompound && and > 1:
		return min(x.testWords(written, args[:and]...), x.testWords(written, args[and+1:]...))
	case len(args) > 1 && args[0] == "!" && (len(args) != 3 || utils.HasField("-e -f -d -s -L -h", args[1])):
		return x.testWords(written, args[1:]...).not()
	case len(args) == 3 && strings.HasPrefix(args[1], "-"):
		return x.compare(written, args[0], args[1], args[2])
	case !known:
	case len(args) < 2:
		return truthOf(len(args) == 1 && args[0] != "")
	case len(args) == 2 && (args[0] == "-n" || args[0] == "-z"):
		return truthOf((args[1] == "") == (args[0] == "-z"))
	case len(args) == 2:
		return x.fileTest(args[0], args[1])
	case len(args) == 3 && (args[1] == "=" || args[1] == "==" || args[1] == "!="):
		return truthOf((args[0] == args[2]) != (args[1] == "!="))
	}
	return maybe
}

func (x *expander) compare(written testSyntax, left, op, right string) truth {
	if !utils.HasField("-eq -ne -lt -le -gt -ge", op) {
		return maybe
	}
	number := parseInteger
	if written == doubleBrackets {
		number = x.operand
	}
	a, leftKnown := number(left)
	b, rightKnown := number(right)
	if !leftKnown || !rightKnown {
		return maybe
	}
	holdFor := "-eq -le -ge"
	if a < b {
		holdFor = "-ne -lt -le"
	} else if a > b {
		holdFor = "-ne -gt -ge"
	}
	return truthOf(strings.Contains(holdFor, op))
}

// checked notes that the command tests a variable before it uses it.
func (x *expander) checked(raw string) string {
	if hole := x.Holes.Word(raw).Hole(); hole != nil && hole.Name != "" && x.find(x.state, hole.Name) == nil {
		x.state = x.state.bind(hole.Name, x.vouchFor(hole.Name), false)
	}
	return raw
}
