package worksave

import (
	"context"
	"errors"
	"slices"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/pkg/hook"
)

// undosIn returns the calls of hookctl undo that would change files.
func undosIn(found *facts.Facts) (undos []*facts.Call) {
	for _, call := range found.Calls {
		if call.Name == "hookctl" && call.Sub() == "undo" && !call.Remote && !program.HookctlOnlyShows(call.Invocation) {
			undos = append(undos, call)
		}
	}
	return undos
}

// judgeUndos lets an agent undo its own conversation's calls, and asks about any other.
func (v *visit) judgeUndos(ctx context.Context, undos []*facts.Call) hook.Decision {
	var undone []string
	for _, call := range undos {
		if !call.Dir.Known() || slices.ContainsFunc(call.Args, func(arg word.Word) bool { return !arg.Known() }) {
			return foreignUndoRule.Decision(hook.Detail{Label: "Undoes", Text: "a call whose id is not known beforehand"})
		}
		var operands []string
		for _, operand := range call.Operands {
			operands = append(operands, operand.Text)
		}
		since, _ := call.Value("--since")
		choice := saved.NewChoice(call.Dir.Text, operands, since.Text)
		choice.Session, choice.Undone = client.SessionIn(v.event.Env), undone
		records, err := v.store.Choose(ctx, choice)
		if err != nil && !errors.Is(err, saved.ErrNoCall) {
			return foreignUndoRule.Decision(hook.Detail{Label: "Undoes", Text: "a call that cannot be looked up: " + err.Error()})
		}
		for _, record := range records {
			if record.Session != v.event.SessionID {
				return foreignUndoRule.Decision(hook.Detail{Label: "Undoes", Text: record.ID + ": " + record.Command})
			}
			if len(choice.Paths) == 0 {
				undone = append(undone, record.ID)
			}
		}
	}
	return hook.Decision{}
}
