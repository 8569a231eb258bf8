// Package llmjudge is the policy of llm-judge: patterns select calls, and a model judges them.
package llmjudge

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/guard"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	name = "llm-judge"

	defaultModel   = "claude-haiku-5-5"
	defaultTimeout = 20 * time.Second
)

const help = `llm-judge asks a Claude model about commands whose safety depends on context (PreToolUse).
It can only tighten: "safe" is silence, and any failure asks. It needs ANTHROPIC_API_KEY.
Its verdicts have not been measured on a live model.

  llm-judge -preset default
  llm-judge -cmd psql -safe 'anything on localhost' -unsafe 'changes on a prod- host' \
    -unsafe-example 'psql -h prod-1 -f migrate.sql'`

// Hook returns the llm-judge hook. With a nil model it makes no request, and asks about what it selects.
func Hook(model Model) hook.Hook {
	return hook.Hook{Name: name, Role: hook.Guard, Help: help, Flags: func(flags *flag.FlagSet) hook.Build {
		return define(flags, model)
	}}
}

type policy struct {
	*hook.RuleFlags
	model    Model
	modelID  string
	timeout  time.Duration
	onUnsafe hook.Verdict
	rules    []*rule
}

func define(flags *flag.FlagSet, model Model) hook.Build {
	p := &policy{RuleFlags: hook.NewRuleFlags(flags), model: model, timeout: defaultTimeout, onUnsafe: hook.Deny}
	p.defineRules(flags)
	flags.StringVar(&p.modelID, "model", defaultModel, "ask the model with this `ID`")
	utils.TimeoutFlag(flags, &p.timeout, "ask the user when the model has not answered after `DURATION`")
	flags.Var(&p.onUnsafe, "on-unsafe", "give `VERDICT` (deny or ask) when the model finds a command unsafe")
	return func() (hook.Policy, error) {
		if p.onUnsafe == hook.Pass {
			return hook.Policy{}, errors.New("-on-unsafe must be deny or ask")
		}
		return hook.Policy{Judge: p.judge, Rules: p.list, Timeout: p.timeout + hook.DefaultTimeout}, p.settleRules()
	}
}

// selection is what the rules pick out of a command.
type selection struct {
	rules   []*rule
	calls   []string
	unknown hook.Decision // the objection to what could hide a match
}

func (p *policy) judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	if event.Name != hook.PreToolUse || !action.RunsCommands(&event.Tool) {
		return hook.Decision{}, nil
	}
	picked := p.pick(ctx, event)
	if len(picked.rules) == 0 || picked.unknown.Verdict == hook.Deny {
		return picked.unknown, nil
	}

	verdict, reason, err := p.consult(ctx, event, picked)
	cited := *picked.rules[0].Rule
	cited.Verdict = hook.Ask
	finding := "the model is not sure that this is safe: " + reason
	switch {
	case err != nil:
		finding, cited.Reason, cited.Instead = "there is no verdict, because "+err.Error(), "", ""
	case verdict == Safe:
		return hook.Decision{Rule: cited.ID}.Stricter(picked.unknown), nil
	case verdict == Unsafe:
		finding, cited.Verdict = "the model finds this unsafe: "+reason, p.onUnsafe
		cited.Instead = cmp.Or(cited.Instead, "go on without it, or ask the user to run it")
	}
	own := hook.Detail{Text: cited.Reason}
	cited.Reason = finding
	return cited.Decision(own, hook.Detail{Label: "Matched", Text: strings.Join(picked.calls, "; ")}), nil
}

func (p *policy) pick(ctx context.Context, event *hook.Event) (picked selection) {
	const why = "what this would run cannot be known beforehand"
	ctx, cancel := context.WithTimeout(ctx, hook.DefaultTimeout)
	defer cancel()
	found, unknown := action.Of(ctx, event), guard.Strictest{OnUnknown: p.OnUnknown}
	var unknownPart string
	seen := map[string]bool{}
	for _, call := range found.Calls {
		for _, r := range p.rules {
			switch r.pattern.Match(call) {
			case facts.Maybe:
				described := hook.Rule{ID: r.ID, Reason: why, Instead: facts.UnknownCode.Advice()}
				if unknown.Consider(guard.Finding{Rule: described, Match: facts.Maybe, Scope: call.Scope}) {
					unknownPart = call.String()
				}
			case facts.Yes:
				if !slices.Contains(picked.rules, r) {
					picked.rules = append(picked.rules, r)
				}
				if text := call.String(); !seen[text] {
					picked.calls, seen[text] = append(picked.calls, text), true
				}
			case facts.No:
			}
		}
	}
	for _, gap := range found.Gaps {
		if unknown.ConsiderGap(gap, why) {
			unknownPart = gap.Detail
		}
	}
	picked.unknown = unknown.Decision("", hook.Detail{Label: "Unknown", Text: unknownPart})
	return picked
}

// consult puts one question to the model, however many rules and calls there are.
func (p *policy) consult(ctx context.Context, event *hook.Event, picked selection) (verdict, reason string, err error) {
	if p.model == nil {
		return "", "", errors.New("only the installed hook asks the model")
	}
	question, err := newQuestion(p.modelID, event, picked.rules, picked.calls)
	if err != nil {
		return "", "", err
	}
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	reply, err := p.model.Answer(ctx, question, event.Env)
	switch {
	case ctx.Err() != nil:
		return "", "", fmt.Errorf("the request timed out: no reply within the timeout of %s", p.timeout)
	case err != nil:
		return "", "", err
	}
	return parseReply(reply)
}
