package saved

import (
	"slices"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/indexfile"
	"github.com/hookrail/hookrail/pkg/utils"
)

// lostStaged returns the files of which the call has dropped a version that only git's index had.
func (j *lossJudge) lostStaged() (lost []LostFile) {
	// A call that stages, commits or switches replaces entries in the ordinary way, and is not worth reading two indexes.
	isIndex := func(c Change) bool { return c.Part == GitIndex }
	isNewObject := func(c Change) bool { return c.Part == GitObject && c.Added() }
	if !slices.ContainsFunc(j.changes, isIndex) || slices.ContainsFunc(j.changes, isNewObject) {
		return nil
	}
	repository := git.At(string(j.call.Root))
	gitDir := utils.Resolve(repository.GitDir)
	index, isChanged := j.changeOf(gitDir + "/index")
	if _, switched := j.changeOf(gitDir + "/HEAD"); !isChanged || switched {
		return nil
	}
	suspects := slices.DeleteFunc(j.unstagedBy(index, repository.Root), func(s *suspect) bool {
		_, isOwn := j.madeByConversation()[s.Path]
		return isOwn || j.disposable.Has(string(s.Path))
	})
	for _, s := range j.withoutCommitted(repository, suspects) {
		lost = append(lost, s.LostFile)
	}
	return lost
}

// unstagedBy returns the entries that have left an index, and whose working file did not carry their work on.
func (j *lossJudge) unstagedBy(index Change, root string) (suspects []*suspect) {
	stillStaged := map[ID]bool{}
	err := readIndex(string(index.Path), func(e *indexfile.Entry) {
		id, _ := e.ID.SHA1()
		stillStaged[id] = true
	})
	if err != nil {
		return nil // the loss of the whole index is told with its repository
	}
	overwritten := map[Name]bool{} // these are judged as working files
	for _, c := range j.changes {
		overwritten[c.Path] = c.Before.Kind == File
	}
	current, empty := j.project.manifest.lookup(), ID(blobHash(0).Sum(nil))
	_ = readIndex(j.contents.copyPath(index.Before.ID), func(e *indexfile.Entry) { // what was not saved cannot be told
		id, isSHA1 := e.ID.SHA1()
		if !isSHA1 || e.Stage != 0 || stillStaged[id] || id == empty {
			return
		}
		c := Change{Path: Name(join(root, string(e.Path))), Before: Version{Kind: File, ID: id, Held: InGit}}
		c.After = current(c)
		isWipedOut := c.Removed() || c.After.Kind == File && (c.After.Size == 0 || stillStaged[c.After.ID])
		if isWipedOut && !overwritten[c.Path] {
			suspects = append(suspects, &suspect{LostFile: LostFile{c, Unstaged}, relative: string(e.Path), rawID: e.ID.String(), beforeID: e.ID.String()})
		}
	})
	return suspects
}
