package place

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
)

// checkForMistakes refuses a pattern that is valid, but would never match what its author meant.
// A backslash before the character in question says that it is meant as it stands.
func checkForMistakes(text string, fromFlag bool) error {
	if err := checkCharacters(text); err != nil {
		return err
	}
	bare := withoutEscapes(text)
	switch {
	case strings.TrimLeft(bare, " \t") != bare:
		return errors.New("the spaces at its start would be part of the name; remove them")
	case hasComment(bare):
		return errors.New(`a comment after a pattern would be part of the name; put it on a line of its own, or write "\ " for a space`)
	case isQuoted(bare):
		return errors.New("the quotes would be part of the name; remove them")
	case strings.HasPrefix(bare, "- "):
		return errors.New("the list marker would be part of the name; remove it")
	case isPermissionRule(bare):
		return errors.New("this is a permission rule of Claude Code; write only the path inside the brackets")
	case strings.HasPrefix(bare, "file://"):
		return errors.New("write a path, and not a URL")
	case isRegularExpression(bare) || strings.Contains(text, `.*\.`):
		return errors.New("this is a regular expression; write a pattern such as *.pem")
	case startsWithVariable(bare):
		return errors.New(`no variable but $HOME is expanded; write a path from the project or from ~/, or \$ for a dollar sign`)
	case isOtherHome(bare):
		return errors.New("~ stands only for your own home; write the full path")
	case isSpacedList(bare):
		return errors.New(`a space makes no list; give each pattern separately, or write "\ " for a space in a name`)
	case isCommaList(bare, fromFlag):
		return errors.New(`a comma makes no list; give each pattern separately, or write {a,b}, or \, for a comma in a name`)
	case hasSpaceAfterChoice(bare):
		return errors.New(`the space after the comma would be part of the name; write {a,b}, or "\ " for a space`)
	case strings.HasSuffix(bare, ";") && endsPattern(strings.TrimSuffix(bare, ";")):
		return errors.New("the semicolon would be part of the name; remove it")
	case strings.Contains(bare, "{~/") || strings.Contains(bare, ",~/"):
		return errors.New("~ is not expanded inside braces; write ~/{a,b}")
	}
	return nil
}

func checkCharacters(text string) error {
	escaped := false
	for _, r := range text {
		switch {
		case escaped && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			return errors.New("a backslash only quotes the next character; separate folders with /")
		case !escaped && isInvisible(r):
			return fmt.Errorf("it holds the invisible character U+%04X; remove it, or put a backslash before it", r)
		}
		escaped = !escaped && r == '\\'
	}
	if escaped {
		return errors.New("it ends in a backslash; a folder ends in /")
	}
	return nil
}

// isInvisible takes in the characters that get pasted along with a name. The joiners are part of emoji and of Persian words.
func isInvisible(r rune) bool {
	const noBreakSpace, nonJoiner, joiner = '\u00a0', '\u200c', '\u200d'
	return r == noBreakSpace || unicode.Is(unicode.Cf, r) && r != nonJoiner && r != joiner
}

// withoutEscapes puts a plain character in place of each quoted one.
func withoutEscapes(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found || after == "" {
			return out.String()
		}
		out.WriteByte('_')
		text = after[1:]
	}
}

func hasComment(text string) bool {
	text = strings.ReplaceAll(text, "\t", " ")
	_, after, found := strings.Cut(text, " #")
	isNumbered := after != "" && unicode.IsDigit(rune(after[0])) // invoice #12.pdf
	return found && !isNumbered || strings.Contains(text, " //")
}

func isQuoted(text string) bool {
	const quotes = "\"'`“”‘’"
	return strings.TrimLeft(text, quotes) != text && strings.TrimRight(text, quotes) != text
}

func isPermissionRule(text string) bool {
	tool, _, _ := strings.Cut(text, "(")
	return strings.HasSuffix(text, ")") && (tool == "Read" || tool == "Edit" || tool == "Write")
}

func isRegularExpression(text string) bool {
	return strings.HasPrefix(text, "^") || strings.HasSuffix(text, "$") && strings.HasPrefix(text, ".*")
}

// startsWithVariable leaves $RECYCLE.BIN/, $tf/ and the $param/ folders of web routers alone.
func startsWithVariable(text string) bool {
	first, _, isFolder := strings.Cut(text, "/")
	name := strings.Trim(first, "${}%")
	isMarked := strings.HasPrefix(first, "$") || strings.HasPrefix(first, "%")
	return isFolder && isMarked && name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}

func isOtherHome(text string) bool {
	first, rest, _ := strings.Cut(text, "/")
	return len(first) > 1 && first[0] == '~' && rest != "" && unicode.IsLetter(rune(first[1]))
}

// isSpacedList tells "a.csv b.csv" from "My Documents/tax 2024.pdf": what stands before a space is a whole pattern.
func isSpacedList(text string) bool {
	words := strings.Fields(text)
	for i := 1; i < len(words); i++ {
		if endsPattern(words[i-1]) && (endsPattern(words[i]) || strings.HasSuffix(words[i-1], "/")) {
			return true
		}
	}
	return false
}

func endsPattern(word string) bool {
	extension := filepath.Ext(word)
	return strings.HasSuffix(word, "/") || len(extension) > 1 && unicode.IsLetter(rune(extension[1]))
}

// isCommaList is milder for an ignore file, whose lines may have been written for git: *,cover and *,v are real names.
func isCommaList(text string, fromFlag bool) bool {
	before, _, found := strings.Cut(text, ",")
	return found && !strings.ContainsAny(before, "{[") && (fromFlag || endsPattern(before))
}

// hasSpaceAfterChoice finds *.{csv, json}.
func hasSpaceAfterChoice(text string) bool {
	for {
		_, inside, found := strings.Cut(text, "{")
		choices, rest, closed := strings.Cut(inside, "}")
		if !found || !closed {
			return false
		}
		if strings.Contains(choices, ", ") {
			return true
		}
		text = rest
	}
}
