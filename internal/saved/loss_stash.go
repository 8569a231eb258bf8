package saved

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// stashList is the file in which git lists the stashes, below a .git folder.
const stashList = "logs/refs/stash"

// stashesOnlyIn returns the stashes that one version of their list has and another lacks.
func (j *lossJudge) stashesOnlyIn(list, other Version) (stashes []string) {
	others := j.textOf(other)
	for line := range strings.Lines(j.textOf(list)) {
		if fields := strings.Fields(line); len(fields) > 1 && !strings.Contains(others, " "+fields[1]+" ") {
			stashes = append(stashes, tipsOf(fields[1])...)
		}
	}
	return stashes
}

// droppedStashes counts the stashes that have left the list without being applied.
func (j *lossJudge) droppedStashes(list Change) int {
	const enough = 20 // each costs git processes
	gone := j.stashesOnlyIn(list.Before, list.After)
	if len(gone) > enough {
		return len(gone)
	}
	return len(slices.DeleteFunc(gone, func(stash string) bool {
		files := j.filesOf(list.GitDir, stash)
		return j.wroteOneOf(files) || j.checkoutHasAll(files)
	}))
}

// filesOf returns the blob that a stash has for each path that it changes or adds.
func (j *lossJudge) filesOf(gitDir Name, stash string) map[string]string {
	files := map[string]string{}
	for _, commit := range [...]string{stash, stash + "^3"} { // the third parent holds the untracked files
		maps.Copy(files, j.writtenBy(gitDir, "-1", "-m", "--first-parent", commit))
	}
	return files
}

// wroteOneOf reports whether the call has changed one of a stash's files, as git stash pop does.
func (j *lossJudge) wroteOneOf(files map[string]string) bool {
	names := map[string]bool{}
	for path := range files {
		names[filepath.Base(path)] = true // it may have been applied in any worktree
	}
	return slices.ContainsFunc(j.changes, func(c Change) bool { return c.Part == Work && names[filepath.Base(string(c.Path))] })
}
