// Package audit stores the hooks' decisions as JSON Lines.
package audit

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Version is the format version that every record carries.
const Version = 1

// MaxField is the length at which every text but the call is cut.
const MaxField = 512

const maxCallText = 2048

// Record is one decision.
type Record struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Hook    string    `json:"hook"`
	Client  string    `json:"client,omitempty"`
	Event   string    `json:"event,omitempty"`
	Session string    `json:"session,omitempty"`
	Cwd     string    `json:"cwd,omitempty"`
	Tool    string    `json:"tool,omitempty"`
	Call    string    `json:"call,omitempty"`
	CallID  string    `json:"call_id,omitempty"` // the client's id for the call, the same in every hook's record
	Code    string    `json:"code,omitempty"`    // under which the user can approve the call
	Verdict string    `json:"verdict"`
	Rule    string    `json:"rule,omitempty"`
	Subject string    `json:"subject,omitempty"`
	Reason  string    `json:"reason,omitempty"`
	Trial   string    `json:"trial,omitempty"` // the verdict that a rule on trial would have given
	Grade   *int      `json:"grade,omitempty"`

	isMasked bool
}

type textField struct {
	key   string
	value *string
}

func (r *Record) texts() [14]textField {
	return [...]textField{
		{"hook", &r.Hook}, {"client", &r.Client}, {"event", &r.Event}, {"session", &r.Session},
		{"cwd", &r.Cwd}, {"tool", &r.Tool}, {"call", &r.Call}, {"call_id", &r.CallID}, {"code", &r.Code}, {"verdict", &r.Verdict},
		{"rule", &r.Rule}, {"subject", &r.Subject}, {"reason", &r.Reason}, {"trial", &r.Trial},
	}
}

// Masked returns the record as the log holds it: without the secrets that masker finds, and then cut to size.
func (r Record) Masked(masker secrets.Scanner) Record {
	r.Version, r.isMasked = Version, true
	for _, field := range [...]*string{&r.Event, &r.Session, &r.Cwd, &r.Tool, &r.CallID} {
		*field = utils.Truncate(*field, MaxField)
	}
	r.Rule, r.Subject = masker.Excerpt(r.Rule, MaxField), masker.Excerpt(r.Subject, MaxField)
	r.Reason = utils.Truncate(masker.MaskMessage(r.Reason), MaxField)
	// The subject and the reason quote the call too, so they share its allowance.
	r.Call = masker.Excerpt(withoutHeredocs(r.Call), maxCallText-len(r.Subject)-len(r.Reason))
	return r
}

// Line encodes r without reflection, whose first use would cost a tenth of a hook's run.
func (r Record) Line() []byte {
	line := append(make([]byte, 0, 512), `{"v":`...)
	line = strconv.AppendInt(line, Version, 10)
	line = r.Time.UTC().AppendFormat(append(line, `,"time":"`...), time.RFC3339Nano)
	line = append(line, '"')
	if !r.isMasked {
		r = r.Masked(secrets.Scanner{})
	}
	for _, field := range r.texts() {
		if *field.value != "" {
			line = gjson.AppendJSONString(append(line, `,"`+field.key+`":`...), *field.value)
		}
	}
	if r.Grade != nil {
		line = strconv.AppendInt(append(line, `,"grade":`...), int64(*r.Grade), 10)
	}
	return append(line, "}\n"...)
}

// withoutHeredocs ends a command after the line that opens a here-document,
// since the body is usually a file's content.
func withoutHeredocs(command string) string {
	for from := 0; from < maxCallText; {
		at := strings.Index(command[from:], "<<")
		if at < 0 {
			break
		}
		from += at + len("<<")
		if strings.HasPrefix(command[from:], "<") {
			continue
		}
		if end := strings.IndexByte(command[from:], '\n'); end >= 0 {
			return command[:from+end] + " ..."
		}
		break
	}
	return command
}
