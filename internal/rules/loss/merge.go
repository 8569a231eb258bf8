package loss

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
)

// GivesUpMerge reports whether git may start to merge a commit, and then find uncommitted work in its way.
// On its way back it resets the working tree, and brings back only what git stash would have saved.
func (r Repository) GivesUpMerge(commit string) (bool, error) {
	t := r.tree(r.at.Root)
	m := r.momentOf(r.call.Scope, r.call.Number, t)
	if len(m.steps) == 0 && (t.CanAbort("merge") || slices.ContainsFunc(t.changes, git.Change.Conflicted)) {
		return false, t.err // git does not start
	}
	b, err := r.branchesBefore()
	theirs := b.resolve(commit)
	if err != nil || len(theirs) == 0 {
		return false, err
	}
	heads := [][]tip{b.resolve("HEAD")}
	for _, name := range b.others {
		heads = append(heads, b.tips[name])
	}
	for _, ours := range heads {
		if len(ours) == 0 {
			continue
		}
		writes, err := r.mergeWrites(ours, theirs[0])
		if err != nil || writes != nil && r.isInTheWay(t, m, writes) {
			return true, err
		}
	}
	return false, t.err
}

// mergeWrites returns a test for the files that a merge changes, or nil if there is nothing to merge or git only fast-forwards.
func (r Repository) mergeWrites(ours []tip, theirs tip) (writes func(path string) bool, err error) {
	// This prints both commits and then their merge bases. It fails where git merge would not find one of them either.
	listing, missing := r.Git("rev-parse", "--revs-only", ours[0].revision+"..."+theirs.revision)
	ids := strings.Fields(listing)
	if missing != nil || len(ids) < 3 {
		return nil, r.ctx.Err()
	}
	their, our, base := ids[0], ids[1], strings.TrimPrefix(ids[2], "^")
	fastForwards := base == our && len(ours) == 1 && !r.call.Has("--no-ff") && r.Setting(r.call, "merge.ff") != "false"
	if base == their || fastForwards {
		return nil, nil
	}
	theirFiles, theirErr := git.Contents(r.ctx, r.env, r.at.Root, their)
	ourFiles, ourErr := git.Contents(r.ctx, r.env, r.at.Root, our)
	baseFiles, baseErr := git.Contents(r.ctx, r.env, r.at.Root, base)
	return func(path string) bool {
		return theirFiles[path] != baseFiles[path] && theirFiles[path] != ourFiles[path]
	}, errors.Join(theirErr, ourErr, baseErr)
}

// isInTheWay reports whether anything may be staged, or a file that the merge writes may have been changed.
func (r Repository) isInTheWay(t *tree, m *moment, writes func(path string) bool) bool {
	blocks := func(f git.File) bool {
		if r.call.HasUnless("--autostash", "--no-autostash") && f.IsTracked() && !f.Hidden {
			return false
		}
		isEdited := f.Tree != f.Index && f.Tree != git.Absent && !f.Ignored
		return f.Index != f.Head || isEdited && writes(f.Path)
	}
	return slices.ContainsFunc(r.filesOf(t), func(file *record) bool { return slices.ContainsFunc(file.After(m.steps), blocks) })
}

// Merged returns the commits that a call of git merge or git pull merges. For a pull they are those that were last fetched.
func (r Repository) Merged() (commits []string) {
	call := r.call
	switch {
	case call.Sub() == "merge":
		for _, operand := range call.Operands {
			commits = append(commits, operand.Text)
		}
	case call.Has("-r --rebase") || !call.Has("--no-rebase --no-ff --ff") && r.Setting(call, "pull.rebase") != "false":
		return nil // it rebases, or refuses branches that have diverged
	case len(call.Operands) > 1:
		commits = []string{call.Operand(0).Text + "/" + call.Operand(1).Text}
	}
	if len(commits) == 0 {
		return []string{"@{upstream}"}
	}
	if commits[0] == "-" {
		commits[0] = "@{-1}"
	}
	return commits
}
