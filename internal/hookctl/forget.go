package hookctl

import (
	"cmp"
	"context"
	"math"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (a *App) forgetCommand() *ffcli.Command {
	flags := newFlags("forget")
	resume := flags.Bool("resume", false, "save a forgotten path again from now on")
	return &ffcli.Command{
		Name:       "forget",
		ShortUsage: "hookctl forget [OPTIONS] PATH...",
		ShortHelp:  "Remove a file from work-save's store for good",
		LongHelp:   "It removes every saved version of a file, or of all in a folder, and work-save does not save that path again.\nThe file itself stays.",
		FlagSet:    flags,
		Exec: func(ctx context.Context, operands []string) error {
			store, err := a.savedWork()
			err = cmp.Or(wantOperands(operands, 1, math.MaxInt), err)
			for i := 0; i < len(operands) && err == nil; i++ {
				if *resume {
					err = a.resumeSaving(ctx, store, operands[i])
				} else {
					err = a.forget(ctx, store, operands[i])
				}
			}
			return err
		},
	}
}

func (a *App) forget(ctx context.Context, store *saved.Store, path string) error {
	forgotten, err := store.Forget(ctx, saved.RealPath(a.Dir, path))
	if err != nil {
		return err
	}
	shown := utils.Printable(utils.ShellQuote(path))
	if forgotten.Versions == 0 {
		a.printf("The store holds no version of %s.\n", shown)
	} else {
		a.printf("Removed %s of %s from the store.\n", utils.Plural(forgotten.Versions, "version"), shown)
	}
	if forgotten.IsLeftOut {
		a.printf("It is not saved until you run: hookctl forget --resume %s\n", shown)
	}
	if forgotten.InHistory {
		a.printf("git's history still holds it, and the store keeps git's objects alive. Once it is out of git, run this command again.\n")
	}
	return nil
}

func (a *App) resumeSaving(ctx context.Context, store *saved.Store, path string) error {
	wasForgotten, err := store.Remember(ctx, saved.RealPath(a.Dir, path))
	if wasForgotten {
		a.printf("%s is saved again from the next call on.\n", utils.Printable(path))
	} else if err == nil {
		a.printf("%s was not forgotten.\n", utils.Printable(path))
	}
	return err
}
