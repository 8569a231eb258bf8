// Package bashallow is the policy of bash-allow: it approves a command once every part of it is proven harmless.
//
// Package readonly proves that the calls only read. What is left depends on the disk: that no file may
// hold a secret (files.go, gitcontent.go), and that neither the repository's settings (git.go) nor the
// project's files (project.go) make a program run their code or contact their host.
package bashallow

import (
	"context"
	"flag"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/readonly"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const help = `bash-allow approves shell commands that provably only read, and is silent otherwise.

It is a PreToolUse hook for Bash. It never asks or denies: without its approval,
the client's own permission check decides.

  bash-allow
  bash-allow -cmd 'go {test,vet}' -cmd 'npm run lint'`

const (
	readOnlyID = "read-only"
	// maxCommand is far above any command that only reads.
	maxCommand = 64 << 10
)

// Hook returns the hook.
func Hook() hook.Hook {
	return hook.Hook{Name: "bash-allow", Role: hook.Approver, Help: help, Leaves: action.ReachesOutside, Flags: define}
}

type policy struct{ trusted []*detector.Pattern }

func define(flags *flag.FlagSet) hook.Build {
	p := &policy{}
	flags.Func("cmd", "also approve calls that match `PATTERN`, whatever they do; repeatable", func(source string) error {
		pattern, err := detector.ParsePattern(source)
		p.trusted = append(p.trusted, pattern)
		return err
	})
	return func() (hook.Policy, error) { return hook.Policy{Judge: p.judge, Rules: p.rules}, nil }
}

func (p *policy) rules() []hook.Rule {
	rules := []hook.Rule{{ID: readOnlyID, Preset: hook.BuiltIn, Verdict: hook.Allow, Reason: "every call in the command only reads"}}
	for _, pattern := range p.trusted {
		rules = append(rules, hook.Rule{ID: "cmd:" + pattern.String(), Verdict: hook.Allow, Reason: "the user's -cmd rule trusts it"})
	}
	return rules
}

// proof is the examination of one command.
type proof struct {
	readonly.Proof
	ctx    context.Context
	places *place.Map
}

func (p *policy) judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	tool := &event.Tool
	if event.Name != hook.PreToolUse || tool.Kind != hook.ShellTool || len(tool.Command) > maxCommand {
		return hook.Decision{}, nil
	}
	// The user's own prompt stays in front of a way out of the sandbox.
	if tool.Input.Field("dangerouslyDisableSandbox") == "true" {
		return hook.Decision{}, nil
	}
	ctx = git.WithCache(ctx)
	found := action.Of(ctx, event)
	trustedBy := p.trust(found)
	pr := proof{ctx: ctx, places: place.New(event.Env, event), Proof: readonly.Proof{
		Facts: found, Env: event.Env, Trusts: func(call *facts.Call) bool { return trustedBy[call.Number] > 0 },
	}}
	if !pr.holds() || secrets.Mask(tool.Command) != tool.Command {
		return hook.Decision{}, nil
	}
	rule := p.rules()[slices.Max(trustedBy)]
	return hook.Decision{Verdict: hook.Allow, Rule: rule.ID, Reason: rule.Explain("bash-allow"), Grade: pr.Grade(), Graded: true}, nil
}

// trust returns, by a call's number, the number of the -cmd that covers it or the script that it is in, or 0.
func (p *policy) trust(found *facts.Facts) []int {
	trustedBy := make([]int, 1+len(found.Calls))
	for _, call := range found.Calls {
		// Trust goes on into a script, and to the command that the pattern itself names, as in 'uv run pytest'.
		inherited := trustedBy[call.Parent]
		if inherited > 0 && (call.InScript() || utils.HasField(p.trusted[inherited-1].String(), call.Args[0].Text)) {
			trustedBy[call.Number] = inherited
		} else if !call.InScript() && !call.Remote {
			trustedBy[call.Number] = 1 + slices.IndexFunc(p.trusted, func(pattern *detector.Pattern) bool { return pattern.Covers(call) && isMeant(pattern, call) })
		}
	}
	return trustedBy
}

// isMeant makes up for a pattern ignoring a program's folder: ./go is not the go that the user trusts.
func isMeant(pattern *detector.Pattern, call *facts.Call) bool {
	spelled, _, _ := strings.Cut(pattern.String(), " ")
	if strings.Contains(spelled, "/") {
		return strings.Contains(call.Args[0].Text, "/") && filepath.Clean(call.Args[0].Text) == filepath.Clean(spelled)
	}
	return readonly.IsInstalled(call)
}

func (p *proof) holds() bool {
	if p.Doubt() != program.NoDoubt {
		return false
	}
	calls := slices.DeleteFunc(slices.Clone(p.Calls), func(call *facts.Call) bool { return p.IsTrusted(call) || p.InTrustedScript(call.Scope) })
	// The checks that start git come last, once it is known to run nothing of the repository's.
	return !slices.ContainsFunc(calls, p.isSteered) && p.hasHarmlessAccesses() && !slices.ContainsFunc(calls, p.gitMayShowSecret)
}
