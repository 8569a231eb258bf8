package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Chain is the hooks that judge a call together, outside a client. It runs no call and logs nothing.
type Chain []Loaded

// Opinion is one hook's decision about a call.
type Opinion struct {
	By *Loaded
	hook.Decision
}

// Trial loads a hook that is not installed, as if it were called before every tool.
func Trial(name string, args []string, place settings.Place) Loaded {
	trial := Loaded{Instance: settings.Instance{
		File: settings.File{Client: client.Default}, Name: name, Args: place.Resolve(args), Call: settings.Call{{Value: name}},
		Handlers: []settings.Handler{{Event: string(hook.PreToolUse)}},
	}}
	for _, arg := range args {
		trial.Call = append(trial.Call, settings.Word{Value: arg})
	}
	trial.Hook, trial.Err = Load(name, trial.Args, place.Env)
	return trial
}

// Defaults returns the guards that `hookctl install` would register.
func Defaults(place settings.Place) (chain Chain) {
	for _, entry := range All() {
		if entry.Default && !entry.KeepsRecords && slices.ContainsFunc(entry.Triggers, func(t registration.Trigger) bool { return t.Event == hook.PreToolUse }) {
			chain = append(chain, Trial(entry.Name, entry.StartArgs(), place))
		}
	}
	return chain
}

// With returns the hook as it would be in place, with more flags.
func (l Loaded) With(place settings.Place, more ...string) Loaded {
	l.Args = append(place.Resolve(l.Call.Args()), more...)
	l.Hook, l.Err = Load(l.Name, l.Args, place.Env)
	return l
}

// Err names the hooks whose flags are refused.
func (c Chain) Err() (err error) {
	for _, l := range c {
		if l.Err != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", l, l.Err))
		}
	}
	return err
}

// Opinions asks each hook that the client would call. A guard that fails denies, as it would there.
func (c Chain) Opinions(ctx context.Context, event *hook.Event) (opinions []Opinion) {
	for i := range c {
		if l := &c[i]; l.HandlesCall(event) && !l.keepsRecords() {
			opinions = append(opinions, Opinion{l, l.decide(ctx, event)})
		}
	}
	return opinions
}

func (l *Loaded) decide(ctx context.Context, event *hook.Event) hook.Decision {
	d, err := l.Judge(ctx, event)
	if err != nil {
		d = hook.Decision{Rule: hook.FailureRule, Reason: l.Name + ": " + err.Error()}
		if entry, _ := Lookup(l.Name); entry.Blocks(event.Name) {
			d.Verdict = hook.Deny
		}
	}
	return d
}

// Strictest returns the opinion that the client would follow. By is nil if no hook has a say.
func Strictest(opinions []Opinion) (strictest Opinion) {
	for _, opinion := range opinions {
		if opinion.Verdict > strictest.Verdict {
			strictest = opinion
		}
	}
	return strictest
}
