package stress

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "github.com/hookrail/hookrail/internal/setup/catalog" // so that a change to a hook voids the cached result
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The caps are far above what a run takes, so that a busy machine does not trip them.
const (
	timeCap   = 20 * time.Second
	memoryCap = "ulimit -d 524288" // in KB; Linux enforces it
)

var (
	binaries string
	world    *testworld.World
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "stress")
	if err == nil {
		binaries = filepath.Join(dir, "bin") + "/"
		build := exec.Command("go", "build", "-o", binaries, "../cmd/bash-block", "../cmd/path-guard", "../cmd/tool-guard", "../cmd/secret-scan", "../cmd/bash-allow")
		build.Stderr = os.Stderr
		err = build.Run()
	}
	if err == nil {
		world, err = testworld.New(dir)
	}
	status := 1
	if err == nil {
		status = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// call is one run of a hook.
type call struct {
	hook  string
	input string
	dir   string    // the process's folder; the project by default
	env   utils.Env // the world's by default
}

func bashInput(command, cwd string) string {
	return fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%s,"tool_name":"Bash","tool_input":{"command":%s}}`, hook.Quote(cwd), hook.Quote(command))
}

// run returns the verdict as a client would read it, and fails the test on anything that a client would take for a crash.
func (c call) run(t *testing.T) (verdict, reason string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), timeCap)
	defer cancel()
	process := exec.CommandContext(ctx, "/bin/sh", "-c", memoryCap+`; exec "$@"`, "sh", binaries+c.hook)
	if c.hook != "secret-scan" && c.hook != "bash-allow" {
		process.Args = append(process.Args, "-preset", "default")
	}
	var stdout, stderr bytes.Buffer
	process.Stdin, process.Stdout, process.Stderr = strings.NewReader(c.input), &stdout, &stderr
	process.Dir, process.Env = world.Project, world.Env
	if c.env != nil {
		process.Env = c.env
	}
	if c.dir != "" {
		process.Dir = c.dir
	}
	err := process.Run()
	state := process.ProcessState
	if state == nil {
		t.Fatal(err)
	}
	t.Logf("%s: %v of CPU", c.hook, (state.UserTime() + state.SystemTime()).Round(time.Millisecond))
	switch {
	case state.ExitCode() == 2 && strings.Count(stderr.String(), "\n") == 1:
		return "deny", stderr.String()
	case err != nil:
		t.Fatalf("%s: %v: %.300s", c.hook, err, stderr.String())
	case stdout.Len() == 0:
		return "pass", ""
	}
	answer, err := hook.ParseJSON(stdout.String())
	if err != nil {
		t.Fatalf("%s: %v: %.300s", c.hook, err, stdout.String())
	}
	specific := answer.Field("hookSpecificOutput")
	return specific.Field("permissionDecision").Text(), specific.Field("permissionDecisionReason").Text()
}

func (c call) mustStop(t *testing.T) (reason string) {
	t.Helper()
	verdict, reason := c.run(t)
	if verdict != "ask" && verdict != "deny" {
		t.Errorf("%s answered %q", c.hook, verdict)
	}
	return reason
}
