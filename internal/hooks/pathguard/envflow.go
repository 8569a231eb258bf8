package pathguard

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// envFlow says where the text of a command's .env files ends up. Loading one into variables is ordinary.
type envFlow struct {
	escaping, words []word.Word // the texts that escapes and inWords are about

	escapes         bool // it is shown, written to another file, or fed to a program that may do either
	inWords         bool // it is among the arguments of such a program
	showsCredential bool // a credential that a sourced file has set is printed
	showsAll        bool // inline code prints the environment
	lastDump        int  // the number of the last call that prints the environment
}

// passesOn lists the programs that keep their input to themselves, or hand it on where it can be followed.
const passesOn = "export declare typeset local readonly eval source read test [ env xargs echo printf wc true : md5sum md5 sha1sum sha256sum shasum"

// leaks reports whether reading a .env file lets its values out.
func (j *judgement) leaks(f file) bool {
	switch access := f.access; {
	case j.event.Tool.Command == "" && access.Call == nil:
		return !j.toolShowsNoSecret(f)
	case access.CopiedTo.Text != "":
		return !j.staysProtected(f) && (!access.InScript() || f.named && isStaging(access))
	}
	return j.letsTextOut(f) && !j.showsNoSecret(f)
}

// letsTextOut reports whether any of a .env file's text gets out, whatever its lines are.
func (j *judgement) letsTextOut(f file) bool {
	access, call := f.access, f.access.Call
	switch {
	case call != nil && call.Effect != program.ReadOnly:
		return !access.InScript() || call.Effect.Grade() > 1
	case !j.canFollowText(f):
		return !access.InScript()
	}
	flow := j.flow()
	// One value that a search has picked is handed to a program, as a variable would be.
	isInArguments := flow.inWords && access.Search == nil && !access.InScript()
	return flow.escapes || isInArguments || flow.printsAfter(access)
}

// canFollowText reports whether the analysis knows where the text that is read from a .env file goes.
func (j *judgement) canFollowText(f file) bool {
	access, call := f.access, f.access.Call
	if !f.named || !sensitive.IsEnvFile(access.Path.Base().Text) {
		return false
	}
	return call == nil || j.carriesEnv(call.Output) || keepsOnlyNames(call)
}

// printsAfter reports whether the command prints a credential, or the whole environment, once an access may have set them.
func (flow *envFlow) printsAfter(access *facts.Access) bool {
	return flow.lastDump > access.Step || flow.showsCredential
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
func keepsOnlyNames(call *facts.Call) bool {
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
		if access.Content != nil && !sensitive.IsEnvFile(access.Path.Base().Text) && !j.becomesEnvFile(access) {
			escaping = append(escaping, *access.Content)
		}
	}
	for _, call := range j.facts.Calls {
		if !call.InScript() && program.ListsEnvironment(call.Invocation) {
			flow.lastDump = call.Number
		}
		if !j.keepsInput(call) {
			escaping, words = append(escaping, call.Stdin), append(words, call.Args...)
		} else if call.Spec().Prints == program.ItsInput && !utils.HasField(passesOn, call.Name) {
			words = append(words, call.Args...) // a filter may print its arguments, if only in an error
		}
	}
	flow.escaping, flow.words = escaping, words
	flow.escapes, flow.inWords = j.carriesEnv(word.Join(escaping, "")), j.carriesEnv(word.Join(words, ""))
	shown := j.facts.Shown()
	flow.showsCredential = slices.ContainsFunc(shown, func(hole *word.Hole) bool { return hole.Secret })
	flow.showsAll = slices.ContainsFunc(shown, func(hole *word.Hole) bool { return hole.Name == word.AllVariables })
	j.envFlow = flow
	return flow
}

// becomesEnvFile reports whether a file that the command writes is then renamed to a .env file.
func (j *judgement) becomesEnvFile(written *facts.Access) bool {
	return !written.Content.Known() && j.carriesEnv(*written.Content) && slices.ContainsFunc(j.facts.Accesses, func(move *facts.Access) bool {
		return move.Step > written.Step && move.Path.Text == written.Path.Text && sensitive.IsEnvFile(move.MovedTo.Base().Text)
	})
}

// keepsInput reports whether a call shows its input nowhere that the analysis does not follow.
func (j *judgement) keepsInput(call *facts.Call) bool {
	parent := j.facts.Parent(call.Scope)
	isFilter := call.Effect == program.ReadOnly && call.Spec().Prints == program.ItsInput && len(call.Specs) == 1
	isEnvSetting := parent != nil && parent.Name == "env" && !call.Args[0].Known() // env $(cat .env) program
	return utils.HasField(passesOn, call.Name) || isFilter || isEnvSetting
}

func loadsVariables(call *facts.Call) bool { return call.Name == "source" || call.Wraps }

// printsLoaded reports whether a command prints the credentials of a .env file that it has loaded.
func (j *judgement) printsLoaded(f file) bool {
	flow := j.flow()
	if f.access.InScript() || !f.exists {
		return false
	}
	return flow.showsAll || flow.showsCredential || flow.lastDump > f.access.Step && !j.listsNoSecret(f)
}
