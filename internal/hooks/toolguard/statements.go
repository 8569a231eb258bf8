package toolguard

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/query"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// runningWords in a tool's name say that it runs statements, whatever else the name says.
	runningWords = "execute exec run apply"
	// textWords in a tool's name say that it stores, sends, searches or examines text, which may well quote a statement.
	textWords = "file files issue issues comment review message messages mail email note notes page pages doc docs document documentation " +
		"memory memories observations entities commit pull pr gist snippet task ticket todo chat ask think thinking sequentialthinking " +
		"search grep find edit replace patch type fill translate format lint explain validate analyze parse generate save saved reply post"
	// textServers are the same for a server's name.
	textServers = "github gitlab git jira linear slack notion confluence context7 filesystem memory playwright serena"
	// proseKeys name a field that describes the call.
	proseKeys = "title description name message comment summary reason explanation"
)

// sendsWipe reports whether an MCP tool is given statements that drop or empty something, under any key.
func sendsWipe(c *call) bool {
	if c.Kind != hook.MCPTool {
		return false
	}
	server, tool := c.mcpName()
	serverWords, toolWords := utils.NameWords(server), utils.NameWords(tool)
	if utils.AnyInFields(serverWords, textServers) || utils.AnyInFields(toolWords, textWords) && !utils.AnyInFields(toolWords, runningWords) {
		return false
	}
	words := slices.Concat(serverWords, toolWords)
	var statements []string
	for key, text := range c.Input.Strings() {
		switch {
		case utils.HasField(proseKeys, key):
		case utils.AnyInFields(utils.NameWords(key), "sql"), query.IsSQL(text),
			utils.AnyInFields(utils.NameWords(key), "query queries statement statements") && query.IsSQL(strings.ToUpper(text)):
			statements = append(statements, text)
		case utils.AnyInFields(words, "mongo mongodb mongosh tinker") && len(query.Calls(text)) > 0,
			utils.AnyInFields(words, "redis valkey upstash") && query.Redis(strings.Fields(text)):
			return true
		}
	}
	dialect := query.Standard
	if utils.AnyInFields(words, "mysql mariadb planetscale bigquery clickhouse tidb") {
		dialect = query.MySQL
	}
	report := query.SQL(strings.Join(statements, "\n;\n"), dialect)
	return len(report.Wipes) > 0 || report.TooDeep
}
