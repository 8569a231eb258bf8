package bashblock

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/presets"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
)

// judgement collects the strictest objection to one command.
type judgement struct {
	*policy
	facts   *detector.Facts
	worst   presets.Hit
	verdict hook.Verdict
	exempt  string // the -allow rule that last covered a call, for the log
}

func (p *policy) judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	if event.Name != hook.PreToolUse || event.Tool.Kind != hook.ShellTool && event.Tool.Kind != hook.PowerShellTool {
		return hook.Decision{}, nil
	}
	ctx = git.WithCache(ctx)
	j := judgement{policy: p, facts: detector.PowerShell()}
	if event.Tool.Kind == hook.ShellTool {
		j.facts = detector.Analyze(ctx, event.Tool.Command, detector.Env{Dir: event.Tool.Dir, Vars: event.Env})
	}
	grade := j.facts.Grade()
	j.applyPatterns()
	for hit := range p.presets.Apply(&presets.Case{Facts: j.facts, Ctx: ctx, Env: event.Env, Project: event.ProjectDir()}) {
		if hit.Match == detector.Yes {
			grade = max(grade, hit.Grade)
		}
		if !j.allowed(hit.Call) {
			j.consider(hit)
		}
		if j.verdict == hook.Deny && grade == 3 {
			break
		}
	}
	j.applyDefaults()
	j.applyGaps()
	return j.decision(grade), nil
}

// consider keeps the stricter objection, and of two equal ones the certain or else the first.
func (j *judgement) consider(hit presets.Hit) {
	verdict := hit.Verdict
	switch {
	case hit.Match == detector.No, hit.Match == detector.Maybe && hit.Scope.Script != "":
		return
	case hit.Match == detector.Maybe:
		verdict = j.OnUnknown
	}
	if verdict > j.verdict || verdict == j.verdict && hit.Match > j.worst.Match {
		j.worst, j.verdict = hit, verdict
	}
}

func (j *judgement) allowed(call *detector.Call) bool {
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
			match := detector.No
			if rule.Verdict != hook.Allow {
				match = rule.pattern.Match(call)
			}
			if match != detector.No && (rule.Verdict == hook.Deny || !j.allowed(call)) {
				j.consider(presets.Hit{Rule: *rule.Rule, Finding: presets.Finding{Match: match, Call: call}, Scope: call.Scope})
			}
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
		hit.Match = detector.Yes
		if grade > 0 && j.otherwise != hook.Pass && hit.Scope.Script == "" {
			hit.Rule = hook.Rule{ID: "default", Verdict: j.otherwise, Reason: "no -allow rule names this, and it does more than read"}
			j.consider(hit)
		}
		if grade >= j.askFrom {
			hit.Rule = hook.Rule{ID: "grade", Verdict: hook.Ask, Reason: fmt.Sprintf("the user wants to be asked from grade %d up", j.askFrom)}
			j.consider(hit)
		}
	}
	for _, call := range j.facts.Calls {
		if !j.allowed(call) && !j.allowedAround(call) {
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
func (j *judgement) allowedAround(call *detector.Call) bool {
	for call != nil && call.Script != "" {
		if call = j.facts.Parent(call.Scope); j.allowed(call) {
			return true
		}
	}
	return false
}

// allowedToRedirect lets "go test > log" pass with "go test", but not "echo > file" with "echo".
func (j *judgement) allowedToRedirect(call *detector.Call) bool {
	return call.Effect != program.ReadOnly && j.allowed(call) || j.allowedAround(call)
}

func (j *judgement) applyGaps() {
	for _, gap := range j.facts.Gaps {
		if !gap.Hides() {
			continue
		}
		verdict := max(j.OnUnknown, j.otherwise)
		if gap.Kind == shell.Limit {
			verdict = max(verdict, hook.Ask) // or padding would get anything through
		}
		if verdict > j.verdict {
			rule := hook.Rule{ID: "unknown." + gap.Kind.String(), Reason: "what this would run cannot be known beforehand", Instead: gap.Kind.Advice()}
			j.worst, j.verdict = presets.Hit{Rule: rule, Finding: presets.Finding{Match: detector.Yes}, Scope: gap.Scope, What: gap.Detail}, verdict
		}
	}
}
