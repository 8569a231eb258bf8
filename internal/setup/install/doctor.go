package install

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Status is the outcome of a check.
type Status string

// The outcomes. With a Fault the hooks do not do what their flags say.
const (
	OK    Status = "ok"
	Warn  Status = "warn"
	Fault Status = "fault"
)

// Finding is one line of the doctor's report.
type Finding struct {
	Status Status      `json:"status"`
	Client hook.Client `json:"client"`
	Check  string      `json:"check"`
	Detail string      `json:"detail"`
	Fix    string      `json:"fix,omitempty"`
}

// Numbered is an installed hook with the number that hookctl's subcommands know it by.
type Numbered struct {
	catalog.Loaded
	ID int
}

// List returns the hooks of every client, and the files that could not be read.
func (in Installer) List() (all []Numbered, err error) {
	for _, clientName := range client.Names() {
		instances, failure := catalog.Installed(in.Place, clientName)
		for _, instance := range instances {
			all = append(all, Numbered{instance, len(all) + 1})
		}
		err = errors.Join(err, failure)
	}
	return all, err
}

// Examine checks the set-up of one client, or with "" of each client that hookrail is installed in.
func (in Installer) Examine(ctx context.Context, only hook.Client) []Finding {
	all, _ := in.List() // checkFiles reports each broken file
	var findings []Finding
	for _, clientName := range in.clientsToExamine(only, all) {
		e := examination{Installer: in, client: client.Of(clientName)}
		e.instances = slices.DeleteFunc(slices.Clone(all), func(n Numbered) bool { return n.Client != clientName })
		e.check("settings", e.checkFiles)
		e.check("enabled", e.checkSwitches)
		if len(e.instances) > 0 || !e.unreadable {
			e.check("binaries", e.checkBinaries)
		}
		if len(e.instances) > 0 {
			e.check("flags", e.checkFlags)
			e.check("policy", e.checkPolicy)
			e.check("entries", e.checkEntries)
			e.check("duplicates", e.checkDuplicates)
			e.check("client", func() string { return e.checkClient(ctx) })
			e.check("canary", func() string { return e.checkCanary(ctx) })
		}
		findings = append(findings, e.findings...)
	}
	return findings
}

func (in Installer) clientsToExamine(only hook.Client, all []Numbered) []hook.Client {
	if only != "" {
		return []hook.Client{only}
	}
	var recorded []*record
	if p, err := in.newPlan(); err == nil {
		recorded = p.manifest.Settings
	}
	clients := slices.DeleteFunc(client.Names(), func(clientName hook.Client) bool {
		return !slices.ContainsFunc(all, func(n Numbered) bool { return n.Client == clientName }) &&
			!slices.ContainsFunc(recorded, func(r *record) bool { return r.Client == clientName && r.Scope == settings.User })
	})
	if len(clients) == 0 {
		return []hook.Client{client.Default}
	}
	return clients
}

type examination struct {
	Installer
	client     *client.Adapter
	instances  []Numbered
	documents  []*settings.Document
	unreadable bool // a file could not be parsed, so instances may lack some
	findings   []Finding
	current    string // the name of the running check
}

// check runs one check, which reports its faults and returns what to say if there are none.
func (e *examination) check(name string, run func() string) {
	before := len(e.findings)
	e.current = name
	if healthy := run(); len(e.findings) == before {
		e.report(OK, "", "%s", healthy)
	}
}

func (e *examination) report(status Status, fix, format string, args ...any) {
	finding := Finding{status, e.client.Name, e.current, fmt.Sprintf(format, args...), fix}
	if !slices.Contains(e.findings, finding) {
		e.findings = append(e.findings, finding)
	}
}

// reinstall says how to install into a scope again.
func (e *examination) reinstall(scope settings.Scope) string {
	if scope == settings.Plugin {
		return "reinstall the plugin from /plugin"
	}
	return "run `" + installCommand(e.client.Name, scope) + "`"
}

// removal says how to drop an instance: by its name or its flags where they tell it apart, since numbers move up after each removal.
func (e *examination) removal(n Numbered) string {
	siblings := slices.DeleteFunc(slices.Clone(e.instances), func(other Numbered) bool {
		return other.ID == n.ID || other.Name != n.Name || other.Scope != n.Scope
	})
	remove := fmt.Sprintf("hookctl remove --client %s --scope %s", e.client.Name, n.Scope)
	if len(siblings) == 0 {
		return fmt.Sprintf("`%s %s`", remove, n.Name)
	}
	args := n.Call.Args()
	alike := len(args) == 0 || slices.ContainsFunc(siblings, func(other Numbered) bool { return slices.Equal(other.Call.Args(), args) })
	// Flags given to `remove` are taken off a single hook, and -client among them is hookctl's own option.
	flagsMislead := catalog.IsSingle(n.Name) || n.Client != client.Default
	if alike || n.Err != nil || flagsMislead {
		return fmt.Sprintf("`hookctl remove %d`", n.ID)
	}
	return fmt.Sprintf("`%s %s`", remove, n)
}

func (e *examination) checkFiles() string {
	var paths []string
	e.documents, _ = e.Documents(e.client.Name)
	for _, document := range e.documents {
		_, err := read(document.File)
		if err == nil {
			err = validate(document)
		}
		if err != nil {
			e.report(Fault, "mend the file; until then none of its settings apply", "%v", err)
			e.unreadable = e.unreadable || document.JSON == ""
		} else if doubt := unknownName(document); doubt != "" {
			e.report(Warn, "use one of those, unless your client is newer", "%s", doubt)
		}
		paths = append(paths, document.Path)
	}
	if len(paths) == 0 {
		return "there is no settings file"
	}
	return strings.Join(paths, ", ")
}

func (e *examination) checkSwitches() string {
	for _, d := range e.documents {
		if setting := d.SwitchedOff(); setting != "" {
			e.report(Fault, "delete that setting", "%s has %s", d.Path, setting)
		}
	}
	if check := e.client.Doctor.Check; check != nil {
		check(e.setup())
	}
	return "no setting switches hooks off"
}

func (e *examination) checkBinaries() string {
	for _, document := range e.documents {
		for _, h := range e.Handlers(document) {
			if fault, fix := misspelling(h); fault != "" {
				e.report(Fault, fix, "%q, in %s, %s", h.JSON.Field("command").Text(), document.Path, fault)
			}
		}
	}
	e.checkShims()
	if len(e.instances) == 0 {
		e.report(Fault, e.reinstall(settings.User), "no hook is registered")
	}
	for _, n := range e.instances {
		fix := e.reinstall(n.Scope) + ", or drop the entry with " + e.removal(n)
		written := n.Call[0].Value
		switch {
		case n.Handlers[0].IsShared() && !filepath.IsAbs(n.Program):
			e.report(Fault, e.reinstall(n.Scope), "the hooks in %s are not installed for you, so they guard nothing", n.Path)
		case !filepath.IsAbs(n.Program) || !isExecutable(n.Program):
			e.report(Fault, fix, "%s, in %s, is missing or not executable", n.Program, n.Path)
		case strings.Contains(written, "/") && !filepath.IsAbs(written) && !strings.HasPrefix(written, registration.ProjectDir):
			e.report(Fault, "write an absolute path", "%s, in %s, is not found after the agent's cd", written, n.Path)
		}
	}
	return fmt.Sprintf("%d instances, each with its binary", len(e.instances))
}

func (e *examination) checkFlags() string {
	for _, n := range e.instances {
		entry, _ := catalog.Lookup(n.Name) // only hooks of the catalog count as instances
		fix := fmt.Sprintf("mend them with `hookctl add --replace %d FLAGS...`, or run `hookctl remove %[1]d`", n.ID)
		switch {
		case n.Err != nil:
			e.report(Fault, fix, "%s, in %s: %v", n.Name, n.Path, n.Err)
		case e.client.Recognize == nil && e.client.Name != client.Default && n.Hook.Client != e.client.Name:
			e.report(Fault, fix, "%s, in %s, lacks -client %s, so a call that it asks about runs", n.Name, n.Path, e.client.Name)
		case e.lacksKey(entry, e.client.Name):
			e.report(Warn, "set it where the client starts, or run "+e.removal(n), "%s", entry.NoKey)
		}
	}
	return "every hook accepts its flags"
}

func (e *examination) checkCanary(ctx context.Context) string {
	switch _, err := e.TryCanary(ctx, e.client.Name); {
	case errors.Is(err, ErrNoCanary) && slices.ContainsFunc(e.instances, func(n Numbered) bool { return n.Name == "bash-block" && !isExecutable(n.Program) }):
		e.report(Warn, "mend the binaries first", "bash-block cannot be tried")
	case errors.Is(err, ErrNoCanary):
		e.report(Warn, "give bash-block `-preset default`, if you want its built-in rules", "%v", err)
	case err != nil:
		e.report(Fault, e.reinstall(e.instances[0].Scope), "%v", err)
	}
	return "bash-block denies " + Canary
}
