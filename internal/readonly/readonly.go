// Package readonly proves that a command only reads.
//
// A grammar says which forms of its program only read, and on what conditions (program.Proof).
// This package adds what only the whole command can tell: that nothing in it is unknown, that no word
// could turn into an option (words.go), and that no variable changes what a program does (variables.go).
// It starts no child, and looks at the disk only to expand wildcards.
package readonly

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

const systemFolders = "/bin /usr/bin /usr/local/bin /opt/homebrew/bin /usr/local/go/bin"

// Command reports whether a command is proven to change no file and no git state, in a shell with this
// environment. It may still show a secret or contact a host, and it takes the repository's settings to run no code.
func Command(found *facts.Facts, env utils.Env) bool {
	changes := slices.ContainsFunc(found.Accesses, func(access *facts.Access) bool { return access.Role.Changes() })
	return !changes && (&Proof{Facts: found, Env: env}).Doubt() < program.MayChange
}

// Except is [Command] for a command whose changes the caller accounts for: its redirections, and the calls
// that accounted accepts. Those must still be installed programs with known words, and all else must only read.
func Except(found *facts.Facts, env utils.Env, accounted func(*facts.Call) bool) bool {
	if len(found.Gaps) > 0 || slices.ContainsFunc(found.Calls, func(call *facts.Call) bool { return !isLocal(call) }) {
		return false
	}
	return (&Proof{Facts: found, Env: env, Trusts: accounted}).Doubt() < program.MayChange
}

// Proof is the examination of one command's calls. Its accesses are for the caller to judge.
type Proof struct {
	*facts.Facts
	Env utils.Env

	// Trusts, if set, picks calls that may do anything, and so may the scripts on disk that they run.
	Trusts func(*facts.Call) bool

	globs word.Globber
}

// Doubt returns the gravest thing that stands against the command.
func (p *Proof) Doubt() program.Doubt {
	isUnexplained := func(gap facts.Gap) bool { return gap.Hides() || !p.IsTrusted(p.Parent(gap.Scope)) }
	if len(p.Calls) == 0 || slices.ContainsFunc(p.Gaps, isUnexplained) {
		return program.MayChange
	}
	var doubt program.Doubt
	for _, call := range p.Calls {
		if p.InTrustedScript(call.Scope) {
			continue
		}
		if !p.IsTrusted(call) {
			doubt = max(doubt, doubtOf(call))
		}
		if doubt == program.MayChange {
			return doubt
		}
		doubt = max(doubt, p.doubtOfWords(call))
	}
	if !p.setsOnlyOwnVariables() {
		return program.MayChange
	}
	return doubt
}

// IsTrusted reports whether the caller vouches for a call, which may be nil.
func (p *Proof) IsTrusted(call *facts.Call) bool {
	return call != nil && p.Trusts != nil && p.Trusts(call)
}

// InTrustedScript reports whether scope lies in a script on disk that a trusted call runs.
func (p *Proof) InTrustedScript(scope facts.Scope) bool {
	return scope.InScript() && p.IsTrusted(p.Parent(scope))
}

// IsInstalled reports whether the program comes from PATH or a system folder.
func IsInstalled(call *facts.Call) bool {
	spelled := call.Args[0]
	dir, _ := filepath.Split(spelled.Text)
	return word.IsPlain(spelled.Raw()) && (dir == "" || utils.HasField(systemFolders, strings.TrimSuffix(dir, "/")))
}

// isLocal reports whether the command itself runs an installed program on this machine.
func isLocal(call *facts.Call) bool { return !call.Remote && !call.InScript() && IsInstalled(call) }

func doubtOf(call *facts.Call) program.Doubt {
	switch {
	case !isLocal(call):
		return program.MayChange
	case call.AsksAboutItself() && !call.Wraps:
		return program.NoDoubt
	case call.Name == "find" && call.Wraps: // -exec alone counts as a change, but its command is a call of its own
	case call.Effect != program.ReadOnly:
		return program.MayChange
	}
	return call.Doubt()
}
