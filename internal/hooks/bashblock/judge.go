package bashblock

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/guard"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/presets"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// judgement collects the strictest objection to one command.
type judgement struct {
	*policy
	facts     *facts.Facts
	strictest guard.Strictest
	worst     presets.Hit   // what the strictest finding is about
	exempt    string        // the -allow rule that last covered a call, for the log
	discarded string        // the conversation's own work, which it may throw away under -unattended
	discards  []*facts.Call // the calls that do that and nothing else
}

func (p *policy) judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	if event.Name != hook.PreToolUse || !action.RunsCommands(&event.Tool) {
		return hook.Decision{}, nil
	}
	ctx = git.WithCache(ctx)
	j := judgement{policy: p, facts: action.Of(ctx, event), strictest: guard.Strictest{OnUnknown: p.OnUnknown}}
	grade := j.facts.Grade()
	j.applyPatterns()
	command := &presets.Case{Facts: j.facts, Ctx: ctx, Env: event.Env, Places: place.New(event.Env, event), Session: event.SessionID, Dir: event.Cwd}
	j.applyBranches(command)
	for hit := range p.presets.Apply(command) {
		if hit.Match == facts.Yes {
			grade = max(grade, hit.Grade)
		}
		switch {
		case j.allowed(hit.Call):
		case event.LeftAlone && hit.Verdict == hook.Ask && hit.Lost.IsOnly(command.Wrote):
			if j.discarded = hit.Loss; onlyDiscards(hit.Call) {
				j.discards = append(j.discards, hit.Call)
			}
		case hit.Limit != "":
			j.considerGap(facts.Gap{Scope: hit.Scope, Kind: facts.Limit, Detail: hit.Limit})
		default:
			j.consider(hit)
		}
		if j.strictest.Verdict == hook.Deny && grade == 3 {
			break
		}
	}
	j.applyDefaults()
	j.applyGaps()
	return j.decision(grade), nil
}

// onlyDiscards reports whether a call that throws work away can do nothing else. An interpreter or a
// script that does so could do anything beside it, and so could a program that only has such a name.
func onlyDiscards(call *facts.Call) bool {
	if call == nil || call.Wraps || call.Args[0].Text != call.Name {
		return false
	}
	return call.Name == "rm" || call.Name == "git" && utils.HasField("reset restore checkout clean", call.Sub())
}

func (j *judgement) consider(hit presets.Hit) {
	if j.strictest.Consider(guard.Finding{Rule: hit.Rule, Match: hit.Match, Scope: hit.Scope}) {
		j.worst = hit
	}
}

func (j *judgement) allowed(call *facts.Call) bool {
	at := slices.IndexFunc(j.patterns, func(rule patternRule) bool {
		return call != nil && rule.Verdict == hook.Allow && rule.pattern.Covers(call)
	})
	if at >= 0 {
		j.exempt = j.patterns[at].ID
	}
	return at >= 0
}

func (j *judgement) applyPatterns() {
	for _, rule := range j.patterns {
		for _, call := range j.facts.Calls {
			match := facts.No
			if rule.Verdict != hook.Allow {
				match = rule.pattern.Match(call)
			}
			if match != facts.No && (rule.Verdict == hook.Deny || !j.allowed(call)) {
				j.consider(presets.Hit{Rule: *rule.Rule, Finding: presets.Finding{Match: match, Call: call}, Scope: call.Scope})
			}
		}
	}
}

func (j *judgement) applyBranches(command *presets.Case) {
	for _, rule := range j.branches {
		for finding := range command.PushesTo(rule.branch) {
			j.consider(presets.Hit{Rule: *rule.Rule, Finding: finding, Scope: finding.Call.Scope})
		}
	}
}

// applyDefaults applies -default and -grade to what the command itself does. Inside a script
// they would make an allow-list useless, since nobody lists what a build runs.
func (j *judgement) applyDefaults() {
	if j.otherwise == hook.Pass && j.askFrom == neverByGrade {
		return
	}
	apply := func(hit presets.Hit, grade int) {
		hit.Match = facts.Yes
		if grade > 0 && j.otherwise != hook.Pass && !hit.Scope.InScript() {
			hit.Rule = hook.Rule{ID: "default", Verdict: j.otherwise, Reason: "no -allow rule names this, and it does more than read"}
			j.consider(hit)
		}
		if grade >= j.askFrom {
			hit.Rule = hook.Rule{ID: "grade", Verdict: hook.Ask, Reason: fmt.Sprintf("the user wants to be asked from grade %d up", j.askFrom)}
			j.consider(hit)
		}
	}
	for _, call := range j.facts.Calls {
		isOwnDiscard := j.otherwise != hook.Deny && slices.Contains(j.discards, call)
		if !isOwnDiscard && !j.allowed(call) && !j.allowedAround(call) {
			apply(presets.Hit{Finding: presets.Finding{Call: call}, Scope: call.Scope}, call.Effect.Grade())
		}
	}
	for _, access := range j.facts.Accesses {
		if access.Call == nil && access.Role != program.Read && (access.Step == 0 || !j.allowedToRedirect(j.facts.Calls[access.Step-1])) {
			apply(presets.Hit{Scope: access.Scope, What: "> " + access.Spelled.String()}, 1)
		}
	}
}

// allowedAround reports whether call is part of a script that an allowed call runs.
func (j *judgement) allowedAround(call *facts.Call) bool {
	for call != nil && call.InScript() {
		if call = j.facts.Parent(call.Scope); j.allowed(call) {
			return true
		}
	}
	return false
}

// allowedToRedirect lets "go test > log" pass with "go test", but not "echo > file" with "echo".
func (j *judgement) allowedToRedirect(call *facts.Call) bool {
	return call.Effect != program.ReadOnly && j.allowed(call) || j.allowedAround(call)
}

// applyGaps comes last. A gap may hide a call that no rule names, so -default counts for it too.
func (j *judgement) applyGaps() {
	j.strictest.OnUnknown = max(j.OnUnknown, j.otherwise)
	for _, gap := range j.facts.Gaps {
		j.considerGap(gap)
	}
}

func (j *judgement) considerGap(gap facts.Gap) {
	if j.strictest.ConsiderGap(gap, "what this would run cannot be known beforehand") {
		j.worst = presets.Hit{What: gap.Detail}
	}
}
