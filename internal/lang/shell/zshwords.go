package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// followedModifiers are the letters that may follow a colon in $file:h or ${file:t:r}.
const followedModifiers = "htrelaAuP"

// likelyZsh reports whether this variant reads as zsh some text that has little use in bash, whichever shell is the user's.
func (x *expander) likelyZsh() bool {
	return x.frame.onlyZsh || x.frame.mayBeZsh() && x.choose("in zsh", nil, 2) == 1
}

// zshParts rewrites what the parser has taken for plain text after a dollar sign: $~glob, $=words, $list[2] and $file:h.
func (b *builder) zshParts(parts []syntax.WordPart) []syntax.WordPart {
	for i := 0; i+1 < len(parts); i++ {
		next, isLit := parts[i+1].(*syntax.Lit)
		if !isLit {
			continue
		}
		if expansion, rest := b.zshExpansion(parts[i], next.Value); expansion != nil {
			replacement := []syntax.WordPart{expansion}
			if rest != "" {
				replacement = append(replacement, &syntax.Lit{Value: rest})
			}
			parts = slices.Concat(parts[:i], replacement, parts[i+2:])
		}
	}
	return parts
}

func (b *builder) zshExpansion(first syntax.WordPart, text string) (expansion *syntax.ParamExp, rest string) {
	switch first := first.(type) {
	case *syntax.Lit:
		if first.Value != "$" || len(text) < 2 || !isNameByte(text[1]) {
			return nil, ""
		}
		end := 1
		for end < len(text) && isNameByte(text[end]) {
			end++
		}
		expansion = &syntax.ParamExp{Param: &syntax.Lit{Value: text[1:end]}}
		if text[0] == '~' && b.likelyZsh() {
			expansion.GlobSubst = syntax.OptOn
			return expansion, text[end:]
		}
		if text[0] == '=' && b.likelyZsh() {
			expansion.Split = syntax.OptOn
			return expansion, text[end:]
		}
	case *syntax.ParamExp:
		if index, after, ok := cutIndex(text); ok && first.Short && b.likelyZsh() {
			return &syntax.ParamExp{Param: first.Param, Index: &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: index}}}}, after
		}
		modifiers, rest := cutModifiers(text)
		if !first.Short || modifiers == nil {
			return nil, ""
		}
		// $image:latest is bash's more often than not.
		if endsName := rest == "" || !isNameByte(rest[0]); endsName && b.likelyZsh() || b.asZsh() {
			return &syntax.ParamExp{Param: first.Param, Modifiers: modifiers}, rest
		}
	}
	return nil, ""
}

func cutModifiers(text string) (modifiers []*syntax.Lit, rest string) {
	for len(text) > 1 && text[0] == ':' && strings.IndexByte(followedModifiers, text[1]) >= 0 {
		modifiers, text = append(modifiers, &syntax.Lit{Value: text[1:2]}), text[2:]
	}
	return modifiers, text
}

// withModifiers returns ${file:h} as zsh reads it. To bash, that is a slice from the variable h.
func (b *builder) withModifiers(p *syntax.ParamExp) *syntax.ParamExp {
	if p.Slice == nil {
		return p
	}
	var text string
	for _, bound := range [...]syntax.ArithmExpr{p.Slice.Offset, p.Slice.Length} {
		if w, ok := bound.(*syntax.Word); ok {
			text += ":" + w.Lit()
		} else if bound != nil {
			return p
		}
	}
	modifiers, rest := cutModifiers(text)
	if modifiers == nil || rest != "" {
		return p
	}
	if isSlice := b.find(b.state, modifiers[0].Value) != nil && b.frame.dialect != zsh; isSlice || !b.likelyZsh() {
		return p
	}
	modified := *p
	modified.Slice, modified.Modifiers = nil, modifiers
	return &modified
}

// modified applies zsh's modifiers, if they are all followed.
func (x *expander) modified(items []string, modifiers []*syntax.Lit) (result []string, ok bool) {
	result = slices.Clone(items)
	for _, modifier := range modifiers {
		for i, raw := range result {
			if result[i], ok = x.modify(raw, modifier.Value); !ok {
				return nil, false
			}
		}
	}
	return result, true
}

func (x *expander) modify(raw, modifier string) (result string, ok bool) {
	trimmed := strings.TrimRight(raw, "/")
	slash := strings.LastIndexByte(trimmed, '/')
	if word.HasHole(trimmed[slash+1:]) {
		return "", false
	}
	if !word.IsPlain(raw) {
		x.host.CutFileNames()
	}
	stem, extension := raw, path.Ext(raw)
	switch stem = strings.TrimSuffix(stem, extension); modifier {
	case "h":
		if dir := strings.TrimRight(trimmed[:slash+1], "/"); dir != "" {
			return dir, true
		}
		return path.Dir(raw[:min(1, len(raw))]), true // "/" or "."
	case "t":
		return trimmed[slash+1:], true
	case "r":
		return stem, true
	case "e":
		return strings.TrimPrefix(extension, "."), true
	case "l":
		return strings.ToLower(raw), true
	case "u":
		return strings.ToUpper(raw), true
	case "a", "A", "P":
		return path.Clean(word.Under(x.Holes.Word(x.state.dirs[0]), x.Holes.Word(raw)).Raw()), raw != ""
	}
	return "", false
}

// zshValue adds an unquoted value as zsh does, which splits and globs it only on request. It reports false for one that bash's way covers.
func (b *builder) zshValue(p *syntax.ParamExp, items []string) bool {
	asksForMore := p.Split == syntax.OptOn || p.GlobSubst == syntax.OptOn
	if asksForMore || slices.ContainsFunc(items, func(item string) bool { return !word.IsPlain(item) }) {
		return false
	}
	for i, item := range items {
		if i > 0 {
			b.endField()
		}
		if item != "" {
			b.write(item)
		}
	}
	return true
}

// forcedRedirections returns a statement in which >! and >>! are zsh's, or nil if it has none.
// bash writes to a file whose name starts with the mark.
func forcedRedirections(stmt *syntax.Stmt) *syntax.Stmt {
	var forced *syntax.Stmt
	for i, redirect := range stmt.Redirs {
		mark, isLit := redirect.Word.Parts[0].(*syntax.Lit)
		writes := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.DplOut}, redirect.Op)
		if !isLit || !writes || !strings.HasPrefix(mark.Value, "!") {
			continue
		}
		if forced == nil {
			forced = new(*stmt)
			forced.Redirs = slices.Clone(stmt.Redirs)
		}
		target := &syntax.Word{Parts: redirect.Word.Parts[1:]}
		if mark.Value != "!" {
			target.Parts = slices.Concat([]syntax.WordPart{&syntax.Lit{Value: mark.Value[1:]}}, target.Parts)
		}
		if len(target.Parts) == 0 {
			if target = takeWordAfter(forced, redirect.End()); target == nil {
				return nil
			}
		}
		forced.Redirs[i] = &syntax.Redirect{OpPos: redirect.OpPos, Op: redirect.Op, N: redirect.N, Word: target}
	}
	return forced
}

// takeWordAfter removes from a simple command the first of its words after a position.
func takeWordAfter(stmt *syntax.Stmt, after syntax.Pos) *syntax.Word {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	at := slices.IndexFunc(call.Args, func(arg *syntax.Word) bool { return arg.Pos().After(after) })
	if at < 0 {
		return nil
	}
	if stmt.Cmd = nil; len(call.Args) > 1 || len(call.Assigns) > 0 {
		stmt.Cmd = &syntax.CallExpr{Assigns: call.Assigns, Args: slices.Concat(call.Args[:at], call.Args[at+1:])}
	}
	return call.Args[at]
}

// mendZsh rewrites one piece of zsh that the parser lacks, at the offset of its error: "&;", ">!" after
// a compound command, and the short loop "for name (words) command".
func mendZsh(text string, at int) (mended string, ok bool) {
	before, rest := text[:at], text[at:]
	switch last := strings.TrimRight(before, " \t"); {
	case strings.HasPrefix(rest, ";") && strings.HasSuffix(strings.TrimRight(last, "!|"), "&"): // &! and &| also disown the job
		return before + " " + rest[1:], true
	case strings.HasSuffix(last, ">!"):
		return strings.TrimSuffix(last, "!") + " " + rest, true
	}
	head, rest, isShort := strings.Cut(rest, "(")
	fields := strings.Fields(head)
	if !isShort || len(fields) != 2 || fields[0] != "for" {
		return "", false
	}
	end := closingParenthesis(rest)
	if end < 0 {
		return "", false
	}
	loop, body := before+head+" in "+rest[:end]+"; ", strings.TrimLeft(rest[end+1:], " \t\n;")
	if strings.HasPrefix(body, "do ") || strings.HasPrefix(body, "do\n") {
		return loop + body, true
	}
	stmts, _ := parseAs(syntax.LangZsh, body) // what follows the first statement may be the end of an outer one
	if len(stmts) == 0 || stmts[0].Cmd == nil {
		return "", false
	}
	length := int(stmts[0].End().Offset())
	return loop + "do " + body[:length] + "\ndone\n" + body[length:], true
}

// closingParenthesis returns the index of the parenthesis that closes one just before text, or -1.
func closingParenthesis(text string) int {
	depth := 1
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// cutIndex takes a number in brackets off the start of text.
func cutIndex(text string) (index, rest string, ok bool) {
	inside, opens := strings.CutPrefix(text, "[")
	index, rest, closes := strings.Cut(inside, "]")
	_, isInteger := parseInteger(index)
	return index, rest, opens && closes && isInteger
}
