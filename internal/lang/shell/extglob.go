package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// extendedMatches returns the files that a word stands for, if its only wildcard is bash's !(a|b) or @(a|b).
func (x *expander) extendedMatches(parts []syntax.WordPart) (words []word.Word, ok bool) {
	at := slices.IndexFunc(parts, isExtGlob)
	if at < 0 || x.mayFoldCase || slices.ContainsFunc(slices.Delete(slices.Clone(parts), at, at+1), isNotLiteral) {
		return nil, false
	}
	group, _ := parts[at].(*syntax.ExtGlob)
	textOf := func(parts []syntax.WordPart) string {
		if len(parts) == 0 {
			return ""
		}
		return x.pattern(&syntax.Word{Parts: parts})
	}
	before, after := textOf(parts[:at]), textOf(parts[at+1:])
	isSimple := word.IsPlain(before+after) && !strings.ContainsAny(group.Pattern.Value, "()$`'\"\\/")
	mayShowHidden := group.Op == syntax.GlobOne && strings.Contains("|"+group.Pattern.Value, "|.")
	if !isSimple || mayShowHidden || group.Op != syntax.GlobExcept && group.Op != syntax.GlobOne {
		return nil, false
	}
	names, ok := x.host.Names(x.scope(x.frame, x.state), x.Holes.Word(before+word.Star+after))
	for _, name := range names {
		middle := strings.TrimSuffix(strings.TrimPrefix(name, before), after)
		fits := func(choice string) bool { return word.Match(word.Wild(choice), middle) }
		if slices.ContainsFunc(strings.Split(group.Pattern.Value, "|"), fits) == (group.Op == syntax.GlobOne) {
			words = append(words, word.Plain(name))
		}
	}
	if words == nil { // the shell hands the pattern on
		words = []word.Word{word.Plain(before + group.Op.String() + group.Pattern.Value + ")" + after)}
	}
	return words, ok
}

func isExtGlob(part syntax.WordPart) bool {
	_, is := part.(*syntax.ExtGlob)
	return is
}

func isNotLiteral(part syntax.WordPart) bool {
	_, is := part.(*syntax.Lit)
	return !is
}
