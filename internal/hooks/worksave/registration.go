package worksave

import (
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
)

// Registration says how the hook is installed.
func Registration() registration.Registration {
	return registration.Registration{Default: true, Single: true, KeepsRecords: true, Triggers: []registration.Trigger{
		{Event: hook.PreToolUse, Tools: client.ActingTools},
		{Event: hook.PostToolUse, Tools: client.ActingTools},
		{Event: hook.PostToolUseFailure, Tools: client.ActingTools},
		{Event: hook.Stop},
	}}
}
