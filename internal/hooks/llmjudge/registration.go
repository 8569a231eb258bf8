package llmjudge

import (
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Registration says how the hook is installed.
func Registration() registration.Registration {
	return registration.Registration{
		Args:         []string{"-preset", "default"},
		Triggers:     []registration.Trigger{{Event: hook.PreToolUse, Tools: client.CommandTools}},
		SendsCalls:   true,
		KeyVariables: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"},
		NoKey:        "llm-judge finds no ANTHROPIC_API_KEY here, and without one it asks about every command that it selects",
	}
}
