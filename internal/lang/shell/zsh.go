package shell

import (
	"strings"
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
	b.hiddenSubstitutions(text)
	runsCode := strings.HasPrefix(strings.TrimLeft(text, "#qND./@"), "+")
	for rest := text; !runsCode && strings.Contains(rest, "e"); {
		_, rest, _ = strings.Cut(rest, "e")
		runsCode = strings.IndexAny(rest, `:'"{[<@!%=,^#`) == 0
	}
	if runsCode {
		b.gap(&b.frame.Scope, UnknownCode, "a zsh glob qualifier runs code")
	}
	b.Globs.Hidden = b.Globs.Hidden || strings.Contains(text, "D") && !strings.Contains(text, "|")
}
