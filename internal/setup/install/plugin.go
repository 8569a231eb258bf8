package install

import (
	"slices"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
)

// PluginHooks returns the hooks.json of a plugin for the default client. It runs the default hooks through the hook-chain in dir.
func PluginHooks(dir string) (string, error) {
	c := client.Of(client.Default)
	edit, err := newEditor(&settings.Document{File: settings.File{Client: c.Name}}, map[string]string{})
	if err != nil {
		return "", err
	}
	launcher := `"${` + c.Settings.Plugins.RootVariable + "}/" + dir + "/" + registration.Chain + `"`
	for _, event := range c.Events {
		var links []string
		var timeout time.Duration
		for _, entry := range catalog.All() {
			isRegistered := slices.ContainsFunc(triggersOf(entry, c.Name), func(t registration.Trigger) bool { return t.Event == event.Ours })
			if !entry.Default || !isRegistered {
				continue
			}
			r, err := register(settings.Place{}, c.Name, entry, entry.Name, entry.StartArgs())
			if err != nil {
				return "", err
			}
			links, timeout = append(links, r.command()), max(timeout, r.timeout())
		}
		if len(links) > 0 {
			name := c.Name.NameOf(event.Ours)
			edit.add(name, chainElement(c, name, launcher+joinLinks(links), timeout))
		}
	}
	return edit.root.String(), nil
}
