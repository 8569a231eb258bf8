package hook

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// FailureRule is the rule id under which a hook's own failure is logged.
const FailureRule = "hook-failure"

const maxFailureText = 600

// fail answers for a hook that could not judge.
func (in *Instance) fail(p Process, event *Event, cause error) int {
	d, complaint := in.failure(event, cause)
	if complaint == "" {
		return in.respond(p, event, d)
	}
	// Status 2 with a reason on stderr alone blocks in every client, whatever -client says.
	_, _ = fmt.Fprintln(p.Stderr, complaint)
	in.record(event, d, time.Now())
	return 2
}

// failure returns the decision of a hook that could not judge. It must neither let harm through nor
// lock the user out. The complaint is for the model, and is "" unless the call is blocked.
func (in *Instance) failure(event *Event, cause error) (Decision, string) {
	masker := maskerFor(event, nil, cause.Error())
	line := in.Name + ": " + utils.Printable(masker.Excerpt(cause.Error(), maxFailureText)) + in.suspect()
	d := Decision{Rule: FailureRule, Reason: line}
	guards := in.Role == Guard || in.Role == Redactor
	switch {
	case in.Role == Approver:
	case guards && (event.Name == PreToolUse || event.Name == ""):
		d.Verdict = Deny
		return d, line + " (the call is blocked)" + wayOn(cause, smallerCall)
	case in.Role == Redactor && event.Name == PostToolUse && event.CanReplaceOutput():
		d.Notice = line + " (the output was withheld)"
		d.UpdatedOutput = Withhold(cmp.Or(event.Tool.Response, usualResponse(event)), "[withheld: "+line+wayOn(cause, smallerOutput)+"]")
	default:
		d.Notice = line
	}
	return d, ""
}

// What the agent can do after a missed deadline, since the same call would only miss it again.
const (
	smallerCall   = "Do the work in smaller steps, such as fewer files in each call or commit, or ask the user to run it themselves"
	smallerOutput = "Ask for less of the output at a time"
)

// wayOn returns the advice as a further sentence if the cause is the deadline.
func wayOn(cause error, advice string) string {
	if errors.Is(cause, errDeadline) {
		return ". " + advice
	}
	return ""
}

// usualResponse stands in for the response in an input that could not be read.
func usualResponse(event *Event) JSON {
	if shaped := client.Of(event.Client).UsualResponse; shaped != nil {
		return shaped(event.Tool.Name)
	}
	return `"?"`
}

// Withhold replaces the text of a tool's response with note. It keeps the shape,
// since the client sends the original when the shape is wrong.
func Withhold(response JSON, note string) JSON {
	return response.MapKeys(secrets.Mask).MapStrings(func(key, text string) string {
		if text == "" || utils.HasField("type mode cellType output_type mimeType media_type", key) && len(text) <= 32 || IsMedia(key, text) {
			return text
		}
		return note
	})
}

// IsMedia recognises an encoded PNG, JPEG, GIF, WebP or PDF. A note in its place would not decode.
func IsMedia(key, text string) bool {
	if key != "base64" && key != "data" {
		return false
	}
	return len(text) > 4 && utils.HasField("iVBO /9j/ R0lG UklG JVBE", text[:4]) && !strings.ContainsAny(text, " \n")
}
