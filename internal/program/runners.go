package program

import (
	"path"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const uvRunOptions = "--with|-w= --with-editable= --with-requirements= --from= --python|-p= --project= --directory=dir --package= --extra= --group= " +
	"--only-group= --no-group= --env-file=load --index= --index-url|-i= --default-index= --extra-index-url= --find-links|-f= --config-file= " +
	"--cache-dir= --color= --exclude-newer= --resolution= --prerelease= --link-mode= --python-platform= -m|--module -s|--script " +
	"--allow-insecure-host= -C|--config-setting= --config-settings-package= --exclude-newer-package= --fork-strategy= --index-strategy= " +
	"--keyring-provider= --no-binary-package= --no-build-isolation-package= --no-build-package= --no-editable-package= --no-extra= " +
	"--no-sources-package= --prerelease-package= --refresh-package= --reinstall-package= --upgrade-group= -P|--upgrade-package="

const npxOptions = "-y|--yes --no|--no-install -q|--quiet -p|--package= -c|--call=code -w|--workspace= --registry= --cache= --prefix= --bun"

const managerOptions = "--ignore-scripts --dry-run|--dry --silent --if-present --registry= --loglevel= --tag= --access= --otp= "

// runners start a command inside a project's toolchain or with its secrets.
var runners = []Spec{
	{Names: "uv", Options: "--directory=dir --project= --cache-dir= --color= --config-file=", Subs: []Spec{
		{Names: "run", Options: uvRunOptions, Operands: command, Prints: Nothing, Refine: refineUvRun},
		uvPip, uvTree,
		{Names: "venv", Options: "-c|--clear -p|--python= --prompt=", Refine: refineVenv},
		{Names: "tool", Subs: []Spec{{Names: "run", Options: uvRunOptions, Operands: command, Prints: Nothing, Refine: runsPackage}, {Names: "list dir", Effect: ReadOnly, Proof: Proof{Check: ownOptionsOnly}}}},
	}},
	{Names: "uvx", Options: uvRunOptions, Operands: command, Prints: Nothing, Refine: runsPackage},
	{
		Names: "pipx",
		Subs:  []Spec{{Names: "run", Options: "--spec= --python= --pip-args= --index-url|-i=", Operands: command, Prints: Nothing, Refine: runsPackage}},
	},
	{
		Names:   "poetry pipenv pdm hatch rye pixi",
		Options: "-C|--directory=dir -P|--project= -e|--env|--environment=", Subs: []Spec{{Names: "run", Operands: command, Prints: Nothing, Refine: runsPythonTask}},
	},
	{Names: "poe", Options: "-C|--directory=dir -e|--executor= -d|--dry-run", Style: OptionsFirst, Refine: func(e *Effects) {
		if !e.Has("-d") {
			runsPythonTask(e)
		}
	}},
	{Names: "turbo", Options: "-F|--filter= --cwd=dir --concurrency= --cache-dir= --output-logs= --log-order= --dry-run|--dry=? --graph=?", Refine: refineTurbo},
	{Names: "lerna", Options: "--scope|--filter= --ignore= --concurrency=", Refine: refineLerna, Subs: []Spec{
		{Names: "run"}, {Names: "exec", Operands: commandAsOneText},
	}},
	{Names: "nx", Options: "-t|--target|--targets= -p|--projects= -c|--configuration= --exclude= --base= --head=", Refine: refineNx},
	{Names: "nodemon", Options: "-x|--exec=code -w|--watch= -e|--ext= -i|--ignore= -d|--delay="},
	{Names: "cmake", Options: "-E", Style: OptionsFirst, Refine: refineCMake},
	{Names: "conda mamba micromamba", Options: "-n|--name= -y|--yes", Subs: []Spec{{Names: "run", Options: "-p|--prefix= --cwd=dir", Operands: command, Prints: Nothing}}},
	{Names: "npx pnpx bunx", Options: npxOptions, Operands: command, Prints: Nothing, Refine: runsPackage},
	{Names: "npm", Options: managerOptions + "-C|--prefix=dir -w|--workspace= -ws|--workspaces --include-workspace-root", Refine: refinePackageManager, Subs: []Spec{
		npmListings, npmLookups,
		// npm takes any prefix that only one of its commands has.
		{Names: "publish|pu|pub|publ|publi|publis unpublish|unp|unpu|unpub|unpubl|unpubli|unpublis deprecate|dep|depr|depre|deprec|depreca|deprecat"},
		{Names: "run|rum|urn|run-|run-s|run-sc|run-scr|run-scri|run-scrip"},
		{Names: "exec|exe|x", Options: npxOptions, Operands: command, Prints: Nothing, Refine: runsPackage},
	}},
	{Names: "pnpm", Options: managerOptions + "-C|--dir|--prefix=dir -F|--filter= -r|--recursive -w|--workspace-root", Refine: refinePackageManager, Subs: []Spec{
		pnpmListings,
		{Names: "exec dlx", Options: "-c|--shell-mode --package= --resume-from= --parallel", Operands: command, Prints: Nothing, Refine: refinePnpmExec},
	}},
	{Names: "yarn|yarnpkg", Options: managerOptions + "--cwd=dir", Refine: refinePackageManager, Subs: []Spec{
		{Names: "exec", Operands: commandAsOneText, Prints: Nothing},
		{Names: "dlx", Options: "-p|--package= -q|--quiet", Operands: command, Prints: Nothing, Refine: runsPackage},
	}},
	{Names: "bun", Options: managerOptions + "--cwd=dir -F|--filter= -e|--eval= -p|--print= -r|--preload= --env-file=load", Refine: refineBun, Subs: []Spec{
		{Names: "x", Options: npxOptions, Operands: command, Prints: Nothing, Refine: runsPackage},
		{Names: "exec", Operands: commandAsOneText, Prints: Nothing},
	}},
	{Names: "npm-run-all run-s run-p", Refine: refineRunAll},
	{
		Names:   "concurrently",
		Options: "-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -m|--max-processes=", Operands: []Role{Code}, Refine: refineConcurrently,
	},
	{Names: "composer", Options: "-d|--working-dir=dir", Refine: refineComposer},
	{Names: "make|gmake", Options: makeOptions, Style: Prefixes, Refine: refineMake},
	{Names: "just", Options: justOptions, Style: OptionsFirst, Refine: refineJust},
	{Names: "task|go-task", Options: taskOptions, Refine: refineTask},
	{Names: "dotenvx", Options: "-f|--env-file=load -e|--env=env --convention=", Subs: []Spec{
		{Names: "run", Operands: command, Prints: Nothing},
		{Names: "get", Options: "--format=", Prints: Nothing, Refine: printsDotenv},
	}},
	{Names: "env-cmd", Options: "-f|--file=load -e|--environments= -r|--rc-file=load", Operands: command, Prints: Nothing},
	{Names: "corepack cross-env shx", Operands: command, Prints: Nothing},
	{
		Names: "dotenv", Options: "-e|-f|--file=load -v=env -c=? -p=", Operands: command,
		Prints: Nothing, Refine: refineDotenv, Subs: []Spec{
			{Names: "run", Operands: command, Prints: Nothing},
			{Names: "get list", Options: "--format=", Prints: Nothing, Refine: printsDotenv},
		},
	},
	{
		Names: "bundle|bundler",
		Subs:  []Spec{{Names: "exec|e", Options: "--gemfile= --keep-file-descriptors", Operands: command, Prints: Nothing, Refine: splitsLoneCommand}},
	},
	{Names: "rbenv pyenv nodenv asdf", Subs: []Spec{{Names: "exec", Operands: command, Prints: Nothing}}},
	{Names: "direnv", Subs: []Spec{{Names: "exec", Operands: operandThenArgv, Prints: Nothing}}},
	{Names: "mise|rtx", Options: "-C|--cd=dir -E|--env= -j|--jobs=", Refine: refineMise, Subs: []Spec{
		{Names: "run|r", Options: "-n|--dry-run -o|--output= -s|--shell= -t|--tool=", Style: OptionsFirst},
		{Names: "exec|x", Options: "-c|--command=code --raw", Prints: Nothing, Refine: runsAfterDashes},
	}},
	{Names: "nix-shell", Options: "--run|--command=code -A|--attr= -I="},
	{Names: "nix", Subs: []Spec{{Names: "develop shell", Refine: func(e *Effects) {
		if at := slices.IndexFunc(e.Args, func(arg word.Word) bool { return arg.Text == "-c" || arg.Text == "--command" }); at >= 0 {
			e.RunArgv(e.Args[at+1:])
		}
	}}}},
	{Names: "rtk", Proof: Proof{Words: ManyFiles}, Options: "-v|--verbose -u|--ultra-compact --skip-env", Operands: command, Effect: ReadOnly, Prints: Nothing, Refine: refineRtk},
}

// runsPackage drops the version and scope from a command that is given as a package.
func runsPackage(e *Effects) {
	for i := range e.Runs {
		if argv := e.Runs[i].Argv; len(argv) > 0 && strings.LastIndexByte(argv[0].Text, '@') >= 0 {
			name := programOfPackage(argv[0].Text)
			e.Runs[i].Argv = append([]word.Word{argv[0].With(name)}, argv[1:]...)
		}
	}
}

// programOfPackage returns the program that a package has. One called cli is mostly named after its scope.
func programOfPackage(spec string) string {
	name, _, _ := strings.Cut(path.Base(spec), "@")
	scope := strings.TrimPrefix(path.Dir(spec), "@")
	switch {
	case name != "cli":
		return name
	case scope == "angular":
		return "ng"
	}
	return strings.TrimSuffix(scope, "-community")
}

// refineCMake follows cmake -E, which stands in for the file tools.
func refineCMake(e *Effects) {
	switch tool := e.Operand(0).Text; {
	case !e.Has("-E"):
	case tool == "remove_directory":
		e.RunArgv(append([]word.Word{word.Plain("rm"), word.Plain("-r")}, e.Operands[1:]...))
	case utils.HasField("rm env time", tool):
		e.RunArgv(e.Operands)
	}
}

func refineUvRun(e *Effects) {
	script := e.Operand(0).Text
	switch {
	case e.Has("-m"):
		e.Runs = []Run{{Argv: append([]word.Word{word.Plain("python"), word.Plain("-m")}, e.Operands...)}}
	case e.Has("-s") || script == "-" || strings.HasSuffix(script, ".py"):
		e.Runs = []Run{{Argv: append([]word.Word{word.Plain("python")}, e.Operands...)}}
	}
}

func refinePnpmExec(e *Effects) {
	if e.Has("-c") {
		e.Runs = nil
		e.RunCode(word.Join(e.Operands, " "))
	}
	runsPackage(e)
}

// splitsLoneCommand is for runners that give a single word with spaces to a shell.
func splitsLoneCommand(e *Effects) {
	if len(e.Operands) == 1 && strings.Contains(e.Operands[0].Text, " ") {
		e.Runs = nil
		e.RunCode(e.Operands[0])
	}
}

// runsAfterDashes is for runners whose own operands stand before "--", and the command after it.
func runsAfterDashes(e *Effects) {
	if e.DashDash >= 0 {
		e.RunArgv(e.Operands[e.DashDash:])
	}
}

// refineRtk follows rtk, which runs a command and shortens its output.
func refineRtk(e *Effects) {
	switch first := e.Operand(0).Text; {
	case utils.HasField("proxy err test summary run", first):
		e.Runs = nil
		inner := e.Operands[1:]
		if first == "run" && e.Operand(1).Text == "-c" {
			inner = inner[1:]
		}
		if len(inner) == 1 {
			e.RunCode(inner[0])
		} else {
			e.RunArgv(inner)
		}
	case utils.HasField("read smart json log", first):
		e.Runs = []Run{{Argv: append([]word.Word{word.Plain("cat")}, e.Operands[1:]...)}}
	}
}
