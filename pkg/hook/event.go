package hook

import (
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Event is one hook input, the same for every client. Fields that the event does not carry are zero.
//
//	Name            which event it is
//	Client          who sent it
//	Cwd             the folder of the call
//	Env             the hook's environment; never log it
//	SessionID, AgentID, TranscriptPath, PermissionMode
//	Tool            PreToolUse, PostToolUse and PostToolUseFailure
//	Batch           PostToolBatch
//	Error           PostToolUseFailure
//	Prompt          UserPromptSubmit
//	Source          SessionStart and ConfigChange
//	FilePath        ConfigChange
//	StopHookActive  Stop
//
// Its method ProjectDir returns the folder that the client was started in, and AddedDirs the further
// folders that the user gave it.
type Event = client.Event

// EventName says when a hook is called. Other clients' names are translated to Claude Code's.
type EventName = client.EventName

// The events that hookrail's hooks answer.
const (
	PreToolUse         = client.PreToolUse
	PostToolUse        = client.PostToolUse
	PostToolUseFailure = client.PostToolUseFailure
	PostToolBatch      = client.PostToolBatch
	UserPromptSubmit   = client.UserPromptSubmit
	PreCompact         = client.PreCompact
	SessionStart       = client.SessionStart
	SessionEnd         = client.SessionEnd
	Stop               = client.Stop
	ConfigChange       = client.ConfigChange
	SubagentStart      = client.SubagentStart
	SubagentStop       = client.SubagentStop
)

// Client names the coding agent that calls a hook. Its method Can says whether it has an [Ability].
type Client = client.Name

// The clients.
const (
	Claude = client.Claude
	Codex  = client.Codex
	Gemini = client.Gemini

	Copilot = client.Copilot
	Cursor  = client.Cursor
	Qwen    = client.Qwen
	Grok    = client.Grok
	Droid   = client.Droid

	OpenCode = client.OpenCode
	Kilo     = client.Kilo
	Pi       = client.Pi
)

// Ability is something that a client does and others may not.
type Ability = client.Ability

// The abilities that matter to a policy's verdict. [Run] delivers every verdict as well as the client allows.
const (
	Asks     = client.Asks     // it puts a hook's question to the user
	Approves = client.Approves // a hook can skip its permission prompt
)

// Decode reads a hook's input. Unknown fields are ignored; a known field of the wrong type is an error.
// The input is taken for the named client's unless it is recognisably another's.
// The event is never nil: after an error it holds what could be read, which picks the failure posture.
func Decode(input string, name Client, env utils.Env) (*Event, error) {
	return client.Decode(input, name, env)
}
