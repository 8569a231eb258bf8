package hook

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/secrets"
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
	Stop               EventName = "Stop"
	ConfigChange       EventName = "ConfigChange"
)

// Event is one hook input. Fields that the event does not carry are zero.
type Event struct {
	Name           EventName
	Client         Client
	SessionID      string
	AgentID        string // set inside a subagent
	TranscriptPath string
	Cwd            string
	PermissionMode string
	Env            utils.Env // the hook's environment; never log it
	Replayed       bool      // the call is from a transcript, and ran long ago

	Tool           Tool   // PreToolUse, PostToolUse and PostToolUseFailure
	Batch          []Tool // PostToolBatch
	Error          string // PostToolUseFailure
	Prompt         string // UserPromptSubmit
	Source         string // SessionStart and ConfigChange
	FilePath       string // ConfigChange
	StopHookActive bool   // Stop
}

// ProjectDir returns the folder that the client was started in, or else Cwd.
func (e *Event) ProjectDir() string {
	if dir := cmp.Or(e.Env.Get("CLAUDE_PROJECT_DIR"), e.Env.Get("GEMINI_PROJECT_DIR")); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return e.Cwd
}

// Masker returns a scanner that also knows the secrets in the environment and in the project's .env files.
func (e *Event) Masker() secrets.Scanner {
	project := e.ProjectDir()
	return secrets.Scanner{Known: secrets.Around(e.Env, cmp.Or(utils.RepoRoot(project), project), cmp.Or(e.Cwd, project))}
}

// Decode reads a hook's input. Unknown fields are ignored; a known field of the wrong type is an error.
// The event is never nil: after an error it holds what could be read, which picks the failure posture.
func Decode(input string, client Client, env utils.Env) (*Event, error) {
	event := &Event{Client: client, Env: env}
	input = strings.TrimPrefix(input, "\ufeff")
	if strings.TrimSpace(input) == "" {
		return event, errors.New("the input is empty")
	}
	object, err := ParseJSON(input)
	if err != nil {
		event.sniff(input)
		return event, fmt.Errorf("bad input: %w", err)
	}
	if err := event.read(object); err != nil {
		return event, fmt.Errorf("bad input: %w", err)
	}
	return event, nil
}

func (e *Event) read(object JSON) error {
	var name string
	var batch JSON
	var types typeCheck
	for key, value := range object.Members() {
		switch key {
		case "hook_event_name":
			name = types.text(key, value)
		case "session_id":
			e.SessionID = types.text(key, value)
		case "agent_id":
			e.AgentID = value.Text()
		case "transcript_path":
			e.TranscriptPath = types.text(key, value)
		case "cwd":
			e.Cwd = types.text(key, value)
		case "permission_mode":
			e.PermissionMode = types.text(key, value)
		case "error":
			e.Error = types.text(key, value)
		case "prompt":
			e.Prompt = types.text(key, value)
		case "source":
			e.Source = value.Text()
		case "file_path":
			e.FilePath = types.text(key, value)
		case "stop_hook_active":
			e.StopHookActive = value == "true"
		case "tool_calls":
			batch = value
		default:
			e.Tool.setField(key, value, &types)
		}
	}
	e.setName(name)
	if e.Client == Gemini {
		e.Prompt = geminiPrompt(e.Prompt)
	}
	if e.Cwd != "" {
		e.Cwd = filepath.Clean(e.Cwd)
	}
	for _, call := range batch.Members() {
		var tool Tool
		for key, value := range call.Members() {
			tool.setField(key, value, &types)
		}
		// A batch also lists calls that the client rejected as malformed.
		_ = e.readTool(&tool)
		e.Batch = append(e.Batch, tool)
	}
	switch {
	case types.err != nil:
		return types.err
	case e.Name == "":
		return errors.New("hook_event_name is missing")
	case e.Name == PreToolUse || e.Name == PostToolUse || e.Name == PostToolUseFailure:
		return e.readTool(&e.Tool)
	}
	return nil
}

// sniff finds the names of the event and the tool in input that is not valid JSON.
func (e *Event) sniff(input string) {
	valueOf := func(key string) string {
		_, rest, _ := strings.Cut(input, `"`+key+`"`)
		_, rest, _ = strings.Cut(rest, `"`)
		if value, _, closed := strings.Cut(rest, `"`); closed {
			return value
		}
		return ""
	}
	e.setName(valueOf("hook_event_name"))
	e.Tool.Name = valueOf("tool_name")
}

// typeCheck remembers the first field that had the wrong type.
type typeCheck struct{ err error }

func (c *typeCheck) text(key string, value JSON) string {
	if !value.IsString() && value != "null" && c.err == nil {
		c.err = fmt.Errorf("%s is not a string", key)
	}
	return value.Text()
}
