// Package guard turns a policy's findings into one decision, by the same precedence in every guard:
//
//   - The strictest verdict wins. Of equal ones the certain beats the possible, the graver the milder,
//     and the first the later.
//   - A finding that rests on something unknown gets the verdict of -on-unknown. Inside a script it
//     does not count, since scripts are full of unknowns.
//   - A gap that could hide any command gets that verdict too.
//   - A limit gets at least a question, or padding a command would get anything through.
package guard

import (
	"cmp"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Finding is a rule's objection to one part of a call.
type Finding struct {
	Rule  hook.Rule
	Match facts.Match
	Scope facts.Scope // where the part runs
	Grade int         // breaks ties; a policy whose rules are in order of precedence leaves it at 0
}

// Strictest keeps the finding that decides a call. Its zero Verdict passes.
type Strictest struct {
	OnUnknown hook.Verdict

	Verdict hook.Verdict
	Finding Finding
}

// Consider weighs a finding, and reports whether it is now the one that decides.
func (s *Strictest) Consider(f Finding) bool {
	verdict := s.verdictOf(f)
	order := cmp.Or(cmp.Compare(verdict, s.Verdict), cmp.Compare(f.Match, s.Finding.Match), cmp.Compare(f.Grade, s.Finding.Grade))
	if verdict == hook.Pass || order <= 0 {
		return false
	}
	s.Verdict, s.Finding = verdict, f
	return true
}

func (s *Strictest) verdictOf(f Finding) hook.Verdict {
	switch {
	case f.Match == facts.Yes:
		return f.Rule.Verdict
	case f.Match == facts.Maybe && !f.Scope.InScript():
		return s.OnUnknown
	}
	return hook.Pass
}

// ConsiderGap is Consider for a gap, with why as the reason. It decides only if it is stricter than
// all else, since a rule that matches says more.
func (s *Strictest) ConsiderGap(gap facts.Gap, why string) bool {
	verdict := OfGap(gap, s.OnUnknown)
	if verdict <= s.Verdict {
		return false
	}
	rule := hook.Rule{ID: "unknown." + gap.Kind.String(), Verdict: verdict, Reason: why, Instead: gap.Kind.Advice()}
	return s.Consider(Finding{Rule: rule, Match: facts.Yes, Scope: gap.Scope})
}

// OfGap returns the verdict on a gap.
func OfGap(gap facts.Gap, onUnknown hook.Verdict) hook.Verdict {
	switch {
	case !gap.Hides():
		return hook.Pass
	case gap.Kind == facts.Limit:
		return max(onUnknown, hook.Ask)
	}
	return onUnknown
}

// Decision words the finding that decides: its rule, the details, and the way to the part that matched.
// onDeny is the last line of a denial.
func (s *Strictest) Decision(onDeny string, details ...hook.Detail) hook.Decision {
	if s.Verdict == hook.Pass {
		return hook.Decision{}
	}
	rule, scope := s.Finding.Rule, s.Finding.Scope
	rule.Verdict, rule.Instead = s.Verdict, cmp.Or(rule.Instead, "go on without it, or ask the user")
	d := rule.Decision(append(details, hook.Detail{Label: "Route", Text: facts.Route(scope)}, hook.Detail{Label: "In", Text: scope.Where()})...)
	if s.Verdict == hook.Deny {
		d.Message.Advice = onDeny
	}
	return d
}
