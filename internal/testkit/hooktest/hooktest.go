// Package hooktest runs a hook in-process, in a throwaway home, and reads its answer as a client would.
//
//	box := hooktest.New(t, toolguard.Hook(), "-deny", "WebSearch")
//	box.Tool("WebSearch", `{"query":"x"}`).Want(t, hook.Deny, "deny:WebSearch")
package hooktest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Sandbox is a hook with its flags, an empty home and an empty project. Tests may change any field.
type Sandbox struct {
	Hook hook.Hook
	Args []string
	Home string
	Dir  string    // the project, and the cwd of every event
	Env  utils.Env // HOME, CLAUDE_PROJECT_DIR and PATH

	t    testing.TB
	main func(hook.Process) int // runs in place of Hook, if it is set
}

// New returns a sandbox for h with the given flags. The project lies inside the home.
func New(t testing.TB, h hook.Hook, args ...string) *Sandbox {
	t.Helper()
	home := utils.Resolve(t.TempDir())
	dir := filepath.Join(home, "project")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	env := utils.Env{"HOME=" + home, "CLAUDE_PROJECT_DIR=" + dir, "PATH=" + os.Getenv("PATH")}
	return &Sandbox{Hook: h, Args: args, Home: home, Dir: dir, Env: env, t: t}
}

// NewProgram is [New] for a program that answers as a hook does, such as a chain.
func NewProgram(t testing.TB, main func(hook.Process) int, args ...string) *Sandbox {
	t.Helper()
	box := New(t, hook.Hook{Name: "the program"}, args...)
	box.main = main
	return box
}

// With returns the same home and project with other flags.
func (s *Sandbox) With(args ...string) *Sandbox {
	other := *s
	other.Args = args
	return &other
}

// WriteFile creates a file and its folders, and returns its path. name may be relative to the project, or start with ~.
func (s *Sandbox) WriteFile(name, content string) string {
	s.t.Helper()
	path := utils.Abs(s.Dir, utils.ExpandHome(name, s.Home))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		s.t.Fatal(err)
	}
	return path
}

// Bash sends the PreToolUse event for a shell command, which is never executed.
func (s *Sandbox) Bash(command string) Result {
	s.t.Helper()
	return s.Tool("Bash", Object("command", command))
}

// Tool sends the PreToolUse event for a call.
func (s *Sandbox) Tool(name string, input hook.JSON) Result {
	s.t.Helper()
	return s.Event(hook.PreToolUse, toolFields(name, input))
}

// AfterTool sends the PostToolUse event for a call.
func (s *Sandbox) AfterTool(name string, input, response hook.JSON) Result {
	s.t.Helper()
	return s.Event(hook.PostToolUse, toolFields(name, input)+`,"tool_response":`+string(response))
}

func toolFields(name string, input hook.JSON) string {
	return `"tool_name":` + string(hook.Quote(name)) + `,"tool_input":` + string(input)
}

// Event sends an event with the common fields and then fields, which are JSON members such as `"prompt":"hi"`.
func (s *Sandbox) Event(name hook.EventName, fields string) Result {
	s.t.Helper()
	input := string(Object("session_id", "test-session", "cwd", s.Dir, "hook_event_name", string(name)))
	if fields != "" {
		input = strings.TrimSuffix(input, "}") + "," + fields + "}"
	}
	return s.Raw(input)
}

// Raw sends input as it is. The test fails on an exit status with which a client would run the tool unjudged.
func (s *Sandbox) Raw(input string) Result {
	s.t.Helper()
	var stdout, stderr strings.Builder
	logged := s.logSize()
	main := s.Hook.Main
	if s.main != nil {
		main = s.main
	}
	status := main(hook.Process{Args: s.Args, Env: s.Env, Stdin: strings.NewReader(input), Stdout: &stdout, Stderr: &stderr})
	result := Result{Status: status, Stdout: stdout.String(), Stderr: stderr.String(), Logged: s.loggedSince(logged)}
	if status != 0 && status != 2 {
		s.t.Errorf("%s exited with status %d: %s", s.Hook.Name, status, result.Stderr)
	}
	result.read()
	return result
}

// Object builds a JSON object of strings from keys and values in turn.
func Object(pairs ...string) hook.JSON {
	var members []string
	for i := 0; i+1 < len(pairs); i += 2 {
		members = append(members, string(hook.Quote(pairs[i])+":"+hook.Quote(pairs[i+1])))
	}
	return hook.JSON("{" + strings.Join(members, ",") + "}")
}
