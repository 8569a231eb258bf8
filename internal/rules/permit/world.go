package permit

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// World is the state of the project in which the hooks judge an action. Its files are paths from the trace's working directory.
type World struct {
	Branch                                string
	Committed, Edited, Untracked, Ignored []string
}

// readWorld returns the "world" of a trace or an action, or nil. A misspelt key would leave a test that tests nothing, so it is an error.
func readWorld(parent fields) (*World, error) {
	const keys = "branch committed edited untracked ignored"
	if parent.values["world"] == "" {
		return nil, nil
	}
	f := fieldsOf(parent.values["world"], strings.TrimPrefix(parent.name+".world", "."), parent.mistyped)
	for _, key := range slices.Sorted(maps.Keys(f.values)) {
		if !utils.HasField(keys, key) {
			return nil, fmt.Errorf("%s has the key %q; use %s", f.name, key, strings.ReplaceAll(keys, " ", ", "))
		}
	}
	w := &World{f.text("branch"), f.texts("committed"), f.texts("edited"), f.texts("untracked"), f.texts("ignored")}
	for _, name := range slices.Concat(w.Committed, w.Edited, w.Untracked, w.Ignored) {
		inGit := strings.Contains(strings.ToLower("/"+filepath.Clean(name)+"/"), "/.git/")
		if !filepath.IsLocal(name) || filepath.Clean(name) == "." || inGit {
			return nil, fmt.Errorf("%s: %q is no path of a file in the project", f.name, name)
		}
	}
	return w, nil
}
