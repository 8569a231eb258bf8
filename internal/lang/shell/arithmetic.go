package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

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
// substitutions, and forgets the variables that are assigned.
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
		x.integer(node.X)
	case *syntax.UnaryArithm:
		n, known = x.integer(node.X)
		switch node.Op {
		case syntax.Minus:
			return -n, known
		case syntax.Plus:
			return n, known
		case syntax.Inc, syntax.Dec:
			x.forget(node.X)
		}
	case *syntax.BinaryArithm:
		left, leftKnown := x.integer(node.X)
		right, rightKnown := x.integer(node.Y)
		known = leftKnown && rightKnown
		switch op := node.Op.String(); {
		case op == "+":
			return left + right, known
		case op == "-":
			return left - right, known
		case op == "*":
			return left * right, known
		case strings.HasSuffix(op, "=") && !utils.HasField("== != <= >=", op):
			x.forget(node.X)
		}
	}
	return 0, false
}

func (x *expander) operand(text string) (n int, known bool) {
	if syntax.ValidName(text) {
		text = x.variable(text).first()
	}
	number, err := strconv.ParseInt(strings.TrimSpace(text), 0, 32)
	if err != nil {
		x.hiddenSubstitutions(text)
	}
	return int(number), err == nil
}

func (x *expander) forget(target syntax.ArithmExpr) {
	if w, ok := target.(*syntax.Word); ok && syntax.ValidName(w.Lit()) {
		x.state = x.set(x.state, w.Lit(), scalar(x.number("$"+w.Lit())))
	}
}
