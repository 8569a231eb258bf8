package client

import "strings"

// IsUnattended reports whether nobody is there to answer a question: the user has said so, or the client does.
func (e *Event) IsUnattended() bool {
	adapter := Of(e.Client)
	if attended := variable(e.Env, adapter.AttendedVariable); attended != "" {
		return e.LeftAlone || attended == "0"
	}
	name, value, isDeclared := strings.Cut(adapter.Headless, "=")
	return e.LeftAlone || isDeclared && e.Env.Get(name) == value
}

// CanPrompt reports whether the client puts a hook's question about this call to the user.
func (e *Event) CanPrompt() bool {
	return e.Client.Can(Asks) && e.PermissionMode != "auto" && !e.IsUnattended()
}

// TrialSession is the session of the calls with which hookctl tries an installed hook.
const TrialSession = "hookctl"
