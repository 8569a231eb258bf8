package secretscan

import (
	"context"
	"fmt"
	"strings"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/pkg/hook"
)

const maxListed = 5

func (in *inspection) beforeTool(ctx context.Context) (hook.Decision, error) {
	tool := &in.event.Tool
	switch tool.Kind {
	case hook.ReadTool, hook.SearchTool, hook.ListTool:
		return hook.Decision{}, nil // their input stays on this machine, and leaves nothing behind
	case hook.ChangeTool:
		return in.checkChanges(ctx, tool.Changes)
	case hook.ShellTool, hook.PowerShellTool:
		return in.checkCommand(ctx)
	}
	if d := in.checkMessageToAgent(); d.Verdict != hook.Pass {
		return d, nil
	}
	if d := in.checkInputForStandIns(ctx); d.Verdict != hook.Pass {
		return d, nil
	}
	// As JSON text, a value stands next to its name.
	source := checker.Source{Text: string(tool.Input)}
	c, err := in.checker(ctx, source)
	var found sightings
	found.add("the input of "+tool.Name, c.Find(source))
	d := found.decide("leave it out. If the tool needs it, ask the user to put it in that tool's own configuration")
	if err != nil || in.event.Replayed || !action.RunsCommands(tool) {
		return d, err
	}
	ctx = git.WithCache(ctx)
	commit, err := in.checkCommits(ctx, action.Of(ctx, in.event)) // an MCP server's shell can commit too
	return d.Stricter(commit), err
}

// A sighting is a secret with a description of its place, such as "a.txt, line 3".
type sighting struct {
	secrets.Finding
	where string
}

type sightings []sighting

func (s *sightings) add(where string, hits []checker.Hit) {
	for _, hit := range hits {
		*s = append(*s, sighting{hit.Finding, where})
	}
}

func (s *sightings) addLines(file string, hits []checker.Hit) {
	for _, hit := range hits {
		*s = append(*s, sighting{hit.Finding, fmt.Sprintf("%s, line %d", file, hit.Line)})
	}
}

// surest returns the first of the most certain sightings.
func (s sightings) surest() sighting {
	best := s[0]
	for _, other := range s {
		if other.Level > best.Level {
			best = other
		}
	}
	return best
}

// maxHidden bounds the values that the audit log is told to mask. A record has no room for more.
const maxHidden = 512

// decide denies if any sighting is certain, and otherwise asks.
func (s sightings) decide(instead string) hook.Decision {
	if len(s) == 0 {
		return hook.Decision{}
	}
	first := s.surest()
	rule := checker.RuleOf(first.Finding)
	rule.Reason, rule.Instead = first.where+" holds "+rule.Reason, instead
	var others, values []string
	for _, other := range s {
		if len(values) < maxHidden && other.Value != "" {
			values = append(values, other.Value)
		}
		if other.where != first.where && len(others) < maxListed {
			others = append(others, fmt.Sprintf("%s [%s]", other.where, other.Rule))
		}
	}
	d := rule.Decision(hook.Detail{Label: "Also", Text: strings.Join(others, "; ")})
	d.Secrets = values
	return d
}

// useVariable returns the advice for a call that spells out a secret.
func (s sightings) useVariable() string {
	if len(s) > 0 && s.surest().Variable != "" {
		return "read it from the environment variable " + s.surest().Variable
	}
	return "read it from an environment variable, and keep the value in a git-ignored .env file. For a test, build a made-up value at run time"
}
