package hookctl

import (
	"context"
	"slices"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/pkg/hook"
)

func (a *App) doctorCommand() *ffcli.Command {
	flags := newFlags("doctor")
	var clientName hook.Client
	flags.Var(&clientName, "client", "check only `CLIENT`: "+client.Choices())
	allowAllClients(flags, &clientName, "that are found")
	asJSON := jsonFlag(flags)
	return &ffcli.Command{
		Name:       "doctor",
		ShortUsage: "hookctl doctor [OPTIONS]",
		ShortHelp:  "Check the set-up, and say how to fix each fault",
		LongHelp: `It checks the settings files, the binaries, their flags, switches such as disableAllHooks, double
registration and the client's version, and hands the canary to the installed bash-block.
For each client on this machine it says whether it is guarded, and what it cannot do.
It changes nothing. The exit status is 1 if there is a fault.`,
		FlagSet: flags,
		Exec: func(ctx context.Context, operands []string) error {
			if err := wantOperands(operands, 0, 0); err != nil {
				return err
			}
			if clientName == allClients {
				clientName = ""
			}
			findings := append(a.installer().Survey(ctx, clientName), a.examineSavedWork(ctx, clientName)...)
			err := a.printFindings(findings, *asJSON)
			if err == nil && slices.ContainsFunc(findings, func(f install.Finding) bool { return f.Status == install.Fault }) {
				return errFindings
			}
			return err
		},
	}
}

func (a *App) printFindings(findings []install.Finding, asJSON bool) error {
	if asJSON {
		return a.printJSON(findings)
	}
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{string(f.Status), string(f.Client), f.Check, f.Detail})
		if f.Fix != "" {
			rows = append(rows, []string{"", "", "", "fix: " + f.Fix})
		}
	}
	return a.printTable(nil, rows)
}
