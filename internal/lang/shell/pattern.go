package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

const maxPatternForms = 1000

// PatternWords reads a command pattern: words with the shell's quoting and wildcards, and nothing
// else. Braces stand for alternatives, so it returns one list of words for each combination.
func PatternWords(pattern string) ([][]word.Word, error) {
	if strings.ContainsAny(pattern, "“”‘’\u00a0") {
		return nil, errors.New("the pattern has typographic quotes or spaces")
	}
	var holes word.Table
	if !strings.ContainsAny(pattern, "'\"\\{}$`;&|<>()#\n") {
		var words []word.Word
		for field := range strings.FieldsSeq(word.Clean(pattern)) {
			words = append(words, holes.Word(word.Wild(field)))
		}
		return [][]word.Word{words}, nil
	}
	// The leading word keeps a first word such as "time" or "export" from being read as syntax.
	stmts, err := parseAs(syntax.LangBash, ": "+word.Clean(pattern))
	if err != nil {
		return nil, fmt.Errorf("the pattern does not parse: %w", err)
	}
	call, ok := stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(stmts) > 1 || len(stmts[0].Redirs) > 0 || stmts[0].Background {
		return nil, errors.New("a pattern is one program with its words; it has no pipes, lists or redirections")
	}
	return patternForms(call.Args[1:])
}

func patternForms(words []*syntax.Word) ([][]word.Word, error) {
	limits := &limitWatcher{}
	budget := &facts.Budget{Gaps: &limits.gaps}
	x := &expander{Evaluator: New(context.Background(), limits, nil, budget), frame: &frame{}, state: &state{}}
	tooMany := func(forms [][]word.Word) bool { return len(limits.gaps) > 0 || len(forms) > maxPatternForms }
	forms := [][]word.Word{nil}
	for _, w := range words {
		if !isStatic(w.Parts) {
			return nil, errors.New("a pattern has no variables or substitutions; use * for any word")
		}
		var longer [][]word.Word
		for _, parts := range x.braces(w) {
			b := builder{expander: x, globs: true}
			b.parts(parts, unquoted)
			b.endField()
			if lit := w.Lit(); strings.Count(lit, "{") != strings.Count(lit, "}") {
				return nil, errors.New("the pattern's braces do not pair up; write {a,b} without spaces")
			}
			for _, form := range forms {
				longer = append(longer, slices.Concat(form, b.done))
			}
			if tooMany(longer) {
				break
			}
		}
		if forms = longer; tooMany(forms) {
			return nil, fmt.Errorf("the pattern's braces give more than the limit of %d forms", maxPatternForms)
		}
	}
	return forms, nil
}

func isStatic(parts []syntax.WordPart) bool {
	return !slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			return false
		case *syntax.DblQuoted:
			return !isStatic(part.Parts)
		}
		return true
	})
}

// limitWatcher is the host for static words, whose expansion can only pass a limit.
type limitWatcher struct {
	Host
	gaps []facts.Gap
}

func (w *limitWatcher) Gap(gap facts.Gap) { w.gaps = append(w.gaps, gap) }
