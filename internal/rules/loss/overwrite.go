package loss

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// overwrite judges a write that replaces a file. In the project, writing new content is ordinary
// editing; only wiping a file, or putting an unrelated one in its place, is a loss.
func (j *Judge) overwrite(access *facts.Access) (lost Loss) {
	if access.Remote {
		path := filepath.Clean(access.Path.Text)
		isDisposable := place.IsGenerated(path, true) || place.InUsualTemp(path) || utils.Within(path, "/dev")
		if j.wipes(access) && !isDisposable {
			return Sure(Outside, RemotePath, access.Spelled.String())
		}
		return Loss{}
	}
	targets, _ := access.Targets()
	for _, target := range targets {
		path := target.Real
		info, err := os.Stat(path)
		if err != nil || !hasContent(access, path, info) {
			continue
		}
		switch zone := j.places.Zone(path); {
		case zone == place.Temp || zone == place.Cache:
		case isHistory(path):
			j.addHistory(&lost, target)
		case zone == place.Outside:
			if j.wipes(access) || !access.InScript() && !isReplaceable(path, info) && !extendsItself(access) {
				j.addOutside(&lost, access, target, true)
			}
		case !j.isBuildStep(access, path) && (j.wipes(access) || j.replacesWithUnrelated(access, path)):
			j.addInProject(&lost, access, target, info.IsDir())
		}
	}
	return lost
}

// extendsItself reports whether the new content has all of the old in it.
func extendsItself(access *facts.Access) bool {
	if access.Content == nil {
		return false
	}
	for hole := range access.Content.Holes() {
		if hole.Origin == word.File && hole.Path.Text == access.Path.Text {
			return true
		}
	}
	return false
}

// hasContent reports whether a write can destroy anything at path.
func hasContent(access *facts.Access, path string, info os.FileInfo) bool {
	switch {
	case info.Size() == 0 || utils.Within(path, "/proc") || utils.Within(path, "/sys"):
		return false
	case info.IsDir():
		return access.Recursive || access.Filter != nil
	}
	return info.Mode().IsRegular()
}

// isBuildStep reports whether a write is a script's ordinary work. A shell script that replaces a file of secrets is not that.
func (j *Judge) isBuildStep(access *facts.Access, path string) bool {
	return access.InScript() && (access.Languages != "" || j.places.Secrets().Kind(path) == sensitive.None)
}

// isReplaceable reports whether writing over a file outside the project is how it is meant to be updated.
func isReplaceable(path string, info os.FileInfo) bool {
	dir := filepath.Dir(path)
	isProgram := info.Mode().IsRegular() && info.Mode()&0o111 != 0 && filepath.Base(dir) == "bin"
	return isProgram && !utils.HasField("/usr/bin /bin", dir) || place.IsGenerated(filepath.Base(path), true)
}

// wipes reports whether a write leaves the file empty or full of noise.
func (j *Judge) wipes(access *facts.Access) bool {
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
		readsItself := access.Call == nil && hole.Path.Text == access.Path.Text && j.readsTooLate(access)
		if hole.Origin == word.File && (readsItself || utils.HasField("/dev/zero /dev/urandom /dev/random", hole.Path.Text)) {
			return true
		}
	}
	return access.Call != nil && access.Call.Name == "dd" && strings.Contains(access.Call.String(), "if=/dev/null")
}

// readsTooLate reports whether a statement reads the file that its redirection has already emptied.
func (j *Judge) readsTooLate(write *facts.Access) bool {
	since := write.Opening.Since
	return slices.ContainsFunc(j.facts.Accesses, func(read *facts.Access) bool {
		if read.Role != program.Read || read.Step > write.Step || read.Path.Text != write.Path.Text {
			return false
		}
		if slices.Contains(read.Route[min(len(write.Route), len(read.Route)):], "$(...)") {
			return read.Step > since && !write.Opening.AfterWords
		}
		return read.Step > since || read.Step == since && read.Call == nil
	})
}

// replacesWithUnrelated reports whether the new content is a committed version, or another file that is no edited copy of this one.
func (j *Judge) replacesWithUnrelated(access *facts.Access, path string) bool {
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
	if source == path {
		return false
	}
	if isDatabase(path) { // an older copy lacks the newest rows
		return true
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	isCopy := strings.Contains(filepath.Base(source), stem) && stem != "" || place.IsGenerated(filepath.Base(source), true)
	if isCopy && !access.Recursive {
		return false
	}
	// What the command makes, or has left in the temp folder, is most likely an edited version.
	return utils.Exists(source) && !j.places.IsScratch(source)
}
