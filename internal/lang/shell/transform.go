package shell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// maxTransformed bounds the text on which a pattern with wildcards is tried at every position.
const maxTransformed = 1024

// transform applies ${name#pattern}, ${name/old/new}, ${name^^} and the like to each item.
func (x *expander) transform(p *syntax.ParamExp, items []string, name string) []string {
	var pattern, with string
	var operand *syntax.Word
	if p.Repl != nil {
		operand, with = p.Repl.Orig, x.text(p.Repl.With)
	} else {
		operand = p.Exp.Word
	}
	pattern = x.pattern(operand)
	if p.Repl != nil && p.Repl.All && operand == nil { // to bash, ${x////-} has the pattern /
		pattern, with, _ = strings.Cut(with, "/")
		pattern = "/" + pattern
	}
	changed := make([]string, len(items))
	for i, item := range items {
		cost := len(item) * (1 + len(with))
		if !word.IsPlain(pattern) || p.Repl == nil {
			cost = len(item) * min(len(item), maxTransformed)
		}
		isKnown := !word.HasHole(item) && !word.HasHole(pattern) && !hasExtGlob(operand)
		isCheap := len(item) <= maxTransformed || p.Repl != nil && word.IsPlain(pattern)
		ok := isKnown && isCheap && x.Spend(&x.frame.Scope, cost)
		switch {
		case p.Repl != nil && strings.Contains(with, "&"):
			ok = false // since bash 5.2 it stands for the match
		case ok && p.Repl != nil:
			changed[i] = replace(item, pattern, with, p.Repl.All)
		case ok:
			changed[i], ok = x.operate(p.Exp.Op, item, pattern)
		case p.Exp != nil && pattern == "/" && p.Exp.Op == syntax.RemSmallSuffix:
			changed[i], ok = strings.TrimSuffix(item, "/"), true
		case p.Exp != nil && pattern == "P" && p.Exp.Op == syntax.OtherParamOps:
			x.expandAgain(item)
		}
		if !word.IsPlain(item) && changed[i] != item {
			x.host.CutFileNames()
		}
		if !ok || dropsWildcards(p, item, pattern, changed[i]) {
			changed[i] = x.Holes.Derive(word.Computed, "${"+name+"...}", x.Holes.Word(item), x.Holes.Word(with)).Raw()
		}
	}
	return changed
}

// dropsWildcards reports whether an operation has turned a glob into plain text that not all of its
// file names would give. ${f##*.} of *.go is go for each of them, but ${f#?} of * is not empty.
func dropsWildcards(p *syntax.ParamExp, item, pattern, result string) bool {
	switch {
	case word.IsPlain(item) || !word.IsPlain(result):
		return false
	case p.Exp == nil || strings.Contains(pattern, word.Any) || strings.Contains(pattern, word.Class):
		return true
	}
	// A wildcard matches no slash, so the shortest match is as certain there as the longest.
	return p.Exp.Op != syntax.RemLargePrefix && p.Exp.Op != syntax.RemLargeSuffix && !strings.Contains(pattern, "/")
}

func hasExtGlob(w *syntax.Word) bool {
	if w == nil {
		return false
	}
	for _, part := range w.Parts {
		lit, isLit := part.(*syntax.Lit)
		if _, ok := part.(*syntax.ExtGlob); ok || isLit && strings.Contains(lit.Value, "(") {
			return true
		}
	}
	return false
}

func (x *expander) operate(op syntax.ParExpOperator, text, pattern string) (result string, ok bool) {
	switch op {
	case syntax.RemSmallPrefix, syntax.RemLargePrefix:
		return text[max(prefixLength(text, pattern, op == syntax.RemLargePrefix), 0):], true
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if start := suffixStart(text, pattern, op == syntax.RemLargeSuffix); start >= 0 {
			return text[:start], true
		}
		return text, true
	case syntax.UpperFirst, syntax.UpperAll:
		return mapCase(text, pattern, unicode.ToUpper, op == syntax.UpperAll), true
	case syntax.LowerFirst, syntax.LowerAll:
		return mapCase(text, pattern, unicode.ToLower, op == syntax.LowerAll), true
	case syntax.OtherParamOps:
		switch pattern {
		case "U", "u":
			return mapCase(text, "", unicode.ToUpper, pattern == "U"), true
		case "L":
			return strings.ToLower(text), true
		case "Q":
			return x.Holes.Word(text).Quote(), true
		case "E":
			return word.Unescape(text, word.ANSIC), true
		case "P":
			x.expandAgain(word.Unescape(text, word.ANSIC))
			return text, !strings.ContainsAny(text, "$`\\")
		}
	}
	return "", false
}

// boundary returns the first or last index in text, between characters, that fits; or -1.
func boundary(text string, last bool, fits func(int) bool) int {
	for i := range len(text) + 1 {
		if last {
			i = len(text) - i
		}
		if (i == len(text) || utf8.RuneStart(text[i])) && fits(i) {
			return i
		}
	}
	return -1
}

func prefixLength(text, pattern string, longest bool) int {
	return boundary(text, longest, func(i int) bool { return word.Match(pattern, text[:i]) })
}

func suffixStart(text, pattern string, longest bool) int {
	return boundary(text, !longest, func(i int) bool { return word.Match(pattern, text[i:]) })
}

func replace(text, pattern, with string, all bool) string {
	if rest, ok := strings.CutPrefix(pattern, "#"); ok && !all {
		if end := prefixLength(text, rest, true); end >= 0 {
			return with + text[end:]
		}
		return text
	}
	if rest, ok := strings.CutPrefix(pattern, "%"); ok && !all {
		if start := suffixStart(text, rest, true); start >= 0 {
			return text[:start] + with
		}
		return text
	}
	switch {
	case pattern == "":
		return text
	case word.IsPlain(pattern) && all:
		return strings.ReplaceAll(text, pattern, with)
	case word.IsPlain(pattern):
		return strings.Replace(text, pattern, with, 1)
	}
	var out strings.Builder
	for text != "" && word.Match(word.Star+pattern+word.Star, text) {
		start := boundary(text, false, func(i int) bool { return word.Match(pattern+word.Star, text[i:]) })
		length := prefixLength(text[start:], pattern, true)
		out.WriteString(text[:start] + with)
		if text = text[start+length:]; !all || length == 0 {
			break
		}
	}
	return out.String() + text
}

func mapCase(text, pattern string, change func(rune) rune, all bool) string {
	first := true
	return strings.Map(func(r rune) rune {
		if (first || all) && (pattern == "" || word.Match(pattern, string(r))) {
			r = change(r)
		}
		first = false
		return r
	}, text)
}
