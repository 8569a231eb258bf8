package client

import (
	"strings"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// AddMadeUpClients lists two more clients for one test. They differ from the real ones wherever an
// adapter may, which shows that a declaration is all that a new client needs.
func AddMadeUpClients(t *testing.T) {
	listed := all
	all = append(all[:len(all):len(all)], &flat, &bare)
	t.Cleanup(func() { all = listed })
}

// flat has its own keys, tool arguments and answers, borrows a tool's name, and lists entries without groups.
var flat = Adapter{
	Name:      "flat",
	Recognize: func(payload *Fields, _ utils.Env) bool { return payload.Value("flat_version") != "" },
	Read: func(e *Event, payload *Fields) string {
		for _, root := range payload.Value("roots").Members() {
			e.Cwd, e.startDir = root.Text(), root.Text()
		}
		call := payload.Value("call")
		e.Tool = Tool{Name: call.Field("name").Text(), Input: call.Field("args")}
		return payload.Text("event")
	},
	Events: []EventSpelling{{PreToolUse, "preToolUse"}, {SessionStart, "sessionStart"}},
	Tools: []ToolSpec{
		{Names: "Shell", Kind: ShellTool, Args: Args{Command: "line"}},
		{Names: "read_file", Kind: ReadTool, Args: Args{Path: "target_file"}},
	},
	SplitMCP: func(name string) (server, tool string, ok bool) {
		tool, ok = strings.CutPrefix(name, "MCP:")
		return "", tool, ok
	},
	Encode: func(_ *Event, a Answer) jsontext.JSON {
		if !a.objects() {
			return `{"permission":"allow"}`
		}
		return `{"permission":"deny","message":` + jsontext.Quote(a.Reason) + `}`
	},
	Denial: func(output jsontext.JSON) (string, bool) {
		return output.Field("message").Text(), output.Field("permission").Text() != "allow"
	},
	ShellCall: func(dir, command string) jsontext.JSON {
		return `{"flat_version":1,"event":"preToolUse","roots":[` + jsontext.Quote(dir) + `],"call":{"name":"Shell","args":{"line":` + jsontext.Quote(command) + `}}}`
	},
	Settings: Settings{
		Folder: ".flat", User: "hooks/hookrail.json", Project: ".forge/hooks/hookrail.json",
		Layout: Layout{
			Key: "hooks", Flat: true, Required: `{"version":1}`, TimeoutKey: "timeoutSec", TimeoutUnit: time.Second,
			DefaultTimeout: time.Minute, FailClosed: Member{"failClosed", "true"}, ProjectWord: "$PWD",
		},
	},
	Switches: Switches{Programs: "flat"},
}

// bare has its events at the top of the settings file.
var bare = Adapter{
	Name: "bare", Read: readStandard, Events: []EventSpelling{{Ours: PreToolUse}},
	Tools:    []ToolSpec{{Names: "Execute", Kind: ShellTool, Args: Args{Command: "command"}}},
	SplitMCP: splitStandardMCP, Encode: claudeAnswer, Denial: claudeDenial,
	ShellCall: func(dir, command string) jsontext.JSON { return standardCall("PreToolUse", "Execute", dir, command) },
	Settings: Settings{
		Folder: ".bare", User: "hooks.json", Project: ".bare/hooks.json",
		Layout: Layout{TimeoutKey: "timeout", TimeoutUnit: time.Second, DefaultTimeout: time.Minute, ProjectWord: "$PWD"},
	},
	Switches: Switches{Programs: "bare"},
}
