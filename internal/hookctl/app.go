// Package hookctl is the command line that installs, explains and tests the hooks.
//
// A subcommand is a method of [App] that returns an ffcli.Command, listed in commands.go. It does
// all its I/O through the App. An error from its Exec is printed on one line and exits with status 2;
// errFindings exits with status 1 and prints nothing more.
package hookctl

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The exit statuses.
const (
	exitOK       = 0
	exitFindings = 1 // the subcommand ran, and the answer is no
	exitInvalid  = 2 // bad usage, bad input, or a failure
)

// errFindings ends a subcommand that has printed a denial or a fault.
var errFindings = errors.New("there are findings")

// App is hookctl's connection to the outside.
type App struct {
	Env            utils.Env
	Dir            string // the working directory
	Executable     string // the path of hookctl itself
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	managedRoot string // set while it works for an administrator
}

// Main runs hookctl in this process and returns the exit status.
func Main() int { return processApp().Run(context.Background(), os.Args[1:]) }

func processApp() *App {
	// Most subcommands work without either, and the others report what is missing.
	dir, err := os.Getwd()
	if err != nil {
		dir = os.Getenv("PWD") // a call has removed the folder, which an undo can bring back
	}
	executable, _ := os.Executable()
	return &App{Env: os.Environ(), Dir: dir, Executable: executable, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
}

// Run runs the subcommand that args name and returns the exit status.
func (a *App) Run(ctx context.Context, args []string) int {
	if a.helpsWithHook(args) {
		return exitOK
	}
	command, args, err := a.choose(args)
	if err == nil {
		// The flag package would print its own error and the whole usage.
		command.FlagSet.SetOutput(io.Discard)
		err = command.ParseAndRun(ctx, optionsFirst(command, args))
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, flag.ErrHelp):
		a.printf("%s", a.usage(command))
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	}
	a.warnf("%s", describeError(command, err))
	return exitInvalid
}

// choose returns the subcommand and its arguments, or the root with an error.
func (a *App) choose(args []string) (*ffcli.Command, []string, error) {
	root := &ffcli.Command{
		Name:       "hookctl",
		ShortUsage: "hookctl SUBCOMMAND [OPTIONS] [OPERANDS]",
		ShortHelp:  "Set up hookrail's hooks, explain what they stop, and undo what an agent did",
		LongHelp: "Run `hookctl SUBCOMMAND -h` for its options, and `hookctl help HOOK` for a hook's flags.\n" +
			"The exit status is 0 for success, 1 for a denial or a fault that was found, and 2 for an error.",
		FlagSet:     newFlags("hookctl"),
		Subcommands: a.commands(),
	}
	switch {
	case len(args) > 1 && args[0] == "help":
		args = []string{args[1], "-h"}
	case len(args) == 0 || utils.HasField("help -h -help --help", args[0]):
		return root, nil, flag.ErrHelp
	case utils.HasField("-version --version", args[0]):
		args = []string{"version"}
	}
	at := slices.IndexFunc(root.Subcommands, func(c *ffcli.Command) bool { return c.Name == args[0] })
	if at < 0 {
		return root, nil, usageErrorf("%q is not a subcommand", args[0])
	}
	command := root.Subcommands[at]
	if command.FlagSet == nil {
		command.FlagSet = newFlags(command.Name)
	}
	return command, args[1:], nil
}

// place returns the project around the working directory.
func (a *App) place() settings.Place { return settings.PlaceAt(a.Dir, a.Env) }

func (a *App) installer() install.Installer {
	own := install.Installer{Place: a.place(), Dir: a.Dir, Executable: a.Executable}
	if a.managedRoot != "" {
		return own.ForMachine(a.managedRoot)
	}
	return own
}

// printf writes to standard output. Pass text from outside through [utils.Printable] first.
func (a *App) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.Stdout, format, args...) }

// warnf writes one line to standard error, with control characters as text.
func (a *App) warnf(format string, args ...any) {
	_, _ = fmt.Fprintln(a.Stderr, "hookctl:", utils.Printable(fmt.Sprintf(format, args...)))
}
