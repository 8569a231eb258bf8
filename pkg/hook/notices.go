package hook

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/utils"
)

const switchOff = "the user can switch it off with `hookctl trust --ignore`"

// signed names the file in an objection, so that the user can find what stops them.
func (f *ProjectFile) signed(d Decision) Decision {
	policy := Detail{"Project policy", f.Name + " applies here; " + switchOff}
	switch {
	case d.Verdict < Ask:
	case d.Message != nil:
		d.Message.Details = append(slices.Clip(d.Message.Details), policy)
	default:
		d.Reason += "\n" + policy.Label + ": " + policy.Text
	}
	return d
}

// suspect names the policy file in the message about a failure, which it may have caused.
func (in *Instance) suspect() string {
	if in.projects == nil || !in.projects.inUse.Load() {
		return ""
	}
	return ". If the project's " + in.ProjectConfig + " is the cause, " + switchOff
}

// Warnings returns all that the user should know about the flags and the policy file. It may quote the file.
func (in *Instance) Warnings() []string {
	warnings := slices.Clone(in.Notices)
	if f := in.Project; f != nil {
		for _, problem := range f.Problems {
			warnings = append(warnings, problem.Error())
		}
		if f.awaitsTrust() {
			warnings = append(warnings, f.trustNotice())
		}
		if f.Ignored {
			warnings = append(warnings, f.Name+" is switched off; `hookctl trust` turns it on again")
		}
	}
	return warnings
}

func (f *ProjectFile) awaitsTrust() bool { return !f.Trusted && f.Waiting > 0 }

func (f *ProjectFile) trustNotice() string {
	return f.Name + " is new or has changed, so only its deny and ask rules apply. To read and accept its other " +
		utils.Plural(f.Waiting, "line") + ", run `hookctl trust " + utils.ShellQuote(f.Root) + "` in your own terminal"
}

// problemNotice sums up the problems without a word from the file, since some clients show a notice to the model.
func (f *ProjectFile) problemNotice() string {
	for _, problem := range f.Problems {
		if tooOld, ok := errors.AsType[tooOldError](problem.Err); ok {
			return f.Name + ": " + tooOld.Error() + ". Until then, the lines that this version does not know are left out"
		}
	}
	where := f.Name
	if first := f.Problems[0]; first.Line > 0 && first.File == f.Name {
		where += ":" + strconv.Itoa(first.Line)
	}
	return where + " has a fault, so not all of the file applies; `hookctl doctor` says why"
}

// withNotices adds what the conversation has not been told yet. hookctl's trials have no session, and leave nothing behind.
func (in *Instance) withNotices(event *Event, d Decision) Decision {
	if event.SessionID == "" || event.Replayed || event.Name == SessionEnd {
		return d
	}
	notices, occasion := slices.Clip(in.Notices), event.SessionID
	if f := in.Project; f != nil {
		if len(f.Problems) > 0 {
			notices = append(notices, f.problemNotice())
		}
		if f.awaitsTrust() {
			notices = append(notices, f.trustNotice())
		}
		if len(notices) > 0 && len(f.Sources) > 0 {
			occasion += f.Sources[0].Text // a further change is news again
		}
	}
	if len(notices) > 0 {
		news := state.Once(event.Env, occasion, utils.Printable(in.Name+": "+strings.Join(notices, ". ")+"."))
		d.Notice = strings.TrimSpace(d.Notice + "\n" + news)
	}
	return d
}
