package hookctl

import (
	"flag"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/pkg/utils"
)

func dryRunFlag(flags *flag.FlagSet) *bool {
	return flags.Bool("dry-run", false, "show what would change, and change nothing")
}

// carryOut applies a request, or only shows it.
func (a *App) carryOut(request install.Request, dryRun bool) error {
	run, verbs := a.installer().Apply, [...]string{"Installed", "Deleted"}
	if dryRun {
		run, verbs = a.installer().Plan, [...]string{"Would install", "Would delete"}
	}
	plan, err := run(request)
	if err != nil {
		return err
	}
	var copied []string
	for _, c := range plan.Copies {
		copied = append(copied, c.To)
	}
	deleted := slices.Clone(plan.Deletes)
	for _, shim := range plan.Shims {
		if shim.Text == "" {
			deleted = append(deleted, shim.Path)
		} else {
			copied = append(copied, shim.Path)
		}
	}
	a.printPaths(verbs[0], copied)
	for _, edit := range plan.Edits {
		if dryRun {
			a.printDiff(edit)
		} else {
			a.printEdit(edit)
		}
	}
	a.printPaths(verbs[1], deleted)
	if plan.Empty() {
		a.printf("Nothing to change.\n")
	}
	for _, note := range plan.Notes {
		a.printf("%s %s\n", a.paint(yellow, "Note:"), utils.Printable(note))
	}
	return nil
}

// printPaths prints one line for each run of files in one folder.
func (a *App) printPaths(verb string, paths []string) {
	for len(paths) > 0 {
		dir := filepath.Dir(paths[0])
		var names []string
		for ; len(paths) > 0 && filepath.Dir(paths[0]) == dir; paths = paths[1:] {
			names = append(names, filepath.Base(paths[0]))
		}
		a.printf("%s in %s\n", verb, utils.Printable(dir+": "+strings.Join(names, ", ")))
	}
}

func (a *App) printEdit(edit *install.Edit) {
	a.printf("Changed %s\n", utils.Printable(edit.Old.Path))
	for _, change := range edit.Changes {
		a.printf("  %s\n", utils.Printable(change))
	}
	if edit.Backup != "" {
		a.printf("  backup: %s\n", utils.Printable(edit.Backup))
	}
}

func (a *App) printDiff(edit *install.Edit) {
	for line := range strings.Lines(unified(edit.Old.Path, edit.Old.Path, edit.Old.Text, edit.New)) {
		colour := plain
		switch line[0] {
		case '+':
			colour = green
		case '-':
			colour = red
		}
		// The lines around a change may be the user's "env".
		line = secrets.Mask(strings.TrimRight(line, "\r\n"))
		a.printf("%s\n", a.paint(colour, strings.ReplaceAll(line, "\t", "    ")))
	}
}
