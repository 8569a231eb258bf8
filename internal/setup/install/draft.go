package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Target names a settings file.
type Target struct {
	Client hook.Client
	Scope  settings.Scope
}

// draft is one settings file while a request edits it.
type draft struct {
	*editor
	plan     *Plan
	old      *settings.Document
	record   *record
	handlers []settings.Handler // as in the old document; removals wait for finish, so these stay valid
	removals []settings.Handler
	changes  []string
	chains
}

func (p *Plan) open(file settings.File) (*draft, error) {
	old, err := read(file)
	if err != nil {
		return nil, refusal(err)
	}
	d := &draft{plan: p, old: old, record: p.manifest.recordOf(file), handlers: p.Handlers(old)}
	if d.editor, err = newEditor(old, d.record.WasEmpty); err != nil {
		return nil, err
	}
	return d, d.openChains()
}

func refusal(cause error) error {
	return fmt.Errorf("%w; nothing was changed, so mend the file and run this again", cause)
}

// openToAdd also refuses a file that the client ignores, since hooks in it would guard nothing.
func (p *Plan) openToAdd(target Target) (*draft, error) {
	file, err := p.Locate(target.Client, target.Scope)
	if err != nil {
		return nil, err
	}
	d, err := p.open(file)
	if err != nil {
		return nil, err
	}
	if err := validate(d.old); err != nil {
		return nil, refusal(err)
	}
	if doubt := unknownName(d.old); doubt != "" {
		p.notef("%s.", doubt)
	}
	for _, other := range p.Files(target.Client) {
		if document, _ := settings.Read(other); document.SwitchedOff() != "" {
			p.notef("No hook runs while %s has %s.", other.Path, document.SwitchedOff())
		}
	}
	return d, nil
}

// finish adds the draft to its plan, if anything changed.
func (d *draft) finish() error {
	if err := d.closeChains(); err != nil {
		return err
	}
	if len(d.changes) == 0 {
		return d.keepShim(d.old)
	}
	d.remove(d.removals)
	edited, err := d.document()
	if err == nil && validate(d.old) == nil {
		err = validate(edited)
	}
	if err != nil {
		return fmt.Errorf("the edit would have broken the settings, so nothing was changed: %w", err)
	}
	edit := &Edit{Old: d.old, New: edited.Text, Changes: d.changes, Delete: d.record.Created && edited.Text == ""}
	if d.old.Exists {
		edit.Backup = d.plan.backupPath(d.file.Path)
	} else {
		d.record.Created = true
		d.plan.ownDirs(d.file.Path)
	}
	d.plan.Edits = append(d.plan.Edits, edit)
	d.cautionAboutFile()
	if note := d.file.Adapter().Doctor.AfterEdit; note != "" && len(d.plan.Handlers(edited)) > 0 {
		d.plan.notef("%s", note)
	}
	return d.keepShim(edited)
}

func (d *draft) changed(verb, name string, args []string) {
	addOnce(&d.changes, verb+" "+settings.Spell(name, args))
}

// register prepares an instance for this file. tell is for [sharedLauncher].
func (d *draft) register(entry catalog.Entry, args []string, tell bool) (prepared, error) {
	if entry.Role == hook.Approver && !d.file.Client.Can(client.Approves) {
		return prepared{}, fmt.Errorf("%s does not let a hook approve a call, so %s would do nothing", d.file.Client, entry.Name)
	}
	r, err := register(d.plan.Place, d.file.Client, entry, d.launcher(entry.Name, tell), args)
	for _, notice := range r.notices {
		d.plan.notef("%s: %s.", entry.Name, notice)
	}
	return r, err
}

// launcher returns the shell text that starts one of the binaries from this file.
func (d *draft) launcher(name string, tell bool) string {
	if d.file.Scope == settings.Project {
		return sharedLauncher(d.file.Client, name, tell)
	}
	return quote(filepath.Join(d.plan.hooksDir, name), d.file.Client)
}

// withDialect puts -client before the flags of a hook for another client than the default one.
func withDialect(clientName hook.Client, args []string) []string {
	if clientName == client.Default {
		return args
	}
	return slices.Concat([]string{"-client", string(clientName)}, args)
}

// ours returns the entries that start a hook in a way that hookctl writes.
func (d *draft) ours(name string) []settings.Handler {
	return slices.DeleteFunc(slices.Clone(d.handlers), func(h settings.Handler) bool {
		call, ok := h.Hook()
		return !ok || call.Name() != name || !d.startsOurs(h, call)
	})
}

// startsOurs reports whether an entry's call is of a binary that hookctl has put in place.
func (d *draft) startsOurs(h settings.Handler, call settings.Call) bool {
	if d.file.Scope == settings.Project {
		return h.IsShared()
	}
	dir := filepath.Dir(call[0].Value)
	return d.plan.manifest.holds(call[0].Value) || filepath.IsAbs(dir) && utils.Resolve(dir) == utils.Resolve(hooksDirOf(d.plan.manifest.Prefix))
}

func argsOf(h settings.Handler) []string {
	call, _ := h.Hook()
	return call.Args()
}

// likeness says how surely an entry is a hook's main instance. A surer one compares greater.
type likeness uint8

const (
	unlike        likeness = iota
	onlyCandidate          // the manifest has a main instance, and this entry is recorded as no other
	keepsPreset            // the user has edited its flags
	asShipped              // it has the flags of a fresh install
	asRecorded             // it has the flags that the manifest gives the main instance
)

// mains returns, for each event, the entry of a hook's main instance. The user may have edited its flags.
func (d *draft) mains(entry catalog.Entry) []settings.Handler {
	recorded := d.record.main(entry.Name)
	likenessOf := func(h settings.Handler) likeness {
		switch args := argsOf(h); {
		case recorded != nil && slices.Equal(args, recorded.Args):
			return asRecorded
		case d.record.other(entry.Name, args) != nil:
			return unlike
		case slices.Equal(entry.WithProjectFile(args), withDialect(d.file.Client, entry.StartArgs())):
			return asShipped
		case len(entry.Args) == 0 || slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-preset") }):
			return keepsPreset
		case recorded != nil:
			return onlyCandidate
		}
		return unlike
	}
	var mains []settings.Handler
	for _, h := range d.ours(entry.Name) {
		at := slices.IndexFunc(mains, func(main settings.Handler) bool { return main.Event == h.Event })
		switch {
		case likenessOf(h) == unlike:
		case at < 0:
			mains = append(mains, h)
		case likenessOf(h) > likenessOf(mains[at]):
			mains[at] = h
		}
	}
	return mains
}

func contains(handlers []settings.Handler, h settings.Handler) bool {
	return slices.ContainsFunc(handlers, func(other settings.Handler) bool {
		return other.Event == h.Event && other.Group == h.Group && other.Index == h.Index
	})
}

// complete adds an instance on each of its events that present lacks, and reports whether there was one.
func (d *draft) complete(r prepared, present []settings.Handler) bool {
	added, verb := false, "add"
	if len(present) > 0 {
		verb = "update"
	}
	for _, trigger := range triggersOf(r.Entry, r.clientName) {
		event := r.clientName.NameOf(trigger.Event)
		if !slices.ContainsFunc(present, func(h settings.Handler) bool { return h.Event == event }) {
			d.add(event, r.element(trigger))
			d.changed(verb, r.Name, r.args)
			d.caution(r.Entry, r.args)
			added = true
		}
	}
	return added
}

// update gives an entry the flags args, the binary in the plan's prefix if it had one of ours,
// and a timeout that its policy fits in.
func (d *draft) update(entry catalog.Entry, h settings.Handler, args []string) error {
	call, _ := h.Hook()
	program, sameArgs := call[0].Value, slices.Equal(args, call.Args())
	if d.plan.manifest.holds(program) && h.Link == nil {
		program = filepath.Join(d.plan.hooksDir, entry.Name)
	}
	r, err := d.register(entry, args, false)
	switch {
	case err != nil && !sameArgs:
		return err
	case err != nil:
		d.plan.notef("An entry in %s cannot work: %v. `hookctl doctor` says how to mend it.", d.file.Path, err)
	case h.Timeout(d.file.Layout()) <= r.deadline:
		d.set(h, d.file.Layout().TimeoutKey, d.file.Layout().Timeout(r.timeout()))
		d.changed("update", entry.Name, args)
	}
	if matcher := d.widerMatcher(entry, h); matcher != "" {
		d.setMatcher(h, matcher)
		d.changed("update", entry.Name, args)
	}
	if !sameArgs || program != call[0].Value {
		// A call inside sh -c has no place of its own in the text, so the whole command is written anew.
		if err := d.refuseMixed(h); err != nil && call[0].End == 0 {
			return err
		}
		d.set(h, "command", client.Readable(rewrite(h, d.file.Client, program, args)))
		d.set(h, "args", "")
		d.caution(entry, args)
		d.changed("update", entry.Name, args)
	}
	return nil
}

// widerMatcher returns the matcher for an entry that an earlier release registered for shell tools
// alone, or "". A matcher that the user has edited, or shares with another entry, stays.
func (d *draft) widerMatcher(entry catalog.Entry, h settings.Handler) string {
	c := d.file.Adapter()
	needsMore := slices.ContainsFunc(entry.Triggers, func(t registration.Trigger) bool {
		return t.Tools == client.CommandTools && c.Name.NameOf(t.Event) == h.Event
	})
	isShared := slices.ContainsFunc(d.handlers, func(other settings.Handler) bool {
		return other.Event == h.Event && other.Group == h.Group && other.Index != h.Index
	})
	if !needsMore || isShared || h.Matcher != c.Matcher(client.ShellTools) {
		return ""
	}
	return c.Matcher(client.CommandTools)
}

// recordOf returns the manifest's record of an entry's instance, or nil.
func (d *draft) recordOf(name string, h settings.Handler, mains []settings.Handler) *owned {
	if contains(mains, h) {
		return d.record.main(name)
	}
	return d.record.other(name, argsOf(h))
}

func (d *draft) discard(h settings.Handler) {
	if contains(d.removals, h) {
		return
	}
	d.removals = append(d.removals, h)
	if call, ok := h.Hook(); ok {
		d.changed("remove", call.Name(), call.Args())
	} else {
		addOnce(&d.changes, "remove "+h.JSON.Field("command").Text())
	}
}
