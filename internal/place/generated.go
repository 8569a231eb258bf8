package place

import (
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Folder is what a folder's name suggests about its content. The kinds differ on purpose, because a
// wrong guess costs each caller something else:
//
//   - To leave out the code of others (formatting, searching for the user's secrets), use [Folder.IsThirdParty].
//   - To decide that deleting is routine, use [IsGenerated], which also needs git's word for the ambiguous names.
//   - To keep no copy at all, use [IsRebuildable], which trusts no name and looks for the tool's own traces.
type Folder uint8

// The kinds of folder.
const (
	Ordinary  Folder = iota
	Installed        // a package manager's, under a name that nobody else uses: node_modules
	ToolMade         // a tool's output or cache, under a name that nobody else uses: __pycache__, .next
	Vendored         // usually the code of others, which may be committed or patched: vendor
	Output           // usually build output, but people use the name too: build, out, target
	TestData         // made-up inputs, which must stay as they are and protect nothing: testdata
)

// FolderNamed classifies a folder by its name alone.
func FolderNamed(name string) Folder {
	switch name {
	case "node_modules", "bower_components", "site-packages", ".venv", ".tox", ".nox", ".eggs", ".terraform":
		return Installed
	case "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".ipynb_checkpoints", "htmlcov",
		".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".angular", ".astro", ".vite", ".nyc_output",
		".gradle", ".dart_tool", "DerivedData", ".cache":
		return ToolMade
	case "vendor", "venv", "deps", "Pods":
		return Vendored
	case "build", "dist", "out", "target", "bin", "obj", "_build", ".build", "cmake-build-debug", "cmake-build-release", "generated",
		"coverage", "test-results", "test-output", "test_output", "test-reports", "playwright-report",
		"storybook-static", "_site", ".output", ".docusaurus", ".expo", ".serverless", "cdk.out",
		"tmp", "temp", ".tmp", "logs", "log", "cache":
		return Output
	case "testdata", "fixtures", "__fixtures__":
		return TestData
	}
	if strings.HasSuffix(name, ".egg-info") {
		return ToolMade
	}
	return Ordinary
}

// IsThirdParty reports whether such a folder holds the code of others.
func (f Folder) IsThirdParty() bool { return f == Installed || f == Vendored }

// IsGenerated reports whether tools fill such a folder. The names that people use too count only for what git does not track.
func (f Folder) IsGenerated(untracked bool) bool {
	if f == Vendored || f == Output {
		return untracked
	}
	return f == Installed || f == ToolMade
}

const generatedSuffixes = ".pyc .pyo .o .a .so .dylib .obj .class .log .tmp .temp .bak .orig .rej .swp .swo .pid .out .test .prof .map .tsbuildinfo " +
	".coverprofile .DS_Store .eslintcache .coverage .sock"

// IsGenerated reports whether a file, or a folder on its path, is named like something that tools make again.
// Give the path from the project's root, so that the folders around the project do not count.
func IsGenerated(path string, untracked bool) bool {
	for name := range strings.SplitSeq(path, "/") {
		if FolderNamed(name).IsGenerated(untracked) {
			return true
		}
	}
	return untracked && (utils.HasField(generatedSuffixes, filepath.Ext(path)) || strings.HasSuffix(path, "~"))
}
