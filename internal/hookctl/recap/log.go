package recap

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/hookctl/tune"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/pkg/hook"
)

// progress is what must be remembered of a conversation while its records are read.
type progress struct {
	recent       []audit.Record // the first record of each of its latest calls
	stops        map[stopKey]int
	asks         map[string]int // the places in Stopped, by the id of the call
	turn         Ending         // "" while a turn goes on
	isClosed     bool
	watchesTurns bool // some hook is called at the end of a turn
	saved        []*saved.Record
	pushCalls    []audit.Record // the ends of the calls that ran git push
}

type stopKey struct{ kind, rule, call string }

// AddRecord adds one record of the audit log. They must come oldest first.
func (r *Report) AddRecord(record audit.Record) {
	if record.Session == "" || record.Session == client.TrialSession {
		return
	}
	c := r.of(record.Session, record.Cwd, record.Time)
	c.Client = cmp.Or(c.Client, record.Client)
	c.follow(&record)
	if record.Rule == "" && record.Verdict == hook.Pass.String() {
		return
	}
	switch incident := record.Incident(); {
	case record.Hook == "stop-gate" && record.Rule == "": // a second entry has repeated the first one's answer
	case record.Hook == "stop-gate":
		c.addGate(&record)
	case incident == audit.Ask || incident == audit.Denial || incident == audit.Hold:
		c.addStop(&record, incident)
	case record.Rule == audit.OwnWorkRule:
		c.Discarded = append(c.Discarded, Discard{Time: record.Time, Call: record.Call, What: record.Reason})
	case record.Hook == "secret-scan" && isAfterCall(&record) && record.Rule != hook.FailureRule:
		c.addSecret(&record)
	case record.Reason == audit.ApprovedReason:
		if at, found := c.stops[stopKey{string(audit.Ask), record.Rule, tune.CallOf(record)}]; found {
			c.Stopped[at].LetRun = true
		}
	}
}

func isAfterCall(record *audit.Record) bool {
	return strings.HasPrefix(record.Event, string(hook.PostToolUse))
}

// follow counts the calls, and keeps track of the turn.
func (c *Conversation) follow(record *audit.Record) {
	const sideBySide = 16 // calls whose records may be mixed
	c.watchesTurns = c.watchesTurns || record.Hook == "work-save" || record.Hook == "stop-gate"
	switch event := hook.EventName(record.Event); {
	case event == hook.PreToolUse:
		for i := range slices.Backward(c.recent) {
			if c.recent[i].IsOfSameCall(record) {
				return
			}
		}
		c.Calls, c.turn, c.isClosed = c.Calls+1, "", false
		c.recent = append(c.recent[max(0, len(c.recent)-sideBySide):], *record)
	case isAfterCall(record):
		if at, wasAsked := c.asks[record.CallID]; wasAsked {
			c.Stopped[at].LetRun = true
		}
		if event == hook.PostToolUse {
			c.notePush(record)
		}
	case record.Incident() == audit.Hold:
		c.turn = Held
	case event == hook.Stop:
		c.turn = Finished
	case event == hook.SessionEnd:
		c.isClosed = true
	case event == hook.UserPromptSubmit && c.turn != Held:
		c.turn, c.isClosed = "", false
	}
}

func (c *Conversation) ending(now time.Time) Ending {
	const longCall = 15 * time.Minute
	// After a red gate the agent was sent back to work, whatever the other hooks said at that stop.
	isSentBack := c.Gate != nil && c.Gate.Result == gateRed && c.turn == Finished
	switch {
	case c.turn != "" && !isSentBack:
		return c.turn
	case c.isClosed && c.watchesTurns:
		return Interrupted
	case c.isClosed:
		return Closed
	case now.Sub(c.Ended) < longCall:
		return Running
	}
	return Silent
}

func (c *Conversation) addStop(record *audit.Record, kind audit.Incident) {
	if c.stops == nil {
		c.stops, c.asks = map[stopKey]int{}, map[string]int{}
	}
	key := stopKey{string(kind), record.Rule, tune.CallOf(*record)}
	at, isRepeat := c.stops[key]
	if !isRepeat {
		at, c.stops[key] = len(c.Stopped), len(c.Stopped)
		c.Stopped = append(c.Stopped, Stop{Time: record.Time, Kind: key.kind, Hook: record.Hook, Rule: key.rule, Call: key.call})
	}
	// A hook that is registered twice answers one call twice.
	if stop := &c.Stopped[at]; record.CallID == "" || record.CallID != stop.callID {
		stop.Times, stop.callID, stop.LetRun = stop.Times+1, record.CallID, false
	}
	if kind == audit.Ask && record.CallID != "" {
		c.asks[record.CallID] = at
	}
	if kind == audit.Hold {
		c.Secrets = slices.DeleteFunc(c.Secrets, func(s Secret) bool { return s.Call == key.call })
	}
}

func (c *Conversation) addSecret(record *audit.Record) {
	secret := Secret{record.Time, record.Rule, tune.CallOf(*record), client.Name(cmp.Or(record.Client, string(client.Default))).Can(client.ReplacesOutput)}
	if !slices.ContainsFunc(c.Secrets, func(s Secret) bool { return s.Rule == secret.Rule && s.Call == secret.Call }) {
		c.Secrets = append(c.Secrets, secret)
	}
}

const gateRed = "red"

func (c *Conversation) addGate(record *audit.Record) {
	c.Gate = cmp.Or(c.Gate, &Gate{})
	result := strings.TrimPrefix(record.Rule, "gate-")
	if result == gateRed {
		c.Gate.RedRuns++
	}
	c.Gate.Result, c.Gate.Command = result, record.Subject
}
