package tune

import (
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Scope is where suggested flags would go: into a project's policy file, or else to the instance itself.
type Scope struct {
	settings.Place        // where the call was made
	Root           string // of the project whose file takes them, or ""
}

// ScopesFor returns the scopes to try for a hook, the narrowest first. root is that of the project, or "" outside one.
func ScopesFor(l catalog.Loaded, place settings.Place, root string) []Scope {
	if root == "" || l.Err != nil || l.Hook.ProjectConfig == "" {
		return []Scope{{Place: place}}
	}
	return []Scope{{place, root}, {Place: place}}
}

func (s Scope) with(l catalog.Loaded, flags ...string) catalog.Loaded {
	if s.Root != "" {
		return l.Supposing(s.Root, flags...)
	}
	return l.With(s.Place, flags...)
}

// anchored respells a path that starts at the place, so that it names the same file, and no other project's.
func (s Scope) anchored(subject string) string {
	rest, isRelative := strings.CutPrefix(subject, "./")
	if !isRelative || s.Project == "" {
		return subject
	}
	start := s.Project
	if below, err := filepath.Rel(s.Root, utils.Resolve(start)); err == nil && s.Root != "" && filepath.IsLocal(below) {
		start = strings.TrimSuffix("./"+below, "/.")
	}
	return utils.QuoteGlob(start) + "/" + rest
}
