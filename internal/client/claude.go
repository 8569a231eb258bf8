package client

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Claude is Claude Code.
const Claude Name = "claude"

var claude = Adapter{
	Name: Claude, Title: "Claude Code",
	Abilities: Asks | Approves | PassesContextAtStop | HoldsFailedOutput | HidesEditResponse | ReadsMentionsLater | ReplacesOutput,
	Read:      readStandard,
	Events: []EventSpelling{
		{Ours: PreToolUse}, {Ours: PostToolUse}, {Ours: PostToolUseFailure}, {Ours: PostToolBatch}, {Ours: UserPromptSubmit},
		{Ours: PreCompact}, {Ours: SessionStart}, {Ours: SessionEnd}, {Ours: Stop}, {Ours: ConfigChange},
		{Ours: SubagentStart}, {Ours: SubagentStop},
	},
	// A transcript holds the model's own spelling of the arguments, which the client repairs: hence "path" and "file_text".
	Tools: []ToolSpec{
		{Names: "Bash", Kind: ShellTool, Args: Args{Command: "command", Background: "run_in_background"}, Refine: claudeTimedOut},
		{Names: "Monitor", Kind: ShellTool, Args: Args{Command: "command"}, Traits: CommandOptional | RunsInBackground, MatchedAs: "Bash"}, // or it watches a WebSocket
		{Names: "PowerShell", Kind: PowerShellTool, Args: Args{Command: "command"}},
		{Names: "Read", Kind: ReadTool, Args: Args{Path: "file_path path"}, Resolve: PathWithTilde, Refine: readsLines},
		{Names: "Write", Kind: ChangeTool, Op: WriteFile, Args: Args{Path: "file_path path", New: "content file_text"}, Resolve: PathWithTilde},
		{
			Names: "Edit", Kind: ChangeTool, Op: EditFile, Resolve: PathWithTilde,
			Args: Args{Path: "file_path path", Old: "old_string", New: "new_string", ReplaceAll: "replace_all"},
		},
		{Names: "NotebookEdit", Kind: ChangeTool, Op: EditFile, Args: Args{Path: "notebook_path file_path path", New: "new_source"}, Resolve: PathWithTilde},
		{Names: "Grep", Kind: SearchTool, Args: Args{Path: "path", Pattern: "pattern", Glob: "glob", Type: "type"}, Resolve: PathWithTilde, Refine: claudeGrep},
		{Names: "Glob", Kind: ListTool, Args: Args{Path: "path", Pattern: "pattern"}, Resolve: PathWithTilde},
		{Names: "WebFetch", Kind: FetchTool, Args: Args{URL: "url"}, Traits: Web},
		{Names: "WebSearch", Traits: Web},
		{Names: "CronCreate ScheduleWakeup SendMessage", Traits: SendsPrompt},
		{Names: "Projects", Args: Args{Reads: "local_path"}, Resolve: PathWithTilde, Traits: Uploads}, // its "path" names a document on the server
		{Names: "Artifact", Args: Args{Reads: "file_path file_paths", SavesIn: "out_dir"}, Resolve: PathWithTilde, Traits: Uploads},
		{Names: "SendUserFile", Args: Args{Reads: "files"}, Resolve: PathWithTilde, Traits: Uploads},
		{Names: "LSP", Args: Args{Reads: "filePath"}, Resolve: PathWithTilde},
		{Names: "Workflow", Args: Args{Reads: "scriptPath"}, Resolve: PathWithTilde},
		{Names: "ExitWorktree", Traits: RemovesWorktree, Refine: claudeExitWorktree},
		{Names: "Agent Task BashOutput KillShell Skill SlashCommand ToolSearch AskUserQuestion " +
			"EnterPlanMode ExitPlanMode EnterWorktree TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop " +
			"ListAgents ReportFindings CronDelete CronList ReadNotifications McpTaskCheck ListMcpResourcesTool ReadMcpResourceTool"},
		{Names: "MultiEdit NotebookRead LS TodoRead KillBash"}, // of earlier versions
	},
	SplitMCP:      splitStandardMCP,
	Encode:        claudeAnswer,
	Denial:        claudeDenial,
	UsualResponse: claudeResponse,
	ShellCall:     func(dir, command string) jsontext.JSON { return standardCall("PreToolUse", "Bash", dir, command) },

	ProjectVariable: "CLAUDE_PROJECT_DIR", SessionVariable: "CLAUDE_CODE_SESSION_ID", StartupVariable: "CLAUDE_ENV_FILE",
	AttendedVariable: "CLAUDE_CODE_SESSION_ATTENDED",
	Headless:         "CLAUDE_CODE_ENTRYPOINT=sdk-cli",
	Settings: Settings{
		Folder: ".claude", FolderVariable: "CLAUDE_CONFIG_DIR",
		User: "settings.json", Project: ".claude/settings.json", Local: ".claude/settings.local.json",
		Managed: Managed{
			Linux: "/etc/claude-code", MacOS: "/Library/Application Support/ClaudeCode",
			File: "managed-settings.json", DropIns: "managed-settings.d",
			Fetched: "remote-settings.json", Profile: "com.anthropic.claudecode.plist",
		},
		Layout: Layout{
			Key: "hooks", TimeoutKey: "timeout", TimeoutUnit: time.Second, DefaultTimeout: 10 * time.Minute,
			FailClosed: Member{"onFailure", `"block"`}, TakesArgs: true, ProjectWord: "${CLAUDE_PROJECT_DIR}",
		},
		Plugins: &Plugins{RootVariable: "CLAUDE_PLUGIN_ROOT", Folder: "plugins", Hooks: "hooks/hooks.json", Enabled: claudePlugins, Disables: claudeDisablesPlugin},
		AddedDirs: func(root jsontext.JSON) jsontext.JSON {
			return root.Field("permissions").Field("additionalDirectories")
		},
		Trusts: claudeTrusts,
	},
	Protected: Protected{
		State: "plugins/installed_plugins.json remote-settings.json", StateElsewhere: claudeJSON,
		Startup: "shell-snapshots session-env", Credentials: ".credentials.json", Scripts: "hooks", IsNotes: isClaudeNotes,
	},
	Switches: Switches{
		Programs: "claude claude-code", Flags: "--bare --safe-mode", Variables: "CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE",
		Settings: "disableAllHooks", Also: claudeDropsUserSettings,
	},
	Transcript: Transcript{
		Folder: "projects", AddedDirs: claudeAddedDirs, Calls: claudeCalls, CallMarkers: `"tool_use"`, Failures: claudeFailures, Node: claudeNode,
	},
	Doctor: Doctor{
		Ignores: claudeIgnores, Doubts: claudeDoubts, SwitchedOff: claudeSwitchedOff,
		Versions: []Version{
			{Since: "2.1.141", Key: "args", Otherwise: `ignores "args", so those hooks run without their flags`},
			{Since: "2.1.141", ReplacesOutput: true, Otherwise: "ignores replaced output, so secret-scan cannot redact"},
			{Since: "2.1.303", Key: "onFailure", Otherwise: `ignores "onFailure", so a call runs when a guard is missing or killed`},
		},
	},
}

// claudeTimedOut notices a command that the client has moved to the background at its timeout.
func claudeTimedOut(_ *Event, tool *Tool, _ *Fields) {
	// It is near the end, after an output that may be long.
	end := tool.Response[max(0, len(tool.Response)-1024):]
	tool.InBackground = tool.InBackground || strings.Contains(string(end), `"backgroundTaskId":`)
}

func claudeGrep(_ *Event, t *Tool, input *Fields) {
	t.OutputMode, t.MatchCase = input.Text("output_mode"), input.Value("-i") == ""
}

// claudeExitWorktree leaves out a removal without discard_changes, which the tool refuses where anything would be lost.
func claudeExitWorktree(_ *Event, t *Tool, input *Fields) {
	t.DiscardsWorktree = input.Text("action") == "remove" && input.IsTrue("discard_changes")
}

func claudeAnswer(e *Event, a Answer) jsontext.JSON {
	r := nestedReply(e, a)
	r.specific.add("updatedToolOutput", a.UpdatedOutput)
	return r.json(a.EventName)
}

func claudeResponse(tool string) jsontext.JSON {
	if tool == "Read" {
		return `{"type":"text","file":{"filePath":"","content":"?","numLines":1,"startLine":1,"totalLines":1}}`
	}
	return `{"stdout":"?","stderr":"","interrupted":false}`
}

func claudeDenial(output jsontext.JSON) (reason string, denied bool) {
	if reason, denied = nestedDenial(output); denied {
		return reason, true
	}
	return blockDenial(output)
}

// claudeJSON returns the file of the user's projects and MCP servers, or "" without a home.
func claudeJSON(env utils.Env) string {
	if dir := cmp.Or(env.Get("CLAUDE_CONFIG_DIR"), env.Home()); dir != "" {
		return filepath.Join(dir, ".claude.json")
	}
	return ""
}

func claudeTrusts(env utils.Env, folders []string) bool {
	const maxSize = 256 << 20
	text, _ := utils.ReadText(claudeJSON(env), maxSize) // a missing or damaged file trusts nothing
	config, _ := jsontext.Parse(text)
	projects := config.Field("projects")
	return slices.ContainsFunc(folders, func(folder string) bool { return projects.Field(folder).Field("hasTrustDialogAccepted") == "true" })
}

func claudePlugins(dir, project string, settings []jsontext.JSON) (roots []string) {
	text, _ := utils.ReadText(filepath.Join(dir, "plugins", "installed_plugins.json"), MaxSettingsSize) // without it there are none
	registry, _ := jsontext.Parse(text)
	for id, copies := range registry.Field("plugins").Members() {
		var enabled jsontext.JSON
		for _, root := range settings {
			enabled = cmp.Or(root.Field("enabledPlugins").Field(id), enabled)
		}
		var root string
		for _, installed := range copies.Members() {
			if owner := installed.Field("projectPath").Text(); owner == project || owner == "" && root == "" {
				root = installed.Field("installPath").Text()
			}
		}
		if enabled == "true" && root != "" {
			roots = append(roots, root)
		}
	}
	return roots
}

func claudeDisablesPlugin(root jsontext.JSON, name string) bool {
	for id, enabled := range root.Field("enabledPlugins").Members() {
		if strings.HasPrefix(id, name+"@") && enabled == "false" {
			return true
		}
	}
	return false
}

func isClaudeNotes(path string) bool {
	return utils.Within(path, "plans") || utils.Within(path, "projects") && strings.Contains(path, "/memory/")
}

func claudeDropsUserSettings(words []string) bool {
	_, sources, given := strings.Cut(strings.Join(words, " "), "--setting-sources")
	sources, _, _ = strings.Cut(strings.TrimLeft(sources, " ="), " ")
	return given && !slices.Contains(strings.Split(sources, ","), "user")
}

func claudeSwitchedOff(root jsontext.JSON, managed bool) string {
	pluginOnly := root.Field("strictPluginOnlyCustomization")
	switch {
	case !managed:
	case root.Field("allowManagedHooksOnly") == "true":
		return `"allowManagedHooksOnly": true`
	case pluginOnly == "true" || slices.Contains(jsontext.Elements(pluginOnly), `"hooks"`):
		return `"strictPluginOnlyCustomization" for hooks`
	}
	return disablesAllHooks(root, managed)
}

func disablesAllHooks(root jsontext.JSON, _ bool) string {
	if root.Field("disableAllHooks") == "true" {
		return `"disableAllHooks": true`
	}
	return ""
}

// Each of the mistakes below made Claude Code 2.1.358 ignore the whole settings file.

// strictGroups yields, with its place, each matcher group of the events on which a mistake is not merely skipped.
func strictGroups(root jsontext.JSON) iter.Seq2[string, jsontext.JSON] {
	return func(yield func(string, jsontext.JSON) bool) {
		for _, event := range [...]string{"PreToolUse", "PermissionRequest"} {
			for g, group := range jsontext.Elements(root.Field("hooks").Field(event)) {
				if !yield(fmt.Sprintf("hooks.%s[%d]", event, g), group) {
					return
				}
			}
		}
	}
}

// claudeIgnores finds a value of the wrong type, or an entry that lacks a part.
func claudeIgnores(_ string, root jsontext.JSON) string {
	problem := cmp.Or(
		shape{
			strings:  "model apiKeyHelper outputStyle language agent",
			booleans: "disableAllHooks includeCoAuthoredBy alwaysThinkingEnabled enableAllProjectMcpServers respectGitignore spinnerTipsEnabled",
			numbers:  "cleanupPeriodDays",
			objects:  "permissions env statusLine enabledPlugins sandbox attribution",
		}.problem(root),
		shape{arrays: "allow ask deny additionalDirectories"}.problem(root.Field("permissions")),
		shape{arrays: "PermissionRequest"}.problem(root.Field("hooks")),
	)
	for where, group := range strictGroups(root) {
		problem = cmp.Or(problem, groupProblem(where, group))
	}
	if problem == "" {
		return ""
	}
	return problem + ", so Claude Code ignores the whole file"
}

func groupProblem(where string, group jsontext.JSON) string {
	if matcher := group.Field("matcher"); matcher != "" && !matcher.IsString() {
		return where + ` has a "matcher" that is not a string`
	}
	if !group.Field("hooks").IsArray() {
		return where + ` has no "hooks" array`
	}
	for i, entry := range jsontext.Elements(group.Field("hooks")) {
		if problem := entryProblem(entry); problem != "" {
			return fmt.Sprintf("%s.hooks[%d] %s", where, i, problem)
		}
	}
	return ""
}

func entryProblem(entry jsontext.JSON) string {
	kind, timeout := entry.Field("type").Text(), entry.Field("timeout")
	needed := map[string]string{"": "type", "command": "command", "prompt": "prompt", "agent": "prompt", "http": "url"}[kind]
	switch {
	case kind == "" || needed != "" && !entry.Field(needed).IsString():
		return fmt.Sprintf("has no %q", needed)
	case timeout != "" && number(timeout) <= 0:
		return `has a "timeout" that is not a positive number`
	case kind != "command":
		return ""
	}
	for _, arg := range jsontext.Elements(entry.Field("args")) {
		if !arg.IsString() {
			return `has "args" that are not all strings`
		}
	}
	if problem := (shape{strings: "if onFailure statusMessage", booleans: "async", arrays: "args"}).problem(entry); problem != "" {
		return "is malformed: " + problem
	}
	return ""
}

func claudeDoubts(root jsontext.JSON) (doubt string) {
	check := func(object jsontext.JSON, key, known string) {
		if name := object.Field(key); doubt == "" && name != "" && !utils.HasField(known, name.Text()) {
			doubt = fmt.Sprintf("%q: %s, for which Claude Code 2.1.358 ignores the whole file; it knows %s", key, name, strings.ReplaceAll(known, " ", ", "))
		}
	}
	check(root.Field("permissions"), "defaultMode", "default manual acceptEdits plan auto dontAsk bypassPermissions")
	for _, group := range strictGroups(root) {
		for _, entry := range jsontext.Elements(group.Field("hooks")) {
			check(entry, "type", "command prompt agent http mcp_tool")
			check(entry, "onFailure", "block continue")
		}
	}
	return doubt
}
