package hooktest

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Result is what one run of a hook printed and logged.
type Result struct {
	// Decision is read back from the output. Rule, Subject and Grade come from
	// the default audit log, so they are empty under -log.
	hook.Decision

	Status         int
	Stdout, Stderr string
	Logged         audit.Record
}

// Want fails the test unless the hook gave verdict, and under rule if that is not "".
// A block that comes from the hook's own failure only counts as the rule [hook.FailureRule].
func (r Result) Want(t testing.TB, verdict hook.Verdict, rule string) {
	t.Helper()
	if r.Verdict != verdict || r.Rule != rule && (rule != "" || r.Rule == hook.FailureRule) {
		t.Errorf("got %s [%s], want %s [%s]\n%s%s", r.Verdict, r.Rule, verdict, rule, r.Stdout, r.Stderr)
	}
}

// WantText fails the test unless got holds each of the parts.
func WantText(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from %q", part, got)
		}
	}
}

func (r *Result) read() {
	r.Rule, r.Subject = r.Logged.Rule, r.Logged.Subject
	if r.Graded = r.Logged.Grade != nil; r.Graded {
		r.Grade = *r.Logged.Grade
	}
	if r.Status == 2 {
		r.Verdict, r.Reason = hook.Deny, strings.TrimSpace(r.Stderr)
		return
	}
	// A client ignores output that is not JSON.
	top, _ := hook.ParseJSON(r.Stdout)
	specific := top.Field("hookSpecificOutput")
	for _, verdict := range [...]hook.Verdict{hook.Allow, hook.Ask, hook.Deny} {
		if specific.Field("permissionDecision").Text() == verdict.String() {
			r.Verdict, r.Reason = verdict, specific.Field("permissionDecisionReason").Text()
		}
	}
	if top.Field("decision").Text() == "block" {
		r.Verdict, r.Reason = hook.Deny, top.Field("reason").Text()
	}
	r.Notice, r.Context = top.Field("systemMessage").Text(), specific.Field("additionalContext").Text()
	r.UpdatedInput, r.UpdatedOutput = cmp.Or(specific.Field("updatedInput"), specific.Field("tool_input")), specific.Field("updatedToolOutput")
}

func (s *Sandbox) logSize() int64 {
	path, _ := audit.DefaultPath(s.Env)
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

func (s *Sandbox) loggedSince(offset int64) (record audit.Record) {
	path, _ := audit.DefaultPath(s.Env)
	if file, err := os.Open(path); err == nil {
		_, _ = file.Seek(offset, io.SeekStart)
		_ = json.NewDecoder(file).Decode(&record)
		_ = file.Close()
	}
	return record
}

// Records returns all that the default audit log holds.
func (s *Sandbox) Records() (records []audit.Record) {
	s.t.Helper()
	path, _ := audit.DefaultPath(s.Env)
	text, _ := os.ReadFile(path) // there is no log before the first record
	for line := range strings.Lines(string(text)) {
		var record audit.Record
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			s.t.Fatal(err)
		}
		records = append(records, record)
	}
	return records
}
