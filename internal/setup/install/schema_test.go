package install

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestFilesThatClaudeCodeIgnores(t *testing.T) {
	on := func(event, entry string) string { return `{"hooks":{"` + event + `":[{"hooks":[{` + entry + `}]}]}}` }
	command := func(more string) string { return on("PreToolUse", `"type":"command","command":"true",`+more) }
	for text, want := range map[string]string{
		`{"env":{"A":1},"cleanupPeriodDays":0,"permissions":{"deny":[5],"defaultMode":"plan"}}`: "",
		command(`"onFailure":"continue","args":["a"],"async":false,"timeout":0.5`):              "",
		on("Stop", `"type":"command"`): "",

		`{"cleanupPeriodDays":"30"}`:                `"cleanupPeriodDays" is not a number`,
		`{"includeCoAuthoredBy":"false"}`:           `"includeCoAuthoredBy" is not true or false`,
		`{"statusLine":"x"}`:                        `"statusLine" is not an object`,
		`{"permissions":{"allow":"Bash"}}`:          `"allow" is not an array`,
		on("PermissionRequest", `"type":"command"`): `hooks.PermissionRequest[0].hooks[0] has no "command"`,
		on("PreToolUse", `"type":"http"`):           `has no "url"`,
		on("PreToolUse", `"command":"true"`):        `has no "type"`,
		command(`"args":[1]`):                       "not all strings",
		command(`"onFailure":true`):                 `"onFailure" is not a string`,

		`{"permissions":{"defaultMode":"bypass"}}`: `"defaultMode": "bypass", for which`,
		on("PreToolUse", `"type":"commnd"`):        `"type": "commnd", for which`,
		command(`"onFailure":"deny"`):              "it knows block, continue",
	} {
		document, err := settings.Parse(settings.File{Client: hook.Claude}, text)
		if err != nil {
			t.Fatal(err)
		}
		got := unknownName(document)
		if err := validate(document); err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
