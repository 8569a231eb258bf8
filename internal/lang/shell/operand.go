package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// Text that reaches arithmetic is code. The shell evaluates it as an expression, evaluates the value
// of each variable in it in turn, and runs the substitutions in a subscript: with n='a[$(date)]',
// $((n + 1)) runs date. So only numbers, and names that lead to numbers, are understood. Anything
// else is an Arithmetic gap, and is searched for the commands that it would run.

// operand evaluates raw text as the shell does an operand of arithmetic.
func (x *expander) operand(raw string) (n int, known bool) {
	const maxChain = 8 // of variables that each hold the next one's name
	raw = strings.TrimSpace(raw)
	for range maxChain {
		if !syntax.ValidName(raw) {
			break
		}
		v := x.variable(raw)
		if len(v.items) > 1 || v.keys != nil {
			break
		}
		raw = strings.TrimSpace(v.first())
	}
	if !isNumeric(raw, &x.Holes) {
		x.unprovenArithmetic(raw)
		return 0, false
	}
	return parseInteger(raw)
}

// parseInteger reads the numbers on which the shells agree. 010 is octal to bash and decimal to zsh.
func parseInteger(text string) (n int, ok bool) {
	if digits := strings.TrimLeft(text, "+-"); len(digits) > 1 && digits[0] == '0' {
		return 0, false
	}
	number, err := strconv.ParseInt(text, 10, 32)
	return int(number), err == nil
}

// isNumeric reports whether raw text is only numbers, known or not, and so names no variable.
func isNumeric(raw string, holes *word.Table) bool {
	filled := holes.Word(raw).Fill(func(hole *word.Hole) string {
		if hole.Origin == word.Number {
			return "." // it may be empty, so it does not start a number such as 0x1f
		}
		return "?"
	})
	for field := range strings.FieldsSeq(filled.Raw()) {
		allowed := "0123456789."
		if field = strings.TrimLeft(field, "+-"); field != "" && isDigit(field[0]) {
			allowed += "#xXabcdefABCDEF"
		}
		if strings.Trim(field, allowed) != "" {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool { return c == '_' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// variableName evaluates the subscript of a name that a builtin or an indirect expansion is given.
func (x *expander) variableName(raw string) {
	name, subscript, isElement := strings.Cut(raw, "[")
	switch {
	case !word.IsPlain(name):
		x.unprovenArithmetic(raw)
	case isElement && subscript != "@]" && subscript != "*]":
		x.operand(strings.TrimSuffix(subscript, "]"))
	}
}

func (x *expander) unprovenArithmetic(raw string) {
	// A script is never proven to only read, and is full of counters.
	if !x.frame.InScript() {
		x.gap(&x.frame.Scope, facts.Arithmetic, "text that may be no number is evaluated as arithmetic")
	}
	search := payloadSearch{expander: x, seen: map[string]bool{}}
	search.expression(raw)
}

// payloadSearch follows the commands that text would run if it were evaluated as arithmetic.
type payloadSearch struct {
	*expander
	seen map[string]bool // expressions, so that variables which name each other end the search
}

func (s payloadSearch) expression(raw string) {
	if s.seen[raw] || isNumeric(raw, &s.Holes) || !s.Spend(&s.frame.Scope, len(raw)) || !s.Enter(&s.frame.Scope) {
		return
	}
	defer s.Leave()
	s.seen[raw] = true
	if hasSubstitution(raw) {
		s.expression(s.expandAgain(raw))
	}
	s.variablesIn(raw)
	s.unknownText(s.Holes.Word(raw))
}

// variablesIn evaluates the variables that an expression names, and notes those that it assigns.
func (s payloadSearch) variablesIn(raw string) {
	for start := 0; start < len(raw); {
		end := start
		for end < len(raw) && isNameByte(raw[end]) {
			end++
		}
		if name := raw[start:end]; syntax.ValidName(name) {
			values, _ := s.candidates(s.state, s.target(s.state, name))
			for _, v := range values {
				for _, item := range v.items {
					s.expression(item)
				}
			}
			if isAssigned(raw[:start], raw[end:]) {
				s.storeNumber(name)
			}
		}
		start = end + 1
	}
}

// isAssigned reports whether the name between two parts of an expression is given a value.
func isAssigned(before, after string) bool {
	before, after = strings.TrimRight(before, " "), strings.TrimLeft(after, " ")
	if slices.ContainsFunc([]string{"++", "--"}, func(op string) bool { return strings.HasSuffix(before, op) || strings.HasPrefix(after, op) }) {
		return true
	}
	if len(after) > 1 && strings.IndexByte("+-*/%&|^", after[0]) >= 0 {
		after = after[1:]
	}
	return strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==")
}

// unknownText looks at what the holes and wildcards of a word are made from: other text, files, and file names.
func (s payloadSearch) unknownText(text word.Word) {
	s.fileNames(text)
	for hole := range text.Sources() {
		for _, input := range hole.From {
			s.fileNames(input)
			s.data(input.Raw(), s.frame.Source)
		}
		if hole.Origin == word.File {
			for _, path := range s.filesOf(hole.Path) {
				s.data(s.content(path), program.Source{Script: path})
			}
		}
	}
	for hole := range text.Holes() {
		for _, root := range hole.Roots {
			below := word.Under(hole.Path, root)
			s.fileNames(below.With(below.Raw() + "/" + word.Star + word.Star + "/" + word.Star))
		}
	}
}

func (s payloadSearch) fileNames(list word.Word) {
	if !list.IsGlob() {
		return
	}
	// The names may have lost their folder on the way, as in ${file##*/} or $(ls folder).
	globs := slices.Clone(s.listed)
	for line := range strings.Lines(list.Raw()) {
		if glob := list.With(strings.TrimSpace(line)); glob.IsGlob() {
			globs = append(globs, glob)
		}
	}
	for _, glob := range globs {
		for _, path := range s.filesOf(glob) {
			s.data(word.Clean(path), s.frame.Source)
		}
	}
}

// noteListed remembers a wildcard whose names may reach arithmetic without their folder.
func (x *expander) noteListed(glob word.Word) {
	const remembered = 8
	x.listed = append(x.listed[max(len(x.listed)-remembered+1, 0):], word.Under(x.Holes.Word(x.state.dirs[0]), glob))
}

// filesOf returns the files on this machine that a path stands for.
func (s payloadSearch) filesOf(spelled word.Word) []string {
	path := word.Under(s.Holes.Word(s.state.dirs[0]), spelled)
	if !path.Known() || s.frame.Remote {
		return nil
	}
	// Past the limit the text stays unknown, which the gap already says.
	paths, _ := s.arithmeticGlobs.Expand(path)
	return paths
}

// content returns a file's text, as long as the files read for arithmetic are within their limit.
func (s payloadSearch) content(path string) string {
	text, known := s.arithmeticFiles[path]
	if known || s.budget.arithmeticBytes >= maxArithmeticBytes {
		return text
	}
	text = word.Clean(s.host.Peek(path, maxArithmeticBytes-s.budget.arithmeticBytes))
	s.budget.arithmeticBytes += len(text)
	if !hasSubstitution(text) {
		text = ""
	}
	if s.arithmeticFiles == nil {
		s.arithmeticFiles = map[string]string{}
	}
	s.arithmeticFiles[path] = text
	return text
}

// data follows the subscripts that hold a substitution, in text of which any part may be evaluated.
// script is the file that the text comes from, if any.
func (s payloadSearch) data(raw string, script program.Source) {
	if !hasSubstitution(raw) {
		return
	}
	inner := *s.frame
	inner.Source = script
	search := payloadSearch{&expander{Evaluator: s.Evaluator, frame: &inner, state: s.state}, s.seen}
	for line := range strings.Lines(raw) {
		if subscript := firstSubscript(line); hasSubstitution(subscript) {
			search.expression(subscript)
		}
	}
}

// firstSubscript returns what lies between a line's first bracket after a name and its last closing one.
func firstSubscript(line string) string {
	end := strings.LastIndexByte(line, ']')
	for open := 1; open < end; open++ {
		if line[open] == '[' && isNameByte(line[open-1]) {
			return line[open+1 : end]
		}
	}
	return ""
}
