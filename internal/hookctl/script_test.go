package hookctl

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hookrail/hookrail/internal/hookchain"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// TestMain puts hookctl and every hook on the scripts' PATH, side by side as `go install` would.
func TestMain(m *testing.M) {
	programs := map[string]func(){"hookctl": scriptMain, "hook-chain": hookchain.Run}
	for _, entry := range catalog.All() {
		programs[entry.Name] = func() { hook.Run(entry.Hook) }
	}
	testscript.Main(m, programs)
}

func scriptMain() {
	app := processApp()
	if release := app.Env.Get("RELEASE"); release != "" {
		app.Executable = filepath.Join(release, "hookctl")
	}
	os.Exit(app.Run(context.Background(), os.Args[1:]))
}

// writeRelease fills $RELEASE, which install copies from, with small stand-ins for this large test binary.
func writeRelease(env *testscript.Env) error {
	release := filepath.Join(env.WorkDir, ".release")
	env.Setenv("RELEASE", release)
	err := os.Mkdir(release, 0o700)
	for _, name := range append(catalog.Binaries(), "hookctl") {
		program, missing := exec.LookPath(name)
		script := "#!/bin/sh\nexec " + utils.ShellQuote(program) + ` "$@"` + "\n"
		err = errors.Join(err, missing, os.WriteFile(filepath.Join(release, name), []byte(script), 0o700))
	}
	return err
}

// TestScripts runs testdata/script/*.txtar. Each starts in $WORK, with an empty $HOME at $WORK/home.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			return errors.Join(os.MkdirAll(home, 0o700), writeRelease(env))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": statusCommand},
	})
}

// statusCommand is "status N PROGRAM ARGS...": exec, which must end with exit status N.
func statusCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARGS...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
