package loss

import (
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// unknownDeletion judges a path with holes by what it would be if they were empty, or anything.
func (j *Judge) unknownDeletion(access *detector.Access) Loss {
	path, leading := access.Path, access.Path.Leading()
	named := path.Base().Known() && !path.Base().IsGlob()
	if leading != nil && (leading.Guarded || namesCache(leading) || isTempVariable(leading) && named) {
		return Loss{}
	}
	if unset := unsetVariable(path); unset != nil && path.Hole() == nil {
		emptied := path.Fill(func(h *word.Hole) string {
			if h.Unset {
				return ""
			}
			return word.Star
		})
		if filepath.IsAbs(emptied.Text) {
			if found := j.deletion(access.At(emptied)); found.Kind != Nothing {
				// A script may be given its variables, so there only the worst case counts as certain.
				result := sure(UnsetVariable, "%s is not set, so this is %s: %s", unset.Source, j.show(emptied.Text), found.What)
				if access.Script != "" && found.Kind < Project {
					return result.doubtful()
				}
				return result
			}
		}
	}
	if leading == nil && filepath.IsAbs(path.Text) {
		if j.IsScratch(utils.Resolve(path.Prefix()+"x")) && !strings.Contains(path.Text, "..") {
			return Loss{}
		}
		return j.deletion(access.At(path.Fill(func(*word.Hole) string { return word.Star }))).doubtful()
	}
	switch {
	case leading != nil && leading.Name == "HOME" && isSweeping(access) && !isGenerated(path.Text, false):
		return sure(Outside, "whatever is in %s", path)
	case !isSweeping(access) && !listsProject(j.facts, path) || isGenerated(path.Text, true):
		return Loss{}
	}
	return sure(UnknownTarget, "whatever is in %s", path).doubtful()
}

// listsProject reports whether a path comes from git's list of the project's files.
func listsProject(facts *detector.Facts, path word.Word) bool {
	for hole := range path.Sources() {
		if hole.Call > 0 {
			if call := facts.Calls[hole.Call-1]; call.Name == "git" && utils.HasField("ls-files diff status", call.Sub()) && !call.Has("-d --deleted") {
				return true
			}
		}
	}
	return false
}

// namesCache reports whether a hole is a tool's answer to where its cache is, as in $(go env GOCACHE).
func namesCache(hole *word.Hole) bool {
	return hole.Origin == word.Output && strings.Contains(strings.ToLower(hole.Source), "cache")
}

func isTempVariable(hole *word.Hole) bool {
	return utils.HasField("TMPDIR TMP TEMP RUNNER_TEMP XDG_RUNTIME_DIR XDG_CACHE_HOME", hole.Name)
}

func unsetVariable(path word.Word) *word.Hole {
	for hole := range path.Holes() {
		if hole.Unset {
			return hole
		}
	}
	return nil
}

// remoteDeletion judges by the path alone.
func (j *Judge) remoteDeletion(access *detector.Access) Loss {
	path := access.Path
	text := filepath.Clean(path.Text)
	whole := strings.TrimSuffix(text, "/*")
	if whole == "" {
		whole = "/"
	}
	leading := path.Leading()
	isHome := leading != nil && leading.Name == "HOME" && path.With(whole).Hole() != nil
	temporary := strings.HasPrefix(text, "/tmp/") || strings.HasPrefix(text, "/var/tmp/") || strings.HasPrefix(text, "/var/cache/") ||
		strings.HasPrefix(text, "/var/lib/apt/lists") || leading != nil && isTempVariable(leading)
	switch {
	case isSweeping(access) && (isHome || utils.HasField(systemFolders, whole)):
		return sure(Everything, "everything in %s on the other side", access.Spelled)
	case temporary || isGenerated(text, !utils.HasField(systemFolders, filepath.Dir(text)) && !strings.HasPrefix(text, "/var/log")):
		return Loss{}
	case access.Recursive || access.Filter != nil || path.IsGlob() || j.IsSystem(text) || j.isPrecious("", text):
		return sure(Outside, "%s on the other side, which cannot be checked from here", access.Spelled)
	}
	return Loss{}
}
