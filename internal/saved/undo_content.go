package saved

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/pkg/utils"
)

// checkContent drops the steps whose content is gone, unless the file was only moved and can be moved back.
func (p *planner) checkContent(ctx context.Context) error {
	var files []Stored
	var stepOf []int
	for at, step := range p.Steps {
		if step.After.Kind == File && !step.Before.SameContent(step.After) {
			files, stepOf = append(files, Stored{step.Path, step.After}), append(stepOf, at)
		}
	}
	missing, err := p.contents.each(ctx, files, nil)
	if len(missing) == 0 {
		return err
	}
	dropped, removals := map[Name]bool{}, map[int64][]Step{} // by size
	for _, step := range slices.Concat(p.Steps, p.inNewRepos) {
		if step.Removed() && step.Before.Kind == File {
			removals[step.Before.Size] = append(removals[step.Before.Size], step)
		}
	}
	for _, at := range missing {
		step := &p.Steps[stepOf[at]]
		sameSize := removals[step.After.Size]
		moved := slices.IndexFunc(sameSize, func(s Step) bool { return s.Before.SameContent(step.After) })
		if moved >= 0 && step.Added() {
			step.movedFrom, sameSize[moved] = sameSize[moved].Path, sameSize[0]
			removals[step.After.Size] = sameSize[1:]
			dropped[step.movedFrom] = true
			continue
		}
		dropped[step.Path] = true
		p.Missing = append(p.Missing, Obstacle{string(step.Path), "was not saved, or has been dropped from the store"})
	}
	p.Steps = slices.DeleteFunc(p.Steps, func(step Step) bool { return dropped[step.Path] && step.Part != GitRef })
	return nil
}

// spareUnsaved drops the steps that would destroy content which the store cannot give back.
// Force overrules that only for a single file that the undone call itself has written.
func (p *planner) spareUnsaved() {
	movedOut := map[string]bool{}
	for _, step := range p.Steps {
		movedOut[string(step.movedFrom)] = true
	}
	p.Steps = slices.DeleteFunc(p.Steps, func(step Step) bool {
		replacesWork := step.Part == Work && step.Before.Kind == File && !step.Before.SameContent(step.After)
		why := ""
		switch {
		case p.removesAllBelow(step) && p.holdsUnsaved(string(step.Path), movedOut):
			why = "holds files that cannot be saved; move it away first"
		case !replacesWork:
		case step.isForced && (step.Before.isUnsaved() || p.project.unrecorded != nil):
			why = "has newer content that cannot be saved; move it away first"
		case step.Before.isUnsaved() && !p.undo.Force:
			why = "cannot be saved as it is now; --force replaces it all the same"
		}
		if why != "" {
			p.Missing = append(p.Missing, Obstacle{string(step.Path), why})
		}
		return why != ""
	})
}

// holdsUnsaved reports whether a file that is not saved, and not among the exceptions, lies below a folder.
func (p *planner) holdsUnsaved(folder string, except map[string]bool) bool {
	isForgottenHere := func(path Name) bool { return filepath.Dir(string(path)) == folder && utils.Exists(string(path)) }
	return slices.ContainsFunc(p.project.state.Forgotten, isForgottenHere) ||
		slices.ContainsFunc(p.project.manifest.get(folder, nil).entries, func(e entry) bool {
			path := join(folder, e.name)
			return e.isUnsaved() && !except[path] || e.Kind == Folder && p.holdsUnsaved(path, except)
		})
}

// spareFullFolders drops the removal of the folders in which something stays, and names the outermost.
func (p *planner) spareFullFolders() {
	steps, stays := p.stepsByPath(), map[string]bool{}
	p.Steps = slices.DeleteFunc(p.Steps, func(step Step) bool {
		path := string(step.Path)
		removesFolder := step.Part == Work && step.Before.Kind == Folder && step.Removed()
		if !removesFolder || p.removesAllBelow(step) || !p.holdsOthers(path, steps) {
			return false
		}
		if stays[path] = true; !stays[filepath.Dir(path)] {
			p.Skipped = append(p.Skipped, Obstacle{path, "holds other files"})
		}
		return true
	})
}
