package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// A loop over a wildcard is evaluated once, with the wildcard as its variable. If its body tests the names,
// that would count files which the tests leave out. So such a loop gets one round for each real file.

const (
	// MaxNamedRounds is the number of files for which one command's loops are evaluated one by one.
	MaxNamedRounds = 256
	maxTestingBody = 2048 // bytes

)

// testsOrSavesFiles reports whether a loop's body is short, and has a test that may leave some files out, or saves each by a copy or a move.
func testsOrSavesFiles(body []*syntax.Stmt) (tests bool) {
	if len(body) == 0 || body[len(body)-1].End().Offset()-body[0].Pos().Offset() > maxTestingBody {
		return false
	}
	for _, stmt := range body {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.CaseClause, *syntax.TestClause:
				tests = true
			case *syntax.CallExpr:
				tests = tests || len(node.Args) > 0 && slices.Contains([]string{"[", "test", "grep", "cp", "mv"}, node.Args[0].Lit())
			}
			return !tests
		})
	}
	return tests
}

// filesOfLoop returns the real files of a for loop's list, if it should have a round for each.
func (x *expander) filesOfLoop(clause *syntax.ForClause, items []*syntax.Word, words []word.Word) (names []string, ok bool) {
	if len(items) == 0 || clause.Select {
		return nil, false
	}
	hasWildcard := slices.ContainsFunc(words, word.Word.IsGlob)
	if x.hasRealLists(x.frame) && (!hasWildcard || testsOrSavesFiles(clause.Do)) {
		names, ok = x.namesOf(words)
		return orNoFile(names), ok
	}
	isList := hasWildcard || slices.ContainsFunc(words, func(w word.Word) bool { return w.Has(word.Paths) })
	if !isList || !testsOrSavesFiles(clause.Do) {
		return nil, false
	}
	if names, ok = x.namesOfLoop(items, words); !ok {
		x.host.NeedRealNames()
	}
	return names, ok
}

func (e *Evaluator) hasRealLists(f *frame) bool { return e.host.HasRealLists() && !f.InScript() }

func orNoFile(names []string) []string {
	if len(names) == 0 {
		return []string{word.NoFile}
	}
	return names
}

// namesOfLoop returns the real files of a list that is made of wildcards, or is what the latest call has listed.
func (x *expander) namesOfLoop(items []*syntax.Word, words []word.Word) (names []string, ok bool) {
	if _, isOutput := items[0].Parts[0].(*syntax.CmdSubst); isOutput && len(items) == 1 && len(items[0].Parts) == 1 {
		names, ok = x.host.Listed(word.Join(words, "\n"))
		return names, ok && !strings.ContainsAny(strings.Join(names, ""), x.separators()+"*?[")
	}
	// A wildcard that comes out of a variable may stand for the listing of another folder.
	if slices.ContainsFunc(items, func(item *syntax.Word) bool { return !isLiteralGlob(item) && item.Lit() == "" }) {
		return nil, false
	}
	return x.namesOf(words)
}

func (x *expander) namesOf(words []word.Word) (names []string, ok bool) {
	at := x.scope(x.frame, x.state)
	for _, w := range words {
		matches, ok := x.host.Names(at, w)
		if !ok {
			return nil, false
		}
		names = append(names, matches...)
	}
	return names, true
}

func isLiteralGlob(w *syntax.Word) bool {
	return slices.ContainsFunc(w.Parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && strings.ContainsAny(lit.Value, "*?[")
	})
}

// mayName reports whether there is room for a round for each name, and takes it.
func (e *Evaluator) mayName(f *frame, names []string) bool {
	if len(names) == 0 || e.namedRounds+len(names) > MaxNamedRounds || e.skims(&f.Scope) {
		return false
	}
	e.namedRounds += len(names)
	return true
}

// eachFile evaluates a round for each name. Code that no round reaches is still walked, for the rules
// that go by programs, but with a name that no file has.
func (e *Evaluator) eachFile(f *frame, st *state, names []string, round func(name string) body) flow {
	inner := *f
	inner.onFiles, inner.rounds = true, &rounds{reached: map[*syntax.Stmt]bool{}}
	inner.OverFiles = true
	next, left := st, (*state)(nil)
	for i := 0; i < len(names) && !e.budget.Spent; i++ {
		var broke *state
		next, broke = e.iteration(&inner, next, round(names[i]))
		left = e.merge(left, broke)
	}
	if slices.ContainsFunc(inner.rounds.skipped, func(code skippedCode) bool { return !inner.rounds.reached[code.stmts[0]] }) {
		inner.onFiles, inner.rounds = false, nil
		folder := names[0][:strings.LastIndexByte(strings.TrimSuffix(names[0], "/"), '/')+1]
		e.process(&inner, st, func(f *frame, st *state) flow {
			st, _ = e.iteration(f, st, round(folder+word.NoFile))
			return flow{st, st}
		})
	}
	next = e.merge(next, left)
	return flow{next, next}
}

// whileReadingNames evaluates ls | while read name, or the same with find, by the real names, if the body tests them.
func (e *Evaluator) whileReadingNames(f *frame, st *state, clause *syntax.WhileClause) (result flow, ok bool) {
	if clause.Until || len(clause.Cond) != 1 {
		return result, false
	}
	read, isCall := clause.Cond[0].Cmd.(*syntax.CallExpr)
	if !isCall || len(read.Args) == 0 || read.Args[0].Lit() != "read" {
		return result, false
	}
	var names []string
	switch {
	case word.IsPlain(f.stdin.Raw()):
		names = orNoFile(strings.FieldsFunc(f.stdin.Text, func(r rune) bool { return r == '\n' || r == 0 }))
		ok = f.hasStdin && e.hasRealLists(f) && len(clause.Cond[0].Redirs) == 0
	case testsOrSavesFiles(clause.Do):
		if names, ok = e.host.Listed(f.stdin); !ok {
			e.host.NeedRealNames()
		}
	}
	if !ok || !e.mayName(f, names) {
		return result, false
	}
	return e.eachFile(f, st, names, func(name string) body {
		return func(f *frame, st *state) flow {
			reader := f.testing()
			reader.stdin = word.Plain(name + "\n")
			return e.list(f, e.orElse(e.list(reader, st, clause.Cond), st), clause.Do)
		}
	}), true
}

// fileTest answers a test such as -d from the disk, in a loop over real files.
func (x *expander) fileTest(operator, path string) truth {
	if !x.frame.onFiles {
		return maybe
	}
	if holds, known := x.host.TestFile(x.scope(x.frame, x.state), operator, path); known {
		return truthOf(holds)
	}
	return maybe
}

// matchesExpression evaluates =~ in a loop over real files.
func (x *expander) matchesExpression(subject string, pattern *syntax.Word) truth {
	if !x.frame.onFiles || x.mayFoldCase || !word.IsPlain(subject) {
		return maybe
	}
	var expression string
	for _, part := range pattern.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			expression += part.Value
		case *syntax.ParamExp:
			expression += x.text(&syntax.Word{Parts: []syntax.WordPart{part}})
		default:
			return maybe // bash and zsh differ on quotes here
		}
	}
	compiled, err := regexp.CompilePOSIX(expression)
	if err != nil || !word.IsPlain(expression) {
		return maybe
	}
	return truthOf(compiled.MatchString(subject))
}
