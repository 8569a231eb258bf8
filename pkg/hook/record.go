package hook

import (
	"os"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/internal/store/calls"
)

// record writes the audit record, and tells work-save and the -notify command of a stop.
// It runs after the answer, and nothing that goes wrong in it counts.
func (in *Instance) record(event *Event, d Decision, now time.Time) {
	defer in.sendNotification(event, d, now)
	if event.Name == PreToolUse && d.Verdict >= Ask && event.SessionID != client.TrialSession {
		defer calls.NoteStop(event)
	}
	if in.Log == "off" {
		return
	}
	_ = recovered(func() error {
		path, err := audit.DefaultPath(event.Env)
		if in.Log != "" {
			path, err = FlagPath(in.Log, event.Env), nil
		}
		if err != nil || in.Log != "" && isStdout(path) {
			return err
		}
		return audit.Append(path, in.Record(event, d, now))
	})
}

// AuditRecord is one line of the audit log. Its fields are those that docs/formats.md describes.
type AuditRecord = audit.Record

// Record returns what the audit log would hold about a decision: its texts are masked, and cut to size.
func (in *Instance) Record(event *Event, d Decision, now time.Time) AuditRecord {
	record := audit.Record{
		Time: now, Hook: in.Name, Client: string(event.Client), Event: string(event.Name),
		Session: event.SessionID, Cwd: event.Cwd, Tool: event.Tool.Name, Call: event.Tool.Summary(),
		Verdict: d.Verdict.String(), Rule: d.Rule, Subject: d.Subject, CallID: event.Tool.UseID, Code: d.code,
	}
	// Other events' reasons can quote a program's output, and so a file's content.
	isHold := event.Name == PostToolBatch && event.Client.Can(client.HoldsFailedOutput)
	if event.Name == PreToolUse || isHold || d.Rule == FailureRule {
		record.Reason = d.Reason
	}
	if d.Trial != Pass {
		record.Trial = d.Trial.String()
	}
	if d.Graded {
		record.Grade = &d.Grade
	}
	return record.Masked(maskerFor(event, d.Secrets, record.Call, record.Rule, record.Subject, record.Reason).ForStorage())
}

// isStdout reports whether a record would follow the answer, which makes the client ignore both.
func isStdout(path string) bool {
	log, logErr := os.Stat(path)
	stdout, stdoutErr := os.Stdout.Stat()
	return logErr == nil && stdoutErr == nil && os.SameFile(log, stdout)
}
