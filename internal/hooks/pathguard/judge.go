package pathguard

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/guard"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// judgement collects the strictest objection to one call.
type judgement struct {
	*policy
	ctx           context.Context
	event         *hook.Event
	home, project string
	facts         *detector.Facts
	isSuspect     func(name string) bool // see Clears

	exempt    string // the -allow rule that last covered a file, for the log
	strictest guard.Strictest
	worst     hit  // what the strictest finding is about
	cutShort  bool // a search of a folder did not get to its end

	// What was worked out on the way, so that many accesses cost no more than they must.
	sensitive  *sensitive.Files
	starts     map[*pattern][]start
	placesOf   map[*rule][]string
	namedFiles []string
	envFlow    *envFlow
	settings   []string
	walked     [anywhere + 1]int // entries, by the reach of the rules that they were read for
}

// hit is a rule's objection.
type hit struct {
	rule   *rule
	match  detector.Match
	scope  shell.Scope
	path   string           // the protected file, if there is one
	access *detector.Access // how it is reached
	call   *detector.Call
	detail string
}

func (p *policy) judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	j := p.begin(git.WithCache(ctx), event)
	switch event.Name {
	case hook.ConfigChange:
		return j.configChange(), nil
	case hook.SessionStart:
		j.sessionStart()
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
	return &judgement{policy: p, ctx: ctx, event: event, home: event.Env.Home(), project: event.ProjectDir(), strictest: guard.Strictest{OnUnknown: p.OnUnknown}}
}

func (j *judgement) judgeFacts(facts *detector.Facts) {
	j.facts = facts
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
		if j.strictest.Verdict == hook.Deny || j.ctx.Err() != nil {
			return
		}
		j.judgeAccess(access)
	}
	for _, gap := range j.facts.Gaps {
		// An unknown program can only be judged by its operands, which has been done.
		if gap.Kind != shell.UnknownProgram {
			j.doubt(gap.Scope, gap.Kind, gap.Detail)
		}
	}
}

// doubt objects to something that could hide any access.
func (j *judgement) doubt(scope shell.Scope, kind shell.GapKind, detail string) {
	gap := detector.Gap{Scope: scope, Kind: kind, Detail: detail}
	if j.strictest.ConsiderGap(gap, "which files this would touch cannot be known beforehand") {
		j.worst = hit{detail: gap.Detail}
	}
}

// objections puts one file to the rules, under each of its spellings.
func (j *judgement) objections(rules []*rule, f file, match detector.Match, spellings ...string) (hits []hit) {
	for _, r := range rules {
		for _, f.path = range slices.Compact(spellings) {
			if f.path != "" && r.covers(j, f) && (r.own && r.Verdict == hook.Deny || !j.isAllowed(f)) {
				hits = append(hits, hit{rule: r, match: match, scope: f.access.Scope, path: f.path, access: f.access, call: f.access.Call})
				break
			}
		}
	}
	return hits
}

func (j *judgement) isAllowed(f file) bool {
	at := slices.IndexFunc(j.allowed, func(allow *userRule) bool { return allow.patterns.covers(j, f.path, f.isDir) })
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

func (j *judgement) secrets() *sensitive.Files {
	if j.sensitive == nil {
		j.sensitive = sensitive.New(j.event.Env)
	}
	return j.sensitive
}

// flagPath resolves a folder that a flag names.
func (j *judgement) flagPath(path string) string {
	return utils.Abs(j.project, utils.ExpandHome(path, j.home))
}

// spellings returns a path, and also the one behind its symlinks if that differs.
func spellings(path string) []string { return slices.Compact([]string{path, utils.Resolve(path)}) }

// isThrowaway reports whether path lies in a temp folder, and not in a project or home that is kept there.
func (j *judgement) isThrowaway(path string) bool {
	isKept := func(dir string) bool {
		return dir != "" && slices.ContainsFunc(spellings(dir), func(dir string) bool { return dir != "/" && utils.Within(path, dir) })
	}
	return j.tempRoot(path) != "" && !isKept(j.project) && !isKept(j.home)
}

// tempRoot returns the temp folder that path lies in, or "".
func (j *judgement) tempRoot(path string) string {
	own := j.event.Env.TempDir()
	for _, root := range [...]string{own, filepath.Join("/private", own), "/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp"} {
		if utils.Within(path, root) {
			return root
		}
	}
	return ""
}

// show shortens a path for a message.
func (j *judgement) show(path string) string {
	if rest, ok := strings.CutPrefix(path, j.project+"/"); ok && j.project != j.home && j.project != "" {
		return rest
	}
	if j.home != "" && utils.Within(path, j.home) && j.home != "/" {
		return "~" + path[len(j.home):]
	}
	return path
}
