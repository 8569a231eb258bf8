package secretscan

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

// TestMain lets the test binary stand in for secret-scan when the exit script calls back.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "-"+failedFlag {
		hook.Run(Hook())
	}
	os.Exit(m.Run())
}

// A clientShell runs the tests' own commands as Claude Code does, in a throwaway project.
type clientShell struct {
	*hooktest.Sandbox
	t                        *testing.T
	program, envFile, output string
}

func eachShell(t *testing.T, test func(t *testing.T, s *clientShell)) {
	for _, program := range []string{"bash", "zsh"} {
		t.Run(program, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil {
				t.Skip(err)
			}
			box := hooktest.New(t, Hook())
			s := &clientShell{Sandbox: box, t: t, program: program, envFile: box.WriteFile("~/env.sh", "")}
			s.output = box.WriteFile("~/it's $odd/tasks/b1.output", "")
			box.Env = append(box.Env, "CLAUDE_ENV_FILE="+s.envFile)
			box.WriteFile("notes", token+"\n")
			s.start()
			test(t, s)
		})
	}
}

func (s *clientShell) start() {
	s.t.Helper()
	if result := s.Event(hook.SessionStart, `"source":"startup"`); result.Stdout != "" {
		s.t.Fatal(result.Stdout)
	}
}

func (s *clientShell) read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func (s *clientShell) run(command string) (output string, status int) {
	s.t.Helper()
	file, err := os.OpenFile(s.output, os.O_WRONLY|os.O_APPEND|os.O_TRUNC, 0)
	if err != nil {
		s.t.Fatal(err)
	}
	defer file.Close()
	cmd := exec.Command(s.program, "-c", "true && "+strings.TrimSpace(s.read(s.envFile))+"\n: && eval "+shellQuote(command)+" && pwd -P >| ~/cwd")
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.Dir, []string{"HOME=" + s.Home, "PATH=" + os.Getenv("PATH")}, file, file
	_ = cmd.Run() // the status tells
	return s.read(s.output), cmd.ProcessState.ExitCode()
}

// Each command must behave as it does without the script, but for the redaction.
func TestAFailingCommandIsRedacted(t *testing.T) {
	eachShell(t, func(t *testing.T, s *clientShell) {
		plain := *s
		plain.envFile = s.WriteFile("~/empty.sh", ":")
		for _, command := range []string{
			"cat notes; exit 3", "cat notes >&2; false", "sh -c 'cat notes; exit 7'", "set -eu; cat notes; false", "set -u; cat notes; : $unset",
			"set -o pipefail -C; cat notes; false | cat", "cat notes; exec >log 2>&1; cat notes; exit 3", "cat notes; { exit 3; } >/dev/null 2>&1",
			"cat notes; cd /; export PATH=/none HOME=/none; exit 3", "cat notes; mkdir gone; cd gone; rmdir ../gone; exit 3",
			"trap 'echo status $?; cat notes' EXIT; exit 3", "trap 'code=$?; cat notes; exit $code' INT 0; false", "trap 'cat notes; exit 5' EXIT",
			"set -e; trap 'cat notes' EXIT; exit 3", "trap 'echo no' EXIT; trap - EXIT; cat notes; false", "trap '' EXIT; cat notes; false",
			"(trap 'echo inner' EXIT; exit 1); cat notes; false", "trap 'echo signal' USR1; kill -USR1 $$; cat notes; false",
			"printf '\\377\\0'; cat notes; false", "[[ -z $BASH_VERSION ]] || set -o posix; cat notes; false",
		} {
			before, wantStatus := plain.run(command)
			want := strings.ReplaceAll(before, token, marker) + "\n[" + redactionNote + "]\n"
			got, status := s.run(command)
			if strings.Contains(command, "$unset") { // the message has a line number
				got, want = got[:min(len(got), len(marker))], marker
			}
			if got != want || status != wantStatus {
				t.Errorf("%s: got status %d and %q, want %d and %q", command, status, got, wantStatus, want)
			}
		}
		if got := s.read(filepath.Join(s.Dir, "log")); got != token+"\n" {
			t.Errorf("the user's file is now %q", got)
		}
		// zsh traces the two commands that turn the trace off.
		if got, status := s.run("set -x; cat notes; exit 3"); status != 3 || strings.Contains(got, token) || strings.Contains(got, "__hookrail_redact") {
			t.Errorf("under set -x: status %d and %q", status, got)
		}
	})
}

func TestTheExitScriptLeavesTheRestAlone(t *testing.T) {
	eachShell(t, func(t *testing.T, s *clientShell) {
		wantRun := func(command, want string, wantStatus int) {
			t.Helper()
			if got, status := s.run(command); got != want || status != wantStatus {
				t.Errorf("%s: got status %d and %q, want %d and %q", command, status, got, wantStatus, want)
			}
		}
		wantRun("cat notes", token+"\n", 0) // PostToolUse redacts it
		wantRun("echo plain; exit 3", "plain\n", 3)
		if s.program == "bash" {
			wantRun("f() { trap 'echo after' RETURN; echo in; }; f", "in\nafter\n", 0)
		}
		piped := exec.Command(s.program, "-c", s.read(s.envFile)+"echo ${__hookrail_fd-no copy}")
		piped.Env = s.Env
		if got, err := piped.Output(); string(got) != "no copy\n" {
			t.Errorf("with a pipe: %q, %v", got, err)
		}
		script, clients := s.read(s.envFile), s.output
		for _, users := range []string{"tasks/notes.txt", "build/b1.output"} {
			s.output = s.WriteFile(users, "")
			wantRun("cat notes; exit 3", token+"\n", 3)
		}
		s.output = clients
		s.WriteFile("~/env.sh", strings.ReplaceAll(script, filepath.Base(os.Args[0]), "missing"))
		wantRun("set -e; echo plain; exit 3", "plain\n", 3)
	})
}

func TestTheExitScriptHasTheInstancesFlags(t *testing.T) {
	eachShell(t, func(t *testing.T, s *clientShell) {
		s.WriteFile("it's $(a) rule.toml", "[[rules]]\nid = 'house'\nregex = 'house-[0-9]{6}'\n")
		s.WriteFile("~/env.sh", "trap 'echo earlier' EXIT\n"+s.read(s.envFile)+"export LATER=kept\n")
		s.Args = []string{"-off", "github-*", "-rules", "it's $(a) rule.toml"}
		s.start()
		if copies := strings.Count(s.read(s.envFile), scriptStart); copies != 1 {
			t.Errorf("the file has %d copies of the script", copies)
		}
		got, _ := s.run("cat notes; cd /; echo house-$((400000 + 81516)) $LATER; false")
		hooktest.WantText(t, got, token, "[REDACTED-SECRET:house] kept\nearlier\n")
		hooktest.WantText(t, s.read(s.Home+"/.local/state/hookrail/audit.jsonl"), `"call":"cat notes; cd /;`, `"rule":"house"`)
	})
}
