package loss

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Of returns what an access would lose.
func (j *Judge) Of(access *facts.Access) Loss {
	result, known := j.assessed[access]
	if known {
		return result
	}
	j.assessed[access] = result // moves may go in a circle
	switch {
	case access.Role == program.Write:
		result = j.overwrite(access)
	case access.Role != program.Delete:
	case access.Means == program.Filtering:
		result = j.filteredDeletion(access)
	case access.MovedTo.Text != "" && access.MovedTo.Text != "/dev/null":
		result = j.move(access)
	default:
		result = j.deletion(access)
		result.add(j.movedUnder(access))
	}
	if access.CannotRun && result.Kind != Everything {
		result = Loss{}
	}
	j.assessed[access] = result
	return result
}

func (j *Judge) deletion(access *facts.Access) Loss {
	switch {
	case access.Remote:
		return j.containerDeletion(access)
	case !access.Path.Known() || !filepath.IsAbs(access.Path.Text):
		return j.unknownDeletion(access)
	}
	targets, err := access.Targets()
	if err != nil {
		return Loss{Kind: Outside, Match: facts.Yes, Items: []Item{{Form: Unseen, Path: access.Spelled.String()}}, Cut: err}
	}
	lost := j.emptiedFolder(access)
	for _, target := range targets {
		if err := j.ctx.Err(); err != nil {
			lost.add(assumed(err))
		}
		if lost.Kind == Everything || j.ctx.Err() != nil {
			break
		}
		j.addDeleted(&lost, access, target)
		lost.add(j.behindLinks(access, target))
		for _, move := range j.movedInto(target.Real, access.Step) {
			moved := *move
			moved.MovedTo = word.Word{}
			lost.add(j.Of(&moved))
			j.addMovedIn(&lost, move, access, target)
		}
	}
	return lost
}

// filteredDeletion judges code that deletes some of a folder's files, by a test that is not followed. In the project work-save can put them back.
func (j *Judge) filteredDeletion(access *facts.Access) Loss {
	if lost := j.deletion(access); access.Path.Known() && (lost.Kind == Outside || lost.Kind == Everything) {
		if lost.Kind = Outside; access.InScript() {
			return lost // a script's doubtful steps pass, but here the files are known and nothing can put them back
		}
		return lost.doubtful()
	}
	return Loss{}
}

// behindLinks judges the folders that find -L reaches through the links below its start.
func (j *Judge) behindLinks(access *facts.Access, target facts.Target) (lost Loss) {
	if access.Filter == nil || !access.Filter.FollowLinks {
		return lost
	}
	filter := *access.Filter
	filter.FollowLinks = false // one level ends a cycle
	err := (&place.Walker{Limit: maxWalk}).Walk(j.ctx, target.Real, func(path string, entry fs.DirEntry) error {
		if entry.Type()&fs.ModeSymlink != 0 && utils.Exists(path+"/.") {
			linked := access.At(word.Plain(path + "/"))
			linked.Filter = &filter
			lost.add(j.deletion(linked))
		}
		return nil
	})
	if err != nil {
		lost.add(assumed(err))
	}
	return lost
}

// takesWholeTree reports whether an access takes all of a tree, rather than some names in it.
func takesWholeTree(access *facts.Access) bool {
	if access.Filter != nil {
		return !access.Filter.Narrow
	}
	return access.Recursive
}

// emptiedFolder treats DIR/* like DIR, for the folders that matter as a whole.
func (j *Judge) emptiedFolder(access *facts.Access) Loss {
	dir, all := strings.CutSuffix(strings.TrimSuffix(access.Path.Raw(), "/"), "/"+word.Star)
	if !all || !word.IsPlain(dir) || !takesWholeTree(access) {
		return Loss{}
	}
	switch dir = j.places.TrueCase(utils.Resolve(dir)); {
	case j.places.IsVital(dir):
		return Sure(Everything, Folder, dir)
	case j.places.IsTempRoot(dir):
		return Sure(Outside, SharedTemp, dir)
	}
	return Loss{}
}

// addDeleted judges one target of a deletion.
func (j *Judge) addDeleted(lost *Loss, access *facts.Access, target facts.Target) {
	path := target.Real
	info, err := os.Lstat(path)
	exists, isDir := err == nil, err == nil && info.IsDir()
	if exists && info.Mode()&fs.ModeSymlink != 0 && !j.places.IsSystem(path) {
		return // only the link goes
	}
	if isDir && !access.Recursive && access.Filter == nil {
		return // the program refuses a folder that holds anything
	}
	whole := takesWholeTree(access)
	if whole && access.Filter != nil && isDir {
		// A shallow find takes the folder's files, and not the folder.
		_, whole = target.Reaches(path+"/any/depth/at/all", false)
	}
	if whole && j.places.IsVital(path) {
		lost.add(Sure(Everything, Folder, path))
		return
	}
	if whole && isDir && j.addProjects(lost, target) {
		return
	}
	picksFromTemp := !whole && j.places.IsTempRoot(path) && !utils.Within(j.places.Root(), path)
	// To delete one file of the project by its name is deliberate, but a database holds more than its name tells.
	isNamedFile := !isDir && !access.Path.IsGlob() && !access.IsListed
	switch zone := j.places.Zone(path); {
	case zone == place.Temp || zone == place.Cache || picksFromTemp:
	case !exists && j.isFresh(path, access.Step):
	case exists && isHistory(path):
		j.addHistory(lost, target)
	case zone == place.Outside:
		j.addOutside(lost, access, target, exists)
	case exists && (!isNamedFile || holdsRows(access, path)), !exists && access.Recursive && j.mayMake(path, access.Step):
		j.addInProject(lost, access, target, isDir)
	}
}

// addProjects adds the project's folders that go with their history. The other worktrees have none of their own.
func (j *Judge) addProjects(lost *Loss, target facts.Target) (found bool) {
	projects := []string{j.places.Root()}
	if !utils.Within(filepath.Dir(target.Real), projects[0]) {
		others := slices.DeleteFunc(j.places.Projects(), func(dir string) bool { return dir == projects[0] || !utils.Exists(dir+"/.git/objects") })
		projects = append(projects, others...)
	}
	for _, project := range projects {
		if utils.Within(project, target.Real) && reachesHistory(target, project) {
			lost.add(Sure(Project, WholeProject, project))
			found = true
		}
	}
	return found
}

func reachesHistory(target facts.Target, root string) bool {
	reached, _ := target.Reaches(root+"/.git/HEAD", false)
	return reached
}

// isHistory reports whether path is a .git, or a part of one that cannot be made again.
func isHistory(path string) bool {
	if _, inside, isJujutsu := strings.Cut(path+"/", "/.jj/"); isJujutsu {
		return inside == "" || strings.HasPrefix(inside, "repo/") // its log of operations is the only way to its snapshots
	}
	_, inside, found := strings.Cut(path+"/", "/.git/")
	if !found || strings.HasSuffix(path, ".lock") {
		return false
	}
	part, _, _ := strings.Cut(inside, "/")
	if utils.HasField("rebase-merge rebase-apply", inside[:max(len(inside)-1, 0)]) {
		return utils.Exists(path + "/autostash") // the only record of the edits that the rebase has put aside
	}
	return part == "" || utils.HasField("objects refs logs modules worktrees HEAD packed-refs config", part)
}

func (j *Judge) addHistory(lost *Loss, target facts.Target) {
	lost.add(j.walk(History, target, target.Real, func(path string, entry fs.DirEntry) error {
		if !entry.Type().IsRegular() || strings.HasSuffix(path, ".lock") {
			return nil
		}
		lost.add(Sure(History, Records, target.Real))
		return fs.SkipAll
	}))
}

// addOutside judges a deletion beyond the project, where git is no excuse.
func (j *Judge) addOutside(lost *Loss, access *facts.Access, target facts.Target, exists bool) {
	path := target.Real
	root := utils.RepoRoot(path)
	if utils.Within(j.places.Home(), root) {
		root = ""
	}
	counts := func(path string) bool {
		if root != "" {
			return !place.IsGenerated(strings.TrimPrefix(path, root), true)
		}
		isLeftOver := utils.HasField(".pyc .DS_Store .pid .sock .lock", filepath.Ext(path)) && !j.places.IsSystem(path)
		return !isLeftOver && !place.IsGenerated(filepath.Base(path), false)
	}
	// A copy in the temp folder will expire, so it stands in only for a file that stays.
	lasts := func(b backup) bool {
		return access.Role != program.Delete || !j.places.IsScratch(utils.Resolve(b.to.Prefix()))
	}
	isLost := func(path string) bool {
		return counts(path) && mayHold(access.Filter, path) && !j.hasBackup(path, access.Scope, access.Step, lasts)
	}
	takesTree := access.Recursive || access.Filter != nil
	switch {
	case !counts(path):
	case !exists && access.InScript(): // a script clears the place that it is about to install to
	case !exists && !takesTree && !j.places.IsSystem(path):
	case !exists && utils.Within(path, j.places.Home()) && j.isMissing(path, access.Step):
	case exists && j.addFiles(lost, Outside, target, isLost):
	case !exists || j.places.IsSystem(path) || isUnreadable(path):
		// The hook may not see what the command will: another user's files, or a mount.
		lost.add(Sure(Outside, Unseen, path))
	}
}

func isUnreadable(dir string) bool {
	_, err := os.ReadDir(dir)
	return errors.Is(err, fs.ErrPermission)
}

// move loses nothing, unless it takes away a place that everything relies on, or puts files where they expire.
func (j *Judge) move(access *facts.Access) (lost Loss) {
	targets, _ := access.Targets()
	expires := !filepath.IsAbs(access.MovedTo.Text) || j.places.IsScratch(utils.Resolve(access.MovedTo.Prefix()))
	for _, target := range targets {
		switch path := target.Real; {
		case j.places.IsVital(path) || j.places.IsSystem(path) && utils.Exists(path):
			lost.add(Sure(Outside, MovedAway, path))
		case filepath.Base(path) == ".git" && !j.places.IsScratch(path) && utils.Exists(path):
			lost.add(Sure(Uncommitted, MovedAway, path))
		case expires && j.isOutsideOrProject(path) && utils.Exists(path):
			j.addOutside(&lost, access, target, true)
		}
	}
	lost.add(j.movedOverEachOther(access))
	return lost
}

func (j *Judge) isOutsideOrProject(path string) bool {
	if utils.Within(filepath.Dir(path), j.places.Root()) {
		return false
	}
	return j.places.Zone(path) == place.Outside || j.places.ProjectOf(path) == path
}
