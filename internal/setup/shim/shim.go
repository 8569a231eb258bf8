// Package shim holds the JavaScript plugins through which some clients reach the hooks. Only hookctl links it.
package shim

import (
	"embed"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/jsontext"
)

// Each shim is run.js, followed by the file that speaks the client's interface.
//
//go:embed *.js
var sources embed.FS

const header = "// Written by hookctl install, which also replaces it. The hooks and their flags are in ../hookrail.json.\n"

// Text returns a client's shim.
func Text(c *client.Adapter) (string, error) {
	text := header + "const client = " + string(jsontext.Quote(string(c.Name))) + ";\n\n"
	for _, name := range []string{"run", string(c.Settings.Shim.API)} {
		source, err := sources.ReadFile(name + ".js")
		if err != nil {
			return "", err
		}
		text += string(source)
	}
	return text, nil
}

// IsOurs reports whether some version of hookctl has written a text.
func IsOurs(text string) bool { return strings.Contains(text, "// Written by hookctl install") }
