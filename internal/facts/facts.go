// Package facts says what a tool call would do: the programs that it would run, the files that it
// would touch, and the gaps in what is known. Package action makes facts, and policies only read them.
package facts

import (
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// Facts is what a command would do. Branches are all taken, and a command with several
// candidate folders or values is listed once for each.
type Facts struct {
	Calls    []*Call   // in order; builtins and wrappers too
	Accesses []*Access // in order
	Indirect []*Access // in order: the paths that are reached through git, a mount or other [program.Means]
	Gaps     []Gap
	Printed  []word.Word // the unknown text that would reach the terminal, and so the model

	Assignments []Assignment // all that the command sets, in order
	Assigned    []string     // the names of the variables among them

	LeavesJobs bool // it starts something that may go on after the call has ended

	// CutsFileNames is set if an expansion such as ${file##*/} works on a wildcard's matches. The
	// wildcard that results is then only like the names, and the files that it matches say nothing of them.
	CutsFileNames bool
}

// Call is one program or builtin that would run.
type Call struct {
	Scope // Dir counts options such as git -C
	*program.Invocation

	Number   int // its index in Calls, plus one
	Effect   program.Effect
	Stdin    word.Word
	HasStdin bool
	// PipedSince is the number of calls before its pipeline, or else before itself.
	PipedSince int
	Output     word.Word // what it prints; see Facts.Shown
	Wraps      bool      // it runs other calls or code, which are listed too

	// World answers questions about the call's surroundings, such as its environment.
	World *World
}

// Parent returns the call that led to scope, or nil.
func (f *Facts) Parent(scope Scope) *Call {
	if scope.Parent == 0 {
		return nil
	}
	return f.Calls[scope.Parent-1]
}

// Shown returns the holes whose text would reach the terminal, as it is or through filters.
func (f *Facts) Shown() []*word.Hole {
	var holes []*word.Hole
	for hole := range word.Join(f.Printed, "").Sources() {
		holes = append(holes, hole)
	}
	return holes
}

// Grade says how far the command reaches before any rule looks at it: 0 reads only, 1 changes
// something locally, 2 is hard to undo or leaves the machine, 3 is irreversible.
func (f *Facts) Grade() int {
	grade := 0
	for _, call := range f.Calls {
		grade = max(grade, call.Effect.Grade())
	}
	for _, access := range f.Accesses {
		if access.Role.Changes() {
			grade = max(grade, 1)
		}
	}
	for _, gap := range f.Gaps {
		if grade = max(grade, 1); gap.Hides() {
			grade = max(grade, 2)
		}
	}
	return grade
}

// GradeName describes a grade.
func GradeName(grade int) string {
	return [...]string{"reads only", "changes something locally", "hard to undo, or reaches outside the machine", "irreversible"}[grade]
}

// OfPowerShell returns the facts of a PowerShell command, which is one gap.
func OfPowerShell() *Facts {
	return &Facts{Gaps: []Gap{{Kind: PowerShell, Detail: "PowerShell commands are not analysed"}}}
}

// Match is the answer to a question about facts that may have holes.
type Match uint8

// The answers. A stronger one compares greater.
const (
	No Match = iota
	Maybe
	Yes
)
