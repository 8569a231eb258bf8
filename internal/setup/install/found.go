package install

import (
	"context"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Found returns the clients that seem to be on this machine, or whose settings another one there loads instead of its own.
func (in Installer) Found() []hook.Client {
	return slices.DeleteFunc(client.Names(), func(name hook.Client) bool {
		servesGuest := slices.ContainsFunc(client.Guests(), func(guest *client.Adapter) bool {
			return guest.Settings.Imports.From == name && in.isPresent(guest)
		})
		return !servesGuest && !in.isPresent(client.Of(name))
	})
}

// isPresent looks for the client's own folder, and for its program on PATH.
func (in Installer) isPresent(c *client.Adapter) bool {
	if c.Settings.Folder != "" && utils.Exists(c.Settings.Dir(in.Env)) {
		return true
	}
	program, _, _ := strings.Cut(c.Switches.Programs, " ")
	_, err := child.LookPath(program, "", in.Env)
	return program != "" && err == nil
}

// Unregistered returns the clients that are found and have no hook of their own.
func (in Installer) Unregistered() []hook.Client {
	return slices.DeleteFunc(in.Found(), func(name hook.Client) bool {
		instances, _ := in.Installed(name) // doctor reports a broken file
		return len(instances) > 0
	})
}

// Survey is [Installer.Examine], with a word on each client that is examined or found: whether it is guarded, and what it cannot do.
func (in Installer) Survey(ctx context.Context, only hook.Client) (findings []Finding) {
	examined, found := in.Examine(ctx, only), in.Found()
	for _, c := range slices.Concat(client.All(), client.Guests()) {
		e := examination{Installer: in, client: c}
		e.findings = slices.DeleteFunc(slices.Clone(examined), func(f Finding) bool { return f.Client != c.Name })
		isGuest := !slices.Contains(client.All(), c)
		isWanted := only == "" || isGuest && only == c.Settings.Imports.From
		isFound := slices.Contains(found, c.Name) || isGuest && in.isPresent(c)
		if len(e.findings) > 0 || isWanted && isFound {
			e.reportGuarded(isGuest)
		}
		findings = append(findings, e.findings...)
	}
	return findings
}

func (e *examination) reportGuarded(isGuest bool) {
	var own []settings.Instance
	if !isGuest {
		own, _ = e.Installed(e.client.Name) // checkFiles reports a broken file
	}
	imported, from := e.importedFile(), client.Of(e.client.Settings.Imports.From)
	fix := e.reinstall(settings.User)
	if isGuest {
		fix = "run `" + installCommand(from.Name, settings.User) + "`"
	}
	e.current = "guarded"
	switch hasFault := slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Status == Fault }); {
	case len(own) > 0 && hasFault:
		e.report(Warn, "", "%s is not fully guarded until the faults above are mended", e.client.Title)
	case len(own) > 0:
		e.report(OK, "", "%s is guarded", e.client.Title)
	case imported == "" && len(e.findings) > 0:
		return // the examination has said that no hook is registered
	case imported == "":
		e.report(Warn, fix, "%s is on this machine, and is not guarded", e.client.Title)
		return
	case isGuest:
		e.report(OK, "", "%s is guarded by %s's entries in %s", e.client.Title, from.Title, imported)
	default:
		// That it has no hook of its own is no fault, then.
		e.findings = slices.DeleteFunc(e.findings, func(f Finding) bool { return f.Check == "binaries" })
		e.report(Warn, fix, "%s is guarded only by %s's entries in %s, which may let a call run if a hook is missing", e.client.Title, from.Title, imported)
	}
	e.current = "limits"
	for _, feature := range e.client.Features() {
		if !feature.Has {
			e.report(OK, "", "%s", feature.Lacks)
		}
	}
}

// importedFile returns a file of another client's, with hooks of ours, that this client loads too, or "".
func (e *examination) importedFile() string {
	imports := e.client.Settings.Imports
	if imports.From == "" || imports.IsOff != nil && imports.IsOff(e.setup()) {
		return ""
	}
	instances, _ := e.Installed(imports.From) // that client's own examination reports a broken file
	for _, instance := range instances {
		inProject := instance.Scope == settings.Project || instance.Scope == settings.Local
		if imports.User && instance.Scope == settings.User || imports.Project && inProject {
			return instance.Path
		}
	}
	return ""
}
