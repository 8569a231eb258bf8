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

	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	name = "llm-judge"

	defaultModel   = "claude-haiku-5-5"
	defaultTimeout = 20 * time.Second
	maxShown       = 400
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
	if event.Name != hook.PreToolUse || event.Tool.Kind != hook.ShellTool && event.Tool.Kind != hook.PowerShellTool {
		return hook.Decision{}, nil
	}
	picked := p.pick(ctx, event)
	if len(picked.rules) == 0 || picked.unknown.Verdict == hook.Deny {
		return picked.unknown, nil
	}

	verdict, reason, err := p.consult(ctx, event, picked)
	cited, d := *picked.rules[0].Rule, hook.Decision{Verdict: hook.Ask, Rule: picked.rules[0].ID}
	finding := "the model is not sure that this is safe: " + reason
	switch {
	case err != nil:
		finding, cited.Reason, cited.Instead = "there is no verdict, because "+err.Error(), "", ""
	case verdict == Safe:
		return hook.Decision{Rule: d.Rule}.Stricter(picked.unknown), nil
	case verdict == Unsafe:
		finding, d.Verdict = "the model finds this unsafe: "+reason, p.onUnsafe
		cited.Instead = cmp.Or(cited.Instead, "go on without it, or ask the user to run it")
	}
	own := cited.Reason
	cited.Reason = shown(finding)
	d.Reason = cited.Explain(name, own, "Matched: "+shown(strings.Join(picked.calls, "; ")))
	return d, nil
}

func shown(text string) string { return utils.Truncate(secrets.Mask(text), maxShown) }

func (p *policy) pick(ctx context.Context, event *hook.Event) (picked selection) {
	ctx, cancel := context.WithTimeout(ctx, hook.DefaultTimeout)
	defer cancel()
	facts := detector.PowerShell()
	if event.Tool.Kind == hook.ShellTool {
		facts = detector.Analyze(ctx, event.Tool.Command, detector.Env{Dir: event.Tool.Dir, Vars: event.Env})
	}
	doubt := func(verdict hook.Verdict, id, what string) {
		if verdict > picked.unknown.Verdict {
			r := hook.Rule{ID: id, Reason: "what this would run cannot be known beforehand", Instead: "write the command out in plain words"}
			picked.unknown = hook.Decision{Verdict: verdict, Rule: id, Reason: r.Explain(name, shown(what))}
		}
	}
	seen := map[string]bool{}
	for _, call := range facts.Calls {
		for _, r := range p.rules {
			switch match := r.pattern.Match(call); {
			case match == detector.Maybe && call.Script == "":
				doubt(p.OnUnknown, r.ID, call.String())
			case match == detector.Yes:
				if !slices.Contains(picked.rules, r) {
					picked.rules = append(picked.rules, r)
				}
				if text := call.String(); !seen[text] {
					picked.calls, seen[text] = append(picked.calls, text), true
				}
			}
		}
	}
	for _, gap := range facts.Gaps {
		if gap.Hides() && gap.Kind == shell.Limit {
			doubt(max(p.OnUnknown, hook.Ask), "unknown."+gap.Kind.String(), gap.Detail) // or padding would get anything through
		} else if gap.Hides() {
			doubt(p.OnUnknown, "unknown."+gap.Kind.String(), gap.Detail)
		}
	}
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
