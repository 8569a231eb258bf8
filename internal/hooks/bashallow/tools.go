package bashallow

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// selfDescribing programs print their version and their help without running a project's code.
// yarn, pnpm, mvn and gradle do not: a project chooses which program answers.
const selfDescribing = "git gh node npm bun deno python python3 pip pip3 uv ruff ruby perl php java javac cargo rustc make cmake gcc g++ clang " +
	"golangci-lint staticcheck docker helm psql sqlite3 curl tar sed grep jq yq rg fd bash zsh claude codex"

func asksAboutItself(name string, args []word.Word) bool {
	if len(args) != 1 {
		return false
	}
	switch args[0].Text {
	case "--version", "--help":
		return utils.HasField(selfDescribing, name)
	case "-v":
		return utils.HasField("node npm bun ruby php", name)
	case "-V":
		return utils.HasField("python python3 pip pip3 cargo rustc tmux", name)
	case "-version":
		return name == "java" || name == "javac"
	}
	return name == "golangci-lint" && args[0].Text == "version"
}

// isSteered reports whether a project's file could make a program run other code, or talk to another host.
func (p *proof) isSteered(name string, call *detector.Call) bool {
	if !utils.HasField("npm cargo rustc", name) {
		return false
	}
	if !call.Dir.Known() || call.Dir.IsGlob() {
		return true
	}
	start, home := utils.Resolve(call.Dir.Text), utils.Resolve(p.event.Env.Home())
	for dir := start; filepath.IsAbs(dir) && dir != "/"; dir = filepath.Dir(dir) {
		has := func(file string) bool { return utils.Exists(dir + "/" + file) }
		if name == "npm" && dir != home && has(".npmrc") && (dir == start || has("package.json") || has("node_modules")) ||
			name != "npm" && (has("rust-toolchain") || has("rust-toolchain.toml")) {
			return true
		}
	}
	return false
}

func isHarmlessQuery(query *program.Invocation) bool {
	switch query.Name {
	case "npm":
		// After any switch, npm takes these words for its value.
		spec := query.Operand(0).Text
		return query.Sub() != "view" || isRegistryPackage(spec) && !utils.HasField("true false null", spec)
	case "tmux":
		// A format can run a command, or show a variable.
		return len(query.Globals) == 0 && !mentionsAny(query.Args, ";") && !slices.ContainsFunc(query.Args, hasRiskyFormat)
	}
	return true
}

// isRegistryPackage tells [@scope/]name[@version] from a URL, a repository or an archive, which npm would fetch and build.
func isRegistryPackage(spec string) bool {
	if scope, name, ok := strings.Cut(spec, "/"); ok && strings.HasPrefix(scope, "@") {
		spec = scope[1:] + name
	}
	return spec != "" && spec[0] != '.' && strings.Trim(spec, "abcdefghijklmnopqrstuvwxyz0123456789@._-^") == "" &&
		strings.Count(spec, "@") < 2 && !strings.Contains(spec, ".tgz") && !strings.Contains(spec, ".tar")
}

// hasRiskyFormat allows only tmux's plain facts about sessions, windows and panes.
func hasRiskyFormat(arg word.Word) bool {
	for _, field := range strings.Split(arg.Text, "#")[1:] {
		kind, _, _ := strings.Cut(field, "_")
		if !utils.HasField("{session {window {pane {?session {?window {?pane S W I P", strings.TrimRight(kind, ":. ")) {
			return true
		}
	}
	return false
}

// listsCluster allows kubectl's tables. An object's full text and a log often hold a secret.
func listsCluster(call *detector.Call) bool {
	isTable := !slices.ContainsFunc(call.Values("--output"), func(format word.Word) bool { return !utils.HasField("wide name", format.Text) })
	return isTable && len(call.Subs) > 0 && !utils.HasField("describe logs", call.Subs[0]) && !call.Has("--filename --kustomize --template --sort-by -v") &&
		!slices.ContainsFunc(call.Operands, func(w word.Word) bool { return strings.Contains(strings.ToLower(w.Text), "secret") })
}

// listsContainers leaves out inspect and logs, for the same reason, and what compose works out from a project's files.
func listsContainers(call *detector.Call) bool {
	return len(call.Globals) == 0 && slices.Contains([]string{
		"ps", "images", "version", "container ls", "image ls", "volume ls", "network ls", "context ls", "system df", "compose ls", "compose version",
	}, call.Sub())
}

// listsArchive refuses a colon, with which tar takes the archive to be on another machine.
func listsArchive(call *detector.Call) bool {
	if call.Wraps { // tar tf FILE, which is judged again as tar -t -f FILE
		return !strings.HasPrefix(call.Args[1].Text, "-")
	}
	return call.Has("--list") && !mentionsAny(call.Values("--file"), ":") && program.OnlyOf(call.Options, "--list --file --verbose --gzip --bzip2 --xz --zstd")
}

// staysOnGitHub allows the queries whose answers hold no secret, to the host that the user is logged in to.
func staysOnGitHub(call *detector.Call) bool {
	if len(call.Subs) == 0 ||
		!utils.HasField("api pr issue run workflow repo release search label status version", call.Subs[0]) && call.Sub() != "auth status" {
		return false
	}
	if !onlyAccepts(call.Values("--header")) || call.Has("--hostname") || call.Subs[0] == "api" && mentionsAny(call.Operands, "secret token variables hooks") {
		return false
	}
	repositories := call.Values("--repo")
	if call.Subs[0] == "repo" {
		repositories = append(repositories, call.Operands...)
	}
	isElsewhere := func(w word.Word) bool {
		return (strings.Contains(w.Text, "://") || strings.HasPrefix(w.Text, "//") || strings.HasPrefix(w.Text, "git@")) &&
			!strings.HasPrefix(w.Text, "https://github.com/")
	}
	return !slices.ContainsFunc(call.Operands, isElsewhere) && !slices.ContainsFunc(repositories, func(w word.Word) bool {
		return isElsewhere(w) || strings.Count(strings.TrimPrefix(w.Text, "https://github.com/"), "/") > 1 || strings.Contains(w.Text, "@")
	})
}

func onlyAccepts(headers []word.Word) bool {
	return !slices.ContainsFunc(headers, func(header word.Word) bool {
		name, _, _ := strings.Cut(strings.ToLower(header.Text), ":")
		return name != "accept" && name != "x-github-api-version"
	})
}
