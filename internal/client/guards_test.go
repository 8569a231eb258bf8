package client_test

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/hookrail/hookrail/internal/hooks/bashblock"
	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// These tests follow the clients' declarations through to the guards' verdicts.

func callIn(s *hooktest.Sandbox, event, dir, transcript, tool string, input hook.JSON) hooktest.Result {
	return s.Raw(fmt.Sprintf(`{"hook_event_name":%q,"cwd":%q,"transcript_path":%q,"tool_name":%q,"tool_input":%s}`, event, dir, transcript, tool, input))
}

func command(text string) hook.JSON { return hooktest.Object("command", text) }

func TestCodexWorkdirDoesNotMoveTheProject(t *testing.T) {
	s := hooktest.New(t, pathguard.Hook(), "-client", "codex", "-deny", "config/prod.yml", "-root", ".")
	s.Env = utils.Env{"HOME=" + s.Home}
	s.WriteFile("config/prod.yml", "x")
	transcript := s.WriteFile("~/session.jsonl", fmt.Sprintf(`{"type":"session_meta","payload":{"cwd":%q}}`+"\n", s.Dir))
	callIn(s, "PreToolUse", s.Dir+"/config", transcript, "Bash", command("cat prod.yml")).Want(t, hook.Deny, "")
	callIn(s, "PreToolUse", "/srv/documents", transcript, "Bash", command("touch b")).Want(t, hook.Deny, "")
	callIn(s, "PreToolUse", s.Dir+"/config", transcript, "Bash", command("touch ../b")).Want(t, hook.Pass, "")
}

func TestGeminiIsJudgedByWhatItRuns(t *testing.T) {
	s := hooktest.New(t, bashblock.Hook(), "-cmd", "git push")
	for text, want := range map[string]hook.Verdict{
		"bash -c git push": hook.Deny, "cmd.exe /c git push": hook.Deny, "bash -c -x 'git push'": hook.Deny, "bash -c git status": hook.Pass,
	} {
		callIn(s, "BeforeTool", s.Dir, "", "run_shell_command", command(text)).Want(t, want, "")
	}
	s.Bash("bash -c git push").Want(t, hook.Pass, "") // elsewhere bash runs a bare git
}

func TestGeminiSearchOfIgnoredFiles(t *testing.T) {
	s := hooktest.New(t, pathguard.Hook(), "-preset", "default")
	ok(t, exec.Command("git", "init", "-q", s.Dir).Run())
	s.WriteFile(".gitignore", "prod.env\n")
	s.WriteFile("prod.env", "WORD=value\n")
	callIn(s, "BeforeTool", s.Dir, "", "grep_search", `{"pattern":"WORD"}`).Want(t, hook.Pass, "")
	callIn(s, "BeforeTool", s.Dir, "", "grep_search", `{"pattern":"WORD","no_ignore":true}`).Want(t, hook.Deny, "")
}

func TestDeclaredFilesAndSwitchesAreGuarded(t *testing.T) {
	s := hooktest.New(t, pathguard.Hook(), "-preset", "default")
	s.WriteFile("~/.claude/shell-snapshots/a.sh", "")
	for text, want := range map[string]struct {
		verdict hook.Verdict
		rule    string
	}{
		"CLAUDE_CODE_SIMPLE=1 claude -p hi":          {hook.Deny, "self.commands"},
		"export CODEX_HOME=$(mktemp -d); codex exec": {hook.Deny, "self.commands"},
		"CLAUDE_CODE_SIMPLE=1 make; claude -p hi":    {},
		"echo x >> ~/.claude/shell-snapshots/a.sh":   {hook.Ask, "persistence.shell"},
		"rm ~/.claude/shell-snapshots/a.sh":          {},
		"mkdir -p ~/.claude/shell-snapshots":         {},
		"echo x > shell-snapshots.md":                {},
		"echo {} > ~/.claude/remote-settings.json":   {hook.Deny, "self.settings"},
		"echo {} > ~/.gemini/trustedFolders.json":    {hook.Deny, "self.settings"},
		"echo x > ~/.codex/config.toml":              {hook.Deny, "self.settings"},
	} {
		t.Run(text, func(t *testing.T) { s.Bash(text).Want(t, want.verdict, want.rule) })
	}
}
