package hookctl

import (
	"context"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
)

func (a *App) uninstallCommand() *ffcli.Command {
	flags := newFlags("uninstall")
	target, dryRun := targetFlags(flags), dryRunFlag(flags)
	allowAllClients(flags, &target.Client, "that are found")
	root := rootFlag(flags)
	return &ffcli.Command{
		Name:       "uninstall",
		ShortUsage: "hookctl uninstall [OPTIONS]",
		ShortHelp:  "Take back what install and add did",
		LongHelp: `It removes the entries and binaries in the manifest, and any other entry that only starts one of
those binaries. A project's committed settings stay, and so does an entry that holds a command of your own.
With --client or --scope it removes only our entries in that one settings file, committed or not.`,
		FlagSet: flags,
		Exec: func(_ context.Context, operands []string) error {
			if err := wantOperands(operands, 0, 0); err != nil {
				return err
			}
			if only := withDefaults(*target); only.Scope == settings.Managed || *root != "" {
				return a.administer(install.Uninstall{Only: &only}, only, *root, *dryRun)
			}
			if *target == (install.Target{}) || *target == (install.Target{Client: allClients}) {
				return a.carryOut(install.Uninstall{}, *dryRun)
			}
			return a.forEachClient(install.Install{Target: withDefaults(*target)}, func(one install.Install) error {
				return a.carryOut(install.Uninstall{Only: &one.Target}, *dryRun)
			})
		},
	}
}
