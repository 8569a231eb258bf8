package hook

import "github.com/hookrail/hookrail/internal/client"

// answer renders a decision in the client's dialect, or returns "" when there is nothing to say.
func answer(event *Event, d Decision) JSON {
	action := [...]client.Action{Pass: client.Proceed, Allow: client.Approve, Ask: client.Ask, Deny: client.Block}[d.Verdict]
	return client.Of(event.Client).Encode(event, client.Answer{
		EventName: event.Client.NameOf(event.Name), Action: action, Reason: d.Reason, Context: d.Context, Notice: d.Notice,
		UpdatedInput: d.UpdatedInput, UpdatedOutput: d.UpdatedOutput,
	})
}
