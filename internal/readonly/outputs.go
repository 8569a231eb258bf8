package readonly

import (
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The few outputs of programs that are unknown, yet sure to be harmless as another program's word.

// Printer returns the call of the named program that prints a hole, or nil.
func (p *Proof) Printer(hole *word.Hole, name string) *facts.Call {
	if hole == nil || hole.Call == 0 || p.Calls[hole.Call-1].Name != name {
		return nil
	}
	return p.Calls[hole.Call-1]
}

// IsRevision reports whether all that is unknown in a word is a commit's id, or the current branch's name after a remote's.
// A name alone will not do, since a ref can be named like an option.
func (p *Proof) IsRevision(w word.Word) bool {
	rest, afterRemote := strings.CutPrefix(w.Text, "origin/")
	if w.Known() || w.IsGlob() || strings.ContainsAny(rest, "/:-") {
		return false
	}
	for hole := range w.Holes() {
		query := p.Printer(hole, "git")
		if query == nil || !printsCommit(query) && (!afterRemote || !printsBranch(query)) {
			return false
		}
	}
	return afterRemote || w.Leading() != nil
}

func printsCommit(query *facts.Call) bool {
	return query.Sub() == "merge-base" || parsesHead(query) && program.OnlyOf(query.Options, "--short --verify")
}

func printsBranch(query *facts.Call) bool {
	if query.Sub() == "branch" {
		return len(query.Args) == 3 && query.Has("--show-current")
	}
	return parsesHead(query) && program.OnlyOf(query.Options, "--abbrev-ref")
}

// parsesHead recognises the uses of git rev-parse that hand none of their words back.
func parsesHead(query *facts.Call) bool {
	return query.Sub() == "rev-parse" && query.DashDash < 0 && len(query.Operands) == 1 && utils.HasField("HEAD HEAD^ HEAD~1", query.Operands[0].Text)
}

// IsGoSource reports whether a path lies in Go's module cache or standard library, which hold published code.
func (p *Proof) IsGoSource(path word.Word) bool {
	first, rest, hasSlash := strings.Cut(path.Text, "/")
	query := p.Printer(path.With(first).Hole(), "go")
	if query == nil || query.Sub() != "env" || len(query.Args) != 3 {
		return false
	}
	if !hasSlash || word.HasHole(rest) || strings.Contains(rest, "..") || strings.ContainsAny(rest, " \t\n") {
		return false
	}
	variable := query.Operand(0).Text
	return variable == "GOMODCACHE" || variable == "GOROOT" || variable == "GOPATH" && strings.HasPrefix(rest, "pkg/mod/")
}
