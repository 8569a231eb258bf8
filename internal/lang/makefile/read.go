package makefile

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// logicalLines yields lines, each with the lines that its backslashes continue it on.
func logicalLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, end := 0, 0
		for line := range strings.Lines(text) {
			end += len(line)
			if !strings.HasSuffix(line, "\\\n") || end == len(text) {
				if !yield(strings.TrimSuffix(text[start:end], "\n")) {
					return
				}
				start = end
			}
		}
	}
}

type truth uint8

const (
	no truth = iota
	perhaps
	yes
)

// condition is one open ifeq or the like.
type condition struct {
	outer, now truth
	rest       truth // whether a later branch can still be reached
}

// reader reads one file.
type reader struct {
	*maker
	conditions []condition
	current    []*rule // those to which a recipe line belongs
	replaces   bool    // the next recipe line starts their recipe anew

	written string // the current line with its comment, which is none in a recipe

	defining, definition string
}

func (r *reader) active() truth {
	if len(r.conditions) == 0 {
		return yes
	}
	last := r.conditions[len(r.conditions)-1]
	return min(last.outer, last.now)
}

func (m *maker) read(file File) {
	m.vars["MAKEFILE_LIST"] = variable{text: strings.TrimSpace(m.vars["MAKEFILE_LIST"].text + " " + file.Name), simple: true}
	m.reading[file.Name] = true
	defer delete(m.reading, file.Name)
	r, outerMaybe := reader{maker: m}, m.maybe
	for line := range logicalLines(file.Text) {
		m.maybe = outerMaybe || r.active() == perhaps
		switch {
		case m.failed || !m.host.Spend(len(line)+len(r.definition)/8+len(r.current)):
			return
		case r.defining != "":
			r.define(line)
		case r.current != nil && strings.HasPrefix(line, r.recipePrefix()):
			r.recipeLine(line[1:])
		default:
			r.written = line
			r.statement(withoutComment(line))
		}
	}
	m.maybe = outerMaybe
}

func (m *maker) recipePrefix() string {
	if prefix := m.vars[".RECIPEPREFIX"].text; prefix != "" {
		return prefix[:1]
	}
	return "\t"
}

func withoutComment(line string) string {
	for from := 0; ; from++ {
		at := strings.IndexByte(line[from:], '#')
		if at < 0 {
			break
		}
		if from += at; from == 0 || line[from-1] != '\\' {
			line = line[:from]
			break
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(strings.ReplaceAll(line, "\\\n", " "), `\#`, "#"))
}

func (r *reader) recipeLine(line string) {
	if r.active() == no {
		return
	}
	for _, one := range r.current {
		if r.replaces {
			one.lines = nil
		}
		one.lines = append(one.lines, line)
	}
	r.replaces = false
}

func (r *reader) define(line string) {
	if withoutComment(line) != "endef" {
		r.definition += line + "\n"
		return
	}
	if r.active() != no {
		r.set(r.defining, variable{text: strings.TrimSuffix(r.definition, "\n")})
	}
	r.defining, r.definition = "", ""
}

func firstWord(line string) (first, rest string) {
	if end := strings.IndexAny(line, " \t("); end >= 0 {
		return line[:end], strings.TrimSpace(line[end:])
	}
	return line, ""
}

func (r *reader) statement(line string) {
	keyword, rest := firstWord(line)
	switch last := len(r.conditions) - 1; {
	case line == "":
	case keyword == "ifeq" || keyword == "ifneq" || keyword == "ifdef" || keyword == "ifndef":
		opened := condition{outer: r.active()}
		if opened.outer != no {
			opened.now = r.test(keyword, rest)
		}
		opened.rest = yes - opened.now
		r.conditions = append(r.conditions, opened)
	case keyword == "else" && last >= 0:
		open, holds := &r.conditions[last], yes
		if rest != "" && min(open.outer, open.rest) != no {
			holds = r.test(firstWord(rest))
		}
		open.now, open.rest = min(open.rest, holds), min(open.rest, yes-holds)
	case keyword == "endif" && last >= 0:
		r.conditions = r.conditions[:last]
	case keyword == "define":
		r.defining = strings.TrimRight(rest, " :=+?")
	case (keyword == "export" || keyword == "override") && strings.HasPrefix(rest, "define "):
		r.statement(rest)
	case r.active() == no:
	case keyword == "include" || keyword == "-include" || keyword == "sinclude":
		r.include(rest)
	case r.assign(line, false):
		r.current = nil
	case keyword == "export":
		for name := range strings.FieldsSeq(cmp.Or(r.expand(rest), "*")) {
			r.exported[name] = true
		}
	default:
		r.rule(line)
	}
}

func (r *reader) test(keyword, operands string) truth {
	var left, right string
	switch {
	case strings.HasSuffix(keyword, "def"):
		left = r.expand("$(" + operands + ")")
	case strings.HasPrefix(operands, "("):
		sides := append(splitArguments(strings.TrimSuffix(operands[1:], ")"), 2), "")
		left, right = r.expand(sides[0]), r.expand(sides[1])
	default:
		left, right, _ = strings.Cut(r.expand(strings.NewReplacer(`"`, "", "'", "").Replace(operands)), " ")
	}
	switch {
	case word.HasHole(left + right):
		return perhaps
	case (strings.TrimSpace(left) == strings.TrimSpace(right)) == (keyword == "ifeq" || keyword == "ifndef"):
		return yes
	}
	return no
}

func (r *reader) include(names string) {
	outer := r.including
	r.including = true
	expanded := r.expand(names)
	r.including = outer
	for pattern := range strings.FieldsSeq(expanded) {
		files := []string{pattern}
		if strings.ContainsAny(pattern, "*?[") {
			files = r.host.Glob(pattern)
		}
		for _, name := range files {
			r.includeFile(name)
		}
	}
}

func (r *reader) includeFile(name string) {
	if r.reading[name] || !r.descend() {
		return
	}
	if text, ok := r.host.ReadFile(name); ok {
		r.read(File{name, text})
	} else {
		r.doubtful = true
	}
	r.depth--
}

// indexOutside finds one of chars outside of any $(...).
func indexOutside(text, chars string) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth = max(depth-1, 0)
		case depth == 0 && strings.IndexByte(chars, c) >= 0:
			return i
		}
	}
	return -1
}

// splitAssignment returns the parts of "NAME op value". op is what stands before the "=".
func splitAssignment(line string) (name, op, value string, ok bool) {
	at := indexOutside(line, "=")
	if at < 0 {
		return "", "", "", false
	}
	name = strings.TrimRight(line[:at], ":+?!")
	op, name = line[len(name):at], strings.TrimSpace(name)
	for _, modifier := range [...]string{"export ", "override ", "private "} {
		name = strings.TrimSpace(strings.TrimPrefix(name, modifier))
	}
	return name, op, strings.TrimSpace(line[at+1:]), indexOutside(name, ":") < 0
}

func (m *maker) assign(line string, fromCommand bool) bool {
	name, op, value, ok := splitAssignment(line)
	if !ok {
		return false
	}
	name = m.expand(name)
	if strings.HasPrefix(line, "export ") {
		m.exported[name] = true
	}
	before, defined := m.vars[name]
	v := variable{text: value, fixed: fromCommand || strings.HasPrefix(line, "override ")}
	switch {
	case op == "?" && (defined || m.host.Getenv(name) != ""):
		return true
	case op == "+" && before.simple:
		v.text, v.simple = before.text+" "+m.expand(value), true
	case op == "+":
		v.text = before.text + " " + value
	case op == "!":
		v.text, v.simple = m.shell(m.expand(value)), true
	case strings.HasPrefix(op, ":"):
		v.text, v.simple = m.expand(value), true
	}
	m.set(name, v)
	return true
}

func (m *maker) set(name string, v variable) {
	if m.maybe || !m.host.Spend(len(v.text)/8) {
		v.text, v.simple = m.unknown(), true
	}
	if v.fixed || !m.vars[name].fixed {
		m.vars[name] = v
	}
}

// patternRule returns the rule for a pattern with exactly these prerequisites, which it adds if it is new.
func (m *maker) patternRule(pattern string, prerequisites []string) *rule {
	at := slices.IndexFunc(m.patterns, func(r *rule) bool { return r.pattern == pattern && slices.Equal(r.prerequisites, prerequisites) })
	if at < 0 {
		at, m.patterns = len(m.patterns), append(m.patterns, &rule{pattern: pattern, prerequisites: prerequisites})
	}
	return m.patterns[at]
}

func isSuffixRule(target string) bool {
	return target[0] == '.' && strings.Count(target, ".") == 2 && !strings.Contains(target, "/")
}

func (r *reader) rule(line string) {
	r.current = nil
	colon := indexOutside(line, ":")
	if colon < 0 {
		r.expand(line) // for its $(shell), $(eval) or $(error)
		return
	}
	rest, twoColons := strings.CutPrefix(line[colon+1:], ":")
	recipe := ""
	if at := indexOutside(rest, ";="); at >= 0 && rest[at] == ';' {
		rest, recipe = rest[:at], r.written[indexOutside(r.written, ";")+1:]
	}
	var prerequisites []string
	_, _, _, assigns := splitAssignment(rest)
	if !assigns && indexOutside(rest, ":") < 0 {
		prerequisites = strings.Fields(strings.ReplaceAll(r.expand(rest), "|", " "))
	}
	r.current, r.replaces = []*rule{}, !twoColons && !r.maybe
	for target := range strings.FieldsSeq(r.expand(line[:colon])) {
		if !r.host.Spend(128 + 16*len(prerequisites) + len(r.patterns)) {
			return
		}
		if strings.Contains(target, "%") {
			r.current = append(r.current, r.patternRule(target, prerequisites))
			continue
		}
		one := r.rules[target]
		if one == nil {
			one = &rule{}
			if r.rules[target] = one; isSuffixRule(target) {
				r.suffixRules = append(r.suffixRules, target)
			}
		}
		if target == ".PHONY" {
			for _, name := range prerequisites {
				r.phony[name] = true
			}
		}
		if assigns {
			one.assignments = append(one.assignments, strings.TrimSpace(rest))
		} else if r.first == "" && target[0] != '.' {
			r.first = target
		}
		one.prerequisites = append(one.prerequisites, prerequisites...)
		r.current = append(r.current, one)
	}
	if recipe != "" {
		r.recipeLine(recipe)
	}
}
