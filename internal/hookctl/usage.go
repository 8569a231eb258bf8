package hookctl

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/peterbourgon/ff/v3/ffcli"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/utils"
)

// newFlags returns the flag set of a subcommand.
func newFlags(name string) *flag.FlagSet { return flag.NewFlagSet(name, flag.ContinueOnError) }

// jsonFlag defines --json, which every subcommand that prints a table has.
func jsonFlag(flags *flag.FlagSet) *bool {
	return flags.Bool("json", false, "print JSON instead of text")
}

// usageError is a mistake on the command line. Its message points to the help.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// wantOperands checks the number of a subcommand's operands.
func wantOperands(operands []string, least, most int) error {
	switch {
	case len(operands) < least:
		return usageErrorf("an operand is missing")
	case len(operands) > most:
		return usageErrorf("unexpected operand %q", operands[most])
	}
	return nil
}

func describeError(command *ffcli.Command, err error) string {
	message, badOption := strings.CutPrefix(err.Error(), "error parsing commandline arguments: ")
	switch {
	case strings.HasSuffix(message, settings.ErrSyntax.Error()):
		return message + "; `hookctl doctor` says where"
	case badOption && command.Name == "why" && strings.Contains(message, "not defined"):
		message += "; give the command as one quoted operand"
	case !badOption && !errors.As(err, &usageError{}):
		return message
	case command.Exec == nil:
		return message + "; see `hookctl -h`"
	}
	return fmt.Sprintf("%s; see `hookctl %s -h`", message, command.Name)
}

// optionsFirst lets options stand after operands, which the flag package does not. It leaves alone
// a subcommand whose usage ends in "FLAGS...]", since those flags are a hook's.
func optionsFirst(command *ffcli.Command, args []string) []string {
	if strings.HasSuffix(command.ShortUsage, "FLAGS...]") {
		return args
	}
	var options, operands []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case len(arg) < 2 || arg[0] != '-':
			operands = append(operands, arg)
		case !utils.TakesValue(command.FlagSet.Lookup(strings.TrimLeft(arg, "-"))):
			options = append(options, arg)
		case i+1 == len(args):
			return append(options, arg) // the flag package reports the missing value
		default:
			options = append(options, arg, args[i+1])
			i++
		}
	}
	return append(append(options, "--"), operands...)
}

// helpsWithHook answers `help HOOK` and `add HOOK -h`, since the hooks themselves are not on PATH.
func (a *App) helpsWithHook(args []string) bool {
	isHelp := len(args) == 2 && args[0] == "help"
	isAddHelp := len(args) == 3 && args[0] == "add" && utils.HasField("-h -help --help", args[2])
	if !isHelp && !isAddHelp {
		return false
	}
	entry, err := catalog.Lookup(args[1])
	if err == nil {
		instance, _ := entry.Load([]string{"-h"}, a.Env)
		instance.PrintHelp(a.Stdout)
	}
	return err == nil
}

func (a *App) usage(command *ffcli.Command) string {
	var text strings.Builder
	page := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	line := func(format string, args ...any) { _, _ = fmt.Fprintf(page, format+"\n", args...) }
	line("%s.\n\nUsage: %s", strings.TrimSuffix(command.ShortHelp, "."), command.ShortUsage)
	if command.LongHelp != "" {
		line("\n%s", strings.Trim(command.LongHelp, "\n"))
	}
	if len(command.Subcommands) > 0 {
		for _, group := range a.commandGroups() {
			line("\n%s:", group.heading)
			for _, sub := range group.commands {
				// A heading ends the writer's column, so a fixed width keeps the groups in line.
				line("  %-10s\t%s", sub.Name, sub.ShortHelp)
			}
		}
	}
	heading := "\nOptions:\n"
	command.FlagSet.VisitAll(func(option *flag.Flag) {
		value, help := flag.UnquoteUsage(option)
		if preset := option.DefValue; preset != "" && preset != "false" && preset != "0" && preset != "0s" {
			help += " (default " + preset + ")"
		}
		line("%s  %s %s\t%s", heading, spellOption(option.Name), value, help)
		heading = ""
	})
	_ = page.Flush()
	return text.String()
}

func spellOption(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}
