package saved

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// undoTemp is the name under which an undo writes a file until it is whole.
const undoTemp = ".hookrail-undo"

// restorer writes a plan's steps. It goes on after an error, since each file that comes back is one less lost.
type restorer struct {
	ctx      context.Context
	plan     *Plan
	contents contents
	ready    map[string]bool        // the folders that exist and can be written
	modes    map[string]fs.FileMode // what folders' modes must be at the end
	err      error
}

func (plan *Plan) restore(ctx context.Context) error {
	r := &restorer{ctx: ctx, plan: plan, contents: plan.project.contents(), ready: map[string]bool{}, modes: map[string]fs.FileMode{}}
	var files, stashLists, refs []Step
	for _, step := range plan.Steps {
		switch {
		case step.Part == GitRef:
			refs = append(refs, step)
		case step.Part == GitState && step.RefName() == stashList:
			stashLists = append(stashLists, step) // git adds to it when the ref comes back
		default:
			files = append(files, step)
		}
	}
	r.restoreFiles(files)
	r.relink(files)
	r.restoreRefs(refs)
	clear(r.ready) // git removes the folders of the refs that it deletes
	r.restoreFiles(stashLists)
	for _, index := range plan.indexes {
		r.check(plan.updateIndex(ctx, index))
	}
	folders := slices.Sorted(maps.Keys(r.modes))
	for _, folder := range slices.Backward(folders) {
		if err := os.Chmod(folder, r.modes[folder]); !sys.IsMissing(err) {
			r.check(err)
		}
	}
	return r.err
}

// check keeps the first error, which is most often the cause of the others.
func (r *restorer) check(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *restorer) restoreFiles(steps []Step) {
	for _, step := range steps {
		if step.movedFrom != "" {
			r.prepare(filepath.Dir(string(step.Path)))
			r.check(os.Rename(string(step.movedFrom), string(step.Path)))
		}
	}
	for _, step := range slices.Backward(steps) {
		// A file or a link is replaced in one step, and so needs no removal.
		isInTheWay := step.Removed() || step.Before.isFolder() != step.After.isFolder()
		if !step.Added() && isInTheWay {
			r.remove(step)
		}
	}
	var files []Stored
	var inPlace []bool
	for _, step := range steps {
		path := string(step.Path)
		if !step.Removed() {
			r.prepare(filepath.Dir(path))
		}
		switch {
		case step.After.Kind == Folder:
			r.prepare(path)
			r.modes[path] = step.After.Mode
		case step.After.Kind == Link:
			r.check(sys.Symlink(string(step.After.Target), path))
		case step.After.Kind != File:
		case step.movedFrom != "" || step.Before.SameContent(step.After):
			r.check(os.Chmod(path, step.After.Mode))
		case step.Part != GitObject || os.Link(r.contents.linkPath(step.Path), path) != nil:
			files, inPlace = append(files, Stored{step.Path, step.After}), append(inPlace, step.ThroughLink)
		}
	}
	missing, err := r.contents.each(r.ctx, files, func(at int, content io.Reader) error {
		r.check(writeFile(files[at], content, inPlace[at]))
		return nil
	})
	r.check(err)
	for _, at := range missing {
		r.check(fmt.Errorf("%s: %w", files[at].Path, ErrNotSaved))
	}
}

func (r *restorer) remove(step Step) {
	path := string(step.Path)
	r.prepare(filepath.Dir(path))
	var err error
	switch {
	case !step.Before.isFolder():
		err = os.Remove(path)
	case r.plan.removesAllBelow(step) && r.err == nil: // after an error, a file that had to be moved out may still be there
		err = os.RemoveAll(path) // the plan has checked, and saved, what is left in it
	default:
		_ = sys.RemoveEmptyDir(path) // it stays if somebody has put a file there since
	}
	if !sys.IsFolder(path) {
		delete(r.ready, path)
		delete(r.modes, path)
	}
	if !sys.IsMissing(err) {
		r.check(err)
	}
}

// prepare makes a folder, or lets its owner write in it until the end.
func (r *restorer) prepare(folder string) {
	if r.ready[folder] {
		return
	}
	const ownerAll = 0o700
	info, err := os.Lstat(folder)
	if err != nil {
		r.prepare(filepath.Dir(folder))
		info, err = os.Lstat(folder)
	}
	switch {
	case err != nil:
		r.check(os.Mkdir(folder, 0o777))
		adoptOwner(folder, filepath.Dir(folder))
	case info.Mode()&ownerAll != ownerAll && os.Chmod(folder, info.Mode()|ownerAll) == nil:
		r.modes[folder] = info.Mode() & permissionBits
	}
	r.ready[folder] = true
}

// writeFile replaces a file in one step, once its content has proved to be whole.
// inPlace writes into the file instead, so that its hard links get the content back too.
func writeFile(file Stored, content io.Reader, inPlace bool) (err error) {
	path := string(file.Path)
	// The name is always the same, so that the next undo clears away what a kill has left.
	tempPath := filepath.Dir(path) + "/" + undoTemp
	_ = os.Remove(tempPath)
	temp, err := os.OpenFile(tempPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(tempPath)
		}
	}()
	size := file.Size
	if copied, ok := content.(*os.File); ok {
		size = fileSize(copied.Name()) // an index that was only refreshed has the copy of its earlier version
	}
	digest := blobHash(size)
	_, err = io.Copy(io.MultiWriter(temp, digest), content)
	if err = errors.Join(err, temp.Close()); err != nil {
		return err
	}
	if file.Held != Linked && ID(digest.Sum(nil)) != file.ID {
		return fmt.Errorf("%s: its saved content is damaged", path)
	}
	if strings.HasSuffix(path, "/.git/index") && utils.Exists(path+".lock") {
		return fmt.Errorf("%s.lock exists, so git may be writing the index", path)
	}
	if inPlace && overwrite(path, tempPath) == nil {
		return errors.Join(os.Chmod(path, file.Mode), os.Remove(tempPath))
	}
	adoptOwner(tempPath, path, filepath.Dir(path))
	if err := os.Chmod(tempPath, file.Mode); err != nil {
		return err
	}
	return os.Rename(tempPath, path)
}

// overwrite puts the content of the file source into the file at path.
func overwrite(path, source string) error {
	return visitFile(source, func(content io.Reader) error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	})
}

// adoptOwner gives what root restores the owner of the first of the models that exists, as in a container with a mounted project.
func adoptOwner(path string, models ...string) {
	for _, model := range models {
		if os.Getuid() != 0 {
			return
		}
		if info, err := os.Lstat(model); err == nil {
			owner := sys.StatOf(info)
			_ = os.Lchown(path, owner.UID, owner.GID) // some file systems have no owners
			return
		}
	}
}

// restoreRefs goes through git, which knows packed refs and keeps the reflog.
func (r *restorer) restoreRefs(steps []Step) {
	byGitDir := map[string][]Step{}
	for _, step := range steps {
		byGitDir[string(step.GitDir)] = append(byGitDir[string(step.GitDir)], step)
	}
	for gitDir, steps := range byGitDir {
		if !utils.Exists(gitDir + "/HEAD") {
			continue // this undoes the repair of a repository, which has no refs left to set
		}
		var deletions, updates strings.Builder
		refs := readRefs(gitDir) // they may have come back with the repository's files
		for _, step := range steps {
			switch name, value := step.RefName(), string(step.After.Target); {
			case refs[name] == value:
			case step.Removed():
				deletions.WriteString("delete " + name + "\x00\x00")
			case len(tipsOf(value)) == 1:
				updates.WriteString("update " + name + "\x00" + value + "\x00\x00")
			default:
				r.prepare(filepath.Dir(string(step.Path)))
				r.check(os.WriteFile(string(step.Path), []byte(value+"\n"), 0o644)) //nolint:gosec // a symbolic ref, with git's own mode
			}
		}
		// git cannot delete a/b and make a in one transaction.
		for _, input := range [...]string{deletions.String(), updates.String()} {
			if input != "" {
				r.check(git.Write(r.ctx, r.plan.project.store.env, gitDir, strings.NewReader(input), "update-ref", "-m", "hookctl undo", "--no-deref", "-z", "--stdin"))
			}
		}
	}
}
