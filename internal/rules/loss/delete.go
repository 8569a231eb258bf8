package loss

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Of returns what an access would lose.
func (j *Judge) Of(access *detector.Access) Loss {
	result, known := j.assessed[access]
	if known {
		return result
	}
	j.assessed[access] = result // moves may go in a circle
	switch {
	case access.Role == program.Write:
		result = j.overwrite(access)
	case access.Role != program.Delete:
	case access.MovedTo.Text != "" && access.MovedTo.Text != "/dev/null":
		result = j.move(access)
	default:
		result = j.deletion(access)
	}
	j.assessed[access] = result
	return result
}

func (j *Judge) deletion(access *detector.Access) Loss {
	switch {
	case access.Remote:
		return j.containerDeletion(access)
	case !access.Path.Known() || !filepath.IsAbs(access.Path.Text):
		return j.unknownDeletion(access)
	}
	targets, err := access.Targets()
	if err != nil {
		return sure(Outside, "%s: %v", access.Spelled, err)
	}
	result := j.emptiedFolder(access)
	var lost tally
	for _, target := range targets {
		if j.ctx.Err() != nil || result.Kind == Everything {
			break
		}
		result = result.graver(j.deleteTarget(access, target, &lost))
		result = result.graver(j.behindLinks(access, target))
		for _, move := range j.movedInto(target.Real, access.Step) {
			moved := *move
			moved.MovedTo = word.Word{}
			result = result.graver(j.Of(&moved)).graver(j.sweptAlong(move, access, target, &lost))
		}
	}
	return result.graver(j.summarise(&lost))
}

// behindLinks judges the folders that find -L reaches through the links below its start.
func (j *Judge) behindLinks(access *detector.Access, target detector.Target) (result Loss) {
	if access.Filter == nil || !access.Filter.FollowLinks {
		return result
	}
	filter, seen := *access.Filter, 0
	filter.FollowLinks = false // one level ends a cycle
	_ = filepath.WalkDir(target.Real, func(path string, entry fs.DirEntry, _ error) error {
		if seen++; seen > detector.MaxWalk || j.ctx.Err() != nil || result.Kind != Nothing {
			return fs.SkipAll
		}
		if entry != nil && entry.Type()&fs.ModeSymlink != 0 && utils.Exists(path+"/.") {
			linked := access.At(word.Plain(path + "/"))
			linked.Filter = &filter
			result = j.deletion(linked)
		}
		return nil
	})
	return result
}

// isSweeping reports whether an access takes a whole tree, rather than some names in it.
func isSweeping(access *detector.Access) bool {
	if access.Filter != nil {
		return !access.Filter.Narrow
	}
	return access.Recursive
}

// emptiedFolder treats DIR/* like DIR, for the folders that matter as a whole.
func (j *Judge) emptiedFolder(access *detector.Access) Loss {
	dir, all := strings.CutSuffix(strings.TrimSuffix(access.Path.Raw(), "/"), "/"+word.Star)
	if !all || !word.IsPlain(dir) || !isSweeping(access) {
		return Loss{}
	}
	switch dir = utils.Resolve(dir); {
	case j.IsVital(dir):
		return sure(Everything, "everything in %s", j.show(dir))
	case slices.Contains(j.temps, dir):
		return sure(Outside, "every program's files in %s", dir)
	}
	return Loss{}
}

func (j *Judge) deleteTarget(access *detector.Access, target detector.Target, lost *tally) Loss {
	path := target.Real
	info, err := os.Lstat(path)
	exists, isDir := err == nil, err == nil && info.IsDir()
	sweeping, byName := isSweeping(access), !isDir && !access.Path.IsGlob()
	if sweeping && access.Filter != nil && isDir {
		// A shallow find takes the folder's files, and not the folder.
		_, sweeping = target.Reaches(path+"/any/depth/at/all", false)
	}
	switch zone := j.zoneOf(path); {
	case exists && info.Mode()&fs.ModeSymlink != 0 && !j.IsSystem(path), isDir && !access.Recursive && access.Filter == nil:
		return Loss{}
	case sweeping && j.IsVital(path):
		return sure(Everything, "everything in %s", j.show(path))
	case sweeping && utils.Within(j.project, path) && isDir && reachesHistory(target, j.project):
		return sure(Project, "the whole project in %s, with its history", j.show(j.project))
	case zone == scratch || !sweeping && slices.Contains(j.temps, path) && !utils.Within(j.project, path) || !exists && j.isFresh(path, access.Step):
		return Loss{}
	case exists && isHistory(path):
		return j.history(target)
	case zone == elsewhere:
		return j.outside(access, target, exists)
	case !exists || byName:
		return Loss{}
	}
	return j.inRepository(access, target, lost)
}

func reachesHistory(target detector.Target, project string) bool {
	reached, _ := target.Reaches(project+"/.git/HEAD", false)
	return reached
}

// isHistory reports whether path is a .git, or a part of one that cannot be made again.
func isHistory(path string) bool {
	_, inside, found := strings.Cut(path+"/", "/.git/")
	part, _, _ := strings.Cut(inside, "/")
	return found && (part == "" || utils.HasField("objects refs logs modules worktrees HEAD packed-refs config", part)) && !strings.HasSuffix(path, ".lock")
}

func (j *Judge) history(target detector.Target) Loss {
	if file, _ := firstFile(target, target.Real, func(path string) bool { return !strings.HasSuffix(path, ".lock") }); file == "" {
		return Loss{}
	}
	return sure(History, "the commits, branches and stashes in %s", j.show(target.Real))
}

// firstFile returns the first covered file at or under from that counts. Generated folders are passed over.
func firstFile(target detector.Target, from string, counts func(path string) bool) (found string, err error) {
	err = target.Walk(from, func(path string, entry fs.DirEntry) error {
		switch {
		case entry.IsDir() && isGenerated(entry.Name(), false):
			return fs.SkipDir
		case !entry.IsDir() && entry.Type()&fs.ModeSymlink == 0 && counts(path):
			found = path
			return fs.SkipAll
		}
		return nil
	})
	return found, err
}

// outside judges a deletion beyond the project, where git is no excuse.
func (j *Judge) outside(access *detector.Access, target detector.Target, exists bool) Loss {
	path := target.Real
	root := utils.RepoRoot(path)
	if utils.Within(j.home, root) {
		root = ""
	}
	generated := func(path string) bool {
		if root == "" {
			return isGenerated(filepath.Base(path), false) || !j.IsSystem(path) && utils.HasField(".pyc .DS_Store .pid .sock .lock", filepath.Ext(path))
		}
		return isGenerated(strings.TrimPrefix(path, root), true)
	}
	switch {
	case generated(path) || !exists && !access.Recursive && access.Filter == nil && !j.IsSystem(path):
		return Loss{}
	case !exists && access.Script != "":
		return Loss{} // a script clears the place that it is about to install to
	case !exists:
		// The hook may not see what the command will: another user's files, or a mount.
		return sure(Outside, "whatever is in %s", j.show(path))
	}
	file, err := firstFile(target, path, func(path string) bool { return !generated(path) })
	switch {
	case file == path:
		return sure(Outside, "%s", j.show(path))
	case file != "":
		return sure(Outside, "files in %s, such as %s", j.show(path), j.show(file))
	case err != nil || j.IsSystem(path) || isUnreadable(path):
		return sure(Outside, "whatever is in %s", j.show(path))
	}
	return Loss{}
}

func isUnreadable(dir string) bool {
	_, err := os.ReadDir(dir)
	return errors.Is(err, fs.ErrPermission)
}

// move loses nothing, unless it takes away a place that everything relies on, or puts files where they expire.
func (j *Judge) move(access *detector.Access) (result Loss) {
	targets, _ := access.Targets()
	expires := !filepath.IsAbs(access.MovedTo.Text) || j.IsScratch(utils.Resolve(access.MovedTo.Prefix()))
	for _, target := range targets {
		switch path := target.Real; {
		case j.IsVital(path) || j.IsSystem(path) && utils.Exists(path):
			result = result.graver(sure(Outside, "%s is moved away", j.show(path)))
		case filepath.Base(path) == ".git" && j.zoneOf(path) != scratch && utils.Exists(path):
			result = result.graver(sure(Uncommitted, "%s is moved away", j.show(path)))
		case expires && (j.zoneOf(path) == elsewhere || path == j.project) && utils.Exists(path):
			result = result.graver(j.outside(access, target, true))
		}
	}
	return result
}
