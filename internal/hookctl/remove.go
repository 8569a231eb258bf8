package hookctl

import (
	"context"
	"slices"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
)

func (a *App) removeCommand() *ffcli.Command {
	flags := newFlags("remove")
	target, dryRun := targetFlags(flags), dryRunFlag(flags)
	allowAllClients(flags, &target.Client, "that have hooks")
	return &ffcli.Command{
		Name:       "remove",
		ShortUsage: "hookctl remove [OPTIONS] NUMBER | HOOK [FLAGS...]",
		ShortHelp:  "Drop one instance of a hook",
		LongHelp: `Name it by its number in hookctl list, by its hook if it is the only instance, or as it was added.
With -allow or -off flags that you gave to add --extend, it takes only those off again.
A default hook that you remove stays removed until hookctl install --with HOOK.

  hookctl remove 3
  hookctl remove bash-block -cmd 'git push'
  hookctl remove bash-block -allow 'npm publish'`,
		FlagSet: flags,
		Exec: func(_ context.Context, operands []string) error {
			if len(operands) == 0 {
				return usageErrorf("name a hook, or its number")
			}
			name, _, err := a.instancesNamed(operands[0])
			if err != nil {
				return err
			}
			hookFlags, err := a.hookFlags(name, operands[1:], flags)
			if err != nil {
				return err
			}
			if target.Scope == settings.Project && name == operands[0] && len(hookFlags) > 0 {
				if held, err := a.removeFromPolicy(name, hookFlags, *dryRun); held {
					return err
				}
			}
			return a.forClientsInUse(*target, operands[0], func(one install.Target) error { return a.remove(one, operands, hookFlags, *dryRun) })
		},
	}
}

func (a *App) remove(target install.Target, operands []string, hookFlags []install.Flag, dryRun bool) error {
	name, instances, err := a.instancesNamed(operands[0])
	if err != nil {
		return err
	}
	installer := a.installer()
	isWholeInstance := slices.ContainsFunc(instances, func(n install.Numbered) bool {
		return inTarget(target, n) && installer.HasFlags(n.Instance, hookFlags)
	})
	// Taking only the flags off undoes an add that gave them to the installed instance.
	wereAppended := catalog.IsSingle(name) || areExceptions(hookFlags) && !isWholeInstance
	onlyFlags := len(hookFlags) > 0 && wereAppended
	fits := installer.HasFlags
	if onlyFlags {
		fits = installer.HoldsFlags
	}
	instance, err := theOne(settings.Spell(name, operands[1:]), slices.DeleteFunc(instances, func(n install.Numbered) bool {
		return !inTarget(target, n) || len(hookFlags) > 0 && !fits(n.Instance, hookFlags)
	}))
	if err != nil {
		return err
	}
	if onlyFlags {
		return a.carryOut(install.Change{Instance: instance, Flags: hookFlags, Drop: true}, dryRun)
	}
	if err = a.carryOut(install.Remove{Instance: instance}, dryRun); err == nil && !dryRun && name != operands[0] {
		a.printf("%s Later instances have moved up; `hookctl list` shows the new numbers.\n", a.paint(yellow, "Note:"))
	}
	return err
}

// areExceptions reports whether flags only lift rules.
func areExceptions(flags []install.Flag) bool {
	return !slices.ContainsFunc(flags, func(f install.Flag) bool { return !f.IsException() })
}
