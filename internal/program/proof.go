package program

import (
	"slices"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Proof holds the conditions on a grammar's ReadOnly. A read-only form is approved without a prompt,
// so the zero value claims: with known words and the listed options that have no mark, the program
// writes nothing, runs nothing that it does not report, reaches no host and shows only the files that it reports.
type Proof struct {
	Words   Words  // which words beyond known ones leave that true
	Aliases string // the other spellings of its name that are the same program; the rest only resemble it
	Doubt   Doubt  // what always stands against it

	// Check says what stands against one call. A program whose Refine works out
	// that a call only reads needs one, so that a guess is never taken for a proof.
	Check func(*Invocation) Doubt
}

// Words says how far a program's harmlessness depends on its words.
type Words uint8

// The degrees, from the most to the least dependent.
const (
	KnownWords Words = iota // each word must be known, and no wildcard may match
	ManyFiles               // it treats any number of operands alike, so a wildcard may stand for them
	AnyFiles                // also, no option writes or runs anything, so the names that a search finds will do
	AnyText                 // its Check judges all words, known or not, and its options
	AnyWords                // no word could make it harmful
)

// Doubt is what keeps a call from being proven harmless. A graver one compares greater.
type Doubt uint8

// The doubts.
const (
	NoDoubt     Doubt = iota
	ShowsSecret       // its output may hold a credential
	ReachesHost       // it may contact a host that the command or the repository chooses
	MayChange         // it may write, or run code that is not reported
)

// unless returns the doubt, or NoDoubt if isHarmless.
func (d Doubt) unless(isHarmless bool) Doubt {
	if isHarmless {
		return NoDoubt
	}
	return d
}

// Tolerates returns which words the program stays harmless with.
func (inv *Invocation) Tolerates() Words {
	if len(inv.Specs) == 0 {
		return KnownWords
	}
	return inv.Specs[0].Proof.Words
}

// Doubt returns what stands against a call whose Effect is ReadOnly. It takes its unknown words as they are parsed.
func (inv *Invocation) Doubt() Doubt {
	if len(inv.Specs) == 0 {
		return MayChange
	}
	own, spelled := inv.Specs[0].Proof, inv.Args[0].Base().Text
	if spelled != inv.Name && !utils.HasField(own.Aliases, spelled) {
		return MayChange
	}
	if inv.Spec().Effect != ReadOnly && own.Check == nil {
		return MayChange
	}
	// find's own Check passes over the words of -exec.
	if own.Words < AnyText && inv.Name != "find" && !hasListedOptions(inv) {
		return MayChange
	}
	var doubt Doubt
	for _, spec := range inv.Specs {
		if doubt = max(doubt, spec.Proof.Doubt); spec.Proof.Check != nil {
			doubt = max(doubt, spec.Proof.Check(inv))
		}
	}
	return doubt
}

// hasListedOptions also refuses abbreviations, which the real program may complete differently.
func hasListedOptions(inv *Invocation) bool {
	return !slices.ContainsFunc(slices.Concat(inv.Globals, inv.Options), func(option Option) bool {
		changes := option.Changes() || option.Role.Changes()
		return !option.Listed() || option.IsAbbreviated() || changes || inv.valueMayBeOption(option)
	})
}

// valueMayBeOption reports whether an option's value would be an option itself, in a version of the program where that one takes no value.
func (inv *Invocation) valueMayBeOption(option Option) bool {
	value := option.Value.Text
	if len(value) < 2 || value[0] != '-' || option.Is("--regexp") {
		return false
	}
	isNegativeNumber := '0' <= value[1] && value[1] <= '9'
	return !isNegativeNumber && slices.Contains(inv.Args, option.Value)
}
