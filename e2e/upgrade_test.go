//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/pkg/hook"
)

// send hands an event of the session "night" to an installed hook, and returns its answer.
func (s *sandbox) send(name hook.EventName, members string, command ...string) string {
	s.t.Helper()
	s.write(s.root+"/event.json", fmt.Sprintf(`{"hook_event_name":%q,"session_id":"night","cwd":%q,"permission_mode":"auto",%s}`, name, s.project, members))
	command[0] = s.path("~/.local/libexec/hookrail/" + command[0])
	return s.run("sh", append([]string{"-c", `exec "$@" <"$0"`, s.root + "/event.json"}, command...)...)
}

// The stored files are written by the last release itself, which scripts/tool builds from git's history.
func TestUpgradeFromTheLastRelease(t *testing.T) {
	s := newSandbox(t)
	s.merge("~/.claude/settings.json", `{"model":"mine"}`)
	released := must(toolPath("hookctl"))
	s.run(released, "install", "--with", "stop-gate")
	s.hookctl("remove", "session-guide")
	s.run(released, "install", "--client", "codex")
	s.hookctl("add", "bash-block", "-ask", "make deploy", "-instead", "tell the team first")
	s.hookctl("add", "--extend", "path-guard", "-deny", "customer-data/")
	s.hookctl("add", "secret-scan", "-off", "jwt")
	s.hookctl("trust")

	deploy := func(id string) string {
		return s.send(hook.PreToolUse, `"tool_use_id":"`+id+`","tool_name":"Bash","tool_input":{"command":"make deploy"}`,
			"bash-block", "-ask", "make deploy", "-instead", "tell the team first")
	}
	s.hookctl("approve", regexp.MustCompile("`approve (\\w+)`").FindStringSubmatch(deploy("first"))[1])
	failure := `"tool_name":"Bash","tool_use_id":"red","tool_input":{"command":"./test"},"error":"Exit code 1\n` + secretstest.New(1).GitHub() + `"`
	s.send(hook.PostToolUseFailure, failure, "secret-scan")
	log := s.read("~/.local/state/hookrail/audit.jsonl")

	s.install()
	s.hookctl("install", "--client", "codex")

	for _, client := range []string{"claude", "codex"} {
		if list := s.hookctl("list", "--client", client); !strings.Contains(list, "work-save") {
			t.Errorf("%s has no work-save:\n%s", client, list)
		}
	}
	list := s.hookctl("list", "--client", "claude")
	for _, kept := range []string{"-ask 'make deploy' -instead 'tell the team first'", "-deny customer-data/", "-off jwt", "stop-gate"} {
		if !strings.Contains(list, kept) {
			t.Errorf("%s is missing from:\n%s", kept, list)
		}
	}
	if settings := s.read("~/.claude/settings.json"); strings.Contains(settings, "session-guide") || !strings.Contains(settings, `"mine"`) {
		t.Errorf("the user's choices have changed:\n%s", settings)
	}
	if trusted := s.hookctl("trust", "--list"); !strings.Contains(trusted, s.project) {
		t.Errorf("the trust is gone: %s", trusted)
	}
	if now := s.read("~/.local/state/hookrail/audit.jsonl"); !strings.HasPrefix(now, log) || !strings.Contains(s.hookctl("log"), "make deploy") {
		t.Errorf("the log has lost records:\n%s", s.hookctl("log"))
	}
	if answer := deploy("second"); answer != "" {
		t.Errorf("the approval is gone: %s", answer)
	}
	if answer := s.send(hook.UserPromptSubmit, `"prompt":"go on"`, "secret-scan"); !strings.Contains(answer, `"block"`) {
		t.Errorf("the hold is gone: %s", answer)
	}
	if report, _ := s.try(s.path("~/.local/bin/hookctl"), "doctor", "--client", "claude"); strings.Contains(report, "fault") {
		t.Errorf("doctor:\n%s", report)
	}
	s.wantGuarded()

	s.hookctl("uninstall")
	if settings := s.read("~/.claude/settings.json"); strings.Contains(settings, "hookrail") {
		t.Errorf("the uninstall has left:\n%s", settings)
	}
}
