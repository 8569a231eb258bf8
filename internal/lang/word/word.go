// Package word represents a shell word that may be only partly known.
//
// A word is exact text, or known pieces around holes. Inside its raw form, each hole and each
// wildcard that the shell would expand is one rune from Unicode's last private plane. So raw text
// can be cut, joined, and parsed as code again, and the holes stay in their places. Text from
// outside passes through [Clean], so that it cannot forge one.
package word

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Live wildcards in raw text. A quoted *, ? or [ stays itself.
const (
	Star  = "\U00100000"
	Any   = "\U00100001"
	Class = "\U00100002" // the opening bracket
)

const (
	markerByte = 0xF4 // starts every marker, and nothing else in clean text
	starRune   = '\U00100000'
	anyRune    = '\U00100001'
	classRune  = '\U00100002'
	firstHole  = '\U00100010'
)

// Word is one argument, path or stream of text. The zero value is the empty word.
type Word struct {
	// Text is the word with its wildcards as plain characters. Each hole is a rune that equals
	// nothing real, so comparing Text with a constant is always safe. Print String instead.
	Text string

	// Splits is set when a hole may stand for no word or for several.
	Splits bool

	raw   string
	table *Table
}

// NoFile stands in for the items of an empty list, so that the code which would take them is still seen.
const NoFile = "(no file)"

// Plain returns a word that is exactly text.
func Plain(text string) Word {
	text = Clean(text)
	return Word{Text: text, raw: text}
}

// Clean replaces whatever in text could be taken for a marker.
func Clean(text string) string {
	if IsPlain(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r >= starRune {
			return utf8.RuneError
		}
		return r
	}, text)
}

// IsPlain reports whether raw text has neither a hole nor a live wildcard.
func IsPlain(raw string) bool { return strings.IndexByte(raw, markerByte) < 0 }

// HasHole reports whether raw text, or a piece of a word's Text, has a hole.
func HasHole(raw string) bool { return holeIndex(raw) >= 0 }

func holeIndex(raw string) int {
	for from := 0; ; from++ {
		at := strings.IndexByte(raw[from:], markerByte)
		if at < 0 {
			return -1
		}
		from += at
		if r, _ := utf8.DecodeRuneInString(raw[from:]); r >= firstHole {
			return from
		}
	}
}

// Raw returns the text with its markers.
func (w Word) Raw() string { return w.raw }

// With returns the word for raw, which is built from w's Text or Raw and clean text.
func (w Word) With(raw string) Word { return w.table.Word(raw) }

// Known reports whether the word has no hole. It may still be a glob.
func (w Word) Known() bool { return IsPlain(w.Text) }

// OnlyNumbers reports whether the word is known, apart from numbers. It may still be a glob.
func (w Word) OnlyNumbers() bool {
	for hole := range w.Holes() {
		if hole.Origin != Number {
			return false
		}
	}
	return true
}

// IsGlob reports whether the word stands for the file names that match it.
func (w Word) IsGlob() bool { return len(w.raw) != len(w.Text) }

// Prefix returns the known text before the first hole.
func (w Word) Prefix() string {
	if at := holeIndex(w.Text); at >= 0 {
		return w.Text[:at]
	}
	return w.Text
}

// Holes yields the word's holes in order.
func (w Word) Holes() iter.Seq[*Hole] {
	return func(yield func(*Hole) bool) {
		for rest := w.Text; ; {
			at := holeIndex(rest)
			if at < 0 {
				return
			}
			r, size := utf8.DecodeRuneInString(rest[at:])
			if !yield(w.table.hole(r)) {
				return
			}
			rest = rest[at+size:]
		}
	}
}

// Leading returns the hole that the word starts with, or nil.
func (w Word) Leading() *Hole {
	if r, _ := utf8.DecodeRuneInString(w.Text); r >= firstHole {
		return w.table.hole(r)
	}
	return nil
}

// Hole returns the hole that makes up the whole word, or nil.
func (w Word) Hole() *Hole {
	if len(w.Text) != utf8.UTFMax {
		return nil
	}
	return w.Leading()
}

// Sources yields the word's holes, and in turn those of the text that flowed into them.
func (w Word) Sources() iter.Seq[*Hole] {
	return func(yield func(*Hole) bool) {
		if w.Known() {
			return
		}
		seen := map[*Hole]bool{}
		for pending := []Word{w}; len(pending) > 0; pending = pending[1:] {
			for hole := range pending[0].Holes() {
				if seen[hole] {
					continue
				}
				seen[hole] = true
				if !yield(hole) {
					return
				}
				pending = append(pending, hole.From...)
			}
		}
	}
}

// Has reports whether one of the word's own holes has that origin.
func (w Word) Has(origin Origin) bool {
	for hole := range w.Holes() {
		if hole.Origin == origin {
			return true
		}
	}
	return false
}

// Fill returns the word with each hole replaced by the raw text that fill returns.
func (w Word) Fill(fill func(*Hole) string) Word {
	if w.Known() {
		return w
	}
	var out strings.Builder
	for _, r := range w.raw {
		if r >= firstHole {
			out.WriteString(fill(w.table.hole(r)))
		} else {
			out.WriteRune(r)
		}
	}
	return w.With(out.String())
}

// CouldBe reports whether the word could turn out to be text, through its holes or wildcards.
func (w Word) CouldBe(text string) bool {
	return w.Text == text || Match(w.Fill(func(*Hole) string { return Star }).raw, text)
}

// String shows each hole the way it was written.
func (w Word) String() string { return w.Fill(func(h *Hole) string { return h.Source }).Text }

// Join concatenates words with the clean text sep between them.
func Join(words []Word, sep string) Word {
	if len(words) == 1 {
		return words[0]
	}
	var table *Table
	raws := make([]string, len(words))
	for i, w := range words {
		raws[i] = w.raw
		if w.table != nil {
			table = w.table
		}
	}
	return table.Word(strings.Join(raws, sep))
}

// Under returns path as seen from dir. It keeps ".." and a final slash, whose meaning depends on
// symlinks. A path that starts with a hole may be absolute, and is left alone.
func Under(dir, path Word) Word {
	if strings.HasPrefix(path.Text, "/") || path.Leading() != nil {
		return path
	}
	return Join([]Word{dir.With(strings.TrimSuffix(dir.raw, "/")), path}, "/")
}

// Base returns the last element of a path.
func (w Word) Base() Word {
	raw := strings.TrimRight(w.raw, "/")
	return w.With(raw[strings.LastIndexByte(raw, '/')+1:])
}
