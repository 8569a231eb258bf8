// Package bashblock is the policy of bash-block: the user's patterns and the presets, over a command's facts.
package bashblock

import (
	"errors"
	"flag"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/lang/typo"
	"github.com/hookrail/hookrail/internal/rules/presets"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const help = `bash-block stops shell commands, however they are spelled or wrapped.

It is a PreToolUse hook for shell tools, those of MCP servers too. A pattern is a program
and its words in order; words may have wildcards and braces.

  bash-block -preset default
  bash-block -cmd 'git push' -instead 'open a pull request'
  bash-block -preset default,production -protect-branch main
  bash-block -ask 'aws * delete-*' -allow 'aws sqs delete-message'
  bash-block -default ask -allow 'go {build,test}' -allow 'git {add,commit}'

Try a command with: hookctl why 'COMMAND'`

// neverByGrade is above every grade.
const neverByGrade = 4

// Hook returns the hook.
func Hook() hook.Hook {
	return hook.Hook{Name: "bash-block", Role: hook.Guard, Help: help, Flags: define, Stops: "cmd ask protect-branch", Leaves: action.WorksOutside}
}

type policy struct {
	*hook.RuleFlags
	patterns  []patternRule
	branches  []branchRule
	presets   presets.Selection
	otherwise hook.Verdict
	askFrom   int
}

type patternRule struct {
	*hook.Rule
	pattern *detector.Pattern
}

type branchRule struct {
	*hook.Rule
	branch utils.Glob
}

func define(flags *flag.FlagSet) hook.Build {
	p := &policy{RuleFlags: hook.NewRuleFlags(flags), askFrom: neverByGrade}
	add := func(source string, rule *hook.Rule) error {
		pattern, err := detector.ParsePattern(source)
		p.patterns = append(p.patterns, patternRule{rule, pattern})
		return err
	}
	p.Define("cmd", hook.Deny, "deny calls that match `PATTERN`", add)
	p.Define("ask", hook.Ask, "ask about calls that match `PATTERN`", add)
	p.Define("allow", hook.Allow, "exempt calls that match `PATTERN` from everything but -cmd and -protect-branch", add)
	p.Define("protect-branch", hook.Deny, "deny every push that would change `BRANCH`; globs are allowed", p.protect)
	flags.Var(&p.otherwise, "default", "give `VERDICT` (ask, deny or pass) to other calls, unless they only read")
	flags.Func("grade", "ask about calls of grade `N` or more: 1 changes something, 2 is hard to undo "+
		"or leaves the machine, 3 is irreversible", func(text string) (err error) {
		if p.askFrom, err = strconv.Atoi(text); err != nil || p.askFrom < 0 || p.askFrom >= neverByGrade {
			return errors.New("use 0, 1, 2 or 3")
		}
		return nil
	})
	return p.build
}

func (p *policy) protect(name string, rule *hook.Rule) error {
	if err := typo.CheckVisible(name); err != nil {
		return err
	}
	isList := strings.Contains(name, ",") && !strings.Contains(name, "{")
	if isList || strings.ContainsAny(name, " \t:~^") || strings.HasPrefix(name, "origin/") {
		return errors.New("give one branch's name, without the remote; for several, repeat the flag or write {main,develop}")
	}
	branch, err := utils.WordGlob(strings.TrimPrefix(name, "refs/heads/"))
	rule.Reason, rule.Instead = "this push would change a protected branch", "push to another branch, and open a pull request"
	p.branches = append(p.branches, branchRule{rule, branch})
	return err
}

func (p *policy) build() (hook.Policy, error) {
	p.presets = presets.Selection{Names: p.Presets, IsOff: p.IsOff}
	if err := p.Check(presets.Names(), p.presets.Rules()); err != nil {
		return hook.Policy{}, err
	}
	p.branches = slices.DeleteFunc(p.branches, func(rule branchRule) bool { return p.IsOff(rule.ID) })
	enforces := len(p.branches) > 0 || p.otherwise != hook.Pass || p.askFrom != neverByGrade
	inForce := p.patterns[:0]
	for _, rule := range p.patterns {
		if !p.IsOff(rule.ID) {
			inForce, enforces = append(inForce, rule), enforces || rule.Verdict != hook.Allow
		}
	}
	p.patterns = inForce
	for rule := range p.presets.Rules() {
		if enforces = enforces || !p.IsOff(rule.ID); enforces {
			break
		}
	}
	if !enforces {
		return hook.Policy{}, hook.ErrNoRules
	}
	return hook.Policy{Judge: p.judge, Rules: func() []hook.Rule { return p.InForce(p.presets.Rules()) }}, nil
}
