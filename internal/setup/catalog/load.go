package catalog

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"sync"

	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Loaded is an installed hook with the very policy that its binary builds.
type Loaded struct {
	settings.Instance
	Hook *hook.Instance // nil if Err is set
	Err  error          // why the flags are refused
}

// Installed loads the hooks that a client has registered. The error is that of [settings.Place.Installed].
func Installed(place settings.Place, client hook.Client) ([]Loaded, error) {
	instances, err := place.Installed(client)
	loaded := make([]Loaded, len(instances))
	for i, instance := range instances {
		loaded[i].Instance = instance
		loaded[i].Hook, loaded[i].Err = Load(instance.Name, instance.Args, place.Env)
	}
	return loaded, err
}

// Load checks a hook's flags and builds its policy.
func Load(name string, args []string, env utils.Env) (*hook.Instance, error) {
	entry, err := Lookup(name)
	if err != nil {
		return nil, err
	}
	instance, err := entry.Load(args, env)
	switch {
	case errors.Is(err, flag.ErrHelp) || instance.FlagSet().Lookup("list").Value.String() == "true":
		return nil, errors.New("-h, -list and -version make the hook print text instead of judging")
	case err != nil:
		return nil, err
	case instance.Standalone != nil:
		return nil, fmt.Errorf("these flags make %s a command-line tool instead of a hook", name)
	}
	return instance, nil
}

// Rules returns the rules in force, and none if the flags are refused.
func (l Loaded) Rules() []hook.Rule {
	if l.Err != nil || l.Hook.Rules == nil {
		return nil
	}
	return l.Hook.Rules()
}

// Judge returns the hook's decision, or the zero one if the client would not call it for the event.
// It writes no audit record.
func (l Loaded) Judge(ctx context.Context, event *hook.Event) (hook.Decision, error) {
	if !l.HandlesCall(event) || l.keepsRecords() {
		return hook.Decision{}, nil
	}
	if l.Err != nil {
		return hook.Decision{}, l.Err
	}
	ctx, cancel := context.WithTimeout(ctx, max(l.Hook.Timeout, hook.DefaultTimeout))
	defer cancel()
	return l.Hook.Decide(ctx, event)
}

func (l Loaded) keepsRecords() bool { return slices.Contains(recordKeepers(), l.Name) }

// recordKeepers is asked about each hook for each call of a replay.
var recordKeepers = sync.OnceValue(func() (names []string) {
	for _, entry := range All() {
		if entry.KeepsRecords {
			names = append(names, entry.Name)
		}
	}
	return names
})

// Handles reports whether the hook is called for an event. A chain gets every tool, and picks its hooks itself.
func (l Loaded) Handles(event hook.EventName, tool string) bool {
	if !l.IsChained() {
		return l.Instance.Handles(event, tool)
	}
	entry, _ := Lookup(l.Name) // only hooks of the catalog count as links
	selects := func(t registration.Trigger) bool {
		selectsTool := tool == "" || l.Adapter().Matches(l.Adapter().Matcher(t.Tools), tool)
		return t.Event == event && l.Client.Can(t.Only) && selectsTool
	}
	return l.Instance.Handles(event, tool) && slices.ContainsFunc(entry.Triggers, selects)
}
