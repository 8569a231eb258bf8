package hookctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/pkg/utils"
)

func (a *App) undoCommand() *ffcli.Command {
	flags := newFlags("undo")
	var since string
	flags.Func("since", "undo the call `ID` and every later one in its project", func(id string) error {
		if since = id; id == "" {
			return errors.New("give the id of a call")
		}
		return nil
	})
	force := flags.Bool("force", false, "also replace what has changed again since")
	dryRun := flags.Bool("dry-run", false, "show what would be put back, and change nothing")
	asJSON := jsonFlag(flags)
	return &ffcli.Command{
		Name:       "undo",
		ShortUsage: "hookctl undo [OPTIONS] [ID] [PATH...]",
		ShortHelp:  "Put back what a call changed",
		LongHelp: "Without an id it takes the latest call that changed files in this project, and with paths only what lies there.\n" +
			"Run it again to undo the call before that one.\n" +
			"If a file has changed again since, it names the file, changes nothing and exits with status 1.\n" +
			"It saves what it replaces, so an undo can itself be undone, by its id.\n\n" +
			"  hookctl undo\n  hookctl undo 3fa9c2d1 docs/\n  hookctl undo --since 3fa9c2d1 --dry-run",
		FlagSet: flags,
		Exec: func(ctx context.Context, operands []string) error {
			// An unset shell variable must not come to mean the whole of the latest call.
			if slices.Contains(operands, "") {
				return usageErrorf("an empty argument is neither an id nor a path")
			}
			store, err := a.savedWork()
			if err != nil {
				return err
			}
			choice := saved.NewChoice(a.Dir, operands, since)
			choice.Session = client.SessionIn(a.Env)
			records, err := store.Choose(ctx, choice)
			if err != nil {
				return err
			}
			command := "hookctl undo " + records[0].ID
			if choice.Since {
				command = "hookctl undo --since " + records[0].ID
			}
			plan, err := store.Plan(ctx, saved.Undo{Records: records, Paths: choice.Paths, Force: *force, Command: command})
			if err != nil {
				return err
			}
			defer plan.Close()
			result := describePlan(plan, records)
			if !*dryRun && len(plan.Conflicts) == 0 && !plan.Empty() {
				result.ID, err = plan.Apply(ctx)
				result.Done = err == nil
			}
			if err != nil {
				return fmt.Errorf("%w. Only a part was put back; once that is mended, run `%s` again", err, command)
			}
			return a.printUndo(result, records[0], *asJSON)
		},
	}
}

// undoResult is an undo as --json prints it.
type undoResult struct {
	ID        string      `json:"id,omitempty"` // under which the undo itself is recorded
	Done      bool        `json:"done"`
	Calls     []string    `json:"calls"`
	Steps     []undoEntry `json:"steps"`
	Conflicts []undoEntry `json:"conflicts,omitempty"`
	Skipped   []undoEntry `json:"skipped,omitempty"`
	Missing   []undoEntry `json:"missing,omitempty"`
}

type undoEntry struct {
	Path string `json:"path"`
	What string `json:"what"`
}

func describePlan(plan *saved.Plan, records []*saved.Record) undoResult {
	root := string(records[0].Root)
	entries := func(obstacles []saved.Obstacle) (list []undoEntry) {
		for _, obstacle := range obstacles {
			list = append(list, undoEntry{utils.Relative(obstacle.Path, root), obstacle.Why})
		}
		return list
	}
	result := undoResult{Steps: []undoEntry{}, Conflicts: entries(plan.Conflicts), Skipped: entries(plan.Skipped), Missing: entries(plan.Missing)}
	for _, record := range records {
		result.Calls = append(result.Calls, record.ID)
	}
	var changes []saved.Change
	for _, step := range plan.Steps {
		changes = append(changes, step.Change)
	}
	holdsOthers, seen := foldersOf(changes), map[string]bool{}
	isWhole := map[saved.Name]bool{} // the paths that come or go with all in them
	for _, c := range changes {
		isWhole[c.Path] = c.Added() || c.Removed()
		entry := undoEntry{utils.Relative(string(c.Path), root), "restore"}
		isBookkeeping := c.Part != saved.Work && c.Part != saved.GitRef && c.Part != saved.GitIndex
		if c.Removed() && (!isBookkeeping || isWhole[c.GitDir]) {
			entry.What = "remove"
		}
		if isWhole[c.GitDir] {
			entry.Path = utils.Relative(string(c.GitDir), root)
		} else if isBookkeeping {
			top, _, _ := strings.Cut(c.RefName(), "/")
			entry.Path = utils.Relative(string(c.GitDir)+"/"+top, root)
		}
		if isImplied := holdsOthers[string(c.Path)] && c.Part == saved.Work; !isImplied && !seen[entry.Path] {
			seen[entry.Path], result.Steps = true, append(result.Steps, entry)
		}
	}
	for _, path := range plan.StagedPaths() {
		result.Steps = append(result.Steps, undoEntry{path, "restage"})
	}
	return result
}

func (a *App) printUndo(result undoResult, first *saved.Record, asJSON bool) (err error) {
	if len(result.Conflicts)+len(result.Missing) > 0 {
		err = errFindings
	}
	if asJSON {
		return cmp.Or(a.printJSON(result), err)
	}
	if len(result.Conflicts) > 0 {
		a.warnAbout(result.Conflicts)
		a.warnf("nothing was undone. Name only the other paths, or add --force, which saves the newer versions before it replaces them")
		return err
	}
	what := first.ID + " (" + utils.Printable(describeCommand(first.Tool, first.Command, string(first.Root))) + ")"
	if later := len(result.Calls) - 1; later > 0 {
		what += " and " + utils.Plural(later, "later call")
	}
	switch {
	case len(result.Steps) == 0:
		a.printf("There is nothing to put back of %s. To undo another call, give its id from `hookctl changes`.\n", what)
	case result.Done:
		a.printf("Undid %s:\n", what)
	default:
		a.printf("Undoing %s would:\n", what)
	}
	const screenful = 40
	for i, step := range result.Steps {
		if i == screenful && result.Done {
			a.printf("  and %d more\n", len(result.Steps)-i)
			break
		}
		verb := step.What
		if result.Done {
			verb += "d"
		}
		a.printf("  %-8s  %s\n", verb, utils.Printable(step.Path))
	}
	for _, skipped := range result.Skipped {
		a.printf("  %-8s  %s, which %s\n", "skipped", utils.Printable(skipped.Path), skipped.What)
	}
	a.warnAbout(result.Missing)
	if result.ID != "" {
		a.printf("To take this back: hookctl undo %s\n", result.ID)
	}
	return err
}

func (a *App) warnAbout(obstacles []undoEntry) {
	for _, obstacle := range obstacles {
		a.warnf("%s %s", obstacle.Path, obstacle.What)
	}
}
