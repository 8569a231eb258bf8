package pathguard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// envFlow says where the text of a command's .env files ends up. Loading one into variables is ordinary.
type envFlow struct {
	escapes         bool // it is shown, written to another file, or fed to a program that may do either
	inWords         bool // it is in such a program's arguments
	showsCredential bool // one that a sourced file has set
	showsAll        bool // inline code prints the environment
	lastDump        int  // the number of the last call that prints the environment
}

// passesOn lists the programs that keep their input to themselves, or hand it on where it can be followed.
const passesOn = "export declare typeset local readonly eval source read test [ env xargs echo printf wc true : md5sum md5 sha1sum sha256sum shasum"

// leaks reports whether reading a .env file lets its values out.
func (j *judgement) leaks(f file) bool {
	access, call := f.access, f.access.Call
	switch {
	case j.event.Tool.Command == "" && call == nil:
		return true
	case access.CopiedTo.Text != "":
		return !j.staysProtected(f) && (access.Script == "" || f.named && isStaging(access))
	case call != nil && call.Effect != program.ReadOnly:
		return access.Script == "" || call.Effect.Grade() > 1
	case !f.named || access.Path.IsGlob() || access.Recursive || !sensitive.IsEnvFile(access.Path.Base().Text) ||
		call != nil && !j.carriesEnv(call.Output) && !keepsOnlyNames(call):
		return access.Script == "" // its text cannot be followed
	}
	flow := j.flow()
	// One value that a search has picked is handed to a program, as a variable would be.
	return flow.escapes || flow.inWords && access.Search == nil && access.Script == "" || flow.lastDump > access.Step || flow.showsCredential
}

// staysProtected reports whether a copy is a .env file too, and lies in the same or a sibling project.
func (j *judgement) staysProtected(f file) bool {
	copied := f.access.CopiedTo
	if !f.named || !copied.Known() || !sensitive.IsEnvFile(copied.Base().Text) || f.access.Call == nil || f.access.Call.Effect.Grade() > 1 {
		return false
	}
	dir := utils.Resolve(filepath.Dir(copied.Text))
	return dir == utils.Resolve(filepath.Dir(f.path)) || utils.RepoRoot(dir) == dir
}

// carriesEnv reports whether values from a .env file flow into text.
func (j *judgement) carriesEnv(text word.Word) bool {
	seen := map[*word.Hole]bool{}
	for pending := []word.Word{text}; len(pending) > 0; pending = pending[1:] {
		for hole := range pending[0].Holes() {
			if hole.Origin == word.File && sensitive.IsEnvFile(hole.Path.Base().Text) {
				return true
			}
			if !seen[hole] && (hole.Call == 0 || !keepsOnlyNames(j.facts.Calls[hole.Call-1])) {
				seen[hole], pending = true, append(pending, hole.From...)
			}
		}
	}
	return false
}

// keepsOnlyNames recognises the filters that cut each line at its equals sign.
func keepsOnlyNames(call *detector.Call) bool {
	switch call.Name {
	case "cut":
		delimiter, _ := call.Value("-d")
		fields, _ := call.Value("-f")
		return delimiter.Text == "=" && fields.Text == "1" && !call.Has("--complement")
	case "awk":
		delimiter, _ := call.Value("-F")
		return delimiter.Text == "=" && len(call.Options) == 1 && strings.ReplaceAll(call.Operand(0).Text, " ", "") == "{print$1}" &&
			!strings.Contains(word.Join(call.Operands, " ").Text, "=")
	case "sed":
		rest, cuts := strings.CutPrefix(call.Operand(0).Text, "s/=.*")
		return cuts && !call.Has("-e -f -i") && strings.HasPrefix(strings.TrimPrefix(rest, "$"), "/") && !strings.ContainsAny(rest, "&\\;\n")
	}
	return false
}

func (j *judgement) flow() *envFlow {
	if j.envFlow != nil {
		return j.envFlow
	}
	flow := &envFlow{}
	escaping, words := slices.Clone(j.facts.Printed), []word.Word(nil)
	for _, access := range j.facts.Accesses {
		if access.Content != nil && !sensitive.IsEnvFile(access.Path.Base().Text) {
			escaping = append(escaping, *access.Content)
		}
	}
	for _, call := range j.facts.Calls {
		if call.Script == "" && program.ListsEnvironment(call.Invocation) {
			flow.lastDump = call.Number
		}
		if !j.keepsInput(call) {
			escaping, words = append(escaping, call.Stdin), append(words, call.Args...)
		}
	}
	flow.escapes, flow.inWords = j.carriesEnv(word.Join(escaping, "")), j.carriesEnv(word.Join(words, ""))
	shown := j.facts.Shown()
	flow.showsCredential = slices.ContainsFunc(shown, func(hole *word.Hole) bool { return hole.Secret })
	flow.showsAll = slices.ContainsFunc(shown, func(hole *word.Hole) bool { return hole.Name == word.AllVariables })
	j.envFlow = flow
	return flow
}

func (j *judgement) keepsInput(call *detector.Call) bool {
	parent := j.facts.Parent(call.Scope)
	return utils.HasField(passesOn, call.Name) || call.Effect == program.ReadOnly && call.Spec().Prints == program.ItsInput && len(call.Specs) == 1 ||
		parent != nil && parent.Name == "env" && !call.Args[0].Known() // env $(cat .env) program
}

func loadsVariables(call *detector.Call) bool { return call.Name == "source" || call.Wraps }

// printsLoaded reports whether a command prints the credentials of a .env file that it has loaded.
func (j *judgement) printsLoaded(f file) bool {
	flow := j.flow()
	return f.access.Script == "" && f.exists && (flow.lastDump > f.access.Step || flow.showsCredential || flow.showsAll)
}
