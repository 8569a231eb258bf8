package presets

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// ofGh judges the ways in which gh changes a branch on GitHub without a pull request.
func (p *push) ofGh() facts.Match {
	call := p.call
	switch {
	case call.Has("--help"):
		return facts.No
	case call.Sub() == "api" && apiPath(call)[0] == "graphql":
		return p.ofMutation()
	case call.Sub() == "api" && apiWrites(call):
		return p.ofEndpoint(apiPath(call))
	case call.Sub() == "repo sync" && len(call.Operands) > 0: // without one, it updates the local repository
		return p.ofGivenBranch(call.Value("--branch"))
	}
	return facts.No
}

// ofMutation cannot tell which branch is meant, since GraphQL names most by an id.
func (p *push) ofMutation() facts.Match {
	request := strings.Join(textsOf(p.call.Values("-f -F")), " ") + apiBody(p.call)
	isCalled := func(mutation string) bool { return strings.Contains(request, mutation) }
	if slices.ContainsFunc([]string{"createCommitOnBranch", "mergeBranch", "createRef", "updateRef", "deleteRef"}, isCalled) {
		return facts.Maybe
	}
	return facts.No
}

// ofEndpoint judges a request that writes to a path such as repos/OWNER/NAME/merges.
func (p *push) ofEndpoint(path []string) facts.Match {
	if len(path) < 4 || path[0] != "repos" {
		return facts.No
	}
	below, endpoint := strings.Join(path[3:], "/"), p.call.Operand(0)
	ref, namesRef := strings.CutPrefix(below, "git/refs/")
	renamed, renames := strings.CutSuffix(strings.TrimPrefix(below, "branches/"), "/rename")
	switch {
	case namesRef:
		return p.ofGivenBranch(endpoint.With("refs/"+ref), true)
	case below == "git/refs":
		return p.ofGivenBranch(apiParameter(p.call, "ref"))
	case below == "merges":
		return p.ofGivenBranch(apiParameter(p.call, "base"))
	case below == "merge-upstream" || path[3] == "contents":
		return p.ofGivenBranch(apiParameter(p.call, "branch"))
	case path[3] == "branches" && renames:
		return max(p.ofGivenBranch(endpoint.With(renamed), true), p.ofGivenBranch(apiParameter(p.call, "new_name")))
	}
	return facts.No
}

// ofGivenBranch judges a branch that gh is given. Without one GitHub takes the default branch, which may be any.
func (p *push) ofGivenBranch(ref word.Word, isGiven bool) facts.Match {
	switch {
	case !isGiven:
		return facts.Maybe
	case branchOf(ref.Text) == "{branch}": // gh fills this in
		return p.ofCurrent(p.repository().current)
	}
	return p.ofName(ref)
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
