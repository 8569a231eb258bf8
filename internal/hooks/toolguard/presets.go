package toolguard

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

var presetNames = [...]string{"default", "mcp", "claude", "claude-web", "context7", "playwright"}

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
	{hook.Rule{
		ID: "mcp-statement", Preset: "mcp", Verdict: hook.Ask,
		Reason:  "these statements drop or empty a table, a collection or a database, or change every row",
		Instead: "add a WHERE clause or a filter, or take a backup and let the user confirm",
	}, sendsWipe},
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

// isLocalTool selects the clients' own tools that stay on the machine. The other guards judge their input.
func isLocalTool(c *call) bool { return client.IsLocalTool(c.client, c.Tool) }

func isWebTool(c *call) bool { return client.HasTrait(c.client, c.Tool, client.Web) }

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
