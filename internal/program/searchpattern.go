package program

import (
	"regexp"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// Syntax is a dialect of search patterns.
type Syntax uint8

// The dialects.
const (
	Basic    Syntax = iota // POSIX, with GNU's \| \+ \?
	Extended               // also Perl's and Rust's, as far as they agree with Go's
	Fixed
)

// Search is what a program such as grep looks for.
type Search struct {
	Patterns  []word.Word // none if they come from a file
	Syntax    Syntax
	MatchCase bool
	Inverted  bool // lines that do not match are shown

	IsPerl                bool // the first choice that matches wins, and not the longest
	WholeWords, WholeLine bool
	Before, After         int // the lines of context, where they have been worked out
}

// Finds reports whether the search may show something of text. It errs towards yes.
func (s *Search) Finds(text string) bool {
	pattern := s.compile()
	return pattern == nil || s.Inverted || pattern.MatchString(text)
}

// compile returns an expression that matches at least what the patterns do, or nil.
func (s *Search) compile() *regexp.Regexp {
	const maxPattern = 4096
	joined := word.Join(s.Patterns, "\n")
	if len(s.Patterns) == 0 || !joined.Known() || len(joined.Text) > maxPattern {
		return nil
	}
	var choices []string
	for pattern := range strings.SplitSeq(joined.Text, "\n") {
		choices = append(choices, "(?:"+goSyntax(pattern, s.Syntax)+")")
	}
	flags := "(?msi)"
	if s.MatchCase {
		flags = "(?ms)"
	}
	expression := strings.Join(choices, "|")
	if s.WholeLine {
		expression = "^(?:" + expression + ")\r?$"
	} else if s.WholeWords {
		expression = `(?:^|\W)(?:` + expression + `)(?:\W|$)`
	}
	compiled, _ := regexp.Compile(flags + expression) // nil for back-references and the like
	return compiled
}

// goSyntax translates a pattern for the regexp package.
func goSyntax(pattern string, syntax Syntax) string {
	if syntax == Fixed {
		return regexp.QuoteMeta(pattern)
	}
	const operators = "|+?(){}"
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		c, escaped := pattern[i], false
		if c == '\\' && i+1 < len(pattern) {
			i++
			c, escaped = pattern[i], true
		}
		switch {
		case escaped && (c == '<' || c == '>'):
			out.WriteString(`\b`)
			continue
		case escaped && (c == '`' || c == '\''):
			continue
		case syntax == Basic && strings.IndexByte(operators, c) >= 0:
			escaped = !escaped
		}
		if escaped {
			out.WriteByte('\\')
		}
		out.WriteByte(c)
	}
	return out.String()
}
