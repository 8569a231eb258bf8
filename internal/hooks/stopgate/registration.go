package stopgate

import (
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Registration says how the hook is installed.
func Registration() registration.Registration {
	return registration.Registration{
		Triggers:         []registration.Trigger{{Event: hook.Stop}, {Event: hook.SessionStart}, {Event: hook.SubagentStart}, {Event: hook.SubagentStop}},
		UserScopeCaution: "This gate runs in every project, also in a clone that you do not trust. `--scope local` keeps a gate to this one.",
	}
}
