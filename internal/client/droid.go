package client

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Droid is Factory's Droid.
const Droid Name = "droid"

// Under `exec --auto high`, Droid runs a call that a hook asks about.
var droid = Adapter{
	Name: Droid, Title: "Droid",
	Abilities: SkipsFailedCommands,
	Recognize: isDroidCall,
	Read:      readStandard,
	Events:    []EventSpelling{{Ours: PreToolUse}, {Ours: PostToolUse}, {Ours: UserPromptSubmit}, {Ours: SessionStart}, {Ours: Stop}},
	Tools: []ToolSpec{
		{Names: "Execute", Kind: ShellTool, Args: Args{Command: "command", Background: "fireAndForget"}},
		{Names: "Read", Kind: ReadTool, Args: Args{Path: "file_path"}, Resolve: PathWithTilde},
		{Names: "Create", Kind: ChangeTool, Op: WriteFile, Args: Args{Path: "file_path", New: "content"}, Resolve: PathWithTilde},
		{
			Names: "Edit", Kind: ChangeTool, Op: EditFile, Resolve: PathWithTilde,
			Args: Args{Path: "file_path", Old: "old_str", New: "new_str", ReplaceAll: "change_all"},
		},
		{Names: "ApplyPatch", Kind: ChangeTool, Args: Args{Patch: "input patch"}, Traits: TakesBarePatch},
		{Names: "Grep", Kind: SearchTool, Args: Args{Path: "path", Pattern: "pattern", Glob: "glob_pattern", Type: "type"}, Resolve: PathWithTilde, Refine: droidGrep},
		{Names: "Glob LS", Kind: ListTool, Args: Args{Path: "folder directory_path"}, Resolve: PathWithTilde},
		{Names: "FetchUrl", Kind: FetchTool, Args: Args{URL: "url"}, Traits: Web},
		{Names: "WebSearch ConnectorSearch", Traits: Web},
		{Names: "GenerateImage", Args: Args{Reads: "input_image_paths"}, Resolve: PathWithTilde, Traits: Uploads},
		{Names: "Task", Args: Args{Reads: "image_paths"}, Resolve: PathWithTilde},
		{Names: "TaskOutput TaskStop ToolSearch Skill TodoWrite AskUser ExitSpecMode"},
	},
	SplitMCP: func(name string) (server, tool string, ok bool) { return strings.Cut(name, "___") },
	Encode:   droidAnswer,
	Denial:   nestedDenial,
	ShellCall: func(dir, command string) jsontext.JSON {
		return withMembers(standardCall("PreToolUse", "Execute", dir, command), `"permission_mode":"off"`)
	},

	ProjectVariable: "FACTORY_PROJECT_DIR",
	Settings: Settings{
		Folder: ".factory", HomeVariable: "FACTORY_HOME_OVERRIDE", User: "hooks.json", Project: ".factory/hooks.json",
		Layout: Layout{
			TimeoutKey: "timeout", TimeoutUnit: time.Second, DefaultTimeout: time.Minute,
			NoMatchers: true, ExitsTwo: true, ProjectWord: "${CLAUDE_PROJECT_DIR}",
		},
	},
	Protected: Protected{Config: "settings.json settings.local.json", Credentials: "auth.json auth.v2.file auth.v2.key"},
	Switches:  Switches{Programs: "droid", Settings: "hooksDisabled"},
	Doctor:    Doctor{SwitchedOff: droidSwitchedOff, Check: checkDroidSettings, Versions: []Version{{Since: "0.225.2", Otherwise: olderThanTested}}},
}

func isDroidCall(payload *Fields, _ utils.Env) bool {
	return utils.HasField("off spec auto-low auto-medium auto-high", payload.Value("permission_mode").Text()) ||
		strings.Contains(string(payload.Value("transcript_path")), "/.factory/sessions/")
}

func droidGrep(_ *Event, t *Tool, input *Fields) {
	t.OutputMode, t.MatchCase = input.Text("output_mode"), !input.IsTrue("case_insensitive")
}

func droidAnswer(e *Event, a Answer) jsontext.JSON {
	if a.Action == Ask {
		a.Action = Block
	}
	if e.Name == PostToolUse {
		a = feedbackAsContext(a)
	}
	r := nestedReply(e, a)
	return r.json(a.EventName)
}

func droidSwitchedOff(root jsontext.JSON, _ bool) string {
	if root.Field("hooksDisabled") == "true" {
		return `"hooksDisabled": true`
	}
	return ""
}

func checkDroidSettings(setup Setup) {
	for _, file := range setup.Files {
		path := filepath.Join(filepath.Dir(file.Path), "settings.json")
		if setting := droidSwitchedOff((&Settings{Comments: true}).read(path), false); setting != "" {
			setup.Fault(path+" has "+setting, "delete that setting")
		}
	}
}
