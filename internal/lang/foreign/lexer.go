package foreign

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/program"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	stringToken // text is what stands between the quotes
	signToken
)

type token struct {
	text    string
	start   int
	indent  int // of a token that starts a line
	kind    tokenKind
	newline bool

	raw, interpolates, command bool // of a string
}

// lexer holds one token. It looks no further, so the parser can have it read a slash again as a pattern.
type lexer struct {
	src      string
	pos      int
	language program.Language
	tok      token
	brackets int
	heredoc  string // the word that ends a Perl or Ruby here-document from the next line
}

func (l *lexer) is(sign string) bool     { return l.tok.kind == signToken && l.tok.text == sign }
func (l *lexer) isWord(name string) bool { return l.tok.kind == nameToken && l.tok.text == name }

func (l *lexer) isAnySign(signs ...string) bool {
	return l.tok.kind == signToken && slices.Contains(signs, l.tok.text)
}

func (l *lexer) isAnyWord(names ...string) bool {
	return l.tok.kind == nameToken && slices.Contains(names, l.tok.text)
}

// take passes the sign or word text, if it is next.
func (l *lexer) take(text string) bool {
	if l.tok.kind == stringToken || l.tok.text != text {
		return false
	}
	l.next()
	return true
}

func (l *lexer) perlLike() bool { return l.language == program.Perl || l.language == program.Ruby }
func (l *lexer) hasSigils() bool {
	return l.language == program.Perl || l.language == program.PHP
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 || c == '_' || c >= 0x80 }
func isDigit(c byte) bool  { return c-'0' < 10 }

func (l *lexer) peek(ahead int) byte {
	if l.pos+ahead < len(l.src) {
		return l.src[l.pos+ahead]
	}
	return 0
}

// skipTo moves to the next occurrence of text, or to the end.
func (l *lexer) skipTo(text string) {
	if at := strings.Index(l.src[l.pos:], text); at >= 0 {
		l.pos += at
	} else {
		l.pos = len(l.src)
	}
}

func (l *lexer) skip(n int) { l.pos = min(l.pos+n, len(l.src)) }

func (l *lexer) skipBlanks() (lineStart int) {
	lineStart = -1
	if l.pos == 0 {
		lineStart = 0
	}
	slashes := l.language == program.JavaScript || l.language == program.PHP
	for l.pos < len(l.src) {
		switch c := l.src[l.pos]; {
		case c == ' ' || c == '\t' || c == '\r':
			l.pos++
		case c > '\\':
			return lineStart
		case c == '\n':
			l.pos++
			if l.perlLike() {
				l.skipNonCode()
			}
			lineStart = l.pos
		case c == '\\' && l.peek(1) == '\n':
			l.pos += 2
		case c == '#' && (l.language != program.JavaScript || l.peek(1) == '!'), c == '/' && slashes && l.peek(1) == '/':
			l.skipTo("\n")
		case c == '/' && slashes && l.peek(1) == '*':
			l.skipTo("*/")
			l.skip(2)
		default:
			return lineStart
		}
	}
	return lineStart
}

// skipNonCode passes the here-documents, documentation and data that may start at a Perl or Ruby line.
func (l *lexer) skipNonCode() {
	for l.heredoc != "" && l.pos < len(l.src) {
		start := l.pos
		l.skipTo("\n")
		if strings.TrimSpace(l.src[start:l.pos]) == l.heredoc {
			l.heredoc = ""
		}
		l.skip(1)
	}
	switch rest := l.src[l.pos:]; {
	case strings.HasPrefix(rest, "__END__") || strings.HasPrefix(rest, "__DATA__"):
		l.pos = len(l.src)
	case strings.HasPrefix(rest, "=begin") && l.language == program.Ruby:
		l.skipTo("\n=end")
	case l.peek(0) == '=' && isLetter(l.peek(1)) && l.language == program.Perl && !strings.HasPrefix(rest, "=cut"):
		l.skipTo("\n=cut")
	}
}

func (l *lexer) next() {
	lineStart := l.skipBlanks()
	start := l.pos
	l.tok = token{start: start, newline: lineStart >= 0, indent: start - lineStart}
	switch c := l.peek(0); {
	case start >= len(l.src):
	case isLetter(c) || isDigit(c), c == '$', c == '@' && l.perlLike():
		l.name()
	case c == '"', c == '\'' && l.language != program.Awk, c == '`' && l.language != program.Python:
		l.quoted("")
	default:
		l.pos += signLength(l.src[start:])
		l.tok.kind, l.tok.text = signToken, l.src[start:l.pos]
	}
}

func (l *lexer) name() {
	src, start := l.src, l.pos
	end := start + 1
	for end < len(src) && (isLetter(src[end]) || isDigit(src[end])) {
		end++
	}
	l.pos = end
	switch c := l.peek(0); {
	case isDigit(src[start]):
		l.tok.kind, l.tok.text = numberToken, src[start:end]
		return
	case (c == '"' || c == '\'') && l.language == program.Python && isStringPrefix(src[start:end]):
		l.quoted(strings.ToLower(src[start:end]))
		return
	case l.perlLike() && src[start:end] == "$" && strings.IndexByte("#'\"`/", c) >= 0,
		l.language == program.Ruby && (c == '?' || c == '!') && l.peek(1) != '=':
		l.pos++
	}
	l.tok.kind, l.tok.text = nameToken, src[start:l.pos]
}

// isStringPrefix reports whether a name is one of Python's before a quote, such as f or rb.
func isStringPrefix(name string) bool {
	return strings.Trim(name, "rbfutRBFUT") == "" && len(name) <= 2
}

func signLength(text string) int {
	if len(text) < 2 || isLetter(text[1]) || text[1] == ' ' {
		return 1
	}
	switch text[:min(3, len(text))] {
	case "...", "===", "!==":
		return 3
	}
	switch text[:2] {
	case "==", "!=", "<=", ">=", "=>", "->", "::", "&&", "||", "+=", ".=", "/=", "?.", "??", "**", ">>", "<<", ":=", "=~", "!~", "|&", "++", "--":
		return 2
	}
	return 1
}

// quoted reads a string. prefix holds Python's letters before the quote.
func (l *lexer) quoted(prefix string) {
	quote, t := l.src[l.pos:l.pos+1], &l.tok
	t.kind = stringToken
	switch l.language {
	case program.Python:
		t.raw, t.interpolates = strings.Contains(prefix, "r"), strings.Contains(prefix, "f")
		if l.peek(1) == quote[0] && l.peek(2) == quote[0] {
			quote = l.src[l.pos : l.pos+3]
		}
	case program.JavaScript:
		t.interpolates = quote == "`"
	case program.Awk:
	default:
		t.raw, t.interpolates, t.command = quote == "'", quote != "'", quote == "`" && l.language != program.OtherLanguage
	}
	l.pos += len(quote)
	oneLine := len(quote) == 1 && quote != "`" && !l.perlLike() && l.language != program.PHP
	nests := t.interpolates && (l.language == program.JavaScript || l.language == program.Ruby)
	src, start, braces := l.src, l.pos, 0
	for i := start; i < len(src); i++ {
		switch c := src[i]; {
		case c == '\\':
			i++
		case c == quote[0] && braces == 0 && strings.HasPrefix(src[i:], quote):
			t.text, l.pos = src[start:i], i+len(quote)
			return
		case c == '\n' && oneLine:
			t.text, l.pos = src[start:i], i
			return
		case !nests:
		case c == '{' && (braces > 0 || strings.HasSuffix(src[:i+1], l.interpolation())):
			braces++
		case c == '}' && braces > 0:
			braces--
		}
	}
	t.text, l.pos = src[start:], len(src)
}

// interpolation returns what opens an expression inside a string.
func (l *lexer) interpolation() string {
	switch l.language {
	case program.JavaScript:
		return "${"
	case program.Ruby:
		return "#{"
	case program.Python:
		return "{"
	}
	return "$"
}

// delimited reads from the delimiter at pos to its partner, as in q(...) or /.../.
func (l *lexer) delimited() string {
	opener := l.peek(0)
	closer := opener
	if at := strings.IndexByte("([{<", opener); at >= 0 {
		closer = ")]}>"[at]
	}
	l.skip(1)
	start, depth, inClass := l.pos, 0, false
	for ; l.pos < len(l.src); l.pos++ {
		switch c := l.src[l.pos]; {
		case c == '\\':
			l.skip(1)
		case c == closer && depth == 0 && !inClass, c == '\n' && !l.perlLike():
			l.pos++
			return l.src[start : l.pos-1]
		case opener == '/' && !l.perlLike() && (c == '[' || c == ']'):
			inClass = c == '['
		case c == closer && depth > 0:
			depth--
		case c == opener && opener != closer:
			depth++
		}
	}
	l.pos = len(l.src)
	return l.src[start:]
}
