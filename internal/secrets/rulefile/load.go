// Package rulefile reads rules and allowlists in gitleaks' TOML format.
package rulefile

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	maxFileSize = 4 << 20
	maxExtends  = 4
)

// The format's keys. Those that only describe are listed too, so that a misspelt key is an error.
type (
	document struct {
		Title, Description, MinVersion string
		Extend                         struct {
			UseDefault    bool
			Path, URL     string
			DisabledRules []string
		}
		Rules      []*rule
		Allowlist  *allowlist
		Allowlists []*allowlist
	}
	rule struct {
		ID, Description string
		Regex, Path     *pattern
		SecretGroup     int
		Entropy         float64
		Keywords, Tags  []string
		SkipReport      bool
		Required        []requirement
		Allowlist       *allowlist
		Allowlists      []*allowlist
	}
	requirement struct {
		ID                         string
		WithinLines, WithinColumns *int
	}
	allowlist struct {
		Description, Condition, RegexTarget string
		Commits, Stopwords, TargetRules     []string
		Paths, Regexes                      []*pattern
	}
)

// A pattern is checked when it is read, and compiled only once a text has its rule's keyword.
type pattern struct {
	source   string
	groups   int
	compiled func() *regexp.Regexp
}

func (p *pattern) UnmarshalText(text []byte) error {
	source := string(text)
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err == nil && source == "" {
		err = errors.New("the pattern is empty")
	}
	if err != nil {
		return err
	}
	p.source = source
	p.groups, p.compiled = parsed.MaxCap(), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
	return nil
}

// Set is the content of any number of files. The zero value is empty.
type Set struct {
	Extended []string // the files that were read because another extends them

	rules      []*rule
	allowlists []*allowlist
	disabled   []string
}

// Load adds a file, and those that it extends.
func (s *Set) Load(path string) error { return s.load(path, maxExtends) }

func (s *Set) load(path string, extends int) error {
	text, err := utils.ReadText(path, maxFileSize)
	if err != nil {
		return err
	}
	doc, err := parse(text)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if base := doc.Extend.Path; base != "" {
		if extends == 0 {
			return fmt.Errorf("%s: files extend each other more than %d deep", path, maxExtends)
		}
		base = utils.Abs(filepath.Dir(path), base)
		s.Extended = append(s.Extended, base)
		if err := s.load(base, extends-1); err != nil {
			return err
		}
	}
	if err := s.add(doc); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func parse(text string) (doc document, err error) {
	err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&doc)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return doc, fmt.Errorf("line %d: %s is not a key of gitleaks' format", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return doc, fmt.Errorf("line %d: %w", line, err)
	}
	switch {
	case err != nil:
	case doc.Extend.URL != "":
		err = errors.New("extend.url is not fetched; save that file and name it in extend.path")
	case len(doc.Rules)+len(doc.Allowlists) == 0 && doc.Allowlist == nil && doc.Extend.Path == "" && !doc.Extend.UseDefault:
		err = errors.New("it has no [[rules]] and no [[allowlists]]")
	}
	return doc, err
}

func (s *Set) add(doc document) error {
	s.disabled = append(s.disabled, doc.Extend.DisabledRules...)
	if err := s.addAllowlists("", doc.Allowlist, doc.Allowlists); err != nil {
		return err
	}
	for number, r := range doc.Rules {
		hasAllowlist := r.Allowlist != nil || len(r.Allowlists) > 0
		switch {
		case r.ID == "":
			return fmt.Errorf("rule %d has no id", number+1)
		case r.Regex == nil && r.Path == nil && !hasAllowlist:
			return fmt.Errorf("rule %s has no regex and no path", r.ID)
		case r.SecretGroup < 0 || r.Regex != nil && r.SecretGroup > r.Regex.groups:
			return fmt.Errorf("rule %s: its regex has no group %d", r.ID, r.SecretGroup)
		}
		if err := s.addAllowlists(r.ID, r.Allowlist, r.Allowlists); err != nil {
			return fmt.Errorf("rule %s: %w", r.ID, err)
		}
		for i, keyword := range r.Keywords {
			r.Keywords[i] = strings.ToLower(keyword)
		}
		// Without a pattern, it only adds allowlists to the rule of that id.
		if r.Regex != nil || r.Path != nil {
			s.rules = append(s.rules, r)
		}
	}
	for _, r := range doc.Rules {
		for _, required := range r.Required {
			if other := s.rule(required.ID); other == nil || other.Regex == nil {
				return fmt.Errorf("rule %s requires %s, which has no regex here", r.ID, required.ID)
			}
		}
	}
	return nil
}

func (s *Set) addAllowlists(id string, single *allowlist, lists []*allowlist) error {
	if single != nil {
		lists = append(lists, single)
	}
	for _, list := range lists {
		if list.Condition = strings.ToUpper(list.Condition); list.Condition != "" && !utils.HasField("AND && OR ||", list.Condition) {
			return errors.New("an allowlist's condition must be AND or OR")
		}
		if list.RegexTarget != "" && !utils.HasField("secret match line", list.RegexTarget) {
			return errors.New("an allowlist's regexTarget must be secret, match or line")
		}
		if id != "" {
			list.TargetRules = []string{id}
		}
	}
	s.allowlists = append(s.allowlists, lists...)
	return nil
}

func (s *Set) rule(id string) *rule {
	if at := slices.IndexFunc(s.rules, func(r *rule) bool { return r.ID == id }); at >= 0 {
		return s.rules[at]
	}
	return nil
}
