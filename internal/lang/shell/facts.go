package shell

import "github.com/hookrail/hookrail/internal/facts"

// The facts that the evaluator reports itself.
type (
	Scope   = facts.Scope
	Gap     = facts.Gap
	GapKind = facts.GapKind
)

// The kinds of gap.
const (
	Limit          = facts.Limit
	Syntax         = facts.Syntax
	NetworkCode    = facts.NetworkCode
	UnknownCode    = facts.UnknownCode
	UnknownProgram = facts.UnknownProgram
	PowerShell     = facts.PowerShell
	Unseen         = facts.Unseen
	Arithmetic     = facts.Arithmetic
	ForkBomb       = facts.ForkBomb
)
