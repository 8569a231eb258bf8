package hookctl

import (
	"context"
	"slices"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
)

func (a *App) addCommand() *ffcli.Command {
	flags := newFlags("add")
	target, dryRun := targetFlags(flags), dryRunFlag(flags)
	allowAllClients(flags, &target.Client, "that have hooks")
	extend := flags.Bool("extend", false, "add the flags to an installed instance")
	replace := flags.Bool("replace", false, "give an installed instance these flags instead of its own")
	return &ffcli.Command{
		Name:       "add",
		ShortUsage: "hookctl add [OPTIONS] HOOK [FLAGS...]",
		ShortHelp:  "Register one more instance of a hook, or change an instance's flags",
		LongHelp: `The flags are checked first. Instances judge independently and the strictest wins, so an exception
must go to the instance that objects: use --extend. With --extend and --replace, HOOK is a number
from hookctl list, or a name, which stands for the instance that install made. secret-scan, work-save, approve-once
and session-guide are always extended. hookctl help HOOK lists a hook's flags.

With --scope project the flags go into the project's .hookrail/HOOK.conf, for the whole team.

  hookctl add --scope project bash-block -protect-branch main
  hookctl add bash-block -cmd 'git push' -instead 'open a pull request'
  hookctl add --extend bash-block -allow 'terraform destroy'
  hookctl add --client all bash-block -ask 'npm publish'
  hookctl add --replace bash-block -preset git`,
		FlagSet: flags,
		Exec: func(_ context.Context, operands []string) error {
			if len(operands) == 0 {
				return usageErrorf("name a hook")
			}
			name, _, lookupErr := a.instancesNamed(operands[0])
			if lookupErr != nil {
				name = operands[0]
			}
			hookFlags, err := a.hookFlags(name, operands[1:], flags)
			isForPolicy := target.Scope == settings.Project && name == operands[0] && len(hookFlags) > 0
			if err == nil && isForPolicy && !*replace {
				return a.addToPolicy(a.withClientInUse(*target), name, hookFlags, *dryRun)
			}
			switch {
			case lookupErr != nil && (err != nil || *extend || *replace):
				return lookupErr
			case err != nil:
				return err
			case *extend && *replace:
				return usageErrorf("use either --extend or --replace")
			}
			request := addition{operand: operands[0], flags: hookFlags, extend: *extend, replace: *replace, dryRun: *dryRun}
			return a.forClientsInUse(*target, operands[0], func(one install.Target) error { return a.add(one, request) })
		},
	}
}

// addition is what add is asked to do in each client.
type addition struct {
	operand                 string // a hook's name, or an instance's number
	flags                   []install.Flag
	extend, replace, dryRun bool
}

func (a *App) add(target install.Target, request addition) error {
	name, instances, _ := a.instancesNamed(request.operand) // a file that cannot be read matters only if it is the one to change
	usual, changes := a.withClientInUse(target), request.extend || request.replace
	if catalog.IsSingle(name) && !changes && len(request.flags) > 0 {
		if changes = slices.ContainsFunc(instances, func(n install.Numbered) bool { return inTarget(usual, n) }); changes {
			target.Scope, instances = usual.Scope, slices.DeleteFunc(instances, func(n install.Numbered) bool { return !inTarget(usual, n) })
		}
	}
	var change install.Request = install.Add{Target: usual, Hook: request.operand, Flags: request.flags}
	if changes {
		instance, err := theOne(name, a.preferMain(instances, target))
		if err != nil {
			return err
		}
		change, usual.Client = install.Change{Instance: instance, Flags: request.flags, Replace: request.replace}, instance.Client
	}
	err := a.carryOut(change, request.dryRun)
	if err == nil && target.Client == "" {
		a.nameClientsLeftOut(usual.Client)
	}
	return err
}

// preferMain narrows instances to those in target, and then as far as it can to the client in use
// and to the ones that install made.
func (a *App) preferMain(instances []install.Numbered, target install.Target) []install.Numbered {
	instances = slices.DeleteFunc(instances, func(n install.Numbered) bool { return !inTarget(target, n) })
	usual := a.withClientInUse(target)
	otherClient := func(n install.Numbered) bool { return n.Client != usual.Client }
	if fewer := slices.DeleteFunc(slices.Clone(instances), otherClient); len(fewer) > 0 {
		instances = fewer
	}
	if mains := a.installer().Mains(instances); len(mains) > 0 {
		return mains
	}
	return instances
}
