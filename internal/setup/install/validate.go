package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/settings"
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
	problem := shapeProblem(d)
	if ignores := d.Adapter().Doctor.Ignores; problem == "" && ignores != nil {
		problem = ignores(d.Text, d.JSON)
	}
	if problem == "" {
		return nil
	}
	return fmt.Errorf("%s: %s", d.Path, problem)
}

func shapeProblem(d *settings.Document) string {
	key, events := d.Layout().Key, d.Layout().Events(d.JSON)
	if events != "" && !events.IsObject() {
		return fmt.Sprintf("%q is not an object", key)
	}
	for _, spelling := range d.Adapter().Events {
		event := d.Client.NameOf(spelling.Ours)
		if groups := events.Field(event); groups != "" && !groups.IsArray() {
			return strings.TrimPrefix(key+"."+event, ".") + " is not an array"
		}
	}
	return ""
}

// unknownName describes a name that the tested client refuses. A later one may know it, so it stops no install.
func unknownName(d *settings.Document) string {
	if doubts := d.Adapter().Doctor.Doubts; doubts != nil && doubts(d.JSON) != "" {
		return d.Path + " has " + doubts(d.JSON)
	}
	return ""
}
