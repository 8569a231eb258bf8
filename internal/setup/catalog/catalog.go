// Package catalog lists hookrail's hooks, and how each is registered with a client.
package catalog

import (
	"fmt"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Entry is one of hookrail's hooks.
type Entry struct {
	hook.Hook
	registration.Registration
}

// Names returns the name of every hook.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return names
}

// Optional returns the names of the hooks that are installed only on request.
func Optional() (names []string) {
	for _, entry := range All() {
		if !entry.Default {
			names = append(names, entry.Name)
		}
	}
	return names
}

// Lookup returns the hook with a name.
func Lookup(name string) (Entry, error) {
	for _, entry := range All() {
		if entry.Name == name {
			return entry, nil
		}
	}
	return Entry{}, fmt.Errorf("%q is not a hook; use %s", name, strings.Join(Names(), ", "))
}

// Chainable is [Lookup] for a hook that is to run in hook-chain, which links no network code.
func Chainable(name string) (Entry, error) {
	entry, err := Lookup(name)
	if entry.SendsCalls {
		err = fmt.Errorf("%s uses the network, and needs an entry of its own", name)
	}
	return entry, err
}

// Binaries returns the name of every program that a client may start.
func Binaries() []string { return append(Names(), registration.Chain) }

// IsSingle reports [registration.Registration.Single] for a hook's name.
func IsSingle(name string) bool {
	entry, _ := Lookup(name)
	return entry.Single
}

// Blocks reports whether the client must stop the call when the hook cannot answer an event.
func (e Entry) Blocks(event hook.EventName) bool {
	return event == hook.PreToolUse && (e.Role == hook.Guard || e.Role == hook.Redactor)
}
