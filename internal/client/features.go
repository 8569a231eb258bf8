package client

// Feature is something that hookrail can do in some clients and not in others.
type Feature struct {
	Name  string // a column of the manual's table
	Has   bool
	Lacks string // says for hookctl doctor what follows without it
}

// Features lists the same features for every client, in the same order.
func (a *Adapter) Features() []Feature {
	layout, can := &a.Settings.Layout, a.Name.Can
	failsClosed := layout.FailClosed.Key != "" || can(BlocksOnTimeout)
	return []Feature{
		{"Asks", can(Asks), "a guard's ask is a denial with a code"},
		{"Approves", can(Approves), "no hook can approve a call"},
		{"Redacts output", can(ReplacesOutput), "a secret in the output of its own tools is reported, not redacted"},
		{"Redacts MCP output", can(ReplacesOutput) || can(ReplacesMCPOutput), "a secret in MCP output is reported, not redacted"},
		{"Blocks on a crash", failsClosed || layout.ExitsTwo || can(BlocksOnCrash), "a call runs if a guard is missing"},
		{"Blocks on a timeout", failsClosed, "a call runs if the client's own timeout passes"},
		{"Guide at the start", !can(IgnoresStartContext), "the agent reads session-guide only after its first call"},
		{"Replay", a.Transcript.Calls != nil, "hookctl replay cannot read its transcripts"},
		{"Tested live", !a.Untested, "hookrail is tested only on replayed payloads of it"},
	}
}

// Guests returns the clients that have no settings of their own, and load those of another.
func Guests() []*Adapter { return guests }
