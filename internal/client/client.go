// Package client holds all that hookrail knows about the coding agents that call its hooks.
//
// Each client is one file with one [Adapter], and one line in the list below. Other packages ask what a
// client can do, or read its declarations; they never compare its name. An Adapter is static data,
// so it costs a hook no start-up time.
package client

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

var all = []*Adapter{
	&claude,
	&codex,
	&gemini,
	&openCode,
	&kilo,
	&pi,
	&cursor,
	&grok,
	&copilot,
	&qwen,
	&droid,
}

// guests are the dialects that hookrail understands and is never installed for: they run another client's entries.
var guests = []*Adapter{&vscode, &devin, &unknown}

// Default is the client of a hook without -client, and of hookctl without --client.
const Default = Claude

// Name identifies a client in flags and in stored records.
type Name string

// Adapter declares one client.
type Adapter struct {
	Name      Name
	Title     string // as its makers write it
	Untested  bool   // the real client cannot be driven by the tests
	Abilities Ability

	// Recognize reports whether a call is this client's, whatever -client says: one settings entry
	// can be run by several clients. It is nil for a client whose calls carry no sign.
	Recognize func(payload *Fields, env utils.Env) bool

	// Read fills the event from the payload, and returns the event's name in the client's spelling.
	Read func(event *Event, payload *Fields) string

	// Events lists the events that the client has.
	Events []EventSpelling

	// Tools lists the client's built-in tools.
	Tools []ToolSpec

	// SplitMCP takes the name of an MCP tool apart. ok is false for any other name.
	SplitMCP func(name string) (server, tool string, ok bool)

	// MCPMatcher selects MCP tools in an entry that the client imports, if their names do not start with mcp_.
	MCPMatcher string

	// Encode renders an answer, or returns "" when there is nothing to print.
	Encode func(event *Event, answer Answer) jsontext.JSON

	// Denial reads what a hook printed before a tool, as the client does.
	Denial func(output jsontext.JSON) (reason string, denied bool)

	// UsualResponse returns a response in a tool's shape, for a client that takes new output only in that shape.
	UsualResponse func(tool string) jsontext.JSON

	// ShellCall returns the payload that the client sends before it runs a command in dir.
	ShellCall func(dir, command string) jsontext.JSON

	// AttachmentMarker ends what the user typed, where the client appends mentioned files to a prompt.
	AttachmentMarker string

	// ProjectVariable names the variable that holds the folder in which the client was started.
	ProjectVariable string

	// SessionVariable names the variable that holds the session's id in the agent's commands.
	SessionVariable string

	// AttendedVariable names the variable that is 1 when a person watches the session, and 0 when nobody can answer.
	AttendedVariable string

	// Headless is a NAME=VALUE that says that nobody can answer, in a version that does not set AttendedVariable.
	Headless string

	// StartupVariable names the variable that tells a SessionStart hook of a file whose shell code runs before each command.
	StartupVariable string

	Settings   Settings
	Protected  Protected
	Switches   Switches
	Transcript Transcript
	Doctor     Doctor
}

// Ability is something that a client does and others may not.
type Ability uint32

// The abilities.
const (
	// Asks means that the client puts a hook's question to the user.
	Asks Ability = 1 << iota
	// Approves means that a hook can skip the client's permission prompt.
	Approves
	// PassesContextAtStop means that the agent reads a Stop hook's text even without a block.
	PassesContextAtStop
	// HoldsFailedOutput means that a failed call's output cannot be replaced, only kept back by ending the turn.
	HoldsFailedOutput
	// HidesEditResponse means that the model does not read the file text in an edit's response.
	HidesEditResponse
	// ReadsMentionsLater means that the client reads a prompt's @files after the hooks have seen it.
	ReadsMentionsLater
	// ReplacesOutput means that a hook can change what the model reads of any tool's output.
	ReplacesOutput
	// ReplacesMCPOutput means the same for MCP tools alone.
	ReplacesMCPOutput
	// ReplacesLastOfBatch means that the reason of a block after a batch takes the place of its last output, and the turn goes on.
	ReplacesLastOfBatch
	// BlocksOnCrash means that a call does not run when its hook is missing or crashes, whatever the entry says.
	BlocksOnCrash
	// BlocksOnTimeout means the same for a hook that hangs.
	BlocksOnTimeout
	// IgnoresStartContext means that the agent never reads a SessionStart hook's text.
	IgnoresStartContext
	// SkipsFailedCommands means that no event follows a command that fails.
	SkipsFailedCommands
	// BlocksByStatus means that only exit status 2 is sure to stop a call.
	BlocksByStatus
)

// EventSpelling is an event that a client has. Theirs is "" if the client calls it what we do.
type EventSpelling struct {
	Ours   EventName
	Theirs string
}

// All returns every client, the default one first. The caller must not change it.
func All() []*Adapter { return all }

// Of returns a client's adapter, and the default client's for an unknown name.
func Of(name Name) *Adapter {
	for adapter := range dialects {
		if adapter.Name == name {
			return adapter
		}
	}
	return all[0]
}

// dialects yields the guests, whose signs are the narrower ones, and then the clients.
func dialects(yield func(*Adapter) bool) {
	for _, list := range [...][]*Adapter{guests, all} {
		for _, adapter := range list {
			if !yield(adapter) {
				return
			}
		}
	}
}

// Names returns the name of every client.
func Names() []Name {
	names := make([]Name, len(all))
	for i, adapter := range all {
		names[i] = adapter.Name
	}
	return names
}

// Choices lists the names for a message, as "a, b or c".
func Choices() string {
	var text strings.Builder
	for i, adapter := range all {
		switch i {
		case 0:
		case len(all) - 1:
			text.WriteString(" or ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(string(adapter.Name))
	}
	return text.String()
}

func (n *Name) String() string { return string(*n) }

// Set implements [flag.Value].
func (n *Name) Set(name string) error {
	if !slices.Contains(Names(), Name(name)) {
		return errors.New("use " + Choices())
	}
	*n = Name(name)
	return nil
}

// Can reports whether the client has an ability.
func (n Name) Can(ability Ability) bool { return Of(n).Abilities&ability == ability }

// NameOf returns what the client calls an event.
func (n Name) NameOf(event EventName) string {
	for _, spelling := range Of(n).Events {
		if spelling.Ours == event && spelling.Theirs != "" {
			return spelling.Theirs
		}
	}
	return string(event)
}

// HasEvent reports whether the client ever sends an event.
func (a *Adapter) HasEvent(event EventName) bool {
	for _, spelling := range a.Events {
		if spelling.Ours == event {
			return true
		}
	}
	return false
}

// translate returns our name for an event in the client's own spelling.
func (a *Adapter) translate(theirs string) EventName {
	for _, spelling := range a.Events {
		if spelling.Theirs == theirs && theirs != "" {
			return spelling.Ours
		}
	}
	// Some clients write pre_tool_use.
	for _, spelling := range a.Events {
		if strings.Contains(theirs, "_") && strings.EqualFold(strings.ReplaceAll(theirs, "_", ""), string(spelling.Ours)) {
			return spelling.Ours
		}
	}
	return EventName(theirs)
}
