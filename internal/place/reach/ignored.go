package reach

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/pkg/utils"
)

// worthAskingGit is the number of entries that take about as long to list as git takes to start.
const worthAskingGit = 5000

func dependsOnGit(filter *pick.Filter) bool {
	return skipsIgnored(filter) || filter != nil && filter.SkipUnchanged
}

func skipsIgnored(filter *pick.Filter) bool {
	return filter != nil && (filter.SkipIgnored || filter.SkipUntracked)
}

// isIgnoredFolder keeps the walk out of the folders that the program never enters. git has to walk
// the tree to name them, so it is asked only once the walk has grown long in a likely folder, or very long.
func (s *search) isIgnoredFolder(dir string) bool {
	if !skipsIgnored(s.Access.Filter) {
		return false
	}
	if s.ignored == nil {
		isLikely := s.seen > worthAskingGit && place.IsGenerated(dir[len(s.Target.Real):], true)
		if !isLikely && s.seen <= place.MaxWalk/4 {
			return false
		}
		s.ignored = s.ignoredFolders()
	}
	for ; len(dir) > len(s.Target.Real); dir = filepath.Dir(dir) {
		if s.ignored[dir] {
			return true
		}
	}
	return false
}

func (s *search) ignoredFolders() map[string]bool {
	ignored := map[string]bool{}
	// When git cannot answer, every folder is searched.
	listing, _ := git.Query(s.ctx, s.env, s.Target.Real, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for entry := range strings.SplitSeq(listing, "\x00") {
		if strings.HasSuffix(entry, "/") {
			ignored[filepath.Join(s.Target.Real, entry)] = true
		}
	}
	return ignored
}

// withoutLeftOut drops the files that the program leaves out because of what git says about them.
func (s *search) withoutLeftOut(candidates []candidate) (kept []candidate) {
	if !dependsOnGit(s.Access.Filter) {
		return candidates
	}
	byRepository := map[string][]candidate{}
	for _, c := range candidates {
		root := utils.RepoRoot(filepath.Dir(c.walked))
		byRepository[root] = append(byRepository[root], c)
	}
	for _, root := range slices.Sorted(maps.Keys(byRepository)) {
		kept = append(kept, s.keptIn(root, byRepository[root])...)
	}
	return kept
}

func (s *search) keptIn(root string, candidates []candidate) []candidate {
	if root == "" || s.isAimedAtIgnored(root) {
		return candidates
	}
	paths := make([]string, len(candidates))
	for i, c := range candidates {
		paths[i] = c.walked
	}
	changes, err := git.StatusOf(s.ctx, s.env, root, paths)
	if err != nil {
		return candidates
	}
	filter := s.Access.Filter
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		at := slices.IndexFunc(changes, func(change git.Change) bool { return utils.Within(c.walked, change.Path) })
		switch {
		case at < 0:
			return filter.SkipUnchanged
		case changes[at].Ignored():
			return skipsIgnored(filter)
		}
		return changes[at].Untracked() && filter.SkipUntracked
	})
}

// isAimedAtIgnored reports whether a searcher is pointed at a folder that git ignores. Unlike git, it then searches it.
func (s *search) isAimedAtIgnored(root string) bool {
	filter, isGit := s.Access.Filter, s.Access.Call != nil && s.Access.Call.Name == "git"
	if isGit || filter.SkipUntracked || !strings.HasPrefix(s.Target.Real, root+"/") {
		return false
	}
	_, err := git.Query(s.ctx, s.env, root, "check-ignore", "--quiet", "--", s.Target.Real)
	return err == nil
}
