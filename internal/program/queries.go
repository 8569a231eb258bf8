package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The subcommands that only read, of programs that otherwise do anything. A project's files can
// steer several of them, which bash-allow checks on the disk.

const npmQueryOptions = "--json -p|--parseable -l|--long -g|--global "

var (
	npmListings = Spec{
		Names: "ls|list explain|why root prefix", Effect: ReadOnly, Proof: Proof{Check: ownOptionsOnly},
		Options: npmQueryOptions + "-a|--all --depth= --omit= -w|--workspace= --workspaces",
	}
	npmLookups   = Spec{Names: "view|info|show search", Options: npmQueryOptions, Effect: ReadOnly, Proof: Proof{Check: checkNpmLookup}}
	pnpmListings = Spec{
		Names: "list|ls|ll why root bin", Effect: ReadOnly, Proof: Proof{Check: ownOptionsOnly},
		Options: "--json --parseable --long --depth= -P|--prod -D|--dev --no-optional --only-projects -r|--recursive -F|--filter=",
	}
	pipQueries = []Spec{
		{Names: "list freeze", Options: "--format= -e|--editable -l|--local --user --not-required --exclude-editable --all", Effect: ReadOnly},
		{Names: "show check", Options: "-f|--files", Effect: ReadOnly},
	}
	uvPip = Spec{Names: "pip", Subs: []Spec{{
		Names: "list|ls freeze show check tree", Effect: ReadOnly, Proof: Proof{Check: ownOptionsOnly},
		Options: "--format= -e|--editable --exclude-editable -f|--files -d|--depth= --invert --package= --system",
	}}}
	uvTree = Spec{
		Names: "tree", Effect: ReadOnly, Proof: Proof{Check: checkUvTree},
		Options: "--frozen -d|--depth= --invert --package= --universal --no-dedupe --no-dev --all-groups",
	}
	tmuxListings = Spec{Names: "list-sessions|ls list-windows|lsw list-panes|lsp has-session|has", Options: "-a -s -t= -F=", Effect: ReadOnly}
	tmuxDisplay  = Spec{Names: "display-message|display", Options: "-p -t=", Effect: ReadOnly}

	terraformVersion = Spec{Names: "version", Options: "-json", Effect: ReadOnly}
	terraformFmt     = Spec{Names: "fmt", Options: "-check -recursive -no-color", Refine: refineTerraformFmt}
)

// queryTools have no grammar beyond their queries.
var queryTools = []Spec{
	{Names: "pip|pip3", Style: OnlyQueries, Options: "--disable-pip-version-check", Subs: pipQueries, Proof: Proof{Aliases: "pip3"}},
	{Names: "golangci-lint", Style: OnlyQueries, Subs: []Spec{{Names: "version", Options: "--short --debug --json --format=", Effect: ReadOnly}}},
	{Names: "jj", Style: OnlyQueries, Options: "--ignore-working-copy --no-pager --color= --quiet", Proof: Proof{Check: checkJj}, Subs: []Spec{
		{Names: "log", Options: "-r|--revisions= -n|--limit= -G|--no-graph --reversed -s|--summary --stat", Effect: ReadOnly},
		{Names: "status|st root version", Effect: ReadOnly},
		{Names: "bookmark", Subs: []Spec{{Names: "list", Options: "-a|--all-remotes -t|--tracked", Effect: ReadOnly}}},
		{Names: "operation|op", Subs: []Spec{{Names: "log", Options: "-n|--limit= -G|--no-graph", Effect: ReadOnly}}},
		{Names: "file", Subs: []Spec{{Names: "list", Options: "-r|--revision=", Effect: ReadOnly}}},
	}},
}

func checkNpmLookup(inv *Invocation) Doubt {
	// After any switch, npm takes true, false and null for its value, and the next word for the package.
	spec := inv.Operand(0).Text
	isNamed := inv.Sub() == "search" || isRegistryPackage(spec) && !utils.HasField("true false null", spec)
	return max(ownOptionsOnly(inv), MayChange.unless(isNamed))
}

// isRegistryPackage tells [@scope/]name[@version] from a URL, a repository or an archive, which npm would fetch and build.
func isRegistryPackage(spec string) bool {
	if scope, name, ok := strings.Cut(spec, "/"); ok && strings.HasPrefix(scope, "@") {
		spec = scope[1:] + name
	}
	name, version, _ := strings.Cut(spec, "@")
	isName := func(text string) bool {
		return !strings.HasPrefix(text, ".") && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789._-^") == ""
	}
	isArchive := strings.Contains(spec, ".tgz") || strings.Contains(spec, ".tar")
	return name != "" && isName(name) && isName(version) && !isArchive
}

// checkUvTree needs --frozen, or uv updates the lockfile and builds packages to learn what they need,
// and --universal, or it downloads the Python that the project asks for.
func checkUvTree(inv *Invocation) Doubt {
	return max(ownOptionsOnly(inv), MayChange.unless(inv.Has("--frozen") && inv.Has("--universal")))
}

// checkJj needs --ignore-working-copy. Without it, even jj log first commits the working copy.
func checkJj(inv *Invocation) Doubt {
	return MayChange.unless(inv.Has("--ignore-working-copy") || utils.HasField("root version", inv.Sub()))
}

func refineTerraformFmt(e *Effects) {
	if e.Has("-check") && !e.Has("-write") {
		e.Effect = ReadOnly
	}
}

func checkTerraform(inv *Invocation) Doubt {
	switch inv.Sub() {
	case "version", "workspace show":
		return ownOptionsOnly(inv)
	case "fmt":
		hasValue := slices.ContainsFunc(inv.Options, func(o Option) bool { return o.HasValue }) // -check=0 is false too
		return max(ownOptionsOnly(inv), MayChange.unless(!hasValue))
	}
	return ReachesHost // the project names the backend that holds the state
}

const dpkgQueries = "--list --listfiles --search --status --print-architecture"

func refineDpkg(e *Effects) {
	if checkDpkg(e.Invocation) == NoDoubt {
		e.Effect = ReadOnly
	}
}

func checkDpkg(inv *Invocation) Doubt {
	return MayChange.unless(len(inv.Options) > 0 && OnlyOf(inv.Options, dpkgQueries))
}

func checkGo(inv *Invocation) Doubt {
	switch inv.Sub() {
	case "version", "help":
		return NoDoubt
	case "env":
		return ShowsSecret.unless(len(inv.Operands) > 0 && !mentionsAny(inv.Operands, "PROXY AUTH"))
	case "doc":
		return ReachesHost.unless(!slices.ContainsFunc(inv.Operands, namesGoModule))
	case "list":
		if inv.Has("-m") && len(inv.Operands) == 0 {
			return NoDoubt // the main module's own name
		}
	}
	// Loading packages fetches the modules that go.mod names, and runs git or hg in the repository.
	return ReachesHost
}

// namesGoModule tells a path that starts with a host from a package of the standard library, and from a symbol.
func namesGoModule(operand word.Word) bool {
	first, _, hasSlash := strings.Cut(operand.Text, "/")
	return hasSlash && strings.Contains(first, ".") || strings.Contains(operand.Text, "@")
}

// checkGofmt leaves out gofumpt, which runs go to learn the module's language version.
func checkGofmt(inv *Invocation) Doubt { return ReachesHost.unless(inv.Name == "gofmt") }

// selfDescribing programs print their version and their help, and do nothing else.
// yarn, mvn and gradle are not among them: a project chooses which program answers.
const selfDescribing = "git gh node npm pnpm bun deno python python3 pip pip3 uv ruff ruby perl php java javac cargo rustc make cmake gcc g++ clang " +
	"golangci-lint staticcheck docker helm terraform jj psql sqlite3 curl tar sed grep jq yq rg fd bash zsh claude codex"

// AsksAboutItself reports whether the call only asks a well-known program for its version or its help.
func (inv *Invocation) AsksAboutItself() bool {
	if len(inv.Args) != 2 {
		return false
	}
	var programs string
	switch inv.Args[1].Text {
	case "--version", "--help":
		programs = selfDescribing
	case "-v":
		programs = "node npm pnpm bun ruby php terraform"
	case "-V":
		programs = "python python3 pip pip3 uv cargo rustc tmux jj"
	case "-version":
		programs = "java javac terraform"
	}
	return utils.HasField(programs, inv.Args[0].Base().Text)
}
