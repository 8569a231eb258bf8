package hook

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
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
	absence
	Client      Client
	Log         string   // the value of -log: a path, "off", or "" for the default
	ConfigFiles []string // every -config file that was read, and the files of each [FilesFlag]

	// ConfirmMarker lets the agent confirm an ask by itself in bypassPermissions.
	ConfirmMarker bool

	// ProjectConfig is the value of -project-config: where each project keeps its policy file, or "".
	ProjectConfig string
	// Project is the policy file that [Instance.In] found, or nil.
	Project *ProjectFile
	// Notices tell the user of flags that do nothing.
	Notices []string

	flags                           *flag.FlagSet
	wantHelp, wantVersion, wantList bool
	hasTrial                        bool
	args                            []string
	env                             utils.Env
	configs                         [][]setting // what each -config among args stands for
	reading                         string      // the -config file whose lines are being applied
	projects                        *projectCache
}

// Load applies args as [Run] would, without reading an event. hookctl uses it to check
// flags, and to judge calls with the very policy that the installed hook has.
// The instance is never nil, but after an error it has no policy.
func (h Hook) Load(args []string, env utils.Env) (*Instance, error) {
	in, build := h.newInstance(args, env)
	flags := in.flags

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
	if err = in.finish(build, nil); err == nil && in.hasTrial {
		err = in.holdBackTrials(in.settings(), nil)
	}
	if in.ProjectConfig != "" {
		if in.projects = new(projectCache); errors.Is(err, ErrNoRules) {
			in.Judge, err = passAll, nil // the rules are each project's to give
		}
	}
	if err != nil {
		in.Policy = Policy{}
	}
	return in, err
}

// newInstance defines the flags.
func (h Hook) newInstance(args []string, env utils.Env) (*Instance, Build) {
	in := &Instance{Hook: h, Client: client.Default, flags: flag.NewFlagSet(h.Name, flag.ContinueOnError), args: args, env: env}
	flags := in.flags
	flags.SetOutput(io.Discard)
	flags.Usage = func() {}
	flags.Var(&in.Client, "client", "speak the dialect of the client `NAME`, such as codex, where a call does not show it")
	flags.StringVar(&in.Log, "log", "", "write the audit log to `FILE`, or \"off\" (default $XDG_STATE_HOME/hookrail/audit.jsonl)")
	in.defineAbsenceFlags()
	flags.BoolVar(&in.wantList, "list", false, "print the rules in force")
	flags.BoolVar(&in.wantVersion, "version", false, "print the version")
	flags.Func(configFlag, "read more flags from `FILE`, one per line", func(path string) error { return in.readConfig(path, env) })
	if h.Role == Guard || h.Role == Redactor {
		flags.BoolVar(&in.ConfirmMarker, "confirm-marker", false, "in bypassPermissions, let the agent confirm an ask by running the command again behind "+confirmMarker)
	}
	flags.Func(ProjectFlag, "apply the policy that each project keeps at `PATH`, or none with \"off\"", in.setProjectConfig)
	flags.Func(minVersionFlag, "require hookrail `VERSION` or a later one", checkVersion)
	if h.Stops != "" || h.Tries != "" {
		flags.BoolVar(&in.hasTrial, trialFlag, false, "only log what the rule or preset before it would have stopped")
	}
	return in, h.Flags(flags)
}

// finish builds the policy once the flags are set. moreFiles are those that they came from, beside in.ConfigFiles.
func (in *Instance) finish(build Build, moreFiles []string) error {
	in.ConfigFiles = append(in.ConfigFiles, moreFiles...)
	in.resolveFiles(in.env)
	policy, err := build()
	if in.flags.NArg() > 0 && policy.Standalone == nil {
		return fmt.Errorf("unexpected argument %q; quote a value that holds spaces", in.flags.Arg(0))
	}
	if rules := in.ruleFlags(); rules != nil {
		in.Notices = rules.notices
	}
	if err != nil {
		return err
	}
	in.Policy = policy
	if in.Args != nil {
		in.Args(in.args)
	}
	if in.Loaded != nil {
		in.Loaded(in.ConfigFiles)
	}
	return nil
}

// FlagSet returns all of the hook's flags, also after an error of Load.
func (in *Instance) FlagSet() *flag.FlagSet { return in.flags }

// PrintHelp prints what -h does.
func (in *Instance) PrintHelp(out io.Writer) {
	_, _ = fmt.Fprintf(out, "%s\n\nFlags:\n", strings.TrimSpace(in.Help))
	in.flags.SetOutput(out)
	in.flags.PrintDefaults()
}

// printRules prints what -list does: the rules in force in the working directory's project, and any warnings.
func (in *Instance) printRules(out, warnings io.Writer) {
	dir, _ := os.Getwd() // without one there is no project
	in = in.In(&Event{Cwd: dir, Env: in.env})
	for _, warning := range in.Warnings() {
		_, _ = fmt.Fprintln(warnings, in.Name+":", utils.Printable(warning))
	}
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
