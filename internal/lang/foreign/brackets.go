package foreign

import (
	"slices"

	"github.com/hookrail/hookrail/internal/program"
)

func (s *scanner) bracketed() value {
	opener := s.tok.text
	base := s.items(opener == "{" && s.language != program.Python)
	items := s.stack[base:]
	s.stack = s.stack[:base]
	if opener == "(" && len(items) == 1 {
		if items[0].key != "" {
			items[0].ident = items[0].key // a parameter with a type
		}
		return items[0]
	}
	v := value{kind: list, items: slices.Clone(items)}
	for i := range v.items {
		item := &v.items[i]
		if v.from |= item.from; opener == "{" && item.key == "" {
			item.key = item.ident
		}
	}
	if opener == "{" {
		v.kind = object
	}
	return v
}

// items reads what stands in brackets onto the stack, and returns where it starts there.
func (s *scanner) items(block bool) (base int) {
	base, brackets, deferrals := len(s.stack), s.brackets, s.deferrals
	if s.brackets++; block {
		s.brackets = 0
	}
	s.next()
	for start := s.tok.start; !s.closes(); {
		before := s.tok.start
		switch {
		case s.take(","):
			start = s.tok.start
		case s.language == program.Python && s.isWord("for") && len(s.stack) > base:
			s.comprehension(s.src[start:before], s.deferrals != deferrals)
		default:
			if item := s.item(); s.tok.start == before {
				s.next()
			} else {
				s.push(base, item)
			}
		}
	}
	s.brackets = brackets
	s.next()
	return base
}

// push adds an item to the bracket that starts at base on the stack.
func (s *scanner) push(base int, item value) {
	switch {
	case len(s.stack)-base >= MaxItems:
		s.stack[len(s.stack)-1].from |= truncated
	case item.spread && item.kind == list && len(item.items) > 0:
		s.stack = append(s.stack, item.items...)
		s.stack[len(s.stack)-1].from |= item.from & truncated
	case !item.spread || item.kind != list:
		s.stack = append(s.stack, item)
	}
}

// closes accepts any bracket, so that a misread one does not swallow the rest.
func (s *scanner) closes() bool {
	return s.tok.kind == endToken || s.isAnySign(")", "]", "}")
}

// item reads an expression, which may follow a key.
func (s *scanner) item() value {
	declares := s.tok.newline && s.brackets == 0 || s.isAnyWord("const", "let", "var")
	v := s.expression()
	if !s.is(":") && !s.is("=>") {
		return v
	}
	key := v.ident
	if key == "" && v.isKnown() {
		key = v.text
	}
	if s.next(); key == "" || !s.sameLine() {
		return v
	}
	if v = s.expression(); v.assigned && declares {
		s.set(key, v) // what came between was a type
	}
	v.key = key
	return v
}

// bareArguments reads those of a call without parentheses.
func (s *scanner) bareArguments() (args []value) {
	if !s.startsOperand() && !s.is("<") && !s.is("<<") {
		return nil
	}
	for more := true; more && s.host.Spend(64); more = s.take(",") {
		if s.language == program.Awk {
			args = append(args, s.sum()) // > is a redirection here
		} else {
			args = append(args, s.item())
		}
	}
	return args
}
