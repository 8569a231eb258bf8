package secretscan

import (
	"context"
	"errors"

	"github.com/hookrail/hookrail/internal/prompt"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (in *inspection) checkPrompt(ctx context.Context) hook.Decision {
	if prompt.SendAnyway(in.event) {
		in.release()
		return hook.Decision{}
	}
	if d := in.checkHold(); d.Verdict != hook.Pass {
		return d
	}
	sources := []checker.Source{{Text: in.event.Prompt}}
	var unread error
	for _, path := range prompt.Files(in.event) {
		if text, err := checker.ReadFile(path); text != "" {
			sources = append(sources, checker.Source{Path: path, Text: text})
		} else if errors.Is(err, utils.ErrTooLarge) {
			unread = err
		}
	}
	c, err := in.checker(ctx, sources...)
	var found sightings
	where, instead := "this prompt", "take it out, or "+prompt.Advice
	if prompt.FromTask(in.event) {
		where, instead = "a background task's output", "it was withheld from the model. Tell the agent "+
			"how the task went, or have it read the output file, which is redacted"
	}
	found.add(where, c.Find(sources[0]))
	for _, file := range sources[1:] {
		found.addLines("@"+c.Relative(file.Path), c.Find(file))
	}
	d := found.decide(instead)
	d.Notice = scannerNotice(errors.Join(err, unread))
	return d
}
