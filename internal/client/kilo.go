package client

import (
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Kilo is the Kilo CLI, which is built on OpenCode 1.
const Kilo Name = "kilo"

var kilo = Adapter{
	Name: Kilo, Title: "Kilo",
	Abilities:        shimAbilities,
	Recognize:        func(payload *Fields, _ utils.Env) bool { return isFromShim(payload, Kilo) },
	Read:             readStandard,
	Events:           shimEvents,
	Tools:            openCodeTools,
	SplitMCP:         splitOpenCodeMCP,
	Encode:           claudeAnswer,
	Denial:           claudeDenial,
	ShellCall:        func(dir, command string) jsontext.JSON { return shimCall(Kilo, dir, command) },
	AttachmentMarker: openCodeMarker,

	ProjectVariable: "CLAUDE_PROJECT_DIR",
	Settings: Settings{
		Folder: ".config/kilo", ParentVariable: "XDG_CONFIG_HOME", User: shimSettings, Project: ".kilo/" + shimSettings,
		Layout: shimLayout, Shim: Shim{"plugins/hookrail.js", OpenCodePlugin},
	},
	Protected: Protected{Config: "kilo.json kilo.jsonc", InProject: ".kilo/kilo.json .kilo/kilo.jsonc"},
	Switches:  Switches{Programs: "kilo kilocode", Flags: "--pure", Variables: "KILO_PURE"},
	Doctor: Doctor{
		AfterEdit: "Kilo loads its plugins when it starts, so restart it after the first install.",
		Versions:  []Version{{Since: "7.7.9", Otherwise: olderThanTested}},
	},
}
