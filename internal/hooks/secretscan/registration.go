package secretscan

import (
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Registration says how the hook is installed.
func Registration() registration.Registration {
	return registration.Registration{
		Default: true,
		Single:  true,
		Triggers: []registration.Trigger{
			{Event: hook.PreToolUse}, {Event: hook.PostToolUse}, {Event: hook.PostToolUseFailure},
			{Event: hook.PostToolBatch}, {Event: hook.UserPromptSubmit}, {Event: hook.PreCompact}, {Event: hook.SessionStart},
			{Event: hook.SessionEnd},
		},
		FileFlags: []string{"rules", "terms"},
	}
}
