package program

import (
	"strings"
	"sync"

	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
)

const lsOptions = "-a|--all -A|--almost-all -l -1 -h|--human-readable --si -d|--directory " +
	"-R|--recursive -r|--reverse -t -S -X -U -u -c -v -f -F|--classify=? -p -i|--inode " +
	"-s|--size -k -n|--numeric-uid-gid -g -o -G -L|--dereference -H -m -x -C -b|--escape -B -q " +
	"-Q|--quote-name -N -Z|--context -@ -e -O -T -I|--ignore= --hide= " +
	"--color=? --sort= --time= --time-style= --full-time --format= --group-directories-first --block-size= -w|--width= --zero"

// refineLs prints a plain listing as the wildcard that stands for the same names.
func refineLs(e *Effects) {
	if len(e.Operands) == 0 {
		e.Use(List, word.Plain("."))
	}
	if !OnlyOf(e.Options, "-1 -a -A -d -r -t -S -U") {
		return
	}
	var names []word.Word
	operand := e.Operand(0)
	several := len(e.Operands) > 1 || operand.IsGlob()
	switch {
	case several, len(e.Operands) == 1 && (e.Has("-d") || operand.Known() && !e.IsDir(operand)):
		names = e.Operands
	case e.Has("-d") || !operand.Known():
		return
	case e.Has("-a -A"):
		names = []word.Word{e.Holes().Word(word.Star), e.Holes().Word("." + word.Class + "!.]" + word.Star)}
	default:
		names = []word.Word{e.Holes().Word(word.Star)}
	}
	e.Print(line(word.Join(names, "\n")))
}

// printPaths prints the names of the files that uses cover.
func (e *Effects) printPaths(uses []FileUse) {
	lines := make([]word.Word, len(uses))
	for i, use := range uses {
		lines[i] = e.Holes().New(word.Hole{
			Origin: word.Paths, Source: e.Source(), Roots: []word.Word{use.Path}, Path: word.Under(e.Cwd(), e.Dir), Filter: use.Filter,
		})
	}
	e.Print(line(word.Join(lines, "\n")))
	if e.Name != "grep" { // other searchers skip ignored files, which the real names would include
		return
	}
	var all []string
	for _, search := range lines {
		names, ok := e.RealNames(search)
		if !ok {
			return
		}
		all = append(all, names...)
	}
	e.PrintList(all, LineEnd(e.Has("--null -Z")))
}

// PrintList says that the program prints each of some names, and then end.
func (e *Effects) PrintList(names []string, end string) { e.Print(listOf(names, end)) }

func listOf(names []string, end string) word.Word {
	if len(names) == 0 {
		return word.Word{}
	}
	return word.Plain(strings.Join(names, end) + end)
}

// LineEnd returns what ends each name in a list: a newline, or NUL under an option such as -print0.
func LineEnd(isNull bool) string {
	if isNull {
		return "\x00"
	}
	return "\n"
}

// keepsPaths is for a filter that prints some of its input's lines. If those are file names from a search
// or a wildcard, so is its output. search, which may be nil, says which lines stay.
func (e *Effects) keepsPaths(search *Search) {
	input, _ := e.Stdin()
	const maxList = 4096
	if word.IsPlain(input.Raw()) || len(input.Text) > maxList {
		return
	}
	var kept []word.Word
	for raw := range strings.SplitSeq(strings.TrimSuffix(input.Raw(), "\n"), "\n") {
		name := input.With(raw)
		hole, isList := e.asPaths(name)
		switch {
		case isList:
			hole.Source, hole.Filter = e.Source(), keeping(hole.Filter, search, name.IsGlob() && !strings.HasPrefix(raw, "./"))
			kept = append(kept, e.Holes().New(hole))
		case word.IsPlain(raw):
			kept = append(kept, name)
		default:
			return
		}
	}
	e.Print(line(word.Join(kept, "\n")))
}

// asPaths returns a search's hole as it is, and a wildcard in its last element as such a hole.
func (e *Effects) asPaths(name word.Word) (hole word.Hole, ok bool) {
	if found := name.Hole(); found != nil {
		return *found, found.Origin == word.Paths && found.Filter != nil
	}
	if !name.IsGlob() || !name.Known() {
		return hole, false
	}
	everyMatch := &pick.Filter{Select: func(entry pick.Entry) (picked, enter bool) { return entry.Depth == 0, false }}
	return word.Hole{Origin: word.Paths, Roots: []word.Word{name}, Path: e.Cwd(), Filter: everyMatch}, true
}

// keeping narrows a filter by the lines that a search lets through.
func keeping(filter *pick.Filter, search *Search, bare bool) *pick.Filter {
	if search == nil {
		return filter
	}
	narrowed, compile := *filter, sync.OnceValue(search.compile)
	narrowed.Narrow = narrowed.Narrow || !search.Inverted
	narrowed.Select = func(entry pick.Entry) (picked, enter bool) {
		picked, enter = filter.Select(entry)
		if pattern := compile(); picked && pattern != nil {
			// Searchers differ in whether they print a leading "./".
			short := strings.TrimPrefix(entry.Path, "./")
			picked = pattern.MatchString(short) != search.Inverted || !bare && pattern.MatchString(entry.Path) != search.Inverted && !search.Inverted
		}
		return picked, enter
	}
	return &narrowed
}
