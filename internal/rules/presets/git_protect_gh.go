package presets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
)

// ofGh judges the ways in which gh changes a branch on GitHub without a pull request.
func (p *push) ofGh() facts.Match {
	call := p.call
	switch {
	case call.AsksForHelp():
		return facts.No
	case call.Sub() == "api" && apiPath(call)[0] == "graphql":
		return p.ofMutation()
	case call.Sub() == "api" && apiWrites(call):
		return p.ofEndpoint(apiPath(call))
	case call.Sub() == "repo sync" && len(call.Operands) > 0: // without one, it updates the local repository
		return p.ofOptionalBranch(call.Value("--branch"))
	}
	return facts.No
}

// ofMutation judges a GraphQL request. One that changes a branch may change any, since most name it only by an id.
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
		return p.ofGhBranch(endpoint.With("refs/" + ref))
	case below == "git/refs":
		return p.ofOptionalBranch(apiParameter(p.call, "ref"))
	case below == "merges":
		return p.ofOptionalBranch(apiParameter(p.call, "base"))
	case below == "merge-upstream" || path[3] == "contents":
		return p.ofOptionalBranch(apiParameter(p.call, "branch"))
	case path[3] == "branches" && renames:
		return max(p.ofGhBranch(endpoint.With(renamed)), p.ofOptionalBranch(apiParameter(p.call, "new_name")))
	}
	return facts.No
}

// ofOptionalBranch judges a branch that may be left out or unreadable. Without one GitHub takes the default branch, which may be any.
func (p *push) ofOptionalBranch(ref word.Word, isKnown bool) facts.Match {
	if !isKnown {
		return facts.Maybe
	}
	return p.ofGhBranch(ref)
}

// ofGhBranch judges a branch's name, in which gh replaces {branch} with the current branch.
func (p *push) ofGhBranch(ref word.Word) facts.Match {
	if branchOf(ref.Text) == "{branch}" {
		return p.ofCurrent(p.repository().current)
	}
	return p.ofName(ref)
}
