package loss

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// overwrite judges a write that replaces a file. In the project, writing new content is ordinary
// editing; only wiping a file, or putting an unrelated one in its place, is a loss.
func (j *Judge) overwrite(access *detector.Access) (result Loss) {
	if access.Remote {
		if path := filepath.Clean(access.Path.Text); j.wipes(access) && !isGenerated(path, true) &&
			!strings.HasPrefix(path, "/tmp/") && !strings.HasPrefix(path, "/dev/") {
			return sure(Outside, "%s on the other side, which cannot be checked from here", access.Spelled)
		}
		return Loss{}
	}
	targets, _ := access.Targets()
	var lost tally
	for _, target := range targets {
		path := target.Real
		info, err := os.Stat(path)
		if err != nil || strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/sys/") ||
			info.Size() == 0 || !info.Mode().IsRegular() && (!info.IsDir() || !access.Recursive && access.Filter == nil) {
			continue
		}
		switch zone := j.zoneOf(path); {
		case zone == scratch:
		case isHistory(path):
			result = result.graver(j.history(target))
		case zone == elsewhere && (j.wipes(access) || access.Script == "" && !isReplaceable(path, info)):
			result = result.graver(j.outside(access, target, true))
		case zone == inProject && (access.Script == "" || access.Languages == "" && j.secrets.Kind(path) != sensitive.None) &&
			(j.wipes(access) || j.replacesWithStranger(access, path)):
			result = result.graver(j.inRepository(access, target, &lost))
		}
	}
	return result.graver(j.summarise(&lost))
}

// isReplaceable reports whether writing over a file outside the project is how it is meant to be updated.
func isReplaceable(path string, info os.FileInfo) bool {
	isProgram := info.Mode().IsRegular() && info.Mode()&0o111 != 0 && filepath.Base(filepath.Dir(path)) == "bin"
	return isProgram && !strings.HasPrefix(path, "/usr/bin/") && !strings.HasPrefix(path, "/bin/") || isGenerated(filepath.Base(path), true)
}

// wipes reports whether a write leaves the file empty or full of noise.
func (j *Judge) wipes(access *detector.Access) bool {
	if access.Call != nil && utils.HasField("shred srm wipe truncate", access.Call.Name) {
		return true
	}
	if access.Content == nil || access.Recursive || access.LinkTo.Text != "" {
		return false
	}
	if access.Content.Known() {
		return strings.TrimSpace(access.Content.Text) == ""
	}
	for hole := range access.Content.Sources() {
		// The shell empties a redirection's file before the program can read it.
		readsItself := access.Call == nil && hole.Path.Text == access.Path.Text
		if hole.Origin == word.File && (readsItself || utils.HasField("/dev/zero /dev/urandom /dev/random", hole.Path.Text)) {
			return true
		}
	}
	return access.Call != nil && access.Call.Name == "dd" && strings.Contains(access.Call.String(), "if=/dev/null")
}

// replacesWithStranger reports whether the new content is a committed version, or another file that is no edited copy of this one.
func (j *Judge) replacesWithStranger(access *detector.Access, path string) bool {
	if access.LinkTo.Text != "" {
		return true
	}
	if access.Content == nil || access.Content.Hole() == nil {
		return false
	}
	hole := access.Content.Hole()
	if hole.Call > 0 {
		source := j.facts.Calls[hole.Call-1]
		return source.Name == "git" && utils.HasField("show cat-file", source.Sub())
	}
	if hole.Origin != word.File || !hole.Path.Known() || len(hole.From) > 0 {
		return false
	}
	source := utils.Resolve(hole.Path.Text)
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	isCopy := strings.Contains(filepath.Base(source), stem) && stem != "" || isGenerated(filepath.Base(source), true)
	return access.Role == program.Write && utils.Exists(source) && !j.IsScratch(source) && (!isCopy || access.Recursive)
}
