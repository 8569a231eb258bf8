package client

import (
	"net/url"
	"strings"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Pi is the Pi coding agent. It has no permission prompt of its own, so the shim puts a guard's question to the user.
const Pi Name = "pi"

var pi = Adapter{
	Name: Pi, Title: "Pi",
	Abilities: shimAbilities | Asks,
	Recognize: func(payload *Fields, _ utils.Env) bool { return isFromShim(payload, Pi) },
	Read:      readStandard,
	Events:    shimEvents,
	Tools: []ToolSpec{
		{Names: "bash", Kind: ShellTool, Args: Args{Command: "command"}},
		{Names: "powershell", Kind: PowerShellTool, Args: Args{Command: "command"}},
		{Names: "read", Kind: ReadTool, Args: Args{Path: "path"}, Resolve: piPath},
		{Names: "write", Kind: ChangeTool, Op: WriteFile, Args: Args{Path: "path", New: "content"}, Resolve: piPath},
		{Names: "edit", Kind: ChangeTool, Op: EditFile, Args: Args{Path: "path", Old: "oldText", New: "newText"}, Resolve: piPath, Refine: piEdits},
		{Names: "grep", Kind: SearchTool, Args: Args{Path: "path", Pattern: "pattern", Glob: "glob"}, Resolve: piPath, Refine: alwaysShowsLines},
		{Names: "find ls", Kind: ListTool, Args: Args{Path: "path", Pattern: "pattern"}, Resolve: piPath},
		{Names: "codemode tool_search"}, // each tool that codemode calls gets events of its own
	},
	SplitMCP:  splitStandardMCP,
	Encode:    claudeAnswer,
	Denial:    claudeDenial,
	ShellCall: func(dir, command string) jsontext.JSON { return shimCall(Pi, dir, command) },

	ProjectVariable: "CLAUDE_PROJECT_DIR",
	Settings: Settings{
		Folder: ".pi/agent", FolderVariable: "PI_CODING_AGENT_DIR", User: shimSettings, Project: ".pi/" + shimSettings,
		Layout: shimLayout, Shim: Shim{"extensions/hookrail.js", PiExtension},
	},
	// The settings can leave an extension out.
	Protected: Protected{Config: "settings.json", InProject: ".pi/settings.json", State: "trust.json", Credentials: "auth.json"},
	Switches:  Switches{Programs: "pi", Flags: "-ne --no-extensions"},
	Doctor: Doctor{
		AfterEdit: "Pi loads its extensions when it starts, so restart it or type /reload after the first install.",
		Versions:  []Version{{Since: "1.12.0", Otherwise: olderThanTested}},
	},
}

// piPath also takes a file URL, as Pi's tools do.
func piPath(e *Event, path string) string {
	if strings.HasPrefix(path, "file://") {
		if parsed, err := url.Parse(path); err == nil {
			path = parsed.Path
		}
	}
	return PathWithTilde(e, path)
}

// piEdits reads the list of replacements, each of which is made in the original text.
func piEdits(_ *Event, t *Tool, input *Fields) {
	single := t.Changes[0]
	var listed []Change
	for _, edit := range jsontext.Elements(input.Value("edits")) {
		listed = append(listed, Change{Op: EditFile, Path: single.Path, Old: edit.Field("oldText").Text(), New: edit.Field("newText").Text()})
	}
	if len(listed) > 0 && single.Old+single.New == "" {
		t.Changes = nil
	}
	t.Changes = append(t.Changes, listed...)
}
