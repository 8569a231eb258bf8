package hook

import (
	"context"
	"errors"
	"slices"

	"github.com/hookrail/hookrail/pkg/utils"
)

const trialFlag = "trial"

// broadRules are the flags beside [Hook.Stops] that -trial may follow.
const broadRules = "preset default grade root ignore-file policy"

var errStrayTrial = errors.New("-trial must follow the deny or ask rule, or the preset, that it puts on trial")

func (g group) isOnTrial() bool {
	return slices.ContainsFunc(g, func(s setting) bool { return s.name == trialFlag && s.value != "false" })
}

func (h Hook) mayBeTried(s setting) bool {
	if h.Stops == "" {
		return utils.HasField(h.Tries, s.name)
	}
	return utils.HasField(h.Stops, s.name) || utils.HasField(broadRules, s.name)
}

// holdBackTrials turns a policy that has all of settings in force into one that only logs the rules on trial.
// The others judge by themselves, so a rule on trial can hide none of them.
func (in *Instance) holdBackTrials(settings []setting, project *ProjectFile) error {
	if in.Standalone != nil {
		return nil // a command-line tool only reports
	}
	var enforced []setting
	for _, g := range grouped(settings) {
		switch {
		case !g.isOnTrial():
			enforced = append(enforced, g...)
		case !in.mayBeTried(g[0]):
			return errStrayTrial
		}
	}
	whole := in.Policy
	in.Judge, in.Rules = passAll, nil
	rest, err := in.deriveOrNothing(enforced, project)
	if err != nil {
		return err
	}
	if rest != nil {
		in.Policy = rest.Policy
	}
	binding := in.Policy
	in.Judge = func(ctx context.Context, event *Event) (Decision, error) {
		d, err := binding.Judge(ctx, event)
		if err != nil || d.Verdict >= Ask || event.Name != PreToolUse {
			return d, err
		}
		// What a trial fails to judge, it does not stop either.
		if tried, failure := whole.Judge(ctx, event); failure == nil && tried.Verdict >= Ask {
			tried.Trial = tried.Verdict
			d = d.noting(tried)
		}
		return d, nil
	}
	in.Rules = func() []Rule { return markTrials(whole.rules(), binding.rules()) }
	return nil
}

func passAll(context.Context, *Event) (Decision, error) { return Decision{}, nil }

// noting returns d with what the log needs of a decision on trial.
func (d Decision) noting(tried Decision) Decision {
	d.Trial, d.Rule, d.Subject, d.Secrets = tried.Trial, tried.Rule, tried.Subject, slices.Concat(d.Secrets, tried.Secrets)
	if d.Verdict == Pass {
		d.Message, d.Reason = tried.Message, tried.Reason
	}
	return d
}

func (p Policy) rules() []Rule {
	if p.Rules == nil {
		return nil
	}
	return p.Rules()
}

func markTrials(all, binding []Rule) []Rule {
	for i, rule := range all {
		if !slices.Contains(binding, rule) {
			all[i].Verdict, all[i].Reason = Pass, "on trial, and would "+rule.Verdict.String()+": "+rule.Reason
		}
	}
	return all
}
