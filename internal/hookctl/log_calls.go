package hookctl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/hookctl/tune"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// recordsPerCall is more than all the hooks write about one call.
const recordsPerCall = 32

// loggedCall is the records of one call, or of one other event.
type loggedCall []audit.Record

// callsIn groups records, which come oldest first.
func callsIn(records []audit.Record) (calls []loggedCall) {
	const sideBySide = 200 // calls of other agents that may begin while one runs
	for _, r := range records {
		if r.Event == string(hook.PostToolBatch) && !isDecided(r) {
			continue // it says nothing more about the calls before it
		}
		at := -1
		for i := len(calls) - 1; i >= max(0, len(calls)-sideBySide) && at < 0; i-- {
			if calls[i].takes(&r) {
				at = i
			}
		}
		if at < 0 {
			at, calls = len(calls), append(calls, nil)
		}
		calls[at] = append(calls[at], r)
	}
	return calls
}

func (c loggedCall) takes(r *audit.Record) bool {
	isRepeat := func(earlier audit.Record) bool { return earlier.Hook == r.Hook && earlier.Event == r.Event }
	return c[0].IsOfSameCall(r) && (r.CallID != "" || !slices.ContainsFunc(c, isRepeat))
}

func isDecided(r audit.Record) bool { return r.Rule != "" || r.Verdict != hook.Pass.String() }

// row gives the strictest verdict, and names every hook and rule that decided something.
func (c loggedCall) row(home string) []string {
	strictness := func(r audit.Record) int {
		return 4*strings.Index("pass allow ask deny", r.Verdict) + len(r.Trial)
	}
	decided := slices.DeleteFunc(slices.Clone(c), func(r audit.Record) bool { return !isDecided(r) })
	slices.SortStableFunc(decided, func(a, b audit.Record) int { return strictness(b) - strictness(a) })
	verdict, hooks, rules := hook.Pass.String(), []string{}, []string{}
	for i, r := range decided {
		if i == 0 {
			verdict = shownVerdict(r)
		}
		if !slices.Contains(hooks, r.Hook) {
			hooks = append(hooks, r.Hook)
		}
		if r.Rule != "" && !slices.Contains(rules, r.Rule) {
			rules = append(rules, r.Rule)
		}
	}
	first, folder := c[0], c[0].Cwd
	if len(c) == 1 {
		hooks = []string{first.Hook}
	}
	if len(home) > 1 && utils.Within(folder, home) {
		folder = "~" + folder[len(home):]
	}
	session := "-"
	if first.Session != "" {
		session = conversation(first.Session)
	}
	return []string{
		localTime(first.Time), session, cmp.Or(folder, "-"), verdict, cmp.Or(strings.Join(hooks, ","), "-"), cmp.Or(strings.Join(rules, ","), "-"),
		utils.Truncate(tune.CallOf(first), cellWidth),
	}
}

func shownVerdict(r audit.Record) string {
	if r.Trial != "" {
		return "would " + r.Trial
	}
	return r.Verdict
}

// printCalls prints the latest calls, or with a limit of 0 all.
func (a *App) printCalls(records []audit.Record, limit int) error {
	calls := callsIn(records)
	if limit > 0 {
		calls = calls[max(0, len(calls)-limit):]
	}
	header := []string{"TIME", "CONVERSATION", "FOLDER", "VERDICT", "HOOK", "RULE", "CALL"}
	return printRows(a, false, calls, header, func(c loggedCall) []string { return c.row(a.Env.Home()) })
}
