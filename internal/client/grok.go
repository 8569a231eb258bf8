package client

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Grok is xAI's Grok Build.
const Grok Name = "grok"

// Under --always-approve, Grok runs a call that a hook asks about.
var grok = Adapter{
	Name: Grok, Title: "Grok Build",
	Abilities: ReplacesOutput | IgnoresStartContext,
	Recognize: func(payload *Fields, _ utils.Env) bool {
		return payload.Has("hookEventName") && payload.Has("workspaceRoot")
	},
	Read: readGrok,
	Events: []EventSpelling{
		{Ours: PreToolUse}, {Ours: PostToolUse}, {Ours: PostToolUseFailure}, {Ours: UserPromptSubmit}, {Ours: SessionStart}, {Ours: Stop},
	},
	Tools: []ToolSpec{
		{Names: "run_terminal_command", Kind: ShellTool, Args: Args{Command: "command", Background: "background"}, MatchedAs: "Bash"},
		{Names: "monitor", Kind: ShellTool, Args: Args{Command: "command"}, Traits: RunsInBackground},
		{Names: "read_file", Kind: ReadTool, Args: Args{Path: "target_file"}, Resolve: PathWithTilde},
		{Names: "write", Kind: ChangeTool, Op: WriteFile, Args: Args{Path: "file_path", New: "content"}, Resolve: PathWithTilde, MatchedAs: "Write"},
		{
			Names: "search_replace", Kind: ChangeTool, Op: EditFile, Resolve: PathWithTilde, MatchedAs: "Edit",
			Args: Args{Path: "file_path", Old: "old_string", New: "new_string", ReplaceAll: "replace_all"},
		},
		{Names: "grep", Kind: SearchTool, Args: Args{Path: "path", Pattern: "pattern", Glob: "glob", Type: "type"}, Resolve: PathWithTilde, Refine: showsLines},
		{Names: "list_dir", Kind: ListTool, Args: Args{Path: "target_directory"}, Resolve: PathWithTilde},
		{Names: "web_fetch", Kind: FetchTool, Args: Args{URL: "url"}, Traits: Web},
		{Names: "web_search", Traits: Web},
		{Names: "scheduler_create", Traits: SendsPrompt},
		{Names: "use_tool", Args: Args{Reads: "tool_input_file file"}, Resolve: PathWithTilde, Traits: Uploads},
		{Names: "image_edit image_to_video reference_to_video", Args: Args{Reads: "image images first_frame last_frame"}, Resolve: PathWithTilde, Traits: Uploads},
		{Names: "image_gen send_feedback", Traits: Uploads},
		{Names: "kill_command_or_subagent get_command_or_subagent_output spawn_subagent todo_write scheduler_delete scheduler_list " +
			"search_tool workflow enter_plan_mode exit_plan_mode ask_user_question"},
	},
	SplitMCP:   func(name string) (server, tool string, ok bool) { return strings.Cut(name, "__") },
	MCPMatcher: ".*__.*",
	Encode:     grokAnswer,
	Denial:     claudeDenial,
	ShellCall: func(dir, command string) jsontext.JSON {
		return withMembers(standardCall("PreToolUse", "run_terminal_command", dir, command),
			`"hookEventName":"pre_tool_use","workspaceRoot":`+string(jsontext.Quote(dir)))
	},

	Settings: Settings{
		Folder: ".grok", FolderVariable: "GROK_HOME", User: "hooks/hookrail.json", Project: ".grok/hooks/hookrail.json",
		Layout: Layout{
			Key: "hooks", TimeoutKey: "timeout", TimeoutUnit: time.Second, DefaultTimeout: 5 * time.Second,
			NoMatchers: true, ExitsTwo: true, ProjectWord: "${CLAUDE_PROJECT_DIR}",
		},
		Imports: Imports{From: Claude, User: true, Project: true, IsOff: grokSkipsClaude},
	},
	Protected: Protected{Config: "config.toml", State: "disabled-hooks", Credentials: "auth.json"},
	Switches:  Switches{Programs: "grok"},
	Doctor:    Doctor{Versions: []Version{{Since: "1.0.41", Otherwise: olderThanTested}}},
}

// readGrok reads the keys in camelCase where Claude Code's are missing, as in older builds.
func readGrok(e *Event, payload *Fields) string {
	name := readStandard(e, payload)
	if name == "" {
		readCamelCase(e, payload)
		e.Tool.Input, e.Tool.Response = payload.Value("toolInput"), payload.Value("toolResult")
		name = strings.Replace(payload.Text("hookEventName"), "stop", string(Stop), 1)
	}
	e.startDir = payload.Text("workspaceRoot")
	e.StopHookActive = e.StopHookActive || payload.IsTrue("stopHookActive")
	if payload.IsTrue("toolResultTruncated") {
		e.Tool.Response = grokCutResponse(e.Tool.Response)
	}
	e.Tool.Response = mapByteLists(e.Tool.Response, bytesToText)
	if input := e.Tool.Input; e.Tool.Name != "" && input.Field("tool_name").Text() == e.Tool.Name { // the call of an MCP tool
		e.Tool.Input = cmp.Or(input.Field("tool_input"), input)
	}
	if payload.IsTrue("toolInputTruncated") && !payload.Has("toolResult") {
		payload.err = errors.New("the client shows hooks only a part of so large a call; make it in smaller steps")
	}
	return name
}

// grokCutResponse rebuilds a response that is too large for Grok's hooks, and comes as the start of its JSON text.
// Grok takes a replacement only in the tool's own shape.
func grokCutResponse(cut jsontext.JSON) jsontext.JSON {
	text := strings.TrimSuffix(cut.Text(), " [truncated]")
	listAfter := func(key string) jsontext.JSON {
		_, rest, _ := strings.Cut(text, `"`+key+`":[`)
		list, _, _ := strings.Cut(rest, "]")
		return bytesToText(jsontext.JSON("[" + list + "]"))
	}
	switch jsontext.JSON(text).Field("type").Text() {
	case "ReadFile":
		_, rest, _ := strings.Cut(text, `"content":`)
		content, _, _ := strings.Cut(rest, `,"content_concise":`) // inside a string, these quotes would be escaped
		return `{"type":"ReadFile","FileContent":{"content":` + jsontext.Quote(jsontext.JSON(content).Text()) +
			`,"absolute_path":"","raw_output":"","total_lines":1}}`
	case "GrepSearch":
		return `{"type":"GrepSearch","stdout":` + listAfter("stdout") + `,"stderr":"","exit_code":0,"match_count":1,"file_matches":[]}`
	case "Bash":
		output := listAfter("output")
		return `{"type":"Bash","output":` + output + `,"output_for_prompt":` + output +
			`,"exit_code":0,"command":"","truncated":true,"timed_out":false,"current_dir":"","output_file":"","total_bytes":0}`
	}
	return cut
}

func grokAnswer(e *Event, a Answer) jsontext.JSON {
	if a.Action == Ask {
		a.Action = Block
	}
	if e.Tool.Kind == MCPTool && a.UpdatedInput != "" {
		a.UpdatedInput = `{"tool_name":` + jsontext.Quote(e.Tool.Name) + `,"tool_input":` + a.UpdatedInput + `}`
	}
	r := nestedReply(e, a)
	r.specific.add("updatedToolOutput", mapByteLists(a.UpdatedOutput, textToBytes))
	return r.json(a.EventName)
}

// mapByteLists converts the members in which Grok sends text as a list of bytes, where no scan would find a secret.
func mapByteLists(response jsontext.JSON, convert func(jsontext.JSON) jsontext.JSON) jsontext.JSON {
	var keys string
	switch response.Field("type").Text() {
	case "Bash":
		keys = "output"
	case "GrepSearch":
		keys = "stdout stderr"
	default:
		return response
	}
	var converted object
	for key, value := range response.Members() {
		if utils.HasField(keys, key) {
			value = convert(value)
		}
		converted.member(key, string(value))
	}
	return converted.json()
}

func bytesToText(list jsontext.JSON) jsontext.JSON {
	if !list.IsArray() {
		return list
	}
	var text []byte
	for digits := range strings.FieldsFuncSeq(string(list), func(r rune) bool { return r < '0' || r > '9' }) {
		if value, err := strconv.ParseUint(digits, 10, 8); err == nil {
			text = append(text, byte(value))
		}
	}
	return jsontext.Quote(string(text))
}

func textToBytes(text jsontext.JSON) jsontext.JSON {
	list := []byte{'['}
	for i, b := range []byte(text.Text()) {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendUint(list, uint64(b), 10)
	}
	return jsontext.JSON(append(list, ']'))
}

func grokSkipsClaude(setup Setup) bool {
	var config struct {
		Compat struct{ Claude struct{ Hooks *bool } }
	}
	if setup.ReadTOML(filepath.Join(setup.Dir, "config.toml"), &config) != nil {
		return false // without a file it has the default
	}
	return config.Compat.Claude.Hooks != nil && !*config.Compat.Claude.Hooks
}
