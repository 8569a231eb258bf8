package hookctl

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (a *App) installCommand() *ffcli.Command {
	flags := newFlags("install")
	request, dryRun := installFlags(flags), dryRunFlag(flags)
	root := rootFlag(flags)
	return &ffcli.Command{
		Name:       "install",
		ShortUsage: "hookctl install [OPTIONS]",
		ShortHelp:  "Put the hooks in place and register them",
		LongHelp: `Without options it registers the default hooks in your own Claude Code settings. Run it again
to upgrade or repair: it keeps flags that you changed, and everything else in the file.

  hookctl install --with bash-allow,file-format
  hookctl install --client all
  hookctl install --scope project
  hookctl install --scope managed --dry-run
  hookctl install --client codex`,
		FlagSet: flags,
		Exec: func(ctx context.Context, operands []string) error {
			if err := wantOperands(operands, 0, 0); err != nil {
				return err
			}
			if request().Scope == settings.Managed || *root != "" {
				return a.administer(request(), request().Target, *root, *dryRun)
			}
			err := a.forEachClient(request(), func(one install.Install) error {
				if err := a.carryOut(one, *dryRun); err != nil || *dryRun {
					return err
				}
				return a.showCanary(ctx, one.Client)
			})
			if err == nil && !*dryRun && request().Client != allClients {
				a.nameOtherClients()
			}
			if err == nil && !isGiven(flags, "client") {
				a.nameClientsLeftOut(request().Client)
			}
			return err
		},
	}
}

func isGiven(flags *flag.FlagSet, name string) (given bool) {
	flags.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// installFlags defines the options that install and diff share.
func installFlags(flags *flag.FlagSet) func() install.Install {
	var request install.Install
	target := targetFlags(flags)
	allowAllClients(flags, &target.Client, "that are found")
	flags.StringVar(&request.Prefix, "prefix", "", "put the binaries under `DIR` (default: as last time, or ~/.local)")
	utils.ListFlag(flags, &request.With, "with", "also register `HOOK`: "+strings.Join(catalog.Optional(), ", ")+"; repeatable, or comma-separated")
	flags.Var(&request.Posture, "posture", "`POSTURE` sole-gate asks for whatever no rule covers, for bypassPermissions mode; "+
		"unattended lets no hook's question wait, and the agent discard its own work; default undoes both; repeatable, or comma-separated")
	flags.StringVar(&request.Notify, "notify", "", "have every hook run `COMMAND` on an ask, a denial, a loss, a hold or a gate's release; off undoes that")
	flags.BoolFunc("merged", "run the hooks in one process, hook-chain, which is faster; --merged=false undoes that", func(value string) error {
		merged, err := strconv.ParseBool(value)
		if request.Form = install.Separate; merged {
			request.Form = install.Merged
		}
		return err
	})
	flags.BoolVar(&request.Acknowledged, "acknowledge", false, "agree that sole-gate is for a container or VM without regulated data")
	return func() install.Install {
		request.Target = withDefaults(*target)
		return request
	}
}

func (a *App) showCanary(ctx context.Context, clientName hook.Client) error {
	denial, err := a.installer().TryCanary(ctx, clientName)
	switch {
	case errors.Is(err, install.ErrNoCanary):
		a.printf("%s %v; `hookctl doctor` checks the rest.\n", a.paint(yellow, "Note:"), err)
	case err != nil:
		return fmt.Errorf("the hooks are registered, but %w; run `hookctl doctor`", err)
	default:
		a.printf("\nThe installed bash-block %s the canary `%s`:\n", a.paint(red, "denies"), install.Canary)
		for line := range strings.SplitSeq(denial, "\n") {
			a.printf("  %s\n", utils.Printable(line))
		}
	}
	return nil
}
