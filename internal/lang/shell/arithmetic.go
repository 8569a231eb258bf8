package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (e *Evaluator) arithmetic(f *frame, st *state, exprs ...syntax.ArithmExpr) flow {
	return e.each(f, st, func(x *expander) flow {
		for _, expr := range exprs {
			x.integer(expr)
		}
		return flow{x.state, x.state}
	})
}

// calculate returns the value of an expression as raw text.
func (x *expander) calculate(expr syntax.ArithmExpr) string {
	if n, known := x.integer(expr); known {
		return strconv.Itoa(n)
	}
	return x.number("$((...))")
}

// integer works out the simple sums that index arrays. For the rest it only walks the
// operands, and makes the variables that are assigned unknown numbers.
func (x *expander) integer(expr syntax.ArithmExpr) (n int, known bool) {
	if expr == nil {
		return 0, true
	}
	if !x.Enter(&x.frame.Scope) {
		return 0, false
	}
	defer x.Leave()
	switch node := expr.(type) {
	case *syntax.Word:
		return x.operand(x.text(node))
	case *syntax.ParenArithm:
		return x.integer(node.X)
	case *syntax.FlagsArithm:
		x.gap(&x.frame.Scope, facts.Unseen, "a zsh subscript flag is not analysed")
		x.integer(node.X)
	case *syntax.UnaryArithm:
		n, known = x.integer(node.X)
		switch node.Op {
		case syntax.Minus:
			return -n, known
		case syntax.Plus:
			return n, known
		case syntax.Inc, syntax.Dec:
			x.assignTo(node.X)
		}
	case *syntax.BinaryArithm:
		return x.binary(node)
	}
	return 0, false
}

func (x *expander) binary(node *syntax.BinaryArithm) (n int, known bool) {
	var left int
	// A plain assignment does not read its variable.
	if target, ok := node.X.(*syntax.Word); !ok || node.Op != syntax.Assgn || !syntax.ValidName(target.Lit()) {
		left, known = x.integer(node.X)
	}
	right, rightKnown := x.integer(node.Y)
	known = known && rightKnown
	switch op := node.Op.String(); {
	case op == "+":
		return left + right, known
	case op == "-":
		return left - right, known
	case op == "*":
		return left * right, known
	case strings.HasSuffix(op, "=") && !utils.HasField("== != <= >=", op):
		x.assignTo(node.X)
	}
	return 0, false
}

// assignTo stores a number in the left side of an assignment: a name, an element, or what expands to one.
func (x *expander) assignTo(target syntax.ArithmExpr) {
	w, ok := target.(*syntax.Word)
	if !ok {
		return
	}
	if element, ok := w.Parts[0].(*syntax.ParamExp); ok && !element.Dollar.IsValid() && element.Param != nil {
		x.storeNumber(element.Param.Value)
	} else if name := x.text(w); syntax.ValidName(name) {
		x.storeNumber(name)
	}
}

// storeNumber makes a variable an unknown number. Text that it held stays a candidate, since
// the assignment may be skipped, as in ((0 && (n = 1))), or may fail, as in ((n = 1 / 0)).
func (x *expander) storeNumber(name string) {
	before, _ := x.candidates(x.state, x.target(x.state, name))
	values := slices.DeleteFunc(slices.Clone(before), func(v value) bool {
		return v.kind != isSet || len(v.items) == 1 && isNumeric(v.items[0], &x.Holes)
	})
	x.state = x.set(x.state, name, append(values, scalar(x.number("$"+name)))...)
	// zsh makes a new variable an integer one.
	if x.frame.mayBeZsh() && x.isInteger(x.frame, x.state, name) == no {
		x.state, x.declaresIntegers = x.state.bindAll(integerPrefix+name, []value{{kind: isSet}, {kind: isUnset}}, false), true
	}
}
