package saved

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/sys"
)

// ErrNotSaved is the error for content that the store never had, or has dropped.
var ErrNotSaved = errors.New("its content is not saved")

// Stored is one version of a file.
type Stored struct {
	Path Name
	Version
}

// contents reads versions out of a project's store.
type contents struct {
	store *Store
	dir   string
}

func (p *Project) contents() contents { return contents{p.store, p.dir} }

func (c contents) copyPath(id ID) string { return c.dir + "/" + relativeCopyPath(id) }

func (c contents) linkPath(path Name) string { return c.dir + "/" + relativeLinkPath(path) }

// readCopy returns the content of a small file that is held as a copy, as all in a .git folder are.
func (c contents) readCopy(v Version) ([]byte, error) {
	if v.Kind != File || v.Size == 0 {
		return nil, nil
	}
	return os.ReadFile(c.copyPath(v.ID))
}

// each calls visit once for every file that is held, in no order, and returns the others.
// With a nil visit it only finds out which those are.
func (c contents) each(ctx context.Context, files []Stored, visit func(at int, content io.Reader) error) (missing []int, err error) {
	var inGit []int
	for at, file := range files {
		path := c.copyPath(file.ID)
		if file.Held == Linked {
			path = c.linkPath(file.Path)
		}
		switch {
		case file.Size == 0 && visit != nil:
			err = visit(at, bytes.NewReader(nil))
		case file.Size == 0:
		case fileSize(path) == 0 && file.ID != ID{} && file.Held != Linked:
			inGit = append(inGit, at) // a copy that was dropped may have been committed since
		case fileSize(path) == 0:
			missing = append(missing, at)
		case visit != nil:
			err = visitFile(path, func(content io.Reader) error { return visit(at, content) })
		}
		if err != nil {
			return nil, err
		}
	}
	if len(inGit) == 0 {
		return missing, nil
	}
	notInGit, err := c.eachInGit(ctx, files, inGit, visit)
	return append(missing, notInGit...), err
}

func visitFile(path string, visit func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return visit(file)
}

// eachInGit reads blobs with one git process, from a repository that it makes for the purpose.
func (c contents) eachInGit(ctx context.Context, files []Stored, wanted []int, visit func(int, io.Reader) error) (missing []int, err error) {
	repository, err := os.MkdirTemp("", "hookrail-objects-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(repository)
	var chosen []Stored
	var input strings.Builder
	for _, at := range wanted {
		chosen = append(chosen, files[at])
		input.WriteString(files[at].ID.String() + "\n")
	}
	if err := c.assemble(repository+"/.git", chosen, true); err != nil {
		return nil, err
	}
	mode := "--batch"
	if visit == nil {
		mode = "--batch-check"
	}
	output, pipe := io.Pipe()
	defer output.Close()
	go func() {
		pipe.CloseWithError(git.Pipe(ctx, c.store.env, repository, strings.NewReader(input.String()), pipe, "cat-file", mode, "--buffer"))
	}()
	reader := bufio.NewReaderSize(output, 64<<10)
	for _, at := range wanted {
		header, err := reader.ReadString('\n')
		if err != nil {
			return nil, fmt.Errorf("reading git's objects: %w", err)
		}
		fields := strings.Fields(header) // "ID blob SIZE" or "ID missing"
		if len(fields) != 3 {
			missing = append(missing, at)
		} else if visit != nil {
			size, _ := strconv.ParseInt(fields[2], 10, 64)
			content := io.LimitReader(reader, size)
			if err := visit(at, content); err != nil {
				return nil, err
			}
			_, _ = io.Copy(io.Discard, content) // a failure shows in the next header
			_, _ = reader.Discard(len("\n"))
		}
	}
	return missing, nil
}

// assemble makes a .git folder out of the store's links, in which git finds the files' objects.
// withLive adds those of the repositories in which the files lie now.
func (c contents) assemble(gitDir string, files []Stored, withLive bool) error {
	links := c.dir + "/" + linksFolder + "/"
	err := errors.Join(os.MkdirAll(gitDir+"/objects/pack", 0o700), os.Mkdir(gitDir+"/objects/info", 0o700), os.Mkdir(gitDir+"/refs", 0o700),
		os.WriteFile(gitDir+"/HEAD", []byte("ref: refs/heads/main\n"), 0o600))
	entries, _ := os.ReadDir(links) // a project without git has none
	names := map[string]bool{}
	for _, entry := range entries {
		names[entry.Name()] = true
		if strings.HasPrefix(entry.Name(), "pack-") && filepath.Ext(entry.Name()) != ".promisor" {
			err = errors.Join(err, os.Symlink(links+entry.Name(), gitDir+"/objects/pack/"+entry.Name()))
		}
	}
	folders, live := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		if name := file.ID.String(); names[name] && err == nil {
			delete(names, name)
			err = errors.Join(os.MkdirAll(gitDir+"/objects/"+name[:2], 0o700), os.Symlink(links+name, gitDir+"/objects/"+name[:2]+"/"+name[2:]))
		}
		if folder := filepath.Dir(string(file.Path)); withLive && !folders[folder] {
			folders[folder] = true
			if repository, found := git.Find(folder); found && sys.IsFolder(repository.CommonDir+"/objects") {
				live[repository.CommonDir+"/objects\n"] = true
			}
		}
	}
	return errors.Join(err, os.WriteFile(gitDir+"/objects/info/alternates", []byte(strings.Join(slices.Sorted(maps.Keys(live)), "")), 0o600))
}

// Read returns the content of versions that a call has changed, in their order. What is not saved is nil.
func (s *Store) Read(ctx context.Context, record *Record, files []Stored) ([][]byte, error) {
	read := make([][]byte, len(files))
	_, err := contents{s, record.dir}.each(ctx, files, func(at int, content io.Reader) (err error) {
		read[at], err = io.ReadAll(content)
		return err
	})
	return read, err
}
