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
	case isFound && (ignoresOptions(call) || p.isFileFromFind(call, arg)):
		return true
	case tolerates >= program.ManyFiles && p.IsGoSource(arg):
		return isFileOperand(call, arg)
	case call.Name == "git" && p.IsRevision(arg):
		return true
	}
	return arg.OnlyNumbers() && (!arg.IsGlob() || p.standsForFiles(call, arg))
}

// ignoresOptions reports whether a file's name can do no harm as an option. The grep that
// a shell starts may be ugrep, which has options that run commands. One that a program starts is not.
func ignoresOptions(call *facts.Call) bool {
	startedByProgram := slices.Contains(call.Route, "xargs") || slices.Contains(call.Route, "find")
	return call.Tolerates() == program.AnyFiles && (call.Name != "grep" || startedByProgram)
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
