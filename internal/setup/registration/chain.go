package registration

import (
	"iter"
	"slices"

	"github.com/hookrail/hookrail/internal/client"
)

const (
	// Chain is the program that runs several hooks in one process.
	Chain = "hook-chain"
	// Programs lists all of hookrail's programs, separated by spaces.
	Programs = HookNames + " " + Chain + " hookctl"
	// ChainSeparator stands between two hooks in its arguments.
	ChainSeparator = "--"
)

// Links yields the bounds of each hook in the arguments of [Chain]: its name is args[start], and its flags end before end.
func Links(args []string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(args); {
			end := len(args)
			if at := slices.Index(args[start:], ChainSeparator); at >= 0 {
				end = start + at
			}
			if end > start && !yield(start, end) {
				return
			}
			start = end + 1
		}
	}
}

// Concerns reports whether the hook is registered for an event and its tool.
func (r *Registration) Concerns(event *client.Event) bool {
	return slices.ContainsFunc(r.Triggers, func(t Trigger) bool {
		return t.Event == event.Name && event.Client.Can(t.Only) && t.Tools.Selects(event)
	})
}
