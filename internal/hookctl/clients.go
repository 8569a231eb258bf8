package hookctl

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// allClients is the value of --client that stands for several clients: for an install, the default one and
// every other that is found, and for a change of rules, those that have hooks.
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

// allowAllClients lets the --client flag that fills name take [allClients]. which says, for its help, which those are.
func allowAllClients(flags *flag.FlagSet, name *hook.Client, which string) {
	defined := flags.Lookup("client")
	defined.Value, defined.Usage = clientOrAll{name}, defined.Usage+"; or all "+which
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

// clientsInUse returns the clients that have hooks, the default one first.
func (a *App) clientsInUse() []hook.Client {
	return slices.DeleteFunc(client.Names(), func(name hook.Client) bool {
		instances, err := a.installer().Installed(name)
		mayHaveHooks := err != nil && name == client.Default // a change then reports its broken file
		return len(instances) == 0 && !mayHaveHooks
	})
}

// withClientInUse completes a target. Unless it names a client, that is the first one that has hooks,
// since a rule in the settings of a client that the user does not run would guard nothing.
func (a *App) withClientInUse(target install.Target) install.Target {
	if target.Client == "" || target.Client == allClients {
		target.Client = append(a.clientsInUse(), client.Default)[0]
	}
	return withDefaults(target)
}

// forClientsInUse calls do for a target, or if that has [allClients] for each client that has hooks.
// operand names the hook or the instance. One client's failure does not stop the others.
func (a *App) forClientsInUse(target install.Target, operand string, do func(install.Target) error) (err error) {
	if target.Client != allClients {
		return do(target)
	}
	if _, notNumber := strconv.Atoi(operand); notNumber == nil {
		return usageErrorf("a number stands for one client's instance, so with --client all name the hook")
	}
	inUse := a.clientsInUse()
	if len(inUse) == 0 {
		return errors.New("no client has hooks; run `hookctl install --client all` first")
	}
	for _, target.Client = range inUse {
		if failure := do(target); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", target.Client, failure))
		}
	}
	return err
}

// nameClientsLeftOut tells of the clients with hooks that a change to one client's settings has not reached.
func (a *App) nameClientsLeftOut(changed hook.Client) {
	var names []string
	for _, name := range a.clientsInUse() {
		if name != changed {
			names = append(names, string(name))
		}
	}
	if len(names) > 0 {
		a.printf("%s This is for %s only, and you also have hooks in %s. With `--client all` it covers every client.\n",
			a.paint(yellow, "Note:"), changed, strings.Join(names, ", "))
	}
}
