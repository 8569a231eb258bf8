package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

// read is [settings.Read] with the place of a syntax error.
func read(file settings.File) (*settings.Document, error) {
	document, err := settings.Read(file)
	if !errors.Is(err, settings.ErrSyntax) {
		return document, err
	}
	bare := document.Bare()
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(bare), new(json.RawMessage)))
	if !ok {
		return document, err
	}
	before, cause := bare[:max(syntax.Offset-1, 0)], syntax.Error()
	switch rest := bare[len(before):]; {
	case strings.HasPrefix(rest, "/"):
		cause = "a comment, which JSON does not allow"
	case strings.HasSuffix(strings.TrimSpace(before), ",") && strings.IndexAny(rest, "}]") == 0:
		cause = "a comma before the closing bracket"
	}
	return document, fmt.Errorf("%s:%d: %w: %s", file.Path, strings.Count(before, "\n")+1, settings.ErrSyntax, cause)
}

// validate finds what makes the client ignore a whole file that is valid JSON, and what cannot be edited.
func validate(d *settings.Document) error {
	problem := shapeProblem(d.JSON.Field("hooks"), d.Client)
	if problem == "" && d.Client == hook.Claude {
		problem = claudeProblem(d.JSON)
	}
	if problem == "" && d.Client == hook.Codex {
		problem = codexProblem(d)
	}
	if problem == "" {
		return nil
	}
	return fmt.Errorf("%s: %s", d.Path, problem)
}

func shapeProblem(hooks hook.JSON, client hook.Client) string {
	if hooks != "" && !hooks.IsObject() {
		return `"hooks" is not an object`
	}
	for _, entry := range catalog.All() {
		for _, trigger := range triggersOf(entry, client) {
			event := client.NameOf(trigger.Event)
			if groups := hooks.Field(event); groups != "" && !groups.IsArray() {
				return "hooks." + event + " is not an array"
			}
		}
	}
	return ""
}

func codexProblem(d *settings.Document) string {
	if strings.HasPrefix(d.Text, bom) {
		return "Codex ignores a file that starts with a byte order mark; save it as plain UTF-8"
	}
	for key := range d.JSON.Members() {
		if key != "hooks" && key != "description" {
			return fmt.Sprintf("Codex ignores a file with the unknown key %q", key)
		}
	}
	return ""
}

// switchedOff returns the setting in a document that keeps hooks from running, or "".
func switchedOff(d *settings.Document) string {
	switch {
	case d.Client == hook.Claude && d.JSON.Field("disableAllHooks") == "true":
		return `"disableAllHooks": true`
	case d.Scope == settings.Managed && d.JSON.Field("allowManagedHooksOnly") == "true":
		return `"allowManagedHooksOnly": true`
	case d.Client == hook.Gemini && d.JSON.Field("hooksConfig").Field("enabled") == "false":
		return `"hooksConfig": {"enabled": false}`
	}
	return ""
}
