package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

const xargsOptions = "-0|--null -a|--arg-file=read -d|--delimiter= -E= -e|--eof=? -I= -i|--replace=? -J= -L= -l|--max-lines=? -n|--max-args= " +
	"-o|--open-tty -P|--max-procs= -p|--interactive -r|--no-run-if-empty -R= -S= -s|--max-chars= -t|--verbose -x|--exit --process-slot-var="

func refineXargs(e *Effects) {
	template := e.Operands
	if len(template) == 0 {
		template = []word.Word{word.Plain("echo")}
	}
	placeholder, replaces := e.Value("-I -i -J")
	if !replaces && e.Has("-i") {
		placeholder, replaces = word.Plain("{}"), true
	}
	input := e.Input(e.Values("-a"))
	items := e.inputItems(input, replaces && !e.Has("-J"))
	e.Runs, e.Files = nil, slices.DeleteFunc(e.Files, func(use FileUse) bool { return use.Role != Read })
	// An empty list gets a stand-in: under -r the command would go unseen, and grep without a file would seem to read its input.
	if needsItem := e.Has("-r") && template[0].Text != "echo" || template[0].Text == "grep"; needsItem && len(items) == 0 {
		items = []word.Word{word.Plain(word.NoFile)}
	}
	perRun := max(len(items), 1)
	if count, _ := e.Value("-n -L -l"); e.Has("-n -L -l") {
		perRun, _ = strconv.Atoi(count.Text)
		perRun = max(perRun, 1)
	}
	switch {
	case replaces && e.Has("-J"):
		if at := slices.IndexFunc(template, func(w word.Word) bool { return w.Text == placeholder.Text }); at >= 0 {
			e.runPerItem(slices.Concat(template[:at], items, template[at+1:]))
		}
	case replaces:
		for _, item := range items {
			if e.Spend(0) {
				e.runPerItem(e.substitute(template, placeholder.Text, item))
			}
		}
	case e.Has("-L -l") && !e.Has("-0 -d"):
		lines := slices.DeleteFunc(strings.Split(strings.ReplaceAll(input.Raw(), " \n", " "), "\n"), func(line string) bool { return line == "" })
		for chunk := range slices.Chunk(lines, perRun) {
			if e.Spend(0) {
				e.runPerItem(slices.Concat(template, e.inputItems(input.With(strings.Join(chunk, "\n")), false)))
			}
		}
	case len(items) > 0:
		for chunk := range slices.Chunk(items, perRun) {
			if e.Spend(0) {
				e.runPerItem(slices.Concat(template, chunk))
			}
		}
	}
	if len(e.Runs) == 0 {
		e.runPerItem(template)
	}
}

func (e *Effects) runPerItem(argv []word.Word) {
	if len(argv) > 0 && e.Spend(256*len(argv)) {
		e.Runs = append(e.Runs, Run{Argv: argv, NoStdin: true})
	}
}

func (e *Effects) substitute(template []word.Word, placeholder string, item word.Word) []word.Word {
	argv := slices.Clone(template)
	for i, arg := range argv {
		if count := strings.Count(arg.Text, placeholder); count > 0 && placeholder != "" && e.Spend(count*len(item.Text)) {
			argv[i] = e.Holes().Word(strings.ReplaceAll(arg.Raw(), placeholder, item.Raw()))
		}
	}
	return argv
}

// inputItems splits input as xargs does. A hole stands for any number of items.
func (e *Effects) inputItems(input word.Word, wholeLines bool) (items []word.Word) {
	separators, quotes := " \t\n", true
	if delimiter, ok := e.Value("-d"); ok {
		separators, quotes = word.Unescape(delimiter.Text, word.PrintfFormat), false
	} else if e.Has("-0") {
		separators, quotes = "\x00", false
	} else if wholeLines {
		separators = "\n"
	}
	var item strings.Builder
	var quote rune
	escaped := false
	for _, r := range strings.TrimSuffix(input.Raw(), "\n") + separators {
		switch {
		case escaped:
			item.WriteRune(r)
			escaped = false
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && strings.ContainsRune(separators, r):
			if item.Len() > 0 && e.Spend(512) {
				next := input.With(item.String())
				next.Splits = !next.Known()
				items = append(items, next)
			}
			item.Reset()
		case quote != 0 || !quotes:
			item.WriteRune(r)
		case r == '\'' || r == '"':
			quote = r
		case item.Len() == 0 && (r == ' ' || r == '\t'): // leading blanks are dropped
		case r == '\\':
			escaped = true
		default:
			item.WriteRune(r)
		}
	}
	return items
}
