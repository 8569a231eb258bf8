package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Uninstall takes back everything in the manifest. With Only, it takes back the entries
// in that one file, and leaves the binaries.
type Uninstall struct{ Only *Target }

func (u Uninstall) fill(p *Plan) error {
	if u.Only != nil {
		file, err := p.Locate(u.Only.Client, u.Only.Scope)
		if err != nil {
			return err
		}
		return p.clear(file, nil)
	}
	binaries := slices.Clone(p.manifest.Files)
	if exists(p.link()) {
		binaries = append(binaries, p.link())
	}
	for _, file := range p.knownFiles() {
		if err := p.clear(file, binaries); err != nil {
			return err
		}
	}
	p.swept = slices.Clone(binaries)
	p.Deletes = slices.DeleteFunc(binaries, func(path string) bool { return !exists(path) })
	for _, r := range p.manifest.Settings {
		p.swept = append(p.swept, utils.Resolve(r.Path))
	}
	p.dirs = slices.Sorted(slices.Values(p.manifest.Dirs))
	slices.Reverse(p.dirs) // a folder after what is in it
	if p.oldManifest != "" {
		p.notef("The audit log and the backups stay in %s.", p.state)
	} else if left, _ := p.List(); len(left) > 0 {
		p.notef("%s has no manifest, so the hooks that `hookctl list` shows stay; `hookctl remove` drops each.", p.state)
	}
	p.manifest = &manifest{Version: manifestVersion}
	return nil
}

// knownFiles lists the settings files in the manifest, and those that apply here.
func (p *Plan) knownFiles() (files []settings.File) {
	for _, r := range p.manifest.Settings {
		files = append(files, r.File)
	}
	for _, client := range settings.Clients() {
		for _, file := range p.Files(client) {
			if !slices.ContainsFunc(files, func(f settings.File) bool { return utils.Resolve(f.Path) == utils.Resolve(file.Path) }) {
				files = append(files, file)
			}
		}
	}
	return files
}

// clear removes from a file the entries that we wrote, and those that start one of binaries.
func (p *Plan) clear(file settings.File, binaries []string) error {
	d, err := p.open(file)
	if err != nil {
		// A broken file is in the way only if it may hold one of our entries.
		if text, _ := os.ReadFile(file.Path); len(p.manifest.recordOf(file).Entries) > 0 || mentions(string(text), binaries) {
			return err
		}
		return nil
	}
	for _, entry := range catalog.All() {
		mains := d.mains(entry)
		for _, h := range d.ours(entry.Name) {
			if recorded := d.recordOf(entry.Name, h, mains); recorded != nil && !recorded.Found {
				d.discard(h)
			}
		}
	}
	for _, h := range d.handlers {
		switch {
		case !p.starts(h, file, binaries):
		case file.Scope.Writable():
			d.discard(h)
		default:
			return fmt.Errorf("%s starts an installed binary, and would block every call without it; remove that entry first", file.Path)
		}
	}
	d.record.Entries, d.record.Removed = nil, nil
	return d.finish()
}

func mentions(text string, binaries []string) bool {
	return slices.ContainsFunc(binaries, func(path string) bool {
		return strings.Contains(text, filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path)))
	})
}

// starts reports whether an entry would fail without one of binaries.
func (p *Plan) starts(h settings.Handler, file settings.File, binaries []string) bool {
	if h.IsShared() {
		return false // it copes, and may be a teammate's
	}
	project := p.Place
	if file.Scope == settings.Project || file.Scope == settings.Local {
		project.Project = filepath.Dir(filepath.Dir(file.Path))
	}
	isDeleted := func(word settings.Word) bool {
		program := project.Program(h, settings.Call{word})
		return filepath.IsAbs(program) && slices.ContainsFunc(binaries, func(path string) bool {
			return utils.Resolve(program) == utils.Resolve(path) || utils.Within(program, path)
		})
	}
	for _, call := range h.Calls {
		// Any other program may be a wrapper, of which only an operand with a folder is surely a file.
		wraps := !utils.HasField("echo printf logger test [ ls stat which type", call.Name())
		if isDeleted(call[0]) || wraps && slices.ContainsFunc(call[1:], func(w settings.Word) bool { return strings.Contains(w.Value, "/") && isDeleted(w) }) {
			return true
		}
	}
	// With a lost quote, no word is the path.
	command := h.JSON.Field("command").Text()
	return h.IsBadShell() && mentions(command, binaries) ||
		slices.ContainsFunc(binaries, func(path string) bool { return strings.HasPrefix(command+" ", path+" ") })
}
