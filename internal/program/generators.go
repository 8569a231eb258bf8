package program

import (
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// generators fill a folder from a template or a build. Some empty it first, and some write over what is there.
var generators = []Spec{
	{Names: "create-vite", Options: "-t|--template= --overwrite", Refine: func(e *Effects) { e.emptiesIf(e.Has("--overwrite"), e.Operand(0)) }},
	{
		Names: "create-vue create-tauri-app create-electron-app create-rspack create-rsbuild", Options: "-t|--template= -m|--manager= -f|--force --overwrite --override",
		Refine: func(e *Effects) { e.emptiesIf(e.Has("--force --overwrite --override"), e.Operand(0)) },
	},
	{
		Names:   "create-nuxt create-remix create-react-router create-hono create-astro create-svelte create-solid create-qwik",
		Options: "-t|--template= --packageManager|--package-manager|--pm= -f|--force --overwrite",
		Refine:  func(e *Effects) { e.writesOverIf(e.Has("--force --overwrite"), e.Operand(0)) },
	},
	{Names: "express|express-generator", Options: "-v|--view= -c|--css= -f|--force", Refine: func(e *Effects) { e.writesOverIf(e.Has("--force"), orWorkingFolder(e.Operand(0))) }},
	{Names: "sv", Options: "--template= --types= --install= --no-dir-check", Refine: func(e *Effects) { e.writesOverIf(e.Has("--no-dir-check"), e.Operand(1)) }},
	{Names: "nuxi|nuxt", Options: "-t|--template= --packageManager= -f|--force", Refine: func(e *Effects) {
		e.writesOverIf(e.StartsWith("init") && e.Has("--force"), e.Operand(1))
	}},
	{Names: "vue laravel", Options: "-p|--preset= -m|--packageManager= --database= -f|--force", Refine: func(e *Effects) {
		e.emptiesIf(utils.HasField("create new", e.Operand(0).Text) && e.Has("--force"), e.Operand(1))
	}},
	{Names: "react-native", Options: "--replace-directory= --directory= --template= --version= --pm=", Refine: func(e *Effects) {
		replaces, _ := e.Value("--replace-directory")
		e.emptiesIf(e.StartsWith("init") && replaces.Text == "true", e.valueOr("--directory", e.Operand(1)))
	}},
	{Names: "degit|tiged giget", Options: "-m|--mode= -f|--force --force-clean", Refine: func(e *Effects) {
		e.emptiesIf(e.Has("--force-clean"), e.Operand(1))
		e.writesOverIf(e.Has("--force") && len(e.Operands) > 0, orWorkingFolder(e.Operand(1)))
	}},
	{Names: "copier", Options: "-d|--data= -r|--vcs-ref= -a|--answers-file= -x|--exclude= -w|--overwrite -f|--force -n|--pretend", DryRun: "-n", Refine: func(e *Effects) {
		e.writesOverIf(e.StartsWith("copy") && e.Has("--overwrite --force"), e.Operand(2))
	}},
	{Names: "cookiecutter", Options: "-o|--output-dir= -c|--checkout= --directory= -f|--overwrite-if-exists -s|--skip-if-file-exists", Refine: func(e *Effects) {
		e.writesOverIf(e.Has("-f") && !e.Has("-s"), e.valueOr("-o", word.Plain(".")))
	}},
	{Names: "ng", Options: "--directory= --style= --package-manager= -f|--force -d|--dry-run", DryRun: "--dry-run", Refine: func(e *Effects) {
		e.writesOverIf(e.StartsWith("new") && e.Has("--force"), e.valueOr("--directory", e.Operand(1)))
	}},
	{Names: "flutter", Options: "--org= --project-name= --platforms= -t|--template= --overwrite", Refine: func(e *Effects) {
		e.writesOverIf(e.StartsWith("create") && e.Has("--overwrite"), e.Operand(1))
	}},
	{Names: "vite", Options: "--outDir= --emptyOutDir -c|--config=load -m|--mode=", Refine: func(e *Effects) {
		e.emptiesIf(e.Has("--emptyOutDir"), e.valueOr("--outDir", word.Word{}))
	}},
	{Names: "tsup tsdown", Options: "-d|--out-dir|--outDir= --clean", Refine: func(e *Effects) { e.emptiesIf(e.Has("--clean"), e.valueOr("-d", word.Word{})) }},
	{Names: "hugo", Options: "-d|--destination= --cleanDestinationDir", Refine: func(e *Effects) {
		e.emptiesIf(e.Has("--cleanDestinationDir"), e.valueOr("-d", word.Word{}))
	}},
	{Names: "mkdocs jekyll", Options: "-d|--site-dir|--destination= --dirty", Refine: func(e *Effects) {
		e.emptiesIf(e.StartsWith("build") && !e.Has("--dirty"), e.valueOr("-d", word.Word{}))
	}},
}

// startsProject is for the frameworks whose "new --force" writes a project over a folder.
func startsProject(e *Effects) {
	const singleFiles = "gitignore gitattributes editorconfig globaljson nugetconfig tool-manifest sln install uninstall update"
	if !e.StartsWith("new") || !e.Has("--force -f") {
		return
	}
	e.writesOverIf(e.Name == "rails", e.Operand(1))
	e.writesOverIf(e.Name == "dotnet" && !utils.HasField(singleFiles, e.Operand(1).Text), e.valueOr("--output", e.valueOr("--name", word.Plain("."))))
}

// emptiesIf records that a generator first clears its folder of everything but .git.
func (e *Effects) emptiesIf(holds bool, folder word.Word) {
	if holds && folder.Text != "" && e.IsDir(folder) {
		e.Files = append(e.Files, FileUse{Role: Delete, Path: folder, Recursive: true, Filter: excluding([]word.Word{word.Plain(".git")}, nil)})
	}
}

// writesOverIf records that a template replaces files in a folder. Its names are unknown, so any file that git does not ignore may go.
func (e *Effects) writesOverIf(holds bool, folder word.Word) {
	first := len(e.Files)
	e.emptiesIf(holds, folder)
	for _, use := range e.Files[first:] {
		use.Filter.SkipIgnored, use.Filter.Narrow = true, true
	}
}
