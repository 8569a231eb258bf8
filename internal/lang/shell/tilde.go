package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// assigned expands the right side of an assignment, where a ~ may also stand between colons: PATH=$PATH:~/bin.
func (x *expander) assigned(w *syntax.Word) string {
	if w == nil {
		return ""
	}
	b := builder{expander: x}
	var entry []syntax.WordPart
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok && strings.Contains(lit.Value, "~") && !strings.Contains(lit.Value, `\:`) {
			pieces := strings.Split(lit.Value, ":")
			for _, piece := range pieces[:len(pieces)-1] {
				b.word(append(entry, &syntax.Lit{Value: piece}))
				b.write(":")
				entry = nil
			}
			part = &syntax.Lit{Value: pieces[len(pieces)-1]}
		}
		entry = append(entry, part)
	}
	b.word(entry)
	return b.current.String()
}

// tilde expands a leading ~, also after the = of a word that looks like an assignment.
func (b *builder) tilde(parts []syntax.WordPart) []syntax.WordPart {
	if len(parts) == 0 {
		return parts
	}
	lit, ok := parts[0].(*syntax.Lit)
	if !ok {
		return parts
	}
	before, text := "", lit.Value
	if name, rest, found := strings.Cut(text, "=~"); found && syntax.ValidName(name) && b.splits {
		before, text = name+"=", "~"+rest
	}
	if !strings.HasPrefix(text, "~") {
		return parts
	}
	user, _, slash := strings.Cut(text[1:], "/")
	var home string
	switch {
	case !slash && len(parts) > 1:
		return parts
	case user == "+":
		home = b.state.dirs[0]
	case user == "-":
		home = b.variable("OLDPWD").first()
	case user == "" || user == b.env.Get("USER"):
		home = b.variable("HOME").first()
	case user == "root":
		home = "/root"
	case syntax.ValidName(strings.NewReplacer("-", "", ".", "").Replace(user)):
		home = "/home/" + user
	default:
		return parts
	}
	b.write(before + home)
	return append([]syntax.WordPart{&syntax.Lit{Value: text[1+len(user):]}}, parts[1:]...)
}
