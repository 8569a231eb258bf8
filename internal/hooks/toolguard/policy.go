package toolguard

import (
	"cmp"
	"context"
	"fmt"
	"slices"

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

func (g *guard) readPolicies() error {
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
func (g *guard) judgeByPolicies(ctx context.Context, event *hook.Event, c *call) (d hook.Decision) {
	if len(g.policies) == 0 {
		return d
	}
	parts, allNamed := splitCall(ctx, event, c), true
	for _, file := range g.policies {
		for _, part := range parts.list {
			rule, matched := file.Decide(part.Request)
			if rule.Effect.Verdict() > d.Verdict && (matched || !part.extra) || matched && d.Rule == "" {
				d = c.decision(describe(rule), c.subject(true))
			}
			allNamed = allNamed && (matched || part.extra)
		}
		if parts.unknown != "" && g.flags.OnUnknown > d.Verdict &&
			slices.ContainsFunc(file.Rules, func(r permit.Rule) bool { return r.Effect != permit.Allow }) {
			d = c.decision(hook.Rule{
				ID: "unknown", Verdict: g.flags.OnUnknown, Reason: "a rule of the policy may apply, since " + parts.unknown,
			}, c.subject(false))
		}
	}
	if d.Verdict == hook.Pass && !allNamed {
		return hook.Decision{}
	}
	return d
}
