package toolguard

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func certain(matches bool) facts.Match {
	if matches {
		return facts.Yes
	}
	return facts.No
}

// rule is the value of one -deny, -ask, -allow or -approve.
type rule struct {
	*hook.Rule
	tool       utils.Glob
	conditions []condition
}

type condition struct {
	negated bool
	field   []string
	value   utils.Glob
	url     *urlPattern // instead of field and value
}

func parseRule(text string, info *hook.Rule) (*rule, error) {
	if err := checkForMistakes(text); err != nil {
		return nil, err
	}
	parts, err := splitRule(text)
	if err != nil {
		return nil, err
	}
	r := &rule{Rule: info}
	switch tool := parts[0]; {
	case strings.ContainsAny(tool, "=/:(") || strings.HasPrefix(tool, "-"):
		return nil, fmt.Errorf("%q is not a tool name; write the tool and then conditions, such as 'WebFetch url=example.com'", tool)
	case strings.Contains(tool, "|") || strings.Contains(tool, ",") && !strings.Contains(tool, "{"):
		return nil, errors.New("write several tools as {One,Two}")
	case strings.HasPrefix(tool, "mcp__") && strings.Count(tool, "__") == 1 && !utils.HasGlob(tool):
		parts[0] += "__*" // a whole server, as in Claude Code's permission rules
	}
	if r.tool, err = utils.WordGlob(strings.ToLower(parts[0])); err != nil {
		return nil, err
	}
	for _, part := range parts[1:] {
		parsed, err := parseCondition(part)
		if err != nil {
			return nil, err
		}
		r.conditions = append(r.conditions, parsed)
	}
	return r, nil
}

// splitRule splits at white space outside quotes, and drops the quotes. Backslashes are left for the glob.
func splitRule(text string) ([]string, error) {
	var open rune
	parts := strings.FieldsFunc(strings.Map(func(r rune) rune {
		switch {
		case r == open:
			open = 0
		case open == 0 && (r == '"' || r == '\''):
			open = r
		case open == 0 && unicode.IsSpace(r):
			return 0
		default:
			return r
		}
		return -1
	}, text), func(r rune) bool { return r == 0 })
	if open != 0 || len(parts) == 0 {
		return nil, errors.New("a quote is not closed, or holds nothing")
	}
	return parts, nil
}

func parseCondition(text string) (c condition, err error) {
	field, value, ok := strings.Cut(text, "=")
	if field, c.negated = strings.CutSuffix(field, "!"); !ok || field == "" {
		return c, fmt.Errorf("%q is not FIELD=GLOB; quote a value with spaces, and write several tools as {One,Two}", text)
	}
	if strings.EqualFold(field, "url") {
		c.url, err = parseURLPattern(value)
		return c, err
	}
	c.field = strings.Split(field, ".")
	c.value, err = utils.WordGlob(strings.ToLower(value))
	return c, err
}

func (r *rule) match(c *call) facts.Match {
	result := certain(r.tool.Match(strings.ToLower(c.Name)))
	for _, condition := range r.conditions {
		if result != facts.No {
			result = min(result, condition.match(c, r.Verdict >= hook.Ask))
		}
	}
	return result
}

// match holds for a rule that stops a call if any value fits, and for one that lets it go only if all do.
func (cond condition) match(c *call, stops bool) facts.Match {
	var results []facts.Match
	if cond.url != nil {
		for _, address := range c.urls() {
			results = append(results, cond.url.match(address, stops != cond.negated))
		}
	} else {
		// A looser reading must not let more calls go: the tool may well ignore a field in another case.
		lookUp := hook.JSON.Field
		if stops && !cond.negated {
			lookUp = fieldNamed
		}
		for _, value := range valuesBy(c.Input, cond.field, lookUp) {
			results = append(results, certain(cond.value.Match(strings.ToLower(value))))
		}
	}
	if len(results) == 0 {
		return certain(cond.negated && cond.url == nil)
	}
	some, all := facts.No, facts.Yes
	for _, result := range results {
		if cond.negated {
			result = facts.Yes - result
		}
		some, all = max(some, result), min(all, result)
	}
	if stops {
		return some
	}
	return all
}
