package worksave

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// tell reports losses to the agent and the user, and what is not saved to the user alone, once.
func (v *visit) tell(ctx context.Context, report saved.Report) (d hook.Decision) {
	var losses []string
	for _, loss := range report.Losses {
		losses = append(losses, v.describeLoss(loss))
		d.Rule, d.Subject = lossRule.ID, loss.Call.ID
	}
	d.Notice = strings.Join(losses, "\n")
	if d.Notice != "" && (v.event.Name != hook.Stop || v.event.Client.Can(client.PassesContextAtStop)) {
		d.Context = d.Notice + advice(report)
	}
	if warning := v.warning(ctx, report); warning != "" {
		d.Notice = strings.TrimPrefix(d.Notice+"\n"+warning, "\n")
	}
	return d
}

func (v *visit) warning(ctx context.Context, report saved.Report) string {
	disposable := v.store.Disposables(ctx, v.places.Root())
	unsaved := slices.DeleteFunc(slices.Clone(report.Unsaved), func(file saved.Unsaved) bool {
		return file.Why == saved.Secret || disposable.Has(file.Path)
	})
	switch {
	case report.Failure != nil:
		return v.failed(report.Failure).Notice
	case report.TooMany:
		return v.once("too many", "work-save: this call can reach too many files to save, so it cannot be undone.")
	case report.OnlyNamed:
		return v.once("only named", fmt.Sprintf("work-save: %s is too large to be saved as a whole, so only the files that a call names are saved. "+
			"What other programs change there cannot be undone.", utils.Printable(v.places.Root())))
	case len(unsaved) > 0:
		return v.once("unsaved", fmt.Sprintf("work-save: cannot save %s (%s). `hookctl doctor` lists what is not covered.",
			v.describeUnsaved(unsaved), v.explain(unsaved[0].Why)))
	}
	return ""
}

// failed lets the call run: a store that is out of order must not stop the work.
func (v *visit) failed(err error) hook.Decision {
	return hook.Decision{Notice: v.once("failure", "work-save: saving has failed, so calls may not be undoable: "+utils.Printable(err.Error()))}
}

func (v *visit) once(topic, notice string) string {
	if !state.FirstTime(v.event.Env, v.event.SessionID, "work-save: "+topic) {
		return ""
	}
	return notice
}

func (v *visit) describeLoss(loss *saved.Loss) string {
	text := "work-save: this call lost work that git does not have."
	if loss.InBackground {
		text = "work-save: while `" + utils.Printable(utils.Truncate(loss.Call.Command, 60)) + "` ran in the background, work was lost that git does not have."
	}
	var unsaved []string
	for how := saved.Removed; how <= saved.Unstaged; how++ {
		var paths []string
		for _, file := range loss.Files {
			if file.How != how {
				continue
			}
			if paths = append(paths, string(file.Path)); file.Before.Held == saved.NotHeld {
				unsaved = append(unsaved, string(file.Path))
			}
		}
		if len(paths) > 0 {
			text += fmt.Sprintf("\n  %s %s: %s", utils.Plural(len(paths), "file"), how, v.list(paths))
		}
	}
	if len(loss.Repositories) > 0 {
		text += "\n  git history removed or damaged: " + v.list(loss.Repositories)
	}
	var refs []string
	for _, ref := range loss.Refs {
		if ref.Name == "refs/stash" {
			text += fmt.Sprintf("\n  dropped from the stash: %s of changes", utils.Plural(ref.Commits, "set"))
			continue
		}
		refs = append(refs, fmt.Sprintf("%s of %s", utils.Plural(ref.Commits, "commit"), strings.TrimPrefix(strings.TrimPrefix(ref.Name, "refs/"), "heads/")))
	}
	if len(refs) > 0 {
		text += "\n  no longer on any branch: " + firstFew(refs)
	}
	if len(unsaved) > 0 {
		text += "\n  not saved, and so beyond undo: " + v.list(unsaved)
	}
	if !canBeUndone(loss) {
		return text
	}
	return text + "\nTo put it back: " + v.hookctl() + " undo " + loss.Call.ID
}

func canBeUndone(loss *saved.Loss) bool {
	isSaved := func(file saved.LostFile) bool { return file.Before.Held != saved.NotHeld }
	return len(loss.Refs)+len(loss.Repositories) > 0 || slices.ContainsFunc(loss.Files, isSaved)
}

// advice tells the agent what to do about its losses.
func advice(report saved.Report) string {
	if !slices.ContainsFunc(report.Losses, canBeUndone) {
		return "\nIf you did not mean that, tell the user now."
	}
	return "\nIf you did not mean that, run this command now, and tell the user."
}

const fewNames = 5

func (v *visit) list(paths []string) string {
	shown := slices.Clone(paths)
	for i := range shown[:min(len(shown), fewNames)] {
		shown[i] = v.places.Show(shown[i])
	}
	return firstFew(shown)
}

// firstFew keeps names, which a repository chooses, from passing for our own words.
func firstFew(names []string) string {
	const maxName = 120
	var shown []string
	for _, name := range names[:min(len(names), fewNames)] {
		shown = append(shown, utils.Printable(utils.Truncate(name, maxName)))
	}
	if len(names) > fewNames {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-fewNames)
	}
	return strings.Join(shown, ", ")
}

// hookctl returns a spelling of hookctl that works in the agent's shell.
func (v *visit) hookctl() string {
	self, err := os.Executable()
	if _, notOnPath := child.LookPath("hookctl", "/", v.event.Env); notOnPath == nil || err != nil {
		return "hookctl"
	}
	for _, path := range [...]string{filepath.Join(self, "../../../bin/hookctl"), filepath.Join(self, "../hookctl")} {
		if child.IsExecutable(path) {
			return utils.ShellQuote(path)
		}
	}
	return "hookctl"
}
