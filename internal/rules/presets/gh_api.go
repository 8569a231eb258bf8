package presets

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// apiPath returns the elements of the endpoint that gh api calls.
func apiPath(call *facts.Call) []string {
	endpoint, _, _ := strings.Cut(strings.TrimPrefix(call.Operand(0).Text, "https://api.github.com"), "?")
	return strings.Split(strings.Trim(endpoint, "/"), "/")
}

func isRepository(path []string) bool { return len(path) == 3 && path[0] == "repos" }

// apiSets reports whether gh api sends one of the space-separated name=value pairs, as a field or in a JSON body.
func apiSets(call *facts.Call, pairs string) bool {
	if method, _ := call.Value("-X"); strings.EqualFold(method.Text, "GET") {
		return false
	}
	return bodySets(append(textsOf(call.Values("-f -F")), apiBody(call)), pairs)
}

// apiWrites reports whether gh api may use another method than GET. Parameters make POST its default.
func apiWrites(call *facts.Call) bool {
	if method, isGiven := call.Value("-X"); isGiven {
		return !strings.EqualFold(method.Text, "GET") && !strings.EqualFold(method.Text, "HEAD")
	}
	return call.Has("-f -F --input")
}

// apiParameter returns a value that gh api sends in a JSON body, as a field or in the query, if it can be seen.
func apiParameter(call *facts.Call, name string) (value word.Word, isKnown bool) {
	if member := gjson.Get(apiBody(call), name); member.Exists() {
		return word.Plain(member.Str), !word.HasHole(member.Str)
	}
	parameters := call.Values("-f -F")
	_, query, _ := strings.Cut(call.Operand(0).Text, "?")
	for pair := range strings.SplitSeq(query, "&") {
		parameters = append(parameters, call.Operand(0).With(pair))
	}
	for _, parameter := range parameters {
		if text, isIt := strings.CutPrefix(parameter.Text, name+"="); isIt {
			return parameter.With(text), !strings.HasPrefix(text, "@") // -F reads such a value from a file
		}
	}
	return word.Word{}, false
}

// apiBody returns the text that gh api reads from --input or from its standard input.
func apiBody(call *facts.Call) string {
	if input, ok := call.Value("--input"); ok && !program.IsStdin(input) {
		return call.World.ReadStart(input)
	}
	return call.Stdin.Text
}
