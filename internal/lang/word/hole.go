package word

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/lang/pick"
)

// Origin says where the text of a hole would come from.
type Origin uint8

// The origins, from the most to the least ordinary.
const (
	Number   Origin = iota // arithmetic, $$, $RANDOM
	Output                 // what an installed program prints of its own accord
	Paths                  // file names that a search finds: see Hole.Roots
	Variable               // an environment variable: see Hole.Name
	File                   // the content of the file Hole.Path
	Computed               // text that was decoded, filtered or read in a way that we do not follow
	Network                // downloaded text, or anything computed from it
)

// AllVariables is the Name of a hole that stands for the whole environment.
const AllVariables = "*"

// Hole is text that cannot be known without running something.
type Hole struct {
	Origin Origin
	Source string // how to show it: $NAME, $(date)
	From   []Word // text that flows into this text, such as a filter's input
	Call   int    // the number of the call that prints it, from 1; or 0

	// Merged is set for a Computed hole that stands for exactly one of From, where a limit kept them from being followed apart.
	Merged bool

	// Traced is set for a Computed hole that is one line of a trace, as of set -x or curl -v. From holds that line.
	Traced bool

	Name   string // Variable
	Unset  bool   // Variable: nothing sets or checks it, so it is probably empty
	Secret bool   // Variable: a file has set it to what looks like a credential

	// Guarded is set for a Variable that nothing sets, but that the command checks before it is used.
	Guarded bool

	Path Word // File: absolute where the folder is known

	Roots  []Word       // Paths: as spelled, relative to Path
	Filter *pick.Filter // Paths
}

// Table holds the holes of one analysis.
type Table struct{ holes []*Hole }

const maxHoles = utf8.MaxRune - firstHole - 2

// Full reports whether no further hole can be told from the others.
func (t *Table) Full() bool { return len(t.holes) >= maxHoles }

// New returns a word that is one new hole.
func (t *Table) New(hole Hole) Word {
	if t.Full() {
		return t.Word(string(rune(firstHole + maxHoles)))
	}
	t.holes = append(t.holes, &hole)
	return t.Word(string(firstHole + rune(len(t.holes)-1)))
}

// Derive returns a hole for text that is made from other text. It is at least as doubtful as
// origin, and counts as downloaded if any of the inputs is.
func (t *Table) Derive(origin Origin, source string, from ...Word) Word {
	for _, input := range from {
		if input.Has(Network) {
			origin = Network
		}
	}
	return t.New(Hole{Origin: origin, Source: source, From: from})
}

func (t *Table) hole(r rune) *Hole {
	if index := int(r - firstHole); t != nil && index < len(t.holes) {
		return t.holes[index]
	}
	return &Hole{Origin: Computed, Source: "..."}
}

// Word returns the word for raw text whose holes are in t.
func (t *Table) Word(raw string) Word {
	return Word{Text: Tame(raw), raw: raw, table: t}
}

// Alike reports whether two raw texts differ at most in holes that were written the same way.
func (t *Table) Alike(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for a != b {
		at := holeIndex(a)
		if at < 0 || a[:at] != b[:at] {
			return false
		}
		x, size := utf8.DecodeRuneInString(a[at:])
		y, _ := utf8.DecodeRuneInString(b[at:])
		if y < firstHole || !t.hole(x).alike(t.hole(y)) {
			return false
		}
		a, b = a[at+size:], b[at+size:]
	}
	return true
}

func (h *Hole) alike(other *Hole) bool {
	if h == other {
		return true
	}
	if h.Merged || other.Merged {
		return slices.Equal(h.From, other.From)
	}
	sameText := h.Origin == other.Origin && h.Source == other.Source && h.Path.raw == other.Path.raw
	sameChecks := h.Unset == other.Unset && h.Guarded == other.Guarded
	return sameText && sameChecks && h.Filter == nil // filters cannot be compared
}

// Tame turns the live wildcards of raw text into plain characters.
func Tame(raw string) string {
	if IsPlain(raw) {
		return raw
	}
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(raw, Star, "*"), Any, "?"), Class, "[")
}
