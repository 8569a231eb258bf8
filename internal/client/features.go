package client

// Feature is something that hookrail can do in some clients and not in others.
type Feature struct {
	Name  string // a row of the manual's table
	Has   bool
	Lacks string // says for hookctl doctor what follows without it
}

// Features lists the same features for every client, in the same order.
func (a *Adapter) Features() []Feature {
	layout, can := &a.Settings.Layout, a.Name.Can
	failsClosed := layout.FailClosed.Key != "" || can(BlocksOnTimeout)
	return []Feature{
		{"A guard's `ask` is a prompt", can(Asks), "a guard's ask is a denial with a code"},
		{"A hook can approve", can(Approves), "no hook can approve a call"},
		{"Output is redacted", can(ReplacesOutput), "a secret in the output of its own tools is reported, not redacted"},
		{"MCP output is redacted", can(ReplacesOutput) || can(ReplacesMCPOutput), "a secret in MCP output is reported, not redacted"},
		{"A missing or crashed guard blocks", failsClosed || layout.ExitsTwo || can(BlocksOnCrash), "a call runs if a guard is missing"},
		{"A guard that hangs blocks", failsClosed, "a call runs if the client's own timeout passes"},
		{"The agent reads session-guide at the start", !can(IgnoresStartContext), "the agent reads session-guide only after its first call"},
		{"`hookctl replay` reads its transcripts", a.Transcript.Calls != nil, "hookctl replay cannot read its transcripts"},
		{"Tested against the real client", !a.Untested, "hookrail is tested only on replayed payloads of it"},
	}
}

// Guests returns the clients that have no settings of their own, and load those of another.
func Guests() []*Adapter { return guests }
