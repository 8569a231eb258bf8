package worksave

import (
	"context"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/store/calls"
	"github.com/hookrail/hookrail/pkg/hook"
)

// lossOfFailedCommand catches up in a client that sends no event after a command fails. Such a client
// passes no text to the model before a call or at the end of a turn, so a denial has to carry it.
func (v *visit) lossOfFailedCommand(ctx context.Context) (d hook.Decision, found bool) {
	isOccasion := v.event.Name == hook.PreToolUse || v.event.Name == hook.Stop
	if !isOccasion || !v.event.Client.Can(client.SkipsFailedCommands) {
		return d, false
	}
	ctx, cancel := v.inTime(ctx)
	defer cancel()
	report := v.store.EndUnended(ctx, v.projectFolder(), v.event.SessionID, calls.Key(v.event))
	if len(report.Losses) == 0 {
		return d, false
	}
	d = v.tell(ctx, report)
	d.Verdict, d.Context = hook.Deny, ""
	d.Reason = "This is about your last command, which failed.\n" + d.Notice + advice(report)
	if v.event.Name == hook.PreToolUse {
		d.Reason += "\nThe present call has not run, and you may make it again."
	}
	return d, true
}
