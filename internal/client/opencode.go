package client

import (
	"errors"
	"strings"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// OpenCode is OpenCode, in versions 1 and 2.
const OpenCode Name = "opencode"

// openCodeMarker is what the shim puts before the files that the client has attached to a prompt.
const openCodeMarker = "\n--- Attached by the client ---\n"

// Version 2 has a prompt, but only for the tools that consult its permissions, so an ask is always a denial with a code.
var openCode = Adapter{
	Name: OpenCode, Title: "OpenCode",
	Abilities:        shimAbilities | Approves,
	Recognize:        func(payload *Fields, _ utils.Env) bool { return isFromShim(payload, OpenCode) },
	Read:             readStandard,
	Events:           shimEvents,
	Tools:            openCodeTools,
	SplitMCP:         splitOpenCodeMCP,
	Encode:           claudeAnswer,
	Denial:           claudeDenial,
	ShellCall:        func(dir, command string) jsontext.JSON { return shimCall(OpenCode, dir, command) },
	AttachmentMarker: openCodeMarker,

	ProjectVariable: "CLAUDE_PROJECT_DIR",
	Settings: Settings{
		Folder: ".config/opencode", ParentVariable: "XDG_CONFIG_HOME", User: shimSettings, Project: ".opencode/" + shimSettings,
		Layout: shimLayout, Shim: Shim{"plugins/hookrail.js", OpenCodePlugin},
	},
	Protected: Protected{Config: "opencode.json opencode.jsonc", InProject: ".opencode/opencode.json .opencode/opencode.jsonc"},
	Switches:  Switches{Programs: "opencode", Flags: "--pure", Variables: "OPENCODE_PURE"},
	Doctor: Doctor{
		AfterEdit: "OpenCode loads its plugins when it starts, so restart it after the first install.",
		Versions:  []Version{{Since: "1.19.5", Otherwise: olderThanTested}},
	},
}

// openCodeTools holds the tools of both versions, and Kilo's. Version 1 says filePath where version 2 says path.
var openCodeTools = []ToolSpec{
	{Names: "bash shell", Kind: ShellTool, Args: Args{Command: "command", Dir: "workdir", Background: "background"}},
	{Names: "background_process", Kind: ShellTool, Args: Args{Command: "command", Dir: "workdir"}, Traits: CommandOptional | RunsInBackground},
	{Names: "read", Kind: ReadTool, Args: Args{Path: "filePath path"}, Resolve: PathWithTilde, Refine: refuseTwoPaths},
	{Names: "write", Kind: ChangeTool, Op: WriteFile, Args: Args{Path: "filePath path", New: "content"}, Resolve: PathWithTilde, Refine: refuseTwoPaths},
	{
		Names: "edit", Kind: ChangeTool, Op: EditFile, Resolve: PathWithTilde, Refine: refuseTwoPaths,
		Args: Args{Path: "filePath path", Old: "oldString", New: "newString", ReplaceAll: "replaceAll"},
	},
	{Names: "apply_patch patch", Kind: ChangeTool, Args: Args{Patch: "patchText"}, Resolve: PathWithTilde},
	{Names: "grep", Kind: SearchTool, Args: Args{Path: "path", Pattern: "pattern", Glob: "include"}, Resolve: PathWithTilde, Refine: alwaysShowsLines},
	{Names: "glob", Kind: ListTool, Args: Args{Path: "path", Pattern: "pattern"}, Resolve: PathWithTilde},
	{Names: "webfetch", Kind: FetchTool, Args: Args{URL: "url"}, Traits: Web},
	{Names: "websearch codesearch", Traits: Web},
	{Names: "task subagent cron_create schedule_wakeup board_post", Traits: SendsPrompt},
	{Names: "execute"}, // each tool that its code calls gets events of its own
	{Names: "skill question todowrite todoread board_read cancel_wakeup cron_delete cron_list goal kilo_local_recall link_pr"},
}

// refuseTwoPaths refuses a call that would lead each version to another file.
func refuseTwoPaths(_ *Event, _ *Tool, input *Fields) {
	if first, second := input.Text("filePath"), input.Text("path"); first != "" && second != "" && first != second {
		input.err = errors.New("filePath and path name different files")
	}
}

// alwaysShowsLines is [ToolSpec.Refine] for a search that has no other output than the matching lines.
func alwaysShowsLines(_ *Event, t *Tool, _ *Fields) { t.OutputMode = "content" }

// splitOpenCodeMCP reads SERVER_TOOL. A server's name may hold the separator too, and then its rest goes to the tool.
func splitOpenCodeMCP(name string) (server, tool string, ok bool) { return strings.Cut(name, "_") }
