package install

import (
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// checkPolicy finds flags that do nothing, and what does not apply of the project's policy files.
func (e *examination) checkPolicy() string {
	var read []string
	for _, n := range e.instances {
		if n.Err != nil {
			continue
		}
		here := n.In(e.Place)
		for _, warning := range here.Warnings() {
			e.report(Warn, "", "%s: %s", n.Name, warning)
		}
		if f := here.Project; f != nil {
			addOnce(&read, f.Name)
			for _, source := range f.Sources {
				addOnce(&read, source.Name)
			}
		}
	}
	root, found := hook.FindProject(&hook.Event{Cwd: e.Project, Env: e.Env}, hook.ProjectFolder)
	if !found {
		return "this project has no policy file"
	}
	for _, name := range PolicyFiles(root) {
		if !slices.Contains(read, name) {
			e.report(Warn, "name it after its hook, and run `hookctl install`, with --with for an optional hook", "no installed hook reads %s", filepath.Join(root, name))
		}
	}
	return utils.Plural(len(read), "file") + " in force"
}
