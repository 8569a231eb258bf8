package saved

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

const forgottenCommand = "(forgotten)"

// Forgotten says what [Store.Forget] has done.
type Forgotten struct {
	Versions  int  // that the store held
	IsLeftOut bool // from now on; a path that no project knows is not
	InHistory bool // git still has the path, or one of those versions
}

// Forget removes every version of a real path, or of all below it, from every project's store. It is not saved again.
func (s *Store) Forget(ctx context.Context, path string) (result Forgotten, err error) {
	stores, _, err := s.around("")
	var versions []Stored
	for _, k := range stores {
		p, openErr := s.open(ctx, k.dir)
		if openErr != nil {
			err = errors.Join(err, openErr)
			continue
		}
		versions = append(versions, p.forget(ctx, path)...)
		result.IsLeftOut = result.IsLeftOut || anyHolds(p.state.Forgotten, path)
		err = errors.Join(err, p.failure)
		p.Close()
	}
	ids := map[ID]bool{}
	for _, version := range versions {
		ids[version.ID] = true
	}
	result.Versions, result.InHistory = len(ids), s.isInGit(ctx, path, versions)
	return result, err
}

func (p *Project) forget(ctx context.Context, path string) (versions []Stored) {
	isForgotten := func(name Name) bool { return utils.Within(string(name), path) }
	note := func(name Name, v Version) {
		if v.Kind == File && v.ID != (ID{}) && v.Size > 0 {
			versions = append(versions, Stored{name, v})
		}
	}
	lines, err := readJournal(p.dir, "")
	p.fail(err)
	writers := map[string]bool{} // their commands may quote the content
	for i := range lines {
		lines[i].Lost = slices.DeleteFunc(lines[i].Lost, isForgotten)
		lines[i].Changes = slices.DeleteFunc(lines[i].Changes, func(c Change) bool {
			if isForgotten(c.Path) {
				note(c.Path, c.Before)
				note(c.Path, c.After)
				if lines[i].Named && c.After.Size > 0 {
					writers[lines[i].Call.ID] = true
				}
			}
			return isForgotten(c.Path)
		})
	}
	for _, l := range lines {
		if l.Call != nil && writers[l.Call.ID] {
			l.Call.Command = forgottenCommand
		}
	}
	for _, r := range p.state.Running {
		if writers[r.ID] {
			r.Command = forgottenCommand
		}
	}
	p.manifest.eachFile(func(folder string, e *entry) bool {
		if name := Name(join(folder, e.name)); isForgotten(name) {
			note(name, e.Version)
		}
		return false
	})
	if len(versions) == 0 && !anyHolds(p.state.Roots, path) {
		return nil
	}
	if !anyHolds(p.state.Forgotten, path) {
		p.state.Forgotten = append(p.state.Forgotten, Name(path))
	}
	p.rewriteState()
	p.unlist(path)
	if err == nil {
		p.fail(p.rewriteJournal(lines))
	}

	// The same content may also be there under an earlier name, or as an object that git itself has dropped.
	stored := map[string]bool{}
	for _, version := range versions {
		stored[relativeCopyPath(version.ID)] = true
		if link := linksFolder + "/" + version.ID.String(); p.isRetired(link) {
			stored[link] = true
		}
	}
	wasInGit := slices.Contains(p.state.WasInGit, Name(path))
	switch isInGit := p.store.isInGit(ctx, path, versions); {
	case isInGit && !wasInGit:
		p.state.WasInGit = append(p.state.WasInGit, Name(path)) // the next time, no version is left to look for
	case !isInGit && (wasInGit || p.linksAny(ctx, versions)):
		maps.Copy(stored, p.retiredLinksAround(path, lines))
	}
	p.drop(stored)
	p.takeStock(false, true)
	p.writeState()
	return versions
}

// unlist takes a path and all below it out of the manifest.
func (p *Project) unlist(path string) {
	for folder := range p.manifest.encoded {
		if utils.Within(strings.TrimSuffix(folder, refsKey("")), path) {
			p.manifest.drop(folder)
		}
	}
	folder := filepath.Dir(path)
	l := p.manifest.get(folder, nil)
	if at, found := l.find(filepath.Base(path)); found {
		l.entries, l.stamp = slices.Delete(l.entries, at, at+1), stamp{}
		p.manifest.put(folder, &l)
	}
}

// linksAny reports whether the object files that the store links hold one of the versions.
func (p *Project) linksAny(ctx context.Context, versions []Stored) bool {
	repository, err := os.MkdirTemp("", "hookrail-objects-")
	if err != nil {
		return true
	}
	defer os.RemoveAll(repository)
	return p.contents().assemble(repository+"/.git", versions, false) != nil || p.store.hasAnyObject(ctx, repository, versions)
}

func (s *Store) hasAnyObject(ctx context.Context, dir string, versions []Stored) bool {
	var input, output strings.Builder
	for _, version := range versions {
		input.WriteString(version.ID.String() + "\n")
	}
	err := git.Pipe(ctx, s.env, dir, strings.NewReader(input.String()), &output, "cat-file", "--batch-check")
	return err == nil && strings.Contains(output.String(), " blob ")
}

// isRetired reports whether no repository has a linked object file any more. A copy on another file system
// counts as retired too, and is made again by the next scan.
func (p *Project) isRetired(link string) bool {
	info, err := os.Lstat(p.path(link))
	return err == nil && sys.StatOf(info).Links == 1
}

// retiredLinksAround names the retired object files of the repositories in which a path lies or lay.
// Those of other repositories may be the last copy of their history.
func (p *Project) retiredLinksAround(path string, lines []line) map[string]bool {
	names, liveGitDir := map[string]bool{}, ""
	if repository, found := git.Find(path); found {
		liveGitDir = utils.Resolve(repository.CommonDir)
	}
	note := func(object Name, v Version) {
		if v.Held != Linked {
			return
		}
		gitDir := strings.TrimSuffix(string(object[:max(0, strings.LastIndex(string(object), "/objects/"))]), "/lfs")
		checkout, isInCheckout := strings.CutSuffix(gitDir, "/.git")
		isAround := gitDir == liveGitDir || isInCheckout && utils.Within(path, checkout)
		if link := relativeLinkPath(object); isAround && p.isRetired(link) {
			names[link] = true
		}
	}
	for _, l := range lines {
		for _, c := range l.Changes {
			note(c.Path, c.Before)
			note(c.Path, c.After)
		}
	}
	p.manifest.eachFile(func(folder string, e *entry) bool {
		note(Name(join(folder, e.name)), e.Version)
		return false
	})
	return names
}

func (s *Store) isInGit(ctx context.Context, path string, versions []Stored) bool {
	repository, found := git.Find(path)
	if !found {
		return false
	}
	var commit strings.Builder
	pathspec := ":(literal)" + utils.Relative(path, repository.Root)
	err := git.Pipe(ctx, s.env, repository.Root, nil, &commit, "rev-list", "--all", "--reflog", "--max-count=1", "--", pathspec)
	return err == nil && commit.Len() > 0 || s.hasAnyObject(ctx, repository.Root, versions)
}

// Remember lets a forgotten path be saved again, and reports whether it was forgotten.
func (s *Store) Remember(ctx context.Context, path string) (wasForgotten bool, err error) {
	stores, _, err := s.around("")
	for _, k := range stores {
		if !slices.Contains(k.state.Forgotten, Name(path)) {
			continue
		}
		p, openErr := s.open(ctx, k.dir)
		if openErr != nil {
			return wasForgotten, openErr
		}
		isPath := func(name Name) bool { return string(name) == path }
		p.state.Forgotten, p.state.WasInGit = slices.DeleteFunc(p.state.Forgotten, isPath), slices.DeleteFunc(p.state.WasInGit, isPath)
		// Its folder must be listed again, and the path then counts as seen for the first time.
		l := p.manifest.get(filepath.Dir(path), nil)
		l.stamp, l.complete = stamp{}, false
		p.manifest.put(filepath.Dir(path), &l)
		p.fail(p.manifest.commit())
		p.writeState()
		wasForgotten, err = true, errors.Join(err, p.failure)
		p.Close()
	}
	return wasForgotten, err
}
