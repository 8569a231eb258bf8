package foreign

import (
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// literal returns the value of a string token, and runs it if it stands in backticks.
func (s *scanner) literal(t token) value {
	unescape := func(text string) value {
		if !t.raw && strings.Contains(text, `\`) {
			text = word.Unescape(text, word.ANSIC)
		}
		return textValue(text)
	}
	opener, rest, result := s.interpolation(), t.text, textValue("")
	for t.interpolates {
		at := strings.Index(rest, opener)
		if at < 0 {
			break
		}
		before, after := rest[:at], rest[at+len(opener):]
		inner, length := s.embedded(after)
		switch {
		case opener == "{" && strings.HasPrefix(after, "{"):
			result, rest = s.concat(result, unescape(before+opener)), after[1:]
		case length == 0 || opener != "{" && strings.HasSuffix(before, `\`):
			result, rest = s.concat(result, unescape(strings.TrimSuffix(before, `\`)+opener)), after
		default:
			result, rest = s.concat(s.concat(result, unescape(before)), s.scan(inner)), after[length:]
		}
	}
	if result = s.concat(result, unescape(rest)); t.command {
		return s.runShell(result, call{}, true)
	}
	return result
}

// embedded returns the expression that text starts with, and the length of all that belongs to it.
func (s *scanner) embedded(text string) (expression string, length int) {
	if !s.hasSigils() {
		length = closingBrace(text)
		expression = strings.TrimSuffix(text[:length], "}")
		if at := strings.LastIndexAny(expression, "!:"); at > 0 && s.language == program.Python && !strings.ContainsAny(expression[at:], ")]'\"") {
			expression = expression[:at] // a conversion or a format
		}
		return expression, length
	}
	if strings.HasPrefix(text, "{") {
		length = 1 + closingBrace(text[1:])
		return "$" + strings.Trim(text[:length], "{}"), length
	}
	for length < len(text) && (isLetter(text[length]) || isDigit(text[length])) {
		length++
	}
	if length > 0 && strings.HasPrefix(text[length:], "{") {
		length += 1 + closingBrace(text[length+1:])
	}
	return "$" + text[:length], length
}

// closingBrace returns the length of text up to and with the brace that closes an open one.
func closingBrace(text string) int {
	depth := 1
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// quoteLike reads Perl's q, qx, s and their kin, and Ruby's %q, %x and so on. The lexer stands at the delimiter.
func (s *scanner) quoteLike(form string) value {
	delimiter := s.peek(0)
	body := s.delimited()
	if form == "s" || form == "tr" || form == "y" {
		if strings.IndexByte("([{<", delimiter) >= 0 {
			s.skipBlanks()
		} else {
			s.pos--
		}
		if replacement := s.delimited(); form == "s" && strings.Contains(s.flags(), "e") {
			s.scan(replacement)
		}
	}
	s.flags()
	s.next()
	switch form {
	case "q", "%q":
		return textValue(body)
	case "qq", "%Q", "%", "qx", "%x":
		return s.literal(token{text: body, interpolates: true, command: strings.HasSuffix(form, "x")})
	case "qw", "%w", "%W":
		return fields(body)
	}
	return value{}
}

// flags passes the letters after a pattern.
func (s *scanner) flags() string {
	start := s.pos
	for isLetter(s.peek(0)) {
		s.pos++
	}
	return s.src[start:s.pos]
}

func isDelimiter(c byte) bool { return strings.IndexByte("/([{<|!#'\"~@%:^", c) >= 0 }

// startHeredoc reads the word after <<, whose text the lexer then skips.
func (s *scanner) startHeredoc() bool {
	rest := s.src[s.pos:]
	name := strings.TrimLeft(rest, `~-'"`)
	after := strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")
	if len(after) == len(name) {
		return false
	}
	s.heredoc = name[:len(name)-len(after)]
	s.pos = len(s.src) - len(strings.TrimLeft(after, `'"`))
	return true
}
