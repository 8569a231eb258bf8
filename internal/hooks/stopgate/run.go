package stopgate

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/internal/store/formatqueue"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	formatterWait = 10 * time.Second
	formatterPoll = 20 * time.Millisecond
	maxLabel      = 200
)

// outcome is the result of one run of a gate.
type outcome struct {
	hook.Decision
	passed          bool
	failure, output string // a sentence about the command that did not pass, and the end of its output
}

// release lets the agent stop although the gate is not green, and tells the user why.
func (o outcome) release(why string) hook.Decision {
	return hook.Decision{Rule: audit.ReleasedRule, Subject: o.Subject, Notice: joinLines(o.Notice, name+": the agent was released "+why+". "+o.failure, o.output)}
}

// run runs the commands in order, up to the first that fails.
func (p *policy) run(ctx context.Context, event *hook.Event, g *gate) (o outcome) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.timeout, fmt.Errorf("no result within %gs; -timeout gives it longer", p.timeout.Seconds()))
	defer cancel()
	o.Rule = "gate-green"
	for _, c := range g.commands {
		label := "`" + utils.Printable(utils.Truncate(c.text, maxLabel)) + "`"
		if objection := p.vet(ctx, c.script, g.dir, event.Env); objection != "" && ctx.Err() == nil {
			o.Rule = "gate-refused"
			o.Notice = joinLines(o.Notice, name+": "+label+" was not run, because the default policy stops it. "+objection)
			continue
		}
		output, err := child.Command{Argv: []string{"bash", "-c", "--", c.script}, Dir: g.dir, Env: event.Env}.Run(ctx)
		if err == nil {
			continue
		}
		masker := secrets.ForProject(event.Env, event.ProjectDir(), event.Cwd)
		o.Subject = utils.Printable(masker.Excerpt(c.text, maxLabel))
		o.failure = fmt.Sprintf("`%s` failed (%s).", o.Subject, utils.Printable(err.Error()))
		o.output = child.Excerpt(masker.Mask(output))
		if _, exited := errors.AsType[*exec.ExitError](err); exited {
			o.Verdict, o.Rule = hook.Deny, "gate-red"
		} else {
			o.Decision = o.release("without a result")
		}
		return o
	}
	o.passed = o.Rule == "gate-green" // a command that was left out is reported again
	return o
}

// vet returns the default policy's objection to a script, or "".
func (p *policy) vet(ctx context.Context, script, dir string, env utils.Env) string {
	ctx, cancel := context.WithTimeout(ctx, hook.DefaultTimeout)
	defer cancel()
	for _, guard := range p.guards {
		var d hook.Decision
		instance, err := guard.Load([]string{"-preset", "default"}, env)
		if err == nil {
			d, err = instance.Decide(ctx, hook.NewCommandEvent(script, dir, env))
		}
		switch headline, _, _ := strings.Cut(d.Reason, "\n"); {
		case err != nil:
			return guard.Name + ": " + utils.Printable(err.Error())
		case d.Verdict >= hook.Ask:
			return headline
		}
	}
	return ""
}

// awaitFormatters lets file-format -defer finish first, since the client starts both hooks together.
func awaitFormatters(ctx context.Context, event *hook.Event) {
	for end := time.Now().Add(formatterWait); formatqueue.Pending(event.Env, event.SessionID) && ctx.Err() == nil && time.Now().Before(end); {
		time.Sleep(formatterPoll)
	}
}
