package install

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/setup/shim"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Shim writes the JavaScript plugin that runs a settings file's entries. With no Text it deletes that.
type Shim struct{ Path, Text string }

// shimOf returns the path of a settings file's shim, or "" if its client needs none.
func shimOf(file settings.File) string {
	if name := file.Adapter().Settings.Shim.File; name != "" {
		return filepath.Join(filepath.Dir(file.Path), name)
	}
	return ""
}

// keepShim sees to it that the file has a shim for just as long as it has hooks.
func (d *draft) keepShim(document *settings.Document) error {
	path := shimOf(d.file)
	if path == "" {
		return nil
	}
	old, readErr := utils.ReadText(path, client.MaxSettingsSize)
	if len(d.plan.Instances(document)) == 0 {
		if shim.IsOurs(old) {
			d.plan.Shims = append(d.plan.Shims, Shim{Path: path})
		}
		return nil
	}
	text, err := shim.Text(d.file.Adapter())
	switch {
	case err != nil || !d.adopts || old == text:
		return err
	case !errors.Is(readErr, fs.ErrNotExist) && !shim.IsOurs(old):
		return fmt.Errorf("%s is not hookrail's, and was left alone; move it, and run this again", path)
	}
	d.plan.ownDirs(path)
	d.plan.Shims = append(d.plan.Shims, Shim{path, text})
	return nil
}

// checkShims finds entries that nothing runs, and a shim that has lost its entries.
func (e *examination) checkShims() {
	for _, file := range e.Files(e.client.Name) {
		path := shimOf(file)
		if path == "" {
			continue
		}
		old, _ := utils.ReadText(path, client.MaxSettingsSize) // a missing one is reported below
		text, _ := shim.Text(e.client)                         // hookctl install reports this error
		hasHooks := slices.ContainsFunc(e.instances, func(n Numbered) bool { return n.Path == file.Path })
		switch {
		case hasHooks && !shim.IsOurs(old):
			e.report(Fault, e.reinstall(file.Scope), "%s is missing, so nothing runs the hooks in %s", path, file.Path)
		case hasHooks && old != text:
			e.report(Warn, e.reinstall(file.Scope), "%s was edited, or is from another version", path)
		case shim.IsOurs(old) && !utils.Exists(file.Path):
			e.report(Fault, e.reinstall(file.Scope), "%s is missing, so %s denies every call", file.Path, path)
		}
	}
}
