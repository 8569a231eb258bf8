// Package stopgate is the stop-gate hook: it keeps the agent from stopping while a check fails.
package stopgate

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	name = "stop-gate"

	defaultTimeout = 240 * time.Second
	// defaultRuns releases the agent just before Claude Code would overrule the hook.
	defaultRuns = 8
	// spareTime is for the work around the commands.
	spareTime = 45 * time.Second
)

const help = `stop-gate runs a repository's checks when the agent wants to stop (Stop). While one fails, the
agent must go on, and sees the end of its output. It does not run for a conversation that has
changed nothing, and releases an agent that has changed nothing since the last failing run.
A subagent with a worktree of its own is gated there.

The checks are the commands in the fenced block under "## Gate" in AGENTS.md or CLAUDE.md, which run
only in a trusted folder (see hookctl trust), or else those given with -cmd.

  stop-gate
  stop-gate -cmd 'go vet ./...' -cmd 'go test ./...' -timeout 10m`

// Hook returns the stop-gate hook. No installed guard sees the commands that a hook runs, so it has guards
// of its own, which judge each command of a gate with their default preset before it runs.
func Hook(guards ...hook.Hook) hook.Hook {
	return hook.Hook{Name: name, Role: hook.Helper, Help: help, Flags: func(flags *flag.FlagSet) hook.Build { return define(flags, guards) }}
}

type policy struct {
	guards   []hook.Hook
	commands []string
	timeout  time.Duration
	maxRuns  int
	entry    string // tells this instance from one in another settings file
}

func define(flags *flag.FlagSet, guards []hook.Hook) hook.Build {
	p := policy{guards: guards, timeout: defaultTimeout}
	utils.RepeatFlag(flags, &p.commands, "cmd", "run the shell `COMMAND` instead of the repository's gate; repeatable")
	utils.TimeoutFlag(flags, &p.timeout, "release the agent when the commands have no result after `DURATION`")
	flags.IntVar(&p.maxRuns, "max-runs", defaultRuns, "let the agent stop after `N` failing runs in a row")
	return func() (hook.Policy, error) {
		if p.maxRuns <= 0 {
			return hook.Policy{}, errors.New("-max-runs must be positive")
		}
		spelling := []string{os.Args[0]}
		flags.Visit(func(f *flag.Flag) { spelling = append(spelling, f.Name, f.Value.String()) })
		p.entry = state.Key(spelling...)
		return hook.Policy{Judge: p.judge, Rules: p.rules, Timeout: p.timeout + spareTime}, nil
	}
}

func (p *policy) rules() (rules []hook.Rule) {
	for _, command := range p.commands {
		rules = append(rules, hook.Rule{ID: "cmd:" + command, Verdict: hook.Deny, Reason: "must pass before the agent stops"})
	}
	return rules
}

func (p *policy) judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	// In plan mode the agent could not mend anything.
	isStop := (event.Name == hook.Stop || event.Name == hook.SubagentStop) && event.PermissionMode != "plan"
	if !isStop && !isStart(event) || sharesCheckout(event) {
		return hook.Decision{}, nil
	}
	tellOnce := func(rule, text string) (hook.Decision, error) {
		if !isStop {
			return hook.Decision{}, nil
		}
		return hook.Decision{Rule: rule, Notice: state.Once(event.Env, event.SessionID, name+": "+text)}, nil
	}
	start := startDir(event)
	g := &gate{dir: start, root: cmp.Or(utils.RepoRoot(start), start)}
	for _, text := range p.commands {
		g.commands = append(g.commands, command{text, text})
	}
	if len(g.commands) == 0 {
		switch file, err := g.load(); {
		case file == "" && len(g.warnings) > 0:
			return tellOnce("gate-unreadable", utils.Printable(strings.Join(g.warnings, "; ")))
		case file == "":
			return hook.Decision{}, nil
		case !trust.Trusted(event.Env, start, g.root):
			return tellOnce("untrusted", "the gate in "+utils.Printable(file)+" was not run, because the folder is not trusted. "+trust.Advice(g.root))
		case err != nil:
			return tellOnce("gate-unreadable", "no gate was run: "+utils.Printable(err.Error()))
		}
	}
	if !isStop {
		noteStart(ctx, event, g)
		return hook.Decision{}, nil
	}
	ctx, stop := child.Interruptible(ctx)
	defer stop()
	d := p.enforce(ctx, event, g)
	for _, warning := range g.warnings {
		d.Notice = joinLines(d.Notice, state.Once(event.Env, event.SessionID, name+": "+utils.Printable(warning)))
	}
	return d, nil
}

// startDir is the project, or the worktree of it that the agent has moved into.
func startDir(event *hook.Event) string {
	project := utils.Resolve(event.ProjectDir())
	if event.Cwd == event.ProjectDir() {
		return project
	}
	around, inRepository := git.Find(utils.Resolve(event.Cwd))
	if !inRepository || utils.Within(project, around.Root) {
		return project
	}
	if main := around.MainCheckout(); main != "" && main == utils.RepoRoot(project) {
		return around.Root
	}
	return project
}

// enforce runs the gate, unless its result for these files is known or is none of the conversation's doing.
func (p *policy) enforce(ctx context.Context, event *hook.Event, g *gate) hook.Decision {
	history := openHistory(event, g)
	// A project's entry runs beside the user's own. Two runs at once would disturb each other.
	unlock, first := history.lock()
	if !first {
		return hook.Decision{}
	}
	defer unlock()
	red := history.lastRed()
	if history.isTwinsRun(red, p.entry) {
		return hook.Decision{Verdict: hook.Deny, Reason: p.sendBack(red)} // the twin has shown the output, which is never stored
	}
	awaitFormatters(ctx, event)
	before := fingerprint(ctx, g.root, event.Env)
	var result outcome
	switch {
	case before.is(history.lastGreen()):
		result.Rule = "gate-unchanged"
	case before.is(history.atStart()):
		result.Rule = "gate-skipped"
	case before.is(red.Tree):
		result.Subject, result.failure = red.Command, red.Failure
		_ = history.setLastRed(redRecord{Tree: red.Tree, Command: red.Command, Failure: red.Failure}) // at worst the next release comes early
		return result.release("because no file has changed since the last failing run")
	default:
		result = p.run(ctx, event, g)
	}
	// A gate may leave new files behind. A tracked one that changed meanwhile is untested.
	var tested string
	if result.passed || result.Verdict == hook.Deny {
		if after := fingerprint(ctx, g.root, event.Env); after.known() && after.tracked == before.tracked {
			tested = after.String()
		}
	}
	if result.Verdict == hook.Deny {
		return p.block(event, history, result, redRecord{Runs: red.Runs + 1, Tree: tested, Command: result.Subject, Failure: result.failure})
	}
	if tested != "" {
		_ = history.setLastGreen(tested) // at worst the gate runs again
	}
	if red != (redRecord{}) {
		_ = history.setLastRed(redRecord{}) // at worst the next release comes early
	}
	return result.Decision
}

// block sends the agent back to work after a red run, unless it has had its share of them.
func (p *policy) block(event *hook.Event, history history, result outcome, red redRecord) hook.Decision {
	if runs := red.Runs; runs >= p.maxRuns {
		red.Runs = 0
		_ = history.setLastRed(red) // at worst the next release comes early
		return result.release(fmt.Sprintf("after %d failing runs in a row", runs))
	}
	red.Entry = p.entry
	// Without a count, only the client's own flag keeps this from going on forever.
	if err := history.setLastRed(red); err != nil && event.StopHookActive {
		return result.release("because its runs cannot be counted (" + utils.Printable(err.Error()) + ")")
	}
	d := result.Decision
	d.Reason = p.sendBack(red) + "\n" + result.output
	return d
}

func (p *policy) sendBack(red redRecord) string {
	return fmt.Sprintf("%s: %s Fix the cause, not the gate; if you cannot, tell the user why (run %d of %d).", name, red.Failure, red.Runs, p.maxRuns)
}

func joinLines(lines ...string) string { return strings.TrimSpace(strings.Join(lines, "\n")) }
