// Package child runs a program under a deadline, and leaves none of it running when it is cut short.
package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// grace is how long a program may clean up before it is killed, and how long a daemon
// that it left behind may keep its output open.
const grace = 500 * time.Millisecond

// ErrNotFound is the error for a program that is not installed.
var ErrNotFound = errors.New("not found; install it, or give its full path")

// Command is a program to run, with no shell in between.
type Command struct {
	Argv   []string
	Dir    string
	Env    utils.Env
	Stdin  io.Reader // nil for no input
	Stdout io.Writer // nil to add it to the output
}

// Interruptible returns a context that ends when the hook is told to stop. A child has a process
// group of its own, so without this it would outlive a hook that the client cancels.
func Interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, sys.StopSignals()...)
}

// LookPath finds a program on env's PATH, or under dir if its name has a slash. It skips
// relative entries of PATH, through which a repository could supply the program.
func LookPath(name, dir string, env utils.Env) (string, error) {
	if strings.Contains(name, "/") {
		path := utils.Abs(dir, name)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	} else {
		for _, entry := range filepath.SplitList(env.Get("PATH")) {
			if path := filepath.Join(entry, name); filepath.IsAbs(entry) && IsExecutable(path) {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("%s: %w", name, ErrNotFound)
}

// IsExecutable reports whether the absolute path is a program that this user may run.
func IsExecutable(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

// Run runs the command and returns the end of its output. When ctx ends first, the error is its cause.
// After any error the program's whole process group is dead.
func (c Command) Run(ctx context.Context) (output string, err error) {
	program, err := LookPath(c.Argv[0], c.Dir, c.Env)
	if err != nil {
		return "", err
	}
	var end tail
	cmd := exec.CommandContext(ctx, program, c.Argv[1:]...)
	cmd.Dir, cmd.Env = c.Dir, append(slices.Clip(c.Env), "PWD="+c.Dir)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, &end
	if c.Stdout == nil {
		cmd.Stdout = &end
	}
	sys.OwnGroup(cmd)
	cmd.Cancel = func() error { return sys.TerminateGroup(cmd.Process) }
	cmd.WaitDelay = grace

	if err = cmd.Run(); err == nil || errors.Is(err, exec.ErrWaitDelay) && ctx.Err() == nil {
		return end.String(), nil
	}
	if cmd.Process != nil {
		_ = sys.KillGroup(cmd.Process)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return end.String(), err
}
