package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// globQualifiers drops zsh's (.om) from the end of a glob, and widens (a|b) to any text.
func (b *builder) globQualifiers(text string) string {
	open := strings.IndexByte(text, '(')
	if open < 0 || open > 0 && text[open-1] == '\\' {
		return text
	}
	b.inspectParentheses(text[open+1:])
	if strings.Contains(text[open:], "|") {
		return text[:open] + "*"
	}
	return text[:open]
}

// inspectParentheses looks into a glob's parentheses, which the parser leaves as plain text.
// bash expands substitutions there, and zsh runs the code of the qualifiers e:...: and +name.
func (b *builder) inspectParentheses(text string) {
	b.expandAgain(text)
	runsCode := strings.HasPrefix(strings.TrimLeft(text, "#qND./@"), "+")
	for rest := text; !runsCode && strings.Contains(rest, "e"); {
		_, rest, _ = strings.Cut(rest, "e")
		runsCode = strings.IndexAny(rest, `:'"{[<@!%=,^#`) == 0
	}
	if runsCode {
		b.gap(&b.frame.Scope, facts.UnknownCode, "a zsh glob qualifier runs code")
	}
	b.Globs.Hidden = b.Globs.Hidden || strings.Contains(text, "D") && !strings.Contains(text, "|")
}

// mayBeZsh reports whether zsh may run the code. The agent's own shell is not always the one that SHELL names.
func (f *frame) mayBeZsh() bool { return f.dialect == zsh || !f.InScript() }

// zshSyntax looks at what bash takes for plain text after a dollar sign, and zsh for part of the expansion:
// the subscript of $list[n] or $#list[n], and the flag of $~glob, $=text, $^list or $+name.
func (b *builder) zshSyntax(parts []syntax.WordPart) {
	if !b.frame.mayBeZsh() {
		return
	}
	next, isLit := parts[1].(*syntax.Lit)
	if !isLit {
		return
	}
	switch first := parts[0].(type) {
	case *syntax.Lit:
		if name := strings.TrimLeft(next.Value, "~=^+#"); first.Value == "$" && name != "" && isNameByte(name[0]) {
			b.gap(&b.frame.Scope, facts.Unseen, "a zsh expansion flag is not analysed")
		}
	case *syntax.ParamExp:
		name, _, hasBracket := strings.Cut(leadingLiterals(parts[1:]), "[")
		if first.Short && hasBracket && (name == "" || first.Param.Value == "#") {
			b.differsInZsh("a subscript without braces")
			rest := builder{expander: b.expander}
			rest.parts(parts[1:], inQuotes)
			b.variableName(rest.current.String()[:strings.LastIndexByte(rest.current.String(), ']')+1])
		}
	}
}

// leadingLiterals joins the plain text at the start of a word, which the parser cuts at a bracket.
func leadingLiterals(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		lit, ok := part.(*syntax.Lit)
		if !ok || strings.Contains(text, "[") {
			break
		}
		text += lit.Value
	}
	return text
}

// differsInZsh notes something to which zsh gives another value than bash, so that the command's words are not certain.
func (x *expander) differsInZsh(what string) {
	if x.frame.Script == "" {
		x.gap(&x.frame.Scope, facts.Unseen, "bash and zsh differ on "+what)
	}
}

// zshNumbers evaluates words where a builtin expects numbers, which zsh takes as arithmetic.
func (x *expander) zshNumbers(args ...word.Word) {
	if x.frame.mayBeZsh() {
		for _, arg := range args {
			x.operand(arg.Raw())
		}
	}
}

// numericArguments returns those of printf's arguments that its format takes as numbers.
func numericArguments(format word.Word, args []word.Word) (numbers []word.Word) {
	if !word.IsPlain(format.Raw()) {
		return args
	}
	var takesNumber []bool // for each argument of one use of the format
	for _, conversion := range strings.Split(strings.ReplaceAll(word.Unescape(format.Text, word.PrintfFormat), "%%", ""), "%")[1:] {
		verb := strings.TrimLeft(conversion, "0123456789.-+# '")
		if verb != "" && strings.IndexByte("*$", verb[0]) >= 0 {
			return args // a width from an argument, or arguments by position
		}
		takesNumber = append(takesNumber, strings.IndexAny(verb, "sbqc") != 0)
	}
	if !slices.Contains(takesNumber, true) {
		return nil
	}
	for i, arg := range args {
		if arg.Splits && !arg.OnlyNumbers() || arg.IsGlob() {
			return append(numbers, args[i:]...) // it may be several words, which shifts the rest
		}
		if takesNumber[i%len(takesNumber)] {
			numbers = append(numbers, arg)
		}
	}
	return numbers
}

func hasZshFlags(p *syntax.ParamExp) bool {
	changesWords := p.GlobSubst != syntax.OptUnset || p.Split != syntax.OptUnset
	return p.Flags != nil || len(p.Modifiers) > 0 || p.IsSet || changesWords
}
