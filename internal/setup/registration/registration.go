// Package registration is the form in which each hook declares how it is installed.
package registration

import "github.com/hookrail/hookrail/internal/client"

// ProjectDir stands in a hook's flags for the folder that the client is started in.
// The installer writes it in each client's own way.
const ProjectDir = "${CLAUDE_PROJECT_DIR}"

// Trigger is one event that a hook is registered for. A client that lacks the event, or every tool of the set, skips it.
type Trigger struct {
	Event client.EventName
	Tools client.Tools
	Only  client.Ability // if set, only a client with this ability has the trigger
}

// Registration says how the installer registers a hook.
type Registration struct {
	Default  bool     // installed always; otherwise through --with
	Args     []string // the flags that it starts with
	Triggers []Trigger

	// FileFlags names the hook's own flags whose value is a file of rules, which path-guard then protects.
	FileFlags []string

	// SoleGate holds the flags that --posture sole-gate adds.
	SoleGate []string

	// Single says that instances do not add up, so further flags belong to the installed one.
	// Of two redactions, for one, the client keeps only the later.
	Single bool

	// TellsIfMissing lets a project's entry tell a teammate that hookrail is not installed. Were every hook
	// to do so, each tool call would print several notices.
	TellsIfMissing bool

	// SendsCalls says that the hook sends what it judges off the machine, so hookctl never tries calls on it.
	SendsCalls bool

	// KeepsRecords says that the hook records each call as if it ran, so hookctl never tries calls on it.
	KeepsRecords bool

	// KeyVariables lists variables of which the hook needs one. NoKey is the warning when none is set.
	KeyVariables []string
	NoKey        string

	// UserScopeCaution is shown when an instance with rules of its own is registered for every project.
	UserScopeCaution string
}
