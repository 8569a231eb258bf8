// Package permit reads AgentPermit's policy and trace files, and evaluates one against the other.
package permit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// DefaultRule is the rule id under which a policy's default effect applies.
const DefaultRule = "default"

// Effect is what a rule says about an action.
type Effect string

// The effects.
const (
	Allow Effect = "allow"
	Warn  Effect = "warn"
	Deny  Effect = "deny"
)

// Verdict returns what a live hook answers. An allowed call still meets the client's own permission check.
func (e Effect) Verdict() hook.Verdict {
	switch e {
	case Deny:
		return hook.Deny
	case Warn:
		return hook.Ask
	}
	return hook.Pass
}

// EffectOf returns the effect that stands for a hook's verdict.
func EffectOf(verdict hook.Verdict) Effect { return [...]Effect{Allow, Allow, Warn, Deny}[verdict] }

func (e Effect) check(field string) error {
	if e != Allow && e != Warn && e != Deny {
		return fmt.Errorf("%s is %q; use allow, warn or deny", field, e)
	}
	return nil
}

// Policy is the content of agentpermit.policy.json.
type Policy struct {
	Name          string
	DefaultEffect Effect
	Rules         []Rule

	misspelt error
}

// Rule gives an effect to the actions that match all its lists of patterns.
type Rule struct {
	ID     string
	Effect Effect
	Reason string

	Tools, Kinds, Paths, Commands, URLs, Targets []string
}

// Request is what the rules are matched against. Each field lists the spellings
// of one value, such as a path from the root and from the project.
type Request struct{ Tool, Kind, Path, Command, URL, Target []string }

// ReadPolicy reads and checks a policy file.
func ReadPolicy(path string) (*Policy, error) {
	var policy Policy
	return &policy, readJSON(path, &policy)
}

func (p *Policy) read(root fields) error {
	if version, _ := strconv.ParseFloat(string(root.values["version"]), 64); version != 1 {
		return errors.New(`want "version": 1`)
	}
	p.Name, p.DefaultEffect = root.text("name"), Effect(root.text("defaultEffect"))
	return cmp.Or(root.each("rules", p.readRule), p.DefaultEffect.check("defaultEffect"))
}

func (p *Policy) readRule(f fields) error {
	rule := Rule{
		ID: f.text("id"), Effect: Effect(f.text("effect")), Reason: f.text("reason"),
		Tools: f.texts("tools"), Kinds: f.texts("kinds"), Paths: f.texts("paths"),
		Commands: f.texts("commands"), URLs: f.texts("urls"), Targets: f.texts("targets"),
	}
	if rule.ID == "" {
		return fmt.Errorf("%s has no id", f.name)
	}
	for _, key := range slices.Sorted(maps.Keys(f.values)) {
		meant := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(key)), "s") + "s"
		if key != meant && utils.HasField("tools kinds paths commands urls targets", meant) && p.misspelt == nil {
			p.misspelt = fmt.Errorf(`rule %s has %q, which restricts nothing; write %q: [...]`, rule.ID, key, meant)
		}
	}
	p.Rules = append(p.Rules, rule)
	return rule.Effect.check("the effect of rule " + rule.ID)
}

// Misspelt reports a rule that has "path" or "Paths" for "paths" or the like, and so matches more
// than was meant. AgentPermit accepts such a policy.
func (p *Policy) Misspelt() error { return p.misspelt }

// DuplicateIDs returns the ids that more than one rule has.
func (p *Policy) DuplicateIDs() []string {
	return duplicates(p.Rules, func(rule Rule) string { return rule.ID })
}

// Default returns the rule that applies when no other matches.
func (p *Policy) Default() Rule {
	return Rule{ID: DefaultRule, Effect: p.DefaultEffect, Reason: "No rule matched, so the default effect applies."}
}

// Decide returns the strictest matching rule, the smallest id among equals, or else the default.
func (p *Policy) Decide(request Request) (winner Rule, matched bool) {
	winner = p.Default()
	for _, rule := range p.Rules {
		order := cmp.Or(cmp.Compare(winner.Effect.Verdict(), rule.Effect.Verdict()), cmp.Compare(rule.ID, winner.ID))
		if (!matched || order < 0) && rule.matches(request) {
			winner, matched = rule, true
		}
	}
	return winner, matched
}

func (r *Rule) matches(request Request) bool {
	for _, field := range [...]struct{ patterns, spellings []string }{
		{r.Tools, request.Tool}, {r.Kinds, request.Kind}, {r.Paths, request.Path},
		{r.Commands, request.Command}, {r.URLs, request.URL}, {r.Targets, request.Target},
	} {
		if !fieldMatches(field.patterns, field.spellings) {
			return false
		}
	}
	return true
}

func fieldMatches(patterns, spellings []string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc(spellings, func(text string) bool { return text != "" && match(pattern, text) })
	})
}

func duplicates[T any](items []T, idOf func(T) string) (ids []string) {
	seen := make(map[string]int, len(items))
	for _, item := range items {
		id := idOf(item)
		if seen[id]++; seen[id] == 2 {
			ids = append(ids, id)
		}
	}
	return ids
}
