package settings

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Instance is one of hookrail's hooks with one set of flags, in one file, on one or more events.
type Instance struct {
	File
	Name     string
	Program  string   // the binary's path, or its bare name if it is nowhere to be found
	Args     []string // ready for hook.Hook.Load
	Call     Call     // as written, with registration.ProjectDir in it
	Handlers []Handler
}

// Installed returns hookrail's hooks in all of a client's settings files and enabled plugins.
// The error names the files that could not be read; the instances of the others come with it.
func (p Place) Installed(clientName hook.Client) ([]Instance, error) {
	documents, err := p.Documents(clientName)
	var instances []Instance
	for _, document := range documents {
		instances = append(instances, p.Instances(document)...)
	}
	return instances, err
}

// Documents reads those of a client's settings files and enabled plugins' hook files that exist.
func (p Place) Documents(clientName hook.Client) ([]*Document, error) {
	var documents []*Document
	var failures []error
	read := func(files []File) {
		for _, file := range files {
			document, err := Read(file)
			if failures = append(failures, err); document.Exists {
				documents = append(documents, document)
			}
		}
	}
	read(p.Files(clientName))
	managed, unread := p.furtherManaged(client.Of(clientName), "/")
	documents, failures = append(documents, managed...), append(failures, unread...)
	read(p.pluginFiles(client.Of(clientName), documents))
	return documents, errors.Join(failures...)
}

// Instances returns hookrail's hooks in one document.
func (p Place) Instances(d *Document) []Instance { return p.InstancesAmong(d.File, p.Handlers(d)) }

// InstancesAmong returns hookrail's hooks in some entries of a file.
func (p Place) InstancesAmong(file File, handlers []Handler) []Instance {
	var instances []Instance
	byCommand := map[string]int{}
	for _, handler := range handlers {
		call, ok := handler.Hook()
		if !ok {
			continue
		}
		args := p.Resolve(call.Args())
		key := call[0].Value + "\x00" + strings.Join(args, "\x00")
		at, known := byCommand[key]
		if !known {
			at, byCommand[key] = len(instances), len(instances)
			started := call
			if handler.Link != nil {
				started, _ = handler.Chain()
			}
			instances = append(instances, Instance{File: file, Name: call.Name(), Program: p.Program(handler, started), Args: args, Call: call})
		}
		instances[at].Handlers = append(instances[at].Handlers, handler)
	}
	return instances
}

// Resolve returns args with the project's folder in place of [registration.ProjectDir].
func (p Place) Resolve(args []string) []string {
	resolved := make([]string, len(args))
	for i, arg := range args {
		resolved[i] = strings.ReplaceAll(arg, registration.ProjectDir, p.Project)
	}
	return resolved
}

// SharedLink is the name, in the state folder, of the link to the installed hooks.
// Project settings find the hooks through it, wherever each teammate has put them.
const SharedLink = "bin"

// SharedLookup starts the command of an entry that finds its hook through [SharedLink].
const SharedLookup = `PATH="${XDG_STATE_HOME:-$HOME/.local/state}/hookrail/` + SharedLink + `:$PATH"; `

// IsShared reports whether the entry's command starts with [SharedLookup].
func (h Handler) IsShared() bool {
	return strings.HasPrefix(h.JSON.Field("command").Text(), SharedLookup)
}

// Program returns the file that one of an entry's calls starts, or its bare name if there is none.
func (p Place) Program(h Handler, call Call) string {
	program := strings.ReplaceAll(call[0].Value, registration.ProjectDir, p.Project)
	if strings.Contains(program, "/") {
		return utils.Abs(p.Project, program)
	}
	if state, err := p.Env.StateDir(); err == nil && h.IsShared() {
		if path := filepath.Join(state, SharedLink, program); sys.Resolves(path) {
			return path
		}
	}
	if path, err := child.LookPath(program, "", p.Env); err == nil {
		return path
	}
	return program
}

// Handles reports whether the client calls the instance for an event. tool is "" for an event without one.
func (in Instance) Handles(event hook.EventName, tool string) bool {
	return slices.ContainsFunc(in.Handlers, func(h Handler) bool {
		return h.Event == in.Client.NameOf(event) && (tool == "" || in.Adapter().Matches(h.Matcher, tool))
	})
}

// HandlesCall is [Instance.Handles] for an event that may be another client's, as in a replay.
func (in Instance) HandlesCall(event *hook.Event) bool {
	if event.Client == in.Client {
		return in.Handles(event.Name, event.Tool.Name)
	}
	return in.Handles(event.Name, in.Adapter().Counterpart(&event.Tool))
}

func (in Instance) String() string { return Spell(in.Name, in.Call.Args()) }

// Spell returns a program and its arguments as one would type them.
func Spell(name string, args []string) string {
	words := []string{name}
	for _, arg := range args {
		words = append(words, utils.ShellQuote(arg))
	}
	return strings.Join(words, " ")
}
