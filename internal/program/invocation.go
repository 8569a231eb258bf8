package program

import (
	"iter"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// Invocation is a command line, read with its program's grammar.
type Invocation struct {
	Name string      // the program's usual name, without its folder
	Args []word.Word // the whole line, as it would be passed

	Specs    []*Spec  // the program's grammar and then each subcommand's; empty for an unknown program
	Subs     []string // the subcommands, by their usual names
	Options  []Option
	Globals  []Option // the options before the subcommand, for a program of style OwnOptions
	Operands []word.Word

	// DashDash is the number of operands before a "--", or -1 without one.
	DashDash int

	// afterUnlisted holds the operands that could be the value of an unlisted option.
	afterUnlisted []int
	doubts        []doubt // the same words, and subcommands in such a place
}

// doubt is a word that could be the value of the unlisted option before it.
type doubt struct {
	arg             int  // its index in Args
	hidesSubcommand bool // it was taken for a subcommand, and another one follows
}

// Option is one option as it was given.
type Option struct {
	Spelled  string // "-r", also when it stood in "-rf"
	Value    word.Word
	Second   word.Word // of an option that takes two words
	HasValue bool
	Role     Role

	entry string // from the grammar; "" if it is not listed there
	word  string // the whole word, for an unlisted option that may be no bundle

	beforeFalse bool // the next word is "false", which some parsers take for a switch's value
}

// Listed reports whether the grammar knows the option.
func (o Option) Listed() bool { return o.entry != "" }

// NeedsValue reports whether the option is always followed by a value.
func (o Option) NeedsValue() bool {
	return strings.Contains(o.entry, "=") && !strings.Contains(o.entry, "=?")
}

// Changes reports whether the grammar marks the option as doing more than reading.
func (o Option) Changes() bool { return strings.HasSuffix(o.entry, "!") }

// IsAbbreviated reports whether a listed option was recognised by a prefix of its name.
func (o Option) IsAbbreviated() bool { return o.Listed() && findName(o.entry, o.Spelled) == "" }

// OnlyOf reports whether every option is among the space-separated names.
func OnlyOf(options []Option, names string) bool {
	return !slices.ContainsFunc(options, func(o Option) bool { return !o.Is(names) })
}

// Is reports whether one of the option's spellings is among the space-separated names.
func (o Option) Is(names string) bool {
	for name := range strings.SplitSeq(names, " ") {
		if name == o.Spelled || name == o.word && name != "" || findName(o.entry, name) != "" {
			return true
		}
	}
	return false
}

// Spellings yields the ways to write the option.
func (o Option) Spellings() iter.Seq[string] {
	names, _, _ := strings.Cut(strings.TrimSuffix(o.entry, "!"), "=")
	return strings.FieldsSeq(o.Spelled + " " + strings.ReplaceAll(names, "|", " "))
}

// Has reports whether any of the space-separated options is given, in any of its spellings.
// --option=false does not count.
func (inv *Invocation) Has(names string) bool {
	last := inv.last(names)
	return last != nil && (!last.HasValue || last.NeedsValue() || last.Value.Text != "false")
}

// HasUnless reports whether a switch is given, and its opposite does not follow it.
// For a switch that makes a call harmless use [Invocation.IsOn], which takes a doubtful one for off.
func (inv *Invocation) HasUnless(names, opposite string) bool {
	return inv.Has(names) && inv.last(names+" "+opposite).Is(names)
}

// Value returns the last value given to any of the space-separated options.
func (inv *Invocation) Value(names string) (value word.Word, ok bool) {
	if last := inv.last(names); last != nil {
		return last.Value, last.HasValue
	}
	return word.Word{}, false
}

// Values returns every value given to any of the space-separated options.
func (inv *Invocation) Values(names string) []word.Word { return valuesOf(inv.Options, names) }

// GlobalValues is Values for the options in Globals.
func (inv *Invocation) GlobalValues(names string) []word.Word { return valuesOf(inv.Globals, names) }

func valuesOf(options []Option, names string) (values []word.Word) {
	for _, option := range options {
		if option.HasValue && option.Is(names) {
			values = append(values, option.Value)
		}
	}
	return values
}

func (inv *Invocation) last(names string) *Option {
	for i := len(inv.Options) - 1; i >= 0 && names != ""; i-- {
		if inv.Options[i].Is(names) {
			return &inv.Options[i]
		}
	}
	return nil
}

// Spec returns the grammar of the innermost subcommand, or an empty one for an unknown program.
func (inv *Invocation) Spec() *Spec {
	if len(inv.Specs) == 0 {
		return &unknownProgram
	}
	return inv.Specs[len(inv.Specs)-1]
}

var unknownProgram Spec

// Sub returns the subcommands joined by spaces: "stash drop".
func (inv *Invocation) Sub() string { return strings.Join(inv.Subs, " ") }

// Operand returns the operand at an index, or the empty word.
func (inv *Invocation) Operand(index int) word.Word {
	if index < 0 || index >= len(inv.Operands) {
		return word.Word{}
	}
	return inv.Operands[index]
}

// Words returns the subcommands and then the operands.
func (inv *Invocation) Words() []word.Word {
	words := make([]word.Word, 0, len(inv.Subs)+len(inv.Operands))
	for _, sub := range inv.Subs {
		words = append(words, word.Plain(sub))
	}
	return append(words, inv.Operands...)
}

// StartsWith reports whether the subcommands and operands begin with a command such as "db push".
// Its words may hold wildcards. A word that could be the value of an unlisted option may stand between them.
func (inv *Invocation) StartsWith(command string) bool {
	wanted := strings.Fields(command)
	for i, w := range inv.Words() {
		if len(wanted) > 0 && word.Match(word.Wild(wanted[0]), w.Text) {
			wanted = wanted[1:]
		} else if !inv.MayBeValue(i - len(inv.Subs)) {
			break
		}
	}
	return len(wanted) == 0
}

// MayBeValue reports whether an operand follows an option that the grammar
// does not list, and so could be that option's value.
func (inv *Invocation) MayBeValue(operand int) bool {
	_, found := slices.BinarySearch(inv.afterUnlisted, operand)
	return found
}

// AsksForHelp reports whether --help is given. Nearly every program then does nothing else.
func (inv *Invocation) AsksForHelp() bool {
	isHelp := func(o Option) bool { return (o.Spelled == "--help" || o.Spelled == "-help") && !o.isSwitchedOff() }
	return slices.ContainsFunc(inv.Options, isHelp) || slices.ContainsFunc(inv.Globals, isHelp)
}

// String shows the command line, quoted where a word has spaces.
func (inv *Invocation) String() string {
	shown := make([]string, len(inv.Args))
	for i, arg := range inv.Args {
		if shown[i] = arg.String(); arg.Text == "" || strings.ContainsAny(arg.Text, " \t\n;&|") {
			shown[i] = "'" + strings.ReplaceAll(shown[i], "'", `'\''`) + "'"
		}
	}
	return strings.Join(shown, " ")
}

// IsLocalScript reports whether the program is started by its path and has no grammar, as ./deploy.sh.
func (inv *Invocation) IsLocalScript() bool {
	return strings.Contains(inv.Args[0].Text, "/") && len(inv.Specs) == 0
}
