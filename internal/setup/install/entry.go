package install

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

// timeoutMargin lets a hook answer for its own deadline before the client gives up on it.
const timeoutMargin = 5 * time.Second

// triggersOf returns those of a hook's triggers that the client has.
func triggersOf(entry catalog.Entry, clientName hook.Client) []registration.Trigger {
	c := client.Of(clientName)
	return slices.DeleteFunc(slices.Clone(entry.Triggers), func(t registration.Trigger) bool {
		return !c.HasEvent(t.Event) || !clientName.Can(t.Only) || len(c.ToolNames(t.Tools)) == 0
	})
}

// prepared is one instance of a hook, ready to be written.
type prepared struct {
	catalog.Entry
	clientName hook.Client
	launcher   string // the shell text that starts the binary
	args       []string
	deadline   time.Duration // the policy's own
	notices    []string
}

// register checks the flags, so that no entry is written that would block every call.
func register(place settings.Place, clientName hook.Client, entry catalog.Entry, launcher string, args []string) (prepared, error) {
	instance, err := catalog.Load(entry.Name, place.Resolve(args), place.Env)
	if err != nil {
		return prepared{}, fmt.Errorf("%s: %w", entry.Name, err)
	}
	r := prepared{entry, clientName, launcher, args, deadlineOf(instance), instance.Notices}
	if !utf8.ValidString(launcher + strings.Join(args, " ")) {
		return prepared{}, fmt.Errorf("%q is not UTF-8, so JSON cannot hold it", r.command())
	}
	return r, nil
}

func deadlineOf(instance *hook.Instance) time.Duration {
	return cmp.Or(instance.Timeout, hook.DefaultTimeout)
}

// command holds the flags itself, since some clients ignore "args".
func (r prepared) command() string {
	words := []string{r.launcher}
	for _, arg := range r.args {
		words = append(words, quote(arg, r.clientName))
	}
	return strings.Join(words, " ")
}

// timeout is the client's timeout for the entry, in whole seconds.
func (r prepared) timeout() time.Duration {
	return (r.deadline + timeoutMargin + time.Second - 1).Truncate(time.Second)
}

// element returns what registers the instance in the array of a trigger's event.
func (r prepared) element(trigger registration.Trigger) hook.JSON {
	return client.Of(r.clientName).Settings.Layout.Encode(r.entry(trigger))
}

func (r prepared) entry(trigger registration.Trigger) client.Entry {
	matcher := client.Of(r.clientName).Matcher(trigger.Tools)
	return client.Entry{Matcher: matcher, Command: r.command(), Timeout: r.timeout(), FailClosed: r.Blocks(trigger.Event)}
}
