package pathguard

import (
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Registration says how the hook is installed.
func Registration() registration.Registration {
	return registration.Registration{
		Default:   true,
		Args:      []string{"-preset", "default"},
		Triggers:  []registration.Trigger{{Event: hook.PreToolUse}, {Event: hook.UserPromptSubmit}, {Event: hook.ConfigChange}, {Event: hook.SessionStart}},
		FileFlags: []string{"ignore-file"},
		SoleGate:  []string{"-root", registration.ProjectDir, "-outside", "ask"},
	}
}
