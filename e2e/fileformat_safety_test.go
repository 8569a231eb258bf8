//go:build e2e

package e2e

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// fileFormat returns the installed hook, ready to be told that a file was written.
func (s *sandbox) fileFormat(name string, args ...string) *exec.Cmd {
	event := object{"hook_event_name": "PostToolUse", "cwd": s.project, "tool_name": "Write", "tool_input": object{"file_path": s.path(name)}}
	cmd := exec.Command(s.path("~/.local/libexec/hookrail/file-format"), args...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.project, s.env, strings.NewReader(string(must(json.Marshal(event))))
	return cmd
}

func TestRealPrettierDamagesNothing(t *testing.T) {
	s := newSandbox(t)
	s.addFormatters()
	s.install()
	s.write(".prettierrc", "semi: false\noverrides:\n  - files: lib/exact.js\n    options: {singleQuote: true}\n")
	s.write(".prettierignore", "generated/\n")
	for _, test := range []struct{ name, text, want string }{
		{"a.js", `a  = "x";`, "a = \"x\"\n"},
		{"lib/exact.js", `a  = "x";`, "a = 'x'\n"},
		{"generated/a.js", `a  = "x";`, ""},
		{"latin1.js", "var a=\"caf\xe9\"\n", ""},
		{"c.md", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> t\n", ""},
		{"h.yaml", "metadata:\n  name: {{ .Values.name }}\n", ""},
		{"pnpm-lock.yaml", "lockfileVersion: '9.0'\n", ""},
	} {
		s.write(test.name, test.text)
		if output := must(s.fileFormat(test.name, "-preset", "default").CombinedOutput()); len(output) > 0 {
			t.Errorf("%s: %s", test.name, output)
		}
		if test.want == "" {
			test.want = test.text
		}
		s.wantContent(test.name, test.want)
	}
}

func TestAKillDuringGofmtLeavesOneWholeVersion(t *testing.T) {
	s := newSandbox(t)
	s.addFormatters()
	s.install()
	messy, tidy := "package a\n\n"+strings.Repeat("var  _=1\n", 5000), "package a\n\n"+strings.Repeat("var _ = 1\n", 5000)
	s.write("a.go", messy)
	start := time.Now()
	s.ok(s.fileFormat("a.go", "-preset", "default").Run())
	whole := time.Since(start)
	s.wantContent("a.go", tidy)
	const kills = 40
	for i := range kills {
		s.write("a.go", messy)
		hook := s.fileFormat("a.go", "-preset", "default")
		s.ok(hook.Start())
		time.Sleep(whole * time.Duration(i) / (kills - 10))
		_ = hook.Process.Kill()
		_ = hook.Wait()
		if got := s.read("a.go"); got != messy && got != tidy {
			t.Fatalf("kill %d left %d bytes", i, len(got))
		}
	}
}

func TestAFileEmptiedBeforeAKillIsPutBack(t *testing.T) {
	s := newSandbox(t)
	s.install()
	s.write("a.txt", "written")
	if err := s.fileFormat("a.txt", "-cmd", `sh -c ': >"$1"; kill -9 $PPID' sh`).Run(); err == nil {
		t.Fatal("the hook was not killed")
	}
	s.write("b.txt", "other")
	if output := string(must(s.fileFormat("b.txt", "-cmd", "true").Output())); !strings.Contains(output, "a.txt") {
		t.Errorf("the report is %q", output)
	}
	s.wantContent("a.txt", "written")
}
