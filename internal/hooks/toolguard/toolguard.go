// Package toolguard judges a tool call by the tool's name, the fields of its input and its URLs.
package toolguard

import (
	"context"
	"flag"
	"slices"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/guard"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const name = "tool-guard"

const help = `tool-guard denies, asks about or approves tool calls by their name, input and URLs.

A RULE is a tool name, which may be a glob, and then conditions that must all hold:
FIELD=GLOB or FIELD!=GLOB on the input, and url=HOST[/PATH] or url!=HOST[/PATH].

Examples:
  tool-guard -preset default
  tool-guard -deny 'mcp__github__delete_*' -reason 'we archive instead'
  tool-guard -ask 'mcp__github__push_files branch={main,release/*}'
  tool-guard -deny '* url=pastebin.com' -approve 'WebFetch url=pkg.go.dev'
  tool-guard -default ask -preset claude,context7

Presets: mcp (also called default), claude, claude-web, context7, playwright.`

// Hook returns tool-guard.
func Hook() hook.Hook {
	return hook.Hook{Name: name, Role: hook.Guard, Help: help, Flags: defineFlags, Stops: "deny ask"}
}

type toolGuard struct {
	flags       *hook.RuleFlags
	own         []*rule
	fallback    hook.Verdict
	policyFiles []string
	policies    []policyFile
}

func defineFlags(flags *flag.FlagSet) hook.Build {
	g := &toolGuard{flags: hook.NewRuleFlags(flags)}
	g.flags.Define("deny", hook.Deny, "deny the calls that `RULE` names", g.add)
	g.flags.Define("ask", hook.Ask, "ask before the calls that `RULE` names", g.add)
	g.flags.Define("allow", hook.Pass, "exempt the calls that `RULE` names from -ask, the presets and -default", g.add)
	g.flags.Define("approve", hook.Allow, "skip the client's prompt for the calls that `RULE` names", g.add)
	flags.Var(&g.fallback, "default", "give `VERDICT` (ask, deny or pass) to a call that no rule names")
	hook.FilesFlag(flags, &g.policyFiles, "policy", "enforce the AgentPermit policy in `FILE`, with warn as ask")
	return g.build
}

func (g *toolGuard) add(text string, info *hook.Rule) error {
	parsed, err := parseRule(text, info)
	g.own = append(g.own, parsed)
	return err
}

func (g *toolGuard) build() (hook.Policy, error) {
	if len(g.own)+len(g.flags.Presets)+len(g.policyFiles) == 0 && g.fallback == hook.Pass {
		return hook.Policy{}, hook.ErrNoRules
	}
	if err := g.readPolicies(); err != nil {
		return hook.Policy{}, err
	}
	if err := g.flags.Check(presetNames[:], slices.Values(g.builtIn(true))); err != nil {
		return hook.Policy{}, err
	}
	g.own = slices.DeleteFunc(g.own, func(r *rule) bool { return g.flags.IsOff(r.ID) })
	return hook.Policy{Judge: g.judge, Rules: func() []hook.Rule { return g.flags.InForce(slices.Values(g.builtIn(false))) }}, nil
}

// builtIn lists the rules of the policy files, and of the presets that are on or else of all.
func (g *toolGuard) builtIn(all bool) []hook.Rule {
	var rules []hook.Rule
	for _, file := range g.policies {
		rules = append(rules, file.rules...)
	}
	for _, preset := range presetRules {
		if all || g.isOn(preset.Rule) {
			rules = append(rules, preset.Rule)
		}
	}
	return rules
}

func (g *toolGuard) judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	if event.Name != hook.PreToolUse {
		return hook.Decision{}, nil
	}
	c := &call{Tool: &event.Tool, client: event.Client}
	denied, _ := g.ownRule(hook.Deny, c)
	allowed, _ := g.ownRule(hook.Pass, c)
	approved, approver := g.ownRule(hook.Allow, c)
	byPolicy := g.judgeByPolicies(ctx, event, c)
	var asked, byPreset hook.Decision
	if allowed.Rule == "" {
		asked, _ = g.ownRule(hook.Ask, c)
		// To approve a whole server is not to approve its destructive tools; to approve one by name is.
		if approver == nil || utils.HasGlob(approver.tool.String()) {
			byPreset = g.judgeByPresets(c)
		}
	} else if byPolicy.Verdict == hook.Ask {
		byPolicy = hook.Decision{} // a policy's warning gives way to -allow like any other ask
	}
	if d := denied.Stricter(byPolicy).Stricter(asked).Stricter(byPreset).Stricter(approved); d.Verdict != hook.Pass {
		return d, nil
	}
	// A rule that names the call keeps -default from applying.
	for _, d := range [...]hook.Decision{allowed, byPolicy, byPreset} {
		if d.Rule != "" {
			return d, nil
		}
	}
	if g.fallback == hook.Pass {
		return hook.Decision{}, nil
	}
	return c.decision(hook.Rule{ID: "default", Verdict: g.fallback, Reason: "no rule allows this tool"}, c.subject(true)), nil
}

// ownRule applies the user's rules of one verdict. The rule is nil unless one matched for certain.
func (g *toolGuard) ownRule(verdict hook.Verdict, c *call) (hook.Decision, *rule) {
	unsure := guard.Strictest{OnUnknown: g.flags.OnUnknown}
	for _, r := range g.own {
		if r.Verdict != verdict {
			continue
		}
		match := r.match(c)
		if match == facts.Yes {
			return c.decision(*r.Rule, c.subject(true)), r
		}
		if verdict >= hook.Ask {
			unsure.Consider(guard.Finding{Rule: *r.Rule, Match: match})
		}
	}
	if unsure.Verdict == hook.Pass {
		return hook.Decision{}, nil
	}
	return c.decision(hook.Rule{
		ID: unsure.Finding.Rule.ID, Verdict: unsure.Verdict, Reason: "the host of a URL cannot be read for certain, so this rule may apply",
		Instead: "write the URL plainly, with an ASCII host",
	}, c.subject(false)), nil
}
