package loss

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Repository is the working tree that a call of git acts on.
type Repository struct {
	*Judge
	call *facts.Call
	at   gitcall.Place
}

// errFresh marks a repository with nothing to lose: the command has itself made it, or it is not there.
var errFresh = errors.New("the repository is new")

// In runs assess on the repository of a git call, or on each submodule for one under git submodule foreach.
// A repository that the command has just made has nothing to lose, and for one that cannot be checked the loss is assumed.
func (j *Judge) In(call *facts.Call, assess func(Repository) (Loss, error)) Loss {
	repo, err := j.repository(call)
	var lost Loss
	if foreach := j.foreachAround(call); err == nil && foreach != nil {
		lost, err = repo.inSubmodules(git.Pathspec{}, foreach.Has("--recursive"), assess)
	} else if err == nil {
		lost, err = assess(repo)
	}
	// A script may well run in a repository that it has made in some way that we do not follow.
	isDoubtful := !call.Dir.Known() && !call.Remote || call.InScript() && repo.at.Root == ""
	switch {
	case err == nil || errors.Is(err, errFresh):
	case isDoubtful:
		lost.add(assumed(err).doubtful())
	default:
		lost.add(assumed(err))
	}
	return lost
}

// foreachAround returns the git submodule foreach that starts a call in each submodule, or nil.
func (j *Judge) foreachAround(call *facts.Call) *facts.Call {
	for parent := j.facts.Parent(call.Scope); parent != nil; parent = j.facts.Parent(parent.Scope) {
		if parent.Name == "git" && parent.Sub() == "submodule foreach" && parent.Dir.Text == call.Dir.Text {
			return parent
		}
	}
	return nil
}

// inSubmodules runs assess on the submodules that paths cover.
func (r Repository) inSubmodules(paths git.Pathspec, recursive bool, assess func(Repository) (Loss, error)) (lost Loss, err error) {
	submodules, err := git.At(r.at.Root).Submodules(r.ctx, r.env)
	for _, submodule := range submodules {
		if !paths.Matches(submodule.Root) || r.hasUntracked(submodule.Root) {
			continue
		}
		inner := Repository{Judge: r.Judge, call: r.call, at: gitcall.Place{Dir: submodule.Root, Root: submodule.Root}}
		own, ownErr := assess(inner)
		lost.add(own)
		if err = errors.Join(err, ownErr); recursive {
			nested, nestedErr := inner.inSubmodules(git.Pathspec{}, true, assess)
			lost.add(nested)
			err = errors.Join(err, nestedErr)
		}
	}
	return lost, err
}

// hasUntracked reports whether an earlier step has certainly taken a committed path out of the index.
func (r Repository) hasUntracked(path string) bool {
	steps := r.momentOf(r.call.Scope, r.call.Number, r.tree(r.at.Root)).steps
	file := git.File{Path: path, Head: git.Committed, Index: git.Committed, Tree: git.Committed}
	return !slices.ContainsFunc(file.After(steps), git.File.IsTracked)
}

// IsThrowaway reports whether a git call works in a repository that the command has just made in the temp folder.
func (j *Judge) IsThrowaway(call *facts.Call) bool {
	at, err := j.calls.Place(call)
	return err == nil && at.IsNew && j.places.IsScratch(at.Dir)
}

func (j *Judge) repository(call *facts.Call) (Repository, error) {
	at, err := j.calls.Place(call)
	repo := Repository{Judge: j, call: call, at: at}
	switch {
	case err != nil:
		return repo, err
	case call.CannotRun, !utils.Exists(at.Dir) && j.places.IsScratch(at.Dir):
		return repo, errFresh
	case !utils.Exists(at.Dir) && j.isFresh(at.Dir, call.Number):
		if at.Root == "" || at.IsNew || !j.isPlainFolder(at.Dir, call.Number) {
			return repo, errFresh
		}
		return repo, nil
	case j.isMissing(at.Dir, call.Number):
		return repo, errFresh // the cd before it fails, or else git does
	case at.Root != "" && !at.IsNew:
		return repo, nil
	case j.places.IsScratch(at.Dir):
		return repo, errFresh
	}
	repo.at.Root = ""
	return repo, errors.New(j.places.Show(at.Dir) + " is no repository yet")
}

// Git runs a read-only query in the repository.
func (r Repository) Git(args ...string) (string, error) {
	output, err := git.Query(r.ctx, r.env, r.at.Root, args...)
	return strings.TrimSpace(output), err
}

// OwnSettings returns the settings and the branch of the repository that a call uses, or none if it is unknown. It starts no git.
func (j *Judge) OwnSettings(call *facts.Call) (config git.Config, branch string) {
	at, err := j.calls.Place(call)
	if err != nil || at.Root == "" {
		return nil, ""
	}
	repo := git.At(at.Root)
	config, _ = repo.Config() // git itself fails on a damaged one
	return config, repo.Branch()
}

// Setting returns "true" or "false" for a boolean setting in a call's repository, or "" if it is not set or unknown.
func (j *Judge) Setting(call *facts.Call, key string) string {
	repo, err := j.repository(call)
	if err != nil {
		return ""
	}
	value, _ := repo.Git("config", "--bool", "--get", key) // it fails when there is none
	return value
}

// Cleaned returns what git clean would remove and nothing could bring back.
func (r Repository) Cleaned() (lost Loss, err error) {
	call, t := r.call, r.tree(r.at.Root)
	paths := call.Operands
	if !slices.ContainsFunc(paths, func(path word.Word) bool { return !git.Excludes(path.Text) }) {
		paths = append(slices.Clip(paths), word.Plain("."))
	}
	spec, _ := r.calls.Pathspec(call, r.at, paths)
	entersFolders := call.Has("-d") || len(call.Operands) > 0
	kept := call.Values("-e")
	isTracked := func(string) bool { return true }
	if !entersFolders {
		isTracked, err = r.trackedFolders(t)
	}
	s := r.sweepOf(&lost, call, t.Root, &pick.Filter{Select: func(entry pick.Entry) (picked, enter bool) {
		path := filepath.Clean(entry.Path)
		isKept := slices.ContainsFunc(kept, func(pattern word.Word) bool {
			return word.Match(word.Star+"/"+word.Wild(strings.Trim(pattern.Text, "/")), path)
		})
		if !entry.Dir {
			return !isKept && spec.Matches(path), false
		}
		// Without -d git leaves an untracked folder alone, even the one that it runs in, unless it looks for ignored files there.
		isEntered := isTracked(path) || call.Has("-X") && utils.Within(r.at.Dir, path)
		return false, !isKept && spec.MayMatchBelow(path) && isEntered
	}})
	s.sparesRepositories = timesForced(call) == 0 || timesForced(call) == 1 && !r.addsForce()
	s.takes = func(file git.File) bool {
		if file.Index != git.Absent {
			return false
		}
		return call.Has("-x") || file.Ignored == call.Has("-X")
	}
	s.addTree(t)
	return lost, err
}

// trackedFolders returns a test of whether the index may list a file below a folder by the time of the call.
func (r Repository) trackedFolders(t *tree) (isTracked func(dir string) bool, err error) {
	m := r.momentOf(r.call.Scope, r.call.Number, t)
	if len(m.steps) == 0 {
		return func(dir string) bool { return len(t.covering(dir)) == 0 }, nil
	}
	folders := map[string]bool{t.Root: true}
	add := func(file git.File) {
		for _, state := range file.After(m.steps) {
			for dir := filepath.Dir(state.Path); state.IsTracked() && !folders[dir]; dir = filepath.Dir(dir) {
				folders[dir] = true
			}
		}
	}
	for _, file := range r.filesOf(t) {
		add(file.File)
	}
	listing, err := git.Query(r.ctx, r.env, t.Root, "ls-files", "-z")
	for name := range strings.SplitSeq(listing, "\x00") {
		if path := t.Root + "/" + name; name != "" && len(t.at(path)) == 0 {
			add(git.File{Path: path, Head: git.Committed, Index: git.Committed, Tree: git.Committed})
		}
	}
	return func(dir string) bool { return folders[dir] }, err
}

// addsForce reports whether clean.requireForce is off. Before version 2.45 git counts that as one -f, and two delete nested repositories.
func (r Repository) addsForce() bool {
	return r.Setting(r.call, "clean.requireforce") == "false"
}

// StashedOver returns the nested repositories that git stash -u does not save, and deletes if clean.requireForce is off.
func (r Repository) StashedOver() (lost Loss, err error) {
	spec, _ := r.calls.Pathspec(r.call, r.at, gitcall.Paths(r.call))
	s := r.sweepOf(&lost, r.call, r.at.Root, &pick.Filter{Select: func(entry pick.Entry) (picked, enter bool) {
		return !entry.Dir && spec.Matches(entry.Path), spec.MayMatchBelow(entry.Path)
	}})
	s.takes = func(file git.File) bool {
		return r.call.World.IsDir(word.Plain(file.Path)) && (!file.Ignored || r.call.Has("-a"))
	}
	s.addTree(r.tree(r.at.Root))
	return lost, nil
}

// timesForced looks at the words themselves, since the options list a repeated letter only once.
func timesForced(call *facts.Call) (times int) {
	for _, arg := range call.Args {
		if strings.HasPrefix(arg.Text, "-") {
			letters, _, _ := strings.Cut(arg.Text, "e") // the value of -e, or the end of --force
			times += strings.Count(letters, "f")
		}
	}
	return times
}

// Worktree returns what git worktree remove would lose of a working tree, given by its path or its last names.
// Without force git refuses one with changes, but still deletes what it ignores.
func (r Repository) Worktree(name word.Word, force bool) (lost Loss, err error) {
	if !name.Known() {
		if force {
			lost = Sure(Uncommitted, Unseen, name.String()).doubtful()
		}
		return lost, nil
	}
	path := r.places.Real(utils.Abs(r.at.Dir, name.Text))
	for _, root := range git.At(r.at.Root).Worktrees() {
		if root != path && !strings.HasSuffix(root, "/"+name.Text) {
			continue
		}
		var own Loss
		r.sweepOf(&own, r.call, root, nil).addTree(r.tree(root))
		isRefused := !force && slices.ContainsFunc(own.Items, func(item Item) bool { return item.Form != IgnoredFile })
		if !isRefused {
			lost.add(own)
		}
	}
	lost.add(r.movedToWorktree(path, force))
	return lost, nil
}

// movedToWorktree judges what earlier steps have moved into a working tree that is then removed. The disk cannot show that yet.
func (r Repository) movedToWorktree(root string, force bool) (lost Loss) {
	for _, move := range r.movedInto(root, r.call.Number) {
		moved := *move
		moved.MovedTo = word.Word{}
		lost.add(r.Of(&moved))
		r.addMovedFiles(&lost, move, r.call.Number)
	}
	isNewFile := func(item Item) bool { return item.Form != IgnoredFile }
	if !force && slices.ContainsFunc(lost.Items, isNewFile) {
		return Loss{}
	}
	return lost
}

// InSameRepository reports whether two calls of git work in one working tree.
func (j *Judge) InSameRepository(a, b *facts.Call) bool {
	atA, errA := j.calls.Place(a)
	atB, errB := j.calls.Place(b)
	if errA != nil || errB != nil || atA.Root == "" {
		return a.Dir.Text == b.Dir.Text
	}
	return atA.Root == atB.Root
}
