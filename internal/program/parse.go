package program

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// Parse reads a command line, which must have at least its program. A program without a grammar
// is read by GNU conventions, with no option taking a value.
func Parse(args []word.Word) *Invocation {
	name := programName(args[0].Text)
	if sub, ok := strings.CutPrefix(name, "git-"); ok && gitPrograms[0].Sub(sub) != nil {
		inv := parseWith(&gitPrograms[0], "git", slices.Insert(slices.Clone(args), 1, word.Plain(sub)))
		inv.Args, inv.doubts = args, nil
		return inv
	}
	spec, usual := Lookup(name)
	inv := parseWith(spec, usual, args)
	if spec != nil && spec.Style&OnlyQueries != 0 && inv.Spec().Effect != ReadOnly {
		return parseWith(nil, strings.ToLower(name), args)
	}
	return inv
}

func parseWith(spec *Spec, name string, args []word.Word) *Invocation {
	p := parser{Invocation: &Invocation{Name: name, Args: args, DashDash: -1}, rest: args[1:]}
	if spec != nil {
		p.enter(spec)
	}
	p.parse()
	return p.Invocation
}

type parser struct {
	*Invocation
	rest  []word.Word
	style Style
}

func (p *parser) enter(spec *Spec) {
	if p.style&OwnOptions != 0 {
		p.Globals, p.Options = append(p.Globals, p.Options...), nil
	}
	p.Specs = append(p.Specs, spec)
	p.style = spec.Style | p.style&(SingleDash|Prefixes)
}

func (p *parser) next() (word.Word, bool) {
	if len(p.rest) == 0 {
		return word.Word{}, false
	}
	arg := p.rest[0]
	p.rest = p.rest[1:]
	return arg, true
}

// position returns the index in Args of the word that was read last.
func (p *parser) position() int { return len(p.Args) - len(p.rest) - 1 }

func (p *parser) parse() {
	optionsOver, afterUnlisted := false, false
	for len(p.rest) > 0 {
		arg, _ := p.next()
		switch {
		case optionsOver || len(arg.Text) < 2 || arg.Text[0] != '-':
			if !p.subcommand(arg, afterUnlisted) {
				if afterUnlisted {
					p.afterUnlisted = append(p.afterUnlisted, len(p.Operands))
					p.doubts = append(p.doubts, doubt{arg: p.position()})
				}
				role := p.Spec().role(len(p.Operands))
				optionsOver = optionsOver || p.style&OptionsFirst != 0 || role == Argv || role == Command
				p.Operands = append(p.Operands, arg)
			}
			afterUnlisted = false
		case arg.Text == "--":
			optionsOver, afterUnlisted, p.DashDash = true, false, len(p.Operands)
		default:
			p.option(arg)
			last := p.Options[len(p.Options)-1]
			afterUnlisted = !last.Listed() && !last.HasValue
		}
	}
}

// subcommand enters the subcommand that arg names. It also takes arg as the value
// of an unlisted option, when a subcommand must follow and does.
func (p *parser) subcommand(arg word.Word, afterUnlisted bool) bool {
	subs := p.Spec().Subs
	if len(subs) == 0 || len(p.Operands) > 0 || p.DashDash >= 0 && len(p.Spec().Operands) > 0 {
		return false
	}
	if sub, usual := findSpec(subs, arg.Text); sub != nil {
		if afterUnlisted && p.isSubcommandNext() {
			p.doubts = append(p.doubts, doubt{arg: p.position(), hidesSubcommand: true})
		}
		p.Subs = append(p.Subs, usual)
		p.enter(sub)
		return true
	}
	if !afterUnlisted || len(p.Spec().Operands) > 0 {
		return false
	}
	const lookAhead = 16
	if !slices.ContainsFunc(p.rest[:min(len(p.rest), lookAhead)], func(later word.Word) bool { return p.Spec().Sub(later.Text) != nil }) {
		return false
	}
	last := &p.Options[len(p.Options)-1]
	last.Value, last.HasValue = arg, true
	return true
}

// isSubcommandNext reports whether the next word that is no option names a subcommand.
func (p *parser) isSubcommandNext() bool {
	next := slices.IndexFunc(p.rest, func(w word.Word) bool { return !strings.HasPrefix(w.Text, "-") })
	return next >= 0 && p.Spec().Sub(p.rest[next].Text) != nil
}

func (s *Spec) role(operand int) Role {
	if len(s.Operands) == 0 {
		return Text
	}
	return s.Operands[min(operand, len(s.Operands)-1)]
}

func (p *parser) option(arg word.Word) {
	name, value, attached := strings.Cut(arg.Text, "=")
	long := strings.HasPrefix(name, "--")
	if long && p.style&SingleDash != 0 && p.find(name) == "" {
		name = name[1:]
	}
	if !long && p.style&SingleDash != 0 && p.find(name) == "" && p.find("-"+name) != "" {
		name = "-" + name
	}
	if long || p.style&SingleDash != 0 || len(name) > 2 && p.find(name) != "" {
		entry := p.find(name)
		if entry == "" && long && p.style&Prefixes != 0 {
			entry = p.findByPrefix(name)
		}
		p.add(Option{Spelled: name, entry: entry, Value: arg.With(value), HasValue: attached})
		return
	}
	if strings.Trim(arg.Text[1:], "0123456789") == "" && p.find("-NUM") != "" {
		p.add(Option{Spelled: "-NUM", entry: p.find("-NUM"), Value: arg.With(arg.Text[1:]), HasValue: true})
		return
	}
	first := len(p.Options)
	for letters := arg.Text[1:]; letters != ""; {
		_, size := utf8.DecodeRuneInString(letters)
		option := Option{Spelled: "-" + letters[:size]}
		if option.entry = p.find(option.Spelled); option.entry == "" {
			option.word = name
		}
		letters = letters[size:]
		if takesValue := strings.Contains(option.entry, "="); letters != "" && (takesValue || letters[0] == '=') {
			if letters != "=" { // cut -d=
				letters = strings.TrimPrefix(letters, "=")
			}
			option.Value, option.HasValue, letters = arg.With(letters), true, ""
		}
		// A long word that is no bundle must not cost an option for each of its letters.
		const maxUnlisted = 16
		repeated := slices.ContainsFunc(p.Options[first:], func(o Option) bool { return o.Spelled == option.Spelled })
		if !repeated && (option.Listed() || len(p.Options)-first < maxUnlisted) {
			p.add(option)
		}
	}
}

// add appends an option, after taking its value from the next words if it needs one.
func (p *parser) add(option Option) {
	_, kind, takesValue := strings.Cut(strings.TrimSuffix(option.entry, "!"), "=")
	kind, optional := strings.CutPrefix(kind, "?")
	if takesValue && !optional && !option.HasValue {
		option.Value, option.HasValue = p.next()
	}
	option.beforeFalse = len(option.Spelled) > 2 && len(p.rest) > 0 && strings.EqualFold(p.rest[0].Text, "false")
	if kind == "2" {
		option.Second, _ = p.next()
	}
	option.Role = Role(max(slices.Index(roleNames[:], kind), 0))
	p.Options = append(p.Options, option)
}

// grammars returns the specs whose options are valid here, innermost last.
func (p *parser) grammars() []*Spec {
	for i := len(p.Specs) - 2; i >= 0; i-- {
		if p.Specs[i].Style&OwnOptions != 0 {
			return p.Specs[i+1:]
		}
	}
	return p.Specs
}

func (p *parser) find(name string) string {
	for _, spec := range slices.Backward(p.grammars()) {
		if entry := findName(spec.Options, name); entry != "" {
			return entry
		}
	}
	return ""
}

func (p *parser) findByPrefix(prefix string) (found string) {
	for _, spec := range p.grammars() {
		for entry := range strings.FieldsSeq(spec.Options) {
			if strings.HasPrefix(entry, prefix) || strings.Contains(entry, "|"+prefix) {
				if found != "" {
					return "" // the program refuses it too
				}
				found = entry
			}
		}
	}
	return found
}
