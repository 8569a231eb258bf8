package readonly

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// publicVariables never hold a credential, so they may be shown even where only the agent's shell has them.
const publicVariables = "PATH SHELL USER TERM LANG TMPDIR VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV PYTHONPATH JAVA_HOME GOPATH GOROOT CARGO_HOME NODE_ENV"

// doubtOfWords says whether something in a call's words or input could turn into an option, or be a credential.
func (p *Proof) doubtOfWords(call *facts.Call) program.Doubt {
	args := call.Args[1:]
	switch {
	case slices.ContainsFunc(args, func(arg word.Word) bool { return !p.staysAsParsed(call, arg) }):
		return program.MayChange
	case mayHoldVariable(call.Stdin) || slices.ContainsFunc(args, mayHoldVariable):
		return program.ShowsSecret
	}
	return program.NoDoubt
}

// staysAsParsed reports whether a word is sure to mean to the program what its grammar took it for.
func (p *Proof) staysAsParsed(call *facts.Call, arg word.Word) bool {
	tolerates, hole := call.Tolerates(), arg.Hole()
	isFound := hole != nil && hole.Origin == word.Paths
	switch {
	case tolerates == program.AnyWords:
		return true
	case tolerates == program.AnyText:
		return !arg.IsGlob() || p.namesOf(call, arg) <= plainNames
	case tolerates == program.AnyFiles && isFound, isFound && p.isFileFromFind(call, arg):
		return true
	case tolerates >= program.ManyFiles && p.IsGoSource(arg):
		return isFileOperand(call, arg)
	case call.Name == "git" && p.IsRevision(arg):
		return true
	}
	return arg.OnlyNumbers() && (!arg.IsGlob() || p.standsForFiles(call, arg))
}

// isFileFromFind recognises the {} of find -exec in the place of a file. It starts with a root of the search, so it is no option.
func (p *Proof) isFileFromFind(call *facts.Call, found word.Word) bool {
	parent := p.Parent(call.Scope)
	if parent == nil || parent.Name != "find" || slices.Contains(parent.Args, found) {
		return false
	}
	return utils.HasField("rg sed awk jq file sort cut", call.Name) && isFileOperand(call, found)
}

// isFileOperand reports whether a word is an operand, and not the program's pattern, script or setting.
func isFileOperand(call *facts.Call, w word.Word) bool {
	takesCode := utils.HasField("grep rg ag sed awk jq yq timeout", call.Name) || call.Name == "git" && call.Sub() == "grep"
	code := call.Operand(0)
	if call.Name == "yq" && utils.HasField("e eval ea eval-all", code.Text) {
		code = call.Operand(1)
	}
	return slices.Contains(call.Operands, w) && (!takesCode || w != code)
}

// mayHoldVariable reports whether text comes from a variable whose value the analysis does not have:
// a credential, or one that only the agent's shell has.
func mayHoldVariable(text word.Word) bool {
	for hole := range text.Sources() {
		isPrivate := hole.Origin == word.Variable && !utils.HasField(publicVariables, hole.Name)
		hasLostItsSource := hole.Origin == word.Computed && hole.Call == 0 && len(hole.From) == 0
		if isPrivate || hasLostItsSource || strings.HasPrefix(hole.Source, "${!") {
			return true
		}
	}
	return false
}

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
	cwd := call.World.Cwd()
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
