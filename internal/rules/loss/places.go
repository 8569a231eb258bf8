package loss

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/pkg/utils"
)

// zone is the kind of place that a path lies in.
type zone uint8

const (
	elsewhere zone = iota
	inProject
	scratch
)

const (
	// Folders that tools fill, wherever they stand.
	generatedFolders = "node_modules __pycache__ .venv .tox .nox .pytest_cache .mypy_cache .ruff_cache .next .nuxt .svelte-kit .turbo .parcel-cache " +
		".gradle .terraform .dart_tool .angular .astro .vite .nyc_output .eggs .hypothesis .ipynb_checkpoints bower_components DerivedData htmlcov .cache"
	// Folders that hold build output, unless git tracks something in them.
	outputFolders = "build dist out target bin obj coverage tmp temp .tmp logs log cache venv vendor _build .build deps Pods storybook-static " +
		"test-results test-output test_output test-reports cmake-build-debug cmake-build-release " +
		"playwright-report _site .output .docusaurus .expo .serverless cdk.out generated"
	generatedSuffixes = ".pyc .pyo .o .a .so .dylib .obj .class .log .tmp .temp .bak .orig .rej .swp .swo .pid .out .test .prof .map .tsbuildinfo " +
		".egg-info .coverprofile .DS_Store .eslintcache .coverage .sock"
	// Ignored by git, and still somebody's only copy.
	dataFolders  = "data uploads backups backup secrets private certs keys notes storage"
	dataSuffixes = ".sqlite .sqlite3 .db .duckdb .tfstate .tfvars .pem .key .p12 .keystore .jks .dump .sql .ipynb .md"

	homeCaches = ".cache Library/Caches Library/Developer/Xcode/DerivedData .npm .pnpm-store " +
		".local/share/pnpm/store .yarn/cache .yarn/berry/cache .bun/install/cache " +
		"go/pkg .gradle/caches .m2/repository .cargo/registry .cargo/git .nuget/packages .ivy2/cache .node-gyp .cocoapods/repos .pub-cache"
	systemCaches  = "/var/lib/apt/lists /var/cache/apt /var/cache/apk /var/cache/dnf /var/cache/yum"
	systemFolders = "/ /bin /boot /dev /etc /home /lib /lib32 /lib64 /media /mnt /opt /proc /root /run /sbin /srv /sys /usr /var /nix /snap " +
		"/usr/bin /usr/lib /usr/local /usr/sbin /usr/share /var/lib /var/log /Applications /Library /System /Users /Volumes /private /private/etc /private/var"
)

// zoneOf lets the innermost known folder decide, so a project under the temp folder is still a project.
func (j *Judge) zoneOf(path string) zone {
	result, depth := elsewhere, 0
	consider := func(dir string, z zone) {
		if utils.Within(path, dir) && len(dir) > depth {
			result, depth = z, len(dir)
		}
	}
	for _, temp := range j.temps {
		if path != temp {
			consider(temp, scratch)
		}
	}
	for cache := range strings.FieldsSeq(systemCaches) {
		consider(cache, scratch)
	}
	consider(j.home, elsewhere)
	if utils.Within(path, j.home) {
		for cache := range strings.FieldsSeq(homeCaches) {
			consider(j.home+"/"+cache, scratch)
		}
	}
	if j.project != "/" {
		consider(j.project, inProject)
	}
	return result
}

// IsScratch reports whether a real path lies where nothing is kept: the temp folder or a cache.
func (j *Judge) IsScratch(path string) bool { return j.zoneOf(path) == scratch }

// InProject reports whether a real path lies in the project.
func (j *Judge) InProject(path string) bool { return j.zoneOf(path) == inProject }

// IsVital reports whether a real path is the root, a system folder or a home directory.
func (j *Judge) IsVital(path string) bool {
	parent := filepath.Dir(path)
	return utils.HasField(systemFolders, path) || utils.Within(j.home, path) && !slices.Contains(j.temps, path) || parent == "/home" || parent == "/Users"
}

// IsSystem reports whether a real path belongs to the operating system.
func (j *Judge) IsSystem(path string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return j.zoneOf(path) == elsewhere && !utils.Within(path, j.home) &&
		utils.HasField("bin boot etc lib lib32 lib64 opt sbin usr var Library System private", top)
}

// isGenerated reports whether a file or a folder on its path is named like something that tools make again.
// Output folders count only for what git does not track.
func isGenerated(path string, untracked bool) bool {
	for name := range strings.SplitSeq(path, "/") {
		if utils.HasField(generatedFolders, name) || untracked && utils.HasField(outputFolders, name) || strings.HasSuffix(name, ".egg-info") {
			return true
		}
	}
	return untracked && (utils.HasField(generatedSuffixes, filepath.Ext(path)) || strings.HasSuffix(path, "~"))
}

// isPrecious reports whether an ignored file is one that people keep out of git because it is private or is data.
func (j *Judge) isPrecious(root, path string) bool {
	inside := strings.TrimPrefix(path, root)
	if isGenerated(inside, true) {
		return false
	}
	for name := range strings.SplitSeq(filepath.Dir(inside), "/") {
		if utils.HasField(dataFolders, name) {
			return true
		}
	}
	name := filepath.Base(path)
	return utils.HasField(dataSuffixes, filepath.Ext(name)) || strings.Contains(name, ".local") || strings.Contains(name, ".tfstate") ||
		strings.Contains(name, "secret") || strings.Contains(name, "credential") || j.secrets.Kind(path) != sensitive.None
}
