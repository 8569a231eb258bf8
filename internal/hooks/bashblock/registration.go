package bashblock

import (
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Registration says how the hook is installed.
func Registration() registration.Registration {
	return registration.Registration{
		Default:        true,
		Args:           []string{"-preset", "default"},
		Triggers:       []registration.Trigger{{Event: hook.PreToolUse, Tools: client.CommandTools}},
		SoleGate:       []string{"-default", "ask"},
		TellsIfMissing: true,
	}
}
