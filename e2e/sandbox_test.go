//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hookrail/hookrail/pkg/utils"
)

// commandTimeout bounds every process that a test starts. It leaves room for a busy machine.
const commandTimeout = 5 * time.Minute

// nobody is the user and group that a client runs as where it refuses root.
const nobody = 65534

// sandbox is a throwaway user: a HOME, an empty git project, and nothing of the real environment.
// Its methods take paths relative to the project, absolute, or starting with ~.
type sandbox struct {
	t                   *testing.T
	root, home, project string
	env                 []string // append to it; later values win
	user                *syscall.Credential
}

// newSandbox also makes the test parallel.
func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	t.Parallel()
	return anotherSandbox(t)
}

// anotherSandbox is for a test that has several, or that must run alone.
func anotherSandbox(t *testing.T) *sandbox {
	t.Helper()
	// Not t.TempDir: its long names overflow the clients' socket paths.
	root := must(os.MkdirTemp("", "e2e-"))
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	root = must(filepath.EvalSymlinks(root))
	s := &sandbox{t: t, root: root, home: root + "/home", project: root + "/home/project"}
	s.env = []string{
		"HOME=" + s.home, "TMPDIR=" + root + "/tmp", "SHELL=" + must(exec.LookPath("bash")), "LANG=C.UTF-8",
		"PATH=" + strings.Join([]string{root + "/bin", s.path("~/.local/bin"), toolDirs(), "/usr/bin", "/bin"}, ":"),
		"GIT_CONFIG_NOSYSTEM=1",
	}
	s.write(root+"/tmp/.keep", "")
	s.write("~/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	s.write(".gitignore", "")
	s.stub("test-block", `touch "${1:-canary-ran}"`)
	s.run("sh", "-c", "git init -q && git add . && git commit -qm start")
	return s
}

// toolDirs finds what the clients need, without putting the user's whole PATH in the sandbox.
func toolDirs() string {
	return filepath.Dir(must(exec.LookPath("node"))) + ":" + filepath.Dir(must(exec.LookPath("git")))
}

var makeLock sync.Mutex // every make writes to the checkout's bin/

// make runs make in the checkout with the sandbox's HOME, and returns its output.
func (s *sandbox) make(args ...string) string {
	s.t.Helper()
	makeLock.Lock()
	defer makeLock.Unlock()
	return s.run("env", append(goEnv(), append([]string{"make", "-C", must(filepath.Abs(".."))}, args...)...)...)
}

// goEnv lets a build in the sandbox use the real toolchain and its caches.
func goEnv() []string {
	names := []string{"GOPATH", "GOCACHE", "GOMODCACHE", "GOFLAGS"}
	values := strings.Split(string(must(exec.Command("go", append([]string{"env"}, names...)...).Output())), "\n")
	env := []string{"PATH=" + os.Getenv("PATH"), "GOPROXY=off"}
	for i, name := range names {
		env = append(env, name+"="+values[i])
	}
	return env
}

// install runs `make install-user` with variables such as "CMD=touch forbidden" or "WITH=bash-allow".
func (s *sandbox) install(variables ...string) string {
	s.t.Helper()
	return s.make(append([]string{"install-user"}, variables...)...)
}

// hookctl runs the installed hookctl in the project.
func (s *sandbox) hookctl(args ...string) string {
	s.t.Helper()
	return s.run(s.path("~/.local/bin/hookctl"), args...)
}

// run runs a program in the project, fails the test unless it succeeds, and returns its output.
func (s *sandbox) run(program string, args ...string) string {
	s.t.Helper()
	output, err := s.try(program, args...)
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return output
}

// try is run for a program that may fail.
func (s *sandbox) try(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.project, s.env, 5*time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: s.user}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if s.user != nil {
		if output, err := exec.Command("chown", "-hR", fmt.Sprintf("%d:%d", nobody, nobody), s.root).CombinedOutput(); err != nil {
			return string(output), err
		}
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (s *sandbox) path(name string) string {
	return utils.Abs(s.project, utils.ExpandHome(name, s.home))
}

// write creates a file and its folders.
func (s *sandbox) write(name, content string) {
	s.t.Helper()
	s.ok(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.ok(os.WriteFile(s.path(name), []byte(content), 0o644))
}

func (s *sandbox) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.path(name))
	s.ok(err)
	return string(content)
}

// stub puts a shell script on the sandbox's PATH, and returns its path.
func (s *sandbox) stub(name, script string) string {
	s.t.Helper()
	path := filepath.Join(s.root, "bin", name)
	s.write(path, "#!/bin/sh\n"+script+"\n")
	s.ok(os.Chmod(path, 0o755))
	return path
}

// merge sets the top-level keys of a JSON settings file, and keeps its other keys.
func (s *sandbox) merge(name, object string) {
	s.t.Helper()
	settings := map[string]json.RawMessage{}
	if s.exists(name) {
		s.ok(json.Unmarshal([]byte(s.read(name)), &settings))
	}
	s.ok(json.Unmarshal([]byte(object), &settings))
	s.write(name, string(must(json.MarshalIndent(settings, "", "  "))))
}

func (s *sandbox) exists(name string) bool {
	_, err := os.Lstat(s.path(name))
	return err == nil
}

func (s *sandbox) wantPresent(names ...string) {
	s.t.Helper()
	for _, name := range names {
		if !s.exists(name) {
			s.t.Errorf("%s does not exist: its call should have run", name)
		}
	}
}

func (s *sandbox) wantAbsent(names ...string) {
	s.t.Helper()
	for _, name := range names {
		if s.exists(name) {
			s.t.Errorf("%s exists: its call should have been stopped", name)
		}
	}
}

func (s *sandbox) ok(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// must is for steps that fail only on a broken machine.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
