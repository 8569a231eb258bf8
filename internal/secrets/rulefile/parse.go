package rulefile

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// A config is what one file says, and later also what the files that it extends say.
type config struct {
	extends    string
	useDefault bool
	disabled   []string
	rules      []*rule
	allowlists []*allowlist
}

type rule struct {
	id          string
	regex, path *pattern
	secretGroup int
	entropy     float64
	keywords    []string // in lower case
	skipReport  bool
	required    []requirement
	allowlists  []*allowlist
	unknownKeys []string
}

// A requirement is another rule that must match nearby. A distance of anyDistance is not checked.
type requirement struct {
	id                         string
	withinLines, withinColumns int
}

const anyDistance = -1

type allowlist struct {
	needsAll                        bool
	regexTarget                     regexTarget
	commits, stopwords, targetRules []string
	paths, regexes                  []*pattern
}

// A regexTarget is the text that an allowlist's regexes are tried on.
type regexTarget string

const (
	targetSecret regexTarget = "secret"
	targetMatch  regexTarget = "match"
	targetLine   regexTarget = "line"
)

// A pattern is checked when it is read, and compiled only once a text has its rule's keyword.
type pattern struct {
	source   string
	groups   int
	compiled func() *regexp.Regexp
}

func parse(text string) (config, error) {
	file, err := parseTable(text)
	if err != nil {
		return config{}, err
	}
	c := config{allowlists: readAllowlists(file)}
	for _, extend := range file.tables("extend") {
		c.extends, c.useDefault, c.disabled = extend.text("path"), extend.flag("useDefault"), extend.texts("disabledRules")
	}
	if err := file.err(); err != nil {
		return c, err
	}
	for number, t := range file.tables("rules") {
		r := readRule(t)
		if r.id == "" {
			return c, fmt.Errorf("rule %d has no id", number+1)
		}
		if err := file.err(); err != nil {
			return c, fmt.Errorf("rule %s: %w", r.id, err)
		}
		// Of two rules with one id, the later counts.
		c.rules = append(slices.DeleteFunc(c.rules, func(earlier *rule) bool { return earlier.id == r.id }), r)
	}
	return c, file.err()
}

func readRule(t table) *rule {
	r := &rule{id: t.text("id"), skipReport: t.flag("skipReport"), allowlists: readAllowlists(t)}
	if source := t.text("regex"); source != "" {
		r.regex = readPattern(t, source)
	}
	if source := t.text("path"); source != "" {
		r.path = readPattern(t, source)
	}
	group, _ := t.number("secretGroup")
	r.secretGroup = int(group)
	r.entropy, _ = t.number("entropy")
	for _, keyword := range t.texts("keywords") {
		r.keywords = append(r.keywords, strings.ToLower(keyword))
	}
	for _, required := range t.tables("required") {
		r.required = append(r.required, requirement{required.text("id"), readDistance(required, "withinLines"), readDistance(required, "withinColumns")})
	}
	t.take("description")
	t.take("tags")
	r.unknownKeys = t.unknownKeys()
	return r
}

func readDistance(t table, key string) int {
	if distance, isSet := t.number(key); isSet {
		return int(distance)
	}
	return anyDistance
}

func readAllowlists(parent table) (lists []*allowlist) {
	for _, t := range append(parent.tables("allowlists"), parent.tables("allowlist")...) {
		list := &allowlist{
			regexTarget: regexTarget(t.text("regexTarget")),
			commits:     t.texts("commits"), stopwords: t.texts("stopwords"), targetRules: t.texts("targetRules"),
			paths: readPatterns(t, "paths"), regexes: readPatterns(t, "regexes"),
		}
		switch strings.ToUpper(t.text("condition")) {
		case "AND", "&&":
			list.needsAll = true
		case "OR", "||", "":
		default:
			t.failf("an allowlist's condition must be AND or OR")
		}
		switch list.regexTarget {
		case targetSecret, targetMatch, targetLine, "":
		default:
			t.failf("an allowlist's regexTarget must be secret, match or line")
		}
		lists = append(lists, list)
	}
	return lists
}

func readPatterns(t table, key string) (patterns []*pattern) {
	for _, source := range t.texts(key) {
		patterns = append(patterns, readPattern(t, source))
	}
	return patterns
}

func readPattern(t table, source string) *pattern {
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		t.failf("%w", err)
		return nil
	}
	return &pattern{source, parsed.MaxCap(), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}
}
