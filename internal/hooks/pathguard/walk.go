package pathguard

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// generatedFolders hold what tools make or download, whose .env files and keys are not the user's.
	generatedFolders = ".git node_modules vendor .venv venv site-packages __pycache__ target .next .nuxt .cache .terraform .tox Pods"
	// gitBatch is the number of files that one query asks git about.
	gitBatch = 500
)

// walker looks for protected files below one target of a recursive access.
type walker struct {
	*judgement
	access *detector.Access
	target detector.Target
	aimed  bool // at one tool's folder, so whatever a search looks for there is a credential
	found  []finding
}

// finding is objections to a file that git may yet rule out.
type finding struct {
	path string
	hits []hit
}

// folder is a folder as the walk reached it, and where it really is.
type folder struct{ path, real string }

func (j *judgement) walk(rules []*rule, access *detector.Access, target detector.Target) {
	w := walker{judgement: j, access: access, target: target, aimed: j.isToolFolder(target.Real)}
	var near, everywhere []*rule
	for _, r := range rules {
		switch {
		case r.reach == anywhere:
			everywhere = append(everywhere, r)
			continue
		case r.reach == nearby && !keepsNames(access):
			near = append(near, r)
		}
		for _, place := range j.places(r) {
			w.searchPlace(r, place)
		}
	}
	if !utils.HasField(generatedFolders, filepath.Base(target.Real)) && !w.search(near, target.Real, nearby) {
		j.cutShort = true
		// A program that leaves ignored files alone is everyday work in a huge repository, and seldom meets a secret.
		if access.Filter == nil || !access.Filter.SkipIgnored {
			w.doubtSize(target.Real)
		}
	}
	w.searchAll(everywhere, target.Real)
	w.settle()
}

// keepsNames reports whether a folder is only moved, so that what is protected by its name stays so.
func keepsNames(access *detector.Access) bool {
	return access.MovedTo.Text != "" && access.Call != nil && (access.Call.Name == "mv" || access.Call.Name == "git")
}

func (w *walker) searchPlace(r *rule, place string) {
	if utils.Within(w.target.Real, place) {
		place = w.target.Real
	} else if !utils.Within(place, w.target.Real) {
		return
	}
	info, err := os.Lstat(place)
	if err != nil {
		return
	}
	if w.visit([]*rule{r}, folder{place, place}, info.Mode().Type()).path != "" {
		w.searchAll([]*rule{r}, place)
	}
}

// searchAll is a search that must be finished.
func (w *walker) searchAll(rules []*rule, from string) {
	if !w.search(rules, from, anywhere) && len(w.found) == 0 {
		w.doubtSize(from)
	}
}

func (w *walker) doubtSize(dir string) {
	w.doubt(w.access.Scope, shell.Limit, fmt.Sprintf("%s: %v", w.show(dir), detector.ErrWalkTooLong))
}

// isOrdinary spares most files of a large tree the presets' rules. A hidden folder may be some home's store.
func (w *walker) isOrdinary(path string) bool {
	return !strings.Contains(path, "/.") && !sensitive.IsLoose(path) && (w.isSuspect == nil || !w.isSuspect(filepath.Base(path)))
}

// search visits the entries below a folder breadth first, and reports whether the limit was enough.
func (w *walker) search(rules []*rule, from string, how reach) (finished bool) {
	limit := detector.MaxWalk - w.walked[how]
	for queue := []folder{{from, from}}; len(queue) > 0 && len(rules) > 0 && !w.isSettled(); queue = queue[1:] {
		if limit <= 0 || w.ctx.Err() != nil {
			return false
		}
		entries := readFolder(queue[0].real, limit)
		limit, w.walked[how] = limit-len(entries)-1, w.walked[how]+len(entries)+1
		for _, entry := range entries {
			name := entry.Name()
			if how == nearby && entry.IsDir() && utils.HasField(generatedFolders, name) {
				continue
			}
			at := folder{strings.TrimSuffix(queue[0].path, "/") + "/" + name, strings.TrimSuffix(queue[0].real, "/") + "/" + name}
			if how == nearby && entry.Type().IsRegular() && w.isOrdinary(at.real) {
				continue
			}
			if below := w.visit(rules, at, entry.Type()); below.path != "" {
				queue = append(queue, below)
			}
		}
	}
	return limit >= 0 || len(rules) == 0
}

// readFolder returns what it can list of a folder, in any order.
func readFolder(path string, limit int) []fs.DirEntry {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(limit)
	return entries
}

// visit judges one entry, and returns it if it is a folder that the access enters.
func (w *walker) visit(rules []*rule, at folder, kind fs.FileMode) (below folder) {
	if kind&fs.ModeSymlink != 0 && w.access.Role != program.Delete {
		at.real = utils.Resolve(at.real)
		if info, err := os.Stat(at.real); err == nil {
			kind = info.Mode().Type()
		}
		// A program that is handed the name of a link opens its target.
		if isHanded := !w.access.Recursive && !kind.IsDir(); !isHanded && !w.followsLinks() {
			return folder{}
		}
	}
	f := file{access: w.access, isDir: kind.IsDir(), exists: true}
	spelled := w.target.Path + at.path[len(w.target.Real):]
	if f.isDir {
		reached, whole := w.target.Reaches(at.path, true)
		if whole && w.access.Role.Changes() {
			w.note(at.path, w.objections(rules, f, detector.Yes, spelled, at.real))
		}
		if reached {
			return at
		}
		return folder{}
	}
	if hits := w.objections(rules, f, detector.Yes, spelled, at.real); len(hits) > 0 {
		if reached, _ := w.target.Reaches(at.path, false); reached && (w.aimed || w.isPicked(w.access, at.real) && isFound(w.access.Search, at.real)) {
			w.note(at.path, hits)
		}
	}
	return folder{}
}

func (w *walker) followsLinks() bool {
	call := w.access.Call
	return w.access.Filter != nil && w.access.Filter.FollowLinks || call != nil && call.Has("--dereference --copy-links")
}

// isPicked applies a filter's test of the content, as in grep -l.
func (j *judgement) isPicked(access *detector.Access, path string) bool {
	return access.Filter == nil || access.Filter.Content == nil || utils.MayHold(path, access.Filter.Content)
}

func isFound(search *program.Search, path string) bool {
	return search == nil || utils.MayHold(path, search.Finds)
}

func (w *walker) note(path string, hits []hit) {
	if len(hits) == 0 {
		return
	}
	if w.found = append(w.found, finding{path, hits}); len(w.found) >= gitBatch || !asksGit(w.access.Filter) {
		w.settle()
	}
}

func asksGit(filter *word.Filter) bool {
	return filter != nil && (filter.SkipIgnored || filter.SkipUntracked || filter.SkipUnchanged)
}

func (w *walker) isSettled() bool { return w.strictest.Verdict == hook.Deny }

// settle considers what was found, less the files that the program leaves out because of what git says.
func (w *walker) settle() {
	byRepository := map[string][]finding{}
	for _, f := range w.found {
		root := ""
		if asksGit(w.access.Filter) {
			root = utils.RepoRoot(filepath.Dir(f.path))
		}
		byRepository[root] = append(byRepository[root], f)
	}
	for root, findings := range byRepository {
		if root != "" {
			findings = w.keptByGit(root, findings)
		}
		for _, f := range findings {
			w.consider(f.hits...)
		}
	}
	w.found = nil
}

func (w *walker) keptByGit(root string, findings []finding) []finding {
	paths := make([]string, len(findings))
	for i, f := range findings {
		paths[i] = f.path
	}
	changes, err := git.StatusOf(w.ctx, w.event.Env, root, paths)
	if err != nil {
		return findings
	}
	filter := w.access.Filter
	return slices.DeleteFunc(findings, func(f finding) bool {
		at := slices.IndexFunc(changes, func(change git.Change) bool { return utils.Within(f.path, change.Path) })
		if at < 0 {
			return filter.SkipUnchanged
		}
		return changes[at].Ignored() && (filter.SkipIgnored || filter.SkipUntracked) || changes[at].Untracked() && filter.SkipUntracked
	})
}
