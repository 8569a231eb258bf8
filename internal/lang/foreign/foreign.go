// Package foreign finds what Python, JavaScript, Perl, Ruby, PHP and awk code would do to files,
// and which commands it would run.
//
// It is no interpreter. One forgiving pass over the tokens follows literals, plain variables,
// imports and paths into the library functions that matter, takes every branch, and knows nothing
// about the rest. So it can show that code does something, and never that it does nothing.
package foreign

import (
	"fmt"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// Host receives what the code does.
type Host interface {
	program.World
	// Use is told of a file. Its path is relative to dir, if that is set.
	Use(dir word.Word, use program.FileUse)
	// Run follows something that the code runs, and returns its output without printing it.
	// function names the library call that run only stands for, as curl does for a request.
	Run(run program.Run, stdin word.Word, function string) word.Word
}

// Code is a program's text.
type Code struct {
	Text     word.Word
	Language program.Language
	Path     word.Word   // the file that holds it, if any
	Args     []word.Word // its name and then its arguments
	OnDisk   bool        // it is not the command's own, so nothing is assumed about it
}

// The limits of one program. The host is told when one of them hides something.
const (
	MaxDepth   = 500     // expressions and blocks within one another
	MaxCalls   = 32      // the code's own functions, each called by the one before
	MaxModules = 5000    // files of the project, the first one included
	MaxItems   = 256     // of a list, and the values that one variable may have
	MaxText    = 1 << 20 // bytes in a string that the code builds
)

// Scan tells host what code would do, and returns the unknown text that it would print.
func Scan(code Code, host Host) (printed word.Word) {
	s := &scanner{code: code, vars: map[string]value{}, early: map[string][][]value{}}
	s.host, s.language, s.modules = gate{host, s}, code.Language, []module{{path: code.Path, text: code.Text.Text, vars: s.vars}}
	s.dryRun = code.isDryRun()
	s.scan(s.withPlainLineEnds(code.Text.Raw()))
	if s.printsUnknown && !code.OnDisk {
		// The way from a file to the output may be one that we do not follow.
		for i := range s.sources {
			if !s.sources[i].config {
				s.expose(&s.sources[i])
			}
		}
	}
	return word.Join(s.printed, "")
}

// withPlainLineEnds is for Python and JavaScript, where a lone carriage return also ends a line.
func (s *scanner) withPlainLineEnds(text string) string {
	if s.language != program.Python && s.language != program.JavaScript {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// pastLimit reports the first limit that hides something. format has a %d for the limit.
func (s *scanner) pastLimit(format string, limit int) {
	if !s.limited {
		s.limited = true
		s.host.PastLimit("the " + s.language.String() + " code " + fmt.Sprintf(format, limit))
	}
}

type scanner struct {
	lexer
	reading
	host Host
	code Code

	vars     map[string]value
	undo     []binding // what the function being read has shadowed
	modules  []module
	module   moduleIndex            // the one being read
	looked   map[string]moduleIndex // the paths at which a module was looked for; noModule for none
	starred  []string               // modules imported with *
	early    map[string][][]value   // the arguments of calls whose function may be defined later, by its name
	active   []string               // the bodies of the functions being called
	followed map[ownCall]bool
	stack    []value // the items of the open brackets
	returns  *value  // what the function being read returns
	element  *value  // what a callback in the current arguments would receive

	blank         string // the hole for text about which nothing is known
	dir           word.Word
	sources       []source
	settings      taint // the sources that are no plain files
	printed       []word.Word
	printsUnknown bool
	ending        string // what a test wants the names of that listing to end in
	filtered      bool   // the latest listing of files is being narrowed by a test
	kept          string // the one name that the test lets through, if that is known
	deferrals     int    // effects that wait for a parameter's value

	declared []declaration
	dryRun   bool

	depth, rereads, searches int
	tooDeep, limited         bool
}

// scan reads other text with the current variables, and returns its last value.
func (s *scanner) scan(text string) value {
	outer := s.lexer
	defer func() { s.lexer = outer }()
	if !s.host.Spend(len(text)) {
		return value{}
	}
	s.lexer = lexer{src: text, language: s.language}
	s.next()
	return s.statements(-1)
}
