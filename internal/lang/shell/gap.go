package shell

import (
	"context"
	"fmt"

	"github.com/hookrail/hookrail/internal/facts"
)

// The limits of one analysis.
const (
	MaxSteps      = 50_000   // statements and calls
	MaxDepth      = 100      // nested statements, substitutions and wrappers
	MaxSource     = 32 << 20 // bytes of code, counted again each time that it is parsed
	MaxWords      = 100_000  // words in one command
	maxGrowth     = 4 << 20  // of one word, beyond the size of all the code
	maxDirs       = 64       // candidate working directories
	maxCandidates = 16       // values of one variable
	maxVariants   = 256      // expansions of one command
	bindingCost   = 4        // of passing one variable, in bytes

	maxArithmeticBytes = 4 << 20 // of all the files that are searched for what arithmetic would run
)

// budget adds the evaluator's own counts to the budget of the whole analysis.
type budget struct {
	*facts.Budget

	ctx                  context.Context
	steps, depth, source int
	scriptSteps          int // of scripts on disk
	arithmeticBytes      int
	tooDeep              bool
}

func (b *budget) count(at *facts.Scope, steps int) {
	if !at.InScript() {
		b.steps += steps
	} else {
		b.scriptSteps += steps
	}
}

// Enter takes one step, one level down. If it returns true, call Leave afterwards.
func (e *Evaluator) Enter(at *facts.Scope) bool {
	b := &e.budget
	b.count(at, 1)
	switch {
	case !e.Spend(at, 0):
	case b.steps > MaxSteps || e.Holes.Full():
		e.Exhaust(at, fmt.Sprintf("the command takes more than the limit of %d steps", MaxSteps))
	case b.scriptSteps > maxScriptSteps:
		e.Exhaust(at, fmt.Sprintf("the command's scripts take more than the limit of %d steps", maxScriptSteps))
	case (b.steps+b.scriptSteps)%256 == 0 && b.ctx.Err() != nil:
		e.Exhaust(at, "the analysis was cut off by its deadline")
	case b.depth < MaxDepth:
		b.depth++
		return true
	case !b.tooDeep:
		b.tooDeep = true
		e.gap(at, facts.Limit, fmt.Sprintf("the command nests deeper than the limit of %d levels", MaxDepth))
	}
	return false
}

// Leave ends a level that Enter began.
func (e *Evaluator) Leave() { e.budget.depth-- }

// Spend charges for text that is about to be built, and reports whether the budget covers it.
func (e *Evaluator) Spend(at *facts.Scope, bytes int) bool { return e.budget.Spend(at, bytes) }

// Exhaust ends the analysis, and names the limit that was passed.
func (e *Evaluator) Exhaust(at *facts.Scope, detail string) { e.budget.Exhaust(at, detail) }

func (e *Evaluator) gap(at *facts.Scope, kind facts.GapKind, detail string) {
	e.host.Gap(facts.Gap{Scope: *at, Kind: kind, Detail: detail})
}
