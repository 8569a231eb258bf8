package detector

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Pattern describes calls by a program and its words in order, read with that program's grammar.
// "git push" matches "git -C x push origin" but not "git stash push", and "rm -rf" matches
// "rm -f -r". Words may have wildcards and braces: "aws * delete-*", "git {push,pull}".
type Pattern struct {
	source string
	forms  []form // one for each combination of braces
	// shorter holds the forms without a last wildcard. They widen a rule that stops calls, but no exception.
	shorter []form
}

// form is a pattern without braces.
type form struct {
	*program.Invocation
	words []word.Word // subcommands and operands
}

// ParsePattern compiles a pattern. It refuses one that could never match what its author meant.
func ParsePattern(source string) (*Pattern, error) {
	if err := checkText(source); err != nil {
		return nil, err
	}
	lines, err := shell.PatternWords(source)
	if err != nil {
		return nil, err
	}
	p := &Pattern{source: source}
	for _, words := range lines {
		if len(words) == 0 || words[0].Text == "" || strings.HasPrefix(words[0].Text, "-") {
			return nil, errors.New("a pattern starts with a program's name")
		}
		if strings.Contains(words[0].Text, " ") {
			return nil, errors.New("the pattern is quoted twice")
		}
		if slices.ContainsFunc(words[:min(len(words), 2)], isListOfNames) {
			return nil, errors.New("a comma makes no list; give the flag once for each, or use braces, as in 'git {push,pull}'")
		}
		inv := program.Parse(words)
		if len(lines) == 1 && isListOfSubcommands(inv) {
			fix := inv.Name + " {" + strings.ReplaceAll(word.Join(inv.Words(), " ").Text, " ", ",") + "}"
			return nil, fmt.Errorf("it would match only with all these words in a row; for any one of them, write '%s'", fix)
		}
		if err := checkWords(words, inv); err != nil {
			return nil, err
		}
		p.forms = append(p.forms, form{inv, inv.Words()})
		if shorter, found := withoutOpenEnd(words, inv); found {
			inv := program.Parse(shorter)
			p.shorter = append(p.shorter, form{inv, inv.Words()})
		}
	}
	return p, nil
}

// isListOfNames finds "rm,mv" or "push," where a program or its subcommand stands.
func isListOfNames(w word.Word) bool {
	return strings.Index(w.Text, ",") > 0 && w.Text[0] != '-' && strings.Trim(w.Text, "abcdefghijklmnopqrstuvwxyz-,") == ""
}

func isListOfSubcommands(inv *program.Invocation) bool {
	if len(inv.Subs) != 1 || len(inv.Operands) == 0 || inv.Specs[0].Style&program.AllSubs == 0 || inv.Spec().Style&program.FreeWords != 0 {
		return false
	}
	return !slices.ContainsFunc(inv.Operands, func(w word.Word) bool { return inv.Specs[0].Sub(w.Text) == nil })
}

func (p *Pattern) String() string { return p.source }

// Match reports whether the pattern describes call, which may have more words and options.
func (p *Pattern) Match(call *Call) Match {
	return max(matchForms(p.forms, call), matchForms(p.shorter, call))
}

func matchForms(forms []form, call *Call) Match {
	best := No
	for _, f := range forms {
		if match := f.matchProgram(call); match != No && (len(f.Subs) == 0 || !skipsSubcommand(call)) {
			best = max(best, min(match, f.matchWords(call), f.matchOptions(call)))
		}
	}
	return best
}

// skipsSubcommand reports whether git only shows its help or version, as for git --help push.
func skipsSubcommand(call *Call) bool {
	return call.Name == "git" && len(call.Args) > 1 && utils.HasField("-h --help -v --version", call.Args[1].Text)
}

// Covers is Match for an exception. It must be certain, and if the pattern names files or the like,
// the call may name no others: "rm -rf build" does not cover "rm -rf build src".
func (p *Pattern) Covers(call *Call) bool {
	return slices.ContainsFunc(p.forms, func(f form) bool {
		if f.matchProgram(call) != Yes || f.matchOptions(call) != Yes {
			return false
		}
		if len(f.Operands) == 0 || !takesList(f.Spec()) {
			return f.matchWords(call) == Yes
		}
		named := func(operand word.Word) bool {
			return slices.ContainsFunc(p.forms, func(other form) bool {
				return other.Sub() == f.Sub() && slices.ContainsFunc(other.Operands, func(want word.Word) bool { return coversWord(want, operand) })
			})
		}
		return f.matchWords(call) == Yes && !slices.ContainsFunc(call.Operands, func(operand word.Word) bool { return !named(operand) })
	})
}

// coversWord keeps "build/*" from covering "build/../src" or "build/$X".
func coversWord(want, have word.Word) bool {
	if want.Raw() == word.Star || want.Text == have.Text {
		return true
	}
	return have.Known() && matchWord(want, have) == Yes && !utils.HasField(strings.ReplaceAll(have.Text, "/", " "), "..")
}

// takesList reports whether the operands are a list of like things, in which position means little.
func takesList(spec *program.Spec) bool {
	return len(spec.Operands) > 0 && spec.Operands[len(spec.Operands)-1] < program.Argv
}

func (f form) matchProgram(call *Call) Match {
	want, have := f.Args[0].Base(), call.Args[0].Base()
	switch {
	case f.Name == call.Name:
		return Yes
	case want.IsGlob() && have.Known():
		return matchWord(want, have)
	case !have.Known() && have.Hole() == nil: // a wholly unknown name is a gap
		return matchWord(want, have)
	}
	return No
}

func (f form) matchWords(call *Call) Match {
	if len(f.words) == 0 {
		return Yes
	}
	have := call.Words()
	// reach[i] says whether the words of the pattern so far can be matched by have[:i].
	reach, next := make([]Match, len(have)+1), make([]Match, len(have)+1)
	reach[0] = Yes
	for n, want := range f.words {
		anywhere := n >= len(f.Subs) && takesList(f.Spec())
		clear(next)
		for i, w := range have {
			if reach[i] == No {
				continue
			}
			match := min(reach[i], matchWord(want, w))
			next[i+1] = max(next[i+1], match)
			switch {
			case anywhere:
				reach[i+1] = max(reach[i+1], reach[i])
			case w.Splits && w.Hole() != nil || call.MayBeValue(i-len(call.Subs)):
				reach[i+1] = max(reach[i+1], min(reach[i], Maybe)) // it may be no word at all
			}
			if w.Splits && (n < len(f.Subs) || len(call.Subs) == 0 || mayBeAnything(w)) {
				next[i] = max(next[i], min(match, Maybe)) // it may be the next word too
			}
		}
		reach, next = next, reach
	}
	return slices.Max(reach)
}

func matchWord(want, have word.Word) Match {
	hole := have.Hole()
	switch {
	case want.Text == have.Text || want.IsGlob() && word.Match(want.Raw(), have.Text):
		return Yes
	case len(want.Text) > 1 && have.Known() && !want.IsGlob() && samePath(want.Text, have.Text):
		return Yes
	case word.IsPlain(have.Raw()), hole != nil && hole.Origin == word.Number && !strings.ContainsAny(want.Text, "0123456789"):
		return No
	case !want.IsGlob() && have.CouldBe(want.Text):
		return Maybe
	case want.IsGlob() && !have.Known():
		fixed, _, _ := strings.Cut(strings.NewReplacer("?", "*", "[", "*").Replace(want.Text), "*")
		if known := have.Prefix(); strings.HasPrefix(fixed, known) || strings.HasPrefix(known, fixed) {
			return Maybe
		}
	}
	return No
}

func samePath(a, b string) bool {
	trim := func(path string) string { return strings.TrimSuffix(strings.TrimPrefix(path, "./"), "/") }
	return trim(a) == trim(b)
}

func (f form) matchOptions(call *Call) Match {
	result := Yes
	for _, want := range slices.Concat(f.Globals, f.Options) {
		best := No
		for _, have := range slices.Concat(call.Globals, call.Options) {
			best = max(best, matchOption(want, have))
		}
		if best == No && MayHideOptions(call.Invocation) {
			best = Maybe
		}
		result = min(result, best)
	}
	return result
}

func matchOption(want, have program.Option) Match {
	named := false
	for wanted := range want.Spellings() {
		for spelling := range have.Spellings() {
			named = named || wanted == spelling || strings.HasPrefix(wanted, "--") && word.Match(word.Wild(wanted), spelling)
		}
	}
	switch {
	case !named && word.HasHole(have.Spelled):
		return Maybe
	case !named:
		return No
	case !want.HasValue:
		if have.HasValue && have.Value.Text == "false" && !have.NeedsValue() {
			return No
		}
		return Yes
	case !have.HasValue && !have.Listed():
		return Maybe // its value may be the next word
	}
	return matchWord(want.Value.With(word.Wild(want.Value.Text)), have.Value)
}

// MayHideOptions reports whether an unknown operand could turn out to be options.
func MayHideOptions(inv *program.Invocation) bool {
	operands := inv.Operands
	if inv.DashDash >= 0 {
		operands = operands[:inv.DashDash]
	}
	return slices.ContainsFunc(operands, func(w word.Word) bool { return w.Splits && mayBeAnything(w) })
}

// mayBeAnything leaves out what an installed program prints, as a branch or a file name.
func mayBeAnything(w word.Word) bool {
	hole := w.Leading()
	return hole != nil && hole.Origin >= word.Variable && (w.Hole() != nil || !strings.Contains(w.Text, "/"))
}
