// Package pathguard is the policy of path-guard: which files a call may read and change.
//
// Each access of a call is resolved to the files that it reaches (access.go, walk.go, unknown.go),
// and each of those is put to the rules (judge.go).
package pathguard

import (
	"errors"
	"flag"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const help = `path-guard protects files from every tool: Read, Write, Edit, Grep, Glob, MCP tools and shell commands.

It is a PreToolUse hook for all tools, and a UserPromptSubmit, ConfigChange and SessionStart hook.
Patterns follow gitignore's rules, plus {a,b}, ~ and absolute paths.

  path-guard -preset default
  path-guard -preset default -allow .env.test -deny 'customer-data/' -ask-write '*.lock'
  path-guard -ignore-file .aiignore -root . -scratch /tmp/claude`

const maxIgnoreFile = 4 << 20

// Hook returns the hook.
func Hook() hook.Hook {
	return hook.Hook{
		Name: "path-guard", Role: hook.Guard, Help: help, Flags: define,
		Stops: "deny deny-read deny-write ask ask-read ask-write", Leaves: action.ReachesOutside,
	}
}

type policy struct {
	*hook.RuleFlags
	userRules   []*userRule
	ignoreFiles []string
	roots       []string
	outside     hook.Verdict
	scratch     string
	configFiles []string

	rules   []*rule // in force, the user's first
	allowed []*userRule
}

func define(flags *flag.FlagSet) hook.Build {
	p := &policy{RuleFlags: hook.NewRuleFlags(flags), outside: hook.Deny}
	p.definePatterns("deny", hook.Deny, anyUse, "deny reading and changing files that match `PATTERN`")
	p.definePatterns("deny-read", hook.Deny, showing, "deny reading files that match `PATTERN`")
	p.definePatterns("deny-write", hook.Deny, changing, "deny changing files that match `PATTERN`")
	p.definePatterns("ask", hook.Ask, anyUse, "ask before reading or changing files that match `PATTERN`")
	p.definePatterns("ask-read", hook.Ask, showing, "ask before reading files that match `PATTERN`")
	p.definePatterns("ask-write", hook.Ask, changing, "ask before changing files that match `PATTERN`")
	p.definePatterns("allow", hook.Allow, anyUse, "exempt files that match `PATTERN` from the presets, -root and the -ask flags")
	hook.FilesFlag(flags, &p.ignoreFiles, "ignore-file", "deny the files that the gitignore-style `FILE` lists")
	utils.RepeatFlag(flags, &p.roots, "root", "confine changes to `DIR`; repeatable")
	flags.Var(&p.outside, "outside", "give `VERDICT` (ask or deny) to a change outside every -root")
	flags.StringVar(&p.scratch, "scratch", "", "funnel new temp files into `DIR`, where anything may be deleted")
	return p.build
}

func (p *policy) definePatterns(name string, verdict hook.Verdict, uses use, usage string) {
	p.Define(name, verdict, usage, func(source string, described *hook.Rule) error {
		if !strings.HasPrefix(source, "!") {
			added := &userRule{Rule: described, flag: name, uses: uses, patterns: &place.Patterns{}}
			p.userRules = append(p.userRules, added)
			return added.patterns.Set(source)
		}
		p.Own = p.Own[:len(p.Own)-1] // an exception is no rule of its own
		return p.addException(name, source, described.Project)
	})
}

func (p *policy) addException(flagName, source, project string) error {
	err := fmt.Errorf("a pattern with ! makes an exception to an earlier -%s, and there is none", flagName)
	for _, earlier := range p.userRules {
		if earlier.flag != flagName || earlier.Project != project {
			continue
		}
		if err = earlier.patterns.Set(source); err != nil {
			return err
		}
		// Any project will do: the patterns are compared with each other.
		if idle := earlier.patterns.In(place.At(utils.Env{"HOME=/home/user"}, "/home/user/project")).IdleExceptions(); len(idle) > 0 {
			return idle[0]
		}
	}
	return err
}

// idleExceptions tells the user about the lines of ignore files that free nothing. They protect too much, not too little, so they stop no call.
func (j *judgement) idleExceptions() string {
	const maxShown = 3
	var lines []string
	for _, u := range j.userRules {
		for _, idle := range j.matcher(u).IdleExceptions() {
			lines = append(lines, utils.Printable(fmt.Sprintf("path-guard: %s:%d: %v", j.here.Show(u.ignoreFile), idle.Line, idle)))
		}
	}
	return strings.Join(lines[:min(len(lines), maxShown)], "\n")
}

func (p *policy) build() (hook.Policy, error) {
	for _, path := range p.ignoreFiles {
		if err := p.readIgnoreFile(path); err != nil {
			return hook.Policy{}, fmt.Errorf("-ignore-file: %w", err)
		}
	}
	if err := p.Check([]string{"default", "secrets", "persistence", "self"}, p.builtIn()); err != nil {
		return hook.Policy{}, err
	}
	if p.scratch != "" && !isFolderOfItsOwn(p.scratch) {
		return hook.Policy{}, errors.New("-scratch: give the full path of a folder of its own, such as /tmp/claude")
	}
	for _, own := range p.userRules {
		switch {
		case p.IsOff(own.ID):
		case own.Verdict == hook.Allow:
			p.allowed = append(p.allowed, own)
		default:
			p.rules = append(p.rules, own.compile())
		}
	}
	for r := range p.selected() {
		if !p.IsOff(r.ID) || r.guardsTheGuards() && !p.IsOffByUser(r.ID) {
			p.rules = append(p.rules, r)
		}
	}
	if len(p.rules) == 0 && p.scratch == "" {
		return hook.Policy{}, hook.ErrNoRules
	}
	return hook.Policy{
		Judge:  p.judge,
		Rules:  func() []hook.Rule { return p.InForce(p.builtIn()) },
		Loaded: func(configFiles []string) { p.configFiles = configFiles },
	}, nil
}

func (p *policy) readIgnoreFile(path string) error {
	patterns, err := place.ReadIgnoreFile(path)
	if err != nil {
		return err
	}
	described := &hook.Rule{ID: "ignore-file:" + path, Verdict: hook.Deny, Reason: "the user's ignore file lists it"}
	p.Own, p.userRules = append(p.Own, described), append(p.userRules, &userRule{Rule: described, ignoreFile: path, uses: anyUse, patterns: patterns})
	return nil
}

// selected yields the rules of -root and of the chosen presets, whether or not they are off.
func (p *policy) selected() iter.Seq[*rule] {
	return func(yield func(*rule) bool) {
		for i := range presetRules {
			r := &presetRules[i]
			if (slices.Contains(p.Presets, "default") || slices.Contains(p.Presets, r.Preset)) && !yield(r) {
				return
			}
		}
		if len(p.roots) > 0 {
			yield(rootRule(p.roots, p.outside))
		}
	}
}

func (p *policy) builtIn() iter.Seq[hook.Rule] {
	return func(yield func(hook.Rule) bool) {
		for r := range p.selected() {
			if !yield(r.Rule) {
				return
			}
		}
	}
}
