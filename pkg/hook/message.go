package hook

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The lengths at which the parts of a [Message] are cut.
const (
	maxDetail   = 300
	maxSentence = 2000
)

// Message is a decision's reason in parts. Each part is masked, then cut, and only then joined to
// the others, so a policy hands over whole values and shortens nothing itself. It reads:
//
//	hook [rule]: Why
//	Label: Text
//	Instead: Instead
//	Advice
type Message struct {
	Why     string
	Details []Detail // those without a text are left out
	Instead string
	Advice  string // a last line for the model, which a question to the user leaves out
}

// Detail is one line of a [Message], such as the call that matched.
type Detail struct{ Label, Text string }

// Decision returns the rule's verdict, with its reason, the details and its alternative as the message.
func (r Rule) Decision(details ...Detail) Decision {
	return Decision{Verdict: r.Verdict, Rule: r.ID, Message: &Message{Why: r.Reason, Details: details, Instead: r.Instead}}
}

// render masks a decision's texts, and turns its Message into its Reason.
func (in *Instance) render(event *Event, d Decision) Decision {
	texts := []string{d.Reason, d.Notice, d.Subject}
	if m := d.Message; m != nil {
		texts = append(texts, d.Rule, m.Why, m.Instead, m.Advice)
		for _, detail := range m.Details {
			texts = append(texts, detail.Text)
		}
	}
	masker := maskerFor(event, d.Secrets, texts...)
	d.Reason, d.Notice = masker.MaskMessage(d.Reason), masker.MaskMessage(d.Notice)
	d.Subject = masker.Excerpt(d.Subject, maxSentence)
	if d.Message != nil {
		d.Reason = d.Message.render(in.Name, d.Rule, masker)
		if d.Message.Advice != "" {
			d.advice = d.Reason[strings.LastIndexByte(d.Reason, '\n'):]
		}
		d.Message = nil
	}
	return d
}

func (m *Message) render(hook, rule string, masker secrets.Scanner) string {
	shown := func(text string, limit int) string { return utils.Printable(masker.Excerpt(text, limit)) }
	lines := []string{hook + " [" + shown(rule, maxSentence) + "]: " + shown(m.Why, maxSentence)}
	add := func(label, text string, limit int) {
		if text == "" {
			return
		}
		if label != "" {
			label = utils.Printable(label) + ": "
		}
		lines = append(lines, label+shown(text, limit))
	}
	for _, detail := range m.Details {
		add(detail.Label, detail.Text, maxDetail)
	}
	add("Instead", m.Instead, maxSentence)
	add("", m.Advice, maxSentence)
	return strings.Join(lines, "\n")
}

// maskerFor returns a scanner that hides the values in extra, and every secret in texts. It reads the
// .env files only if a text has a word that could be one of their values, which spares most calls the disk.
func maskerFor(event *Event, extra []string, texts ...string) (masker secrets.Scanner) {
	if slices.ContainsFunc(texts, secrets.MayHoldKnown) {
		masker = secrets.ForProject(event.Env, event.ProjectDir(), event.Cwd)
	}
	for _, value := range extra {
		masker.Known = append(masker.Known, secrets.Known{Level: secrets.Certain, Value: value})
	}
	return masker
}
