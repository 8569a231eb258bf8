package client

import (
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/jsontext"
)

// Shim declares the JavaScript plugin of a client that starts no command hooks itself. The shim reads the
// settings file one folder above it, which is hookrail's own, and runs the entries there as Claude Code would.
type Shim struct {
	File string // relative to the folder of the settings file; "" if the client needs no shim
	API  ShimAPI
}

// ShimAPI names a family of plugin interfaces.
type ShimAPI string

// The interfaces.
const (
	OpenCodePlugin ShimAPI = "opencode"
	PiExtension    ShimAPI = "pi"
)

const (
	// shimKey is the member of a payload in which a shim names its client.
	shimKey = "hookrail_client"
	// shimSettings is the name of the file that a shim reads.
	shimSettings = "hookrail.json"
	// shimAbilities are those that the shim itself provides.
	shimAbilities = ReplacesOutput | BlocksOnCrash | BlocksOnTimeout
)

var shimEvents = []EventSpelling{{Ours: PreToolUse}, {Ours: PostToolUse}, {Ours: UserPromptSubmit}, {Ours: SessionStart}, {Ours: Stop}}

var shimLayout = Layout{
	Key: "hooks", TimeoutKey: "timeout", TimeoutUnit: time.Second, DefaultTimeout: time.Minute,
	NoMatchers: true, RegexMatchers: true, ProjectWord: "${CLAUDE_PROJECT_DIR}",
}

func isFromShim(payload *Fields, name Name) bool {
	return payload.Value(shimKey).Text() == string(name)
}

func shimCall(name Name, dir, command string) jsontext.JSON {
	return withMembers(standardCall("PreToolUse", "bash", dir, command), `"`+shimKey+`":"`+string(name)+`"`)
}

// IsShimName reports whether a path ends like some client's shim.
func IsShimName(path string) bool {
	for _, a := range all {
		if rest, ok := strings.CutSuffix(path, a.Settings.Shim.File); ok && rest != path && strings.HasSuffix(rest, "/") {
			return true
		}
	}
	return false
}
