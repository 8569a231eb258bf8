// Package secrets finds credentials in text.
//
// One pass looks for keywords, and a format is checked only where its keyword stands. Lines with
// escapes and runs of base64 are decoded and scanned again, so a token is found whatever surrounds it.
// Every hook links this package for [Mask], so it does no work at start-up, and its built-in rules use no regexp.
package secrets

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Level says how sure a finding is.
type Level uint8

const (
	// Likely is worth a question or a redaction, but never a denial.
	Likely Level = iota
	// Certain has a provider's format, or is a value that is known to be a secret.
	Certain
)

// Finding is one secret. Start and End are byte offsets that cover it as it is written;
// Value is the secret itself, which differs from that text when it was encoded.
type Finding struct {
	Rule       string
	Level      Level
	Start, End int
	Value      string
	Variable   string // the variable that is known to hold the value, if any
	Custom     bool   // a user's rule found it, whose id a built-in rule may have too
}

// Scanner is the built-in rules with additions and exceptions. The zero value is ready to use.
type Scanner struct {
	Known []Known
	Extra []func(text string) []Finding     // more rules, which also see decoded text
	Keep  func(text string, f Finding) bool // if set, the findings that it refuses are dropped

	eager bool // a telling name is enough, however plain its value
}

const (
	// minSecret is the length of the shortest text in which a rule can match.
	minSecret = 4
	// maxLayers is how many encodings, one inside the other, are undone.
	maxLayers = 4
	// minParallel is the size from which a text is scanned on every core.
	minParallel = 512 << 10
)

// Scan returns the secrets in text, in order and without overlaps.
func (s Scanner) Scan(text string) []Finding {
	found := s.find(text, maxLayers)
	if len(found) == 0 {
		return nil
	}
	slices.SortStableFunc(found, inOrder)
	found = withoutMarkers(text, withoutEchoes(found))
	if s.Keep != nil {
		found = slices.DeleteFunc(found, func(f Finding) bool { return !s.Keep(text, f) })
	}
	return merge(found)
}

func (s Scanner) find(text string, layers int) []Finding {
	if len(text) < minSecret {
		return nil
	}
	if len(text) >= minParallel && layers == maxLayers {
		return s.findInParallel(text)
	}
	return append(findByKeyword(text, 0, len(text), s.eager), s.findOthers(text, layers)...)
}

// findOthers finds all that has no keyword in the text as it stands.
func (s Scanner) findOthers(text string, layers int) (found []Finding) {
	for _, known := range s.Known {
		found = known.AppendAll(found, text)
	}
	if !s.eager {
		found = appendRandomOptions(found, text)
	}
	for _, extra := range s.Extra {
		found = append(found, extra(text)...)
	}
	inner := func(decoded string) []Finding { return s.find(decoded, layers-1) }
	if layers > 0 {
		found = appendEscaped(found, text, inner)
	}
	// A long run of letters and digits may be a secret, or encode one.
	literals, encodedFrom := literalSearch{text: text}, 0
	for start, end := nextRun(text, 0, minLiteral); start >= 0; start, end = nextRun(text, end, minLiteral) {
		found = literals.appendAt(found, start, end)
		if layers > 0 && end-start >= minEncoded && start >= encodedFrom {
			encodedFrom = wrappedEnd(text, start, end)
			found = appendBase64(found, text, start, encodedFrom, inner)
		}
	}
	return found
}

func (s Scanner) findInParallel(text string) []Finding {
	parts := runtime.GOMAXPROCS(0)
	results, panics := make([][]Finding, parts+1), make([]any, parts+1)
	var running sync.WaitGroup
	for i := range results {
		running.Go(func() {
			// A hook can recover only on its own goroutine, and a crash would let the secret through.
			defer func() { panics[i] = recover() }()
			if i == parts {
				results[i] = s.findOthers(text, maxLayers)
			} else {
				results[i] = findByKeyword(text, len(text)*i/parts, len(text)*(i+1)/parts, s.eager)
			}
		})
	}
	running.Wait()
	if cause := cmp.Or(panics...); cause != nil {
		panic(cause)
	}
	return slices.Concat(results...)
}

// withoutEchoes drops a generic finding that only repeats a specific one, so that
// an exception for the specific rule is enough.
func withoutEchoes(found []Finding) []Finding {
	kept, covered := found[:0], 0
	for _, f := range found {
		if f.Rule != GenericRule {
			covered = max(covered, f.End)
		} else if f.End <= covered {
			continue
		}
		kept = append(kept, f)
	}
	return kept
}

// inOrder sorts by offset, and at one offset puts the generic rule last.
func inOrder(a, b Finding) int {
	switch generic := a.Rule == GenericRule; {
	case a.Start != b.Start || generic == (b.Rule == GenericRule):
		return cmp.Compare(a.Start, b.Start)
	case generic:
		return 1
	}
	return -1
}

// merge joins overlapping findings under the name of the surest.
func merge(found []Finding) []Finding {
	merged := found[:0]
	for _, f := range found {
		if len(merged) == 0 || merged[len(merged)-1].End <= f.Start {
			merged = append(merged, f)
			continue
		}
		last := &merged[len(merged)-1]
		f.Start, f.End = last.Start, max(last.End, f.End)
		f.Variable = cmp.Or(last.Variable, f.Variable)
		if f.Level > last.Level || last.Rule == GenericRule {
			*last = f
		}
		last.End, last.Variable = f.End, f.Variable
	}
	return merged
}

// LineAt returns the bounds of the line that holds the offset, without its line break.
func LineAt(text string, offset int) (start, end int) {
	start = strings.LastIndexByte(text[:offset], '\n') + 1
	if end = strings.IndexByte(text[offset:], '\n'); end < 0 {
		return start, len(text)
	}
	return start, offset + end
}

// LevelOf returns the level for a rule that someone else wrote: one whose id says
// that it goes by names or entropy alone is never [Certain].
func LevelOf(id string) Level {
	id = strings.ToLower(id)
	if strings.Contains(id, "generic") || strings.Contains(id, "entropy") || strings.Contains(id, "keyword") {
		return Likely
	}
	return Certain
}
