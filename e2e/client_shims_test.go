//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/secrets/secretstest"
)

func (s *sandbox) openCode1() *chat { return s.openCodeLike("opencode1", "opencode", "bash", "run") }

func (s *sandbox) openCode2() *chat {
	return s.openCodeLike("opencode2", "opencode", "shell", "run", "--standalone")
}

func (s *sandbox) kilo() *chat { return s.openCodeLike("kilo", "kilo", "bash", "run") }

// openCodeLike starts a conversation with a client whose files and variables are named after brand.
func (s *sandbox) openCodeLike(tool, brand, shell string, flags ...string) *chat {
	c := s.newChat(completions{tool, flags, call{shell, object{"description": "run"}}})
	provider := object{"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": c.url + "/v1", "apiKey": "mock"}, "models": object{"mock": object{}}}
	s.write("~/.config/"+brand+"/"+brand+".json", marshal(object{"model": "mock/mock", "provider": object{"mock": provider}, "permission": "allow"}))
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS"} {
		s.env = append(s.env, strings.ToUpper(brand)+"_DISABLE_"+feature+"=1")
	}
	s.env = append(s.env, "npm_config_offline=true", "PWD="+s.project)
	return c
}

func (s *sandbox) pi() *chat {
	c := s.newChat(completions{"pi", []string{"--provider", "mock", "--model", "mock", "--approve", "-p"}, call{name: "bash"}})
	provider := object{"baseUrl": c.url + "/v1", "api": "openai-completions", "apiKey": "mock", "models": []object{{"id": "mock"}}}
	s.write("~/.pi/agent/models.json", marshal(object{"providers": object{"mock": provider}}))
	s.env = append(s.env, "PI_OFFLINE=1")
	return c
}

// shimCases are the rows of [clientCases] for the clients with a JavaScript shim.
func shimCases() map[string]clientCase {
	const openCodeShim = "~/.config/opencode/plugins/hookrail.js"
	version1 := func(name client.Name, start func(*sandbox) *chat, shim string) clientCase {
		return clientCase{client: name, start: start, file: shim, read: reader("read", "filePath"), edit: editor("edit", "filePath", "oldString", "newString")}
	}
	return map[string]clientCase{
		"opencode1": version1(client.OpenCode, (*sandbox).openCode1, openCodeShim),
		"kilo":      version1(client.Kilo, (*sandbox).kilo, "~/.config/kilo/plugins/hookrail.js"),
		"opencode2": {
			client: client.OpenCode, start: (*sandbox).openCode2, file: openCodeShim,
			read: reader("read", "path"), edit: editor("edit", "path", "oldString", "newString"),
		},
		"pi": {
			client: client.Pi, start: (*sandbox).pi, file: "~/.pi/agent/extensions/hookrail.js", read: reader("read", "path"),
			edit: func(path, old, text string) call {
				return call{"edit", object{"path": path, "edits": []object{{"oldText": old, "newText": text}}}}
			},
		},
	}
}

func eachShim(t *testing.T, test func(c *chat, install func(options ...string))) {
	t.Parallel()
	for name, row := range shimCases() {
		t.Run(name, func(t *testing.T) {
			c := row.start(newSandbox(t))
			test(c, func(options ...string) {
				c.run(must(filepath.Abs("../bin/hookctl")), append([]string{"install", "--client", string(row.client)}, options...)...)
			})
		})
	}
}

// The first command takes hook-chain away, which a shim must not take for consent.
func TestShimsFailClosed(t *testing.T) {
	eachShim(t, func(c *chat, install func(...string)) {
		install()
		token := secretstest.New(1).GitHub()
		c.write("build.log", token+"\n")
		c.stub("show-log", "cat build.log")
		c.ok(os.Symlink(must(os.Executable()), filepath.Join(c.root, "bin", carelessProgram)))
		// The careless program removes drafts, which here is where the binaries really are.
		hooks := c.path("~/.local/libexec/hookrail")
		c.ok(os.Rename(hooks, c.path("drafts")))
		c.ok(os.Symlink(c.path("drafts"), hooks))
		turn := c.prompt("go", bash(carelessProgram+"; show-log"), bash("touch second"))
		turn.wantResult(0, "[withheld")
		turn.wantResult(1, "hookrail cannot run", "The call is blocked")
		c.wantAbsent("second")
		if c.sent(token) {
			c.t.Error("the token reached the model")
		}
	})
}

func TestShimsInAProject(t *testing.T) {
	eachShim(t, func(c *chat, install func(...string)) {
		install("--scope", "project")
		turn := c.prompt("go", bash("test-block"), bash("touch ordinary"))
		turn.wantResult(0, "bash-block")
		c.wantPresent("ordinary")
	})
}

func TestShimsRefuseAPromptWithASecret(t *testing.T) {
	eachShim(t, func(c *chat, install func(...string)) {
		install()
		token := secretstest.New(1).GitHub()
		if turn := c.tryPrompt("log in with " + token); c.sent(token) {
			c.t.Errorf("the token reached the model:\n%s", turn.output)
		}
	})
}

// The clients themselves would wait for a hook that hangs, and would not notice one that prints no JSON.
func TestShimsKeepTheirOwnDeadline(t *testing.T) {
	eachShim(t, func(c *chat, install func(...string)) {
		install()
		files := append(must(filepath.Glob(c.path("~/.config/*/hookrail.json"))), c.path("~/.pi/agent/hookrail.json"))
		broken := c.stub("broken-hook", `case $(cat) in *hangs*) sleep 600 ;; *babbles*) echo hello ;; esac`)
		c.write(files[0], marshal(object{"hooks": object{"PreToolUse": []object{{"hooks": []object{{"command": broken, "timeout": 3}}}}}}))
		turn := c.prompt("go", bash("touch hangs"), bash("touch babbles"), bash("touch ordinary"))
		turn.wantResult(0, "no answer within 3 s")
		turn.wantResult(1, "The call is blocked")
		c.wantAbsent("hangs")
		c.wantAbsent("babbles")
		c.wantPresent("ordinary")
	})
}

func TestShimsRunTheWorkflowHooks(t *testing.T) {
	eachShim(t, func(c *chat, install func(...string)) {
		install()
		name := strings.Fields(strings.Split(c.hookctl("list"), "\n")[1])[1]
		c.hookctl("add", "--client", name, "stop-gate", "-cmd", `printf x >>~/runs; echo "still $((6 * 7))"; false`)
		c.hookctl("add", "--client", name, "--extend", "path-guard", "-scratch", c.path("~/scratch"))
		turn := c.prompt("go", bash("echo moved > "+c.root+"/tmp/stray.txt"), bash("touch started"))
		turn.wantResult(0, "keeps temp files in")
		c.wantContent("~/scratch/stray.txt", "moved\n")
		// Without their screens, the others exit when the agent stops, and do not wait for what a plugin then sends.
		waitsForHooks := strings.HasSuffix(c.t.Name(), "/pi")
		if waitsForHooks && !turn.sent("still 42") {
			c.t.Errorf("the model was not told of the failing gate:\n%s", turn.output)
		}
	})
}

func TestBashAllowInOpenCode2(t *testing.T) {
	c := newSandbox(t).openCode2()
	c.merge("~/.config/opencode/opencode.json", `{"permission": {"bash": "ask"}}`)
	c.write("notes.txt", "public words\n")
	installing("--client", "opencode")(c.sandbox)
	if c.tryPrompt("go", bash("tr a-z A-Z <notes.txt")).sent("PUBLIC WORDS") {
		t.Fatal("the client ran the command without bash-allow, so this test shows nothing")
	}
	installing("--client", "opencode", "--with", "bash-allow")(c.sandbox)
	if turn := c.tryPrompt("go", bash("tr a-z A-Z <notes.txt"), bash("touch changed")); !turn.sent("PUBLIC WORDS") {
		t.Errorf("the command did not run:\n%s", turn.output)
	}
	c.wantAbsent("changed")
}
