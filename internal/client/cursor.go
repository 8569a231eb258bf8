package client

import (
	"cmp"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Cursor is the Cursor editor and its CLI.
const Cursor Name = "cursor"

// Cursor runs a call that a hook asks about, and does not act on an approval.
var cursor = Adapter{
	Name: Cursor, Title: "Cursor", Untested: true,
	Abilities: ReplacesMCPOutput,
	Recognize: func(payload *Fields, _ utils.Env) bool { return payload.Has("cursor_version") },
	Read:      readCursor,
	Events: []EventSpelling{
		{PreToolUse, "preToolUse"}, {PostToolUse, "postToolUse"}, {PostToolUseFailure, "postToolUseFailure"},
		{UserPromptSubmit, "beforeSubmitPrompt"}, {SessionStart, "sessionStart"}, {Stop, "stop"},
	},
	Tools: []ToolSpec{
		{Names: "Shell", Kind: ShellTool, Args: Args{Command: "command", Dir: "cwd working_directory"}, MatchedAs: "Bash"},
		{Names: "Read", Kind: ReadTool, Args: Args{Path: "file_path path"}, Resolve: PathWithTilde},
		{Names: "Write", Kind: ChangeTool, Op: WriteFile, Args: Args{Path: "file_path path", New: "content"}, Resolve: PathWithTilde},
		{Names: "Delete", Kind: ChangeTool, Op: DeleteFile, Args: Args{Path: "file_path path"}, Resolve: PathWithTilde},
		{Names: "Grep", Kind: SearchTool, Args: Args{Path: "file_path path", Pattern: "pattern", Glob: "glob"}, Resolve: PathWithTilde, Refine: showsLines},
		{Names: "List", Kind: ListTool, Args: Args{Path: "file_path path"}, Resolve: PathWithTilde},
		{Names: "Fetch WebFetch", Kind: FetchTool, Args: Args{URL: "url"}, Traits: Web},
		{Names: "WebSearch", Traits: Web},
		{Names: "Task ReadLints ListMcpResources"},
	},
	SplitMCP: func(name string) (server, tool string, ok bool) {
		tool, ok = strings.CutPrefix(name, "MCP:")
		return "", tool, ok
	},
	MCPMatcher: "MCP:.*",
	Encode:     cursorAnswer,
	Denial: func(output jsontext.JSON) (reason string, denied bool) {
		return output.Field("user_message").Text(), output.Field("permission").Text() == "deny"
	},
	ShellCall: func(dir, command string) jsontext.JSON {
		return withMembers(standardCall("preToolUse", "Shell", dir, command), `"cursor_version":"0"`)
	},

	Settings: Settings{
		Folder: ".cursor", User: "hooks.json", Project: ".cursor/hooks.json", Comments: true,
		Layout: Layout{
			Key: "hooks", Flat: true, Required: `{"version":1}`, TimeoutKey: "timeout", TimeoutUnit: time.Second, DefaultTimeout: time.Minute,
			FailClosed: Member{"failClosed", "true"}, NoMatchers: true, ProjectWord: "${CLAUDE_PROJECT_DIR}", EmptyAnswer: "{}",
		},
		Imports: Imports{From: Claude, User: true, Project: true},
	},
	Switches: Switches{Programs: "cursor-agent"},
}

func readCursor(e *Event, payload *Fields) string {
	name := readStandard(e, payload)
	e.SessionID = cmp.Or(e.SessionID, payload.Text("conversation_id"))
	e.Error = cmp.Or(e.Error, payload.Text("error_message"))
	e.StopHookActive = number(payload.Value("loop_count")) > 0
	e.Tool.Response = unwrapped(payload.Value("tool_output"))
	// A user's hook starts in the settings folder, and cwd may be empty.
	for _, root := range payload.Value("workspace_roots").Members() {
		if e.roots = append(e.roots, root); e.startDir == "" || utils.Within(e.Cwd, root.Text()) {
			e.startDir = root.Text()
		}
	}
	e.Cwd = cmp.Or(e.Cwd, e.startDir)
	// Three older events stand for one kind of tool each.
	switch name {
	case "beforeShellExecution":
		e.Tool = Tool{Name: "Shell", Input: `{"command":` + cmp.Or(payload.Value("command"), "null") + `}`}
	case "beforeReadFile":
		e.Tool = Tool{Name: "Read", Input: `{"file_path":` + jsontext.Quote(e.FilePath) + `}`}
	case "beforeMCPExecution":
		e.Tool = Tool{Name: "MCP:" + e.Tool.Name, Input: unwrapped(e.Tool.Input)}
	default:
		return name
	}
	return "preToolUse"
}

func cursorAnswer(e *Event, a Answer) jsontext.JSON {
	var answer object
	switch {
	case !a.objects():
		answer.text("user_message", a.Notice)
		answer.add("updated_input", a.UpdatedInput)
	case e.Name == PreToolUse:
		answer.text("permission", "deny")
		answer.text("user_message", a.Reason) // the CLI shows the model this one
		answer.text("agent_message", a.Reason)
	case e.Name == UserPromptSubmit:
		answer.add("continue", "false")
		answer.text("user_message", a.Reason)
	case e.Name == Stop:
		answer.text("followup_message", a.Reason)
	default:
		a = feedbackAsContext(a)
	}
	answer.text("additional_context", a.Context)
	if e.Tool.Kind == MCPTool {
		answer.add("updated_mcp_tool_output", a.UpdatedOutput)
	}
	return cmp.Or(answer.json(), "{}") // under failClosed, printing nothing is a denial
}
