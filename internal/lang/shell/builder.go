package shell

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
)

type quoting uint8

const (
	unquoted quoting = iota
	inQuotes
	inHeredoc
	inOperand // the unquoted word of ${name:-word}, which is split like a value
)

func (q quoting) protects() bool { return q == inQuotes || q == inHeredoc }

// builder collects the fields that words expand to.
type builder struct {
	*expander
	splits, globs bool
	onlyPrints    bool // the words are echo's, so it does not matter where they are split

	done        []word.Word
	current     strings.Builder
	started     bool // the field exists even if it is empty
	mayBeMany   bool
	afterBlanks bool // white space has just ended a field
}

func (b *builder) write(raw string) {
	if b.current.Len()+len(raw) > b.budget.source+maxGrowth {
		b.Exhaust(&b.frame.Scope, fmt.Sprintf("a word outgrows the command by more than the limit of %d MB", maxGrowth>>20))
	}
	if b.Spend(&b.frame.Scope, 2*len(raw)) { // the builder keeps room to grow
		b.current.WriteString(raw)
	}
	b.started, b.afterBlanks = true, false
}

func (b *builder) endField() {
	if b.started && b.Spend(&b.frame.Scope, 128) {
		raw := b.current.String()
		if !strings.Contains(raw, "]") {
			raw = strings.ReplaceAll(raw, word.Class, "[")
		}
		field := b.Holes.Word(raw)
		field.Splits = b.mayBeMany
		b.done = append(b.done, field)
	}
	b.current.Reset()
	b.started, b.mayBeMany, b.afterBlanks = false, false, false
}

func (b *builder) word(parts []syntax.WordPart) {
	b.parts(b.tilde(parts), unquoted)
}

func (b *builder) parts(parts []syntax.WordPart, quotes quoting) {
	if !b.Enter(&b.frame.Scope) {
		return
	}
	defer b.Leave()
	b.budget.count(&b.frame.Scope, -1) // a word counts towards the depth alone
	parts = b.zshParts(parts)
	for i, part := range parts {
		if i+1 < len(parts) {
			b.zshSyntax(parts[i:])
		}
		switch part := part.(type) {
		case *syntax.Lit:
			b.literal(part.Value, quotes)
		case *syntax.SglQuoted:
			b.singleQuoted(part, quotes)
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				b.write("")
			}
			b.parts(part.Parts, inQuotes)
		case *syntax.ParamExp:
			b.parameter(part, quotes)
		case *syntax.CmdSubst:
			output := b.substitute(part, part.Stmts, b.frame)
			b.value(strings.TrimRight(strings.ReplaceAll(output, "\x00", ""), "\n"), quotes)
		case *syntax.ArithmExp:
			b.value(b.calculate(part.X), quotes)
		case *syntax.ProcSubst:
			b.write(b.processSubstitution(part))
		case *syntax.ExtGlob:
			b.inspectParentheses(part.Pattern.Value)
			b.write(word.Star)
		default:
			b.write(b.Holes.Derive(word.Computed, "...").Raw())
		}
	}
}

func (b *builder) singleQuoted(part *syntax.SglQuoted, quotes quoting) {
	switch {
	case part.Dollar:
		text, _, _ := strings.Cut(word.Unescape(part.Value, word.ANSIC), "\x00")
		b.write(text)
	case quotes.protects():
		// Inside "${name:-'...'}" the quotes are plain characters, and protect nothing.
		b.expandAgain(part.Value)
		b.write("'" + part.Value + "'")
	default:
		b.write(part.Value)
	}
}

func (b *builder) literal(text string, quotes quoting) {
	if quotes == unquoted && b.globs && strings.HasSuffix(text, ")") {
		text = b.globQualifiers(text)
	}
	for text != "" {
		plain, rest, escaped := strings.Cut(text, `\`)
		switch {
		case plain == "":
		case quotes == inOperand:
			b.value(plain, unquoted)
		case quotes == unquoted && b.globs:
			b.write(word.Wild(plain))
		default:
			b.write(plain)
		}
		switch {
		case !escaped:
		case rest == "" || rest[0] >= 0x80:
			if quotes.protects() || rest == "" {
				b.write(`\`)
			}
		case rest[0] == '\n':
			rest = rest[1:]
		case !quotes.protects() || strings.IndexByte("$`\\", rest[0]) >= 0 || rest[0] == '"' && quotes == inQuotes:
			b.write(rest[:1])
			rest = rest[1:]
		default:
			b.write(`\`)
		}
		text = rest
	}
}

// value adds the result of an expansion, which the shell splits and globs unless it is quoted.
func (b *builder) value(raw string, quotes quoting) {
	wild := func(raw string) string {
		if b.globs && strings.ContainsAny(raw, "*?[") {
			return word.Wild(strings.ReplaceAll(raw, `\`, `\\`))
		}
		return raw
	}
	switch {
	case quotes.protects():
		b.write(raw)
		return
	case !b.splits:
		b.write(wild(raw))
		return
	}
	separators := b.separators()
	for raw != "" && !b.budget.Spent {
		end := strings.IndexAny(raw, separators)
		if end < 0 {
			end = len(raw)
		}
		if end > 0 {
			b.write(wild(raw[:end]))
			b.mayBeMany = b.mayBeMany || word.HasHole(raw[:end])
		}
		if end == len(raw) {
			break
		}
		blank := strings.IndexByte(" \t\n", raw[end]) >= 0
		afterBlanks := blank && (b.started || b.afterBlanks)
		b.started = b.started || !blank && !b.afterBlanks
		b.endField()
		b.afterBlanks, raw = afterBlanks, raw[end+1:]
	}
}

func (x *expander) separators() string {
	if ifs := x.variable("IFS"); ifs.kind == isSet && !word.HasHole(ifs.first()) {
		return ifs.first()
	}
	return " \t\n"
}
