package saved

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

const changedAgain = "has changed again since"

// wish is all that the undone calls have done to one path.
type wish struct {
	Change
	isInterrupted bool // somebody else changed it between two of their changes
	isShared      bool // another conversation's call named it while one of them ran
}

// planner turns the changes of the undone calls into steps.
type planner struct {
	*Plan
	wishes   []*wish
	later    []Change // by anybody else, from the first undone change on
	current  func(Change) Version
	contents contents
	damaged  map[Name]bool // .git folders that git cannot use as they are

	inNewRepos []Step // the files that go with Plan.newRepos, and so have no steps of their own
}

func newPlanner(plan *Plan, lines []line) *planner {
	p := &planner{Plan: plan, current: plan.project.manifest.lookup(), contents: plan.project.contents(), damaged: map[Name]bool{}}
	undone, byKey := map[string]bool{}, map[key]*wish{}
	for _, record := range plan.undo.Records {
		undone[record.ID] = true
	}
	for _, l := range lines {
		isUndone, isMeanwhile := l.Call != nil && undone[l.Call.ID], p.isMeanwhile(l)
		for _, c := range l.Changes {
			switch w := byKey[c.key()]; {
			case isUndone && w == nil:
				w = &wish{Change: c}
				byKey[c.key()], p.wishes = w, append(p.wishes, w)
			case isUndone:
				// After a kill, a scan may have recorded the same change again.
				w.isInterrupted = w.isInterrupted || !w.After.Same(c.Before) && !w.Before.Same(c.Before)
				w.After, w.ThroughLink = c.After, w.ThroughLink && c.ThroughLink
			case len(p.wishes) > 0:
				p.later = append(p.later, c)
				if w != nil && isMeanwhile {
					w.isShared = true
				}
			}
		}
	}
	p.wishes = slices.DeleteFunc(p.wishes, func(w *wish) bool { return w.Before.Same(w.After) })
	for _, w := range p.wishes {
		switch inGitDir := w.RefName(); {
		case w.GitDir == "":
		case inGitDir == "HEAD" && w.Added() && p.wasAdded(byKey[key{path: w.GitDir}]):
			p.newRepos = append(p.newRepos, w.GitDir)
		case w.Removed() && slices.Contains([]string{"HEAD", "refs", "objects"}, inGitDir):
			p.damaged[w.GitDir] = true
		}
	}
	return p
}

func (p *planner) wasAdded(folder *wish) bool {
	return folder != nil && folder.Added() && p.isChosen(folder.Change)
}

// isMeanwhile reports whether a line is about files that another conversation's call named while an undone call ran.
func (p *planner) isMeanwhile(l line) bool {
	return l.Named && slices.ContainsFunc(p.undo.Records, func(r *Record) bool {
		return l.Call.Session != r.Session && l.Call.Tool != UndoTool && (r.Ended.IsZero() || l.Call.Started.Before(r.Ended))
	})
}

func (p *planner) consider(w *wish) {
	now := p.current(w.Change)
	step := Step{Change: Change{Path: w.Path, Part: w.Part, GitDir: w.GitDir, Before: now, After: w.Before, Inode: w.Inode}}
	isFolderMadeAgain := w.Removed() && w.Before.Kind == Folder && now.Kind == Folder
	isAsLeft := now.Same(w.After) && !w.isInterrupted || isFolderMadeAgain
	step.ThroughLink, step.isForced = w.ThroughLink && isAsLeft, !isAsLeft
	switch {
	case now.Same(w.Before):
	case slices.Contains(p.newRepos, w.Path):
		p.Steps = append(p.Steps, step)
	case anyHolds(p.newRepos, string(w.Path)):
		p.inNewRepos = append(p.inNewRepos, step)
	case w.Part == GitIndex && (!isAsLeft || !p.isChosen(w.Change)):
		p.considerIndex(w, step)
	case !p.isChosen(w.Change):
	case w.Part == GitObject || w.Part == GitDetail:
		if p.needsBookkeeping(w, now) {
			p.Steps = append(p.Steps, step)
		}
	case w.Before.Kind == Generated:
		p.Skipped = append(p.Skipped, Obstacle{string(w.Path), "is a generated folder and was not saved; build or install it again"})
	case now.Kind == Generated && (w.Added() || w.Before.Kind == Folder):
		// It holds what a tool made, which is neither saved nor in the way.
	case w.isShared:
		p.Skipped = append(p.Skipped, Obstacle{string(w.Path), "was also changed by another conversation while the call ran"})
	case isAsLeft || p.undo.Force:
		p.Steps = append(p.Steps, step)
	case w.Part == GitRef && strings.HasPrefix(w.RefName(), "refs/remotes/"):
		// A later fetch knows better.
	default:
		p.Conflicts = append(p.Conflicts, Obstacle{string(w.Path), changedAgain})
	}
}

// needsBookkeeping reports whether an object file, a reflog or the like must come back. None is ever removed.
func (p *planner) needsBookkeeping(w *wish, now Version) bool {
	switch {
	case w.Added():
		return false
	case w.Part == GitObject:
		return now.Kind == Absent || w.After.Kind == File
	}
	return p.damaged[w.GitDir] || now.Kind == Absent && strings.HasPrefix(w.RefName(), "logs/")
}

// checkNewRepositories keeps a repository that the calls made from going as a whole, if somebody has worked in it since.
func (p *planner) checkNewRepositories() {
	if len(p.newRepos) == 0 || p.undo.Force {
		return
	}
	var differences []Change // from what the calls have left
	for _, c := range merge(p.later) {
		if c.Part != GitObject && c.Part != GitDetail {
			differences = append(differences, c)
		}
	}
	// Outside the project, later changes may have come about unseen.
	for _, step := range p.inNewRepos {
		isWork := step.Part == GitState || step.Part == GitIndex || isOwnRef(step.Change)
		if isWork && step.isForced {
			differences = append(differences, step.Change)
		}
	}
	for _, gitDir := range p.newRepos {
		if slices.ContainsFunc(differences, func(c Change) bool { return utils.Within(string(c.Path), string(gitDir)) }) && utils.Exists(string(gitDir)) {
			p.Conflicts = append(p.Conflicts, Obstacle{string(gitDir), changedAgain})
		}
	}
}

// addPrunedObjects brings back the objects that git gc has dropped since, if a ref or the index may need them.
func (p *planner) addPrunedObjects() {
	var gitDirs []Name
	planned := map[Name]bool{}
	for _, step := range p.Steps {
		planned[step.Path] = true
		if step.GitDir != "" && step.Part != GitObject && step.Part != GitDetail && !slices.Contains(gitDirs, step.GitDir) {
			gitDirs = append(gitDirs, step.GitDir)
		}
	}
	for _, index := range p.indexes {
		gitDirs = append(gitDirs, index.gitDir)
	}
	for _, c := range p.later {
		isPruned := c.Part == GitObject && c.Before.Kind == File && c.Removed() && !planned[c.Path]
		needsIt := func(gitDir Name) bool { return anyHolds([]Name{c.GitDir}, string(gitDir)) }
		if isPruned && slices.ContainsFunc(gitDirs, needsIt) && p.current(c).Kind == Absent && fileSize(p.contents.linkPath(c.Path)) > 0 {
			planned[c.Path] = true
			p.Steps = append(p.Steps, Step{Change: Change{Path: c.Path, Part: GitObject, GitDir: c.GitDir, After: c.Before}})
		}
	}
}

// checkFolders finds what others have put in the way: a file or a link where a folder must be,
// or their own files in a folder that must give way to a file.
func (p *planner) checkFolders() {
	steps, checked := p.stepsByPath(), map[string]bool{}
	for path, step := range steps {
		if step.Removed() {
			continue
		}
		for folder := filepath.Dir(path); folder != "/" && !checked[folder]; folder = filepath.Dir(folder) {
			checked[folder] = true
			if _, isPlanned := steps[folder]; !isPlanned {
				p.checkIsFolder(folder)
			}
		}
		if step.Before.isFolder() && step.After.Kind != Folder && !p.undo.Force && p.holdsOthers(path, steps) {
			p.Conflicts = append(p.Conflicts, Obstacle{path, "is now a folder with other files in it"})
		}
	}
}

// stepsByPath leaves out refs. A file that is moved back has its step under both paths.
func (p *planner) stepsByPath() map[string]Step {
	steps := map[string]Step{}
	for _, step := range p.Steps {
		if step.Part != GitRef {
			steps[string(step.Path)] = step
		}
		if step.movedFrom != "" {
			steps[string(step.movedFrom)] = step
		}
	}
	return steps
}

// checkIsFolder refuses to write through a link even under force: it would change files that no call has touched.
func (p *planner) checkIsFolder(path string) {
	if info, err := os.Lstat(path); err == nil && !info.IsDir() {
		p.Conflicts = append(p.Conflicts, Obstacle{path, "is no longer a folder; move it away first"})
	}
}

func (p *planner) holdsOthers(folder string, steps map[string]Step) bool {
	entries, _ := os.ReadDir(folder) // removing it fails later if it cannot be listed
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		path := join(folder, entry.Name())
		_, isPlanned := steps[path]
		return !isPlanned || entry.IsDir() && !slices.Contains(p.newRepos, Name(path)) && p.holdsOthers(path, steps)
	})
}
