package toolguard

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

var presetNames = [...]string{"default", "mcp", "claude", "claude-web", "context7", "playwright"}

// localTools are the clients' own tools that stay on the machine. The other guards judge their input.
const localTools = "Agent Task Bash BashOutput KillShell Monitor PowerShell Read Write Edit NotebookEdit Glob Grep LSP " +
	"Skill SlashCommand ToolSearch Workflow AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree " +
	"TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop ListAgents SendMessage ReportFindings " +
	"CronCreate CronDelete CronList ScheduleWakeup ReadNotifications McpTaskCheck ListMcpResourcesTool ReadMcpResourceTool " +
	// earlier versions of Claude Code
	"MultiEdit NotebookRead LS TodoRead KillBash " +
	// Codex and Gemini CLI
	"apply_patch update_plan view_image run_shell_command read_file read_many_files write_file replace " +
	"glob grep_search search_file_content list_directory write_todos"

// presetRules is in order of precedence: a preset that knows a tool beats the guess from its verb.
var presetRules = [...]struct {
	hook.Rule
	matches func(*call) bool
}{
	{hook.Rule{ID: "claude-tools", Preset: "claude", Reason: "the client's built-in tools, apart from those that use the network"}, isLocalTool},
	{hook.Rule{ID: "claude-web", Preset: "claude-web", Reason: "the client's tools that fetch and search the web"}, isWebTool},
	{hook.Rule{ID: "context7", Preset: "context7", Reason: "Context7's documentation look-ups"}, isContext7Lookup},
	{hook.Rule{ID: "playwright", Preset: "playwright", Reason: "Playwright's browser tools, apart from uploads, stored logins and code"}, isPlainBrowsing},
	{hook.Rule{
		ID: "mcp-destroy", Preset: "mcp", Verdict: hook.Ask,
		Reason: "this MCP tool destroys something, which git cannot bring back",
	}, isDestructive},
}

func (g *toolGuard) isOn(rule hook.Rule) bool {
	named := slices.Contains(g.flags.Presets, rule.Preset) || rule.Preset == "mcp" && slices.Contains(g.flags.Presets, "default")
	return named && !g.flags.IsOff(rule.ID)
}

func (g *toolGuard) judgeByPresets(c *call) hook.Decision {
	for _, preset := range presetRules {
		if g.isOn(preset.Rule) && preset.matches(c) {
			return c.decision(preset.Rule, c.subject(false))
		}
	}
	return hook.Decision{}
}

func isLocalTool(c *call) bool {
	watchesSocket := c.Name == "Monitor" && c.Kind != hook.ShellTool
	return utils.HasField(localTools, c.Name) && !watchesSocket
}

func isWebTool(c *call) bool {
	return utils.HasField("WebFetch WebSearch web_fetch web_search google_web_search", c.Name)
}

// toolOf returns the tool's name if its server has this word in its own, as plugin_context7_context7 has.
func toolOf(c *call, serverWord string) string {
	if server, tool := c.mcpName(); slices.Contains(utils.NameWords(server), serverWord) {
		return strings.ReplaceAll(tool, "-", "_")
	}
	return ""
}

func isContext7Lookup(c *call) bool {
	return utils.HasField("resolve_library_id query_docs get_library_docs", toolOf(c, "context7"))
}

func isPlainBrowsing(c *call) bool {
	const plain = "annotate click close console_messages drag emulate_media fill_form find generate_locator handle_dialog " +
		"hide_highlight highlight hover navigate navigate_back navigate_forward network_requests pdf_save press_key " +
		"resize select_option snapshot tabs take_screenshot type wait_for"
	action, ok := strings.CutPrefix(toolOf(c, "playwright"), "browser_")
	family, _, _ := strings.Cut(action, "_")
	leavesTheWeb := func(a address) bool { return !utils.HasField("http https about", a.scheme) }
	return ok && (utils.HasField(plain, action) || utils.HasField("mouse verify video start stop", family)) &&
		!slices.ContainsFunc(c.urls(), leavesTheWeb)
}

// isDestructive also reads the verb of a tool that takes it as an argument, such as {"method":"delete"}.
func isDestructive(c *call) bool {
	if c.Kind != hook.MCPTool {
		return false
	}
	_, tool := c.mcpName()
	name := utils.NameWords(tool)
	if destroys(name) {
		return true
	}
	for key, value := range c.Input.Members() {
		if utils.HasField("action operation op method command", key) && len(value) <= maxVerbArgument && !slices.ContainsFunc(name, isReadingVerb) {
			if verb := utils.NameWords(value.Text()); len(verb) > 0 && destroys(verb) && destroys(slices.Concat(verb, name)) {
				return true
			}
		}
	}
	return false
}
