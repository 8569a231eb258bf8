package install

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

const noAPIKey = "llm-judge finds no ANTHROPIC_API_KEY here, and without one it asks about every command that it selects"

// caution tells the user what a new instance will do that they may not expect.
func (d *draft) caution(name string, args []string) {
	switch {
	case name == "llm-judge" && !d.plan.hasAPIKey(d.file.Client):
		d.plan.notef("%s.", noAPIKey)
	case name == "stop-gate" && d.file.Scope == settings.User:
		if len(catalog.Trial(name, args, d.plan.Place).Rules()) > 0 {
			d.plan.notef("This gate runs in every project, also in a clone that you do not trust. `--scope local` keeps a gate to this one.")
		}
	}
}

// hasAPIKey looks where a hook's environment comes from: the client's own, and its settings.
func (in Installer) hasAPIKey(client hook.Client) bool {
	documents, _ := in.Documents(client) // a broken file sets nothing
	return slices.ContainsFunc([]string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}, func(name string) bool {
		return in.Env.Get(name) != "" ||
			slices.ContainsFunc(documents, func(d *settings.Document) bool { return d.JSON.Field("env").Field(name).Text() != "" })
	})
}

// cautionAboutFile says who else an edit reaches through git.
func (d *draft) cautionAboutFile() {
	switch {
	case d.file.Scope == settings.Project && len(d.removals) > 0:
		d.plan.notef("%s is shared: once you commit it, your teammates lose these hooks too.", d.file.Path)
	case d.file.Scope == settings.Local && len(d.removals) == 0:
		// The status 1 means that a repository does not ignore the file.
		_, err := git.Query(context.Background(), d.plan.Env, filepath.Dir(filepath.Dir(d.file.Path)), "check-ignore", "-q", d.file.Path)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
			d.plan.notef("Add %s to .gitignore: it holds your own paths, which would block every call for a teammate.", d.file.Path)
		}
	}
}
