package bashallow

import (
	"errors"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/lang/yamltree"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/utils"
)

const maxProjectFile = 1 << 20

// isSteered reports whether a project's files could make a program run their code, or contact a host.
func (p *proof) isSteered(call *facts.Call) bool {
	name := call.Args[0].Base().Text
	steers := steeringOf(name)
	if name == "git" && call.AsksAboutItself() {
		steers = nil
	}
	folder := p.folderOnPath(call)
	isShim := filepath.Base(folder) == "shims"
	switch {
	case folder != "" && p.isInProject(folder):
		return true
	case steers == nil && !isShim:
		return false
	case !word.IsPlain(call.Dir.Raw()):
		return true
	}
	at := surroundings{proof: p, call: call, dir: utils.Resolve(call.Dir.Text)}
	return isShim && at.steersShims() || steers != nil && steers(at)
}

// steeringOf returns the test of a program that takes settings from the folders around it, or nil.
func steeringOf(program string) func(surroundings) bool {
	switch program {
	case "git":
		return func(at surroundings) bool { return at.repositorySteersGit(at.call, at.dir) }
	case "go":
		return surroundings.steersGo
	case "npm":
		return surroundings.steersNpm
	case "pnpm":
		return surroundings.steersPnpm
	case "uv":
		return surroundings.steersUv
	case "cargo", "rustc":
		return func(at surroundings) bool { return at.has("rust-toolchain", "rust-toolchain.toml") }
	case "terraform": // tfenv and its like install the version that the file names
		return func(at surroundings) bool { return at.has(".terraform-version") }
	case "jj":
		return surroundings.steersJj
	}
	return nil
}

// folderOnPath returns the folder of PATH that holds the program, if a project may have a say in it:
// one in the project, or one of a version manager's shims. Most PATHs have neither, and cost nothing.
func (p *proof) folderOnPath(call *facts.Call) string {
	name := call.Args[0].Text
	if strings.Contains(name, "/") {
		return ""
	}
	for _, folder := range filepath.SplitList(p.Env.Get("PATH")) {
		folder = filepath.Clean(folder)
		if (filepath.Base(folder) == "shims" || p.isInProject(folder)) && utils.Exists(folder+"/"+name) {
			return folder
		}
	}
	return ""
}

// isInProject leaves out a project that is the whole home, where the user's own programs lie.
func (p *proof) isInProject(folder string) bool {
	project := p.places.Start()
	return project != "" && !utils.Within(p.Env.Home(), project) && utils.Within(folder, project)
}

// surroundings are the folders in which a program looks for its settings: its own, and those above it.
type surroundings struct {
	*proof
	call *facts.Call
	dir  string
}

// find returns the files of these names, the nearest first. Those in the home folder itself are the user's own.
func (at surroundings) find(names ...string) (paths []string) {
	for dir := at.dir; filepath.IsAbs(dir) && dir != "/"; dir = filepath.Dir(dir) {
		for _, name := range names {
			if path := dir + "/" + name; dir != at.places.Home() && utils.Exists(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (at surroundings) has(names ...string) bool { return len(at.find(names...)) > 0 }

// any reports whether the text of a file of these names steers the program. One that cannot be read may.
func (at surroundings) any(steers func(text string) bool, names ...string) bool {
	return slices.ContainsFunc(at.find(names...), func(path string) bool {
		data, err := utils.ReadFile(path, maxProjectFile)
		return err != nil || steers(string(data))
	})
}

// installed returns the real path of the program that PATH leads to, or "".
func (at surroundings) installed() string {
	path, err := child.LookPath(at.call.Args[0].Text, at.dir, at.Env)
	if err != nil {
		return ""
	}
	return utils.Resolve(path)
}

// steersShims covers asdf, mise, pyenv and their like, for which a version can be a path or a URL.
func (at surroundings) steersShims() bool {
	return at.has("mise.toml", ".mise.toml", "mise.local.toml", ".mise.local.toml", ".mise", "mise/config.toml", ".config/mise.toml", ".config/mise") ||
		at.any(namesPlace, ".tool-versions", ".python-version", ".ruby-version", ".node-version")
}

// namesPlace reports whether a file of versions has a path or a URL in it.
func namesPlace(text string) bool { return strings.ContainsAny(text, "/:") }

// steersGo knows that any go command first downloads and runs the toolchain that the module asks for, if it is newer.
func (at surroundings) steersGo() bool {
	if at.call.Sub() == "doc" {
		return at.has("go.mod", "go.work") // it loads every module that they name
	}
	return at.Env.Get("GOTOOLCHAIN") != "local" && at.any(func(text string) bool {
		for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
			if fields := strings.Fields(line); len(fields) > 1 && (fields[0] == "go" || fields[0] == "toolchain") {
				wanted, _, _ := strings.Cut(fields[1], "//")
				if !at.goSatisfies("go" + strings.TrimPrefix(wanted, "go")) {
					return true
				}
			}
		}
		return false
	}, "go.mod", "go.work")
}

func (at surroundings) goSatisfies(wanted string) bool {
	// No older go switches toolchains, and no newer one needs to for this.
	const firstToSwitch = "go1.21.0"
	have := firstToSwitch
	if program := at.installed(); program != "" {
		if data, err := utils.ReadFile(filepath.Join(program, "../../VERSION"), 4<<10); err == nil {
			have, _, _ = strings.Cut(string(data), "\n")
		}
	}
	return version.IsValid(wanted) && !strings.Contains(wanted, "-") && version.Compare(wanted, have) <= 0
}

func (at surroundings) steersNpm() bool {
	// npm looks for the file in the nearest folder that is a package, and in the root of its workspace.
	return slices.ContainsFunc(at.find(".npmrc"), func(path string) bool {
		dir := filepath.Dir(path)
		return dir == at.dir || utils.Exists(dir+"/package.json") || utils.Exists(dir+"/node_modules")
	}) || at.any(at.pinsOtherManager, "package.json") && strings.Contains(at.installed(), "/corepack/")
}

// steersPnpm covers its hooks, which are code, its settings, and the pnpm that a project pins, which would be downloaded.
func (at surroundings) steersPnpm() bool {
	return at.has(".pnpmfile.cjs", ".pnpmfile.mjs", ".npmrc", ".corepack.env", "package.yaml", "package.json5") ||
		at.any(at.pinsOtherManager, "package.json") || at.any(setsUpPnpm, "pnpm-workspace.yaml")
}

// pinsOtherManager reports whether a package.json asks for another version of the package manager than the installed one, or for plugins.
func (at surroundings) pinsOtherManager(text string) bool {
	manifest, err := jsontext.Parse(text)
	if err != nil || manifest.Field("devEngines") != "" || manifest.Field("pnpm").Field("configDependencies") != "" {
		return true
	}
	pinned, _, _ := strings.Cut(manifest.Field("packageManager").Text(), "+") // a checksum follows
	if pinned == "" {
		return false
	}
	// The program lies in its package's folder, or in bin below that.
	program := at.installed()
	return program == "" || !slices.ContainsFunc([]string{"../package.json", "../../package.json"}, func(path string) bool {
		data, _ := utils.ReadFile(filepath.Join(program, path), maxProjectFile) // a missing file fails to parse below
		own, err := jsontext.Parse(string(data))
		return err == nil && pinned == own.Field("name").Text()+"@"+own.Field("version").Text()
	})
}

// setsUpPnpm reports whether a pnpm-workspace.yaml does more than describe the packages.
func setsUpPnpm(text string) bool {
	root, err := yamltree.Parse(text)
	if err != nil {
		return true
	}
	for _, key := range root.Keys() {
		if !utils.HasField("packages catalog catalogs overrides patchedDependencies onlyBuiltDependencies ignoredBuiltDependencies allowBuilds", key) {
			return true
		}
	}
	return false
}

// steersUv knows that uv runs the Python that it finds, to learn about it. In a project that is .venv/bin/python.
func (at surroundings) steersUv() bool {
	if at.call.AsksAboutItself() {
		return false
	}
	hasSettings := func(text string) bool { return strings.Contains(text, "uv") }
	return at.has(".venv", "pyvenv.cfg", "uv.toml") || at.any(namesPlace, ".python-version", ".python-versions") || at.any(hasSettings, "pyproject.toml")
}

// steersJj covers a repository's own settings, which can name a pager and other commands.
func (at surroundings) steersJj() bool {
	return slices.ContainsFunc(at.find(".jj"), func(records string) bool {
		return slices.ContainsFunc([]string{"/repo/config.toml", "/workspace-config.toml"}, func(name string) bool {
			_, err := os.Stat(records + name) // in a second workspace, repo is a file that names another folder
			return !errors.Is(err, fs.ErrNotExist)
		})
	})
}
