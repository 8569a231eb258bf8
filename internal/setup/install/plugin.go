package install

import (
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
)

// PluginHooks returns the hooks.json of a plugin for the default client, with the default hooks in dir.
func PluginHooks(dir string) (string, error) {
	edit, err := newEditor(&settings.Document{File: settings.File{Client: client.Default}}, map[string]string{})
	if err != nil {
		return "", err
	}
	root := client.Of(client.Default).Settings.Plugins.RootVariable
	for _, entry := range catalog.All() {
		if !entry.Default {
			continue
		}
		r, err := register(settings.Place{}, client.Default, entry, `"${`+root+"}/"+dir+"/"+entry.Name+`"`, entry.StartArgs())
		if err != nil {
			return "", err
		}
		for _, trigger := range entry.Triggers {
			edit.add(string(trigger.Event), r.element(trigger))
		}
	}
	return edit.root.String(), nil
}
