package worksave

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

var (
	unsavedRule = hook.Rule{
		ID: "save.only-copy", Verdict: hook.Ask,
		Reason:  "this destroys the only copy of something that cannot be saved first",
		Instead: "move it aside, or leave it to the user",
	}
	foreignUndoRule = hook.Rule{
		ID: "undo.not-own", Verdict: hook.Ask,
		Reason:  "this undoes a call that this conversation did not make",
		Instead: "give the id of one of your own calls, written out, as `hookctl changes` lists it",
	}
	lossRule = hook.Rule{ID: audit.LossRule, Verdict: hook.Pass, Reason: "a call has lost something that git does not have"}
)

func rules() []hook.Rule { return []hook.Rule{unsavedRule, foreignUndoRule, lossRule} }

// askAboutUnsaved asks if the call deletes or overwrites, by name, a file that could not be saved.
func (v *visit) askAboutUnsaved(ctx context.Context, s scope, report saved.Report) hook.Decision {
	if len(report.Unsaved) == 0 && !report.TooMany {
		return hook.Decision{}
	}
	disposable := v.store.Disposables(ctx, v.places.Root())
	if report.TooMany {
		at := slices.IndexFunc(s.destroyed, func(t facts.Target) bool { return sys.IsFolder(t.Real) && !disposable.Has(t.Real) })
		if at >= 0 {
			return unsavedRule.Decision(hook.Detail{Label: "At stake", Text: fmt.Sprintf("%s, with more files than the %d that are saved at once",
				v.places.Show(s.destroyed[at].Real), v.limits.MaxFiles)})
		}
	}
	byPath := map[string][]facts.Target{}
	for _, target := range s.destroyed {
		byPath[target.Real] = append(byPath[target.Real], target)
	}
	var atStake []saved.Unsaved
	cleaned := v.cleanedBy(ctx, action.Of(ctx, v.event))
	for _, file := range report.Unsaved {
		isAskedAbout := file.Why != saved.Secret && file.Size > 0 // keys are path-guard's business
		isLost := cleaned[file.Path] || isDestroyed(file.Path, byPath)
		if isAskedAbout && isLost && !disposable.Has(file.Path) {
			atStake = append(atStake, file)
		}
	}
	if len(atStake) == 0 {
		return hook.Decision{}
	}
	// Where the client cannot ask, an approval would have to be written to the very disk that this call may clear.
	if !v.event.CanPrompt() && (sys.IsDiskFull(report.Failure) || v.store.IsDiskFull()) {
		return hook.Decision{}
	}
	question := unsavedRule.Decision(hook.Detail{Label: "At stake", Text: v.describeUnsaved(atStake)}, hook.Detail{Label: "Not saved", Text: v.explain(atStake[0].Why)})
	question.Grade, question.Graded = 3, true
	return question
}

func isDestroyed(path string, targets map[string][]facts.Target) bool {
	for above := path; above != "/"; above = filepath.Dir(above) {
		for _, target := range targets[above] {
			if reached, _ := target.Reaches(path, false); reached {
				return true
			}
		}
	}
	return false
}

// describeUnsaved gives the size, and names the largest files.
func (v *visit) describeUnsaved(files []saved.Unsaved) string {
	var total int64
	var paths []string
	slices.SortFunc(files, func(a, b saved.Unsaved) int { return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.Path, b.Path)) })
	for _, file := range files {
		total, paths = total+file.Size, append(paths, file.Path)
	}
	return fmt.Sprintf("%s in %s: %s", utils.Bytes(total), utils.Plural(len(files), "file"), v.list(paths))
}

func (v *visit) explain(why saved.Reason) string {
	switch why {
	case saved.TooLarge:
		return "too large for the store, which holds " + utils.Bytes(v.limits.MaxSize) + " (work-save -max-size)"
	case saved.NoSpace:
		return "the store's disk is too full"
	case saved.NoTime:
		return "there was not enough time, and the next call goes on saving"
	case saved.Unreadable:
		return "no permission to read"
	}
	return "the store cannot be written"
}
