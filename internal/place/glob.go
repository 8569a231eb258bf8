package place

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxClass is the number of characters that one [...] may stand for.
const maxClass = 1024

// glob is the part of a pattern that has wildcards.
type glob struct {
	exact, folded utils.Glob // folded matches lower-case text
	literals      []string   // plain text, in lower case, that every match holds in this order
	inName        string     // the longest of them in a match's last name
}

// mayMatch is a quick test of lower-case text. It spares the library its backtracking, which is slow to fail with many stars.
func (g *glob) mayMatch(text string) bool {
	for _, literal := range g.literals {
		var found bool
		if _, text, found = strings.Cut(text, literal); !found {
			return false
		}
	}
	return true
}

func (g *glob) empty() bool { return g.exact.String() == "" }

// compileGlob translates gitignore's wildcards into those of gobwas/glob, whose brackets take only one
// range or one list, and whose ** crosses folders wherever it stands. In a flag, src/**.js may cross them too.
func compileGlob(text string, fromFlag bool) (g glob, err error) {
	var out, run strings.Builder
	endRun := func() {
		if literal := strings.ToLower(run.String()); literal != "" {
			if g.literals = append(g.literals, literal); len(literal) > len(g.inName) {
				g.inName = literal
			}
		}
		run.Reset()
	}
	braces := 0
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '*':
			end := len(text) - len(strings.TrimLeft(text[at:], "*"))
			if crosses := end-at > 1 && (fromFlag || isWholeName(text, at, end)); crosses {
				out.WriteByte('*')
				endRun()
				g.inName = "" // it may lie in another name than the last
			}
			out.WriteByte('*')
			at = end - 1
		case c == '[':
			class, length, err := translateClass(text[at:])
			if err != nil {
				return g, err
			}
			out.WriteString(class)
			at += length - 1
		case c == '{' && opensList(text[at:]):
			braces++
			out.WriteByte(c)
		case c == '}' && braces > 0:
			braces--
			out.WriteByte(c)
		case c == '?', c == ',' && braces > 0:
			out.WriteByte(c)
		case c == '/':
			out.WriteByte(c)
			endRun()
			g.inName = ""
		default:
			if c == '\\' && at+1 < len(text) {
				at++
			}
			if strings.IndexByte(`*?[]{},\`, text[at]) >= 0 {
				out.WriteByte('\\')
			}
			out.WriteByte(text[at])
			if braces == 0 {
				run.WriteByte(text[at])
				continue
			}
		}
		endRun()
	}
	endRun()
	if braces > 0 {
		return g, errors.New(`a { is not closed; write \{ for a brace in a name`)
	}
	if g.exact, err = utils.PathGlob(out.String()); err != nil {
		return g, err
	}
	g.folded = g.exact
	if lower := strings.ToLower(out.String()); lower != out.String() {
		g.folded, err = utils.PathGlob(lower)
	}
	return g, err
}

func isWholeName(text string, start, end int) bool {
	return (start == 0 || text[start-1] == '/') && (end == len(text) || text[end] == '/')
}

// opensList tells {a,b} from the plain braces of a name such as {{template}}.
func opensList(text string) bool {
	depth := 0
	for _, c := range withoutEscapes(text) {
		switch {
		case c == '{':
			depth++
		case c == '}' && depth == 1:
			return false
		case c == '}':
			depth--
		case c == ',' && depth == 1:
			return true
		}
	}
	return false
}

// translateClass rewrites the bracket expression at the start of text as a list of its characters.
func translateClass(text string) (class string, length int, err error) {
	var out strings.Builder
	out.WriteByte('[')
	rest := text[1:]
	if strings.HasPrefix(rest, "!") || strings.HasPrefix(rest, "^") {
		out.WriteByte('!')
		rest = rest[1:]
	}
	isNegated := out.Len() > 1
	var members []rune
	for len(members) == 0 || !strings.HasPrefix(rest, "]") {
		if rest == "" {
			return "", 0, errors.New(`a [ is not closed; write \[ for a bracket in a name`)
		}
		if members, rest, err = appendMembers(members, rest); err != nil {
			return "", 0, err
		}
	}
	if slices.Contains(members, '-') {
		out.WriteByte('-') // only in first place is it never taken for a range
	}
	if isNegated {
		members = append(members, '/')
	}
	for _, r := range members {
		if r != '-' {
			out.WriteString(`\` + string(r))
		}
	}
	return out.String() + "]", len(text) - len(rest) + 1, nil
}

// appendMembers reads one character, range or [:name:] of a bracket expression.
func appendMembers(members []rune, text string) (_ []rune, rest string, err error) {
	if name, after, closed := strings.Cut(text, ":]"); closed && strings.HasPrefix(name, "[:") {
		for r := range rune(utf8.RuneSelf) {
			if r != 0 && r != '/' && word.InClass(name[2:], r) {
				members = append(members, r)
			}
		}
		return members, after, nil
	}
	low, rest := cutCharacter(text)
	high := low
	if len(rest) > 1 && rest[0] == '-' && rest[1] != ']' {
		high, rest = cutCharacter(rest[1:])
	}
	switch {
	case high < low:
		return nil, "", fmt.Errorf("the range %c-%c runs backwards", low, high)
	case len(members)+int(high-low) >= maxClass:
		return nil, "", fmt.Errorf("a [...] stands for more than the limit of %d characters", maxClass)
	}
	for r := low; r <= high; r++ {
		members = append(members, r)
	}
	return members, rest, nil
}

func cutCharacter(text string) (r rune, rest string) {
	if len(text) > 1 && text[0] == '\\' {
		text = text[1:]
	}
	r, size := utf8.DecodeRuneInString(text)
	return r, text[size:]
}
