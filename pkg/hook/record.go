package hook

import (
	"os"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/store/audit"
)

// maxMasked is far more of a call than the log keeps.
const maxMasked = 32 << 10

// record writes the audit record. It runs after the answer, and nothing that goes wrong in it counts.
func (in *Instance) record(event *Event, d Decision, now time.Time) {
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
		record := in.Record(event, d, now)
		record.Call = record.Call[:min(len(record.Call), maxMasked)]
		event.maskKnown(&record.Call, &record.Subject, &record.Reason)
		return audit.Append(path, record)
	})
}

// Record returns what the audit log would be told about a decision.
func (in *Instance) Record(event *Event, d Decision, now time.Time) audit.Record {
	record := audit.Record{
		Time: now, Hook: in.Name, Client: string(event.Client), Event: string(event.Name),
		Session: event.SessionID, Cwd: event.Cwd, Tool: event.Tool.Name, Call: event.Tool.Summary(),
		Verdict: d.Verdict.String(), Rule: d.Rule, Subject: d.Subject,
	}
	for _, secret := range d.Secrets {
		record.Call = strings.ReplaceAll(record.Call, secret, "[masked]")
	}
	// Other events' reasons can quote a program's output, and so a file's content.
	if event.Name == PreToolUse || d.Rule == FailureRule {
		record.Reason = d.Reason
	}
	if d.Graded {
		record.Grade = &d.Grade
	}
	return record
}

// isStdout reports whether a record would follow the answer, which makes the client ignore both.
func isStdout(path string) bool {
	log, logErr := os.Stat(path)
	stdout, stdoutErr := os.Stdout.Stat()
	return logErr == nil && stdoutErr == nil && os.SameFile(log, stdout)
}
