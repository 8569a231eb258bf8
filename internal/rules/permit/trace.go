package permit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/hook"
)

// The kinds that are inferred from a tool.
const (
	FileRead       = "file.read"
	FileWrite      = "file.write"
	CommandRun     = "command.run"
	NetworkRequest = "network.request"
	MessageSend    = "message.send"
	UnknownKind    = "unknown"
)

// Trace is the content of agentpermit.trace.json.
type Trace struct{ Actions []Action }

// Action is one thing that an agent did, or might do.
type Action struct {
	ID, Tool, Kind, Description string
	Path, Command, URL, Target  string
	Metadata                    hook.JSON
	Expect                      Effect
	World                       *World // its own, or else the trace's; nil to judge it in the folder as it is
}

// ReadTrace reads and checks a trace file, and infers the kinds that are missing.
func ReadTrace(path string) (*Trace, error) {
	var trace Trace
	return &trace, readJSON(path, &trace)
}

func (t *Trace) read(root fields) error {
	shared, err := readWorld(root)
	if err != nil {
		return err
	}
	return root.each("actions", func(f fields) error { return t.readAction(f, shared) })
}

func (t *Trace) readAction(f fields, shared *World) error {
	own, err := readWorld(f)
	if err != nil {
		return err
	}
	action := Action{
		ID: f.text("id"), Tool: f.text("tool"), Kind: f.text("kind"), Description: f.text("description"),
		Path: f.text("path"), Command: f.text("command"), URL: f.text("url"), Target: f.text("target"),
		Metadata: f.values["metadata"], Expect: Effect(f.text("expect")), World: cmp.Or(own, shared),
	}
	switch {
	case action.ID == "":
		return fmt.Errorf("%s has no id", f.name)
	case action.Tool == "" && action.Kind == "":
		return fmt.Errorf("action %s has neither a tool nor a kind", action.ID)
	case action.Expect == "ask":
		action.Expect = Warn
	case action.Expect == "pass":
		action.Expect = Allow
	}
	action.Kind = cmp.Or(action.Kind, KindOf(action.Tool))
	t.Actions = append(t.Actions, action)
	return cmp.Or(action.Expect, Allow).check("the expect of action " + action.ID)
}

// KindOf infers a kind from one of AgentPermit's tool names, however it was typed.
func KindOf(tool string) string {
	switch strings.ToLower(strings.TrimSpace(tool)) {
	case "read", "file_fetch":
		return FileRead
	case "write", "edit", "apply_patch", "file_write":
		return FileWrite
	case "exec":
		return CommandRun
	case "web_fetch", "web_search", "browser":
		return NetworkRequest
	case "message":
		return MessageSend
	}
	return UnknownKind
}

// Request returns the action as the rules see it.
func (a Action) Request() Request {
	return Request{[]string{a.Tool}, []string{a.Kind}, []string{a.Path}, []string{a.Command}, []string{a.URL}, []string{a.Target}}
}

// operands returns the key and value of each thing that the action names.
func (a Action) operands() [][2]string {
	all := [][2]string{{"path", a.Path}, {"command", a.Command}, {"url", a.URL}, {"target", a.Target}}
	return slices.DeleteFunc(all, func(field [2]string) bool { return field[1] == "" })
}
