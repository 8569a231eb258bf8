package hookctl

import (
	"context"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/setup/install"
)

func (a *App) diffCommand() *ffcli.Command {
	flags := newFlags("diff")
	request := installFlags(flags)
	return &ffcli.Command{
		Name:       "diff",
		ShortUsage: "hookctl diff [OPTIONS]",
		ShortHelp:  "Show what an install would change",
		LongHelp:   "It takes the options of install, and writes nothing.",
		FlagSet:    flags,
		Exec: func(_ context.Context, operands []string) error {
			if err := wantOperands(operands, 0, 0); err != nil {
				return err
			}
			preview := request()
			preview.Acknowledged = preview.Posture.Has(install.SoleGate) // looking commits to nothing
			return a.forEachClient(preview, func(one install.Install) error { return a.carryOut(one, true) })
		},
	}
}
