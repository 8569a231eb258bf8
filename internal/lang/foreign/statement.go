package foreign

import (
	"slices"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// statements reads up to a line that is indented no deeper than indent, and returns the last value.
func (s *scanner) statements(indent int) (last value) {
	var targets []value // a, b = ...
	for s.tok.kind != endToken && (!s.tok.newline || s.tok.indent > indent) {
		before := s.tok.start
		v := s.item()
		switch {
		case s.tok.start == before:
			s.next()
			continue
		case v.assigned && len(targets) > 0:
			s.unpack(append(targets, value{ident: v.ident}), v)
		case s.mayBeTarget(v) && s.take(","):
			targets = append(targets, v)
			continue
		}
		last, targets = v, targets[:0]
	}
	return last
}

// mayBeTarget reports whether a value may be the a of "a, b = pair". In JavaScript such a comma only separates declarations.
func (s *scanner) mayBeTarget(v value) bool {
	return v.ident != "" && !v.assigned && s.language != program.JavaScript
}

// unpack finishes "a, b = first, second" or "a, b = pair", whose first value has been read.
func (s *scanner) unpack(targets []value, first value) {
	values := first
	if s.is(",") {
		values = value{kind: list, items: []value{first}}
		for s.take(",") {
			values.add(s.expression())
		}
	}
	s.bind(value{kind: list, items: targets}, values)
}

// named reads a keyword's construct or a variable.
func (s *scanner) named() value {
	name, indent := s.tok.text, s.tok.indent
	if s.language == program.Perl && isDelimiter(s.peek(0)) && slices.Contains([]string{"q", "qq", "qw", "qx", "qr", "m", "s", "tr", "y"}, name) {
		return s.quoteLike(name)
	}
	s.next()
	switch name {
	case "true", "True":
		return textValue("1")
	case "false", "False", "None", "null", "undefined", "nil":
		return textValue("")
	case "const", "let", "var", "my", "our", "local", "new", "await", "export", "async", "yield", "with", "throw", "void":
		if s.tok.kind != signToken && s.sameLine() || s.isAnySign("(", "{", "[", "/") {
			if s.tok.indent = indent; name == "async" && s.is("(") || s.tok.kind == nameToken {
				return s.primaryWithin()
			}
			return s.operand()
		}
	case "return":
		if s.tok.newline {
			return value{}
		}
		if result := s.expression(); s.returns != nil {
			s.returns.add(result)
		}
		return value{}
	case "not", "typeof", "defined", "exists":
		s.operand()
		return value{}
	case "if", "elif":
		if s.expression().flagMissing {
			s.skipBranch(indent)
		}
		return value{}
	case "while", "loop":
		if s.findForkBomb(name); name == "while" {
			s.expression()
			return value{}
		}
	case "elsif", "unless", "switch", "catch":
		s.expression()
		return value{}
	case "else", "try", "finally", "do":
		return value{}
	case "for", "foreach":
		s.loop()
		return value{}
	case "import", "from":
		if s.language == program.Python {
			return s.importPython(name)
		}
		if s.language == program.JavaScript && name == "import" && !s.is("(") && !s.is(".") {
			return s.importJavaScript()
		}
	case "def", "function":
		if s.language == program.Python && name == "def" || s.language == program.JavaScript && name == "function" {
			return s.definition(indent)
		}
	}
	if !word.IsPlain(name) {
		s.evaluateDownload(name)
	}
	v := s.lookup(name)
	v.ident = name
	return v
}

// primaryWithin is primary for a construct that may nest without end.
func (s *scanner) primaryWithin() value {
	if !s.enter() {
		return value{}
	}
	defer func() { s.depth-- }()
	return s.primary()
}

func (s *scanner) lookup(name string) value {
	if v, ok := s.vars[name]; ok {
		return v
	}
	if full := builtin(s.language, name); full != "" {
		return s.resolve(full)
	}
	for _, module := range s.starred {
		if !s.host.Spend(16) {
			break
		}
		if v := s.resolve(module + "." + name); v.kind != library || actionOf(v.text) != none || v.text == "os.path" {
			return v
		}
	}
	if s.language == program.Python {
		return value{from: parameter} // of a comprehension, whose "for" is yet to come
	}
	return value{}
}

type binding struct {
	name   string
	before value
	was    bool
}

func (s *scanner) set(name string, v value) {
	if s.inFunction > 0 && name[0] != '.' {
		before, was := s.vars[name]
		s.undo = append(s.undo, binding{name, before, was})
	}
	s.vars[name] = value{kind: v.kind, text: v.text, items: v.items, from: v.from, module: v.module, flagMissing: v.flagMissing && !s.wasSet(name)}
}

// bind gives a value to a variable, or its parts to those in a pattern.
func (s *scanner) bind(target, v value) {
	if target.ident != "" {
		s.set(target.ident, v)
		return
	}
	for i, part := range target.items {
		switch {
		case target.kind == object && part.key != "":
			s.bind(part, s.property(v, part.key))
		case target.kind == list && v.kind == list && i < len(v.items):
			s.bind(part, v.items[i])
		case target.kind == list:
			s.bind(part, v.opaque())
		}
	}
}

func (s *scanner) assignment(target value) value {
	sign := s.tok.text
	s.next()
	v := s.expression()
	switch {
	case sign == "=" && s.language == program.Python && s.brackets > 0:
		v.key = target.ident
		return v
	case sign == "/=":
		v = s.arithmetic(target, "/", v)
	case sign == "+=" || sign == ".=":
		v = s.concat(target, v)
	}
	s.bind(target, v)
	if v.kind == function && target.ident != "" {
		s.replayEarlyCalls(target.ident, v)
	}
	v.assigned, v.ident = true, target.ident
	return v
}

// loop gives a loop's variable all the values that it would take, and returns them.
func (s *scanner) loop() (element value) {
	s.take("await")
	parenthesised := s.language != program.Python && s.take("(")
	target := s.operand()
	if s.is(",") {
		target = value{kind: list, items: []value{target}}
		for s.take(",") {
			target.add(s.operand())
		}
	}
	switch {
	case s.take("of") || s.language != program.JavaScript && s.take("in"):
		element = s.sum().element()
		s.bind(target, element)
	case s.take("in"):
		s.bind(target, value{})
	case s.language == program.Perl && !parenthesised:
		s.bind(target, value{})
	}
	for parenthesised && !s.closes() {
		before := s.tok.start
		if s.expression(); s.tok.start == before {
			s.next()
		}
	}
	if parenthesised {
		s.next()
	}
	return element
}

// maxRereads bounds the comprehensions and evals within one another. Each level doubles the work.
const maxRereads = 8

// comprehension reads the "for" of [body for x in items], and then the body again.
func (s *scanner) comprehension(body string, waited bool) {
	s.next()
	element := s.loop()
	for s.take("if") {
		s.expression()
	}
	if last := &s.stack[len(s.stack)-1]; element.kind == unknown && !waited {
		*last = value{from: last.from&^parameter | element.from}
	} else if s.rereads >= maxRereads {
		s.pastLimit("nests comprehensions and evals deeper than the limit of %d levels", maxRereads)
	} else if !s.isWord("for") {
		s.rereads++
		v := s.scan(body)
		s.rereads--
		s.stack[len(s.stack)-1] = value{kind: v.kind, text: v.text, items: v.items, from: v.from &^ parameter}
	}
}
