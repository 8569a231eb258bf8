package loss

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Repository is the working tree that a call of git acts on.
type Repository struct {
	judge     *Judge
	call      *detector.Call
	dir, root string
	wholly    bool // a pathspec covers a folder only if it names all of it
}

// errFresh marks a repository that the command has itself made.
var errFresh = errors.New("the repository is new")

// In runs assess on the repository of a git call. One that the command has just made has nothing
// to lose, and for one that cannot be checked the loss is assumed.
func (j *Judge) In(call *detector.Call, assess func(Repository) (Loss, error)) Loss {
	repo, err := j.repository(call)
	var result Loss
	if err == nil {
		result, err = assess(repo)
	}
	switch {
	case errors.Is(err, errFresh):
		return Loss{}
	case err != nil && (!call.Dir.Known() && !call.Remote || call.Script != "" && repo.root == ""):
		return assumed(err).doubtful()
	case err != nil:
		return assumed(err)
	}
	return result
}

// IsThrowaway reports whether a git call works in a repository that the command has just made in the temp folder.
func (j *Judge) IsThrowaway(call *detector.Call) bool {
	repo, err := j.repository(call)
	return errors.Is(err, errFresh) && j.IsScratch(repo.dir) && slices.ContainsFunc(j.facts.Calls[:call.Number], func(step *detector.Call) bool {
		return step.Name == "git" && step.Sub() == "init"
	})
}

func (j *Judge) repository(call *detector.Call) (Repository, error) {
	dir := call.Dir
	_, hasGitDir := call.World.Getenv("GIT_DIR")
	_, hasWorkTree := call.World.Getenv("GIT_WORK_TREE")
	switch {
	case call.Remote:
		return Repository{}, errors.New("it is on the other side")
	case !dir.Known() || hasGitDir || hasWorkTree || len(call.GlobalValues("--git-dir --work-tree")) > 0:
		return Repository{}, errors.New("the repository is unknown")
	}
	repo := Repository{judge: j, call: call, dir: utils.Resolve(dir.Text)}
	if !utils.Exists(repo.dir) && (j.isFresh(repo.dir, call.Number) || j.IsScratch(repo.dir)) {
		return repo, errFresh
	}
	if repo.root = utils.RepoRoot(repo.dir); repo.root == "" {
		if j.IsScratch(repo.dir) {
			return repo, errFresh
		}
		return repo, errors.New(j.show(repo.dir) + " is no repository yet")
	}
	return repo, nil
}

// Git runs a read-only query in the repository.
func (r Repository) Git(args ...string) (string, error) {
	output, err := git.Query(r.judge.ctx, r.judge.env, r.root, args...)
	return strings.TrimSpace(output), err
}

// Edits returns the changes to tracked files under pathspecs, or everywhere if there are none.
// Staged changes count only if the index is reset too.
func (r Repository) Edits(pathspecs []word.Word, staged bool) (Loss, error) {
	j := r.judge
	state := j.stateBefore(r.call, r.root)
	if state.unstashed {
		return unstashed, nil
	}
	changes, err := git.Status(j.ctx, j.env, r.root)
	var lost tally
	covers := r.covering(pathspecs)
	for _, change := range changes {
		resolvesConflict := r.call.Has("--ours --theirs -m --conflict") &&
			(change.Index == 'U' || change.Tree == 'U' || change.Index == 'A' && change.Tree == 'A')
		atRisk := change.Unstaged() && (staged || !state.staged.has(change.Path)) ||
			staged && (change.Staged() || change.Untracked() && state.added.has(change.Path))
		if atRisk && !resolvesConflict && covers(change.Path) && !state.trackedSaved.has(change.Path) {
			lost.modified = append(lost.modified, change.Path)
		}
	}
	result := j.summarise(&lost)
	if slices.ContainsFunc(pathspecs, func(w word.Word) bool { return !w.Known() }) {
		result = result.doubtful()
	}
	return result, err
}

// covering returns a test for git's pathspecs, in which wildcards cross slashes.
func (r Repository) covering(pathspecs []word.Word) func(path string) bool {
	var included, excluded []string
	for _, spec := range pathspecs {
		text, base, list := spec.Fill(func(*word.Hole) string { return "*" }).Text, r.dir, &included
		if magic, ok := strings.CutPrefix(text, ":"); ok {
			signs := magic[:len(magic)-len(strings.TrimLeft(magic, "/!^"))]
			if text = strings.TrimPrefix(magic[len(signs):], ":"); strings.HasPrefix(magic, "(") {
				signs, text, _ = strings.Cut(magic, ")")
			}
			if strings.Contains(signs, "/") || strings.Contains(signs, "top") {
				base = r.root
			}
			if strings.ContainsAny(signs, "!^") || strings.Contains(signs, "exclude") {
				list = &excluded
			}
		}
		if filepath.IsAbs(text) {
			text = utils.Resolve(text)
		}
		*list = append(*list, filepath.Clean(word.Under(word.Plain(base), spec.With(word.Wild(text))).Raw()))
	}
	return func(path string) bool {
		matches := func(pattern string) bool {
			return word.Match(pattern, path) || word.Match(pattern+"/"+word.Star, path) || !r.wholly && utils.Within(pattern, path)
		}
		return (included == nil || slices.ContainsFunc(included, matches)) && !slices.ContainsFunc(excluded, matches)
	}
}

// Cleaned returns what git clean would remove and nothing could bring back.
func (r Repository) Cleaned() (Loss, error) {
	j, call := r.judge, r.call
	changes, err := git.Status(j.ctx, j.env, r.root)
	state := j.stateBefore(call, r.root)
	pathspecs := call.Operands
	if len(pathspecs) == 0 {
		pathspecs = []word.Word{word.Plain(".")}
	}
	covers := r.covering(pathspecs)
	kept := call.Values("-e")
	filter := &word.Filter{Select: func(entry word.Entry) (picked, enter bool) {
		path := filepath.Clean(entry.Path)
		enter = !slices.ContainsFunc(kept, func(pattern word.Word) bool {
			return word.Match(word.Star+"/"+word.Wild(strings.Trim(pattern.Text, "/")), path)
		})
		return enter && !entry.Dir && covers(path), enter
	}}
	targets, _ := detector.NewAccess(program.FileUse{Role: program.Delete, Path: word.Plain(r.root), Filter: filter}).Targets()
	var lost tally
	for _, change := range changes {
		switch {
		case change.IsDir && !call.Has("-d") && len(call.Operands) == 0:
		case change.Untracked() && !call.Has("-X") && !state.untrackedSaved.has(change.Path) && !state.added.has(change.Path):
			j.addUntracked(&lost, r.root, targets[0], change.Path)
		case change.Ignored() && call.Has("-x -X"):
			j.addIgnored(&lost, r.root, targets[0], change.Path)
		}
	}
	return j.summarise(&lost), err
}

// Orphaned returns the commits that only the named branches hold, apart from those that the commit kept has.
func (r Repository) Orphaned(branches []word.Word, kept string) (Loss, error) {
	var refs, exclusions, names []string
	for _, branch := range branches {
		if !branch.Known() {
			return sure(Uncommitted, "the commits on %s, if they are nowhere else", branch).doubtful(), nil
		}
		name := strings.TrimPrefix(branch.Text, "refs/heads/")
		if !r.keepsBranch(name) {
			refs, exclusions, names = append(refs, "refs/heads/"+name), append(exclusions, "--exclude="+name), append(names, name)
		}
	}
	if len(refs) == 0 {
		return Loss{}, nil
	}
	if kept != "" && !strings.HasPrefix(kept, "-") {
		exclusions = slices.Insert(exclusions, 0, kept)
	}
	others := slices.Concat([]string{"--not"}, exclusions, []string{"--branches", "--remotes", "--tags", "--"})
	count, err := r.Git(slices.Concat([]string{"rev-list", "--count", "--ignore-missing"}, refs, others)...)
	if n, _ := strconv.Atoi(count); n > 0 {
		return sure(Uncommitted, "%s that only %s has", utils.Plural(n, "commit"), strings.Join(names, ", ")), nil
	}
	return Loss{}, err
}

// Worktree returns the uncommitted work in a linked working tree, given by its path or its last name.
func (r Repository) Worktree(name word.Word) (Loss, error) {
	j := r.judge
	if !name.Known() {
		return sure(Uncommitted, "any uncommitted work in %s", name).doubtful(), nil
	}
	listing, err := r.Git("worktree", "list", "--porcelain")
	var lost tally
	for line := range strings.Lines(listing) {
		root, ok := strings.CutPrefix(strings.TrimSpace(line), "worktree ")
		if !ok || root != utils.Resolve(utils.Abs(r.dir, name.Text)) && !strings.HasSuffix(root, "/"+name.Text) || !utils.Exists(root) {
			continue
		}
		access := detector.NewAccess(program.FileUse{Role: program.Delete, Path: word.Plain(root), Recursive: true})
		targets, _ := access.Targets()
		if err := j.addChanges(&lost, access, targets[0], root); err != nil {
			return Loss{}, err
		}
	}
	return j.summarise(&lost), err
}
