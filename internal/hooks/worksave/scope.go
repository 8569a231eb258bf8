package worksave

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/pkg/utils"
)

// scope is what must be saved before a call.
type scope struct {
	saved.Reach
	destroyed []facts.Target // what it deletes or overwrites by name
	isTooWide bool           // it may change anything, in a folder that is no project
}

func (v *visit) scopeOf(ctx context.Context, found *facts.Facts, extent action.Extent) (s scope) {
	s.InBackground = found.LeavesJobs
	s.RunsGit = slices.ContainsFunc(found.Calls, func(call *facts.Call) bool { return call.Name == "git" })
	if tool := v.event.Tool; tool.Kind == client.ChangeTool {
		s.EditsText = !slices.ContainsFunc(tool.Changes, func(c client.Change) bool { return c.Op != client.EditFile })
		s.OnlyWrites = !slices.ContainsFunc(tool.Changes, func(c client.Change) bool { return c.Op == client.DeleteFile })
	}
	copiedTo := map[string]bool{}
	for _, access := range found.Accesses {
		copiedTo[access.CopiedTo.Text] = access.CopiedTo.Text != ""
	}
	for _, access := range slices.Concat(found.Accesses, found.Indirect) {
		if !access.Role.Changes() || access.Remote {
			continue
		}
		targets, err := access.Targets()
		if err != nil {
			extent = action.Anything
		}
		v.name(&s, access, targets, access.Role == program.Write && copiedTo[access.Path.Text])
	}
	if extent == action.Anything {
		v.addWholeFolders(&s, found)
		v.nameArguments(ctx, &s, found)
	}
	return s
}

// name adds the paths of one access. isCopy says that it overwrites them with a copy of something else.
func (v *visit) name(s *scope, access *facts.Access, targets []facts.Target, isCopy bool) {
	const many = 1000 // more paths than these are saved by their folders, which keeps the store's records small
	isShallow := !access.Recursive && access.Filter == nil && (access.Role == program.Create || access.Role == program.Chmod)
	if call := access.Call; call != nil && call.Name == "git" && call.Sub() == "worktree add" {
		isShallow = false // an undo removes git's records of a new worktree, without which its files are of no use
	}
	destroys := access.Role == program.Write || access.Role == program.Delete && access.MovedTo.Text == ""
	inGenerated := map[string]bool{}
	for _, target := range targets {
		path, folder := target.Real, filepath.Dir(target.Real)
		// A patch that the agent makes by hand in node_modules is work all the same.
		isByHand := access.Role == program.Edit || v.event.Tool.Kind == client.ChangeTool
		if isDevice(path) || v.store.IsTooWide(path) || !isByHand && v.isGenerated(folder, inGenerated) {
			continue
		}
		if destroys {
			s.destroyed = append(s.destroyed, target)
		}
		if isCopy && utils.Exists(path) {
			s.CopiesOnto = append(s.CopiesOnto, saved.Name(path))
		}
		named := saved.Target{Path: saved.Name(path), Shallow: isShallow}
		if len(targets) > many && !v.store.IsTooWide(folder) {
			named = saved.Target{Path: saved.Name(folder)}
		}
		if len(s.Named) == 0 || s.Named[len(s.Named)-1] != named {
			s.Named = append(s.Named, named)
		}
		// sed -i and its like put a new file in the place of a symlink.
		if spelled := filepath.Join(v.places.Real(filepath.Dir(target.Path)), filepath.Base(target.Path)); spelled != path && !isDevice(spelled) {
			s.Named = append(s.Named, saved.Target{Path: saved.Name(spelled), Shallow: true})
		}
	}
	// A home cannot be saved whole, but what a search picks in it can.
	if access.Filter != nil && len(targets) > 0 && v.store.IsTooWide(targets[0].Real) {
		v.nameFound(s, targets[0], destroys)
	}
}

// nameFound adds the files that a search picks below a folder which is too wide to be saved whole.
func (v *visit) nameFound(s *scope, target facts.Target, destroys bool) {
	// A search that is too long for this is asked about by the guards.
	_ = target.Walk(target.Real, func(path string, entry fs.DirEntry) error {
		if _, whole := target.Reaches(path, entry.IsDir()); whole && path != target.Real {
			s.Named = append(s.Named, saved.Target{Path: saved.Name(path)})
			if entry.IsDir() {
				return fs.SkipDir
			}
		}
		return nil
	})
	if destroys {
		s.destroyed = append(s.destroyed, target)
	}
}

func isDevice(path string) bool {
	isKernel := utils.Within(path, "/proc") || utils.Within(path, "/sys")
	return isKernel || utils.Within(path, "/dev") && !utils.Within(path, "/dev/shm")
}

// isGenerated reports whether a folder lies in one that an installer fills. The store itself
// leaves out the other generated folders, for which it must ask git.
func (v *visit) isGenerated(folder string, known map[string]bool) bool {
	if folder == "/" || folder == v.places.Root() {
		return false
	}
	if _, found := known[folder]; !found {
		kind := place.FolderNamed(filepath.Base(folder))
		known[folder] = (kind == place.Installed || kind == place.ToolMade) && place.IsRebuildable(folder) || v.isGenerated(filepath.Dir(folder), known)
	}
	return known[folder]
}

func (s *scope) covers(path string) bool {
	return slices.ContainsFunc(s.Whole, func(whole saved.Name) bool { return utils.Within(path, string(whole)) })
}

func (v *visit) addWhole(s *scope, folder string) {
	if !s.covers(folder) && !v.store.IsTooWide(folder) {
		s.Whole = append(s.Whole, saved.Name(folder))
	}
}

func (v *visit) addCheckout(s *scope, root string) {
	v.addWhole(s, root)
	// The branches and objects of a linked worktree or a submodule lie elsewhere.
	if records := git.At(root).CommonDir; records != filepath.Join(root, ".git") && git.IsBare(records) {
		v.addWhole(s, utils.Resolve(records))
	}
}

// addWholeFolders adds the project, and each other checkout or added folder in which the call runs something.
func (v *visit) addWholeFolders(s *scope, found *facts.Facts) {
	root := v.places.Root()
	if s.isTooWide = root == "" || v.store.IsTooWide(root); !s.isTooWide {
		v.addCheckout(s, root)
	}
	folders := []string{v.event.Cwd, v.event.Tool.Dir}
	for _, call := range found.Calls {
		if call.Effect != program.ReadOnly && !call.Remote && call.Dir.Known() && !slices.Contains(folders, call.Dir.Text) {
			folders = append(folders, call.Dir.Text)
		}
	}
	for _, folder := range folders {
		if folder = v.places.Real(folder); folder == "" || !s.isTooWide && utils.Within(folder, root) {
			continue
		}
		if other := utils.RepoRoot(folder); other != "" && !v.store.IsTooWide(other) && v.places.Zone(other) != place.Cache {
			v.addCheckout(s, other)
		} else if added := v.places.ProjectOf(folder); added != "" {
			v.addWhole(s, added)
		}
	}
}
