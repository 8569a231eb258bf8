package hookctl

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"

	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/utils"
)

func rootFlag(flags *flag.FlagSet) *string {
	return flags.String("root", "", "with --scope managed, write below `DIR` instead of /, as for a package or an image")
}

// administer carries out a request on the managed settings.
func (a *App) administer(request install.Request, target install.Target, root string, dryRun bool) error {
	if target.Scope != settings.Managed {
		return usageErrorf("--root goes with --scope managed")
	}
	if target.Client == allClients {
		return usageErrorf("--scope managed takes one client at a time")
	}
	admin := *a
	admin.managedRoot = utils.Abs(a.Dir, cmp.Or(root, "/"))
	var err error
	if _, installs := request.(install.Install); installs && dryRun {
		err = admin.printManaged(request, target)
	} else {
		err = admin.carryOut(request, dryRun)
	}
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w; managed settings need an administrator, so run this with sudo", err)
	}
	return err
}

// printManaged prints nothing but the settings on standard output, so that a device manager can take them as they are.
func (a *App) printManaged(request install.Request, target install.Target) error {
	plan, err := a.installer().Plan(request)
	if err != nil {
		return err
	}
	file, err := plan.Locate(target.Client, target.Scope)
	if err != nil {
		return err
	}
	document, err := settings.Read(file)
	if err != nil {
		return err
	}
	text := document.Text
	for _, edit := range plan.Edits {
		text = edit.New
	}
	a.printf("%s", text)
	a.warnf("these are the settings for %s. Put the binaries on each machine first, since a missing guard blocks every call", file.Path)
	for _, note := range plan.Notes {
		a.warnf("%s", note)
	}
	return nil
}
