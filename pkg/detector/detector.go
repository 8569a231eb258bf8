// Package detector turns a shell command into facts, without running any of it.
//
// [Analyze] unwraps quoting, variables, wrappers, decoders and scripts, and reports the calls
// that would run, the files that they would touch, and the gaps in what it understood.
// A policy is then a few lines over those [Facts], usually with a [Pattern]:
//
//	facts := detector.Analyze(ctx, command, detector.Env{Dir: cwd, Vars: os.Environ()})
//	for _, call := range facts.Calls {
//		if pattern.Match(call) == detector.Yes { ... }
//	}
package detector

import (
	"context"

	"github.com/hookrail/hookrail/internal/analysis"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
)

type (
	// Env is where a command would start: its folder Dir, and its variables Vars.
	Env = analysis.Env
	// Facts is what a command would do: its Calls, Accesses and Gaps, each in order.
	Facts = facts.Facts
	// Call is one program or builtin that would run, with its Name, Args, Options and Operands.
	Call = facts.Call
	// Access is one use of a Path in a Role, such as a read or a deletion.
	Access = facts.Access
	// Target is one file or folder that an [Access] starts from, with its wildcards expanded.
	Target = facts.Target
	// Gap is something that was not understood. Its method Hides says whether that could be any command.
	Gap = facts.Gap
	// Match is the answer to a question about facts of which a part may be unknown.
	Match = facts.Match
)

// The answers. A stronger one compares greater.
const (
	No    = facts.No
	Maybe = facts.Maybe
	Yes   = facts.Yes
)

// The limits of one analysis.
const (
	MaxAccesses = analysis.MaxAccesses // the accesses of one command
	MaxScript   = analysis.MaxScript   // the bytes of one script
	MaxWalk     = facts.MaxWalk        // the entries that one walk of a Target looks at
)

var (
	// ErrUnknownPath is returned for an access that cannot be placed on this machine's disk.
	ErrUnknownPath = facts.ErrUnknownPath
	// ErrWalkTooLong is returned by a walk that has passed [MaxWalk].
	ErrWalkTooLong = facts.ErrWalkTooLong
)

// Analyze works out what command would do. It reads scripts and folders from the disk, and starts
// git only to look up an alias. It always returns: what it cannot finish becomes a gap.
func Analyze(ctx context.Context, command string, env Env) *Facts {
	return analysis.Analyze(ctx, command, env)
}

// PowerShell returns the facts of a PowerShell command, which is one gap.
func PowerShell() *Facts { return facts.OfPowerShell() }

// NewAccess returns the access of a tool that names an absolute path directly.
func NewAccess(use program.FileUse) *Access { return facts.NewAccess(use) }

// Route renders the way to a call, as in "eval > base64 > sh", or returns "" for a direct one.
func Route(scope facts.Scope) string { return facts.Route(scope) }

// GradeName describes what the method Grade of [Facts] returns.
func GradeName(grade int) string { return facts.GradeName(grade) }
