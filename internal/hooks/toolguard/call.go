package toolguard

import (
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// call is the tool call being judged. Its URLs are found when a rule first needs them.
type call struct {
	*hook.Tool
	client   hook.Client
	found    []address
	searched bool
}

func (c *call) urls() []address {
	if c.searched || c.Kind != hook.FetchTool && c.Kind != hook.MCPTool && c.Kind != hook.OtherTool {
		return c.found
	}
	c.searched = true
	for _, url := range c.URLs {
		c.found = append(c.found, parseAddress(url))
	}
	for key, text := range c.Input.Strings() {
		if c.Kind != hook.FetchTool && isURLKey(key) && strings.TrimSpace(text) != "" {
			c.found = append(c.found, parseAddress(text))
		}
	}
	return c.found
}

func isURLKey(key string) bool {
	parts := utils.NameWords(key)
	return len(parts) > 0 && utils.HasField("url urls uri uris href", parts[len(parts)-1])
}

// subject returns a rule that names this call: the tool and, if wanted, the host of its only URL.
func (c *call) subject(withHost bool) string {
	subject := utils.QuoteGlob(c.Name)
	if withHost && len(c.urls()) == 1 && c.found[0].host != "" {
		subject += " url=" + c.found[0].bracketedHost()
	}
	return subject
}

func (c *call) decision(rule hook.Rule, subject string) hook.Decision {
	if rule.Verdict == hook.Pass {
		return hook.Decision{Rule: rule.ID, Subject: subject}
	}
	d := rule.Decision(hook.Detail{Label: "Call", Text: subject})
	if d.Subject = subject; rule.Verdict == hook.Deny {
		d.Message.Advice = "Do not reach for another tool to do the same; if it is needed, tell the user."
	}
	return d
}

// mcpName takes the name of an MCP tool apart. Both parts are "" for any other tool.
func (c *call) mcpName() (server, tool string) {
	server, tool, _ = client.MCPName(c.client, c.Name)
	return server, tool
}

// values returns the scalars at a path of keys. An array stands for each of its elements.
func values(value hook.JSON, path []string) []string { return valuesBy(value, path, hook.JSON.Field) }

// valuesBy is [values] with another way to find an object's field.
func valuesBy(value hook.JSON, path []string, lookUp func(hook.JSON, string) hook.JSON) (found []string) {
	switch {
	case value.IsArray():
		for _, element := range value.Members() {
			found = append(found, valuesBy(element, path, lookUp)...)
		}
	case value == "" || value == "null":
	case len(path) > 0:
		return valuesBy(lookUp(value, path[0]), path[1:], lookUp)
	case value.IsString():
		return []string{value.Text()}
	default:
		return []string{string(value)}
	}
	return found
}
