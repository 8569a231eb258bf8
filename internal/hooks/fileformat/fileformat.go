// Package fileformat is the file-format hook: it runs formatters on the files that the agent writes.
package fileformat

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	name = "file-format"

	defaultTimeout = 30 * time.Second
	// spareTime is what one event may take beyond -timeout, for more files and for other instances.
	spareTime = 90 * time.Second
	// cleanUpTime is left at the end, to put a file back and to report.
	cleanUpTime = 5 * time.Second

	maxReports = 5
)

const help = `file-format runs a formatter on each file that the agent writes (PostToolUse, and Stop for -defer).
After a failure or a timeout the file is as the agent wrote it, and the agent is told.

  file-format -preset default
  file-format -cmd 'gofmt -w {FILEPATH}' -ext .go
  file-format -cmd 'goimports -w' -ext .go -exclude '*.pb.go' -defer -block`

// Hook returns the file-format hook.
func Hook() hook.Hook { return hook.Hook{Name: name, Role: hook.Helper, Help: help, Flags: define} }

type policy struct {
	commands        []command
	presets         []string
	files           selection
	timeout         time.Duration
	block, deferred bool
}

func define(flags *flag.FlagSet) hook.Build {
	p := policy{timeout: defaultTimeout}
	flags.Func("cmd", "run `COMMAND` on the file, without a shell; "+placeholder+" stands for its path, which is otherwise appended. Repeatable", func(text string) error {
		parsed, err := parseCommand(text)
		p.commands = append(p.commands, parsed)
		return err
	})
	utils.ListFlag(flags, &p.presets, "preset", "with the `NAME` default, run the formatter that the project itself uses")
	p.files.define(flags)
	utils.TimeoutFlag(flags, &p.timeout, "give up on a file after `DURATION`")
	flags.BoolVar(&p.block, "block", false, "report a failure as a blocking answer")
	flags.BoolVar(&p.deferred, "defer", false, "collect the files, and format them when the agent stops")
	return func() (hook.Policy, error) {
		return hook.Policy{Judge: p.judge, Rules: p.rules, Timeout: p.timeout + spareTime}, p.check()
	}
}

func (p *policy) check() error {
	for _, preset := range p.presets {
		if preset != "default" {
			return fmt.Errorf("-preset %s: no such preset; use default", preset)
		}
	}
	if len(p.commands)+len(p.presets) == 0 {
		return errors.New("no formatter: add -preset default, or -cmd")
	}
	return nil
}

func (p *policy) rules() []hook.Rule {
	var rules []hook.Rule
	for i := 0; len(p.presets) > 0 && i < len(formatters); i++ {
		rules = append(rules, hook.Rule{ID: formatters[i].name, Preset: "default", Reason: "formats " + formatters[i].extensions})
	}
	for _, command := range p.commands {
		rules = append(rules, hook.Rule{ID: "cmd:" + command.text, Reason: "formats " + p.files.String()})
	}
	return rules
}

func (p *policy) judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	if event.Name == hook.Stop && p.deferred {
		return p.formatQueued(ctx, event)
	}
	if event.Name == hook.Stop {
		return p.report(hook.Decision{}, event, strings.Join(recoverKilled(event.Env), "\n\n")), nil
	}
	if event.Name != hook.PostToolUse {
		return hook.Decision{}, nil
	}
	var paths []string
	places := place.New(event.Env, event)
	for _, change := range event.Tool.Changes {
		if change.Op != hook.DeleteFile && p.covers(change.Path, places) {
			paths = append(paths, change.Path)
		}
	}
	slices.Sort(paths)
	if paths = slices.Compact(paths); p.deferred {
		return hook.Decision{}, p.enqueue(event, paths)
	}
	if len(paths) == 0 {
		return hook.Decision{}, nil
	}
	decision, _ := p.formatAll(ctx, event, paths)
	return decision, nil
}

// uses says what applies to a file. Next to -cmd, -ext and -glob describe that command alone.
func (p *policy) uses(path string, places *place.Map) (preset, commands bool) {
	if p.files.excludes(path, places) {
		return false, false
	}
	selected := p.files.selects(path, places)
	hasCommands := len(p.commands) > 0
	presetApplies := len(p.presets) > 0 && (selected || hasCommands)
	return presetApplies && hasFormatter(path), selected && hasCommands
}

func (p *policy) covers(path string, places *place.Map) bool {
	preset, commands := p.uses(path, places)
	return preset || commands
}

// formatAll formats files in turn, and says how many it got to before the time ran out.
func (p *policy) formatAll(ctx context.Context, event *hook.Event, paths []string) (d hook.Decision, reached int) {
	failures := recoverKilled(event.Env)
	if len(paths) == 0 {
		return p.report(d, event, strings.Join(failures, "\n\n")), 0
	}
	ctx, stop := child.Interruptible(ctx)
	defer stop()
	ctx, cancel := context.WithTimeoutCause(ctx, p.timeout+spareTime-cleanUpTime, errors.New("the hook ran out of time"))
	defer cancel()

	for ; reached < len(paths) && ctx.Err() == nil; reached++ {
		path := paths[reached]
		result, err := p.format(ctx, event, path)
		if d.Rule != string(formatted) {
			d.Rule = string(result)
		}
		if skip, ok := errors.AsType[skipError](err); ok {
			d.Notice += state.Once(event.Env, event.SessionID, name+": "+skip.notice+"\n")
			continue
		}
		if err != nil {
			failures = append(failures, fmt.Sprintf("%s: %s: %v", name, utils.Printable(utils.Relative(path, event.ProjectDir())), err))
		}
	}
	if len(failures) > maxReports {
		failures = append(failures[:maxReports], fmt.Sprintf("%s: %d more files failed.", name, len(failures)-maxReports))
	}
	if reached < len(paths) {
		d.Notice += fmt.Sprintf("%s: %d files are not formatted: %v.", name, len(paths)-reached, context.Cause(ctx))
	}
	return p.report(d, event, strings.Join(failures, "\n\n")), reached
}

func (p *policy) report(d hook.Decision, event *hook.Event, failures string) hook.Decision {
	switch {
	case failures == "":
	case p.block:
		d.Rule, d.Verdict, d.Reason = string(failed), hook.Deny, failures
	case event.Name == hook.Stop && !event.Client.Can(client.PassesContextAtStop):
		d.Rule, d.Notice = string(failed), d.Notice+"\n"+failures
	default:
		d.Rule, d.Context = string(failed), failures
	}
	d.Notice = strings.TrimSpace(d.Notice)
	return d
}
