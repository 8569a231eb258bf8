package rulefile

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/secrets"
)

// Place says where a text comes from. Either field may be empty.
type Place struct{ Path, Commit string }

// Empty reports whether no file was loaded.
func (s *Set) Empty() bool { return len(s.rules)+len(s.allowlists)+len(s.disabled) == 0 }

// Rules yields the id and level of each rule.
func (s *Set) Rules() iter.Seq2[string, secrets.Level] {
	return func(yield func(string, secrets.Level) bool) {
		for _, r := range s.rules {
			if !r.SkipReport && !yield(r.ID, secrets.LevelOf(r.ID)) {
				return
			}
		}
	}
}

// Shared returns the rules that have a regex, for the other hooks to mask with.
func (s *Set) Shared() (shared []secrets.SharedRule) {
	for _, r := range s.rules {
		if r.Regex != nil && !r.SkipReport {
			shared = append(shared, secrets.SharedRule{Regex: r.Regex.source, Group: r.SecretGroup, Keywords: r.Keywords})
		}
	}
	return shared
}

// Find returns what the rules that have a regex match in text.
func (s *Set) Find(place Place, text string) (found []secrets.Finding) {
	if len(s.rules) == 0 {
		return nil
	}
	folded := strings.ToLower(text)
	for _, r := range s.rules {
		hasKeyword := len(r.Keywords) == 0 || slices.ContainsFunc(r.Keywords, func(k string) bool { return strings.Contains(folded, k) })
		if r.Regex == nil || r.SkipReport || !hasKeyword {
			continue
		}
		matches := s.matches(r, place, text)
		for _, required := range r.Required {
			others := s.matches(s.rule(required.ID), place, text)
			matches = slices.DeleteFunc(matches, func(f secrets.Finding) bool {
				return !slices.ContainsFunc(others, func(other secrets.Finding) bool { return required.isNear(text, f.Start, other.Start) })
			})
		}
		found = append(found, matches...)
	}
	return found
}

// FindPath returns a finding for a file that a rule forbids by its path alone.
func (s *Set) FindPath(place Place) (secrets.Finding, bool) {
	for _, r := range s.rules {
		f := secrets.Finding{Rule: r.ID, Level: secrets.LevelOf(r.ID), Value: place.Path}
		if r.Regex == nil && place.Path != "" && r.Path.compiled().MatchString(place.Path) && !s.Allows(place, "", f) {
			return f, true
		}
	}
	return secrets.Finding{}, false
}

func (s *Set) matches(r *rule, place Place, text string) (found []secrets.Finding) {
	if r.Path != nil && !r.Path.compiled().MatchString(place.Path) {
		return nil
	}
	for _, groups := range r.Regex.compiled().FindAllStringSubmatchIndex(text, -1) {
		start, end := secrets.SecretOf(groups, r.SecretGroup)
		if start == end {
			continue
		}
		f := secrets.Finding{Rule: r.ID, Level: secrets.LevelOf(r.ID), Start: start, End: end, Value: text[start:end]}
		if (r.Entropy == 0 || entropy(f.Value) > r.Entropy) && !s.allows(place, text, text[groups[0]:groups[1]], f) {
			found = append(found, f)
		}
	}
	return found
}

func (r requirement) isNear(text string, a, b int) bool {
	distance := func(x, y int) int { return max(x-y, y-x) }
	column := func(offset int) int { return offset - strings.LastIndexByte(text[:offset], '\n') }
	return (r.WithinLines == nil || strings.Count(text[min(a, b):max(a, b)], "\n") <= *r.WithinLines) &&
		(r.WithinColumns == nil || distance(column(a), column(b)) <= *r.WithinColumns)
}

// entropy is Shannon's, in bits a character.
func entropy(value string) (bits float64) {
	var counts [256]float64
	for i := range len(value) {
		counts[value[i]]++
	}
	for _, count := range counts {
		if share := count / float64(len(value)); share > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// Allows reports whether an allowlist, or disabledRules, excuses a finding of any rule in text.
func (s *Set) Allows(place Place, text string, f secrets.Finding) bool {
	return s.allows(place, text, text[f.Start:f.End], f)
}

func (s *Set) allows(place Place, text, match string, f secrets.Finding) bool {
	names := func(id string) bool { return id == f.Rule || id == "generic-api-key" && f.Rule == secrets.GenericRule }
	return slices.ContainsFunc(s.disabled, names) || slices.ContainsFunc(s.allowlists, func(list *allowlist) bool {
		return (len(list.TargetRules) == 0 || slices.ContainsFunc(list.TargetRules, names)) && list.allows(place, text, match, f)
	})
}

func (a *allowlist) allows(place Place, text, match string, f secrets.Finding) bool {
	target := f.Value
	switch a.RegexTarget {
	case "match":
		target = match
	case "line":
		start, end := secrets.LineAt(text, f.Start)
		target = text[start:end]
	}
	given, met := 0, 0
	check := func(entries int, ok bool) {
		given += min(entries, 1)
		if ok {
			met++
		}
	}
	check(len(a.Commits), place.Commit != "" && slices.Contains(a.Commits, place.Commit))
	check(len(a.Paths), place.Path != "" && anyMatches(a.Paths, place.Path))
	check(len(a.Regexes), anyMatches(a.Regexes, target))
	check(len(a.Stopwords), slices.ContainsFunc(a.Stopwords, func(word string) bool {
		return strings.Contains(strings.ToLower(f.Value), strings.ToLower(word))
	}))
	return met > 0 && (met == given || a.Condition != "AND" && a.Condition != "&&")
}

func anyMatches(patterns []*pattern, text string) bool {
	return slices.ContainsFunc(patterns, func(p *pattern) bool { return p.compiled().MatchString(text) })
}
