package program

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// managerCommands are the words that yarn, pnpm and bun do not take for a script or a program.
const managerCommands = "add audit bin cache config create dedupe deploy doctor env fetch global " +
	"help import info init licenses link list login logout ls npm " +
	"outdated owner pack patch plugin pm prune publish rebuild remove rm root set setup store tag team uninstall unlink unpublish up update upgrade " +
	"version view why workspaces deprecate dist-tag token whoami"

// manifest is a package.json, or a file with scripts of the same shape.
type manifest struct {
	dir, path word.Word
	json      jsontext.JSON
	key       string // under which the scripts are
}

func (m manifest) script(name string) jsontext.JSON { return m.json.Field(m.key).Field(name) }

// readManifest reads the first of the space-separated names in dir. Comments and
// trailing commas are allowed in all of them, since bun and deno allow them.
func (e *Effects) readManifest(dir word.Word, names, key string) (m manifest, found bool) {
	path, text, found := e.firstFile(dir, names)
	m = manifest{dir: dir, path: path, key: key}
	if strings.TrimSpace(text) == "" {
		return m, found
	}
	var err error
	if m.json, err = jsontext.Parse(text); err != nil {
		m.json, err = jsontext.Parse(jsontext.WithoutComments(strings.ReplaceAll(text, "\r", "\n")))
	}
	if errors.Is(err, jsontext.ErrTooDeep) {
		e.PastLimit(e.shownPath(path) + ": " + err.Error())
	} else if err != nil {
		e.doesNotParse(path, err)
	}
	return m, found
}

func (e *Effects) nearestManifest(names, key string) manifest {
	for dir := range e.foldersUpward() {
		if m, found := e.readManifest(dir, names, key); found {
			return m
		}
	}
	return manifest{}
}

// runScript records a script, between its pre and post scripts if hooks is set. It reports whether there is one.
func (e *Effects) runScript(m manifest, name string, args []word.Word, hooks bool) bool {
	script := m.script(name)
	if script == "" {
		return false
	}
	if hooks {
		e.runScript(m, "pre"+name, nil, false)
		defer e.runScript(m, "post"+name, nil, false)
	}
	for _, code := range script.Strings() {
		e.Runs = append(e.Runs, Run{Code: withArguments(code, args), Source: e.taskName(m.path, name), Dir: m.dir, Env: e.scriptEnv(m, code)})
	}
	return true
}

// scriptEnv returns the package manager's own variables, for code that may use them.
func (e *Effects) scriptEnv(m manifest, code string) (env []word.Word) {
	if strings.Contains(code, "INIT_CWD") {
		env = append(env, word.Join([]word.Word{word.Plain("INIT_CWD"), e.Cwd()}, "="))
	}
	if e.Name == "npm" && e.IsOn("--dry-run") { // npm keeps the option for itself, and so for an npm in the script
		env = append(env, word.Plain("npm_config_dry_run=true"))
	}
	if !strings.Contains(code, "npm_package_") {
		return env
	}
	for key, value := range m.json.Field("config").Members() {
		env = append(env, word.Plain("npm_package_config_"+key+"="+value.Text()))
	}
	return append(env, word.Plain("npm_package_name="+m.json.Field("name").Text()), word.Plain("npm_package_version="+m.json.Field("version").Text()))
}

// lifecycle returns the scripts that one of a package manager's own commands runs.
func lifecycle(command string, hasOperands bool) string {
	switch {
	case utils.HasField("install i ci", command) && !hasOperands:
		return "preinstall install postinstall prepare"
	case command == "pack":
		return "prepack prepare postpack"
	case command == "publish":
		return "prepublishOnly prepack prepare postpack publish postpublish"
	case command == "version" && hasOperands:
		return "preversion version postversion"
	}
	return ""
}

// refinePackageManager follows npm, pnpm, yarn and bun into scripts and the project's own programs.
func refinePackageManager(e *Effects) {
	if len(e.Runs) > 0 {
		execsInPackages(e)
		return
	}
	words, workspaces := e.Words(), []word.Word(nil)
	switch group := e.Operand(0).Text; {
	case isPnpmRecursive(e.Invocation):
		words, workspaces = words[1:], everyPackage()
	case e.Name != "yarn" || len(words) < 3:
	case group == "workspace":
		words, workspaces = words[2:], words[1:2:2]
	case group == "workspaces" && utils.HasField("run foreach", words[1].Text):
		words, workspaces = words[2:], everyPackage()
	}
	if len(words) == 0 {
		if e.Name != "yarn" || len(e.Options) > 0 {
			return
		}
		words = []word.Word{word.Plain("install")}
	}
	command, hooks := words[0].Text, !e.Has("--ignore-scripts")
	explicit := utils.HasField("run run-script", command) && len(words) > 1
	switch scripts := lifecycle(command, len(words) > 1); {
	case len(words) > 1 && (command == "create" || command == "init" && e.Name == "npm"):
		e.runScaffolder(words[1:])
	case e.Name == "bun" && e.Has("-e"), scripts != "" && (!hooks || e.Has("--dry-run")):
	case scripts != "":
		for _, m := range e.packages(workspaces) {
			for script := range strings.FieldsSeq(scripts) {
				e.runScript(m, script, nil, false)
			}
		}
	case explicit:
		e.runNamed(words[1:], workspaces, hooks)
	case e.Name == "bun" && utils.HasField("test build", command):
	case command == "t":
		e.runNamed([]word.Word{word.Plain("test")}, workspaces, hooks)
	case utils.HasField("test start stop restart", command), e.Name != "npm" && !utils.HasField(managerCommands+" install i ci run", command):
		e.runNamed(words, workspaces, hooks)
	}
}

// isPnpmRecursive reports whether pnpm is given the command that stands for its option --recursive.
func isPnpmRecursive(inv *Invocation) bool {
	return inv.Name == "pnpm" && len(inv.Subs) == 0 && len(inv.Operands) > 1 && utils.HasField("recursive multi m", inv.Operand(0).Text)
}

// runScaffolder runs the package create-NAME, as npm create NAME does.
func (e *Effects) runScaffolder(words []word.Word) {
	name, _, _ := strings.Cut(words[0].Text, "@")
	if name == "" || !words[0].Known() || strings.Contains(name, "/") {
		return
	}
	args := words[1:]
	if at := slices.Index(e.Args[1:], words[0]); e.Name != "npm" {
		args = slices.DeleteFunc(slices.Clone(e.Args[at+2:]), func(arg word.Word) bool { return arg.Text == "--" })
	}
	e.RunArgv(append([]word.Word{word.Plain("create-" + name)}, args...))
}

// runNamed runs the script that words start with. All but npm fall back to a file or a program of that name.
func (e *Effects) runNamed(words, workspaces []word.Word, hooks bool) {
	name, args := words[0], words[1:]
	if at := slices.Index(e.Args[1:], name); at >= 0 && e.Name != "npm" {
		args = e.Args[at+2:] // with the options, which npm would keep for itself
	}
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	found, members := false, e.packages(workspaces)
	for _, m := range members {
		found = e.runScript(m, name.Text, args, hooks) || found
	}
	switch command := append([]word.Word{name}, args...); {
	case found || e.Name == "npm" || !name.Known():
	case e.Name == "bun" && (isJavaScriptFile(name) || IsStdin(name)):
		e.RunFile(JavaScript, command)
	default:
		if e.RunArgv(command); len(workspaces) > 0 {
			e.Runs = e.moveToPackages(members, e.Runs)
		}
	}
}

func refineBun(e *Effects) {
	if code := e.Values("-e -p"); len(code) > 0 && len(e.Operands)+len(e.Subs) == 0 {
		e.interpret(JavaScript, e.printedIf("-p", code), nil)
	}
	refinePackageManager(e)
}

// refineRunAll is for the tools that run several scripts by name, with wildcards.
func refineRunAll(e *Effects) {
	m := e.nearestManifest("package.json", "scripts")
	for name := range m.json.Field("scripts").Members() {
		if slices.ContainsFunc(e.Operands, func(pattern word.Word) bool { return word.Match(word.Wild(pattern.Text), name) }) {
			e.runScript(m, name, nil, true)
		}
	}
}

// refineConcurrently expands the shorthand npm:script.
func refineConcurrently(e *Effects) {
	for i, run := range e.Runs {
		if manager, script, ok := strings.Cut(run.Code.Raw(), ":"); ok && utils.HasField("npm pnpm yarn bun", manager) {
			e.Runs[i].Code = run.Code.With(manager + " run " + script)
		}
	}
}

func refineComposer(e *Effects) {
	if e.Operand(0).Text == "exec" {
		e.RunArgv(e.Operands[1:])
		return
	}
	words := e.Words()
	if len(words) > 1 && utils.HasField("run run-script", words[0].Text) {
		words = words[1:]
	}
	if len(words) > 0 {
		e.runLinkedScript(e.nearestManifest("composer.json", "scripts"), words[0].Text, words[1:], map[string]bool{}, 0)
	}
}

// runDenoTask runs a task of deno.json, or else the script of that name in package.json.
func (e *Effects) runDenoTask(name string, args []word.Word) {
	m := e.nearestManifest("deno.json deno.jsonc", "tasks")
	if config, given := e.Value("--config"); given {
		m, _ = e.readManifest(folderOf(config), config.Base().Text, "tasks")
	}
	if m.script(name) == "" {
		e.runScript(e.nearestManifest("package.json", "scripts"), name, args, true)
		return
	}
	e.runLinkedScript(m, name, args, map[string]bool{}, 0)
}

// runLinkedScript records a script that may name others: by deno's "dependencies", or by composer's "@name".
func (e *Effects) runLinkedScript(m manifest, name string, args []word.Word, done map[string]bool, depth int) {
	if done[name] || !e.canDescend(m.path, depth) || !e.Spend(len(m.json)/16) {
		return
	}
	done[name] = true
	script := m.script(name)
	if script.IsObject() {
		for _, dependency := range script.Field("dependencies").Strings() {
			e.runLinkedScript(m, dependency, nil, done, depth+1)
		}
		script = script.Field("command")
	}
	for _, code := range script.Strings() {
		code, links := strings.CutPrefix(code, "@")
		if other, _, _ := strings.Cut(code, " "); links && m.script(other) != "" {
			e.runLinkedScript(m, other, nil, done, depth+1)
		} else {
			e.Runs = append(e.Runs, Run{Code: withArguments(code, args), Source: e.taskName(m.path, name), Dir: m.dir})
		}
	}
}
