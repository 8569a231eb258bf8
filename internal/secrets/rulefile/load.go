// Package rulefile reads rules and allowlists in gitleaks' TOML format, and its .gitleaksignore.
// The built-in rules stand in for gitleaks' default ones.
package rulefile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

const maxFileSize = 4 << 20

// Set is the content of any number of files. The zero value is empty.
type Set struct {
	Extended []string // the files that were read because another extends them

	rules      []*rule // those with patterns of their own
	amendments []*rule // changes to the built-in rules
	allowlists []*allowlist
	disabled   []string // built-in rules
}

// Load adds a file, and those that it extends.
func (s *Set) Load(path string) error {
	c, err := s.load(path, []string{utils.Resolve(path)})
	if err != nil {
		return err
	}
	if err := s.add(c); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// load reads a file with all that it extends. The chain holds the real paths that lead to it, and its own.
func (s *Set) load(path string, chain []string) (config, error) {
	text, err := utils.ReadText(path, maxFileSize)
	if err != nil {
		return config{}, err
	}
	c, err := parse(text)
	if err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	if c.extends == "" {
		return c, nil
	}
	basePath, isCycle := findBase(c.extends, chain)
	if isCycle {
		return c, nil
	}
	s.Extended = append(s.Extended, basePath)
	base, err := s.load(basePath, append(chain, basePath))
	if err != nil {
		return c, fmt.Errorf("%s: extend.path: %w", path, err)
	}
	return c.over(base), nil
}

// findBase returns the file that the last of a chain extends. gitleaks looks in its working folder,
// which is nearly always the repository's root; a hook's working folder may be anywhere. A file
// that is kept outside the working folder prefers its own neighbours, which a clone cannot replace.
func findBase(name string, chain []string) (path string, isCycle bool) {
	beside := filepath.Dir(chain[len(chain)-1])
	folders := []string{cmp.Or(utils.RepoRoot(filepath.Dir(chain[0])), beside), beside}
	if working, err := os.Getwd(); err == nil {
		if working = utils.Resolve(working); utils.Within(chain[0], working) {
			folders = slices.Insert(folders, 0, working)
		} else {
			folders = append(folders, working)
		}
	}
	for _, folder := range folders {
		path = utils.Resolve(utils.Abs(folder, name))
		if slices.Contains(chain, path) {
			isCycle = true
		} else if utils.Exists(path) {
			return path, false
		}
	}
	return utils.Abs(folders[0], name), isCycle
}

// over lays a file over the one that it extends. Its disabledRules drop only inherited rules.
func (c config) over(base config) config {
	for _, inherited := range base.rules {
		if slices.Contains(c.disabled, inherited.id) {
			continue
		}
		if own := ruleNamed(c.rules, inherited.id); own != nil {
			own.inherit(inherited)
		} else {
			c.rules = append(c.rules, inherited)
		}
	}
	c.useDefault = c.useDefault || base.useDefault
	c.disabled = append(c.disabled, base.disabled...)
	c.allowlists = append(c.allowlists, base.allowlists...)
	return c
}

// inherit takes the fields that the rule leaves out from the rule that it overrides, and joins their lists.
func (r *rule) inherit(base *rule) {
	r.regex, r.path = cmp.Or(r.regex, base.regex), cmp.Or(r.path, base.path)
	r.secretGroup, r.entropy = cmp.Or(r.secretGroup, base.secretGroup), cmp.Or(r.entropy, base.entropy)
	r.keywords, r.allowlists = append(r.keywords, base.keywords...), append(r.allowlists, base.allowlists...)
	r.skipReport, r.required = base.skipReport, base.required
}

func (s *Set) add(c config) error {
	s.disabled, s.allowlists = append(s.disabled, c.disabled...), append(s.allowlists, c.allowlists...)
	for _, r := range c.rules {
		overridesDefault := c.useDefault && isDefault(r.id) && !slices.Contains(c.disabled, r.id)
		switch {
		case r.regex == nil && (overridesDefault || r.path == nil):
			if !c.useDefault && len(r.allowlists) == 0 {
				return r.withoutPattern()
			}
			s.amendments = append(s.amendments, r)
			continue
		case r.secretGroup < 0 || r.regex != nil && r.secretGroup > r.regex.groups:
			return fmt.Errorf("rule %s: its regex has no group %d", r.id, r.secretGroup)
		case overridesDefault:
			// gitleaks would add its own keywords, so these alone must not narrow the rule.
			s.disabled, r.keywords = append(s.disabled, r.id), nil
		}
		s.rules = append(s.rules, r)
	}
	for _, r := range c.rules {
		for _, required := range r.required {
			if ruleNamed(s.rules, required.id) == nil && ruleNamed(s.amendments, required.id) == nil {
				return fmt.Errorf("rule %s requires %s, which is no rule here", r.id, required.id)
			}
		}
	}
	return nil
}

func (r *rule) withoutPattern() error {
	if len(r.unknownKeys) > 0 {
		return fmt.Errorf("rule %s has no regex and no path; gitleaks' format has no key %s", r.id, strings.Join(r.unknownKeys, " or "))
	}
	return fmt.Errorf("rule %s has no regex and no path", r.id)
}

func ruleNamed(rules []*rule, id string) *rule {
	if at := slices.IndexFunc(rules, func(r *rule) bool { return r.id == id }); at >= 0 {
		return rules[at]
	}
	return nil
}
