// Package checker applies secret-scan's flags to the engine: more rules, another scanner,
// the project's own secrets, and the exceptions. The hook and the linter share it.
package checker

import (
	"flag"
	"fmt"
	"iter"
	"strings"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/external"
	"github.com/hookrail/hookrail/internal/secrets/personal"
	"github.com/hookrail/hookrail/internal/secrets/rulefile"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Options are the flags that say what counts as a secret.
type Options struct {
	*hook.RuleFlags
	Scanner external.Scanner
	Extra   []func(text string) []secrets.Finding
	// IsLinter is set when a person or a script runs the scan, and not a client.
	IsLinter bool

	rulePaths []string
	rules     rulefile.Set
	paths     place.Patterns
	values    []utils.Glob
}

// Define adds the flags.
func Define(flags *flag.FlagSet) *Options {
	o := &Options{RuleFlags: hook.NewRuleFlags(flags)}
	hook.FilesFlag(flags, &o.rulePaths, "rules", "add the rules and allowlists in `FILE`, in gitleaks' TOML format")
	flags.Var(&o.Scanner, "scanner", "also run `NAME`, offline: gitleaks, betterleaks, trufflehog, detect-secrets or auto")
	flags.Func("allow-path", "ignore secrets in the files or folders that match `PATTERN`", o.paths.Set)
	flags.Func("allow-value", "ignore the secrets that match `GLOB`", func(pattern string) error {
		glob, err := utils.WordGlob(pattern)
		o.values = append(o.values, glob)
		return err
	})
	return o
}

// Load reads the files that the flags name, and checks the flags.
func (o *Options) Load() error {
	for _, path := range o.rulePaths {
		if err := o.rules.Load(path); err != nil {
			return fmt.Errorf("-rules: %w", err)
		}
	}
	if o.Scanner != "" {
		return nil // -off may name any rule of that scanner
	}
	// The rules are always on; "default" is accepted because every other guard takes it.
	return o.Check([]string{"default"}, o.allRules)
}

// Extended returns the files that those of -rules extend.
func (o *Options) Extended() []string { return o.rules.Extended }

// readsIgnoreFile keeps a clone's .gitleaksignore from loosening the hook, unless its user has turned to gitleaks' files.
func (o *Options) readsIgnoreFile() bool { return o.IsLinter || len(o.rulePaths) > 0 }

// SharedRules returns the rules of -rules, for the other hooks to mask with.
func (o *Options) SharedRules() []secrets.SharedRule { return o.rules.Shared() }

// Rules returns the rules in force.
func (o *Options) Rules() []hook.Rule { return o.InForce(o.allRules) }

func (o *Options) allRules(yield func(hook.Rule) bool) {
	personalRules := func(yield func(string, secrets.Level) bool) {
		for _, id := range [...]string{personal.EmailRule, personal.HomeRule, personal.HostRule, personal.TermRule} {
			if len(o.Extra) > 0 && !yield(id, secrets.Likely) {
				return
			}
		}
	}
	for i, rules := range [...]iter.Seq2[string, secrets.Level]{o.rules.Rules(), secrets.Rules(), personalRules} {
		for id, level := range rules {
			rule := RuleOf(secrets.Finding{Rule: id, Level: level})
			if i > 0 {
				rule.Preset = hook.BuiltIn
			}
			if !yield(rule) {
				return
			}
		}
	}
}

// RuleOf describes a finding without its value.
func RuleOf(f secrets.Finding) hook.Rule {
	rule := hook.Rule{ID: f.Rule, Verdict: hook.Deny, Reason: "a credential"}
	switch {
	case f.Variable != "":
		rule.Reason = "the value of $" + f.Variable
	case f.Rule == secrets.EnvRule:
		rule.Reason = "the value of a variable in the environment or a .env file"
	case strings.HasPrefix(f.Rule, "personal-"):
		rule.Reason = "personal data"
	case f.Level == secrets.Likely:
		rule.Reason = "what looks like a credential"
	}
	if f.Level == secrets.Likely {
		rule.Verdict = hook.Ask
	}
	return rule
}
