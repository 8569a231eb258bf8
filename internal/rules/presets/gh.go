package presets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

var gh = Preset{
	Name: "gh", Summary: "These rules stop deleting things on GitHub or making them public, with its command gh or through its API.",
	Rules: []Rule{{
		ID: "gh.delete-repository", Verdict: hook.Deny, Grade: 3, Match: []string{"gh repo delete", "gh api"},
		Reason:  "this deletes a repository with its issues, pull requests and releases",
		Instead: "leave that to the user",
		Call: func(_ *Case, call *facts.Call) Finding {
			return when(call.Sub() != "api" || call.Effect == program.Irreversible && isRepository(apiPath(call)))
		},
		Stops:  []string{"gh repo delete acme/app --yes", "gh api -X DELETE /repos/acme/app", "gh api --method=delete 'repos/{owner}/{repo}'"},
		Passes: []string{"gh repo delete --help", "gh api repos/acme/app", "gh repo view acme/delete"},
	}, {
		ID: "gh.delete", Verdict: hook.Ask, Grade: 3, Programs: "gh", Unless: []string{"gh cache delete"}, Call: deletesOnGitHub,
		Reason:  "GitHub keeps no copy of a deleted release, secret, issue, key or branch",
		Instead: "close, archive or edit it, or let the user delete it",
		Stops: []string{
			"gh release delete v1.0 --cleanup-tag -y", "gh -R acme/app secret remove TOKEN", "gh issue delete 4", "gh repo deploy-key delete 7",
			"gh api -XDELETE repos/acme/app/branches/main/protection",
			`gh api graphql -f query='mutation { deleteIssue(input: {issueId: "1"}) { clientMutationId } }'`,
		},
		Passes: []string{
			"gh pr merge 4 --squash --delete-branch",
			"gh issue create --title delete --body 'gh repo delete'", "gh cache delete --all", "gh search issues delete",
			"gh api -X DELETE repos/acme/app/issues/4/labels/bug", `gh api graphql -f query='{ repository(name: "a", owner: "b") { deleteBranchOnMerge } }'`,
		},
	}, {
		ID: "gh.make-public", Verdict: hook.Ask, Grade: 3, Call: makesPublic,
		Match:   []string{"gh repo edit --visibility public", "gh repo create --public", "gh gist create --public", "gh api", "{curl,wget,http}"},
		Reason:  "what has been public once may have been copied",
		Instead: "keep it private, and let the user publish it",
		Stops: []string{
			"gh repo edit --visibility public", "gh repo create app --public --source . --push",
			"gh api -X PATCH repos/acme/app -F private=false",
			`gh api -X PATCH repos/acme/app --input - <<< '{"visibility": "public"}'`,
			`curl -X PATCH https://api.github.com/repos/acme/app -d '{"private": false}'`,
		},
		Passes: []string{
			"gh repo edit --visibility private", "gh repo list --visibility public", "gh repo create app --public",
			"gh api -X GET orgs/acme/repos -f visibility=public", `curl -X PATCH https://api.github.com/repos/acme/app -d '{"private": true}'`,
		},
	}, {
		ID: "gh.override", Verdict: hook.Ask, Grade: 2, Call: overridesOnGitHub,
		Match:   []string{"gh repo sync --force", "gh repo archive", "gh pr merge --admin", "gh api"},
		Reason:  "this overwrites a branch, skips its protection, or takes a repository out of its users' hands",
		Instead: "go through a pull request and its checks, or leave it to the user",
		Stops: []string{
			"gh repo sync acme/fork --force", "gh pr merge 4 --admin",
			"gh api repos/acme/app/transfer -f new_owner=other", "gh api -X PATCH repos/acme/app/git/refs/heads/main -f sha=abc -F force=true",
		},
		Passes: []string{"gh repo sync", "gh pr merge 4 --auto", "gh api repos/acme/app/git/refs/heads/main"},
	}},
}

func bodySets(parts []string, pairs string) bool {
	members := strings.NewReplacer(`"`, "", " ", "", "\n", "", "\r", "", "\t", "", ":=", "=", ":", "=", "{", ",", "}", ",").Replace(strings.Join(parts, ","))
	return slices.ContainsFunc(strings.Split(members, ","), func(member string) bool { return utils.HasField(pairs, member) })
}

func deletesOnGitHub(_ *Case, call *facts.Call) Finding {
	if call.Sub() != "api" {
		return when(call.Effect == program.Irreversible)
	}
	path := apiPath(call)
	if path[0] == "graphql" {
		return when(slices.ContainsFunc(textsOf(call.Values("-f -F")), isDeletingMutation))
	}
	const putBackEasily = "reactions assignees requested_reviewers starred following subscription notifications caches lock"
	ofIssue := slices.Contains(path, "issues") && slices.Contains(path, "labels")
	isEasilyRestored := func(element string) bool { return utils.HasField(putBackEasily, element) }
	if method, _ := call.Value("-X"); !method.Known() {
		return Finding{Match: facts.Maybe}
	}
	owned := len(path)
	if path[0] == "repos" {
		owned = max(owned-3, 0) // the owner and the repository may have any name
	}
	return when(call.Effect == program.Irreversible && !ofIssue && !slices.ContainsFunc(path[len(path)-owned:], isEasilyRestored))
}

// isDeletingMutation looks at the names that a GraphQL mutation calls, outside its strings.
func isDeletingMutation(body string) bool {
	document := graphQLDocument(body)
	if !strings.HasPrefix(strings.TrimSpace(document), "mutation") {
		return false
	}
	for i, code := range strings.Split(strings.ReplaceAll(document, `\"`, ""), `"`) {
		for name := range strings.FieldsFuncSeq(code, func(r rune) bool { return strings.ContainsRune(" \t\n{}:", r) }) {
			if name, _, isCall := strings.Cut(name, "("); i%2 == 0 && isCall && slices.ContainsFunc(utils.NameWords(name), namesDeletion) {
				return true
			}
		}
	}
	return false
}

func makesPublic(_ *Case, call *facts.Call) Finding {
	if call.Name != "gh" {
		request, _ := call.Request()
		namesRepository := func(url word.Word) bool {
			_, path, _ := strings.Cut(strings.TrimSuffix(url.Text, "/"), "/repos/")
			return strings.Count(path, "/") == 1
		}
		return when(slices.ContainsFunc(request.Targets, namesRepository) && reach(request) == facts.Yes && !call.Has("-G") &&
			bodySets(bodies(call, request), "private=false visibility=public"))
	}
	switch call.Sub() {
	case "api":
		return when(apiPath(call)[0] == "repos" && len(apiPath(call)) <= 3 && apiSets(call, "private=false visibility=public"))
	case "repo create":
		return when(call.Has("--source --push")) // an empty repository shows nothing
	}
	return when(true)
}

func overridesOnGitHub(_ *Case, call *facts.Call) Finding {
	if call.Sub() != "api" {
		return when(true)
	}
	path := apiPath(call)
	transfers := len(path) == 4 && path[3] == "transfer" && call.Effect != program.ReadOnly
	forcesRef := slices.Contains(path, "refs") && apiSets(call, "force=true")
	archives := isRepository(path) && apiSets(call, "archived=true")
	return when(transfers || forcesRef || archives)
}
