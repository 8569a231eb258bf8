package catalog

import (
	"flag"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

// StartArgs returns the flags of a fresh install.
func (e Entry) StartArgs() []string { return e.WithProjectFile(e.Args) }

// WithProjectFile returns args with the flag that names a project's policy file, unless they have it,
// or the hook has no flag that such a file could set.
func (e Entry) WithProjectFile(args []string) []string {
	own, hasFlags := flag.NewFlagSet(e.Name, flag.ContinueOnError), false
	e.Flags(own)
	own.VisitAll(func(*flag.Flag) { hasFlags = true })
	if !hasFlags || NamesProjectFile(args) {
		return args
	}
	return slices.Concat(args, []string{"-" + hook.ProjectFlag, hook.ProjectPath(e.Name)})
}

// NamesProjectFile reports whether args have the flag for a project's policy file, if only to switch it off.
func NamesProjectFile(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return name == "-"+hook.ProjectFlag || name == "--"+hook.ProjectFlag
	})
}

// In returns the hook's instance as it judges in a place, with that project's policy file. The flags must have been accepted.
func (l Loaded) In(place settings.Place) *hook.Instance {
	return l.Hook.In(&hook.Event{Cwd: place.Project, Env: place.Env})
}

// Supposing returns the hook as it would be if the policy file in root also had these flags, each a name and a value, and were trusted.
func (l Loaded) Supposing(root string, flags ...string) Loaded {
	if l.Err != nil {
		return l
	}
	reader, text := l.Hook, ""
	if old := reader.ReadProjectFile(root, reader.ProjectConfig, nil); len(old.Sources) > 0 {
		text = old.Sources[0].Text
	}
	for pair := range slices.Chunk(flags, 2) {
		line, err := reader.ConfigLine(strings.TrimPrefix(pair[0], "-"), pair[1])
		if err != nil {
			l.Hook, l.Err = nil, err
			return l
		}
		text += "\n" + line
	}
	f := reader.ReadProjectFile(root, reader.ProjectConfig, &text)
	f.Trusted = true
	l.Hook = reader.With(f)
	return l
}
