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
	for _, s := range j.withoutCommitted(repository, suspects) {
		lost = append(lost, s.LostFile)
	}
	return lost
}

// objectName is git's name for a path in a commit or the index, on one line.
func objectName(commit, path string) string {
	return commit + ":" + strings.ReplaceAll(path, "\n", "?")
}

// withoutCommitted drops the suspects whose earlier content is in a commit or a stash.
func (j *lossJudge) withoutCommitted(repository git.Repository, suspects []*suspect) []*suspect {
	if len(suspects) == 0 {
		return nil
	}
	// Most files are settled by the first commit, which spares git a look-up in each of the others.
	commits := j.commitsAround(repository)
	for _, round := range [...][]string{commits[:1], commits[1:]} {
		var names []string
		for _, s := range suspects {
			for _, commit := range round {
				names = append(names, objectName(commit, s.relative))
			}
		}
		ids := j.resolve(repository.Root, names)
		suspects = slices.DeleteFunc(suspects, func(s *suspect) bool {
			own := ids[:len(round)]
			ids = ids[len(round):]
			return slices.Contains(own, s.beforeID) || slices.Contains(own, s.rawID)
		})
	}
	if len(suspects) == 0 {
		return nil
	}
	gained := j.objectsGained(repository)
	return slices.DeleteFunc(suspects, func(s *suspect) bool { return gained[s.beforeID] || gained[s.rawID] })
}

// objectsGained returns the objects of the commits and stashes that the call has added.
// One that makes several may leave a file's content in any of them.
func (j *lossJudge) objectsGained(repository git.Repository) map[string]bool {
	commonDir := Name(utils.Resolve(repository.CommonDir))
	var tips, formerTips []string
	for _, c := range j.changes {
		switch {
		case c.GitDir != commonDir:
		case c.Part == GitRef && isOwnRef(c):
			tips = append(tips, tipsOf(string(c.After.Target))...)
			formerTips = append(formerTips, tipsOf(string(c.Before.Target))...)
		case c.RefName() == stashList:
			tips = append(tips, j.stashesOnlyIn(c.After, c.Before)...)
		}
	}
	if len(tips) == 0 {
		return nil
	}
	for _, tip := range formerTips {
		tips = append(tips, "^"+tip)
	}
	gained := map[string]bool{}
	for _, id := range j.ask(repository.Root, tips, "rev-list", "--objects", "--no-object-names", "--max-count=30", "--stdin") {
		gained[id] = true
	}
	return gained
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
			names = append(names, objectName(":0", s.relative))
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
