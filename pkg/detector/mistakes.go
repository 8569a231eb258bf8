package detector

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/typo"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// taskRunners take a project's own task names, such as test:unit or Build, where others take a subcommand.
const taskRunners = "yarn pnpm bun composer rake rails heroku mise task just make gradle mvn nx turbo"

// checkText refuses a pattern that was written in another notation, or damaged on its way from a document.
func checkText(source string) error {
	if err := typo.Check(source); err != nil {
		return err
	}
	words := typo.BareWords(source)
	if len(words) == 0 {
		return nil
	}
	first, last := words[0], words[len(words)-1]
	variable, _, assigns := strings.Cut(first, "=")
	switch {
	case strings.HasPrefix(first, "Bash("):
		return errors.New("this is a permission rule of Claude Code; write only the command, as in 'git push'")
	case strings.HasPrefix(first, "^"):
		return errors.New("this is a regular expression; write the command's first words, as in 'git push'")
	case assigns && syntax.ValidName(variable):
		return errors.New("a pattern starts with a program's name, and matches whatever variables are set before it")
	case endsInPlaceholder(words):
		return fmt.Errorf("%s would have to be in the command; remove it, since a pattern also matches calls with more words", last)
	case strings.HasPrefix(last, "--") && strings.HasSuffix(last, ",") && !strings.Contains(last, "="):
		return errors.New("it ends in a comma; remove that")
	}
	return nil
}

// endsInPlaceholder recognises the last word of a line of usage, as in "git push ..." and "git push [remote]".
func endsInPlaceholder(words []string) bool {
	last := words[len(words)-1]
	if last == "..." || last == "…" {
		return !utils.HasField("go bazel buck2", words[0]) // to them it means every package
	}
	// A few letters in brackets are more likely a wildcard for one of them.
	const shortestName = 4
	name := strings.TrimSuffix(strings.TrimPrefix(last, "["), "]")
	return last == "["+name+"]" && len(name) >= shortestName && syntax.ValidName(name)
}

// checkWords refuses words that the program's grammar shows to be a mistake. inv is their reading.
func checkWords(words []word.Word, inv *program.Invocation) error {
	for _, suffix := range [...]string{":*", ".*"} {
		if shorter, found := withoutSuffix(words, suffix); found && endsInKnownName(shorter, suffix) {
			return fmt.Errorf("the %s at its end would have to be in the command; remove it, since a pattern also matches calls with more words", suffix)
		}
	}
	for i := 1; i < len(words); i++ {
		lower := strings.ToLower(words[i].Text)
		isShortOption := strings.HasPrefix(lower, "-") && !strings.HasPrefix(lower, "--") // -F is not a misspelt -f
		if lower == words[i].Text || isShortOption {
			continue
		}
		mended := slices.Clone(words)
		mended[i] = words[i].With(lower)
		if knownNames(program.Parse(mended)) > knownNames(inv) {
			return fmt.Errorf("%s tells capitals apart, and has no %q; write %q", inv.Name, words[i].Text, lower)
		}
	}
	return nil
}

// withoutSuffix cuts a suffix with a wildcard off the last word, if some of the word is left.
func withoutSuffix(words []word.Word, suffix string) (shorter []word.Word, found bool) {
	last := words[len(words)-1]
	stem, found := strings.CutSuffix(last.Raw(), suffix[:1]+word.Star)
	if !found || stem == "" {
		return nil, false
	}
	return append(slices.Clone(words[:len(words)-1]), last.With(stem)), true
}

// endsInKnownName reports whether the last word is the program, a subcommand or an option, to which
// nothing can be added. It may also be an operand, as in "npm run test:*".
func endsInKnownName(words []word.Word, suffix string) bool {
	if len(words) == 1 {
		return suffix == ":*" // mkfs.* names real programs
	}
	if strings.Contains(words[len(words)-1].Text, "=") {
		return false
	}
	inv := program.Parse(words)
	takesSubcommand := len(inv.Specs) > 0 && len(inv.Specs[0].Subs) > 0 && !utils.HasField(taskRunners, inv.Name)
	return takesSubcommand && len(words) == 2 || knownNames(inv) > knownNames(program.Parse(words[:len(words)-1]))
}

// knownNames counts the subcommands and options that the program's grammar lists.
func knownNames(inv *program.Invocation) (count int) {
	if !utils.HasField(taskRunners, inv.Name) {
		count = len(inv.Subs)
	}
	for _, option := range slices.Concat(inv.Globals, inv.Options) {
		if option.Listed() {
			count++
		}
	}
	return count
}

// withoutOpenEnd returns the words before a last * or :*. Claude Code's permission rules use both for
// "and whatever follows", so whoever writes "git push *" also means a bare git push.
func withoutOpenEnd(words []word.Word, inv *program.Invocation) (shorter []word.Word, found bool) {
	last := words[len(words)-1]
	if len(inv.Operands) == 0 || inv.Operands[len(inv.Operands)-1].Raw() != last.Raw() {
		return nil, false // it is an option's value
	}
	if last.Raw() == word.Star {
		return words[:len(words)-1], true
	}
	return withoutSuffix(words, ":*")
}
