package git

import (
	"slices"
	"strings"
)

// RawChange is what a commit did to one path.
type RawChange struct {
	Path    string // from the top of the repository
	Object  string // the new content, or "" if the path was deleted
	IsAdded bool
}

// ParseRaw reads the changes that git log prints with --raw -z --no-abbrev --no-renames.
func ParseRaw(listing string) (changes []RawChange) {
	for pair := range slices.Chunk(fields(listing), 2) {
		// The modes, the parents' objects, the commit's own object and a status come before the path.
		details := strings.Fields(pair[0])
		if len(pair) < 2 || len(details) < 5 {
			continue
		}
		object, status := details[len(details)-2], details[len(details)-1]
		if isDeleted := strings.Trim(object, "0") == ""; isDeleted {
			object = ""
		}
		changes = append(changes, RawChange{Path: pair[1], Object: object, IsAdded: status == "A"})
	}
	return changes
}
