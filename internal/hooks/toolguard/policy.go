package toolguard

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/guard"
	"github.com/hookrail/hookrail/internal/rules/permit"
	"github.com/hookrail/hookrail/pkg/hook"
)

// policyFile is an AgentPermit policy, and its rules as -list shows them.
type policyFile struct {
	*permit.Policy
	rules []hook.Rule
}

func describe(rule permit.Rule) hook.Rule {
	return hook.Rule{ID: rule.ID, Verdict: rule.Effect.Verdict(), Reason: cmp.Or(rule.Reason, "the policy file names it")}
}

func (g *toolGuard) readPolicies() error {
	for _, path := range g.policyFiles {
		policy, err := permit.ReadPolicy(path)
		if err != nil {
			return fmt.Errorf("-policy: %w", err)
		}
		if ids := policy.DuplicateIDs(); len(ids) > 0 {
			return fmt.Errorf("-policy: %s: more than one rule has the id %s", path, ids[0])
		}
		if err := policy.Misspelt(); err != nil {
			return fmt.Errorf("-policy: %s: %w", path, err)
		}
		file := policyFile{Policy: policy}
		for _, rule := range policy.Rules {
			file.rules = append(file.rules, describe(rule))
		}
		policy.Rules = slices.DeleteFunc(policy.Rules, func(rule permit.Rule) bool { return g.flags.IsOff(rule.ID) })
		g.policies = append(g.policies, file)
	}
	return nil
}

// judgeByPolicies returns the strictest effect on any part of the call. A default
// effect of allow has no rule id, so that it leaves the call to -default.
func (g *toolGuard) judgeByPolicies(ctx context.Context, event *hook.Event, c *call) hook.Decision {
	if len(g.policies) == 0 {
		return hook.Decision{}
	}
	parts, strictest := splitCall(ctx, event, c), guard.Strictest{OnUnknown: g.flags.OnUnknown}
	var firstNamed hook.Rule
	allNamed := true
	for _, file := range g.policies {
		for _, part := range parts.list {
			rule, named := file.Decide(part.Request)
			if !named && part.extra {
				continue
			}
			strictest.Consider(guard.Finding{Rule: describe(rule), Match: facts.Yes})
			if allNamed = allNamed && named; named && firstNamed.ID == "" {
				firstNamed = describe(rule)
			}
		}
	}
	if unknown := g.judgeGaps(parts.gaps); unknown.Verdict > strictest.Verdict {
		return c.decision(unknown, c.subject(false))
	}
	switch {
	case strictest.Verdict != hook.Pass:
		return c.decision(strictest.Finding.Rule, c.subject(true))
	case allNamed:
		return c.decision(firstNamed, c.subject(true))
	}
	return hook.Decision{}
}

// judgeGaps objects to the gravest gap, if a policy has a rule that it could hide a match for.
func (g *toolGuard) judgeGaps(gaps []facts.Gap) (unknown hook.Rule) {
	if !slices.ContainsFunc(g.policies, policyFile.mayStop) {
		return unknown
	}
	for _, gap := range gaps {
		if verdict := guard.OfGap(gap, g.flags.OnUnknown); verdict > unknown.Verdict {
			unknown = hook.Rule{ID: "unknown", Verdict: verdict, Reason: "a rule of the policy may apply, since part of the call is unknown: " + gap.Detail}
		}
	}
	return unknown
}

func (f policyFile) mayStop() bool {
	return f.DefaultEffect != permit.Allow || slices.ContainsFunc(f.Rules, func(r permit.Rule) bool { return r.Effect != permit.Allow })
}
