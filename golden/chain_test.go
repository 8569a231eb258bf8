package golden

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/hookchain"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/hook"
)

// TestChainAgreesWithSeparateHooks sends each row through hook-chain, as a client would. Its answer must
// be the strictest of the recorded verdicts, and its audit records must be those verdicts one by one.
func TestChainAgreesWithSeparateHooks(t *testing.T) {
	world, err := testworld.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	log := t.TempDir() + "/audit.jsonl"
	var args []string
	for _, link := range []string{"bash-block -preset default", "path-guard -preset default", "tool-guard -preset default", "secret-scan", "bash-allow"} {
		args = slices.Concat(args, strings.Fields(link), []string{"-log", log, "--"})
	}
	box := hooktest.NewProgram(t, hookchain.Main, args...)
	for _, r := range readRows(t) {
		event := r.event(t, world)
		box.Env = event.Env
		call := hooktest.Object("hook_event_name", string(event.Name), "cwd", event.Cwd, "tool_name", r.tool)
		answer := box.Raw(strings.TrimSuffix(string(call), "}") + `,"tool_input":` + string(event.Tool.Input) + "}")
		if got := takeVerdicts(t, log); got != r.verdicts || answer.Verdict != strictestOf(r.verdicts) {
			t.Errorf("%s %q\n\tseparate: %s\n\tchained:  %s, answered as %s", r.tool, r.input, r.verdicts, got, answer.Verdict)
		}
	}
}

// takeVerdicts spells an audit log as the golden file would, and empties it.
func takeVerdicts(t *testing.T, log string) string {
	t.Helper()
	text, err := os.ReadFile(log)
	if err == nil {
		err = os.Truncate(log, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	var verdicts []string
	for line := range strings.Lines(string(text)) {
		var record hook.AuditRecord
		switch err := json.Unmarshal([]byte(line), &record); {
		case err != nil:
			t.Fatal(err)
		case record.Verdict == hook.Allow.String():
			verdicts = append(verdicts, record.Hook+" allow")
		case record.Verdict != hook.Pass.String():
			verdicts = append(verdicts, record.Hook+" "+record.Verdict+" "+record.Rule)
		}
	}
	if len(verdicts) == 0 {
		return "pass"
	}
	return strings.Join(verdicts, ", ")
}

func strictestOf(verdicts string) hook.Verdict {
	for _, verdict := range []hook.Verdict{hook.Deny, hook.Ask, hook.Allow} {
		if strings.Contains(verdicts, " "+verdict.String()) {
			return verdict
		}
	}
	return hook.Pass
}
