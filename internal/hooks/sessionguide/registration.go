package sessionguide

import (
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Registration says how the hook is installed.
func Registration() registration.Registration {
	return registration.Registration{
		Default:        true,
		Single:         true,
		Triggers:       []registration.Trigger{{Event: hook.SessionStart}, {Event: hook.PostToolUse, Only: client.IgnoresStartContext}},
		TellsIfMissing: true,
	}
}
