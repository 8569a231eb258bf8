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

// Empty reports whether there is no rule to run.
func (s *Set) Empty() bool { return len(s.rules) == 0 }

// Rules yields the id and level of each rule.
func (s *Set) Rules() iter.Seq2[string, secrets.Level] {
	return func(yield func(string, secrets.Level) bool) {
		for _, r := range s.rules {
			if !r.skipReport && !yield(r.id, secrets.LevelOf(r.id)) {
				return
			}
		}
	}
}

// Shared returns the rules that have a regex, for the other hooks to mask with.
func (s *Set) Shared() (shared []secrets.SharedRule) {
	for _, r := range s.rules {
		if r.regex != nil && !r.skipReport {
			shared = append(shared, secrets.SharedRule{Regex: r.regex.source, Group: r.secretGroup, Keywords: r.keywords})
		}
	}
	return shared
}

// A candidate is a finding with all that an allowlist may look at.
type candidate struct {
	secrets.Finding
	place                Place
	text                 string
	matchStart, matchEnd int // of all that the rule matched, which may be more than the secret
}

// Find returns what the rules that have a regex match in text, less what an allowlist excuses.
func (s *Set) Find(place Place, text string) (found []secrets.Finding) {
	folded := strings.ToLower(text)
	for _, r := range s.rules {
		hasKeyword := len(r.keywords) == 0 || slices.ContainsFunc(r.keywords, func(k string) bool { return strings.Contains(folded, k) })
		if r.skipReport || !hasKeyword {
			continue
		}
		matches := s.matches(r, place, text)
		for _, required := range r.required {
			others := s.startsOf(required.id, place, text)
			matches = slices.DeleteFunc(matches, func(c candidate) bool {
				return !slices.ContainsFunc(others, func(other int) bool { return required.isNear(text, c.matchStart, other) })
			})
		}
		for _, c := range matches {
			found = append(found, c.Finding)
		}
	}
	return found
}

// FindPath returns a finding for a file that a rule forbids by its path alone.
func (s *Set) FindPath(place Place) (secrets.Finding, bool) {
	for _, r := range s.rules {
		if r.regex != nil || r.skipReport || place.Path == "" {
			continue
		}
		f := secrets.Finding{Rule: r.id, Level: secrets.LevelOf(r.id), Custom: true}
		if r.covers(place) && !s.excuses(r.allowlists, candidate{Finding: f, place: place}) {
			f.Value = place.Path
			return f, true
		}
	}
	return secrets.Finding{}, false
}

func (r *rule) covers(place Place) bool {
	return r.path == nil || r.path.compiled().MatchString(place.Path)
}

func (r *rule) isRandomEnough(value string) bool { return r.entropy == 0 || entropy(value) > r.entropy }

func (s *Set) matches(r *rule, place Place, text string) (found []candidate) {
	if r.regex == nil || !r.covers(place) {
		return nil
	}
	for _, groups := range r.regex.compiled().FindAllStringSubmatchIndex(text, -1) {
		start, end := withoutBreaks(text, groups[0], groups[1])
		c := candidate{place: place, text: text, matchStart: start, matchEnd: end}
		if start, end = secrets.SecretOf(groups, r.secretGroup); start < 0 {
			start, end = c.matchStart, c.matchEnd // the group took no part in the match
		}
		start, end = withoutBreaks(text, start, end)
		c.Finding = secrets.Finding{Rule: r.id, Level: secrets.LevelOf(r.id), Start: start, End: end, Value: text[start:end], Custom: true}
		if end > start && r.isRandomEnough(c.Value) && !s.excuses(r.allowlists, c) {
			found = append(found, c)
		}
	}
	return found
}

// withoutBreaks leaves out the line breaks at the ends of a match, as gitleaks does.
func withoutBreaks(text string, from, to int) (start, end int) {
	start = to - len(strings.TrimLeft(text[from:to], "\n"))
	return start, start + len(strings.TrimRight(text[start:to], "\n"))
}

// startsOf returns where a rule matches, be it the user's or a built-in one.
func (s *Set) startsOf(id string, place Place, text string) (starts []int) {
	if r := ruleNamed(s.rules, id); r != nil {
		for _, c := range s.matches(r, place, text) {
			starts = append(starts, c.matchStart)
		}
		return starts
	}
	for _, f := range (secrets.Scanner{}).Scan(text) {
		if names(id, f.Rule) {
			starts = append(starts, f.Start)
		}
	}
	return starts
}

func (r requirement) isNear(text string, a, b int) bool {
	column := func(offset int) int { return offset - strings.LastIndexByte(text[:offset], '\n') }
	isWithin := func(limit, distance int) bool { return limit == anyDistance || max(distance, -distance) <= limit }
	return isWithin(r.withinColumns, column(a)-column(b)) && isWithin(r.withinLines, strings.Count(text[min(a, b):max(a, b)], "\n"))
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

// Allows reports whether the files excuse a finding of a built-in rule or of another scanner.
// [Set.Find] has already judged those of their own rules.
func (s *Set) Allows(place Place, text string, f secrets.Finding) bool {
	if f.Custom {
		return false
	}
	if slices.ContainsFunc(s.disabled, func(id string) bool { return names(id, f.Rule) }) {
		return true
	}
	c := candidate{f, place, text, f.Start, f.End}
	if f.Rule == secrets.GenericRule {
		c.matchStart, c.matchEnd = secrets.AssignmentAround(text, f)
	}
	var lists []*allowlist
	for _, r := range s.amendments {
		if !names(r.id, f.Rule) {
			continue
		}
		if !r.covers(place) || !r.isRandomEnough(f.Value) {
			return true
		}
		lists = append(lists, r.allowlists...)
	}
	return s.excuses(lists, c)
}

// excuses tries a rule's own allowlists, and the files' that are meant for it.
func (s *Set) excuses(own []*allowlist, c candidate) bool {
	isRule := func(id string) bool { return names(id, c.Rule) }
	return slices.ContainsFunc(own, c.isAllowedBy) || slices.ContainsFunc(s.allowlists, func(list *allowlist) bool {
		return (len(list.targetRules) == 0 || slices.ContainsFunc(list.targetRules, isRule)) && c.isAllowedBy(list)
	})
}

func (c candidate) isAllowedBy(list *allowlist) bool {
	given, met := 0, 0
	check := func(entries int, ok bool) {
		given += min(entries, 1)
		if ok {
			met++
		}
	}
	check(len(list.commits), c.place.Commit != "" && slices.ContainsFunc(list.commits, func(commit string) bool {
		return strings.EqualFold(strings.TrimSpace(commit), c.place.Commit)
	}))
	check(len(list.paths), anyMatches(list.paths, c.place.Path))
	check(len(list.regexes), anyMatches(list.regexes, c.textFor(list.regexTarget)))
	check(len(list.stopwords), slices.ContainsFunc(list.stopwords, func(word string) bool {
		return word != "" && strings.Contains(strings.ToLower(c.Value), strings.ToLower(word))
	}))
	return met > 0 && (met == given || !list.needsAll)
}

func (c candidate) textFor(target regexTarget) string {
	switch target {
	case targetMatch:
		return c.text[c.matchStart:c.matchEnd]
	case targetLine:
		start, _ := secrets.LineAt(c.text, c.matchStart)
		_, end := secrets.LineAt(c.text, c.matchEnd)
		return c.text[start:end]
	default:
		return c.Value
	}
}

func anyMatches(patterns []*pattern, text string) bool {
	return text != "" && slices.ContainsFunc(patterns, func(p *pattern) bool { return p.compiled().MatchString(text) })
}
