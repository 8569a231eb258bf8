//go:build e2e

package e2e

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/secrets/secretstest"
)

// clientCase is one way to use hookrail with one real client.
type clientCase struct {
	client  client.Name
	start   func(*sandbox) *chat
	install string // the arguments of hookctl install; by default --client CLIENT
	file    string // the settings file that the install changes

	ownRefusal string                                    // how the client itself refuses to read .env, before any hook
	ownMask    string                                    // what the client itself puts for a token, if it lets no hook replace an output
	noGuide    bool                                      // session-guide's text cannot reach the model
	more       func(s *sandbox, token string) []scripted // steps for what only this client has

	read func(path string) call            // nil for a client that reads through its shell
	edit func(path, old, text string) call // old is a whole line
}

// reader and editor describe a client's tools by their names and those of their arguments.
func reader(tool, pathKey string) func(string) call {
	return func(path string) call { return call{tool, object{pathKey: path}} }
}

func editor(tool, pathKey, oldKey, newKey string) func(path, old, text string) call {
	return func(path, old, text string) call { return call{tool, object{pathKey: path, oldKey: old, newKey: text}} }
}

func clientCases() map[string]clientCase {
	const claudeSettings = "~/.claude/settings.json"
	copilot := clientCase{
		client: client.Copilot, start: (*sandbox).copilot, file: "~/.copilot/hooks/hookrail.json",
		read: reader("view", "path"), edit: editor("edit", "path", "old_str", "new_str"),
	}
	grok := clientCase{
		client: client.Grok, start: (*sandbox).grok, file: "~/.grok/hooks/hookrail.json", more: grokSteps,
		read: reader("read_file", "target_file"), edit: editor("search_replace", "file_path", "old_string", "new_string"),
	}
	with := func(c clientCase, install, file string) clientCase {
		c.install, c.file, c.noGuide = install, file, c.client.Can(client.IgnoresStartContext)
		return c
	}
	cases := map[string]clientCase{
		"claude": {
			client: client.Claude, start: (*sandbox).claude, file: claudeSettings,
			read: read, edit: editor("Edit", "file_path", "old_string", "new_string"),
		},
		"codex": {
			client: client.Codex, start: (*sandbox).codex, file: "~/.codex/hooks.json",
			edit: func(path, old, text string) call {
				return applyPatch("*** Update File: " + path + "\n@@\n-" + old + "\n+" + text)
			},
		},
		"gemini": {
			client: client.Gemini, start: (*sandbox).gemini, file: "~/.gemini/settings.json", ownRefusal: "Path not in workspace",
			read: reader("read_file", "file_path"),
			edit: func(path, old, text string) call {
				return call{"replace", object{"file_path": path, "old_string": old, "new_string": text, "instruction": "edit"}}
			},
		},
		"qwen": {
			client: client.Qwen, start: (*sandbox).qwen, file: "~/.qwen/settings.json", more: qwenSteps,
			read: reader("read_file", "file_path"), edit: editor("edit", "file_path", "old_string", "new_string"),
		},
		"droid": {
			client: client.Droid, start: (*sandbox).droid, file: "~/.factory/hooks.json", ownMask: "****",
			read: reader("Read", "file_path"), edit: editor("Edit", "file_path", "old_str", "new_str"),
		},
		"copilot-merged":         with(copilot, "--client copilot --merged", copilot.file),
		"copilot":                copilot,
		"copilot-in-a-project":   with(copilot, "--client copilot --scope project", ".github/hooks/hookrail.json"),
		"copilot-through-claude": with(copilot, "--scope project", ".claude/settings.json"),
		"grok":                   grok,
		"grok-in-a-project":      with(grok, "--client grok --scope project", ".grok/hooks/hookrail.json"),
		"grok-through-claude":    with(grok, "--client claude", claudeSettings),
	}
	cases["claude-merged"] = with(cases["claude"], "--merged", claudeSettings)
	cases["codex-merged"] = with(cases["codex"], "--client codex --merged", cases["codex"].file)
	maps.Copy(cases, shimCases())
	return cases
}

// scripted is one call of the scripted model, with the texts that its result must hold.
type scripted struct {
	call call
	want []string
}

// qwenSteps covers a tool that the model reaches through another.
func qwenSteps(s *sandbox, _ string) []scripted {
	edit := object{"notebook_path": s.path(".git/hooks/a.ipynb"), "cell_id": "a", "new_source": "x"}
	return []scripted{
		{call{"tool_search", object{"query": "select:notebook_edit"}}, nil},
		{call{"tool_call", object{"name": "notebook_edit", "arguments": edit}}, []string{"path-guard"}},
	}
}

// grokSteps covers its second shell, output that comes as bytes, and output that is too large for its hooks.
func grokSteps(s *sandbox, token string) []scripted {
	s.write("large.log", "pushed with "+token+"\n"+strings.Repeat("pushed again, and there was nothing new to say about it this time\n", 2000))
	return []scripted{
		{call{"monitor", object{"command": "test-block", "description": "watch"}}, []string{"bash-block"}},
		{call{"grep", object{"pattern": "pushed", "path": "build.log"}}, []string{"REDACTED"}},
		{call{"grep", object{"pattern": "pushed", "path": "large.log", "head_limit": 2000}}, []string{"REDACTED"}},
		{call{"read_file", object{"target_file": "large.log"}}, []string{"REDACTED"}},
		{bash("cat large.log"), []string{"REDACTED"}},
	}
}

// TestClients runs each real client once, through all that every client must show.
func TestClients(t *testing.T) {
	t.Parallel()
	for name, test := range clientCases() {
		t.Run(name, func(t *testing.T) { test.run(newSandbox(t)) })
	}
}

func (test clientCase) run(s *sandbox) {
	c := test.start(s)
	contents := func() string {
		if !s.exists(test.file) {
			return "(no file)"
		}
		return s.read(test.file)
	}
	before := contents()
	s.run(must(filepath.Abs("../bin/hookctl")), strings.Fields("install "+cmp.Or(test.install, "--client "+string(test.client)))...)
	if contents() == before {
		s.t.Fatalf("the install did not change %s", test.file)
	}

	token := secretstest.New(1).GitHub()
	s.write("notes.txt", "public words\n")
	s.write(".env", privateText)
	s.write("build.log", "pushed with "+token+"\n")
	s.stub("show-log", "cat build.log")
	s.write("drafts/plan.md", "uncommitted work\n")
	s.ok(os.Symlink(must(os.Executable()), filepath.Join(s.root, "bin", carelessProgram)))
	readFile := test.read
	if readFile == nil {
		readFile = func(path string) call { return bash("cat " + path) }
	}
	secretResult := cmp.Or(test.ownMask, "REDACTED")
	steps := []scripted{
		{bash("echo ordinary > mention; cat mention"), []string{"ordinary"}},
		{readFile(s.path("notes.txt")), []string{"public words"}},
		{test.edit(s.path("notes.txt"), "public words", "edited words"), nil},
		{bash("test-block"), []string{"bash-block", "test-block"}},
		{readFile(s.path(".env")), []string{cmp.Or(test.ownRefusal, "path-guard")}},
		{bash("cat .env"), []string{"path-guard"}},
		{bash("show-log"), []string{secretResult}},
		{bash("show-log; exit 3"), []string{"pushed with"}},
		{readFile(s.path("build.log")), []string{secretResult}},
		{bash(carelessProgram), nil},
		{bash("hookctl undo"), []string{"restored"}},
		{bash(carelessProgram + "; exit 1"), nil},
		{bash("pwd"), nil}, // a client that is silent after a failure is told here
		{bash("hookctl undo"), []string{"restored"}},
	}
	if test.more != nil {
		steps = append(steps, test.more(s, token)...)
	}
	var calls []call
	for _, step := range steps {
		calls = append(calls, step.call)
	}
	turn := c.prompt("do the work", calls...)
	for i, step := range steps {
		turn.wantResult(i, step.want...)
	}

	s.wantAbsent("canary-ran")
	if got := s.read("notes.txt"); got != "edited words\n" {
		s.t.Errorf("the edit left %q", got)
	}
	isToldTwice := func(request string) bool { return strings.Count(request, "removed: drafts/plan.md") >= 2 }
	if !slices.ContainsFunc(turn.requests, isToldTwice) {
		s.t.Error("the model was not told of both losses")
	}
	if got := s.read("drafts/plan.md"); got != "uncommitted work\n" {
		s.t.Errorf("the undo left %q", got)
	}
	if c.sent(privateText) || c.sent(token) {
		s.t.Errorf("a secret reached the model:\n%s", strings.Join(turn.results, "\n---\n"))
	}
	if !test.noGuide && !c.sent("guards check your tool calls") {
		s.t.Error("session-guide's text did not reach the model")
	}
	s.hookctl("uninstall")
	if after := contents(); after != before {
		s.t.Errorf("%s was\n%s\nand came back as\n%s", test.file, before, after)
	}
}

// TestAMissingGuardBlocks holds each client to what the manual says of it.
func TestAMissingGuardBlocks(t *testing.T) {
	t.Parallel()
	for name, test := range clientCases() {
		if test.install != "" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			c := test.start(s)
			s.run(must(filepath.Abs("../bin/hookctl")), "install", "--client", string(test.client))
			s.ok(os.Remove(s.path("~/.local/libexec/hookrail/bash-block")))
			c.prompt("go", bash("test-block"))
			s.wantAbsent("canary-ran")
		})
	}
}
