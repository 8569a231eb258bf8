package worksave_test

import (
	"os"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/hooks/worksave"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestALossIsToldOnceWhereAFailureSendsNoEvent(t *testing.T) {
	command := func(text string) string {
		return `"permission_mode":"off","tool_name":"Execute","tool_input":{"command":"` + text + `"}`
	}
	for next, members := range map[hook.EventName]string{hook.PreToolUse: command("ls"), hook.Stop: `"permission_mode":"off"`} {
		s := hooktest.New(t, worksave.Hook())
		plan := s.WriteFile("notes/plan.md", "three weeks of thinking\n")
		s.Event(hook.PreToolUse, command("./run-tests")).Want(t, hook.Pass, "")
		if err := os.Remove(plan); err != nil {
			t.Fatal(err)
		}
		if result := s.Event(next, members); result.Verdict != hook.Deny || !strings.Contains(result.Reason, "notes/plan.md") {
			t.Errorf("%s got %s", next, result.Stdout)
		}
		s.Event(next, members).Want(t, hook.Pass, "")
	}
}
