package pathguard

import (
	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/prompt"
	"github.com/hookrail/hookrail/pkg/hook"
)

// judgePrompt refuses a prompt that attaches a file whose reading would be stopped. The client
// reads such a file without a tool call, so no later hook sees it. A prompt cannot be asked about.
func (j *judgement) judgePrompt() hook.Decision {
	if prompt.SendAnyway(j.event) {
		return hook.Decision{}
	}
	j.judgeFacts(action.Of(j.ctx, j.event))
	if j.strictest.Verdict == hook.Pass {
		return hook.Decision{}
	}
	refusal := j.strictest.Finding.Rule
	refusal.Verdict, refusal.Instead = hook.Deny, "name the file without the @, or "+prompt.Advice
	d := refusal.Decision(hook.Detail{Label: "File", Text: "this prompt would attach " + j.here.Show(j.worst.path)})
	d.Subject = j.here.PatternFor(j.worst.path)
	return d
}
