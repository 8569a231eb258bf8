package hook

import (
	"cmp"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/store/audit"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The names of the flags for a run that nobody watches.
const (
	UnattendedFlag = "unattended"
	NotifyFlag     = "notify"
)

// absence holds the values of those flags.
type absence struct {
	leftAlone bool
	notify    string
}

func (in *Instance) defineAbsenceFlags() {
	in.flags.BoolVar(&in.leftAlone, UnattendedFlag, false, "nobody is there to ask: deny instead, and let the call wait for approval")
	in.flags.StringVar(&in.notify, NotifyFlag, "", "run the shell `COMMAND` on an ask, a denial, a loss, a hold or a gate's release, with JSON on its standard input")
}

// tellPosture passes -unattended on to the policy. The hooks of a chain take turns with one event, and each has its own flags.
func (in *Instance) tellPosture(event *Event) {
	if event.LeftAlone != in.leftAlone {
		event.LeftAlone = in.leftAlone
	}
}

// sendNotification starts the -notify command if a decision is an incident. It runs after the answer,
// and nothing that goes wrong in it counts.
func (in *Instance) sendNotification(event *Event, d Decision, now time.Time) {
	isRoutine := d.Verdict < Ask && d.Rule == ""
	if in.notify == "" || isRoutine || event.SessionID == client.TrialSession {
		return
	}
	_ = recovered(func() error {
		record := in.Record(event, d, now)
		if record.Incident() == "" {
			return nil
		}
		// In the project, the command could pick up a repository's scripts and modules.
		dir := event.Env.Home()
		if !sys.IsFolder(dir) {
			dir = "/"
		}
		return sys.Detach(in.notify, dir, event.Env, notification(&record, d))
	})
}

// notification is the audit record with two more keys: the kind of incident, and a line for a person.
func notification(record *audit.Record, d Decision) []byte {
	const maxText = 400
	said := cmp.Or(record.Reason, d.Notice, record.Hook+" ["+record.Rule+"]")
	text, rest, _ := strings.Cut(said, "\n")
	if record.Incident() == audit.Loss {
		text = strings.Join(strings.Fields(text+" "+rest), " ")
	}
	if record.Call != "" {
		text = strings.TrimSuffix(text, ".") + ". Call: " + utils.Truncate(record.Call, maxText/4)
	}
	text = utils.Printable(utils.Truncate(text, maxText))
	if record.Code != "" {
		text += " (to approve: hookctl approve " + record.Code + ")"
	}
	head := `{"kind":` + Quote(string(record.Incident())) + `,"text":` + Quote(text) + ","
	return append([]byte(head), record.Line()[len("{"):]...)
}
