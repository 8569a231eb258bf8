package install

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Uninstall takes back everything in the manifest, except the entries in a project's committed settings.
// With Only, it takes back the entries in that one file, committed or not, and leaves the binaries.
type Uninstall struct{ Only *Target }

func (u Uninstall) fill(p *Plan) error {
	if u.Only != nil {
		file, err := p.Locate(u.Only.Client, u.Only.Scope)
		if err != nil {
			return err
		}
		_, err = p.clear(file, nil, false)
		return err
	}
	binaries := slices.Clone(p.manifest.Files)
	if utils.Exists(p.link()) {
		binaries = append(binaries, p.link())
	}
	var needed []string
	for _, file := range p.knownFiles() {
		used, err := p.clear(file, binaries, !file.Scope.Writable() || p.isCommitted(file))
		if err != nil {
			return err
		}
		needed = append(needed, used...)
	}
	p.swept = slices.Clone(binaries)
	p.Deletes = slices.DeleteFunc(binaries, func(path string) bool { return !utils.Exists(path) || slices.Contains(needed, path) })
	for _, r := range p.manifest.Settings {
		p.swept = append(p.swept, utils.Resolve(r.Path))
	}
	p.dirs = slices.Sorted(slices.Values(p.manifest.Dirs))
	slices.Reverse(p.dirs) // a folder after what is in it
	if p.oldManifest != "" {
		p.notef("The audit log, the backups and work-save's copies of your files stay in %s.", p.state)
	} else if left, _ := p.List(); len(left) > 0 {
		p.notef("%s has no manifest, so the hooks that `hookctl list` shows stay; `hookctl remove` drops each.", p.state)
	}
	p.manifest = p.manifest.remainder(needed)
	return nil
}

// remainder returns the manifest of what an uninstall leaves, so that a later one can finish the job.
func (m *manifest) remainder(binaries []string) *manifest {
	rest := &manifest{Version: manifestVersion}
	for _, path := range m.Files {
		if slices.Contains(binaries, path) {
			rest.Prefix, rest.Files = m.Prefix, append(rest.Files, path)
		}
	}
	staying := slices.Clone(rest.Files)
	for _, r := range m.Settings {
		if slices.ContainsFunc(r.Entries, func(entry owned) bool { return !entry.Found }) {
			rest.Settings, staying = append(rest.Settings, r), append(staying, r.Path)
		}
	}
	for _, dir := range m.Dirs {
		if slices.ContainsFunc(staying, func(path string) bool { return utils.Within(path, dir) }) {
			rest.Dirs = append(rest.Dirs, dir)
		}
	}
	return rest
}

// isCommitted reports whether a project's settings file is tracked by git, or may be because git cannot say.
// The user's own file does not count, even in a repository of dotfiles: an uninstall is about that one.
func (p *Plan) isCommitted(file settings.File) bool {
	path := utils.Resolve(file.Path)
	if file.Scope == settings.User || !utils.Exists(path) || utils.RepoRoot(filepath.Dir(path)) == "" {
		return false
	}
	listed, err := git.Query(context.Background(), p.Env, filepath.Dir(path), "ls-files", "--", filepath.Base(path))
	return err != nil || listed != ""
}

// knownFiles lists the settings files in the manifest, and those that apply here.
func (p *Plan) knownFiles() (files []settings.File) {
	for _, r := range p.manifest.Settings {
		files = append(files, r.File)
	}
	for _, clientName := range client.Names() {
		for _, file := range p.Files(clientName) {
			if !slices.ContainsFunc(files, func(f settings.File) bool { return utils.Resolve(f.Path) == utils.Resolve(file.Path) }) {
				files = append(files, file)
			}
		}
	}
	return files
}

// clear removes from a file the entries that we wrote, and those that only start one of binaries.
// It returns the binaries that the remaining entries use, and would block every call without.
func (p *Plan) clear(file settings.File, binaries []string, readOnly bool) (needed []string, err error) {
	d, err := p.open(file)
	if err != nil {
		// A broken file is in the way only if it may hold one of our entries.
		text, _ := os.ReadFile(file.Path)
		mayHoldOurs := !readOnly && len(p.manifest.recordOf(file).Entries) > 0
		if mayHoldOurs || mentions(string(text), binaries) {
			return nil, err
		}
		return nil, nil
	}
	written := d.writtenByUs()
	for _, h := range d.handlers {
		used := p.binariesUsed(d.written(h), file, binaries)
		if len(used) == 0 && !contains(written, h) {
			continue
		}
		isOurs := func(call settings.Call) bool { return utils.HasField(registration.Programs, call.Name()) }
		if !readOnly && (!hasOwnCommand(h, isOurs) || isMisquoted(h, used)) {
			d.discard(h)
			continue
		}
		needed = append(needed, used...)
		p.noteKept(file, h, used, readOnly)
	}
	if !readOnly {
		d.record.Entries, d.record.Removed = nil, nil
	}
	return needed, d.finish()
}

// writtenByUs returns the entries that the manifest says hookctl added.
func (d *draft) writtenByUs() (written []settings.Handler) {
	for _, entry := range catalog.All() {
		mains := d.mains(entry)
		for _, h := range d.ours(entry.Name) {
			if recorded := d.recordOf(entry.Name, h, mains); recorded != nil && !recorded.Found {
				written = append(written, h)
			}
		}
	}
	return written
}

// noteKept tells the user why an entry stays, and how to be rid of it.
func (p *Plan) noteKept(file settings.File, h settings.Handler, used []string, readOnly bool) {
	switch {
	case !readOnly:
		p.notef("An entry in %s stays, because it holds a command of your own: %s", file.Path, utils.Printable(h.JSON.Field("command").Text()))
	case file.Scope.Writable():
		command := strings.Replace(installCommand(file.Client, file.Scope), "install", "uninstall", 1)
		p.notef("%s is committed, and was left alone. To take the hooks out of it for everybody, run `%s` in that project.", file.Path, command)
	}
	for _, path := range used {
		p.notef("%s stays, because an entry in %s names it. Take it out of the entry, and uninstall again.", path, file.Path)
	}
}

// hasOwnCommand reports whether an entry does more than start the calls for which isOurs holds.
// Removing such an entry would take a command of the user's with it.
func hasOwnCommand(h settings.Handler, isOurs func(settings.Call) bool) bool {
	const glue = "cd test [ true : exit"
	return h.IsBadShell() || slices.ContainsFunc(h.Calls, func(call settings.Call) bool {
		text := strings.Join(call.Args(), " ")
		isOurNotice := call.Name() == "echo" && (text == "{}" || strings.Contains(text, missingNotice))
		return !isOurs(call) && !isOurNotice && !utils.HasField(glue, call.Name())
	})
}

// isMisquoted reports whether an entry is a single call of one of binaries that the shell reads as
// something else, because a quote is missing.
func isMisquoted(h settings.Handler, binaries []string) bool {
	command := h.JSON.Field("command").Text()
	if strings.ContainsAny(command, ";&|\n") {
		return false
	}
	program, _, _ := strings.Cut(command, " ")
	return h.IsBadShell() && mentions(program, binaries) || slices.ContainsFunc(binaries, func(path string) bool { return startsWithWord(command, path) })
}

func startsWithWord(command, word string) bool { return strings.HasPrefix(command+" ", word+" ") }

func mentions(text string, binaries []string) bool {
	return slices.ContainsFunc(binaries, func(path string) bool {
		return strings.Contains(text, filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path)))
	})
}

// binariesUsed returns those of binaries without which an entry may fail.
func (p *Plan) binariesUsed(h settings.Handler, file settings.File, binaries []string) []string {
	if h.IsShared() {
		return nil // it copes, and may be a teammate's
	}
	project := p.Place
	if file.Scope == settings.Project || file.Scope == settings.Local {
		project.Project = settings.ProjectOf(file)
	}
	var programs []string
	for _, call := range h.Calls {
		// Any other program may be a wrapper, of which only an operand with a folder is surely a file.
		mayWrap := !utils.HasField("echo printf logger test [ ls stat which type", call.Name())
		for i, word := range call {
			if i == 0 || mayWrap && strings.Contains(word.Value, "/") {
				programs = append(programs, project.Program(h, settings.Call{word}))
			}
		}
	}
	command := h.JSON.Field("command").Text()
	var used []string
	for _, path := range binaries {
		leadsToPath := func(program string) bool {
			return filepath.IsAbs(program) && (utils.Resolve(program) == utils.Resolve(path) || utils.Within(program, path))
		}
		// With a lost quote, no word is the path.
		inText := startsWithWord(command, path) || h.IsBadShell() && mentions(command, []string{path})
		if inText || slices.ContainsFunc(programs, leadsToPath) {
			used = append(used, path)
		}
	}
	return used
}
