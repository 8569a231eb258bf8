package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The checks of the shell's builtins, and of the programs that run a command.

// checkTest refuses -v and -R, which look a variable up, and any unknown word that could be one of them.
func checkTest(inv *Invocation) Doubt {
	const binary = "= == != -eq -ne -lt -le -gt -ge"
	args := inv.Args[1:]
	for i, arg := range args {
		followsOperator := i > 0 && utils.HasField("-e -f -d -s -r -w -x -L -n -z "+binary, args[i-1].Text)
		precedesOperator := i+1 < len(args) && utils.HasField(binary, args[i+1].Text)
		isOperand := !arg.Splits && (followsOperator || precedesOperator)
		if arg.Text == "-v" || arg.Text == "-R" || !arg.OnlyNumbers() && !isOperand {
			return MayChange
		}
	}
	return NoDoubt
}

// checkSet allows the options with which a shell stops at an error.
func checkSet(inv *Invocation) Doubt {
	if len(inv.Args) == 1 {
		return ShowsSecret
	}
	return MayChange.unless(!slices.ContainsFunc(inv.Args[1:], func(arg word.Word) bool {
		return !utils.HasField("-e +e -u -o -eu -eo -uo -euo pipefail errexit nounset", arg.Text)
	}))
}

// checkPrintf refuses -v and %n, which assign, and so a format that is not known.
func checkPrintf(inv *Invocation) Doubt {
	format := inv.Operand(0)
	if len(inv.Options) > 0 || !word.IsPlain(format.Raw()) {
		return MayChange
	}
	for _, conversion := range strings.Split(strings.ReplaceAll(word.Unescape(format.Text, word.PrintfFormat), "%%", ""), "%")[1:] {
		if verb := strings.TrimLeft(conversion, "0123456789.-+# "); strings.IndexAny(verb, "sbqcdiufxoeg") != 0 {
			return MayChange
		}
	}
	return NoDoubt
}

// checkShell allows only code that is given with -c, to a shell that we read exactly.
func checkShell(inv *Invocation) Doubt {
	isKnownShell := inv.Name == "sh" || inv.Name == "bash"
	return MayChange.unless(isKnownShell && inv.Has("-c") && OnlyOf(inv.Options, "-c -e -u -l"))
}

func checkEnv(inv *Invocation) Doubt {
	if len(inv.Options) > 0 {
		return MayChange
	}
	return ShowsSecret.unless(slices.ContainsFunc(inv.Operands, isNoAssignment))
}

func checkXargs(inv *Invocation) Doubt { return MayChange.unless(!inv.Has("--process-slot-var")) }

// checkFind judges find's own words. The commands of -exec are calls of their own.
func checkFind(inv *Invocation) Doubt {
	var own []word.Word
	inCommand := false
	for i := 0; i < len(inv.Args); i++ {
		switch arg := inv.Args[i]; {
		case inCommand:
			inCommand = arg.Text != ";" && (arg.Text != "+" || inv.Args[i-1].Text != "{}")
		case arg.Text == "-exec":
			inCommand = true
		case strings.Contains(findName(findOptions, arg.Text), "=") && i+1 < len(inv.Args):
			own = append(own, arg, inv.Args[i+1])
			i++
		default:
			own = append(own, arg)
		}
	}
	return MayChange.unless(hasListedOptions(parseWith(&findGrammar, inv.Name, own)))
}

var findGrammar = Spec{Style: SingleDash, Options: findOptions}

func takesNoWords(inv *Invocation) Doubt { return MayChange.unless(len(inv.Args) == 1) }

// ownOptionsOnly is the check of a query whose program has further options, for the commands that change things.
func ownOptionsOnly(inv *Invocation) Doubt {
	isOwn := func(option Option) bool { return findName(inv.Spec().Options, option.Spelled) != "" }
	return MayChange.unless(len(inv.Globals) == 0 && !slices.ContainsFunc(inv.Options, func(option Option) bool { return !isOwn(option) }))
}

// mentionsAny reports whether one of the words contains one of the space-separated texts.
func mentionsAny(words []word.Word, texts string) bool {
	for text := range strings.FieldsSeq(texts) {
		if slices.ContainsFunc(words, func(w word.Word) bool { return strings.Contains(w.Text, text) }) {
			return true
		}
	}
	return false
}
