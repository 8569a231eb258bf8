package pathguard

import (
	"context"
	"os/user"
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/guard"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/place/reach"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// judgement collects the strictest objection to one call.
type judgement struct {
	*policy
	ctx    context.Context
	event  *hook.Event
	home   string
	here   *place.Map
	finder *reach.Finder
	facts  *facts.Facts

	exempt    string // the -allow rule that last covered a file, for the log
	strictest guard.Strictest
	worst     hit // what the strictest finding is about

	// What was worked out on the way, so that many accesses cost no more than they must.
	matchers   map[*userRule]*place.Matcher
	placesOf   map[*rule][]string
	namedFiles []string
	envFlow    *envFlow
	settings   []string
}

// hit is a rule's objection.
type hit struct {
	rule   *rule
	match  facts.Match
	scope  facts.Scope
	path   string        // the protected file, if there is one
	access *facts.Access // how it is reached
	call   *facts.Call
	detail string
}

func (p *policy) judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	j := p.begin(git.WithCache(ctx), event)
	switch event.Name {
	case hook.ConfigChange:
		return j.configChange(), nil
	case hook.SessionStart:
		j.sessionStart()
		return hook.Decision{Notice: j.idleExceptions()}, nil
	case hook.UserPromptSubmit:
		return j.judgePrompt(), nil
	case hook.PreToolUse:
		j.judgeFacts(action.Of(j.ctx, event))
		if j.strictest.Verdict == hook.Pass && p.scratch != "" {
			return j.funnel()
		}
	default:
	}
	return j.decision(), nil
}

func (p *policy) begin(ctx context.Context, event *hook.Event) *judgement {
	env := event.Env
	if env.Home() == "" {
		env = append(slices.Clip(env), "HOME="+accountHome())
	}
	here := place.New(env, event)
	return &judgement{
		policy: p, ctx: ctx, event: event, home: env.Home(),
		here: here, finder: reach.New(ctx, event.Env, here), strictest: guard.Strictest{OnUnknown: p.OnUnknown},
	}
}

// accountHome returns what ~ stands for when HOME is not set. For a user without an account, any home will do.
func accountHome() string {
	if account, err := user.Current(); err == nil && filepath.IsAbs(account.HomeDir) {
		return account.HomeDir
	}
	return "/home/user"
}

func (j *judgement) isDenied() bool { return j.strictest.Verdict == hook.Deny }

func (j *judgement) judgeFacts(found *facts.Facts) {
	j.facts = found
	for _, call := range j.facts.Calls {
		for _, r := range j.rules {
			if r.call != nil {
				j.consider(hit{rule: r, match: r.call(j, call), scope: call.Scope, call: call})
			}
		}
		j.judgeOperands(call)
	}
	for _, access := range j.facts.Indirect {
		j.judgeIndirect(access)
	}
	for _, access := range j.facts.Accesses {
		if j.isDenied() || j.ctx.Err() != nil {
			return
		}
		j.judgeTargets(access, facts.Yes)
	}
	for _, gap := range j.facts.Gaps {
		// An unknown program can only be judged by its operands, which has been done.
		if gap.Kind != facts.UnknownProgram {
			j.doubt(gap.Scope, gap.Kind, gap.Detail)
		}
	}
}

// doubt objects to something that could hide any access, and reports whether that now decides the call.
func (j *judgement) doubt(scope facts.Scope, kind facts.GapKind, detail string) bool {
	gap := facts.Gap{Scope: scope, Kind: kind, Detail: detail}
	decides := j.strictest.ConsiderGap(gap, "which files this would touch cannot be known beforehand")
	if decides {
		j.worst = hit{detail: gap.Detail}
	}
	return decides
}

// objections puts one file to the rules, under each of its spellings.
func (j *judgement) objections(rules []*rule, f file, match facts.Match, spellings ...string) (hits []hit) {
	spellings = slices.Compact(spellings)
	for _, r := range rules {
		for _, f.path = range spellings {
			if r.covers(j, f) && !j.isExempt(r, f) {
				hits = append(hits, hit{rule: r, match: match, scope: f.access.Scope, path: f.path, access: f.access, call: f.access.Call})
				break
			}
		}
	}
	return hits
}

// isExempt reports whether an -allow lifts a rule from a file. It never lifts the user's own denial.
func (j *judgement) isExempt(r *rule, f file) bool {
	if r.user != nil && r.Verdict == hook.Deny {
		return false
	}
	at := slices.IndexFunc(j.allowed, func(allow *userRule) bool {
		return (allow.Project == "" || !r.guardsTheGuards()) && j.matcher(allow).Covers(f.path, f.isDir)
	})
	if at >= 0 {
		j.exempt = j.allowed[at].ID
	}
	return at >= 0
}

func (j *judgement) consider(hits ...hit) {
	for _, h := range hits {
		if j.strictest.Consider(guard.Finding{Rule: h.rule.Rule, Match: h.match, Scope: h.scope, Grade: h.rule.grade}) {
			j.worst = h
		}
	}
}

// flagPath resolves a folder that a flag names.
func (j *judgement) flagPath(path string) string {
	return utils.Abs(j.here.Start(), utils.ExpandHome(path, j.home))
}

// isThrowaway reports whether path lies in a temp folder, and not in a project or home that is kept there.
func (j *judgement) isThrowaway(path string) bool {
	return j.here.TempRoot(path) != "" && j.here.Zone(filepath.Join(j.here.Real(filepath.Dir(path)), filepath.Base(path))) == place.Temp
}
