package foreign

import (
	"strings"

	"github.com/hookrail/hookrail/internal/program"
)

// expression reads as much as makes one value. It may read nothing.
func (s *scanner) expression() value {
	if !s.enter() {
		return value{}
	}
	left := s.sum()
	for more := true; more; {
		left, more = s.continued(left)
	}
	s.depth--
	return left
}

func (s *scanner) enter() bool {
	if s.tooDeep = s.tooDeep || s.depth >= MaxDepth; s.tooDeep {
		s.pastLimit("nests deeper than the limit of %d levels", MaxDepth)
		s.pos = len(s.src)
		s.next()
		return false
	}
	s.depth++
	return true
}

// sameLine reports whether the next token can belong to the expression before it.
func (s *scanner) sameLine() bool {
	return !s.tok.newline || s.brackets > 0 && s.language == program.Python
}

// continued applies one loosely binding operator to left.
func (s *scanner) continued(left value) (result value, more bool) {
	if s.tok.kind != signToken && (s.tok.kind != nameToken || !s.sameLine()) {
		return left, false
	}
	switch sign := s.tok.text; sign {
	case "=", ":=", "+=", ".=", "/=":
		return s.assignment(left), false
	case "=>":
		if s.language != program.JavaScript {
			return left, false
		}
		s.next()
		return s.function("", left, -1), false
	case "||", "??", "or":
		s.next()
		return either(left, s.sum()), true
	case "&&", "and":
		s.next()
		right := s.sum()
		right.ident, right.flagMissing = "", left.flagMissing
		return right, true
	case "?":
		s.next()
		first := s.expression()
		if s.take(":") {
			return either(first, s.expression()), false
		}
		return value{}, false
	case "if":
		if s.language != program.Python {
			return left, false
		}
		s.next()
		if s.expression(); s.sameLine() && s.take("else") {
			return either(left, s.expression()), false
		}
		return left, false
	case "as":
		s.next()
		if name := s.operand(); s.language == program.Python {
			s.bind(name, left)
		}
		return left, true
	case ">", ">>", "|", "|&", "<":
		if s.language == program.Awk {
			return s.awkOperator(left)
		}
	case "==", "===", "!=", "!==", "<=", ">=", "in", "is", "not", "=~", "!~", "eq", "ne", "instanceof":
	default:
		return left, false
	}
	equal, within := strings.HasPrefix(s.tok.text, "=="), s.tok.text == "in"
	s.next()
	right := s.sum()
	if (left.from|right.from)&listing != 0 {
		if s.filtered, s.kept = true, ""; equal && right.isKnown() {
			s.kept = right.text
		}
	}
	return value{flagMissing: within && s.lacksFlag(right, left)}, true
}

// sum reads operands that are joined as text or as a path.
func (s *scanner) sum() value {
	left := s.operand()
	for {
		switch sign := s.tok.text; {
		case s.language == program.Awk && left.kind != library && s.continuesAwkText():
			left = s.concat(left, s.operand())
		case s.tok.kind != signToken:
			return left
		case sign == "+" || sign == "." && s.hasSigils():
			s.next()
			left = s.concat(left, s.operand())
		case sign == "<<" && s.perlLike() && s.startHeredoc():
			s.next()
			return value{}
		case s.isAnySign("/", "%", "*", "-", "<<", "&"):
			if s.tok.newline && s.language != program.JavaScript && s.brackets == 0 {
				return left
			}
			s.next()
			left = s.arithmetic(left, sign, s.operand())
		default:
			return left
		}
	}
}

func (s *scanner) arithmetic(left value, sign string, right value) value {
	looksLikePath := left.choices()[0].kind == path || right.isText() && !isNumber(right.text)
	switch {
	case sign == "/" && s.language == program.Python && looksLikePath:
		return s.joinPath(left, right, true)
	case sign == "%" && left.kind == text && right.kind == list:
		return s.fill(left, "%", right.items)
	case sign == "%" && left.kind == text:
		return s.fill(left, "%", []value{right})
	}
	return value{from: left.from | right.from}
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }

func (s *scanner) startsOperand() bool {
	switch s.tok.kind {
	case endToken:
		return false
	case signToken:
		return !s.tok.newline && s.isAnySign("(", "/", "[", "%")
	}
	return !s.tok.newline && !s.isAnyWord("if", "unless", "while", "for", "do")
}

// operand reads a value with the calls, members and indexes after it.
func (s *scanner) operand() value {
	if !s.enter() {
		return value{}
	}
	v := s.primary()
	for more := true; more; {
		v, more = s.postfix(v)
	}
	s.depth--
	return v
}

func (s *scanner) postfix(v value) (result value, more bool) {
	switch {
	case s.tok.kind == stringToken && s.tok.interpolates && v.kind == library && s.language == program.JavaScript:
		return s.invoke(v, []value{s.primary()}), true // a tagged template
	case s.tok.kind == stringToken && s.tok.interpolates && v.ident == "$" && s.language == program.JavaScript:
		return s.runShell(s.primary(), call{}, true), true // zx and bun provide it without an import
	case s.is("(") && s.sameLine():
		return s.called(v), true
	case v.kind == library && s.callsWithoutParentheses(v.text):
		return s.invoke(v, s.bareArguments()), true
	case s.tok.kind != signToken:
	case s.is("[") && s.sameLine(), s.is("{") && s.hasSigils() && v.kind == environment:
		return s.index(v), true
	case s.is(".") && !s.hasSigils(), s.is("?."), s.is("::"), s.is("->") && s.hasSigils():
		s.next()
		if s.tok.kind != nameToken {
			return v, true
		}
		name := s.tok.text
		s.next()
		return s.member(v, name), true
	case s.is("!") && s.language == program.JavaScript && !s.tok.newline, s.is("++"), s.is("--"):
		s.next()
		return v, true
	}
	return v, false
}

// callsWithoutParentheses reports whether a function's name alone calls it, as in Perl, Ruby, PHP and awk.
func (s *scanner) callsWithoutParentheses(name string) bool {
	return s.language > program.JavaScript && actionOf(name) != none && !s.isAnySign(".", "::")
}

func (s *scanner) primary() value {
	t := s.tok
	switch t.kind {
	case numberToken:
		s.next()
		return textValue(t.text)
	case stringToken:
		s.next()
		v := s.literal(t)
		for s.language == program.Python && s.tok.kind == stringToken && s.sameLine() {
			t = s.tok
			s.next()
			v = s.concat(v, s.literal(t))
		}
		return v
	case nameToken:
		return s.named()
	case endToken:
		return value{}
	}
	switch t.text {
	case "(", "[", "{":
		return s.bracketed()
	case "*", "**", "...":
		s.next()
		v := s.operand()
		v.spread = true
		return v
	case "!", "-":
		s.next()
		if v := s.operand(); t.text == "!" && v.kind == text && v.text == "0" {
			return textValue("1") // as minifiers write true
		}
	case "/", "/=":
		if s.language != program.Python {
			s.pos = t.start
			return s.quoteLike("m")
		}
	case "%":
		return s.percent()
	case "<<":
		if s.perlLike() && s.startHeredoc() {
			s.next()
		}
	}
	return value{}
}

// percent reads Ruby's %w(...) and its kin, and Perl's hashes.
func (s *scanner) percent() value {
	start := s.tok.start
	if s.language == program.Ruby && isLetter(s.peek(0)) && isDelimiter(s.peek(1)) {
		s.pos++
	}
	if s.language == program.Ruby && isDelimiter(s.peek(0)) {
		return s.quoteLike(s.src[start:s.pos])
	}
	s.next()
	return s.operand()
}

// continuesAwkText reports whether the next operand is joined to the one before it, which awk does without an operator.
func (s *scanner) continuesAwkText() bool {
	if !s.startsOperand() || s.isWord("in") || s.is("/") {
		return false
	}
	startsBodyOfIf := s.tok.kind == nameToken && strings.HasSuffix(strings.TrimRight(s.src[:s.tok.start], " \t"), ")")
	return !startsBodyOfIf
}
