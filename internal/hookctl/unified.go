package hookctl

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// unified returns the unified diff of two texts, or "" if they are the same. The library anchors it at
// the lines that are unique, so it stays quick and close to git's however many lines have changed.
func unified(oldName, newName, before, after string) string {
	// The first line only repeats the names.
	_, text, _ := strings.Cut(string(diff.Diff(oldName, []byte(before), newName, []byte(after))), "\n")
	return text
}
