package fileformat

import (
	"context"
	"fmt"

	"github.com/hookrail/hookrail/internal/store/formatqueue"
	"github.com/hookrail/hookrail/pkg/hook"
)

// queue returns the files that wait for this instance in the event's conversation.
func (p *policy) queue(event *hook.Event) (formatqueue.Queue, error) {
	flags := append([]string{p.files.String()}, p.presets...)
	for _, command := range p.commands {
		flags = append(flags, command.text)
	}
	return formatqueue.Open(event.Env, event.SessionID, flags)
}

func (p *policy) enqueue(event *hook.Event, paths []string) error {
	for _, path := range paths {
		queue, err := p.queue(event)
		if err == nil {
			err = queue.Add(path)
		}
		if err != nil {
			return fmt.Errorf("cannot note %s for -defer: %w", path, err)
		}
	}
	return nil
}

// formatQueued forgets a file that failed, so that one failure blocks Stop only once.
func (p *policy) formatQueued(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	queue, err := p.queue(event)
	if err != nil {
		return hook.Decision{}, err
	}
	paths := queue.Paths()
	decision, reached := p.formatAll(ctx, event, paths)
	return decision, queue.Remove(paths[:reached])
}
