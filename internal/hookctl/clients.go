package hookctl

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// allClients is the value of --client that stands for the default client and every other that is found.
const allClients hook.Client = "all"

// clientOrAll is a --client flag that also takes [allClients].
type clientOrAll struct{ name *hook.Client }

func (c clientOrAll) String() string {
	if c.name == nil { // the flag package makes a zero value to find the default
		return ""
	}
	return string(*c.name)
}

func (c clientOrAll) Set(name string) error {
	if hook.Client(name) == allClients {
		*c.name = allClients
		return nil
	}
	if err := c.name.Set(name); err != nil {
		return fmt.Errorf("%w, or all", err)
	}
	return nil
}

// allowAllClients lets the --client flag that fills name take [allClients].
func allowAllClients(flags *flag.FlagSet, name *hook.Client) {
	defined := flags.Lookup("client")
	defined.Value, defined.Usage = clientOrAll{name}, defined.Usage+"; or all that are found"
}

// forEachClient calls do for the request's client, or for each that [allClients] stands for. One client's failure does not stop the others.
func (a *App) forEachClient(request install.Install, do func(install.Install) error) (err error) {
	if request.Client != allClients {
		return do(request)
	}
	for _, name := range slices.Compact(append([]hook.Client{client.Default}, a.installer().Found()...)) {
		a.printf("%s:\n", client.Of(name).Title)
		if _, lack := a.place().Locate(name, request.Scope); lack != nil && name != client.Default {
			a.printf("Left out: %s\n\n", utils.Printable(lack.Error()))
			continue
		}
		if failure := do(a.fitted(request, name)); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, failure))
		}
		a.printf("\n")
	}
	return err
}

// fitted returns a request for one client of several, without the hooks that would do nothing there.
func (a *App) fitted(request install.Install, name hook.Client) install.Install {
	request.Client = name
	request.With = slices.DeleteFunc(slices.Clone(request.With), func(hookName string) bool {
		entry, _ := catalog.Lookup(hookName) // the install refuses an unknown name
		isUseless := entry.Role == hook.Approver && !name.Can(client.Approves)
		if isUseless {
			a.printf("%s %s is left out, since this client lets no hook approve a call.\n", a.paint(yellow, "Note:"), hookName)
		}
		return isUseless
	})
	return request
}

// nameOtherClients tells of the clients on this machine that have no hooks of their own.
func (a *App) nameOtherClients() {
	var names []string
	for _, name := range a.installer().Unregistered() {
		names = append(names, string(name))
	}
	if len(names) > 0 {
		a.printf("\nFound %s without hooks: %s. `hookctl install --client all` covers every client that is found.\n",
			utils.Plural(len(names), "other client"), strings.Join(names, ", "))
	}
}
