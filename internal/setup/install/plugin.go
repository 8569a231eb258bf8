package install

import (
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

// PluginHooks returns the hooks.json of a Claude Code plugin that has the default hooks in dir.
func PluginHooks(dir string) (string, error) {
	edit, err := newEditor(&settings.Document{File: settings.File{Client: hook.Claude}}, map[string]string{})
	if err != nil {
		return "", err
	}
	for _, entry := range catalog.All() {
		if !entry.Default {
			continue
		}
		r, err := register(settings.Place{}, hook.Claude, entry, `"${CLAUDE_PLUGIN_ROOT}/`+dir+"/"+entry.Name+`"`, entry.Args)
		if err != nil {
			return "", err
		}
		for _, trigger := range entry.Triggers {
			edit.add(string(trigger.Event), r.group(trigger))
		}
	}
	return edit.root.String(), nil
}
