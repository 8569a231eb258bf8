package client

import (
	"cmp"
	"strings"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Unknown stands for every client whose calls no adapter can read. They are judged by their shape.
const Unknown Name = "unknown"

var unknown = Adapter{
	Name: Unknown, Abilities: BlocksByStatus,
	Read: readUnknown, SplitMCP: splitStandardMCP, Encode: plainAnswer, Denial: blockDenial,
}

// devin is Devin CLI, which loads Claude Code's settings. Its calls have no folder, and tools in small letters.
var devin = Adapter{
	Name: "devin", Title: "Devin CLI", Untested: true,
	Abilities: BlocksByStatus,
	Recognize: func(payload *Fields, env utils.Env) bool {
		isItsTool := utils.HasField("exec read write edit glob grep", payload.Value("tool_name").Text())
		return !payload.Has("cwd") && payload.Has("hook_event_name") && (isItsTool || env.Get("DEVIN_PROJECT_DIR") != "")
	},
	Read: func(e *Event, payload *Fields) string {
		name := readStandard(e, payload)
		e.startDir = e.Env.Get("DEVIN_PROJECT_DIR")
		return name
	},
	Tools: []ToolSpec{
		{Names: "exec", Kind: ShellTool, Args: Args{Command: "command"}},
		{Names: "read", Kind: ReadTool, Args: Args{Path: "file_path"}, Resolve: PathWithTilde},
	},
	SplitMCP: splitStandardMCP, Encode: plainAnswer, Denial: blockDenial,
	Switches: Switches{Programs: "devin"},
	Settings: Settings{Imports: Imports{From: Claude, User: true, Project: true}},
}

func plainAnswer(_ *Event, a Answer) jsontext.JSON {
	r := blockingReply(a)
	return r.json(a.EventName)
}

// The keys under which clients put the parts of a call.
const (
	eventKeys   = "hook_event_name hookEventName hookName event agent_action_name"
	folderKeys  = "cwd working_dir workspaceRoot workspaceRoots workspace_roots workspacePaths"
	commandKeys = "command cmd commands command_line commandLine CommandLine"
	pathKeys    = "path file_path filePath file filename target_file TargetFile AbsolutePath"
	toolKeys    = "toolName tool toolCall tool_call"
	workdirKeys = "cwd Cwd workdir working_directory directory dir_path"
)

// isUnknownDialect reports whether an event that no adapter claims may matter to a hook.
// Events that the known clients have and no hook answers do not.
func isUnknownDialect(e *Event, payload *Fields) bool {
	const answered = "PreToolUse PostToolUse PostToolUseFailure PostToolBatch UserPromptSubmit PreCompact SessionStart SessionEnd Stop ConfigChange"
	const unanswered = "PermissionRequest PermissionDenied Notification Setup SubagentStart SubagentStop StopFailure PostCompact CwdChanged " +
		"FileChanged InstructionsLoaded TaskCreated TaskCompleted TeammateIdle WorktreeCreate WorktreeRemove Elicitation ElicitationResult " +
		"permissionRequest UserPromptExpansion MessageDisplay BeforeModel AfterModel BeforeToolSelection PreCompress"
	if e.Client == Cursor && !payload.Has("tool_input") {
		return false // it has many events that no hook answers
	}
	if e.Name == "" {
		return payload.First(eventKeys).IsString() || payload.First(toolKeys) != ""
	}
	return !utils.HasField(answered, string(e.Name)) && !utils.HasField(unanswered, string(e.Name))
}

// readUnknown takes each part of a call from the keys that clients are known to use for it.
func readUnknown(e *Event, payload *Fields) string {
	name := payload.First(eventKeys).Text()
	e.SessionID = payload.First("session_id sessionId conversation_id taskId").Text()
	e.Prompt = payload.Value("prompt").Text()
	for _, dir := range payload.First(folderKeys).Strings() {
		e.Cwd = cmp.Or(e.Cwd, dir)
	}
	call := fieldsOf(payload.First("tool_call toolCall tool"))
	if result := fieldsOf(payload.Value("tool_result")); result.Has("name") && result.Has("input") {
		call = result // the call is repeated beside its output
	}
	e.Tool = Tool{
		Name:     cmp.Or(call.Value("name"), payload.First("tool_name toolName tool")).Text(),
		UseID:    cmp.Or(call.Value("id"), payload.Value("tool_use_id")).Text(),
		Input:    unwrapped(cmp.Or(call.First("input args arguments"), payload.First("tool_input toolInput toolArgs tool_info input args arguments"))),
		Response: payload.First("tool_response tool_result tool_output toolResult"),
	}
	if !e.Tool.Input.IsObject() && e.Tool.Name == "" {
		e.Tool = Tool{} // an "input" that belongs to no tool
	}
	words := utils.NameWords(name)
	isAfter := e.Tool.Response != "" || utils.AnyInFields(words, "post after result")
	switch {
	case e.Tool.Input != "" && isAfter:
		e.Tool.Name = cmp.Or(e.Tool.Name, name)
		return string(PostToolUse)
	case e.Tool.Input != "":
		e.Tool.Name = cmp.Or(e.Tool.Name, name)
		return string(PreToolUse)
	case e.Prompt != "":
		return string(UserPromptSubmit)
	}
	return cmp.Or(name, "Notification")
}

// readByShape takes a tool that no client declares for a shell if its input has a command, and reports whether
// the guards have anything to go by. Beside a path, "command" is what an editor is to do with that file.
func (e *Event) readByShape(t *Tool) bool {
	input := fieldsOf(t.Input)
	if input.First(pathKeys).Text() != "" {
		t.Kind, t.IsGuessed = OtherTool, true
		return true
	}
	value := input.First(commandKeys)
	if !value.IsString() && !value.IsArray() {
		return false
	}
	commands := []string{commandLine(value)}
	if value.IsArray() && input.Has("commands") {
		commands = nil
		for _, command := range value.Strings() {
			commands = append(commands, command)
		}
	}
	t.Kind, t.Command, t.IsGuessed = ShellTool, strings.Join(commands, "\n"), true
	t.Dir = utils.Abs(e.Cwd, input.First(workdirKeys).Text())
	return true
}

// commandLine returns a command that is given as text or word by word.
func commandLine(command jsontext.JSON) string {
	if command.IsString() {
		return command.Text()
	}
	var words []string
	for _, word := range command.Strings() {
		words = append(words, utils.ShellQuote(word))
	}
	return strings.Join(words, " ")
}
