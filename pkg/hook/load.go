package hook

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/peterbourgon/ff/v3"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Instance is a hook with its flags applied.
type Instance struct {
	Hook
	Policy
	Client      Client
	Log         string   // the value of -log: a path, "off", or "" for the default
	ConfigFiles []string // every -config file that was read, and the files of each [FilesFlag]

	// ConfirmMarker lets the agent confirm an ask by itself in bypassPermissions.
	ConfirmMarker bool

	flags                           *flag.FlagSet
	wantHelp, wantVersion, wantList bool
	reading                         string // the -config file whose lines are being applied
}

// Load applies args as [Run] would, without reading an event. hookctl uses it to check
// flags, and to judge calls with the very policy that the installed hook has.
// The instance is never nil, but after an error it has no policy.
func (h Hook) Load(args []string, env utils.Env) (*Instance, error) {
	in := &Instance{Hook: h, Client: client.Default, flags: flag.NewFlagSet(h.Name, flag.ContinueOnError)}
	flags := in.flags
	flags.SetOutput(io.Discard)
	flags.Usage = func() {}
	flags.Var(&in.Client, "client", "speak the dialect of `NAME`: "+client.Choices())
	flags.StringVar(&in.Log, "log", "", "write the audit log to `FILE`, or \"off\" (default $XDG_STATE_HOME/hookrail/audit.jsonl)")
	flags.BoolVar(&in.wantList, "list", false, "print the rules in force")
	flags.BoolVar(&in.wantVersion, "version", false, "print the version")
	flags.Func("config", "read more flags from `FILE`, one per line", func(path string) error { return in.readConfig(path, env) })
	if h.Role == Guard || h.Role == Redactor {
		flags.BoolVar(&in.ConfirmMarker, "confirm-marker", false, "in bypassPermissions, let the agent confirm an ask by running the command again behind "+confirmMarker)
	}
	build := h.Flags(flags)

	// ff is given no file to read: it would drop a file's values for a flag that the command line also has.
	// Instead, -config runs the file's parser at the place where it stands.
	err := ff.Parse(flags, args)
	err = cmp.Or(errors.Unwrap(err), err) // without ff's "error parsing commandline arguments"
	in.wantHelp = errors.Is(err, flag.ErrHelp)
	if in.wantHelp || in.wantVersion {
		return in, flag.ErrHelp
	}
	if err != nil {
		// Parsing has stopped short of a later -list, with which a person checks the flags before it.
		in.wantList = in.wantList || slices.Contains(args, "-list") || slices.Contains(args, "--list")
		return in, err
	}
	in.resolveFiles(env)
	policy, err := build()
	if flags.NArg() > 0 && policy.Standalone == nil {
		return in, fmt.Errorf("unexpected argument %q; quote a value that holds spaces", flags.Arg(0))
	}
	if err == nil {
		in.Policy = policy
	}
	if in.Args != nil {
		in.Args(args)
	}
	if in.Loaded != nil {
		in.Loaded(in.ConfigFiles)
	}
	return in, err
}

// FlagSet returns all of the hook's flags, also after an error of Load.
func (in *Instance) FlagSet() *flag.FlagSet { return in.flags }

// PrintHelp prints what -h does.
func (in *Instance) PrintHelp(out io.Writer) {
	_, _ = fmt.Fprintf(out, "%s\n\nFlags:\n", strings.TrimSpace(in.Help))
	in.flags.SetOutput(out)
	in.flags.PrintDefaults()
}

func (in *Instance) printRules(out io.Writer) {
	if in.Rules == nil {
		return
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, rule := range in.Rules() {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", utils.Printable(rule.ID), rule.Verdict,
			cmp.Or(rule.Preset, "-"), utils.Printable(rule.Reason))
	}
	_ = table.Flush()
}
