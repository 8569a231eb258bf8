package client

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Action is what a hook tells the client to do. A stricter one compares greater.
type Action uint8

// The actions.
const (
	Proceed Action = iota // the client's own permission check decides
	Approve
	Ask
	Block
)

// Answer is what a hook has to say, before a client's adapter puts it into that client's form.
type Answer struct {
	EventName     string // of the event that is answered, in the client's spelling
	Action        Action
	Reason        string
	Context       string // extra text for the model
	Notice        string // a message for the user alone
	UpdatedInput  jsontext.JSON
	UpdatedOutput jsontext.JSON
}

// objects reports whether the answer stops the call in a client that cannot ask.
func (a Answer) objects() bool { return a.Action >= Ask }

// reply is an answer in the making, in the layout that most clients share.
type reply struct{ top, specific object }

// blockingReply blocks for an ask too. It holds all of an answer but the updates.
func blockingReply(a Answer) (r reply) {
	if a.objects() {
		r.top.text("decision", "block")
		r.top.text("reason", a.Reason)
	}
	r.addTexts(a)
	return r
}

// nestedReply has Claude Code's form of a decision before a tool. It holds all of an answer but a new output.
func nestedReply(e *Event, a Answer) (r reply) {
	if e.Name == PreToolUse && a.Action != Proceed {
		r.specific.text("permissionDecision", [...]string{Approve: "allow", Ask: "ask", Block: "deny"}[a.Action])
		r.specific.text("permissionDecisionReason", a.Reason)
		r.addTexts(a)
	} else {
		r = blockingReply(a)
	}
	r.specific.add("updatedInput", a.UpdatedInput)
	return r
}

// nestedDenial is [Adapter.Denial] for a client that reads only the decision of [nestedReply].
func nestedDenial(output jsontext.JSON) (reason string, denied bool) {
	specific := output.Field("hookSpecificOutput")
	return specific.Field("permissionDecisionReason").Text(), specific.Field("permissionDecision").Text() == "deny"
}

// feedbackAsContext turns an objection to a tool's output into text for the model.
func feedbackAsContext(a Answer) Answer {
	if a.objects() {
		a.Action, a.Context = Proceed, paragraphs(a.Reason, a.Context)
	}
	return a
}

func (r *reply) addTexts(a Answer) {
	r.top.text("systemMessage", a.Notice)
	r.specific.text("additionalContext", a.Context)
}

// json closes the reply to the event that the client calls name.
func (r *reply) json(name string) jsontext.JSON {
	if len(r.specific) > 0 {
		r.specific.text("hookEventName", name)
		r.top.member("hookSpecificOutput", append(r.specific, "}")...)
	}
	return r.top.json()
}

// blockDenial is [Adapter.Denial] for the answers of [blockingReply].
func blockDenial(output jsontext.JSON) (reason string, denied bool) {
	return output.Field("reason").Text(), output.Field("decision").Text() == "block"
}

// replacingByBlock rewrites an answer for a client whose only way to replace a tool's output is a block,
// which shows the reason in its place. Feedback on an output then has to travel as context.
func replacingByBlock(event *Event, a Answer) Answer {
	if event.Name == PostToolUse {
		a = feedbackAsContext(a)
		if a.UpdatedOutput != "" {
			a.Action, a.Reason = Block, outputText(a.UpdatedOutput)
		}
	}
	a.UpdatedOutput = ""
	if a.objects() {
		a.UpdatedInput = ""
	}
	return a
}

// outputText returns what the model would read of a tool's response. It is never blank,
// since Codex ignores a block without a reason and would send the original.
func outputText(response jsontext.JSON) string {
	var texts []string
	for key, text := range cmp.Or(response.Field("llmContent"), response.Field("content"), response).Strings() {
		if !utils.HasField("type mimeType data blob", key) && strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	return cmp.Or(strings.Join(texts, "\n"), "(no text)")
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// object builds a JSON object without empty members: a null makes the client drop a denial.
// It holds the text in pieces, so that a large output is copied once.
type object []string

func (o *object) add(key string, value jsontext.JSON) {
	if value != "" && value != "null" {
		o.member(key, string(value))
	}
}

func (o *object) member(key string, value ...string) {
	separator := ","
	if len(*o) == 0 {
		separator = "{"
	}
	*o = append(append(*o, separator+`"`+key+`":`), value...)
}

func (o *object) text(key, value string) {
	if value != "" {
		o.add(key, jsontext.Quote(value))
	}
}

// json returns the object, or "" if it has no members.
func (o *object) json() jsontext.JSON {
	if len(*o) == 0 {
		return ""
	}
	return jsontext.JSON(strings.Join(append(*o, "}"), ""))
}
