package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// zshGlob is a pattern that bash lacks: with (a|b) or qualifiers, or with extendedglob's ^ and ~.
type zshGlob struct {
	wide     string                   // raw: a plain wildcard that matches at least the same files
	keeps    []func(path string) bool // what a match must pass as well
	kind     string                   // the test of the qualifier . / or @, as an option of test
	isBroken bool
}

// zshMatches returns the files that a word stands for if it is such a pattern. Where the disk cannot tell, it returns the wide wildcard.
func (x *expander) zshMatches(parts []syntax.WordPart) (words []word.Word, ok bool) {
	if !x.frame.mayBeZsh() || !x.hasZshPattern(parts) {
		return nil, false
	}
	pattern, ok := x.patternText(parts)
	if !ok {
		return nil, false
	}
	glob := x.readZshGlob(pattern)
	wide, at := x.Holes.Word(glob.wide), x.scope(x.frame, x.state)
	if glob.isBroken {
		return nil, false
	}
	names, ok := x.host.Names(at, wide)
	if !ok {
		return []word.Word{wide}, true
	}
	for _, name := range names {
		if !slices.ContainsFunc(glob.keeps, func(keeps func(string) bool) bool { return !keeps(name) }) && x.isOfKind(at, name, glob.kind) {
			words = append(words, word.Plain(name))
		}
	}
	if words == nil { // zsh refuses the command, or leaves the word out
		words = []word.Word{word.Plain(pattern)}
	}
	return words, true
}

func (x *expander) isOfKind(at facts.Scope, name, kind string) bool {
	if kind == "" {
		return true
	}
	isLink, known := x.host.TestFile(at, "-L", name)
	holds, _ := x.host.TestFile(at, kind, name)
	return !known || holds && (kind == "-L" || !isLink)
}

func (x *expander) hasZshPattern(parts []syntax.WordPart) bool {
	return slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.ExtGlob:
			return true
		case *syntax.Lit:
			excludes := strings.Contains(part.Value, "^") || strings.Contains(part.Value, "~") && strings.ContainsAny(part.Value, "*?")
			return strings.Contains(part.Value, "(") || x.extendedGlob && excludes
		}
		return false
	})
}

// patternText returns a word as one pattern, in which what was quoted has backslashes.
func (x *expander) patternText(parts []syntax.WordPart) (pattern string, ok bool) {
	b := builder{expander: x}
	parts = b.tilde(parts)
	pattern = regexp.QuoteMeta(b.current.String())
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			pattern += part.Value
		case *syntax.ExtGlob:
			if part.Op != syntax.GlobZeroOrMore {
				return "", false
			}
			pattern += "*(" + part.Pattern.Value + ")"
		default:
			pattern += strings.ReplaceAll(regexp.QuoteMeta(x.text(&syntax.Word{Parts: []syntax.WordPart{part}})), "~", `\~`)
		}
	}
	const maxPattern = 1024
	return pattern, word.IsPlain(pattern) && len(pattern) <= maxPattern && !strings.ContainsAny(pattern, "$`'\"#<")
}

func (x *expander) readZshGlob(pattern string) (glob zshGlob) {
	if open := strings.LastIndexByte(pattern, '('); open > 0 && strings.HasSuffix(pattern, ")") && !strings.Contains(pattern[open:], "|") {
		qualifiers := pattern[open+1 : len(pattern)-1]
		if pattern = pattern[:open]; strings.Trim(qualifiers, "./@ND") != "" {
			return zshGlob{isBroken: true}
		}
		x.Globs.Hidden = x.Globs.Hidden || strings.Contains(qualifiers, "D")
		if at := strings.IndexAny(qualifiers, "./@"); at >= 0 {
			glob.kind = [...]string{"-f", "-d", "-L"}[strings.IndexByte("./@", qualifiers[at])]
		}
	}
	pieces := []string{pattern}
	if x.extendedGlob {
		pieces = splitOutside(pattern, '~')
	}
	for _, excluded := range pieces[1:] {
		matches := glob.matcher(excluded)
		glob.keeps = append(glob.keeps, func(path string) bool { return !matches(path) })
	}
	segments := splitOutside(pieces[0], '/')
	for i, segment := range segments {
		positive, negated := segment, ""
		if parts := splitOutside(segment, '^'); x.extendedGlob && len(parts) > 1 {
			positive, negated = parts[0]+"*", strings.Join(parts, "")
		}
		if open := strings.IndexByte(positive, '('); open >= 0 {
			glob.keepSegment(segments[i+1:], positive, true)
			positive = strings.TrimSuffix(positive[:open], "*") + "*"
		}
		if negated != "" {
			glob.keepSegment(segments[i+1:], negated, false)
		}
		segments[i] = word.Wild(positive)
	}
	glob.wide = strings.Join(segments, "/")
	return glob
}

// keepSegment adds a test of the element of a path that has some others after it.
func (g *zshGlob) keepSegment(after []string, pattern string, wanted bool) {
	matches, fromEnd := g.matcher(pattern), len(after)+1
	if slices.Contains(after, "**") {
		return // its place in the path is not fixed
	}
	g.keeps = append(g.keeps, func(path string) bool {
		elements := strings.Split(path, "/")
		return len(elements) < fromEnd || matches(elements[len(elements)-fromEnd]) == wanted
	})
}

// matcher translates a pattern with alternatives. Its wildcards also match slashes.
func (g *zshGlob) matcher(pattern string) func(string) bool {
	var expression strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && i+1 < len(pattern):
			i++
			expression.WriteString(regexp.QuoteMeta(pattern[i : i+1]))
		case c == '*':
			expression.WriteString(".*")
		case c == '?':
			expression.WriteString(".")
		case c == '[' && strings.Contains(pattern[i:], "]"):
			end := i + strings.IndexByte(pattern[i:], ']')
			expression.WriteString(strings.Replace(pattern[i:end+1], "[!", "[^", 1))
			i = end
		case c == '(' || c == '|' || c == ')':
			expression.WriteByte(c)
		default:
			expression.WriteString(regexp.QuoteMeta(pattern[i : i+1]))
		}
	}
	compiled, err := regexp.Compile("(?s)^(?:" + expression.String() + ")$")
	g.isBroken = g.isBroken || err != nil
	return compiled.MatchString
}

// splitOutside splits a pattern at a character that is neither quoted nor inside brackets or parentheses.
func splitOutside(pattern string, separator byte) (pieces []string) {
	depth, start := 0, 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == separator && depth == 0:
			pieces, start = append(pieces, pattern[start:i]), i+1
		}
	}
	return append(pieces, pattern[start:])
}
