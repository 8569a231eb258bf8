package secretscan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hookrail/hookrail/internal/prompt"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	unscannedRule = "unscanned-prompt"
	// quickPrompt is the length up to which a prompt is scanned in a small part of the deadline.
	quickPrompt = 1 << 20
)

func (in *inspection) checkPrompt(ctx context.Context) hook.Decision {
	if prompt.SendAnyway(in.event) {
		in.release()
		return hook.Decision{}
	}
	if d := in.checkHold(); d.Verdict != hook.Pass {
		return d
	}
	files := prompt.Files(in.event)
	if len(files) == 0 && len(in.event.Prompt) <= quickPrompt {
		return in.scanPrompt(ctx, nil)
	}
	return in.withinDeadline(refuseUnscanned("the time ran out"), func() hook.Decision { return in.scanPrompt(ctx, files) })
}

// withinDeadline returns late when check takes most of the hook's time. Missing the deadline
// would count as a broken hook, which refuses no prompt.
func (in *inspection) withinDeadline(late hook.Decision, check func() hook.Decision) hook.Decision {
	done, crashed := make(chan hook.Decision, 1), make(chan any, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				crashed <- cause
			}
		}()
		done <- check()
	}()
	select {
	case d := <-done:
		return d
	case cause := <-crashed:
		panic(cause) // the hook recovers only on its own goroutine
	case <-time.After(time.Until(in.started.Add(in.timeout * 3 / 4))):
		return late
	}
}

func refuseUnscanned(why string) hook.Decision {
	return hook.Rule{
		ID: unscannedRule, Verdict: hook.Deny, Reason: "not all that this prompt would send was scanned for secrets: " + why,
		Instead: "name fewer or smaller files, or " + prompt.Advice,
	}.Decision()
}

// scanPrompt reads one file at a time, and stops at the first text that holds a secret.
func (in *inspection) scanPrompt(ctx context.Context, files []string) hook.Decision {
	where, instead := "this prompt", "take it out, or "+prompt.Advice
	if prompt.FromTask(in.event) {
		where, instead = "a background task's output", "it was withheld from the model. Tell the agent "+
			"how the task went, or have it read the output file, which is redacted"
	}
	var found sightings
	source := checker.Source{Text: in.event.Prompt}
	c, scanErr := in.checker(ctx, source)
	found.add(where, c.Find(source))
	for i := 0; i < len(files) && len(found) == 0; i++ {
		text, err := checker.ReadFile(files[i])
		if errors.Is(err, utils.ErrTooLarge) {
			return refuseUnscanned(fmt.Sprintf("%s is larger than the limit of %d MB", c.Relative(files[i]), checker.MaxFile>>20))
		}
		if text == "" {
			continue // the client cannot attach what cannot be read, and binary files are not scanned
		}
		source = checker.Source{Path: files[i], Text: text}
		c, err = in.checker(ctx, source)
		scanErr = cmp.Or(scanErr, err)
		found.addLines("@"+c.Relative(source.Path), c.Find(source))
	}
	d := found.decide(instead)
	if len(found) == 0 {
		d = in.reportHeldAgent(prompt.TaskID(in.event))
	}
	d.Notice = cmp.Or(d.Notice, scannerNotice(scanErr))
	return d
}
