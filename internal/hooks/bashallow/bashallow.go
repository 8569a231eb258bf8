// Package bashallow is the policy of bash-allow: it approves a command once every part of it is proven to only read.
//
// A grammar's ReadOnly is a grade, given in good faith. Proof takes more: a program from a short
// list (programs.go, git.go, tools.go), no word that could turn into an option (words.go), no variable that changes
// what a program does (variables.go), and no file that may hold a secret (files.go).
package bashallow

import (
	"context"
	"flag"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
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
	return hook.Hook{Name: "bash-allow", Role: hook.Approver, Help: help, Flags: define}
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
	*detector.Facts
	ctx       context.Context
	event     *hook.Event
	globs     word.Globber
	trustedBy []int // for each call, 1 + the index of the -cmd that covers it or the script that it is in
}

func (p *policy) judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	tool := &event.Tool
	// The user's own prompt stays in front of a way out of the sandbox.
	if event.Name != hook.PreToolUse || tool.Kind != hook.ShellTool || len(tool.Command) > maxCommand ||
		tool.Input.Field("dangerouslyDisableSandbox") == "true" {
		return hook.Decision{}, nil
	}
	ctx = git.WithCache(ctx)
	pr := proof{Facts: detector.Analyze(ctx, tool.Command, detector.Env{Dir: tool.Dir, Vars: event.Env}), ctx: ctx, event: event}
	pr.trust(p.trusted)
	if !pr.holds() || !pathguard.Clears(ctx, event, pr.Facts, namesSecret) || secrets.Mask(tool.Command) != tool.Command {
		return hook.Decision{}, nil
	}
	rule := p.rules()[slices.Max(pr.trustedBy)]
	return hook.Decision{Verdict: hook.Allow, Rule: rule.ID, Reason: rule.Explain("bash-allow"), Grade: pr.Grade(), Graded: true}, nil
}

func (p *proof) trust(patterns []*detector.Pattern) {
	p.trustedBy = make([]int, len(p.Calls))
	for i, call := range p.Calls {
		// Trust goes on into a script, and to the command that the pattern itself names, as in 'uv run pytest'.
		if p.isTrusted(call.Parent) && (call.Script != "" || utils.HasField(patterns[p.trustedBy[call.Parent-1]-1].String(), call.Args[0].Text)) {
			p.trustedBy[i] = p.trustedBy[call.Parent-1]
		} else if call.Script == "" && !call.Remote {
			p.trustedBy[i] = 1 + slices.IndexFunc(patterns, func(pattern *detector.Pattern) bool { return pattern.Covers(call) && isMeant(pattern, call) })
		}
	}
}

// isMeant makes up for a pattern ignoring a program's folder: ./go is not the go that the user trusts.
func isMeant(pattern *detector.Pattern, call *detector.Call) bool {
	spelled, _, _ := strings.Cut(pattern.String(), " ")
	if strings.Contains(spelled, "/") {
		return strings.Contains(call.Args[0].Text, "/") && filepath.Clean(call.Args[0].Text) == filepath.Clean(spelled)
	}
	return isInstalled(call)
}

// isTrusted reports whether a -cmd covers the call with this number.
func (p *proof) isTrusted(number int) bool { return number > 0 && p.trustedBy[number-1] > 0 }

// inTrustedScript reports whether scope lies in a script on disk that a trusted call runs.
func (p *proof) inTrustedScript(scope shell.Scope) bool {
	return scope.Script != "" && p.isTrusted(scope.Parent)
}

func (p *proof) holds() bool {
	for _, gap := range p.Gaps {
		if gap.Hides() || !p.isTrusted(gap.Parent) {
			return false
		}
	}
	for _, call := range p.Calls {
		switch {
		case p.inTrustedScript(call.Scope):
		case p.isTrusted(call.Number):
			if !p.hasPlainWords(call) {
				return false
			}
		case !p.onlyReads(call) || !p.hasPlainWords(call):
			return false
		}
	}
	return len(p.Calls) > 0 && p.hasTameVariables() && p.hasHarmlessAccesses()
}
