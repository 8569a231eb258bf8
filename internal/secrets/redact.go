package secrets

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

const (
	markerStart = "[REDACTED-SECRET:"
	maxRuleID   = 100
	maxPasses   = 16
)

// Marker returns the text that stands in for a secret that the rule found.
func Marker(rule string) string {
	id := []byte(rule[:min(len(rule), maxRuleID)])
	for i, c := range id {
		if !classNamed("dotted").has(c) {
			id[i] = '-'
		}
	}
	return markerStart + string(id) + "]"
}

// Markers yields the offset and text of each marker in text.
func Markers(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for from := 0; ; {
			at := strings.Index(text[from:], markerStart)
			if at < 0 {
				return
			}
			start := from + at
			id := start + len(markerStart)
			from = classNamed("dotted").runEnd(text, id, maxRuleID)
			if from > id && strings.HasPrefix(text[from:], "]") && !yield(start, text[start:from+1]) {
				return
			}
		}
	}
}

// FirstMarker returns the first marker in text for which wanted is true, or "". It also
// recognises one that has lost its brackets, and so returns each without them.
func FirstMarker(text string, wanted func(marker string) bool) string {
	const bare = "REDACTED-SECRET:"
	refused := map[string]bool{}
	for {
		at := strings.Index(text, bare)
		if at < 0 {
			return ""
		}
		end := classNamed("dotted").runEnd(text, at+len(bare), maxRuleID)
		marker := strings.TrimRight(text[at:end], ".")
		if len(marker) > len(bare) && !refused[marker] && wanted(marker) {
			return marker
		}
		refused[marker], text = true, text[end:]
	}
}

// withoutMarkers drops what a rule found inside a marker, so that redacting twice changes nothing.
func withoutMarkers(text string, found []Finding) []Finding {
	var markers [][2]int
	for start, marker := range Markers(text) {
		markers = append(markers, [2]int{start, start + len(marker)})
	}
	return slices.DeleteFunc(found, func(f Finding) bool {
		for len(markers) > 0 && markers[0][1] <= f.Start {
			markers = markers[1:]
		}
		return len(markers) > 0 && markers[0][0] <= f.Start && f.End <= markers[0][1]
	})
}

// Redact replaces each secret with a marker that names its rule, and returns the first such rule, or "".
// The lines of the text keep their numbers.
func (s Scanner) Redact(text string) (redacted, rule string) {
	// A marker is a boundary, so it can uncover a token that was glued to the one it replaces.
	for range maxPasses {
		found := s.Scan(text)
		if len(found) == 0 {
			break
		}
		rule = cmp.Or(rule, found[0].Rule)
		text = replace(text, widened(text, found), func(f Finding, written string) string {
			return Marker(f.Rule) + strings.Repeat("\n", strings.Count(written, "\n"))
		})
	}
	return text, rule
}

// widened grows each finding over the random text that is glued to it. That is the rest of a token
// which is longer than its format, or a second token that has lost its prefix to the first.
func widened(text string, found []Finding) []Finding {
	const least = 16
	chars, floor := classNamed("url"), 0
	for i := range found {
		f, ceiling := &found[i], len(text)
		if i+1 < len(found) {
			ceiling = found[i+1].Start
		}
		if start := chars.runStart(text, f.Start, f.Start-floor); f.Start-start >= least && looksRandom(text[start:f.Start]) {
			f.Start = start
		}
		if end := chars.runEnd(text, f.End, ceiling-f.End); end-f.End >= least && looksRandom(text[f.End:end]) {
			f.End = end
		}
		floor = f.End
	}
	return found
}

func replace(text string, found []Finding, with func(f Finding, written string) string) string {
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	copied := 0
	for _, f := range found {
		out.WriteString(text[copied:f.Start])
		out.WriteString(with(f, text[f.Start:f.End]))
		copied = f.End
	}
	out.WriteString(text[copied:])
	return out.String()
}
