package shell

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

const (
	maxFrames     = 4000      // the parser recurses without limit, and a stack overflow cannot be caught
	maxTreeMemory = 128 << 20 // a tree of tiny words takes over 200 times the size of its text
	readsPerCheck = 8         // of 1 KB each
	memoryStride  = 128 << 10
)

// limitError says which limit stopped the parser.
type limitError struct {
	format string
	limit  int
}

func (e limitError) Error() string { return fmt.Sprintf(e.format, e.limit) }

var (
	errTooDeep = limitError{"the command nests deeper than the limit of %d levels", MaxDepth}
	errTooBig  = limitError{"the command's syntax tree is larger than the limit of %d MB", maxTreeMemory >> 20}
	errTooLong = limitError{"the command takes more than the limit of %d steps", MaxSteps}
	errTooMuch = limitError{"the code is longer than the limit of %d MB", MaxSource >> 20}
)

// guardedReader stops the parser from the only place where we get control, its reads.
type guardedReader struct {
	source      *strings.Reader
	read, reads int
	baseline    uint64
}

func (r *guardedReader) Read(buffer []byte) (int, error) {
	var frames [1]uintptr
	if r.reads++; r.reads%readsPerCheck == 0 && runtime.Callers(maxFrames, frames[:]) > 0 {
		return 0, errTooDeep
	}
	n, err := r.source.Read(buffer)
	before := r.read
	if r.read += n; before/memoryStride != r.read/memoryStride {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		if r.baseline == 0 {
			r.baseline = memory.HeapAlloc
		}
		if memory.HeapAlloc > r.baseline+maxTreeMemory+4*uint64(r.read) {
			return 0, errTooBig
		}
	}
	return n, err
}

// parse returns the statements of text. After an error it returns those before it, since a
// shell runs them too.
func (e *Evaluator) parse(at *facts.Scope, text string) []*syntax.Stmt {
	stmts, _ := e.parseUpToError(at, text)
	return stmts
}

func (e *Evaluator) parseUpToError(at *facts.Scope, text string) ([]*syntax.Stmt, error) {
	if e.budget.source += len(text); e.budget.source > MaxSource {
		e.Exhaust(at, errTooMuch.Error())
		return nil, errTooMuch
	}
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	if stmts, ok := parseWithoutLongHeredocs(text); ok {
		return stmts, nil
	}
	stmts, err := parseAs(syntax.LangBash, text)
	if err != nil && !isLimit(err) {
		// Agents on macOS write zsh.
		if asZsh, zshErr := parseAs(syntax.LangZsh, text); zshErr == nil {
			return asZsh, nil
		}
		if mended, ok := mend(text, err); ok {
			if all, err := parseAs(syntax.LangBash, mended); err == nil {
				return all, nil
			}
		}
	}
	if err != nil && !isLimit(err) {
		if asZsh, ok := parseMendedZsh(text); ok {
			e.gap(at, facts.Unseen, "only zsh accepts the command")
			return asZsh, nil
		}
		if mended, ok := mendBackquotes(text); ok {
			if running, err := parseAs(syntax.LangBash, mended); err == nil {
				e.gap(at, facts.Unseen, "the shell will reject the command's backquotes")
				return running, nil
			}
		}
	}
	switch {
	case isLimit(err):
		e.gap(at, facts.Limit, err.Error())
	case err != nil:
		e.gap(at, facts.Syntax, "the command does not parse: "+e.Holes.Word(err.Error()).String())
	}
	return stmts, err
}

// parseMendedZsh parses zsh after a few rounds of [mendZsh].
func parseMendedZsh(text string) (stmts []*syntax.Stmt, ok bool) {
	const maxMends, maxText = 8, 64 << 10
	for i := 0; i <= maxMends && len(text) <= maxText; i++ {
		stmts, err := parseAs(syntax.LangZsh, text)
		failure, isSyntax := errors.AsType[syntax.ParseError](err)
		if !isSyntax {
			return stmts, err == nil
		}
		if text, ok = mendZsh(text, min(int(failure.Pos.Offset()), len(text))); !ok {
			break
		}
	}
	return nil, false
}

func parseAs(language syntax.LangVariant, text string) (stmts []*syntax.Stmt, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the parser failed: %v", cause)
		}
	}()
	reader := &guardedReader{source: strings.NewReader(text)}
	for stmt, stmtErr := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(reader) {
		if err == nil {
			err = stmtErr
		}
		if err == nil {
			stmts = append(stmts, stmt)
		}
		if len(stmts) > MaxSteps && err == nil {
			err = errTooLong
			reader.source.Reset("")
		}
	}
	return stmts, err
}

func isLimit(err error) bool { return err != nil && errors.As(err, &limitError{}) }

// mend rewrites what a shell accepts and the parser does not.
func mend(text string, err error) (mended string, ok bool) {
	var parseErr syntax.ParseError
	var langErr syntax.LangError
	if errors.As(err, &langErr) {
		parseErr.Pos = langErr.Pos
	} else if !errors.As(err, &parseErr) {
		return "", false
	}
	// The end of the text closes a here-document.
	if delimiter, ok := strings.CutPrefix(parseErr.Text, "unclosed here-document "); ok {
		return text + "\n" + strings.Trim(delimiter, "`'\"") + "\n", true
	}
	// A (( that no )) follows opens two subshells.
	start := strings.LastIndex(text[:min(int(parseErr.Pos.Offset())+len("$(("), len(text))], "((")
	if start < 0 || strings.Contains(strings.ReplaceAll(text[start:], "\\\n", ""), "))") {
		return "", false
	}
	return text[:start+1] + " " + text[start+1:], true
}

// source evaluates text in the current shell.
func (e *Evaluator) source(f *frame, st *state, text string) flow {
	return e.list(f, st, e.parse(&f.Scope, text))
}

// code evaluates text that reaches a shell from elsewhere, and may have holes.
func (e *Evaluator) code(f *frame, st *state, code Code) flow {
	inner := *f
	if decoders := e.host.Decoders(code.Text.Raw()); decoders != nil {
		// The text was decoded before it reached the last step, which runs it.
		inner.Route = slices.Insert(slices.Clone(f.Route), max(len(f.Route)-1, 0), decoders...)
	}
	if code.InScript() {
		if slices.Contains(e.active, code.Where()) {
			return flow{st, st}
		}
		defer e.activate(code.Where())()
		inner.Source = code.Source
		st = st.bind("BASH_SOURCE", scalar(word.Clean(code.Script)), false)
	}
	if code.Text.Has(word.Network) {
		e.gap(&inner.Scope, facts.NetworkCode, "downloaded text runs as code: "+e.brief(code.Text))
	}
	stmts, err := e.parseUpToError(&inner.Scope, code.Text.Raw())
	result := e.list(&inner, st, stmts)
	// A real shell may accept what the parser does not. But an archive after a script's "exit" is never read.
	if reachesError := err != nil && result != (flow{}); reachesError && code.InScript() && !isLimit(err) {
		e.gap(&inner.Scope, facts.Unreadable, "the script does not parse: "+e.Holes.Word(err.Error()).String())
	}
	return result
}

// unknownStatement handles a hole that stands in code where a whole statement would.
func (e *Evaluator) unknownStatement(f *frame, st *state, hole *word.Hole) flow {
	switch hole.Origin {
	case word.File:
		return e.sourceFile(f, st, hole.Path)
	case word.Output, word.Number:
		// The program could have done the same itself.
		e.gap(&f.Scope, facts.Unseen, "the output of "+hole.Source+" runs as code")
	case word.Network: // reported by code
	default:
		e.gap(&f.Scope, facts.UnknownCode, "unknown text runs as code: "+hole.Source)
	}
	st = st.clone()
	st.opaque = true
	return flow{st, st}
}

// sourceFile evaluates a file in the current shell.
func (e *Evaluator) sourceFile(f *frame, st *state, path word.Word) flow {
	var result flow
	for _, code := range e.host.Load(e.scope(f, st), path) {
		inner := *f
		inner.returns = &flow{}
		result = e.join(result, e.join(e.code(&inner, st, code), *inner.returns))
	}
	if result == (flow{}) {
		st = st.clone()
		st.opaque = true
		return flow{st, st}
	}
	return result
}

// expandAgain returns what raw text gives when the shell expands it a second time, as it
// does a subscript or a prompt, and evaluates the substitutions in it.
func (x *expander) expandAgain(raw string) string {
	if text := x.Holes.Word(raw); (!text.OnlyNumbers() || text.IsGlob()) && !x.frame.InScript() {
		x.gap(&x.frame.Scope, facts.Unseen, "unknown text is expanded a second time")
	}
	if !hasSubstitution(raw) || !x.Enter(&x.frame.Scope) {
		return raw
	}
	defer x.Leave()
	const end = "\n\U0010FFFF\n"
	var expanded string
	for _, stmt := range x.parse(&x.frame.Scope, "<<"+end[1:]+raw+end) {
		for _, redirect := range stmt.Redirs {
			expanded += x.heredoc(redirect).Raw()
		}
	}
	return expanded
}

// hasSubstitution reports whether expanding text could run a command, itself or through arithmetic.
func hasSubstitution(text string) bool {
	return slices.ContainsFunc([]string{"$(", "`", "${", "$["}, func(start string) bool { return strings.Contains(text, start) })
}

func (e *Evaluator) activate(name string) (done func()) {
	e.active = append(e.active, name)
	return func() { e.active = e.active[:len(e.active)-1] }
}

func (e *Evaluator) brief(text word.Word) string {
	for hole := range text.Holes() {
		if hole.Origin == word.Network {
			return hole.Source
		}
	}
	return ""
}
