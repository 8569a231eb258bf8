package shell

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// dialect is the shell that may be running the code. We are never sure of it, so
// what it would do is evaluated beside what bash would, and not instead.
type dialect uint8

const (
	bash  dialect = iota
	posix         // dash, or bash as the sh of macOS
	zsh
)

// userDialect returns the shell in which an agent may run its commands.
func userDialect(env utils.Env) dialect {
	if client.RunsZsh(env) {
		return zsh
	}
	return bash
}

// dialectOf returns the shell in which a program runs code, and whether that is zsh with its usual options for certain.
func dialectOf(program string, code Code) (d dialect, onlyZsh bool) {
	hasZshLine := slices.ContainsFunc(shebang(code), func(field string) bool { return strings.HasSuffix(field, "zsh") })
	switch {
	case program == "zsh":
		text := strings.ReplaceAll(strings.ToLower(code.Text.Text), "_", "")
		return zsh, !slices.ContainsFunc([]string{"emulate", "shwordsplit", "globsubst", "ksharrays"}, func(option string) bool { return strings.Contains(text, option) })
	case program == "ksh" || hasZshLine:
		return zsh, false
	case program == "bash" || code.InScript():
		return bash, false
	}
	return posix, false
}

// noteZshOptions looks for extendedglob, in whose name zsh ignores case and underscores.
func (e *Evaluator) noteZshOptions(args []word.Word) {
	e.extendedGlob = e.extendedGlob || slices.ContainsFunc(args, func(arg word.Word) bool {
		return strings.EqualFold(strings.NewReplacer("_", "", "-", "").Replace(arg.Text), "extendedglob")
	})
}

// inDialect returns the command that bash would need to do what the other shell
// does with args, or nil if there is no difference.
func (x *expander) inDialect(args []word.Word) []word.Word {
	name, hasEscape := args[0], func(arg word.Word) bool { return strings.Contains(arg.Text, `\`) }
	switch {
	case x.frame.dialect == zsh && len(name.Text) > 1 && name.Text[0] == '=':
		return append([]word.Word{name.With(name.Raw()[1:])}, args[1:]...)
	case x.frame.dialect == bash && !x.echoEscapes:
	case name.Text == "echo" && x.frame.sink == toCapture && slices.ContainsFunc(args, hasEscape) && args[1].Text != "-e":
		return slices.Insert(slices.Clone(args), 1, word.Plain("-e"))
	}
	return nil
}

// asZsh reports whether this variant of the command follows zsh.
func (x *expander) asZsh() bool { return x.frame.dialect == zsh && x.likelyZsh() }
