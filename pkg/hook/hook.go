// Package hook is the wire between a coding agent and a policy: it decodes the event, applies
// flags and a deadline, answers in the client's dialect, and writes the audit record.
//
// A hook is a [Hook] value handed to [Run]. The client runs a tool whenever a hook crashes, hangs
// or prints bad JSON, so Run turns every failure into the answer that fits the hook's [Role]
// and the event. A policy only returns a [Decision] or an error.
package hook

import (
	"context"
	"flag"
	"time"
)

// DefaultTimeout is the deadline of a policy that sets none. The client's timeout must be longer.
const DefaultTimeout = 5 * time.Second

// Role decides what a failure of the hook leads to.
type Role uint8

const (
	// Guard blocks the call when it fails before a tool runs, and otherwise tells the user.
	Guard Role = iota
	// Redactor is a Guard that also withholds a tool's output when it fails after the tool ran.
	Redactor
	// Approver is silent when it fails, which leads to the client's normal prompt.
	Approver
	// Helper tells the user when it fails, and never blocks for that.
	Helper
)

// Hook describes one hook binary.
type Hook struct {
	Name string
	Role Role
	Help string // what it does, with examples; the flags are listed after it

	// Flags defines the hook's own flags, and returns the function that builds the
	// policy once they are parsed.
	Flags func(flags *flag.FlagSet) Build

	// Stops lists the flags that do nothing but add a deny or ask rule, separated by spaces. A project's
	// policy file may give them before it is trusted. A hook that has some may be asked about one call
	// several times, with different flags, and takes -trial.
	Stops string

	// Tries lists the flags that -trial may follow in a hook without Stops.
	Tries string

	// Global lists the flags that act beyond one project, which no project's policy file may give.
	Global string

	// Leaves, if set, reports whether a tool call works on a path for which inProject is false.
	// A project's exceptions do not cover such a call.
	Leaves func(ctx context.Context, event *Event, inProject func(path string) bool) bool
}

// Build checks the parsed flags and returns the policy that they describe.
type Build func() (Policy, error)

// Policy is a configured hook.
type Policy struct {
	// Judge answers one event. It is called for every event and tool that the hook is
	// registered for, and returns the zero Decision for those that are not its business.
	Judge func(ctx context.Context, event *Event) (Decision, error)

	// Rules lists the rules in force, for -list. It may be nil.
	Rules func() []Rule

	// Loaded, if set, is told [Instance.ConfigFiles] before any event.
	Loaded func(configFiles []string)

	// Args, if set, is told the hook's arguments before any event, so that it can have itself called with the same ones.
	Args func(args []string)

	// MoreFiles lists the files of rules that were read although no flag names them.
	MoreFiles []string

	// Timeout replaces DefaultTimeout.
	Timeout time.Duration

	// Standalone, if set, runs instead of reading an event and returns the exit status.
	// It serves a binary that is also a command-line tool. Without it, operands are an error.
	Standalone func(process Process) int
}
