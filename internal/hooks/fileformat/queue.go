package fileformat

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/hook"
)

const queueFolder = "format-queue"

// Pending reports whether files of the event's conversation still wait for -defer.
func Pending(event *hook.Event) bool {
	queue, err := state.Open(event.Env, queueFolder)
	return err == nil && len(queue.Names(state.Key(event.SessionID))) > 0
}

// queuePrefix starts the names of this instance's records for one conversation.
func (p *policy) queuePrefix(event *hook.Event) string {
	flags := append([]string{p.files.String()}, p.presets...)
	for _, command := range p.commands {
		flags = append(flags, command.text)
	}
	return state.Key(event.SessionID) + "-" + state.Key(flags...) + "-"
}

func (p *policy) enqueue(event *hook.Event, paths []string) error {
	for _, path := range paths {
		queue, err := state.Open(event.Env, queueFolder)
		if name := p.queuePrefix(event) + state.Key(path); err == nil && !queue.Fresh(name, state.Stale) {
			err = queue.Write(name, "path", path)
		}
		if err != nil {
			return fmt.Errorf("cannot note %s for -defer: %w", path, err)
		}
	}
	return nil
}

// formatQueued forgets a file that failed, so that one failure blocks Stop only once.
func (p *policy) formatQueued(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	queue, err := state.Open(event.Env, queueFolder)
	if err != nil {
		return hook.Decision{}, err
	}
	prefix := p.queuePrefix(event)
	var paths []string
	for _, name := range queue.Names(prefix) {
		if path := queue.Read(name).Get("path"); path != "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	decision, reached := p.formatAll(ctx, event, paths)
	for _, path := range paths[:reached] {
		if err := os.Remove(queue.Path(prefix + state.Key(path))); err != nil && !os.IsNotExist(err) {
			return hook.Decision{}, err
		}
	}
	if reached > 0 {
		queue.Prune(state.Stale)
	}
	return decision, nil
}
