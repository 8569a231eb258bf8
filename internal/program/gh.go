package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

const (
	ghOutput = "--json= -q|--jq= -t|--template= -w|--web! "
	ghList   = ghOutput + "-L|--limit= "
	ghFilter = ghList + "-s|--state= -l|--label= -a|--assignee= -A|--author= -S|--search= --app= "
	ghText   = "-t|--title= -b|--body= -F|--body-file=read -l|--label= -a|--assignee= -m|--milestone= -p|--project= -B|--base= -H|--head= --reviewer= " +
		"--add-label= --remove-label= --add-assignee= --remove-assignee= --add-reviewer= --remove-reviewer= --comment=? --subject= --admin --dry-run"
	ghScope = "-o|--org= -e|--env= -a|--app= -u|--user "
)

var forgeTools = []Spec{{
	Names: "gh", Proof: Proof{Check: checkGh}, Options: "-R|--repo= -h|--help --version", Style: AllSubs, Refine: refineGh,
	Subs: []Spec{
		{
			Names: "api", Effect: ReadOnly, Prints: Downloaded, Refine: refineGhAPI,
			Options: "-X|--method= -f|--raw-field= -F|--field= --input=read! -H|--header= -q|--jq= -t|--template= -p|--preview= " +
				"--hostname=! --cache= --paginate --slurp -i|--include --silent --verbose!",
		},
		{Names: "pr", Subs: []Spec{
			{Names: "view", Options: ghOutput + "-c|--comments", Effect: ReadOnly},
			{Names: "list|ls", Options: ghFilter + "-B|--base= -H|--head= -d|--draft", Effect: ReadOnly},
			{Names: "diff", Options: "--color= --name-only --patch -e|--exclude= -w|--web!", Effect: ReadOnly},
			{Names: "checks", Options: ghOutput + "--watch --fail-fast --required -i|--interval=", Effect: ReadOnly},
			{Names: "status", Options: ghOutput + "-c|--conflict-status", Effect: ReadOnly},
			{Names: "checkout|co", Options: "-b|--branch= -f|--force --detach --worktree="},
			{
				Names:   "create|new edit comment review merge close reopen ready lock unlock update-branch revert",
				Options: ghText, Effect: Outside, DryRun: "--dry-run",
			},
		}},
		{Names: "issue", Subs: []Spec{
			{Names: "view status", Options: ghOutput + "-c|--comments", Effect: ReadOnly},
			{Names: "list|ls", Options: ghFilter + "--mention= -m|--milestone=", Effect: ReadOnly},
			{Names: "create|new edit comment close reopen develop lock unlock pin unpin transfer", Options: ghText, Effect: Outside},
			{Names: "delete", Effect: Irreversible},
		}},
		{Names: "run", Subs: []Spec{
			{Names: "view", Options: ghOutput + "--log --log-failed -j|--job= -a|--attempt= --exit-status -v|--verbose", Effect: ReadOnly},
			{
				Names: "list|ls",
				Options: "--json= -q|--jq= -t|--template= -L|--limit= -a|--all -b|--branch= " +
					"-c|--commit= --created= -e|--event= -s|--status= -u|--user= -w|--workflow=",
				Effect: ReadOnly,
			},
			{Names: "watch", Options: "--compact --exit-status -i|--interval=", Effect: ReadOnly},
			{Names: "download", Options: "-D|--dir=create -n|--name= -p|--pattern=", Refine: savesAssets},
			{Names: "rerun cancel", Effect: Outside},
			{Names: "delete", Effect: Irreversible},
		}},
		{Names: "workflow", Subs: []Spec{
			{Names: "list|ls view", Options: ghList + "-a|--all -r|--ref= -y|--yaml", Effect: ReadOnly},
			{Names: "run enable disable", Options: "-r|--ref= -f|--raw-field= -F|--field=", Effect: Outside},
		}},
		{Names: "repo", Subs: []Spec{
			{Names: "view", Options: ghOutput + "-b|--branch=", Effect: ReadOnly},
			{Names: "list|ls", Options: ghList + "--archived --no-archived --fork --source -l|--language= --topic= --visibility=", Effect: ReadOnly},
			{Names: "clone set-default gitignore license"},
			{
				Names:   "create|new",
				Options: "--public --private --internal --push -s|--source= -d|--description= -h|--homepage= -r|--remote= -p|--template=", Effect: Outside,
			},
			{Names: "edit", Options: "--visibility= -d|--description= -h|--homepage= --default-branch= --add-topic= --remove-topic=", Effect: Outside},
			{Names: "fork sync rename archive unarchive", Options: "--force -b|--branch= -s|--source=", Effect: Outside},
			{Names: "delete", Effect: Irreversible},
			{Names: "deploy-key autolink", Subs: ghCollection},
		}},
		{Names: "release", Subs: []Spec{
			{Names: "list|ls view", Options: ghList + "--exclude-drafts --exclude-pre-releases -O|--order=", Effect: ReadOnly},
			{
				Names: "download", Prints: Downloaded, Refine: savesAssets,
				Options: "-O|--output=write -D|--dir=create -p|--pattern= -A|--archive= --clobber --skip-existing",
			},
			{
				Names:    "create|new upload edit",
				Options:  "-t|--title= -n|--notes= -F|--notes-file=read --target= --notes-start-tag= --tag= --clobber",
				Operands: []Role{Text, Read}, Effect: Outside,
			},
			{Names: "verify verify-asset"},
			{Names: "delete delete-asset", Effect: Irreversible},
		}},
		{Names: "gist", Subs: []Spec{
			{Names: "list|ls", Options: "-L|--limit= --public --secret --filter= --include-content", Effect: ReadOnly},
			{Names: "view", Options: "-f|--filename= --files -r|--raw -w|--web!", Effect: ReadOnly, Prints: Downloaded},
			{Names: "create|new", Options: "-d|--desc= -f|--filename= -p|--public -w|--web", Operands: []Role{Read}, Effect: Outside},
			{Names: "edit rename", Options: "-a|--add=read -d|--desc= -f|--filename= -r|--remove=", Effect: Outside},
			{Names: "clone"},
			{Names: "delete", Effect: Irreversible},
		}},
		{Names: "search", Subs: []Spec{{
			Names: "issues prs repos code commits", Effect: ReadOnly,
			Options: ghList + "--owner= --state= --label= --author= --assignee= --language= " +
				"--filename= --extension= --match= --sort= --order= --created= --updated= " +
				"--closed= --merged --merged-at= --draft --include-prs --topic= --stars= --mentions= " +
				"--involves= --review= --review-requested= --reviewed-by= -B|--base= -H|--head=",
		}}},
		{Names: "secret variable", Options: ghScope + "-b|--body= -f|--env-file=load", Subs: ghCollection},
		{Names: "label cache ssh-key gpg-key ruleset|rs org project", Options: "--owner= --format= --sort= --order= -S|--search=", Subs: ghCollection},
		{Names: "codespace|cs", Options: "-c|--codespace=", Subs: []Spec{
			{Names: "list|ls view logs", Options: ghList, Effect: ReadOnly},
			{Names: "ssh", Options: "--profile= --server-port=", Operands: commandAsOneText, Style: Remote, Effect: Outside},
			{Names: "create edit stop rebuild code cp ports jupyter", Effect: Outside},
			{Names: "delete", Effect: Irreversible},
		}},
		{Names: "auth", Subs: []Spec{
			{Names: "status", Options: "-a|--active -h|--hostname= -t|--show-token! --json= --jq= --template=", Effect: ReadOnly},
			{Names: "token login logout refresh setup-git switch", Options: "-h|--hostname= -u|--user= -s|--scopes="},
		}},
		{Names: "status", Options: "-e|--exclude= -o|--org=", Effect: ReadOnly},
		{Names: "version", Effect: ReadOnly},
		{Names: "help", Style: FreeWords},
		{Names: "alias attestation browse completion config extension|ext|extensions agent-task copilot preview", Style: FreeWords},
	},
}}

var ghCollection = []Spec{
	{Names: "list|ls view get check item-list field-list", Options: ghList, Effect: ReadOnly},
	{Names: "set add create edit clone close copy link unlink mark-template item-add item-archive item-create item-edit field-create", Effect: Outside},
	{Names: "delete|remove item-delete field-delete", Effect: Irreversible},
}

// refineGh takes a filter that can print the environment for more than reading.
func refineGh(e *Effects) {
	for _, filter := range e.Values("--jq") {
		if JqLooksOutside(filter.Text) {
			e.Raise(Local)
		}
	}
}

func savesAssets(e *Effects) {
	if folder, _ := e.Value("-D"); !e.Has("-O") {
		e.savesIn(folder)
	}
}

func refineGhAPI(e *Effects) {
	if slices.ContainsFunc(e.Options, Option.Changes) || !asksGitHub(e) || strings.Contains(e.Operand(0).Text, "://") {
		e.Raise(Outside)
	}
	if method, _ := e.Value("-X"); strings.EqualFold(method.Text, "DELETE") {
		e.Raise(Irreversible)
	}
	for _, field := range e.Values("-F") {
		if _, value, _ := strings.Cut(field.Raw(), "="); strings.HasPrefix(value, "@") {
			e.Use(Read, field.With(value[1:]))
		}
	}
}

// asksGitHub reports whether gh api only fetches. Fields make a request a POST, which in GraphQL changes nothing without a mutation.
func asksGitHub(e *Effects) bool {
	fields := e.Values("-f -F")
	method, hasMethod := e.Value("-X")
	isPlain := !slices.ContainsFunc(fields, func(field word.Word) bool {
		return !field.Known() || strings.Contains(field.Text, "=@") || strings.Contains(strings.ToLower(field.Text), "mutation") ||
			strings.HasPrefix(field.Text, "_method")
	})
	// -F fills in placeholders, such as the name of the branch.
	isPlain = isPlain && !slices.ContainsFunc(e.Values("-F"), func(field word.Word) bool { return strings.HasPrefix(field.Text, "query") })
	if hasMethod {
		return isPlain && method.Text == "GET"
	}
	return len(fields) == 0 || isPlain && e.Operand(0).Text == "graphql"
}
