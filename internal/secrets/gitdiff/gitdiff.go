// Package gitdiff reads from git the text that commits add: past ones, and the one that is about to be made.
package gitdiff

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/pkg/utils"
)

// patchOptions fix the format whatever the user's config says. --text keeps an attribute from hiding a file.
const patchOptions = "-p -U1 -M --text --no-color --no-relative --ignore-submodules --src-prefix=a/ --dst-prefix=b/"

// Repo is git as it runs in one folder.
type Repo struct {
	Dir string
	Env utils.Env
}

func (r Repo) run(ctx context.Context, stdout io.Writer, args ...string) error {
	return git.Stream(ctx, r.Env, r.Dir, stdout, args...)
}

func (r Repo) list(ctx context.Context, args ...string) ([]string, error) {
	var out strings.Builder
	err := r.run(ctx, &out, append([]string{"ls-files", "-z"}, args...)...)
	var paths []string
	for name := range strings.FieldsFuncSeq(out.String(), func(c rune) bool { return c == 0 }) {
		paths = append(paths, filepath.Join(r.Dir, name))
	}
	return paths, err
}

func (r Repo) patch(ctx context.Context, root string, visit hunkVisitor, command string, specs []string) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	args := slices.Concat(strings.Fields(command), strings.Fields(patchOptions), []string{"--"}, specs)
	go func() { writer.CloseWithError(r.run(ctx, writer, args...)) }()
	return readPatch(reader, root, visit)
}

// Staged visits what the index adds to HEAD, in the paths that specs match, or in all.
func (r Repo) Staged(ctx context.Context, specs []string, visit func(checker.Source)) error {
	return r.patch(ctx, utils.RepoRoot(r.Dir), sourcesOnly(visit), "diff --cached", specs)
}

// History visits the message of every commit on any ref, and what it added.
func (r Repo) History(ctx context.Context, specs []string, visit func(checker.Source)) error {
	// A message is indented, so that none of its lines can pass for a header.
	return r.patch(ctx, utils.RepoRoot(r.Dir), sourcesOnly(visit), "log --all --full-history --root --cc "+
		"--no-notes --format=commit%x20%H%n%w(0,4,4)%B", specs)
}

// AsNew returns the repository that git init would make in Dir, kept elsewhere until remove is called.
func (r Repo) AsNew(ctx context.Context) (repo Repo, remove func(), err error) {
	scratch, err := os.MkdirTemp(r.Env.TempDir(), "secret-scan-")
	if err != nil {
		return r, func() {}, err
	}
	r.Env = append(slices.Clip(r.Env), "GIT_DIR="+scratch, "GIT_WORK_TREE="+r.Dir, "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
	return r, func() { _ = os.RemoveAll(scratch) }, r.run(ctx, io.Discard, "init", "--quiet")
}

// Ignored returns the untracked files and folders under Dir that git ignores. Dir need not be in a repository.
func (r Repo) Ignored(ctx context.Context) ([]string, error) {
	if utils.RepoRoot(r.Dir) == "" {
		repo, remove, err := r.AsNew(ctx)
		defer remove()
		if err != nil {
			return nil, err
		}
		r = repo
	}
	return r.list(ctx, "--others", "--ignored", "--exclude-standard", "--directory")
}

// Ignores reports whether git would leave the file out of every commit.
func (r Repo) Ignores(ctx context.Context, path string) bool {
	return r.run(ctx, io.Discard, "check-ignore", "--quiet", "--", path) == nil
}
