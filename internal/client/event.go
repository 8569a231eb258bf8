package client

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// EventName says when a hook is called. Other clients' names are translated to Claude Code's.
type EventName string

// The events that hookrail's hooks answer.
const (
	PreToolUse         EventName = "PreToolUse"
	PostToolUse        EventName = "PostToolUse"
	PostToolUseFailure EventName = "PostToolUseFailure"
	PostToolBatch      EventName = "PostToolBatch"
	UserPromptSubmit   EventName = "UserPromptSubmit"
	PreCompact         EventName = "PreCompact"
	SessionStart       EventName = "SessionStart"
	SessionEnd         EventName = "SessionEnd"
	Stop               EventName = "Stop"
	ConfigChange       EventName = "ConfigChange"
	SubagentStart      EventName = "SubagentStart"
	SubagentStop       EventName = "SubagentStop"
)

// Event is one hook input, the same for every client. Fields that the event does not carry are zero.
type Event struct {
	Name           EventName
	Client         Name
	SessionID      string
	AgentID        string // set inside a subagent
	TranscriptPath string
	Cwd            string
	PermissionMode string
	Env            utils.Env // the hook's environment; never log it
	Replayed       bool      // the call is from a transcript, and ran long ago
	LeftAlone      bool      // the hook has -unattended

	Tool           Tool   // PreToolUse, PostToolUse and PostToolUseFailure
	Batch          []Tool // PostToolBatch
	Error          string // PostToolUseFailure
	Prompt         string // UserPromptSubmit
	Source         string // SessionStart and ConfigChange
	FilePath       string // ConfigChange
	StopHookActive bool   // Stop

	// Memo keeps the analysis of the call, so that it is made once. Policies leave it alone.
	Memo any

	startDir string          // where the payload or the transcript says that the client was started
	roots    []jsontext.JSON // the folders of an editor's workspace
}

// Decode reads a hook's input as the client that it is recognised to come from, or else as the named one.
// The event is never nil: after an error it holds what could be read, which picks the failure posture.
func Decode(input string, name Name, env utils.Env) (*Event, error) {
	input = strings.TrimPrefix(input, "\ufeff")
	if strings.TrimSpace(input) == "" {
		return &Event{Client: name, Env: env}, errors.New("the input is empty")
	}
	object, err := jsontext.Parse(input)
	if err != nil {
		return Sniff(input, name, env), fmt.Errorf("bad input: %w", err)
	}
	payload := fieldsOf(object)
	event := readPayload(payload, name, env)
	if err := event.complete(payload); err != nil {
		return event, fmt.Errorf("bad input: %w", err)
	}
	return event, nil
}

// sniffedKeys name the event and the tool, and tell the clients apart.
const sniffedKeys = "hook_event_name tool_name hookEventName toolName workspaceRoot cursor_version timestamp permission_mode cwd " + shimKey

// Sniff returns the names of the event and the tool in input that is cut off or malformed.
func Sniff(input string, name Name, env utils.Env) *Event {
	return readPayload(sniffFields(input, sniffedKeys), name, env)
}

func readPayload(payload *Fields, name Name, env utils.Env) *Event {
	for adapter := range dialects {
		if adapter.Recognize != nil && adapter.Recognize(payload, env) {
			name = adapter.Name
			break
		}
	}
	event := readAs(name, payload, env)
	if isUnknownDialect(event, payload) {
		payload.err = nil // its keys may have other types
		event = readAs(Unknown, payload, env)
	}
	return event
}

func readAs(name Name, payload *Fields, env utils.Env) *Event {
	event, adapter := &Event{Client: name, Env: env}, Of(name)
	event.Name = adapter.translate(adapter.Read(event, payload))
	if event.Cwd == "" && name.Can(BlocksByStatus) { // these clients may send no folder
		event.Cwd = event.ProjectDir()
	}
	if event.Cwd != "" {
		event.Cwd = filepath.Clean(event.Cwd)
	}
	return event
}

// CanReplaceOutput reports whether a hook can change what the model reads of the tool's output.
func (e *Event) CanReplaceOutput() bool {
	return e.Client.Can(ReplacesOutput) || e.Tool.Kind == MCPTool && e.Client.Can(ReplacesMCPOutput)
}

// complete works out what the payload only implies.
func (e *Event) complete(payload *Fields) error {
	if find := Of(e.Client).Transcript.StartDir; find != nil && e.TranscriptPath != "" {
		e.startDir = find(e)
	}
	for i := range e.Batch {
		_ = e.readTool(&e.Batch[i]) // a batch also lists calls that the client rejected as malformed
	}
	switch {
	case payload.err != nil:
		return payload.err
	case e.Name == "":
		return errors.New("hook_event_name is missing")
	case e.Name == PreToolUse || e.Name == PostToolUse || e.Name == PostToolUseFailure:
		return e.readTool(&e.Tool)
	}
	return nil
}

// readStandard is [Adapter.Read] for Claude Code's keys, which most clients have adopted.
func readStandard(e *Event, payload *Fields) string {
	e.SessionID = payload.Text("session_id")
	e.AgentID = payload.Value("agent_id").Text()
	e.TranscriptPath = payload.Text("transcript_path")
	e.Cwd = payload.Text("cwd")
	e.PermissionMode = payload.Text("permission_mode")
	e.Error = payload.Text("error")
	e.Prompt = payload.Text("prompt")
	e.Source = payload.Value("source").Text()
	e.FilePath = payload.Text("file_path")
	e.StopHookActive = payload.IsTrue("stop_hook_active")
	e.Tool = standardTool(payload)
	for _, call := range payload.Value("tool_calls").Members() {
		fields := fieldsOf(call)
		e.Batch = append(e.Batch, standardTool(fields))
		if payload.err == nil {
			payload.err = fields.err
		}
	}
	return payload.Text("hook_event_name")
}

// readCamelCase reads the keys that the clients with that spelling share.
func readCamelCase(e *Event, payload *Fields) {
	e.SessionID, e.TranscriptPath, e.Cwd = payload.Text("sessionId"), payload.Text("transcriptPath"), payload.Text("cwd")
	e.PermissionMode, e.Prompt = payload.Text("permissionMode"), payload.Text("prompt")
	e.Error, e.Source = payload.Value("error").Text(), payload.Value("source").Text()
	e.StopHookActive = payload.IsTrue("stop_hook_active")
	e.Tool = Tool{Name: payload.Text("toolName"), UseID: payload.Value("toolUseId").Text()}
}

// unwrapped returns the object that a string holds as JSON text, and any other value as it is.
func unwrapped(value jsontext.JSON) jsontext.JSON {
	if strings.HasPrefix(string(value), `"{`) {
		if inner, err := jsontext.Parse(value.Text()); err == nil {
			return inner
		}
	}
	return value
}

// withMembers puts further members, given as JSON text, into an object that has some.
func withMembers(object jsontext.JSON, members string) jsontext.JSON {
	return "{" + jsontext.JSON(members) + "," + object[1:]
}

func standardTool(call *Fields) Tool {
	return Tool{
		Name: call.Text("tool_name"), UseID: call.Value("tool_use_id").Text(),
		Input: call.Value("tool_input"), Response: call.Value("tool_response"),
	}
}

// standardCall is a payload with the standard keys, for a tool that takes a "command".
func standardCall(event, tool, dir, command string) jsontext.JSON {
	var payload object
	payload.text("hook_event_name", event)
	payload.text("session_id", TrialSession)
	payload.text("cwd", dir)
	payload.text("tool_name", tool)
	payload.add("tool_input", `{"command":`+jsontext.Quote(command)+`}`)
	return payload.json()
}

// NewToolEvent builds the PreToolUse event for a call, to judge it outside a client.
func NewToolEvent(name string, input jsontext.JSON, cwd string, env utils.Env) (*Event, error) {
	event := &Event{Name: PreToolUse, Client: Default, Cwd: cwd, Env: env, Tool: Tool{Name: name, Input: input}}
	return event, event.readTool(&event.Tool)
}

// NewCommandEvent builds the PreToolUse event for a shell command.
func NewCommandEvent(command, cwd string, env utils.Env) *Event {
	tool := Tool{Name: "Bash", Kind: ShellTool, Input: `{"command":` + jsontext.Quote(command) + `}`, Command: command, Dir: cwd}
	return &Event{Name: PreToolUse, Client: Default, Cwd: cwd, Env: env, Tool: tool}
}

// Typed returns the prompt without the files that the client has appended to it.
func (e *Event) Typed() string {
	marker := Of(e.Client).AttachmentMarker
	if marker == "" {
		return e.Prompt
	}
	typed, _, _ := strings.Cut(e.Prompt, marker)
	return typed
}

// StartupScript returns the file of shell code that the event's client runs before each command, or "".
func StartupScript(e *Event) string { return variable(e.Env, Of(e.Client).StartupVariable) }

// SessionIn returns the id of the session whose agent runs a command with this environment, or "".
func SessionIn(env utils.Env) (id string) {
	for _, adapter := range all {
		id = cmp.Or(id, variable(env, adapter.SessionVariable))
	}
	return id
}
