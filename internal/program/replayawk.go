package program

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// The awk that picks lines and fields is followed: rules of a test and print, next or exit, over fields,
// NR, NF, length, strings, patterns, comparisons and ?:. A program with anything else is not.

// awkRecord is the line that a program is at.
type awkRecord struct {
	line   string
	fields []string
	number int
}

// awkExpression yields text. A test yields "1" or "0".
type awkExpression func(*awkRecord) string

type awkRule struct {
	test   awkExpression // nil for every line
	prints []awkExpression
	then   string // "next", "exit" or ""
}

type awkReader struct {
	rest      string
	broken    bool
	usesOrder bool
}

func replayAwk(inv *Invocation) *Replay {
	const maxProgram = 1024
	source := inv.Operand(0)
	separator, _ := inv.Value("-F")
	isPlain := word.IsPlain(source.Raw()) && len(source.Text) <= maxProgram
	if !isPlain || !OnlyOf(inv.Options, "-F") || len(separator.Text) > 1 {
		return nil
	}
	if strings.Contains(word.Join(inv.Operands[min(1, len(inv.Operands)):], " ").Text, "=") {
		return nil // it sets a variable, such as FS
	}
	r := awkReader{rest: source.Text}
	var rules []awkRule
	for r.take(";"); strings.TrimSpace(r.rest) != "" && !r.broken; r.take(";") {
		rules = append(rules, r.rule())
	}
	if r.broken {
		return nil
	}
	return &Replay{PerLine: !r.usesOrder, PerFile: !r.usesOrder, Apply: func(text, _ string) string { return runAwk(rules, separator.Text, text) }}
}

// AwkPicks returns the lines that an awk of the form /pattern/ { action } works on, or nil. Whatever the action prints is made of them.
func AwkPicks(inv *Invocation) *Replay {
	source := inv.Operand(0)
	if inv.Name != "awk" || !word.IsPlain(source.Raw()) || !OnlyOf(inv.Options, "-F") || len(inv.Operands) != 2 {
		return nil
	}
	r := awkReader{rest: source.Text}
	pattern := r.pattern()
	r.need("{")
	action, rest, _ := strings.Cut(r.rest, "}")
	// A bar before one of these is an "or", and no pipe into a program.
	action = strings.NewReplacer("||", " ", "|[", " ", "|^", " ", `|\`, " ").Replace(action)
	for reachesFurther := range strings.FieldsSeq("getline system RS ARG ENVIRON |") {
		r.broken = r.broken || strings.Contains(action, reachesFurther)
	}
	if r.broken || strings.TrimSpace(rest) != "" {
		return nil
	}
	rule := awkRule{test: func(at *awkRecord) string { return awkTruth(pattern.MatchString(at.line)) }, prints: []awkExpression{wholeLine}}
	return &Replay{PerLine: true, PerFile: true, Apply: func(text, _ string) string { return runAwk([]awkRule{rule}, "", text) }}
}

func runAwk(rules []awkRule, separator, text string) string {
	var out strings.Builder
	for i, line := range linesOf(text) {
		record := &awkRecord{line: line, fields: strings.Fields(line), number: i + 1}
		if strings.TrimSpace(separator) != "" && line != "" {
			record.fields = strings.Split(line, separator)
		}
		for _, rule := range rules {
			if rule.test != nil && !isAwkTrue(rule.test(record)) {
				continue
			}
			for _, printed := range rule.prints {
				out.WriteString(printed(record) + "\n")
			}
			if rule.then == "exit" || out.Len() > MaxReplayed {
				return out.String()
			}
			if rule.then == "next" {
				break
			}
		}
	}
	return out.String()
}

func isAwkTrue(value string) bool { return value != "" && value != "0" }

func awkTruth(holds bool) string {
	if holds {
		return "1"
	}
	return "0"
}

func wholeLine(record *awkRecord) string { return record.line }

func (r *awkReader) sees(token string) bool {
	r.rest = strings.TrimLeft(r.rest, " \t")
	return strings.HasPrefix(r.rest, token)
}

func (r *awkReader) take(token string) bool {
	if r.sees(token) {
		r.rest = r.rest[len(token):]
		return true
	}
	return false
}

func (r *awkReader) need(token string) { r.broken = !r.take(token) || r.broken }

func (r *awkReader) rule() (rule awkRule) {
	if !r.sees("{") {
		rule.test = r.expression(false)
	}
	if !r.take("{") {
		r.broken = r.broken || r.rest != "" && !r.sees(";")
		rule.prints = []awkExpression{wholeLine}
		return rule
	}
	for r.take("print") {
		rule.prints = append(rule.prints, r.printed())
		r.take(";")
	}
	for _, jump := range [...]string{"next", "exit"} {
		if r.take(jump) {
			rule.then, r.usesOrder = jump, r.usesOrder || jump == "exit"
		}
	}
	r.take(";")
	r.need("}")
	return rule
}

func (r *awkReader) printed() awkExpression {
	if r.sees("}") || r.sees(";") {
		return wholeLine
	}
	first := r.expression(true)
	if !r.take(",") {
		return first
	}
	rest := r.printed()
	return func(at *awkRecord) string { return first(at) + " " + rest(at) }
}

// expression reads down to ?:. After print, a > is a redirection.
func (r *awkReader) expression(inPrint bool) awkExpression {
	test := r.alternatives(inPrint)
	if !r.take("?") {
		return test
	}
	then := r.expression(inPrint)
	r.need(":")
	otherwise := r.expression(inPrint)
	return func(at *awkRecord) string {
		if isAwkTrue(test(at)) {
			return then(at)
		}
		return otherwise(at)
	}
}

func (r *awkReader) alternatives(inPrint bool) awkExpression {
	left := r.comparison(inPrint)
	for r.take("&&") {
		first, second := left, r.comparison(inPrint)
		left = func(at *awkRecord) string { return awkTruth(isAwkTrue(first(at)) && isAwkTrue(second(at))) }
	}
	if !r.take("||") {
		return left
	}
	right := r.alternatives(inPrint)
	return func(at *awkRecord) string { return awkTruth(isAwkTrue(left(at)) || isAwkTrue(right(at))) }
}

func (r *awkReader) comparison(inPrint bool) awkExpression {
	left := r.concatenation()
	if negated := r.take("!~"); negated || r.take("~") {
		pattern := r.pattern()
		return func(at *awkRecord) string { return awkTruth(pattern.MatchString(left(at)) != negated) }
	}
	for _, operator := range [...]string{"==", "!=", "<=", ">=", "<", ">"} {
		if r.take(operator) {
			r.broken = r.broken || inPrint && operator[0] == '>'
			right := r.concatenation()
			return func(at *awkRecord) string { return awkTruth(awkCompare(left(at), operator, right(at))) }
		}
	}
	return left
}

func awkCompare(left, operator, right string) bool {
	order := cmp.Compare(left, right)
	if a, err := strconv.Atoi(left); err == nil {
		if b, err := strconv.Atoi(right); err == nil {
			order = cmp.Compare(a, b)
		}
	}
	if operator == "!=" {
		return order != 0
	}
	return strings.Contains(operator, [...]string{"<", "=", ">"}[order+1])
}

func (r *awkReader) concatenation() awkExpression {
	first := r.term()
	if r.sees(""); r.broken || strings.IndexAny(r.rest, `$"(Nl`) != 0 {
		return first
	}
	rest := r.concatenation()
	return func(at *awkRecord) string { return first(at) + rest(at) }
}

func (r *awkReader) term() awkExpression {
	switch {
	case r.take("!"):
		inner := r.term()
		return func(at *awkRecord) string { return awkTruth(!isAwkTrue(inner(at))) }
	case r.take("("):
		inner := r.expression(false)
		r.need(")")
		return inner
	case r.take("$"):
		index := r.term()
		return func(at *awkRecord) string { return at.field(index(at)) }
	case r.take("NR"):
		r.usesOrder = true
		return func(at *awkRecord) string { return strconv.Itoa(at.number) }
	case r.take("NF"):
		return func(at *awkRecord) string { return strconv.Itoa(len(at.fields)) }
	case r.take("length"):
		r.broken = r.broken || !r.sees("(")
		inner := r.term()
		return func(at *awkRecord) string { return strconv.Itoa(len(inner(at))) }
	case r.sees("/"):
		pattern := r.pattern()
		return func(at *awkRecord) string { return awkTruth(pattern.MatchString(at.line)) }
	}
	text := r.constant()
	return func(*awkRecord) string { return text }
}

func (r *awkReader) constant() (text string) {
	if r.take(`"`) {
		var closed bool
		text, r.rest, closed = strings.Cut(r.rest, `"`)
		r.broken = r.broken || !closed || strings.Contains(text, `\`)
		return text
	}
	rest := strings.TrimLeft(r.rest, "0123456789")
	text, r.rest = r.rest[:len(r.rest)-len(rest)], rest
	r.broken = r.broken || text == ""
	return text
}

// pattern reads /.../. It returns nil only if the reader is broken.
func (r *awkReader) pattern() *regexp.Regexp {
	r.need("/")
	slashes := sedReader{rest: r.rest}
	search := Search{Patterns: []word.Word{word.Plain(slashes.delimited('/', true))}, Syntax: Extended, MatchCase: true}
	pattern := search.compile()
	r.rest, r.broken = slashes.rest, r.broken || slashes.broken || pattern == nil
	return pattern
}

func (at *awkRecord) field(index string) string {
	number, _ := strconv.Atoi(index)
	switch {
	case number <= 0:
		return at.line
	case number > len(at.fields):
		return ""
	}
	return at.fields[number-1]
}
