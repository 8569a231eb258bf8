package client

import (
	"cmp"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Copilot is GitHub's Copilot CLI. VS Code loads the same settings, and speaks a dialect of its own.
const Copilot Name = "copilot"

var copilot = Adapter{
	Name: Copilot, Title: "Copilot CLI",
	Abilities: Asks | Approves | ReplacesOutput | BlocksOnCrash,
	Recognize: isCopilotCall,
	Read:      readCopilot,
	Events: []EventSpelling{
		{Ours: PreToolUse}, {Ours: PostToolUse}, {Ours: PostToolUseFailure}, {Ours: UserPromptSubmit}, {Ours: SessionStart}, {Ours: Stop},
	},
	// An entry under PreToolUse gets Claude Code's names for the tools, and one under preToolUse gets Copilot's own.
	Tools: []ToolSpec{
		{Names: "Bash bash", Kind: ShellTool, Args: Args{Command: "command", Background: "detach"}, Refine: copilotShell},
		{Names: "powershell", Kind: PowerShellTool, Args: Args{Command: "command"}, MatchedAs: "Bash"},
		{Names: "Read view", Kind: ReadTool, Args: Args{Path: "path file_path"}, Resolve: PathWithTilde},
		{Names: "Write create", Kind: ChangeTool, Op: WriteFile, Args: Args{Path: "path file_path", New: "file_text content"}, Resolve: PathWithTilde},
		{
			Names: "Edit edit apply_patch", Kind: ChangeTool, Op: EditFile, Traits: TakesBarePatch, Resolve: PathWithTilde,
			Args: Args{Path: "path file_path", Old: "old_str old_string", New: "new_str new_string file_text"},
		},
		{Names: "Grep grep rg", Kind: SearchTool, Args: Args{Pattern: "pattern", Glob: "glob", Type: "type"}, Resolve: PathWithTilde, Refine: copilotSearch},
		{Names: "Glob glob", Kind: ListTool, Args: Args{Pattern: "pattern"}, Resolve: PathWithTilde, Refine: copilotSearch},
		{Names: "WebFetch web_fetch", Kind: FetchTool, Args: Args{URL: "url"}, Traits: Web},
		{Names: "WebSearch web_search", Traits: Web},
		{Names: "write_agent", Traits: SendsPrompt},
		{Names: "read_bash stop_bash list_bash fetch_copilot_cli_documentation skill sql session_store_sql read_agent list_agents " +
			"task Agent ask_user AskUserQuestion report_intent update_todo TodoWrite"},
	},
	SplitMCP:  func(name string) (server, tool string, ok bool) { return strings.Cut(name, "-") },
	Encode:    copilotAnswer,
	Denial:    nestedDenial,
	ShellCall: func(dir, command string) jsontext.JSON { return copilotCall("Bash", dir, command) },

	Settings: Settings{
		Folder: ".copilot", FolderVariable: "COPILOT_HOME", User: "hooks/hookrail.json", Project: ".github/hooks/hookrail.json",
		Layout: Layout{
			Key: "hooks", Flat: true, Required: `{"version":1}`, TimeoutKey: "timeoutSec", TimeoutUnit: time.Second, DefaultTimeout: 30 * time.Second,
			NoMatchers: true, ExitsTwo: true, ProjectWord: "${CLAUDE_PROJECT_DIR:-$PWD}", // VS Code ignores matchers, and runs the call after a crash
		},
		Imports: Imports{From: Claude, Project: true},
	},
	Protected: Protected{State: "config.json settings.json", InProject: ".github/copilot/settings.json .github/copilot/settings.local.json"},
	Switches:  Switches{Programs: "copilot", Settings: "disableAllHooks"},
	Doctor: Doctor{
		SwitchedOff: disablesAllHooks, Check: checkCopilotSwitches,
		Versions: []Version{{Since: "1.0.102", Otherwise: olderThanTested}},
	},
}

var vscode = Adapter{
	Name: "vscode", Title: "VS Code", Untested: true,
	Abilities: Asks | Approves,
	Recognize: isVSCodeCall,
	Read:      readStandard,
	Events:    []EventSpelling{{Ours: PreToolUse}, {Ours: PostToolUse}, {Ours: UserPromptSubmit}, {Ours: SessionStart}, {Ours: Stop}},
	Tools: []ToolSpec{
		{Names: "run_in_terminal send_to_terminal", Kind: ShellTool, Args: Args{Command: "command", Background: "isBackground"}, Refine: copilotShell},
		{Names: "create_and_run_task", Kind: ShellTool, Refine: vscodeTask},
		{Names: "read_file", Kind: ReadTool, Args: Args{Path: "filePath"}, Resolve: vscodePath},
		{Names: "create_file", Kind: ChangeTool, Op: WriteFile, Args: Args{Path: "filePath", New: "content"}, Resolve: vscodePath},
		{
			Names: "replace_string_in_file insert_edit_into_file edit_notebook_file", Kind: ChangeTool, Op: EditFile, Resolve: vscodePath,
			Args: Args{Path: "filePath", Old: "oldString", New: "newString code newCode"},
		},
		{Names: "multi_replace_string_in_file", Kind: ChangeTool, Refine: vscodeReplacements},
		{Names: "apply_patch", Kind: ChangeTool, Args: Args{Patch: "input"}, Resolve: vscodePath},
		{Names: "grep_search", Kind: SearchTool, Args: Args{Pattern: "query", Glob: "includePattern"}, Refine: vscodeSearch},
		{Names: "file_search list_dir", Kind: ListTool, Args: Args{Path: "path", Pattern: "query"}, Resolve: vscodePath},
		{Names: "fetch_webpage", Kind: FetchTool, Traits: Web, Refine: vscodeFetch},
		{Names: "semantic_search get_errors get_terminal_output manage_todo_list runSubagent"},
	},
	SplitMCP:  splitGeminiMCP,
	Encode:    vscodeAnswer,
	Denial:    nestedDenial,
	ShellCall: func(dir, command string) jsontext.JSON { return copilotCall("run_in_terminal", dir, command) },
	Settings:  Settings{Folder: ".vscode", Layout: Layout{ExitsTwo: true}, Imports: Imports{From: Copilot, User: true, Project: true}},
}

// isCopilotCall goes by a timestamp without a permission mode. Gemini sends that too, but under
// its own names for the events, or else with a transcript and another source.
func isCopilotCall(payload *Fields, _ utils.Env) bool {
	if !payload.Has("timestamp") || payload.Has("permission_mode") {
		return false
	}
	switch event := payload.Value("hook_event_name").Text(); event {
	case "":
		return payload.Has("sessionId") && payload.Has("cwd")
	case "SessionStart", "SessionEnd":
		return !payload.Has("transcript_path") || payload.Value("source").Text() == "new"
	default:
		return utils.HasField("PreToolUse PostToolUse PostToolUseFailure UserPromptSubmit PreCompact Stop", event)
	}
}

// isVSCodeCall tells the two apart by the tool, and for a tool that neither declares by the call's id,
// which the CLI lacks. Other events look alike, and get an answer that both can read.
func isVSCodeCall(payload *Fields, env utils.Env) bool {
	if !isCopilotCall(payload, env) {
		return false
	}
	tool := payload.Value("tool_name").Text()
	if tool == "apply_patch" {
		return payload.Value("tool_input").IsObject()
	}
	isTerminal := utils.HasField("run_in_terminal send_to_terminal", tool)
	return isTerminal || payload.Has("tool_use_id") && !payload.Has("tool_result") && copilot.ownSpec(tool) == nil
}

func readCopilot(e *Event, payload *Fields) string {
	if payload.Has("hook_event_name") {
		name := readStandard(e, payload)
		e.Tool.Response = cmp.Or(payload.Value("tool_result"), e.Tool.Response)
		return name
	}
	readCamelCase(e, payload)
	e.Tool.Input, e.Tool.Response = unwrapped(payload.Value("toolArgs")), payload.Value("toolResult")
	// This spelling does not name its event.
	switch {
	case payload.Has("hookName"):
		return payload.Text("hookName")
	case payload.Has("toolResult"):
		return string(PostToolUse)
	case payload.Has("toolName") && payload.Has("error"):
		return string(PostToolUseFailure)
	case payload.Has("toolName"):
		return string(PreToolUse)
	case payload.Has("prompt"):
		return string(UserPromptSubmit)
	case payload.Has("source"):
		return string(SessionStart)
	case payload.Has("stopReason"):
		return string(Stop)
	}
	return "Notification"
}

func copilotCall(tool, dir, command string) jsontext.JSON {
	return withMembers(standardCall("PreToolUse", tool, dir, command), `"timestamp":"1970-01-01T00:00:00Z"`)
}

func copilotShell(_ *Event, t *Tool, input *Fields) {
	t.InBackground = t.InBackground || input.Value("mode").Text() == "async"
}

// copilotSearch reads "paths", which is one path or a list.
func copilotSearch(e *Event, t *Tool, input *Fields) {
	claudeGrep(e, t, input)
	var paths []string
	for _, path := range cmp.Or(input.Value("paths"), input.Value("path")).Strings() {
		paths = append(paths, PathWithTilde(e, path))
	}
	if len(paths) > 0 {
		t.Path, t.morePaths = paths[0], paths[1:]
	}
}

// copilotAnswer repeats the context at the top level, since the CLI drops the nested one and VS Code reads no other.
func copilotAnswer(e *Event, a Answer) jsontext.JSON {
	if e.Name == PostToolUse || e.Name == PostToolUseFailure {
		a = feedbackAsContext(a) // a block would take the output's place
	}
	r := nestedReply(e, a)
	r.top.text("additionalContext", a.Context)
	if output := a.UpdatedOutput; output != "" {
		var result object
		result.text("resultType", "success")
		result.text("textResultForLlm", outputText(cmp.Or(output.Field("text_result_for_llm"), output.Field("textResultForLlm"), output)))
		r.top.add("modifiedResult", result.json())
	}
	if e.Name == Stop && a.objects() { // where VS Code looks for it
		r.specific.text("decision", "block")
		r.specific.text("reason", a.Reason)
	}
	return r.json(a.EventName)
}

func vscodeAnswer(e *Event, a Answer) jsontext.JSON {
	r := nestedReply(e, a)
	return r.json(a.EventName)
}

func vscodePath(e *Event, path string) string {
	if rest, isURL := strings.CutPrefix(path, "file://"); isURL {
		return unescapePath(rest)
	}
	return utils.Abs(e.Cwd, path)
}

func vscodeTask(e *Event, t *Tool, input *Fields) {
	task := input.Value("task")
	t.Command, t.Dir = task.Field("command").Text(), vscodePath(e, input.Text("workspaceFolder"))
	for _, arg := range task.Field("args").Strings() {
		t.Command += " " + utils.ShellQuote(arg)
	}
	t.InBackground = task.Field("isBackground") == "true"
}

func vscodeReplacements(e *Event, t *Tool, input *Fields) {
	for _, edit := range input.Value("replacements").Members() {
		t.Changes = append(t.Changes, Change{
			Op: EditFile, Path: vscodePath(e, edit.Field("filePath").Text()), Old: edit.Field("oldString").Text(), New: edit.Field("newString").Text(),
		})
	}
}

func vscodeSearch(_ *Event, t *Tool, input *Fields) {
	t.OutputMode, t.SearchesIgnored = "content", input.IsTrue("includeIgnoredFiles")
}

func vscodeFetch(_ *Event, t *Tool, input *Fields) {
	for _, url := range input.Value("urls").Strings() {
		t.addURL(url)
	}
}

// checkCopilotSwitches looks in the other files from which Copilot takes disableAllHooks, Claude Code's among them.
func checkCopilotSwitches(setup Setup) {
	paths := []string{utils.Abs(setup.Dir, "config.json"), utils.Abs(setup.Dir, "settings.json")}
	for name := range strings.FieldsSeq(".github/copilot/settings.json .github/copilot/settings.local.json .claude/settings.json .claude/settings.local.json") {
		paths = append(paths, utils.Abs(setup.Project, name))
	}
	for _, path := range paths {
		if setting := disablesAllHooks((&Settings{Comments: true}).read(path), false); setting != "" {
			setup.Fault(path+" has "+setting, "delete that setting")
		}
	}
}
