// Package typo finds what gets into a rule when it is pasted from a web page, a chat or a terminal,
// and would keep it from ever matching.
package typo

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Check returns an error that names the first such mistake in a rule. Except for invisible characters,
// it does not look inside quotes, so quoting is the way to say that a word is meant as it stands.
func Check(rule string) error {
	if err := CheckVisible(rule); err != nil {
		return err
	}
	trimmed := strings.TrimSpace(rule)
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 {
		return errors.New("it ends in a backslash; write the whole rule on one line")
	}
	words := BareWords(rule)
	if len(words) > 1 && isPrompt(words[0]) {
		return fmt.Errorf("it starts with %q, which is a prompt sign or a list marker; remove that", words[0])
	}
	for i, word := range words {
		if i > 0 && startsComment(word, words[i+1:]) {
			return fmt.Errorf("the comment after %q would be part of the rule; put it on a line of its own, behind #", word)
		}
		if dash, found := misplacedDash(word); found {
			return fmt.Errorf("%q has the typographic dash %c (%U); write - or --, or quote the word if the dash is meant", word, dash, dash)
		}
	}
	return nil
}

// CheckVisible refuses control characters, unusual spaces and characters without width.
func CheckVisible(text string) error {
	previous := ' '
	for _, r := range text {
		// Joiners belong between the letters of some scripts, and inside emoji.
		isJoining := (r == '\u200c' || r == '\u200d') && previous >= utf8.RuneSelf
		if isInvisible(r) && !isJoining {
			return fmt.Errorf("it holds the invisible character %U; type it again without that", r)
		}
		previous = r
	}
	return nil
}

func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && !unicode.IsSpace(r)
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Z)
}

// IsDash reports whether r is what a word processor makes of - or --.
func IsDash(r rune) bool {
	const minusSign = '\u2212'
	return r >= utf8.RuneSelf && (r == minusSign || unicode.Is(unicode.Pd, r))
}

// misplacedDash leaves alone a dash inside a file's name or an option's value.
func misplacedDash(word string) (dash rune, found bool) {
	name, _, _ := strings.Cut(word, "=")
	at := strings.IndexFunc(name, IsDash)
	isFileName := !strings.HasPrefix(name, "-") && strings.ContainsAny(name, "./")
	if at < 0 || at > 0 && isFileName {
		return 0, false
	}
	dash, _ = utf8.DecodeRuneInString(name[at:])
	return dash, true
}

func isPrompt(word string) bool {
	isNumbered := len(word) > 1 && strings.Trim(word, "0123456789") == "."
	endsInSign := strings.ContainsAny(word[len(word)-1:], "$%>") // also user@host:~$
	isMarker := word == "!" || word == "+"
	isSymbol := !strings.ContainsFunc(word, func(r rune) bool { return r < utf8.RuneSelf || unicode.IsLetter(r) })
	return isNumbered || endsInSign || isSymbol || isMarker
}

// startsComment tells a comment from the paths //, //target and /*.
func startsComment(word string, rest []string) bool {
	switch word {
	case "//":
		return len(rest) > 0
	case "/*":
		return slices.Contains(rest, "*/")
	}
	return word == "<!--"
}

// BareWords splits a rule at the spaces outside quotes. An underscore stands in for each quoted part and each escaped character.
func BareWords(rule string) []string {
	if !strings.ContainsAny(rule, `'"\`) {
		return strings.Fields(rule)
	}
	var quote rune
	escaped := false
	return strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case escaped:
			escaped = false
		case r == '\\' && quote != '\'':
			escaped = true
		case r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote == 0:
			return r
		}
		return '_'
	}, rule))
}
