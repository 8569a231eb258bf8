package client

import (
	"cmp"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Qwen is Qwen Code, which has Claude Code's events and answers with Gemini's tools.
const Qwen Name = "qwen"

var qwen = Adapter{
	Name: Qwen, Title: "Qwen Code",
	Abilities: Asks | ReplacesOutput | ReplacesLastOfBatch,
	Recognize: func(payload *Fields, _ utils.Env) bool {
		return payload.Has("timestamp") && payload.Has("permission_mode")
	},
	Read: readQwen,
	Events: []EventSpelling{
		{Ours: PreToolUse}, {Ours: PostToolUse}, {Ours: PostToolUseFailure}, {Ours: PostToolBatch}, {Ours: UserPromptSubmit},
		{Ours: SessionStart}, {Ours: Stop},
	},
	Tools: []ToolSpec{
		{Names: "run_shell_command", Kind: ShellTool, Args: Args{Command: "command", Background: "is_background", Dir: "directory"}, Refine: geminiShell},
		{Names: "monitor", Kind: ShellTool, Args: Args{Command: "command", Dir: "directory"}, Traits: CommandOptional | RunsInBackground},
		{Names: "read_file", Kind: ReadTool, Args: Args{Path: "file_path absolute_path"}, Resolve: qwenPath},
		{Names: "write_file", Kind: ChangeTool, Op: WriteFile, Args: Args{Path: "file_path", New: "content"}, Resolve: qwenPath},
		{
			Names: "edit replace", Kind: ChangeTool, Op: EditFile, Resolve: qwenPath,
			Args: Args{Path: "file_path", Old: "old_string", New: "new_string", ReplaceAll: "replace_all"},
		},
		{Names: "notebook_edit", Kind: ChangeTool, Op: EditFile, Args: Args{Path: "notebook_path", New: "new_source"}, Resolve: qwenPath},
		{Names: "grep_search", Kind: SearchTool, Args: Args{Path: "path", Pattern: "pattern", Glob: "glob"}, Resolve: qwenPath, Refine: showsLines},
		{Names: "glob list_directory", Kind: ListTool, Args: Args{Path: "path", Pattern: "pattern"}, Resolve: qwenPath},
		{Names: "web_fetch", Kind: FetchTool, Args: Args{URL: "url"}, Traits: Web},
		{Names: "web_search", Traits: Web},
		{Names: "cron_create loop_wakeup send_message", Traits: SendsPrompt},
		{Names: "agent skill task_stop todo_write tool_search ask_user_question enter_plan_mode exit_plan_mode cron_list cron_delete"},
		{Names: "tool_call"}, // the tool that it names gets events of its own
	},
	SplitMCP: splitStandardMCP,
	Encode:   qwenAnswer,
	Denial:   claudeDenial,
	ShellCall: func(dir, command string) jsontext.JSON {
		return withMembers(standardCall("PreToolUse", "run_shell_command", dir, command), `"timestamp":"1970-01-01T00:00:00Z","permission_mode":"default"`)
	},

	ProjectVariable: "QWEN_PROJECT_DIR",
	Settings: Settings{
		Folder: ".qwen", FolderVariable: "QWEN_HOME", User: "settings.json", Project: ".qwen/settings.json", Comments: true,
		Layout: Layout{
			Key: "hooks", TimeoutKey: "timeout", TimeoutUnit: time.Second, DefaultTimeout: time.Minute,
			FailClosed: Member{"onFailure", `"block"`}, NoMatchers: true, ProjectWord: "${CLAUDE_PROJECT_DIR}",
		},
		AddedDirs: func(root jsontext.JSON) jsontext.JSON { return root.Field("context").Field("includeDirectories") },
	},
	Protected: Protected{State: "trustedFolders.json", Credentials: "oauth_creds.json mcp-oauth-tokens.json"},
	Switches:  Switches{Programs: "qwen qwen-code", Flags: "--bare --safe-mode", Settings: "disableAllHooks"},
	Doctor:    Doctor{SwitchedOff: disablesAllHooks, Versions: []Version{{Since: "0.35.1", Otherwise: olderThanTested}}},
}

// readQwen keeps of a batch only what the model will read. The rest is for the screen, and is never redacted.
func readQwen(e *Event, payload *Fields) string {
	name := readStandard(e, payload)
	for i := range e.Batch {
		call := &e.Batch[i]
		for _, part := range call.Response.Field("response_parts").Members() {
			if response := part.Field("functionResponse").Field("response"); response != "" {
				call.Response = response
			}
		}
	}
	return name
}

// qwenPath drops the backslash before a character that is special to a shell, as Qwen does after the hooks have answered.
func qwenPath(e *Event, path string) string {
	path = strings.TrimSpace(path)
	var plain strings.Builder
	for i := range len(path) {
		isEscape := path[i] == '\\' && i+1 < len(path) && strings.IndexByte(" \t()[]{};|*?$`'\"#&<>!~,", path[i+1]) >= 0
		if !isEscape {
			plain.WriteByte(path[i])
		}
	}
	return PathWithTilde(e, plain.String())
}

func qwenAnswer(e *Event, a Answer) jsontext.JSON {
	if e.Name == PostToolUse || e.Name == PostToolUseFailure {
		a = feedbackAsContext(a)
	}
	r := nestedReply(e, a)
	if output := a.UpdatedOutput; output != "" {
		r.specific.member("updatedToolOutput", `{"llmContent":`, string(cmp.Or(output.Field("llmContent"), output)), "}")
	}
	return r.json(a.EventName)
}
