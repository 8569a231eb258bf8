package program

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const sedOptions = "-n|--quiet|--silent -e|--expression= -f|--file=load! -E|-r|--regexp-extended " +
	"-i|--in-place=?! -I=?! -s|--separate -u|--unbuffered -z|--null-data " +
	"--posix --debug --sandbox --follow-symlinks -b|--binary --version"

// sedOperands sorts sed's words. Scripts in files are left out.
func sedOperands(inv *Invocation) (scripts, files []word.Word, backsUp bool) {
	scripts, files = inv.Values("-e"), inv.Operands
	// BSD's -i takes its suffix as the next word.
	suffix, _ := inv.Value("-i -I")
	if inv.Has("-i -I") && suffix.Text == "" && len(files) > 1 && isBackupSuffix(files[0].Text) {
		suffix, files = files[0], files[1:]
	}
	if len(scripts) == 0 && !inv.Has("-f") && len(files) > 0 {
		scripts, files = files[:1:1], files[1:]
	}
	return scripts, files, suffix.Text != ""
}

func refineSed(e *Effects) {
	scripts, files, backsUp := sedOperands(e.Invocation)
	for _, file := range e.Values("-f") {
		text, _ := e.ReadCode(file)
		scripts = append(scripts, word.Plain(text))
	}
	role := Read
	if e.Has("-i -I") {
		role, e.Prints = Edit, Nothing
	}
	script := word.Join(scripts, "\n")
	commands, understood := parseSed(script.Text)
	keepsNoCopy, isWhollyKnown := role == Edit && !backsUp, understood && script.Known()
	empties := keepsNoCopy && isWhollyKnown && printsNoLine(commands, e.Has("-n"))
	for _, file := range files {
		if empties {
			e.Files = append(e.Files, FileUse{Role: Write, Path: file, Content: &word.Word{}})
		} else {
			e.Use(role, file)
		}
	}
	if !understood || slices.ContainsFunc(slices.Collect(script.Holes()), func(h *word.Hole) bool { return h.Origin != word.Number }) {
		e.Raise(Local)
	}
	for _, command := range commands {
		e.sedEffects(command, script, files)
	}
	switch {
	case role == Edit || len(commands) != 1 || !understood:
	case commands[0].name == 's' && !commands[0].addressed && script.Known() && !e.Has("-n -z"):
		e.decode(files, func(text string) (string, bool) { return commands[0].substitute(text, e.Has("-E")) })
	case len(files) == 0 && strings.IndexByte("pdq", commands[0].name) >= 0:
		e.keepsPaths(nil)
		e.filterKnownInput()
	}
}

// printsNoLine reports whether a script's output is empty, whatever its input.
func printsNoLine(commands []sedCommand, quiet bool) bool {
	for _, command := range commands {
		switch {
		case command.name == 'd' && command.everyLine:
			return true
		case strings.IndexByte("syd", command.name) < 0 || strings.ContainsAny(command.flags, "pw"):
			return false
		}
	}
	return quiet
}

func isBackupSuffix(text string) bool {
	return text == "" || text[0] == '.' && !strings.Contains(text, "/") && !strings.HasPrefix(text, ".env")
}

func (e *Effects) sedEffects(command sedCommand, script word.Word, files []word.Word) {
	argument := script.With(command.argument)
	switch {
	case command.name == 'r' || command.name == 'R':
		e.Use(Read, argument)
	case command.name == 'e' && command.argument != "":
		e.Raise(Local)
		e.RunCode(argument)
	case command.name == 'e' || strings.Contains(command.flags, "e"):
		e.Raise(Local)
		e.RunCode(e.Unknown(word.Computed, e.Input(files), script))
	}
	writes := command.name == 'w' || command.name == 'W' || strings.Contains(command.flags, "w")
	if writes && command.argument != "/dev/stdout" && command.argument != "/dev/stderr" {
		e.Raise(Local)
		e.Use(Write, argument)
	}
}

// sedCommand is one command of a sed script.
type sedCommand struct {
	name                        byte
	addressed, everyLine        bool
	from, to                    string // its addresses, as written
	negated                     bool
	pattern, replacement, flags string // of s
	argument                    string // a file, a shell command, or the text of a, i or c
}

// sedReader reads a script as GNU sed does.
type sedReader struct {
	rest   string
	broken bool
}

// parseSed returns a script's commands, and whether all of it was understood.
func parseSed(script string) (commands []sedCommand, understood bool) {
	r := sedReader{rest: script}
	for r.skip(" \t\n;"); r.rest != "" && !r.broken; r.skip(" \t\n;") {
		command, start := sedCommand{}, r.rest
		command.addressed = r.address()
		command.from = start[:len(start)-len(r.rest)]
		if r.skip(" \t") != "" && r.rest[0] == ',' {
			second := r.skip(", \t")
			r.address()
			command.to = second[:len(second)-len(r.rest)]
		}
		if r.skip(" \t!") == "" {
			return commands, false
		}
		addresses := strings.TrimSpace(start[:len(start)-len(r.rest)])
		command.negated = strings.HasSuffix(addresses, "!")
		command.everyLine = addresses == "" || utils.HasField("1,$ /^/ /.*/", addresses)
		command.name, r.rest = r.rest[0], r.rest[1:]
		r.arguments(&command)
		commands = append(commands, command)
	}
	return commands, !r.broken
}

func (r *sedReader) skip(characters string) string {
	r.rest = strings.TrimLeft(r.rest, characters)
	return r.rest
}

func (r *sedReader) until(characters string) (text string) {
	end := strings.IndexAny(r.rest, characters)
	if end < 0 {
		end = len(r.rest)
	}
	text, r.rest = r.rest[:end], r.rest[end:]
	return strings.TrimLeft(text, " \t")
}

// address reads one address, and reports whether there was one. A hole may be a line number.
func (r *sedReader) address() bool {
	before := len(r.rest)
	r.rest = strings.TrimLeftFunc(r.rest, func(c rune) bool { return strings.ContainsRune("0123456789$+~", c) || word.HasHole(string(c)) })
	if len(r.rest) == before && len(r.rest) > 1 && (r.rest[0] == '/' || r.rest[0] == '\\') {
		r.rest = strings.TrimPrefix(r.rest, `\`)
		delimiter := r.rest[0]
		r.rest = r.rest[1:]
		r.delimited(delimiter, true)
		r.skip("IM")
	}
	return len(r.rest) < before
}

// delimited reads up to a delimiter. In a pattern, one inside brackets does not count.
func (r *sedReader) delimited(delimiter byte, isPattern bool) (text string) {
	for i := 0; i < len(r.rest) && r.rest[i] != '\n'; i++ {
		switch c := r.rest[i]; {
		case c == delimiter:
			text, r.rest = r.rest[:i], r.rest[i+1:]
			return text
		case c == '\\':
			i++
		case c == '[' && isPattern:
			i += bracketLength(r.rest[i:]) - 1
		}
	}
	r.rest, r.broken = "", true
	return ""
}

// bracketLength returns the length of the bracket expression that text starts with, or all of it.
func bracketLength(text string) int {
	rest := strings.TrimPrefix(strings.TrimPrefix(text[1:], "^"), "]")
	for rest != "" && rest[0] != ']' {
		if len(rest) > 1 && rest[0] == '[' && strings.IndexByte(":.=", rest[1]) >= 0 {
			_, rest, _ = strings.Cut(rest[2:], rest[1:2]+"]")
		} else {
			rest = rest[1:]
		}
	}
	return min(len(text)-len(rest)+1, len(text))
}

func (r *sedReader) arguments(command *sedCommand) {
	switch command.name {
	case 's', 'y':
		if r.rest == "" {
			r.broken = true
			return
		}
		delimiter := r.rest[0]
		r.rest = r.rest[1:]
		command.pattern, command.replacement = r.delimited(delimiter, command.name == 's'), r.delimited(delimiter, false)
		flags := r.rest
		if command.flags = flags[:len(flags)-len(r.skip("gpiImMe0123456789 \t"))]; strings.HasPrefix(r.rest, "w") {
			r.rest = r.rest[1:]
			command.flags, command.argument = command.flags+"w", r.until("\n")
		}
	case 'r', 'R', 'w', 'W', 'e':
		command.argument = r.until("\n")
	case 'a', 'i', 'c':
		start := r.rest
		// An even run of backslashes does not continue the text.
		for text := r.until("\n"); (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 && r.rest != ""; text = r.until("\n") {
			r.rest = r.rest[1:]
		}
		command.argument = strings.TrimLeft(start[:len(start)-len(r.rest)], " \t\\\n")
	case '#':
		r.until("\n")
	case ':', 'b', 't', 'T':
		r.skip(" \t")
		r.until("\n; \t}")
	case 'q', 'Q', 'l':
		r.skip(" 0123456789")
	default:
		r.broken = strings.IndexByte("{}=dDgGhHnNpPxzF", command.name) < 0
	}
}

// substitute works out an s command with a plain replacement.
func (c sedCommand) substitute(text string, extended bool) (result string, ok bool) {
	syntax := Basic
	if extended {
		syntax = Extended
	}
	const maxText, maxGrowth = 64 << 10, 1 << 20
	isPlain := (c.flags == "" || c.flags == "g") && c.pattern != "" && !strings.ContainsAny(c.replacement, `\&`)
	tooCostly := len(text)*len(c.pattern) > maxText || len(text)*len(c.replacement) > maxGrowth
	if !isPlain || tooCostly {
		return "", false
	}
	pattern, err := regexp.CompilePOSIX(goSyntax(c.pattern, syntax))
	if err != nil {
		return "", false
	}
	var out strings.Builder
	for whole := range strings.Lines(text) {
		line := strings.TrimSuffix(whole, "\n")
		end := whole[len(line):]
		if at := pattern.FindStringIndex(line); c.flags == "g" {
			line = pattern.ReplaceAllLiteralString(line, c.replacement)
		} else if at != nil {
			line = line[:at[0]] + c.replacement + line[at[1]:]
		}
		out.WriteString(line + end)
	}
	return out.String(), true
}
