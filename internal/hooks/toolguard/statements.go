package toolguard

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/query"
	"github.com/hookrail/hookrail/internal/rules/schema"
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
	if updatesEveryDocument(c, toolWords) {
		return true
	}
	isDatabase := utils.AnyInFields(words, "sql postgres postgresql pg mysql mariadb sqlite mssql") && utils.AnyInFields(toolWords, "query "+runningWords)
	var statements []string
	for key, text := range c.Input.Strings() {
		switch {
		case utils.HasField(proseKeys, key):
		case strings.HasSuffix(text, "/_delete_by_query"): // Elasticsearch's
			return true
		case utils.AnyInFields(utils.NameWords(key), "sql"), query.IsSQL(text),
			(isDatabase || utils.AnyInFields(utils.NameWords(key), "query queries statement statements")) && query.IsSQL(strings.ToUpper(text)):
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
	holdsNothing := schema.IsTestName(c.Input.Field("database").Text()) && !report.OpensOther
	return report.TooDeep || slices.ContainsFunc(report.Wipes, func(wipe string) bool {
		if database, whole := strings.CutPrefix(wipe, "DROP DATABASE "); whole {
			return !schema.IsTestName(database)
		}
		return !holdsNothing || strings.Contains(wipe, ".") // a name with a dot may lie in another database
	})
}

// updatesEveryDocument recognises MongoDB's updateMany without a filter.
func updatesEveryDocument(c *call, toolWords []string) bool {
	for range c.Input.Field("filter").Members() {
		return false
	}
	return slices.Equal(toolWords, []string{"update", "many"}) && c.Input.Field("filter").Text() == ""
}
