package hookctl

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/hookctl/recap"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/store/approval"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (a *App) recapCommand() *ffcli.Command {
	flags := newFlags("recap")
	source, asJSON, format := logFlags(flags), jsonFlag(flags), "text"
	all := flags.Bool("all", false, "tell of every project")
	flags.Func("format", "print in `FORMAT`: text, markdown or json", func(value string) error {
		if format = value; !slices.Contains([]string{"text", "markdown", "json"}, value) {
			return errors.New("use text, markdown or json")
		}
		return nil
	})
	return &ffcli.Command{
		Name:       "recap",
		ShortUsage: "hookctl recap [OPTIONS]",
		ShortHelp:  "Tell what each conversation did, lost and left waiting",
		LongHelp: "Without --since it tells of the last day on which an agent worked in this project, and of every\n" +
			"conversation that still waits for an approval.\n\n  hookctl recap\n  hookctl recap --since 7d --format markdown",
		FlagSet: flags,
		Exec: func(ctx context.Context, operands []string) error {
			if err := wantOperands(operands, 0, 0); err != nil {
				return err
			}
			shown, earlier, err := a.recapOf(ctx, source, *all)
			switch {
			case err != nil:
				return err
			case *asJSON || format == "json":
				return a.printJSON(append([]*recap.Conversation{}, shown...))
			}
			a.printRecap(shown, earlier, format == "markdown")
			return nil
		},
	}
}

// recapOf returns the conversations to tell of, and the number of earlier ones.
func (a *App) recapOf(ctx context.Context, source *logSource, everywhere bool) (shown []*recap.Conversation, earlier int, err error) {
	store, err := a.savedWork()
	if err != nil {
		return nil, 0, err
	}
	report, folders := recap.Report{IsHere: func(string) bool { return true }}, []string{""}
	if !everywhere {
		folders = a.checkouts()
		report.IsHere = func(folder string) bool {
			folder = utils.Resolve(folder)
			return slices.ContainsFunc(folders, func(checkout string) bool { return utils.Within(folder, checkout) })
		}
	}
	var history []*saved.Record
	journalRead := make(chan error, 1)
	go func() {
		var err error
		history, err = store.HistoryOfAll(ctx, folders[0])
		journalRead <- err
	}()
	logErr := a.readLogs(source, a.everyInstance(), report.AddRecord)
	if err := <-journalRead; err != nil {
		a.warnf("some changes may be missing: %v", err)
	}
	questions, err := approval.Open(a.Env)
	if err = errors.Join(logErr, err); err != nil {
		return nil, 0, err
	}
	report.AddHistory(history, *source.since)
	report.AddWaiting(questions.Waiting(""))
	conversations := report.Conversations(time.Now())
	if shown = conversations; source.since.IsZero() {
		shown = recap.Latest(conversations)
	}
	if err := recap.AddWork(ctx, store, history, shown, secrets.ForProject(a.Env, a.Dir, a.Dir).ForStorage().Mask); err != nil {
		a.warnf("some lines are not counted: %v", err)
	}
	return shown, len(conversations) - len(shown), nil
}

// checkouts returns the project's folder, and then its other worktrees. The main checkout is the first.
func (a *App) checkouts() []string {
	places := place.At(a.Env, a.Dir)
	folders := places.Projects()
	if main := git.At(places.Root()).MainCheckout(); main != "" {
		return append([]string{utils.Resolve(main)}, folders...)
	}
	return folders
}

func (a *App) printRecap(conversations []*recap.Conversation, earlier int, asMarkdown bool) {
	if len(conversations) == 0 {
		a.printf("No conversation is recorded here.\n")
	}
	for i, c := range conversations {
		if i > 0 {
			a.printf("\n")
		}
		if asMarkdown {
			a.printf("%s", c.Markdown())
		} else {
			a.printf("%s", c.Text())
		}
	}
	if earlier > 0 {
		a.printf("\nNot shown: %s. `hookctl recap --since 30d` goes further back.\n", utils.Plural(earlier, "earlier conversation"))
	}
}
