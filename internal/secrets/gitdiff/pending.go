package gitdiff

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Commit is a commit that is about to be made.
type Commit struct {
	Steps   []git.Step // what happens to the index first, and last the commit itself
	Ignored []string   // patterns that the root's .gitignore will have gained before anything is staged
}

// A Visitor is given the text that one version of a file adds. It is called from several goroutines, and may see a text twice.
type Visitor func(source checker.Source, version git.Version)

// Pending visits what a commit would add. Dir must be the repository's root. It changes nothing.
// Like git status it looks at the index, the tracked files and the folders, but at the same time.
func (r Repo) Pending(ctx context.Context, commit Commit, visit Visitor) error {
	var errs [4]error
	var queries sync.WaitGroup
	queries.Go(func() { errs[0] = r.staged(ctx, commit, visit) })
	queries.Go(func() { errs[1] = r.edited(ctx, commit, visit) })
	queries.Go(func() { errs[2] = r.untracked(ctx, commit, visit) })
	errs[3] = r.unstashed(ctx, commit, visit)
	queries.Wait()
	return cmp.Or(errs[:]...)
}

// taking passes on the hunks of the tracked files of which the commit may take a version.
func (c Commit) taking(version git.Version, visit Visitor) hunkVisitor {
	return func(source checker.Source, isNew bool) {
		file := git.File{Path: source.Path, Head: git.Committed, Index: git.Staged, Tree: git.Working}
		if isNew {
			file.Head = git.Absent
		}
		if file.MayCommit(c.Steps, version) {
			visit(source, version)
		}
	}
}

func (r Repo) staged(ctx context.Context, commit Commit, visit Visitor) error {
	if first := commit.Steps[0]; first.Certain && first.Action.Stages() && first.Paths.CoversAll(r.Dir) {
		return nil // the working files replace all that is staged
	}
	return r.diff(ctx, "--cached", nil, commit.taking(git.Staged, visit))
}

func (r Repo) edited(ctx context.Context, commit Commit, visit Visitor) error {
	// A stash that is applied stages its new files.
	specs, found := r.reach(commit, func(a git.Action) bool { return a.Stages() || a == git.ApplyStash })
	if !found {
		return nil
	}
	err := r.diff(ctx, "HEAD", specs, commit.taking(git.Working, visit))
	if err == nil || r.run(ctx, io.Discard, "rev-parse", "--verify", "--quiet", "HEAD") == nil {
		return err
	}
	// Before the first commit everything is new.
	var emptyTree strings.Builder
	if err := r.run(ctx, &emptyTree, "hash-object", "-t", "tree", "--stdin"); err != nil {
		return err
	}
	return r.diff(ctx, emptyTree.String(), specs, commit.taking(git.Working, visit))
}

// unstashed covers the edits that an earlier step brings back from the latest stash, which the disk does not show yet.
func (r Repo) unstashed(ctx context.Context, commit Commit, visit Visitor) error {
	at := slices.IndexFunc(commit.Steps, func(step git.Step) bool { return step.Action == git.ApplyStash || step.Action.Stashes() })
	if at < 0 || commit.Steps[at].Action != git.ApplyStash || !r.hasStash(ctx) {
		return nil
	}
	later := Commit{Steps: commit.Steps[at+1:]}
	return r.patch(ctx, r.Dir, later.taking(git.Working, visit), "diff refs/stash^ refs/stash", nil)
}

func (r Repo) hasStash(ctx context.Context) bool {
	return r.run(ctx, io.Discard, "rev-parse", "--verify", "--quiet", "refs/stash") == nil
}

func (r Repo) untracked(ctx context.Context, commit Commit, visit Visitor) error {
	notIgnored := []string{"--others", "--exclude-standard"}
	for _, pattern := range commit.Ignored {
		notIgnored = append(notIgnored, "--exclude="+pattern)
	}
	taken := map[string]bool{}
	for _, forced := range [...]bool{false, true} {
		options, adds := notIgnored, func(a git.Action) bool { return a == git.Add || a == git.IntendToAdd }
		if forced {
			options, adds = []string{"--others"}, func(a git.Action) bool { return a == git.AddIgnored }
		}
		specs, found := r.reach(commit, adds)
		if !found {
			continue
		}
		paths, err := r.list(ctx, slices.Concat(options, []string{"--"}, specs)...)
		if err != nil {
			return err
		}
		for _, path := range paths {
			if file := (git.File{Path: path, Tree: git.Working, Ignored: forced}); taken[path] || !file.MayCommit(commit.Steps, git.Working) {
				continue
			}
			taken[path] = true
			if err := cmp.Or(ctx.Err(), visitWhole(path, func(source checker.Source) { visit(source, git.Working) })); err != nil {
				return err
			}
		}
	}
	return nil
}

func visitWhole(path string, visit func(checker.Source)) error {
	// git stores a symlink's target as a name, and cannot add what we cannot read.
	if !isRegular(path) {
		return nil
	}
	text, err := checker.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrPermission) {
		return err
	}
	visit(checker.Source{Path: path, Text: text})
	return nil
}

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// maxSpecs bounds the pathspecs of a query, since git tries each on each file.
const maxSpecs = 200

// reach returns pathspecs that cover at least what some of the steps do, and whether there is such a step.
func (r Repo) reach(commit Commit, counts func(git.Action) bool) (specs []string, found bool) {
	for _, step := range commit.Steps {
		if !counts(step.Action) {
			continue
		}
		starts := step.Paths.Starts()
		if len(starts) == 0 || len(specs)+len(starts) > maxSpecs {
			return nil, true
		}
		for _, start := range starts {
			if utils.Within(start, r.Dir) {
				specs = append(specs, ":(literal)"+start)
			}
		}
	}
	return specs, len(specs) > 0
}
