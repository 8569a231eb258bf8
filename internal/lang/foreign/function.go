package foreign

import (
	"slices"

	"github.com/hookrail/hookrail/internal/program"
)

// ownCall identifies a call of one of the code's own functions by its body and its arguments.
type ownCall struct {
	body, args string
	idle       bool // its effects may have been held back
}

// waits reports whether an effect depends on a parameter. Its function is then read again for each call.
func (s *scanner) waits(v value) bool {
	if v.from&parameter == 0 {
		return false
	}
	s.deferrals++
	return true
}

// definition reads what follows "def" or "function".
func (s *scanner) definition(indent int) value {
	name := ""
	if s.take("*"); s.tok.kind == nameToken {
		name = s.tok.text
		s.next()
	}
	if !s.is("(") {
		return value{}
	}
	leave := s.scope() // defaults look like assignments
	params := s.bracketed()
	leave()
	startsBody := func() bool { return s.isAnySign("{", ";") || s.language == program.Python && s.is(":") }
	for s.tok.kind != endToken && !s.tok.newline && !startsBody() {
		s.next() // the result's type
	}
	if s.language == program.Python {
		s.take(":")
		return s.function(name, params, indent)
	}
	if !s.is("{") {
		return value{}
	}
	return s.function(name, params, -1)
}

// scope returns a function that undoes the assignments made until it is called.
func (s *scanner) scope() (leave func()) {
	mark := len(s.undo)
	s.inFunction++
	return func() {
		for _, b := range slices.Backward(s.undo[mark:]) {
			if b.was {
				s.vars[b.name] = b.before
			} else {
				delete(s.vars, b.name)
			}
		}
		s.undo = s.undo[:mark]
		s.inFunction--
	}
}

// function reads a body: an expression, or Python's lines below indent.
func (s *scanner) function(name string, params value, indent int) value {
	f := value{kind: function, items: params.items, module: s.module}
	if params.kind != list || params.ident != "" || params.key != "" {
		f.items = []value{params}
	}
	f.items = slices.Clone(f.items)
	defined := s.define(name)
	leave, element := s.scope(), s.element
	for i := range f.items {
		param, given := &f.items[i], value{from: parameter}
		if param.key != "" {
			param.ident = param.key
		}
		if element != nil && name == "" {
			if given = element.opaque(); i == 0 {
				given = *element
			}
		}
		s.bind(*param, given)
	}
	start, deferrals := s.tok.start, s.deferrals
	s.element = nil
	result := s.body(func() value {
		if indent < 0 {
			return s.expression()
		}
		s.statements(indent)
		return value{}
	})
	s.element = element
	leave()
	defined()
	switch f.text, f.from = s.src[start:s.tok.start], result.from&^parameter; {
	case s.deferrals != deferrals || result.kind == path && result.from&parameter != 0:
	case result.isText() && result.from&parameter == 0:
		f = value{kind: getter, items: []value{result}, from: f.from}
	default:
		f = f.opaque()
	}
	if name == "" {
		return f
	}
	if len(f.items) > 0 && f.items[0].ident == "self" {
		name, f.items = "."+name, f.items[1:]
	}
	s.set(name, f)
	s.replayEarlyCalls(name, f)
	return value{}
}

// body returns the result of the function that read goes through: what it returns, or else its last value.
func (s *scanner) body(read func() value) value {
	outer, returns := s.returns, value{}
	s.returns = &returns
	result := read()
	if s.returns = outer; len(returns.items) > 0 {
		result = either(returns.items...)
	}
	return value{kind: result.kind, text: result.text, items: result.items, from: result.from}
}

func (s *scanner) replayEarlyCalls(name string, f value) {
	for _, args := range s.early[name] {
		if f.kind == function {
			s.callOwn(f, call{args: args})
		}
	}
	delete(s.early, name)
}

// isRepeat reports whether a call deep in a chain is a recursion, or one that was followed before.
// Following those would make the work grow exponentially. Shallow calls are all followed, for their results.
func (s *scanner) isRepeat(f value, c call) bool {
	const shallow = 4
	if len(s.active) < shallow {
		return false
	}
	key := ownCall{body: f.text, idle: s.idle || s.unproven != ""}
	for _, arg := range c.args {
		key.args += "\x00" + arg.key + "=" + arg.text
		for _, item := range arg.items {
			key.args += "\x01" + item.text
		}
	}
	if s.followed == nil {
		s.followed = map[ownCall]bool{}
	}
	repeated := s.followed[key] || slices.Contains(s.active, f.text)
	s.followed[key] = true
	return repeated
}

// callOwn reads one of the code's own functions again, with its arguments.
func (s *scanner) callOwn(f value, c call) value {
	const callCost = 256 // so that the budget also bounds the number of calls
	if !s.host.Spend(callCost) || s.isRepeat(f, c) {
		s.deferrals++ // so the caller is kept as a function with effects
		return s.resultOf(c)
	}
	if len(s.active) >= MaxCalls {
		s.pastLimit("chains more than the limit of %d calls", MaxCalls)
		return s.resultOf(c)
	}
	defer s.enterModule(f.module)()
	defer s.scope()()
	for i, param := range f.items {
		given := c.at(i, param.ident)
		switch {
		case param.spread:
			given = value{kind: list, items: slices.Clone(c.args[min(i, len(c.args)):]), from: c.taint()}
		case i >= len(c.args) && given.kind == unknown && param.kind == text:
			given = param // its default
		}
		s.bind(param, given)
	}
	s.active = append(s.active, f.text)
	defer func() { s.active = s.active[:len(s.active)-1] }()
	return s.body(func() value { return s.scan(f.text) })
}

// arguments reads those in parentheses. A callback among them receives an element of receiver.
// They stay valid only until the next bracket is read, unless keep is set.
func (s *scanner) arguments(receiver value, keep bool) []value {
	outer := s.element
	if s.element = nil; s.language == program.JavaScript {
		received := receiver.element()
		s.element = &received
	}
	base := s.items(false)
	args := s.stack[base:]
	s.stack, s.element = s.stack[:base], outer
	if keep {
		return slices.Clone(args)
	}
	return args
}

// called reads the arguments of a call, and makes it.
func (s *scanner) called(callee value) value {
	args := s.arguments(value{}, callee.kind != unknown)
	if callee.ident != "" && s.language == program.JavaScript && s.is("{") && !s.tok.newline {
		return s.function("."+callee.ident, value{kind: list, items: args}, -1) // a method's definition
	}
	if callee.kind == unknown && callee.ident != "" && slices.ContainsFunc(args, value.isKnown) {
		if _, defined := s.vars[callee.ident]; !defined && s.host.Spend(64*len(args)) {
			s.early[callee.ident] = append(s.early[callee.ident], slices.Clone(args))
		}
	}
	return s.invoke(callee, args)
}

func (s *scanner) invoke(callee value, args []value) value {
	c := call{name: callee.text, args: args}
	switch callee.kind {
	case library:
		return s.apply(actionOf(callee.text), c)
	case function:
		return s.callOwn(callee, c)
	case getter:
		return callee.items[0]
	}
	return s.resultOf(c)
}

// call is a function's name with its arguments.
type call struct {
	name string
	args []value
}

// at returns the argument in a position, or else the one with a keyword.
func (c call) at(position int, keyword string) value {
	if position < len(c.args) && c.args[position].key == "" {
		return c.args[position]
	}
	if keyword == "" {
		return value{}
	}
	v, _ := field(c.args, keyword)
	return v
}

// option returns a keyword argument, or a field of an options object.
func (c call) option(names ...string) (value, bool) {
	for _, name := range names {
		if v, ok := field(c.args, name); ok {
			return v, true
		}
		for _, arg := range c.args {
			if v, ok := field(arg.items, name); ok && arg.kind == object {
				return v, true
			}
		}
	}
	return value{}, false
}

func (c call) has(names ...string) bool {
	v, _ := c.option(names...)
	return v.isTrue()
}

// positional returns the arguments that are no options, with lists flattened.
func (c call) positional() (values []value) {
	for _, arg := range c.args {
		if arg.kind == list && arg.key == "" {
			values = append(values, arg.items...)
		} else if arg.key == "" && arg.kind != object && arg.kind != function && arg.kind != getter {
			values = append(values, arg)
		}
	}
	return values
}

func (c call) taint() (from taint) {
	for i := range c.args {
		from |= c.args[i].from
	}
	return from
}
