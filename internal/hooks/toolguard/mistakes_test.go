package toolguard

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestRulesThatCouldNeverMatch(t *testing.T) {
	for rule, cause := range map[string]string{
		"WebSearch\u200b":     "invisible character",
		"mcp__my–server":      "typographic dash",
		"Tool flag=–force":    "typographic dash",
		"Tool query=“drop”":   "typographic quotes",
		"“WebSearch”":         "typographic quotes",
		`WebSearch \`:         "backslash",
		"WebSearch // no":     "comment",
		"WebSearch # no":      "comment",
		"`WebSearch`":         "markup",
		"$ WebSearch":         "prompt sign",
		"Tool branch==main":   "one =",
		"mcp__github:*":       "not a tool name",
		"Tool title='– a'":    "",
		"Tool title=a–b":      "",
		`Tool sign="=1" a=b=`: "",
	} {
		if _, err := parseRule(rule, &hook.Rule{}); (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", rule, err, cause)
		}
	}
}

func TestAFieldInAnotherCaseStopsButNeverApproves(t *testing.T) {
	input := hooktest.Object("branch", "main")
	hooktest.New(t, Hook(), "-deny", "Push Branch=main").Tool("Push", input).Want(t, hook.Deny, "")
	hooktest.New(t, Hook(), "-approve", "Push Branch=main").Tool("Push", input).Want(t, hook.Pass, "")
	hooktest.New(t, Hook(), "-deny", "Push dry_run!=true").Tool("Push", hooktest.Object("DRY_RUN", "true")).Want(t, hook.Deny, "")
	hooktest.New(t, Hook(), "-deny", "WebFetch URL=example.com").Tool("WebFetch", hooktest.Object("url", "https://example.com/a")).Want(t, hook.Deny, "")
}
