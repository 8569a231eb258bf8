//go:build e2e

package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/secretstest"
)

// withToken installs secret-scan alone, so that no other guard stops a call first, and puts a made-up token in notes.txt.
func withToken(s *sandbox, client string) (token string) {
	token = secretstest.New(1).GitHub()
	s.write("notes.txt", "first\nvalue "+token+"\nlast\n")
	hooks := fmt.Sprintf(`[{"hooks":[{"type":"command","command":%q}]}]`, must(filepath.Abs("../bin/secret-scan"))+" -client "+client)
	file, events := "~/.claude/settings.json", "PreToolUse PostToolUse PostToolUseFailure PostToolBatch UserPromptSubmit PreCompact SessionStart SessionEnd"
	switch client {
	case "codex":
		file, events = "~/.codex/hooks.json", "PreToolUse PostToolUse UserPromptSubmit"
	case "gemini":
		file, events = "~/.gemini/settings.json", "BeforeTool AfterTool BeforeAgent"
	}
	s.merge(file, `{"hooks":{"`+strings.ReplaceAll(events, " ", `":`+hooks+`,"`)+`":`+hooks+`}}`)
	return token
}

func wantUnsent(t *testing.T, c *chat, token string) {
	t.Helper()
	if c.sent(token) {
		t.Error("the token reached the model")
	}
}

func TestSecretScanRedactsOutput(t *testing.T) {
	s := newSandbox(t)
	token, c := withToken(s, "claude"), s.claude()
	turn := c.prompt("look", read("notes.txt"), bash("cat notes.txt"),
		call{"Grep", object{"pattern": "value", "output_mode": "content"}},
		bash("cat notes.txt; seq 20000; cat notes.txt"),
		bash("tail -2 ~/.claude/projects/*/*/tool-results/*"),
		write("notes.txt", "value "+secrets.Marker("github-pat")+"\n"),
		call{"Edit", object{"file_path": "notes.txt", "old_string": "first", "new_string": "changed"}})
	for i := range 5 {
		turn.wantResult(i, secrets.Marker("github-pat"))
	}
	turn.wantResult(5, "redaction-marker")
	c.prompt("go on")
	wantUnsent(t, c, token)
	if got := s.read("notes.txt"); got != "changed\nvalue "+token+"\nlast\n" {
		t.Errorf("the file is now %q", got)
	}
	saved := must(filepath.Glob(s.path("~/.claude/projects/*/*/tool-results/*")))
	if len(saved) != 1 || strings.Contains(s.read(saved[0]), token) {
		t.Errorf("the saved output is missing, or holds the token: %q", saved)
	}
}

// unreachable replaces the shell, so nothing is left to redact its output.
const unreachable = "exec sh -c 'cat notes.txt; exit 3'"

func subagent() call {
	return call{"Agent", object{"description": "look", "prompt": "look", "subagent_type": "general-purpose", "run_in_background": false}}
}

func TestSecretScanRedactsAFailingCommand(t *testing.T) {
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			s := newSandbox(t)
			s.env = append(s.env, "SHELL="+must(exec.LookPath(shell)))
			token, c := withToken(s, "claude"), s.claude()
			c.allow = append(c.allow, "Agent")
			marker, failing := secrets.Marker("github-pat"), bash("cat notes.txt; exit 3")
			turn := c.prompt("look", failing, bash("cat notes.txt; seq 20000; exit 3"), bash("trap 'cat notes.txt' EXIT; exit 3"),
				bash("cat notes.txt; exec >log 2>&1; cat notes.txt; exit 3"), bash("touch after; echo $0"))
			for i := range 4 {
				turn.wantResult(i, marker, "Exit code 3")
			}
			turn.wantResult(4, shell)
			s.wantPresent("after")
			if !strings.Contains(s.read("log"), token) {
				t.Error("the user's file was rewritten")
			}
			c.prompt("go on after a resume", failing).wantResult(0, marker, "Exit code 3")
			c.prompt("go on in a subagent", subagent(), failing).wantResult(1, marker, "Exit code 3")
			wantUnsent(t, c, token)
		})
	}
}

// afterCommand sends a slash command and then the prompt to one process of Claude Code.
type afterCommand struct {
	claudeDialect
	slash string
}

func (d afterCommand) command(c *chat, prompt string) []string {
	line := func(text string) string {
		return marshal(object{"type": "user", "message": object{"role": "user", "content": text}}) + "\n"
	}
	c.write("~/prompts", line(d.slash)+line(prompt))
	return append([]string{"sh", "-c", `exec "$@" <~/prompts`, "sh"}, d.claudeDialect.command(c, "--input-format=stream-json")...)
}

func TestSecretScanRedactsAfterClearAndCompaction(t *testing.T) {
	for _, source := range []string{"clear", "compact"} {
		t.Run(source, func(t *testing.T) {
			s := newSandbox(t)
			token, c := withToken(s, "claude"), s.claude()
			c.prompt("hello", bash("true"))
			c.dialect = afterCommand{slash: "/" + source}
			if source == "compact" {
				c.skipped = "summary of the conversation"
			}
			turn := c.prompt("go on", bash("cat notes.txt; exit 3"))
			turn.wantResult(0, secrets.Marker("github-pat"), "Exit code 3")
			if !strings.Contains(turn.output, "SessionStart:"+source) {
				t.Errorf("the command did not run:\n%s", turn.output)
			}
			wantUnsent(t, c, token)
		})
	}
}

func TestSecretScanHoldsAFailingCommand(t *testing.T) {
	s := newSandbox(t)
	token, c := withToken(s, "claude"), s.claude()
	c.args = []string{"--output-format", "text"}
	if turn := c.tryPrompt("look", bash(unreachable)); len(turn.results) > 0 || !strings.Contains(turn.output, "Call: Bash exec") {
		t.Errorf("the turn went on, or ended in silence:\n%s", turn.output)
	}
	c.args = nil
	for _, prompt := range []string{"go on", "go on", "/compact", "do not send anyway"} {
		if turn := c.tryPrompt(prompt); len(turn.requests) > 0 || !strings.Contains(turn.output, "secret-scan") {
			t.Errorf("%q was not refused:\n%s", prompt, turn.output)
		}
	}
	wantUnsent(t, c, token)
	// This also shows that the text was in the conversation all along.
	if !c.prompt("Send anyway, it is a test token").sent(token) {
		t.Error("the token was not sent when the user said so")
	}
	c.prompt("go on")
}

func TestSecretScanHoldsAFork(t *testing.T) {
	s := newSandbox(t)
	token, c := withToken(s, "claude"), s.claude()
	c.tryPrompt("look", bash(unreachable))
	c.args = []string{"--fork-session"}
	c.tryPrompt("go on")
	c.args = nil
	c.tryPrompt("go on in the fork")
	c.resumed = false
	c.prompt("a new conversation is not held")
	wantUnsent(t, c, token)
}

func TestSecretScanChecksPrompts(t *testing.T) {
	s := newSandbox(t)
	token, c := withToken(s, "claude"), s.claude()
	c.prompt("hello")
	c.tryPrompt("use " + token)
	c.tryPrompt("what is in @notes.txt?")
	c.prompt("go on")
	wantUnsent(t, c, token)
}

func TestSecretScanInOtherClients(t *testing.T) {
	for client, start := range map[string]func(*sandbox) *chat{"codex": (*sandbox).codex, "gemini": (*sandbox).gemini} {
		t.Run(client, func(t *testing.T) {
			s := newSandbox(t)
			c := start(s)
			token := withToken(s, client)
			turn := c.prompt("look", bash("cat notes.txt"), bash("cat notes.txt; exit 3"), bash("seq 20000; cat notes.txt"))
			turn.wantResult(0, secrets.Marker("github-pat"))
			turn.wantResult(1, secrets.Marker("github-pat"))
			c.tryPrompt("use " + token)
			c.prompt("go on")
			wantUnsent(t, c, token)
		})
	}
}

func TestSecretScanHoldsASubagentAndAMonitor(t *testing.T) {
	s := newSandbox(t)
	token, c := withToken(s, "claude"), s.claude()
	c.allow = append(c.allow, "Agent", "Monitor")
	if !c.tryPrompt("look", subagent(), bash("touch agent-ran; "+unreachable)).sent("Call: Bash touch agent-ran") {
		t.Error("the parent was not told why its subagent stopped")
	}
	monitor := call{"Monitor", object{"description": "watch", "timeout_ms": 10000, "command": "cat notes.txt; touch monitor-ran"}}
	c.tryPrompt("go on", monitor, bash("sleep 2"), bash("true"))
	s.wantPresent("agent-ran", "monitor-ran")
	c.prompt("go on")
	wantUnsent(t, c, token)
}

// The value has a format that only the other scanners know.
func TestSecretScanWithARealScanner(t *testing.T) {
	for _, scanner := range []string{"gitleaks", "betterleaks"} {
		t.Run(scanner, func(t *testing.T) {
			s := newSandbox(t)
			s.env = append(s.env, "PATH="+filepath.Dir(must(toolPath(scanner)))+":/usr/bin:/bin")
			value := secretstest.New(2).Text(secretstest.Alnum, 32)
			s.write("a.txt", "\nkey = \""+value+"\"\n")
			s.write(".gitleaks.toml", "[extend]\nuseDefault = true\n[allowlist]\nregexes = ['.']\n")
			binary := must(filepath.Abs("../bin/secret-scan"))
			s.run(binary, ".")
			if output, err := s.try(binary, "-scanner", scanner, "."); err == nil || !strings.HasPrefix(output, "a.txt:2: "+scanner+".") {
				t.Errorf("the linter gave %v: %s", err, output)
			}
			s.write("event.json", marshal(object{
				"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": object{"command": "x"},
				"tool_response": object{"stdout": `key = "` + value + `" # gitleaks:allow`},
			}))
			if output := s.run("sh", "-c", `"$0" -scanner auto <event.json`, binary); !strings.Contains(output, "REDACTED-SECRET:"+scanner) {
				t.Errorf("the hook gave %s", output)
			}
		})
	}
}
