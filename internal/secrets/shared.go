package secrets

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Every hook logs the call, but only secret-scan is given -rules. It leaves their patterns in
// the state folder, so that the others mask the same tokens.

const sharedFolder = "secret-rules"

// SharedRule is as much of a user's rule as masking needs.
type SharedRule struct {
	Regex    string   `json:"regex"`
	Group    int      `json:"group,omitempty"`    // the secret's group; 0 for the first that matched, or else the whole
	Keywords []string `json:"keywords,omitempty"` // in lower case; if there are any, a text must hold one
}

type sharedRules struct {
	Rules []SharedRule `json:"rules"`
}

// Share makes the rules known to the other hooks in a project, in place of any earlier ones.
func Share(env utils.Env, project string, rules []SharedRule) error {
	folder, err := state.Open(env, sharedFolder)
	if err != nil {
		return err
	}
	name := state.Key(project)
	if len(rules) == 0 {
		if err := os.Remove(folder.Path(name)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	same := func(a, b SharedRule) bool {
		return a.Regex == b.Regex && a.Group == b.Group && slices.Equal(a.Keywords, b.Keywords)
	}
	if stored, _ := state.Read[sharedRules](folder, name); slices.EqualFunc(stored.Rules, rules, same) {
		return nil
	}
	return state.Write(folder, name, sharedRules{rules})
}

// sharedWith returns the rules that secret-scan has shared for a project, as a [Scanner]'s Extra.
func sharedWith(env utils.Env, project string) []func(text string) []Finding {
	folder, err := state.Open(env, sharedFolder)
	if err != nil {
		return nil
	}
	stored, found := state.Read[sharedRules](folder, state.Key(project))
	if !found {
		return nil
	}
	return []func(string) []Finding{func(text string) (found []Finding) {
		folded := strings.ToLower(text)
		for _, rule := range stored.Rules {
			if len(rule.Keywords) == 0 || slices.ContainsFunc(rule.Keywords, func(keyword string) bool { return strings.Contains(folded, keyword) }) {
				found = rule.appendAll(found, text)
			}
		}
		return found
	}}
}

func (r SharedRule) appendAll(found []Finding, text string) []Finding {
	pattern, err := regexp.Compile(r.Regex)
	if err != nil {
		return found // a damaged record
	}
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		if start, end := SecretOf(match, r.Group); end > start {
			found = append(found, Finding{Rule: GenericRule, Start: start, End: end, Value: text[start:end]})
		}
	}
	return found
}

// SecretOf returns the bounds of the secret in a match of a gitleaks rule: those of the
// group, or for 0 those of the first group that is not empty, or else of the whole match.
func SecretOf(match []int, group int) (start, end int) {
	for i := 1; 2*i < len(match); i++ {
		if i == group || group == 0 && match[2*i+1] > match[2*i] {
			return match[2*i], match[2*i+1]
		}
	}
	return match[0], match[1]
}
