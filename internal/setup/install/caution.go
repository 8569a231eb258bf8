package install

import (
	"context"
	"errors"
	"os/exec"
	"slices"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

// caution tells the user what a new instance will do that they may not expect.
func (d *draft) caution(entry catalog.Entry, args []string) {
	if d.plan.lacksKey(entry, d.file.Client) {
		d.plan.notef("%s.", entry.NoKey)
	}
	if entry.UserScopeCaution != "" && d.file.Scope == settings.User && len(catalog.Trial(entry.Name, args, d.plan.Place).Rules()) > 0 {
		d.plan.notef("%s", entry.UserScopeCaution)
	}
}

// lacksKey looks where a hook's environment comes from: the client's own, and its settings.
func (in Installer) lacksKey(entry catalog.Entry, clientName hook.Client) bool {
	if len(entry.KeyVariables) == 0 {
		return false
	}
	documents, _ := in.Documents(clientName) // a broken file sets nothing
	return !slices.ContainsFunc(entry.KeyVariables, func(name string) bool {
		return in.Env.Get(name) != "" ||
			slices.ContainsFunc(documents, func(d *settings.Document) bool { return d.JSON.Field("env").Field(name).Text() != "" })
	})
}

// cautionAboutFile warns where git carries an edit to teammates.
func (d *draft) cautionAboutFile() {
	switch {
	case d.file.Scope == settings.Project && len(d.removals) > 0:
		d.plan.notef("%s is shared: once you commit it, your teammates lose these hooks too.", d.file.Path)
	case d.file.Scope == settings.Local && len(d.removals) == 0:
		// The status 1 means that a repository does not ignore the file.
		_, err := git.Query(context.Background(), d.plan.Env, settings.ProjectOf(d.file), "check-ignore", "-q", d.file.Path)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
			d.plan.notef("Add %s to .gitignore: it holds your own paths, which would block every call for a teammate.", d.file.Path)
		}
	}
}
