package saved

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/indexfile"
	"github.com/hookrail/hookrail/pkg/utils"
)

// withoutThoseInGit drops the suspects whose earlier content git has, and those that turn out not to be reverts.
func (j *lossJudge) withoutThoseInGit(suspects []LostFile) (lost []LostFile) {
	// The objects of a worktree or a submodule outlive its checkout.
	var goneCheckouts []Change // their .git files, the innermost first
	for _, c := range j.changes {
		if c.Removed() && c.Before.Kind == File && filepath.Base(string(c.Path)) == ".git" {
			goneCheckouts = append(goneCheckouts, c)
		}
	}
	slices.SortFunc(goneCheckouts, func(a, b Change) int { return len(b.Path) - len(a.Path) })
	roots, byRoot := map[string]string{}, map[string][]LostFile{}
	ofGoneCheckouts := map[Change][]LostFile{}
	for _, file := range suspects {
		folder := filepath.Dir(string(file.Path))
		if at := slices.IndexFunc(goneCheckouts, func(link Change) bool { return utils.Within(folder, filepath.Dir(string(link.Path))) }); at >= 0 {
			ofGoneCheckouts[goneCheckouts[at]] = append(ofGoneCheckouts[goneCheckouts[at]], file)
			continue
		}
		if _, found := roots[folder]; !found {
			roots[folder] = utils.RepoRoot(folder)
		}
		byRoot[roots[folder]] = append(byRoot[roots[folder]], file)
	}
	for root, files := range byRoot {
		if root == "" {
			lost = append(lost, slices.DeleteFunc(files, func(file LostFile) bool { return file.How == Reverted })...)
		} else {
			lost = append(lost, j.notInRepository(git.At(root), files)...)
		}
	}
	for link, files := range ofGoneCheckouts {
		lost = append(lost, j.notAmongObjects(link, files)...)
	}
	slices.SortFunc(lost, func(a, b LostFile) int { return strings.Compare(string(a.Path), string(b.Path)) })
	return lost
}

// notAmongObjects returns the files of a removed checkout that git no longer has. link is the checkout's .git file.
func (j *lossJudge) notAmongObjects(link Change, files []LostFile) (lost []LostFile) {
	project, staged := git.At(string(j.project.state.Name)), map[string]bool{}
	// git does not run in a submodule's records once their checkout is gone, but their index is still there.
	gitDir := utils.Abs(filepath.Dir(string(link.Path)), strings.TrimPrefix(j.textOf(link.Before), "gitdir: "))
	eachTracked(gitDir+"/index", func(e *indexfile.Entry) { staged[e.ID.String()] = true })
	var ids []string
	name := j.namerOf(project)
	for _, file := range files {
		ids = append(ids, name(file.Before))
	}
	for i, found := range j.resolve(project.Root, ids) {
		isInGit := found != "" || staged[ids[i]] || files[i].Before.Held == InGit
		if !isInGit && files[i].Path != link.Path {
			lost = append(lost, files[i])
		}
	}
	return lost
}

// namerOf returns a function that gives the id which a repository has for a version's content.
func (j *lossJudge) namerOf(repository git.Repository) func(Version) string {
	config, _ := repository.Config() // git itself cannot use one that is unreadable
	format, _ := config.Get("extensions.objectformat")
	return func(v Version) string {
		if format.Value != "sha256" {
			return v.ID.String()
		}
		digest := sha256.New()
		fmt.Fprintf(digest, "blob %d\x00", v.Size)
		// Content that is not saved gets an id which git does not have.
		_ = visitFile(j.contents.copyPath(v.ID), func(content io.Reader) error {
			_, err := io.Copy(digest, content)
			return err
		})
		return hex.EncodeToString(digest.Sum(nil))
	}
}

// resolve returns the object id of each of git's names for one, or "".
func (j *lossJudge) resolve(dir string, names []string) []string {
	ids := make([]string, len(names))
	if len(names) == 0 {
		return ids
	}
	for i, line := range j.ask(dir, names, "cat-file", "--batch-check=%(objectname)", "--buffer") {
		if i < len(ids) && !strings.Contains(line, " ") {
			ids[i] = line
		}
	}
	return ids
}

// ask runs git with lines as its input. Where git fails there is no output, and so the loss is assumed.
func (j *lossJudge) ask(dir string, lines []string, args ...string) []string {
	var output strings.Builder
	input := strings.NewReader(strings.Join(lines, "\n") + "\n")
	if git.Pipe(j.ctx, j.project.store.env, dir, input, &output, args...) != nil || output.Len() == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output.String(), "\n"), "\n")
}

// suspect is a file with what git's index says about it.
type suspect struct {
	LostFile
	relative          string
	rawID             string // of the earlier content, byte for byte
	beforeID, afterID string // as git would name the content, after any filter or conversion of line ends
	staged            string
}

func (j *lossJudge) notInRepository(repository git.Repository, files []LostFile) (lost []LostFile) {
	suspects := j.consultIndex(repository, files)
	written := map[string]int64{} // the times of the objects that this call has made
	for _, c := range j.changes {
		if c.Part == GitObject && c.Added() {
			written[linkName(string(c.Path))] = c.After.Modified
		}
	}
	older := j.olderVersions(repository, suspects)
	suspects = slices.DeleteFunc(suspects, func(s *suspect) bool {
		// git add writes the object after the file, and git checkout the file after the object.
		isRevert := (s.afterID == s.staged || older[s.afterID]) && written[s.afterID] < s.After.Modified
		return s.beforeID == s.staged || s.How == Reverted && !isRevert
	})

	if len(suspects) == 0 {
		return nil
	}

	// Most files are settled by the first commit, which spares git a look-up in each of the others.
	commits := j.commitsAround(repository)
	for _, round := range [...][]string{commits[:1], commits[1:]} {
		var names []string
		for _, s := range suspects {
			for _, commit := range round {
				names = append(names, commit+":"+strings.ReplaceAll(s.relative, "\n", "?"))
			}
		}
		ids := j.resolve(repository.Root, names)
		suspects = slices.DeleteFunc(suspects, func(s *suspect) bool {
			own := ids[:len(round)]
			ids = ids[len(round):]
			return slices.Contains(own, s.beforeID) || slices.Contains(own, s.rawID)
		})
	}
	for _, s := range suspects {
		lost = append(lost, s.LostFile)
	}
	return lost
}

// olderVersions returns the new contents that git has though they are not staged, as after git restore --source.
// Only a call that runs git is worth the process.
func (j *lossJudge) olderVersions(repository git.Repository, suspects []*suspect) map[string]bool {
	var ids []string
	for _, s := range suspects {
		isEdited := s.How == Reverted && s.afterID != s.staged && s.beforeID != s.staged
		if j.call.RunsGit && isEdited && s.staged != "" {
			ids = append(ids, s.afterID)
		}
	}
	older := map[string]bool{}
	for _, id := range j.resolve(repository.Root, ids) {
		older[id] = id != ""
	}
	return older
}

// consultIndex looks the files up in the index as it is, and as it was before the call.
func (j *lossJudge) consultIndex(repository git.Repository, files []LostFile) (suspects []*suspect) {
	byPath, name := map[string]*suspect{}, j.namerOf(repository)
	for _, file := range files {
		s := &suspect{LostFile: file, relative: utils.Relative(string(file.Path), repository.Root), rawID: name(file.Before), afterID: name(file.After)}
		s.beforeID = s.rawID
		byPath[s.relative], suspects = s, append(suspects, s)
	}
	paths := slices.Sorted(maps.Keys(byPath))
	read := func(index string, isCurrent bool) error {
		return findInIndex(index, paths, func(e *indexfile.Entry) {
			s := byPath[string(e.Path)]
			if e.Stage != 0 {
				return
			}
			describes := func(v Version) bool { return e.Size == uint32(v.Size) && e.Modified == v.Modified } //nolint:gosec // git cuts the size too
			if describes(s.Before) && s.Before.Held != InGit {
				s.beforeID = e.ID.String()
			}
			if isCurrent && describes(s.After) {
				s.afterID = e.ID.String()
			}
			if isCurrent {
				s.staged = e.ID.String()
			}
		})
	}
	gitDir := utils.Resolve(repository.GitDir)
	if c, changed := j.changeOf(gitDir + "/index"); changed {
		_ = read(j.contents.copyPath(c.Before.ID), false) // the commits are still asked
	}
	if errors.Is(read(gitDir+"/index", true), indexfile.ErrUnsupported) {
		// git reads a split index for us.
		var names []string
		for _, s := range suspects {
			names = append(names, ":0:"+strings.ReplaceAll(s.relative, "\n", "?"))
		}
		for i, id := range j.resolve(repository.Root, names) {
			suspects[i].staged = id
		}
	}
	return suspects
}

func (j *lossJudge) changeOf(path string) (Change, bool) {
	at := slices.IndexFunc(j.changes, func(c Change) bool { return string(c.Path) == path && c.Part != GitRef })
	if at < 0 {
		return Change{}, false
	}
	return j.changes[at], true
}

// textOf returns the content of a small file in .git, such as HEAD.
func (j *lossJudge) textOf(v Version) string {
	content, _ := j.contents.readCopy(v) // what is not saved names no commit
	return strings.TrimSpace(string(content))
}

// commitsAround names the commits that may hold a file's earlier content, the likeliest first.
func (j *lossJudge) commitsAround(repository git.Repository) []string {
	const enough = 12
	commits := []string{"HEAD", "refs/stash", "refs/stash^3"}
	// What a merge wrote, with its conflict markers, is nobody's work. git keeps it as a tree of this name.
	if merged, changed := j.changeOf(utils.Resolve(repository.GitDir) + "/AUTO_MERGE"); changed {
		commits = append(commits, tipsOf(j.textOf(merged.Before))...)
	} else if utils.Exists(repository.GitDir + "/AUTO_MERGE") {
		commits = append(commits, "AUTO_MERGE")
	}
	commonDir := Name(utils.Resolve(repository.CommonDir))
	for _, c := range j.changes {
		if c.Part == GitRef && c.GitDir == commonDir && isOwnRef(c) && len(commits) < enough {
			commits = append(commits, tipsOf(string(c.Before.Target), string(c.After.Target))...)
		}
	}
	if head, moved := j.changeOf(utils.Resolve(repository.GitDir) + "/HEAD"); moved {
		commits = slices.Insert(commits, 0, strings.TrimPrefix(j.textOf(head.Before), "ref: "))
	}
	return commits
}

// isOwnRef leaves out the refs that only mirror a remote, and those that tools keep for themselves.
func isOwnRef(c Change) bool {
	name := c.RefName()
	return strings.HasPrefix(name, "refs/heads/") || strings.HasPrefix(name, "refs/tags/")
}

// tipsOf keeps the values of refs that are object ids, and so nothing that git could take for an option.
func tipsOf(values ...string) []string {
	return slices.DeleteFunc(values, func(value string) bool { return len(value) < 40 || strings.Trim(value, "0123456789abcdef") != "" })
}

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
		case inGitDir == "logs/refs/stash":
			ref = LostRef{Name: "refs/stash", Commits: j.droppedStashes(c)}
		}
		if ref.Commits > 0 {
			lost = append(lost, ref)
		}
	}
	return lost
}

// isNewCommit reports whether git's log of a branch says that it has only gained one commit, which spares each commit a git process.
func (j *lossJudge) isNewCommit(branch Change) bool {
	reflog, _ := j.changeOf(string(branch.GitDir) + "/logs/" + branch.RefName())
	text := j.textOf(reflog.After)
	step, message, _ := strings.Cut(text[strings.LastIndexByte(text, '\n')+1:], "\t")
	return strings.HasPrefix(step, string(branch.Before.Target+" "+branch.After.Target+" ")) && strings.HasPrefix(message, "commit: ")
}

func (j *lossJudge) endsRebase(gitDir Name) bool {
	_, merging := j.changeOf(string(gitDir) + "/rebase-merge")
	_, applying := j.changeOf(string(gitDir) + "/rebase-apply")
	return merging || applying
}

// orphans counts the commits that only a ref's old value reaches. One that was amended, rebased or squashed lives on.
func (j *lossJudge) orphans(gitDir Name, before, after string) int {
	if records := filepath.Dir(string(gitDir)); filepath.Base(records) == "worktrees" && !utils.Exists(string(gitDir)) {
		gitDir = Name(filepath.Dir(records)) // the repository outlives a removed worktree
	}
	if len(tipsOf(before)) == 0 || !git.IsBare(string(gitDir)) && !utils.Exists(string(gitDir)+"/commondir") {
		return 0
	}
	list := func(args ...string) (commits [][]string) {
		for _, line := range j.ask(string(gitDir), nil, append([]string{"rev-list", "--format=%T %at %ae"}, args...)...) {
			if !strings.HasPrefix(line, "commit ") {
				commits = append(commits, strings.SplitN(line, " ", 2))
			}
		}
		return commits
	}
	// A stash is no reason to think that the commits below it are still wanted where they were.
	orphans := list(before, "--not", "--exclude=refs/stash", "--all")
	if len(orphans) == 0 || len(tipsOf(after)) == 0 {
		return len(orphans)
	}
	successors := map[string]bool{}
	for _, commit := range list("--max-count="+strconv.Itoa(len(orphans)+1000), after, "--not", before) {
		if commit[0] == orphans[0][0] {
			return 0 // the same tree
		}
		successors[commit[len(commit)-1]] = true
	}
	return len(slices.DeleteFunc(orphans, func(commit []string) bool { return successors[commit[len(commit)-1]] }))
}

// droppedStashes counts the stashes that have left the list without being applied.
func (j *lossJudge) droppedStashes(list Change) (dropped int) {
	after := j.textOf(list.After)
	var gone []string
	for line := range strings.Lines(j.textOf(list.Before)) {
		if fields := strings.Fields(line); len(fields) > 1 && !strings.Contains(after, " "+fields[1]+" ") {
			gone = append(gone, tipsOf(fields[1])...)
		}
	}
	// git stash pop drops a stash too, but writes its files.
	const enough = 20 // each costs a git process
	if len(gone) > enough || !slices.ContainsFunc(j.changes, func(c Change) bool { return c.Part == Work }) {
		return len(gone)
	}
	return len(slices.DeleteFunc(gone, func(stash string) bool { return j.wroteFileOf(list.GitDir, stash) }))
}

// wroteFileOf reports whether the call has changed one of the files that a stash changes or adds.
func (j *lossJudge) wroteFileOf(gitDir Name, stash string) bool {
	edited := j.ask(string(gitDir), nil, "log", "-1", "-m", "--first-parent", "--format=", "--name-only", "-z", stash)
	untracked := j.ask(string(gitDir), nil, "ls-tree", "-r", "--name-only", "-z", stash+"^3")
	names := map[string]bool{}
	for name := range strings.SplitSeq(strings.Join(edited, "\n")+strings.Join(untracked, "\n"), "\x00") {
		names[filepath.Base(name)] = true // it may have been applied in any worktree
	}
	return slices.ContainsFunc(j.changes, func(c Change) bool { return c.Part == Work && names[filepath.Base(string(c.Path))] })
}
