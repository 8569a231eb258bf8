package client

// IsUnattended reports whether nobody is there to answer a question: the user has said so, or the client does.
func (e *Event) IsUnattended() bool {
	return e.LeftAlone || variable(e.Env, Of(e.Client).AttendedVariable) == "0"
}

// CanPrompt reports whether the client puts a hook's question about this call to the user.
func (e *Event) CanPrompt() bool {
	return e.Client.Can(Asks) && e.PermissionMode != "auto" && !e.IsUnattended()
}

// TrialSession is the session of the calls with which hookctl tries an installed hook.
const TrialSession = "hookctl"
