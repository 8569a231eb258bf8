package secrets

import "strings"

// A name can stand far from its value, or be no keyword at all: a call's, a vendor's or a command's.
// So this pass starts from the other end. It finds text that looks generated, and then reads what surrounds it.

const (
	minLiteral = 12
	maxLiteral = 200
	// maxContext is how far from a literal its surroundings are read, which keeps the pass linear.
	maxContext = 240

	oracleScheme = "jdbc:oracle:thin:"
)

// A literal is a word that looks generated, and stands by itself.
type literal struct {
	text       string // all that is being scanned
	start, end int
	quoted     bool
}

func (l literal) value() string { return l.text[l.start:l.end] }

// outer returns the bounds of the literal with its quotes.
func (l literal) outer() (from, to int) {
	if l.quoted {
		return l.start - 1, l.end + 1
	}
	return l.start, l.end
}

func (l literal) before() string {
	from, _ := l.outer()
	return l.text[max(from-maxContext, 0):from]
}

func (l literal) after() string {
	_, to := l.outer()
	return l.text[to:min(to+maxContext, len(l.text))]
}

// lineBefore returns the start of the literal's line, with the lines that a backslash joins to it.
func (l literal) lineBefore() string {
	before := l.before()
	start := strings.LastIndexByte(before, '\n')
	for start > 0 && before[start-1] == '\\' {
		start = strings.LastIndexByte(before[:start], '\n')
	}
	return before[start+1:]
}

func (l literal) lineAfter() string {
	line, _, _ := strings.Cut(l.after(), "\n")
	return line
}

// A literalSearch is one pass over the runs of a text.
type literalSearch struct {
	text   string
	readTo int
	hints  hintFinder
}

// appendAt adds the literal that a run is part of, if its surroundings show it to be a secret.
func (s *literalSearch) appendAt(found []Finding, start, end int) []Finding {
	if start < s.readTo || isInCode(s.text, start, end) || !mayBeGenerated(s.text[start:end]) {
		return found
	}
	followsBar := start > 0 && s.text[start-1] == '|' // as Facebook's tokens do
	if !followsBar && !s.hints.isNear(s.text, start, end) {
		return found
	}
	l, ok := literalAround(s.text, start, end)
	if s.readTo = l.end; ok && hasRandomTexture(l.value()) {
		if f, isSecret := l.judge(); isSecret {
			found = append(found, f)
		}
	}
	return found
}

// isInCode recognises a function, an array, a case or an argument by the punctuation beside it.
func isInCode(text string, start, end int) bool {
	if end < len(text) {
		switch text[end] {
		case '(', ')', '[', '{', ',':
			return true
		case ':':
			return strings.HasPrefix(text[end:], ":\n")
		}
	}
	return start > 0 && text[start-1] == '('
}

// mayBeGenerated quickly rules out numbers, paths and most identifiers: they seldom change between digits, lower and upper case.
func mayBeGenerated(run string) bool {
	if len(run) > maxLiteral || strings.HasPrefix(run, "0x") && !isWalletKey(run) {
		return false
	}
	changes, previous := 0, byte(0)
	for i := range len(run) {
		// Bits 5 and 6 tell digits, upper case and lower case apart.
		if c := run[i]; c >= '0' && c != '_' && c&0x60 != previous {
			changes, previous = changes+1, c&0x60
		}
	}
	return changes*5 > len(run) && mayBeRandom(run)
}

// literalAround widens a run to its quotes, or else to the whole word.
func literalAround(text string, start, end int) (l literal, ok bool) {
	inQuotes := class{alnum, "-_.+/=~:!@#$%^&*?|"}
	from, to := inQuotes.runStart(text, start, maxLiteral), inQuotes.runEnd(text, end, maxLiteral)
	if from > 0 && to < len(text) && closes(text[from-1], text[to:]) && !holdsAssignment(text[from:start]) {
		// One that a colon follows is itself a name.
		return literal{text, from, to, true}, !strings.HasPrefix(text[to+1:], ":")
	}
	bare := class{alnum, "-_.+/~!#%^*"}
	from, to = bare.runStart(text, start, maxLiteral), class{0, "="}.runEnd(text, bare.runEnd(text, end, maxLiteral), 2)
	if strings.HasSuffix(text[:from+1], ":-") {
		from++ // ${NAME:-value}
	}
	if strings.HasSuffix(text[:from], oracleScheme) {
		from += strings.IndexByte(text[from:to], '/') + 1
	}
	to = max(end, class{0, "."}.runStart(text, to, 1))
	startsWord := from == 0 || strings.IndexByte(" \t\n=:>{[|-/", text[from-1]) >= 0
	endsWord := to == len(text) || strings.IndexByte(" \t\r\n.;:&@<}]\\"+quotes, text[to]) >= 0
	return literal{text, from, to, false}, startsWord && endsWord
}

// closes reports whether rest starts with the end of a string that the byte opens.
func closes(opening byte, rest string) bool {
	return strings.IndexByte(quotes, opening) >= 0 && rest[0] == opening
}

// holdsAssignment tells the start of "NAME=value" or "user:password" from that of a value.
func holdsAssignment(start string) bool {
	return strings.HasSuffix(start, "=") || strings.HasSuffix(start, ":") || strings.HasSuffix(start, "|")
}

func (l literal) judge() (Finding, bool) {
	f := Finding{Rule: GenericRule, Start: l.start, End: l.end, Value: l.value()}
	if id := l.facebookAppID(); id > 0 {
		f.Rule, f.Start = facebookAppRule, l.start-id
		f.Value = l.text[f.Start:f.End]
		return f, !isPlaceholder(f.Value)
	}
	for _, read := range [...]func(literal) label{literal.declaredName, literal.recordName, literal.callName, literal.caption} {
		if name := read(l); name.vouchesFor(l) {
			f.Rule, f.Level = ruleFor(name.words, f.Value)
			return f, true
		}
	}
	if !l.isInCommand() && !l.isInDataSource() {
		return f, false
	}
	return f, (l.quoted || !isExpression(f.Value)) && isSecretValue(f.Value)
}

// facebookAppID returns the length of the id and bar that make the literal an app's access token, or 0.
func (l literal) facebookAppID() int {
	before := l.text[:l.start]
	isToken := len(l.value()) == 27 || len(l.value()) == 32
	if !isToken || !strings.HasSuffix(before, "|") {
		return 0
	}
	digits := len(before) - 1 - class{kinds: digit}.runStart(before, len(before)-1, maxName)
	if digits != 15 && digits != 16 {
		return 0
	}
	return digits + len("|")
}

// isInDataSource recognises the password in Go's user:x@tcp(host) and in Oracle's thin:user/x@host.
func (l literal) isInDataSource() bool {
	before, after := l.before(), l.after()
	isGo := strings.HasSuffix(before, ":") && hasAnyPrefix(after, "@tcp(", "@unix(")
	isOracle := strings.HasSuffix(before, "/") && strings.HasPrefix(after, "@") && strings.Contains(l.lineBefore(), oracleScheme)
	return isGo || isOracle
}

func isUUID(value string) bool {
	end, ok := matchShape("{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}", value, 0)
	return ok && end == len(value)
}

func isWalletKey(value string) bool {
	return strings.HasPrefix(value, "0x") && len(value) == len("0x")+64
}

func hasMixedCase(value string) bool {
	seen := kindsIn(value)
	return seen&lower != 0 && seen&upper != 0
}

func kindsIn(value string) (seen kind) {
	for i := range len(value) {
		if alnum.has(value[i]) {
			seen |= kind(kinds[value[i]])
		}
	}
	return seen
}
