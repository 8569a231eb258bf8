package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxBraces   = 1000 // opening braces in one word
	maxSequence = 200  // a longer {1..n} becomes one unknown number
)

// braces returns the parts of each word that w's brace expansion gives.
func (x *expander) braces(w *syntax.Word) [][]syntax.WordPart {
	opening := 0
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opening += strings.Count(lit.Value, "{")
		}
	}
	if opening > maxBraces {
		x.Exhaust(&x.frame.Scope, fmt.Sprintf("a word has more than the limit of %d braces", maxBraces))
		return nil
	}
	split := *w // SplitBraces rewrites its argument, and a loop comes here again
	if opening == 0 || !syntax.SplitBraces(&split) {
		return [][]syntax.WordPart{w.Parts}
	}
	return x.product(split.Parts)
}

func (x *expander) product(parts []syntax.WordPart) [][]syntax.WordPart {
	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		endings := [][]syntax.WordPart{{part}}
		if brace, ok := part.(*syntax.BraceExp); ok {
			endings = x.alternatives(brace)
		}
		if len(words)*len(endings) > MaxWords {
			x.Exhaust(&x.frame.Scope, fmt.Sprintf("braces expand to more than the limit of %d words", MaxWords))
		}
		var longer [][]syntax.WordPart
		for _, start := range words {
			for _, ending := range endings {
				if !x.Spend(&x.frame.Scope, 128+16*(len(start)+len(ending))) {
					return nil
				}
				longer = append(longer, x.joinParts(start, ending))
			}
		}
		words = longer
	}
	return words
}

// joinParts fuses literals at the seam, so that {~,a}/b has its tilde prefix in one piece.
func (x *expander) joinParts(start, ending []syntax.WordPart) []syntax.WordPart {
	if len(start) > 0 && len(ending) > 0 {
		left, leftIsLit := start[len(start)-1].(*syntax.Lit)
		right, rightIsLit := ending[0].(*syntax.Lit)
		if leftIsLit && rightIsLit && x.Spend(&x.frame.Scope, len(left.Value)+len(right.Value)) {
			return slices.Concat(start[:len(start)-1], []syntax.WordPart{&syntax.Lit{Value: left.Value + right.Value}}, ending[1:])
		}
	}
	return slices.Concat(start, ending)
}

func (x *expander) alternatives(brace *syntax.BraceExp) (words [][]syntax.WordPart) {
	if !brace.Sequence {
		for _, element := range brace.Elems {
			words = append(words, x.product(element.Parts)...)
		}
		return words
	}
	for _, text := range x.sequence(brace) {
		words = append(words, []syntax.WordPart{&syntax.Lit{Value: text}})
	}
	return words
}

func (x *expander) sequence(brace *syntax.BraceExp) (items []string) {
	first, last := brace.Elems[0].Lit(), brace.Elems[1].Lit()
	from, fromErr := strconv.ParseInt(first, 10, 32)
	to, toErr := strconv.ParseInt(last, 10, 32)
	letters := fromErr != nil && toErr != nil && len(first) == 1 && len(last) == 1
	if letters {
		from, to = int64(first[0]), int64(last[0])
	}
	step := int64(1)
	if len(brace.Elems) > 2 {
		step, _ = strconv.ParseInt(brace.Elems[2].Lit(), 10, 32)
		step = max(step, -step, 1)
	}
	count := max(to-from, from-to)/step + 1
	if count > maxSequence {
		return []string{x.number("{" + first + ".." + last + "}")}
	}
	if to < from {
		step = -step
	}
	width := 0
	if padded := func(end string) bool { return len(end) > 1 && strings.TrimPrefix(end, "-")[0] == '0' }; padded(first) || padded(last) {
		width = max(len(first), len(last))
	}
	for i := range count {
		if letters {
			items = append(items, string(rune(from+i*step)))
		} else {
			items = append(items, fmt.Sprintf("%0*d", width, from+i*step))
		}
	}
	return items
}
