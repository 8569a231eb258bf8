package fileformat

import (
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Registration says how the hook is installed.
func Registration() registration.Registration {
	return registration.Registration{
		Args:     []string{"-preset", "default"},
		Triggers: []registration.Trigger{{Event: hook.PostToolUse, Tools: client.ChangeTools}, {Event: hook.Stop}},
	}
}
