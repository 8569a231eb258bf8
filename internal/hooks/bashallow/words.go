package bashallow

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// manyFiles are the programs beyond optionProof that treat any number of operands alike.
const manyFiles = "sed awk rg ag jq yq find fd sort cut tac paste column od hexdump strings diff cmp file tree df zcat gzip gofmt md5 sha512sum cksum cd"

// hasPlainWords reports whether nothing in a call's words or input could be a credential, or turn into an option.
func (p *proof) hasPlainWords(call *detector.Call) bool {
	if mayHoldVariable(call.Stdin) {
		return false
	}
	name := call.Args[0].Base().Text
	for i, arg := range call.Args[1:] {
		hole := arg.Hole()
		isFound := hole != nil && hole.Origin == word.Paths
		switch {
		case mayHoldVariable(arg):
			return false
		case utils.HasField(inert, name) || utils.HasField(namers, name) || name == "test" || name == "[" || name == "printf" && i > 0 && call.Args[1].Known():
		case utils.HasField(optionProof, name) && (isFound || p.isGoSource(arg)):
		case isFound && p.isFileFromFind(call, arg):
		case name == "git" && p.isRevision(arg):
		case !isPlain(arg) || arg.IsGlob() && p.maySpill(call, arg):
			return false
		}
	}
	return true
}

// isFileFromFind recognises the {} of find -exec in the place of a file. It starts with a root of the search, so it is no option.
func (p *proof) isFileFromFind(call *detector.Call, found word.Word) bool {
	parent := p.Parent(call.Scope)
	return parent != nil && parent.Name == "find" && utils.HasField("rg sed awk jq file sort cut", call.Name) &&
		slices.Contains(call.Operands, found) && !isCode(call, found) && !slices.Contains(parent.Args, found)
}

// isRevision reports whether all that is unknown in a word is a commit's id, or the current branch's name after a remote's.
// A name alone will not do, since a ref can be named like an option.
func (p *proof) isRevision(w word.Word) bool {
	afterRemote := strings.HasPrefix(w.Text, "origin/")
	for hole := range w.Holes() {
		if hole.Call == 0 || p.Calls[hole.Call-1].Name != "git" {
			return false
		}
		query := p.Calls[hole.Call-1]
		ofHead := query.Sub() == "rev-parse" && len(query.Operands) == 1 && utils.HasField("HEAD HEAD^ HEAD~1", query.Operands[0].Text) && query.DashDash < 0
		isID := query.Sub() == "merge-base" || ofHead && program.OnlyOf(query.Options, "--short --verify")
		isBranch := query.Sub() == "branch" && len(query.Args) == 3 && query.Has("--show-current") || ofHead && program.OnlyOf(query.Options, "--abbrev-ref")
		if !isID && (!isBranch || !afterRemote) {
			return false
		}
	}
	return (w.Leading() != nil || afterRemote && !w.Known()) && !strings.ContainsAny(strings.TrimPrefix(w.Text, "origin/"), "/:-") && !w.IsGlob()
}

// isGoSource reports whether a path lies in Go's module cache or standard library, which hold published code.
func (p *proof) isGoSource(path word.Word) bool {
	hole := path.Leading()
	if hole == nil || hole.Call == 0 {
		return false
	}
	_, rest, _ := strings.Cut(path.Text, "/")
	query := p.Calls[hole.Call-1]
	variable := query.Operand(0).Text
	return (utils.HasField("GOMODCACHE GOROOT", variable) || variable == "GOPATH" && strings.HasPrefix(rest, "pkg/mod/")) &&
		query.Name == "go" && query.Sub() == "env" && len(query.Args) == 3 && strings.IndexByte(path.Text, '/') == utf8.UTFMax &&
		!word.HasHole(rest) && !strings.Contains(rest, "..") && !strings.ContainsAny(rest, " \t\n")
}

// isPlain reports whether a word is known, apart from numbers.
func isPlain(w word.Word) bool {
	for hole := range w.Holes() {
		if hole.Origin != word.Number {
			return false
		}
	}
	return true
}

// mayHoldVariable reports whether text comes from a variable whose value the analysis does not have:
// a credential, or one that only the agent's shell has.
func mayHoldVariable(text word.Word) bool {
	for hole := range text.Sources() {
		isExpansion := hole.Origin == word.Computed && hole.Call == 0 && len(hole.From) == 0 || strings.HasPrefix(hole.Source, "${!")
		if hole.Origin == word.Variable && !utils.HasField(publicVariables, hole.Name) || isExpansion {
			return true
		}
	}
	return false
}

// maySpill reports whether the names that a wildcard brings in could be read as anything but what the grammar took it for:
// as options, as code, as a file to write, or as files after an option's value, as in grep -e .* notes.txt.
func (p *proof) maySpill(call *detector.Call, glob word.Word) bool {
	isProof := utils.HasField(optionProof, call.Name)
	if !isProof && slices.Contains(call.Route, "xargs") {
		return true // it takes quotes off the names
	}
	cwd := call.World.Cwd()
	if !glob.Known() || !cwd.Known() || cwd.IsGlob() {
		return true
	}
	path := word.Under(cwd, glob)
	matches, err := p.globs.Expand(path)
	if err != nil || len(matches) == 1 && matches[0] == path.Text {
		return err != nil
	}
	takesFiles := isProof || p.isTrusted(call.Number) || utils.HasField(manyFiles, call.Name) ||
		call.Wraps && utils.HasField("command time timeout nice env xargs rtk", call.Name) ||
		call.Name == "git" && !utils.HasField("config symbolic-ref", call.Sub())
	return !takesFiles || !slices.Contains(call.Operands, glob) || isCode(call, glob) || slices.ContainsFunc(matches, func(match string) bool {
		// A name that has been through a variable is split at its spaces.
		return slices.ContainsFunc(strings.Fields(strings.TrimPrefix(match, strings.TrimSuffix(path.Text, glob.Text))), func(part string) bool { return part[0] == '-' && part != "-" })
	})
}

// isCode reports whether a word may be a program's pattern, script or setting, and not one of its files.
func isCode(call *detector.Call, w word.Word) bool {
	takesCode := utils.HasField("grep rg ag sed awk jq yq timeout", call.Name) || call.Name == "git" && call.Sub() == "grep"
	isFirst := call.Operand(0) == w || call.Name == "yq" && call.Operand(1) == w && utils.HasField("e eval ea eval-all", call.Operand(0).Text)
	return takesCode && isFirst
}
