package loss

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/pkg/utils"
)

// unknownDeletion judges a path with holes by what it would be if they were empty, or anything.
func (j *Judge) unknownDeletion(access *facts.Access) Loss {
	path, leading := access.Path, access.Path.Leading()
	if leading != nil && startsInSafePlace(path) {
		return Loss{}
	}
	if lost := j.withUnsetEmpty(access); lost.Kind != Nothing {
		return lost
	}
	if leading != nil && place.IsTempVariable(leading.Name) && leavesItsStart(path) && access.Recursive {
		return Sure(Outside, Unseen, path.String())
	}
	if leading == nil && filepath.IsAbs(path.Text) {
		if j.places.IsScratch(utils.Resolve(path.Prefix()+"x")) && !strings.Contains(path.Text, "..") {
			return Loss{}
		}
		return j.deletion(access.At(path.Fill(func(*word.Hole) string { return word.Star }))).doubtful()
	}
	if lost := j.pickedFromOutside(access); lost.Kind != Nothing {
		return lost
	}
	switch {
	case startsAtHome(path) && takesWholeTree(access) && !place.IsGenerated(path.Text, false):
		return Sure(Outside, Unseen, path.String())
	case !takesWholeTree(access) && !j.listsProject(path) || place.IsGenerated(path.Text, true):
		return Loss{}
	}
	return Sure(UnknownTarget, Unseen, path.String()).doubtful()
}

// startsInSafePlace reports whether the hole that a path starts with has been checked, or is a cache or a temp folder.
func startsInSafePlace(path word.Word) bool {
	leading := path.Leading()
	namesOneEntry := path.Base().Known() && !path.Base().IsGlob()
	isScratch := namesCache(leading) || place.IsTempVariable(leading.Name) && namesOneEntry
	return leading.Guarded || isScratch && !leavesItsStart(path)
}

func leavesItsStart(path word.Word) bool { return strings.Contains(path.Text+"/", "/../") }

func startsAtHome(path word.Word) bool { return path.Leading() != nil && path.Leading().Name == "HOME" }

// withUnsetEmpty judges the path that is left when its unset variables are empty.
func (j *Judge) withUnsetEmpty(access *facts.Access) Loss {
	unset := unsetVariable(access.Path)
	// Without its folder, find searches the one that it runs in.
	findsHere := access.Filter != nil && access.Spelled.Splits && access.InScript()
	if unset == nil || access.Path.Hole() != nil && !findsHere {
		return Loss{}
	}
	emptied := access.Path.Fill(func(h *word.Hole) string {
		if h.Unset {
			return ""
		}
		return word.Star
	})
	if access.InScript() && !hasOtherHoles(access.Path) && (emptied.Text != "" || findsHere) {
		emptied = word.Under(access.Dir, emptied) // rm -r $PREFIX*
	}
	if !filepath.IsAbs(emptied.Text) {
		return Loss{}
	}
	lost := j.deletion(access.At(emptied))
	if lost.Kind == Nothing {
		return lost
	}
	if lost.Match = facts.Yes; lost.Kind < Project && j.mayBeSetByCaller(unset.Name, access.Scope) {
		lost = lost.doubtful()
	}
	lost.Kind, lost.Unset = UnsetVariable, unset.Source
	return lost
}

func hasOtherHoles(path word.Word) bool {
	return slices.ContainsFunc(slices.Collect(path.Holes()), func(hole *word.Hole) bool { return !hole.Unset })
}

// maySet reports whether a program may put a variable into the environment of what it runs.
func maySet(call *facts.Call, name string) bool {
	switch call.Name {
	case "npm", "pnpm", "yarn":
		return strings.HasPrefix(name, "npm_") || utils.HasField("NODE INIT_CWD PROJECT_CWD PNPM_SCRIPT_SRC_DIR", name)
	case "make":
		dir := call.Dir
		for _, next := range call.Values("-C") {
			dir = word.Under(dir, next)
		}
		text, isRead := call.World.ReadFile(word.Under(dir, word.Plain("Makefile")))
		mayExport := strings.Contains(strings.ToLower(text), "export") || strings.Contains(text, "include")
		return !isRead || mayExport || call.Has("-f -E")
	}
	return !call.IsLocalScript() && !utils.HasField("sh bash dash zsh ksh source . sudo env time nice timeout exec", call.Name)
}

// mayBeSetByCaller reports whether a script or a task is started by a program that may set a variable for it, as dotenv does.
func (j *Judge) mayBeSetByCaller(name string, at facts.Scope) bool {
	for call := j.facts.Parent(at); call != nil && at.InScript(); call = j.facts.Parent(call.Scope) {
		if maySet(call, name) {
			return true
		}
	}
	return false
}

// namesCache reports whether a hole is a tool's answer to where its cache is, as in $(go env GOCACHE).
func namesCache(hole *word.Hole) bool {
	return hole.Origin == word.Output && strings.Contains(strings.ToLower(hole.Source), "cache")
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
func (j *Judge) remoteDeletion(access *facts.Access) Loss {
	path := access.Path
	text := filepath.Clean(path.Text)
	whole := strings.TrimSuffix(text, "/*")
	if whole == "" {
		whole = "/"
	}
	isHome := startsAtHome(path) && path.With(whole).Hole() != nil
	takesMany := access.Recursive || access.Filter != nil || path.IsGlob()
	switch {
	case takesWholeTree(access) && (isHome || place.IsSystemFolder(whole)):
		return Sure(Everything, RemoteFolder, access.Spelled.String())
	case isDisposableAnywhere(path):
		return Loss{}
	case takesMany || j.places.IsSystem(text) || j.isPrecious("", text):
		return Sure(Outside, RemotePath, access.Spelled.String())
	}
	return Loss{}
}

// isDisposableAnywhere reports whether a path is temporary or generated on any machine.
func isDisposableAnywhere(path word.Word) bool {
	text := filepath.Clean(path.Text)
	if leading := path.Leading(); leading != nil && place.IsTempVariable(leading.Name) {
		return true
	}
	isCache := strings.HasPrefix(text, "/var/cache/") || utils.Within(text, "/var/lib/apt/lists")
	// Names such as bin and log mean output in a project, but not in the system's own folders.
	inSystem := place.IsSystemFolder(filepath.Dir(text)) || utils.Within(text, "/var/log")
	return isCache || place.InUsualTemp(filepath.Dir(text)) || place.IsGenerated(text, !inSystem)
}

// pathsWithUnsetEmpty returns a script's paths with their unset variables empty. So "./$FILE" becomes the whole folder.
func (j *Judge) pathsWithUnsetEmpty(call *facts.Call, paths []word.Word) []word.Word {
	paths = slices.Clone(paths)
	for i, path := range paths {
		unset := unsetVariable(path)
		if !call.InScript() || unset == nil || hasOtherHoles(path) || j.mayBeSetByCaller(unset.Name, call.Scope) {
			continue
		}
		if emptied := path.Fill(func(*word.Hole) string { return "" }); emptied.Text != "" {
			paths[i] = emptied
		}
	}
	return paths
}
