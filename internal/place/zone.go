package place

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Zone is the kind of place that a path lies in.
type Zone uint8

// The zones.
const (
	Outside Zone = iota // none of the others
	Project             // one of [Map.Projects]
	Temp                // below a temp folder
	Cache               // a cache of the user's or the system's
)

const (
	tempFolders = "/tmp /var/tmp /private/tmp /private/var/tmp /var/folders /private/var/folders /dev/shm"
	homeCaches  = ".cache Library/Caches Library/Developer/Xcode/DerivedData .npm .pnpm-store " +
		".local/share/pnpm/store .yarn/cache .yarn/berry/cache .bun/install/cache " +
		"go/pkg .gradle/caches .m2/repository .cargo/registry .cargo/git .nuget/packages .ivy2/cache .node-gyp .cocoapods/repos .pub-cache"
	systemCaches  = "/var/lib/apt/lists /var/cache/apt /var/cache/apk /var/cache/dnf /var/cache/yum"
	systemFolders = "/ /bin /boot /dev /etc /home /lib /lib32 /lib64 /media /mnt /opt /proc /root /run /sbin /srv /sys /usr /var /nix /snap " +
		"/usr/bin /usr/lib /usr/local /usr/sbin /usr/share /var/lib /var/log /Applications /Library /System /Users /Volumes /private /private/etc /private/var"
)

// Zone places a real path. The innermost known folder decides, so a project or a home under /tmp is not temporary.
func (m *Map) Zone(path string) Zone {
	zone, depth := Outside, 0
	consider := func(dir string, kind Zone) {
		if len(dir) > depth && dir != "/" && utils.Within(path, dir) {
			zone, depth = kind, len(dir)
		}
	}
	if temp := m.TempRoot(path); temp != path {
		consider(temp, Temp)
	}
	consider(firstAround(path, systemCaches), Cache)
	if home := m.Home(); utils.Within(path, home) {
		consider(home, Outside)
		if cache := firstAround(strings.TrimPrefix(path[len(home):], "/"), homeCaches); cache != "" {
			consider(filepath.Join(home, cache), Cache)
		}
	}
	consider(m.Root(), Project)
	if zone != Project { // only now are the project's other folders worth looking up
		consider(m.ProjectOf(path), Project)
	}
	return zone
}

// InProject reports whether a real path lies in the project.
func (m *Map) InProject(path string) bool { return m.Zone(path) == Project }

// IsScratch reports whether a real path lies where nothing is kept: in a temp folder or a cache.
func (m *Map) IsScratch(path string) bool {
	zone := m.Zone(path)
	return zone == Temp || zone == Cache
}

// TempRoot returns the innermost temp folder that is or holds path, spelled or real, or "".
func (m *Map) TempRoot(path string) string {
	return innermost(path, m.temps.get(func() []string {
		temps := strings.Fields(tempFolders)
		if own := m.env.TempDir(); own != "/" && !slices.Contains(temps, own) {
			temps = append(temps, m.Spellings(own)...)
		}
		return temps
	}))
}

// IsTempRoot reports whether path is a temp folder itself, which holds every program's files.
func (m *Map) IsTempRoot(path string) bool { return path != "" && m.TempRoot(path) == path }

// InUsualTemp reports whether a path is or lies in a folder that is temporary on any machine.
// It is for paths that cannot be looked up, such as those behind ssh.
func InUsualTemp(path string) bool { return firstAround(path, tempFolders) != "" }

// IsTempVariable reports whether an environment variable names a temp folder or a cache by convention.
func IsTempVariable(name string) bool {
	return utils.HasField("TMPDIR TMP TEMP RUNNER_TEMP XDG_RUNTIME_DIR XDG_CACHE_HOME", name)
}

// IsVital reports whether a real path is the root, a system folder or a home directory.
func (m *Map) IsVital(path string) bool {
	holdsOwnHome := utils.Within(m.Home(), path) && !m.IsTempRoot(path)
	return holdsOwnHome || IsSystemFolder(path) || utils.HasField("/home /Users", filepath.Dir(path))
}

// IsSystemFolder reports whether a path is one of the top folders of any system. It does not look at the disk.
func IsSystemFolder(path string) bool { return utils.HasField(systemFolders, path) }

// IsSystem reports whether a real path belongs to the operating system.
func (m *Map) IsSystem(path string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return utils.HasField("bin boot etc lib lib32 lib64 opt sbin usr var Library System private", top) &&
		!utils.Within(path, m.Home()) && m.Zone(path) == Outside
}

// firstAround returns the first of the space-separated folders that is or holds path, or "".
func firstAround(path, folders string) string {
	for dir := range strings.FieldsSeq(folders) {
		if utils.Within(path, dir) {
			return dir
		}
	}
	return ""
}
