// Package worksave is the work-save hook: it saves what a call may change, asks about what
// it cannot save, and tells of what the call has lost. Package saved is its store.
package worksave

import (
	"context"
	"flag"
	"time"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/store/calls"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const help = `work-save keeps what an agent's call is about to change, so that "hookctl undo" can put it back.
After the call it says so if something was lost that git does not have.

  work-save
  work-save -max-size 10GB -max-age 30d`

const (
	defaultTimeout = 30 * time.Second
	maxCommand     = 500 // bytes of a call that the store keeps
)

// Hook returns the work-save hook.
func Hook() hook.Hook {
	return hook.Hook{Name: "work-save", Role: hook.Helper, Help: help, Flags: define, Global: "max-size max-age min-free"}
}

type policy struct {
	limits  saved.Limits
	timeout time.Duration
}

func define(flags *flag.FlagSet) hook.Build {
	p := &policy{limits: saved.DefaultLimits(), timeout: defaultTimeout}
	flags.Var((*size)(&p.limits.MaxSize), "max-size", "keep at most `SIZE` for all projects together")
	flags.Var((*age)(&p.limits.MaxAge), "max-age", "keep a change for `AGE`, such as 36h or 30d")
	flags.Var((*size)(&p.limits.MinFree), "min-free", "leave `SIZE` free on the store's disk, or a twentieth of a small disk")
	flags.IntVar(&p.limits.MaxFiles, "max-files", p.limits.MaxFiles, "in a project with more than `N` files, save only what calls name")
	utils.TimeoutFlag(flags, &p.timeout, "give one save up to `DURATION`; the next call goes on where it stopped")
	return func() (hook.Policy, error) {
		return hook.Policy{Judge: p.judge, Rules: rules, Timeout: p.timeout}, checkLimits(p.limits)
	}
}

// visit is the hook's work on one event.
type visit struct {
	*policy
	event  *hook.Event
	places *place.Map
	store  *saved.Store
}

func (p *policy) judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	v := &visit{policy: p, event: event, places: place.New(event.Env, event)}
	var storeErr error
	if v.store, storeErr = saved.Open(event.Env, p.limits, v.places); storeErr != nil {
		return v.failed(storeErr), nil
	}
	if loss, found := v.lossOfFailedCommand(ctx); found {
		return loss, nil
	}
	switch event.Name {
	case hook.PreToolUse:
		return v.before(ctx), nil
	case hook.PostToolUse, hook.PostToolUseFailure:
		return v.after(ctx), nil
	case hook.Stop:
		ctx, cancel := v.inTime(ctx)
		defer cancel()
		report, _ := v.store.Pause(ctx, v.projectFolder(), event.SessionID) // the next call reports a store that fails
		return v.tell(ctx, report), nil
	}
	return hook.Decision{}, nil
}

// inTime leaves a part of the deadline for writing down what was saved, and for the answer.
func (v *visit) inTime(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), v.timeout*2/3)
}

func (v *visit) before(ctx context.Context) hook.Decision {
	extent := action.ExtentOf(ctx, v.event)
	if extent == action.ReadsOnly {
		return hook.Decision{}
	}
	facts := action.Of(ctx, v.event)
	scope := v.scopeOf(ctx, facts, extent)
	if len(scope.Named)+len(scope.Whole) == 0 && !scope.isTooWide {
		return hook.Decision{}
	}
	saving, cancel := v.inTime(ctx)
	defer cancel()
	undos := undosIn(facts)
	if objection := v.judgeUndos(saving, undos); objection.Verdict != hook.Pass {
		return objection
	}
	scope.RunsUndo = len(undos) > 0

	project := v.store.Project(saving, v.projectFolder())
	defer project.Close()
	report := project.Begin(saving, calls.Key(v.event), v.call(), scope.Reach)
	report.OnlyNamed = report.OnlyNamed || scope.isTooWide
	decision := v.tell(ctx, report)
	if question := v.askAboutUnsaved(ctx, scope, report); question.Verdict != hook.Pass {
		question.Notice, question.Context = decision.Notice, decision.Context
		return question
	}
	return decision
}

func (v *visit) after(ctx context.Context) hook.Decision {
	key := calls.Key(v.event)
	if !v.store.IsRunning(key) {
		return hook.Decision{}
	}
	ctx, cancel := v.inTime(ctx)
	defer cancel()
	report, err := v.store.End(ctx, key, v.event.Tool.InBackground)
	if err != nil {
		return v.failed(err)
	}
	return v.tell(ctx, report)
}

// projectFolder names the store. All worktrees of a repository share one, since they share its refs and objects.
func (v *visit) projectFolder() string {
	root := v.places.Root()
	if main := git.At(root).MainCheckout(); main != "" {
		return utils.Resolve(main)
	}
	return root
}

func (v *visit) call() saved.Call {
	event := v.event
	masker, summary := secrets.Scanner{}, event.Tool.Summary()
	if secrets.MayHoldKnown(summary) {
		masker = secrets.ForProject(event.Env, v.places.Root(), event.Cwd)
	}
	return saved.Call{
		Session: event.SessionID, Agent: event.AgentID, Tool: event.Tool.Name, Root: saved.Name(v.checkout()),
		Command: masker.ForStorage().Excerpt(summary, maxCommand),
	}
}

// checkout returns the project's worktree in which the call is made.
func (v *visit) checkout() string {
	root := v.places.Root()
	if around := utils.RepoRoot(v.places.Real(v.event.Cwd)); around != "" && around != root && git.At(around).IsLinked() && v.places.InProject(around) {
		return around
	}
	return root
}
