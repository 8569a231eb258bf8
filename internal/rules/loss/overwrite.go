package loss

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/place/sensitive"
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
	if access.Path.Hole() != nil && j.wipes(access) {
		return j.pickedFromOutside(access)
	}
	targets, _ := access.Targets()
	for _, target := range targets {
		path := target.Real
		info, err := os.Stat(path)
		if err != nil || !hasContent(access, path, info) {
			continue
		}
		switch zone := j.places.Zone(path); {
		case zone == place.Temp || zone == place.Cache, j.isWrittenBack(access):
		case isHistory(path):
			j.addHistory(&lost, target)
		case zone == place.Outside:
			if j.wipes(access) || !access.InScript() && !isReplaceable(path, info) && !rewritesItself(access) {
				j.addOutside(&lost, access, target, true)
			}
		case !j.isBuildStep(access, path) && (j.wipes(access) || j.replacesWithUnrelated(access, path)):
			j.addInProject(&lost, access, target, info.IsDir())
		}
	}
	return lost
}

func isSamePath(a, b word.Word) bool { return filepath.Clean(a.Text) == filepath.Clean(b.Text) }

// rewritesItself reports whether the new content is made from the old, which is an edit.
func rewritesItself(access *facts.Access) bool {
	if access.Content == nil {
		return false
	}
	for hole := range access.Content.Sources() {
		if hole.Origin == word.File && isSamePath(hole.Path, access.Path) {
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
