package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place/sensitive"
)

// read handles the builtins that fill variables from input. We do not track how much of the input
// earlier reads have used, so each of its lines is a candidate.
func (x *expander) read(builtin string, args []word.Word) {
	if builtin == "getopts" {
		if len(args) > 1 {
			x.setVariable(args[1].Text, scalar(x.Holes.Derive(word.Computed, "$"+args[1].Text).Raw()))
			x.mayBeMadeFrom("OPTARG", slices.Concat(args[2:], x.words(x.variable("@").items))...)
		}
		return
	}
	how := readOptions(builtin, args)
	names, lines := how.names, x.inputLines(how)
	if how.callback != "" {
		x.code(x.frame, x.state, Code{Text: x.Holes.Word(how.callback + " 0 " + x.either(lines).Quote())})
	}
	if builtin != "read" {
		x.setVariable(names[0], value{kind: isSet, items: lines})
		return
	}
	if len(lines) > maxVariants/2 {
		lines = []string{x.either(lines).Raw()}
	}
	line, separators := lines[x.choose("read", nil, len(lines))], x.separators()
	if x.Holes.Word(line).IsGlob() && (how.isArray || len(names) > 1) {
		x.host.CutFileNames()
	}
	if how.isArray {
		var fields []string
		for line = trimBlanks(line, separators); line != ""; {
			field, rest := cutField(line, separators)
			fields, line = append(fields, field), rest
		}
		x.setVariable(names[0], value{kind: isSet, items: fields})
		return
	}
	if names[0] == "REPLY" {
		separators = ""
	}
	line = trimBlanks(line, separators)
	for i, name := range names {
		field, rest := cutField(line, separators)
		switch {
		case rest != "" && i == len(names)-1:
			field = line
		case rest != "" || word.IsPlain(field): // unknown text may hold more fields
			line = rest
		}
		if i == 0 && len(names) > 1 && separators == "=" && x.readsEnvFile(how) {
			field = x.Holes.Derive(word.Computed, "$"+name).Raw() // a setting's name holds nothing of its value
		}
		x.setNamed(name, scalar(field))
	}
}

func (x *expander) readsEnvFile(how reading) bool {
	input, _ := x.input(x.frame, how.descriptor)
	return input.Hole() != nil && sensitive.IsEnvFile(input.Hole().Path.Base().Text)
}

// mayBeMadeFrom sets a variable of the shell's own to an unknown part of some text.
func (x *expander) mayBeMadeFrom(name string, from ...word.Word) {
	hole := word.Hole{Origin: word.Variable, Name: name, Source: "$" + name, From: from}
	x.state = x.state.bind(name, scalar(x.Holes.New(hole).Raw()), false)
}

// cutField takes the first field off a line. Blanks among the separators run together; any other one ends a field by itself.
func cutField(line, separators string) (field, rest string) {
	end := strings.IndexAny(line, separators)
	if end < 0 {
		return line, ""
	}
	rest = trimBlanks(line[end:], separators)
	if first, size := utf8.DecodeRuneInString(rest); size > 0 && strings.ContainsRune(separators, first) {
		rest = trimBlanks(rest[size:], separators)
	}
	return line[:end], rest
}

func trimBlanks(text, separators string) string {
	return strings.TrimFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n", r) && strings.ContainsRune(separators, r) })
}

// reading is how read or mapfile takes its input.
type reading struct {
	names                []string
	descriptor, callback string
	isArray              bool
	inLines, unescapes   bool
}

func readOptions(builtin string, args []word.Word) reading {
	how := reading{descriptor: "0", inLines: true, unescapes: builtin == "read"}
	withValue := "adinNptu"
	if builtin != "read" {
		withValue = "dnOsuCc"
	}
	for i := 0; i < len(args); i++ {
		text := args[i].Text
		if !strings.HasPrefix(text, "-") {
			how.names = append(how.names, args[i].Raw())
			continue
		}
		at := strings.IndexAny(text, withValue)
		if raw := strings.IndexByte(text, 'r'); raw >= 0 && (at < 0 || raw < at) {
			how.unescapes = false
		}
		if at < 0 {
			continue
		}
		operand := text[at+1:]
		if operand == "" && i+1 < len(args) {
			i++
			operand = args[i].Text
		}
		switch text[at] {
		case 'a':
			how.names, how.isArray = append(how.names, operand), true
		case 'd':
			how.inLines = how.inLines && operand == ""
		case 'u':
			how.descriptor = operand
		case 'C':
			how.callback = operand
		case 'n', 'N', 'O', 's', 't':
			how.inLines = false
		}
	}
	if len(how.names) == 0 {
		how.names = []string{"REPLY"}
		if builtin != "read" {
			how.names[0] = "MAPFILE"
		}
	}
	return how
}

func (x *expander) inputLines(how reading) []string {
	input, connected := x.input(x.frame, how.descriptor)
	if !connected || !how.inLines || input.Has(word.File) || !x.Spend(&x.frame.Scope, 8*len(input.Text)) {
		return []string{x.Holes.Derive(word.Computed, "$"+how.names[0], input).Raw()}
	}
	text := input.Raw()
	if how.unescapes && strings.Contains(text, `\`) {
		text = strings.NewReplacer(`\\`, `\`, "\\\n", "", `\`, "").Replace(text)
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\x00", "\n"), "\n"), "\n")
}
