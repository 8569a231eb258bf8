package readonly

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// standsForFiles reports whether the names that a wildcard brings in can only be read as files: not as
// options, as code, as a file to write, or as files after an option's value, as in grep -e .* notes.txt.
func (p *Proof) standsForFiles(call *facts.Call, glob word.Word) bool {
	if call.Tolerates() < program.AnyFiles && slices.Contains(call.Route, "xargs") {
		return false // it takes quotes off the names
	}
	if names := p.namesOf(call, glob); names != plainNames {
		return names == noNames
	}
	takesFiles := call.Tolerates() >= program.ManyFiles || p.IsTrusted(call)
	countsOperands := call.Name == "git" && utils.HasField("config symbolic-ref ls-remote", call.Sub()) // a second one changes the meaning
	return takesFiles && !countsOperands && isFileOperand(call, glob)
}

// names is what a wildcard brings in.
type names uint8

const (
	noNames    names = iota // it stays as it is
	plainNames              // each stays one operand
	riskyNames              // one may become an option or another file, or they are not known
)

func (p *Proof) namesOf(call *facts.Call, glob word.Word) names {
	if p.hasLooseWildcards() && !ignoresOptions(call) {
		return riskyNames
	}
	// A variable may have carried the names here from any folder that the command has been in.
	folders := []word.Word{call.World.Cwd()}
	if len(p.Assigned) > 0 {
		folders = p.folders()
	}
	var worst names
	for _, folder := range folders {
		worst = max(worst, p.namesIn(folder, glob))
	}
	return worst
}

// hasLooseWildcards reports whether some wildcard in the facts stands for other names than those that it matches.
func (p *Proof) hasLooseWildcards() bool {
	// What a program prints becomes a word through a substitution, or through one of these.
	readsLines := slices.ContainsFunc(p.Calls, func(call *facts.Call) bool { return call.Name == "read" || call.Name == "xargs" })
	return p.CutsFileNames || slices.ContainsFunc(p.Calls, func(call *facts.Call) bool {
		if !call.Output.IsGlob() || !readsLines && !slices.Contains(call.Route, "$(...)") {
			return false
		}
		// ls DIR prints names without their folder, as basename does.
		if call.Name == "ls" {
			return len(call.Operands) > 0 && !call.Has("-d")
		}
		return call.Name != "echo" && call.Name != "printf"
	})
}

func (p *Proof) folders() (folders []word.Word) {
	for _, call := range p.Calls {
		if cwd := call.World.Cwd(); !slices.ContainsFunc(folders, func(have word.Word) bool { return have.Raw() == cwd.Raw() }) {
			folders = append(folders, cwd)
		}
	}
	return folders
}

func (p *Proof) namesIn(cwd, glob word.Word) names {
	if !glob.Known() || !word.IsPlain(cwd.Raw()) {
		return riskyNames
	}
	path := word.Under(cwd, glob)
	matches, err := p.globs.Expand(path)
	switch {
	case err != nil:
		return riskyNames
	case len(matches) == 1 && matches[0] == path.Text:
		return noNames
	}
	folder := strings.TrimSuffix(path.Text, glob.Text)
	if slices.ContainsFunc(matches, func(match string) bool { return isRiskyName(cwd.Text, strings.TrimPrefix(match, folder)) }) {
		return riskyNames
	}
	return plainNames
}

// isRiskyName allows for a name that has been through an unquoted variable: the shell splits it
// at its blanks, and expands the wildcards in the pieces.
func isRiskyName(cwd, name string) bool {
	pieces := strings.Fields(name)
	return slices.ContainsFunc(pieces, func(piece string) bool {
		if piece[0] == '-' && piece != "-" {
			return true
		}
		// Brackets are common in names, as in app/[id]. They can yield a dash only at the start.
		mayMatchOthers := strings.ContainsAny(piece, "*?") || piece[0] == '['
		return mayMatchOthers || len(pieces) > 1 && utils.Exists(utils.Abs(cwd, piece))
	})
}
