package place

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// product describes a folder that one tool makes. Each field is a list of names, separated by spaces,
// in which a leading * stands for any start. An empty field sets no condition.
type product struct {
	names  string // the folder has one of these names
	beside string // one of these, from which the tool makes it, lies next to it
	holds  string // it holds one of these, which only the tool writes
	only   string // it holds nothing but these
}

const (
	gradleFiles   = "build.gradle build.gradle.kts settings.gradle settings.gradle.kts"
	pythonFiles   = "pyproject.toml setup.py setup.cfg"
	dotnetFiles   = "*.csproj *.fsproj *.vbproj"
	venvEntries   = "pyvenv.cfg bin lib lib64 include share etc man Scripts Lib Include .gitignore .lock CACHEDIR.TAG"
	gradleEntries = "classes generated intermediates kotlin libs outputs reports resources tmp test-results distributions scripts install jacoco docs"
	mavenEntries  = "classes test-classes generated-sources generated-test-sources maven-archiver maven-status " +
		"surefire-reports failsafe-reports site *.jar *.war *.original *.exec"
)

var products = [...]product{
	{names: "node_modules", beside: "package.json"},
	{names: "node_modules", holds: ".package-lock.json .modules.yaml .yarn-integrity .yarn-state.yml"},
	{names: "bower_components", beside: "bower.json"},
	{names: ".next .nuxt .svelte-kit .turbo .parcel-cache .angular .astro .vite .nyc_output .docusaurus", beside: "package.json"},
	{names: ".output", beside: "package.json", holds: "nitro.json"},
	{names: "out", beside: "package.json", holds: "_next"},
	{names: "storybook-static", beside: "package.json", holds: "iframe.html"},
	{names: "coverage", holds: "lcov.info coverage-final.json", only: "lcov.info lcov-report coverage-final.json coverage-summary.json clover.xml tmp"},
	{names: "cdk.out", beside: "cdk.json"},

	{names: "__pycache__", only: "*.pyc *.pyo *.nbi *.nbc"},
	{names: ".pytest_cache .mypy_cache .ruff_cache"},
	{names: ".tox .nox .eggs", beside: pythonFiles + " tox.ini noxfile.py"},
	{names: "*.egg-info", holds: "PKG-INFO"},
	{names: "htmlcov", holds: "status.json"},
	{names: "dist", beside: pythonFiles, holds: "*.whl", only: "*.whl *.tar.gz .gitignore"},
	{names: ".venv venv env .env virtualenv *venv *-env *_env", holds: "pyvenv.cfg", only: venvEntries},

	{names: "target", beside: "Cargo.toml", holds: "CACHEDIR.TAG .rustc_info.json"},
	{names: "target", beside: "pom.xml", holds: "maven-status maven-archiver classes", only: mavenEntries},
	{names: "build", beside: gradleFiles, holds: "classes intermediates kotlin", only: gradleEntries},
	{names: ".gradle", beside: gradleFiles, holds: "buildOutputCleanup vcs-1"},
	{names: "build _build out cmake-build-debug cmake-build-release", beside: "CMakeLists.txt", holds: "CMakeCache.txt"},
	{names: "build _build builddir", beside: "meson.build", holds: "meson-private"},
	{names: "obj", beside: dotnetFiles, holds: "project.assets.json"},
	{names: "bin", beside: dotnetFiles, holds: "Debug Release", only: "Debug Release"},
	{names: "_build", beside: "mix.exs", only: "dev test prod"},
	{names: ".build", beside: "Package.swift", holds: "workspace-state.json"},
	{names: ".dart_tool", beside: "pubspec.yaml"},
	{names: ".zig-cache zig-cache zig-out", beside: "build.zig"},
	{names: "Pods", beside: "Podfile", holds: "Manifest.lock"},
	{names: "vendor", beside: "go.mod", holds: "modules.txt"},
	{names: "vendor", beside: "composer.json", holds: "autoload.php"},
	// .terraform also holds the chosen workspace and the backend's settings, which init does not bring back.
	{names: ".terraform", only: "providers modules"},
}

// IsRebuildable reports whether a build or a package manager can make the folder dir again. A name alone is
// never enough for a name that people use too: the tool's input must lie beside the folder, or its traces in it.
// In doubt the answer is no. For most names it makes no system call.
//
// It does not ask git. What git tracks in such a folder is still somebody's work.
func IsRebuildable(dir string) bool {
	name := filepath.Base(dir)
	var inside, beside lazy[[]string]
	listInside := func() []string { return namesIn(dir) }
	listBeside := func() []string { return namesIn(filepath.Dir(dir)) }
	fits := func(p product) bool {
		switch {
		case !isOneOf(name, p.names):
			return false
		case p.beside != "" && !anyIsOneOf(beside.get(listBeside), p.beside):
			return false
		case p.holds != "" && !anyIsOneOf(inside.get(listInside), p.holds):
			return false
		}
		return p.only == "" || allAreOneOf(inside.get(listInside), p.only+" .DS_Store")
	}
	if !slices.ContainsFunc(products[:], fits) && !isBundlerOutput(dir) {
		return false
	}
	// A checkout in such a folder, as for GitHub Pages, has a history of its own.
	names := inside.get(listInside)
	return len(names) > 0 && !slices.Contains(names, ".git")
}

// isBundlerOutput reports whether a JavaScript project's build writes to dir, and dir holds only what such a build makes.
func isBundlerOutput(dir string) bool {
	const built = "*.js *.mjs *.cjs *.map *.d.ts *.d.mts *.d.cts *.css *.html *.json *.txt *.tsbuildinfo " +
		"*.ico *.svg *.png *.jpg *.webp *.woff *.woff2 *.wasm *.webmanifest *.xml .DS_Store"
	if name := filepath.Base(dir); !utils.HasField("dist build out", name) || !buildsInto(filepath.Dir(dir), name) {
		return false
	}
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() && !isOneOf(entry.Name(), built) })
}

// buildsInto reports whether the project's TypeScript settings, or the default of its build tool, name this output folder.
func buildsInto(project, name string) bool {
	field := func(file, path string) string {
		text, err := utils.ReadFile(filepath.Join(project, file), 1<<20)
		if err != nil {
			return ""
		}
		return gjson.Get(jsontext.WithoutComments(string(text)), path).String()
	}
	if filepath.Clean(field("tsconfig.json", "compilerOptions.outDir")) == name {
		return true
	}
	tools := strings.Fields(field("package.json", "scripts.build"))
	switch name {
	case "dist":
		return anyIsOneOf(tools, "vite webpack parcel tsup tsdown astro unbuild ng nest vue-cli-service")
	case "build":
		return anyIsOneOf(tools, "react-scripts docusaurus")
	}
	return false
}

func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed shows no traces
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func isOneOf(name, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if suffix, isWild := strings.CutPrefix(item, "*"); item == name || isWild && strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

func anyIsOneOf(names []string, list string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return isOneOf(name, list) })
}

func allAreOneOf(names []string, list string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !isOneOf(name, list) })
}
