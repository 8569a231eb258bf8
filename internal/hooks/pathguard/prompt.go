package pathguard

import (
	"os"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/prompt"
	"github.com/hookrail/hookrail/pkg/hook"
)

// judgePrompt refuses a prompt that attaches a file whose reading would be stopped. The client
// reads such a file without a tool call, so no later hook sees it. A prompt cannot be asked about.
func (j *judgement) judgePrompt() hook.Decision {
	if prompt.SendAnyway(j.event) {
		return hook.Decision{}
	}
	attached := &facts.Facts{}
	for _, path := range append(prompt.Files(j.event), prompt.Appended(j.event)...) {
		if info, err := os.Stat(path); err == nil {
			role := program.Read
			if info.IsDir() {
				role = program.List
			}
			attached.Accesses = append(attached.Accesses, facts.NewAccess(program.FileUse{Role: role, Path: word.Plain(path)}))
		}
	}
	j.judgeFacts(attached)
	if j.strictest.Verdict == hook.Pass {
		return hook.Decision{}
	}
	refusal := j.strictest.Finding.Rule
	refusal.Verdict, refusal.Instead = hook.Deny, "name the file without the @, or "+prompt.Advice
	d := refusal.Decision(hook.Detail{Label: "File", Text: "this prompt would attach " + j.here.Show(j.worst.path)})
	d.Subject = j.here.PatternFor(j.worst.path)
	return d
}
