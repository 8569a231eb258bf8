package saved

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/pkg/utils"
)

// lostRepositories returns the .git folders that have lost their objects.
func (j *lossJudge) lostRepositories() (lost []string) {
	arrived, asked := map[string]bool{}, map[Name]bool{}
	for _, c := range j.changes {
		if c.Part == GitObject && c.Added() {
			arrived[linkName(string(c.Path))] = true
		}
	}
	repacked := repackedBy(j.changes)
	for _, c := range j.changes {
		isLostObject := c.Part == GitObject && c.Before.Kind == File && !arrived[linkName(string(c.Path))]
		if !isLostObject || asked[c.GitDir] || j.disposable.Has(filepath.Dir(string(c.GitDir))) || j.isOwnAndNamed(c) {
			continue
		}
		asked[c.GitDir] = true
		// git gc and git prune remove objects too, but none that a ref needs.
		if !repacked[c.GitDir] && j.isBroken(string(c.GitDir)) || j.lacksFormerTip(c.GitDir) {
			lost = append(lost, string(c.GitDir))
		}
	}
	return lost
}

func (j *lossJudge) isBroken(gitDir string) bool {
	return !git.IsBare(gitDir) || j.ask(gitDir, nil, "rev-list", "--count", "--all", "--objects") == nil
}

// lacksFormerTip reports whether a repository no longer has the very commit that a branch or tag was at before the call,
// as when it was begun or cloned anew. A commit that a remote's branch was at too can be fetched again.
func (j *lossJudge) lacksFormerTip(gitDir Name) bool {
	var tips []string
	pushed := map[string]bool{}
	for _, c := range j.changes {
		switch {
		case c.Part != GitRef || c.GitDir != gitDir:
		case isOwnRef(c):
			tips = append(tips, string(c.Before.Target))
		case strings.HasPrefix(c.RefName(), "refs/remotes/"):
			pushed[string(c.Before.Target)] = true
		}
	}
	tips = slices.DeleteFunc(tipsOf(tips...), func(tip string) bool { return pushed[tip] })
	return slices.Contains(j.resolve(string(gitDir), tips), "")
}

// lostRefs finds the commits that have lost their last ref, in the repositories that are still there.
func (j *lossJudge) lostRefs(lostRepositories []string) (lost []LostRef) {
	const enough = 20 // each costs a git process
	asked := 0
	for _, c := range j.changes {
		inGitDir := c.RefName()
		if c.Added() || c.GitDir == "" || asked == enough || slices.Contains(lostRepositories, string(c.GitDir)) {
			continue
		}
		ref := LostRef{Name: inGitDir}
		switch {
		case c.Part == GitRef && isOwnRef(c) && j.isNewCommit(c):
		case c.Part == GitRef && isOwnRef(c):
			ref.Commits, asked = j.orphans(c.GitDir, string(c.Before.Target), string(c.After.Target)), asked+1
		case inGitDir == "HEAD" && !j.endsRebase(c.GitDir):
			ref.Commits = j.orphans(c.GitDir, j.textOf(c.Before), "")
		case inGitDir == stashList:
			ref = LostRef{Name: "refs/stash", Commits: j.droppedStashes(c)}
		}
		if ref.Commits > 0 {
			lost = append(lost, ref)
		}
	}
	return lost
}

// isNewCommit reports whether git's log of a branch says that it has only gained one commit or had one amended, which spares each commit a git process.
func (j *lossJudge) isNewCommit(branch Change) bool {
	reflog, _ := j.changeOf(string(branch.GitDir) + "/logs/" + branch.RefName())
	text := j.textOf(reflog.After)
	step, message, _ := strings.Cut(text[strings.LastIndexByte(text, '\n')+1:], "\t")
	action, _, _ := strings.Cut(message, ": ")
	return strings.HasPrefix(step, string(branch.Before.Target+" "+branch.After.Target+" ")) && (action == "commit" || action == "commit (amend)")
}

func (j *lossJudge) endsRebase(gitDir Name) bool {
	_, merging := j.changeOf(string(gitDir) + "/rebase-merge")
	_, applying := j.changeOf(string(gitDir) + "/rebase-apply")
	return merging || applying
}

// orphans counts the commits that only a ref's old value reaches. One that was amended, rebased or squashed lives on,
// and so do those whose files are still in the checkout.
func (j *lossJudge) orphans(gitDir Name, before, after string) int {
	if records := filepath.Dir(string(gitDir)); filepath.Base(records) == "worktrees" && !utils.Exists(string(gitDir)) {
		gitDir = Name(filepath.Dir(records)) // the repository outlives a removed worktree
	}
	if len(tipsOf(before)) == 0 || !git.IsBare(string(gitDir)) && !utils.Exists(string(gitDir)+"/commondir") {
		return 0
	}
	// A stash is no reason to think that the commits below it are still wanted where they were.
	selection := []string{before, "--not", "--exclude=refs/stash", "--all"}
	orphans := j.listCommits(gitDir, selection...)
	lost := len(orphans)
	if lost > 0 && len(tipsOf(after)) > 0 {
		lost = j.countNotRewritten(gitDir, orphans, before, after)
	}
	const maxCompared = 100 // git must diff each commit to list its files
	if lost > 0 && len(orphans) <= maxCompared && j.checkoutHasWorkOf(gitDir, selection) {
		return 0
	}
	return lost
}

// countNotRewritten counts the orphans that have no successor below the ref's new value.
func (j *lossJudge) countNotRewritten(gitDir Name, orphans []commit, before, after string) (count int) {
	successors := map[string]bool{}
	for _, c := range j.listCommits(gitDir, "--max-count="+strconv.Itoa(len(orphans)+1000), after, "--not", before) {
		if c.tree == orphans[0].tree {
			return 0
		}
		successors[c.authored] = true
	}
	for _, c := range orphans {
		if isFolded := c.isFixup && len(successors) > 0; !isFolded && !successors[c.authored] {
			count++
		}
	}
	return count
}

// commit holds what is left of a commit when git rewrites it.
type commit struct {
	tree     string
	authored string // by whom and when
	isFixup  bool   // a rebase folds it into another
}

func (j *lossJudge) listCommits(gitDir Name, args ...string) (commits []commit) {
	for _, line := range j.ask(string(gitDir), nil, append([]string{"rev-list", "--format=%T%x00%at %ae%x00%s"}, args...)...) {
		if fields := strings.SplitN(line, "\x00", 3); len(fields) == 3 {
			firstWord, _, _ := strings.Cut(fields[2], " ")
			commits = append(commits, commit{fields[0], fields[1], utils.HasField("fixup! squash! amend!", firstWord)})
		}
	}
	return commits
}
