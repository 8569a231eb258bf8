// Package stage builds the world that a policy test states: a throwaway copy of the project, with
// files edited, untracked and ignored. The project itself is only read, and none of its code runs.
package stage

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/rules/permit"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxCopied is the size above which a file is left empty in the copy. The guards look into scripts and task files, which are smaller.
const maxCopied = 1 << 20

// Plan describes one copy.
type Plan struct {
	Source string // the project, whose tracked files are copied if it is a repository
	Root   string // the copy, which must not exist yet
	Dir    string // the folder in the copy where the world's paths start
	permit.World
}

type builder struct {
	Plan
	ctx context.Context
	env utils.Env
	err error // the first one; later steps do nothing
}

// Build makes the copy. Its one commit is also on the remote origin, which does not exist.
func Build(ctx context.Context, env utils.Env, plan Plan) error {
	b := &builder{Plan: plan, ctx: ctx, env: env, err: os.MkdirAll(plan.Dir, 0o700)}
	branch := cmp.Or(plan.Branch, "main")
	b.git("init", "-q", "--template=", "--initial-branch="+branch)
	b.copyTracked()
	for _, name := range slices.Concat(plan.Untracked, plan.Ignored) {
		b.do(func() error { return os.RemoveAll(filepath.Join(plan.Dir, name)) })
	}
	for _, name := range slices.Concat(plan.Committed, plan.Edited) {
		if !utils.Exists(filepath.Join(plan.Dir, name)) {
			b.add(name, "committed\n")
		}
	}
	b.git("add", "--all", "--force")
	b.git("-c", "user.name=hookctl", "-c", "user.email=hookctl@example.com", "-c", "maintenance.auto=false", "commit", "-q", "--allow-empty", "-m", "The project")
	b.git("config", "remote.origin.url", "https://example.com/project.git")
	b.git("config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*")
	b.git("update-ref", "refs/remotes/origin/"+branch, "HEAD")
	b.git("branch", "-q", "--set-upstream-to=origin/"+branch)
	for _, name := range slices.Concat(plan.Edited, plan.Untracked, plan.Ignored) {
		b.add(name, "\n# uncommitted work\n")
	}
	var rules strings.Builder
	for _, name := range plan.Ignored {
		rules.WriteString(utils.QuoteGlob(strings.TrimPrefix(filepath.Join(plan.Dir, name), plan.Root)) + "\n")
	}
	b.do(func() error { return appendTo(filepath.Join(plan.Root, ".git", "info", "exclude"), rules.String()) })
	return b.err
}

func (b *builder) do(step func() error) {
	if b.err == nil {
		b.err = step()
	}
}

func (b *builder) git(args ...string) {
	b.do(func() error { return git.InOwnRepository(b.ctx, b.env, b.Root, args...) })
}

// copyTracked leaves links out, so that nothing can be written through one.
func (b *builder) copyTracked() {
	b.do(func() error {
		if utils.RepoRoot(b.Source) != b.Source {
			return nil
		}
		listing, err := git.Query(b.ctx, b.env, b.Source, "ls-files", "-z")
		for name := range strings.SplitSeq(listing, "\x00") {
			from, to := filepath.Join(b.Source, name), filepath.Join(b.Root, name)
			info, missing := os.Lstat(from)
			isPlain := missing == nil && info.Mode().IsRegular() && filepath.IsLocal(name)
			if isPlain && !utils.Exists(to) && !strings.HasPrefix(strings.ToLower(name), ".git/") {
				data, _ := utils.ReadFile(from, maxCopied)
				err = errors.Join(err, appendTo(to, string(data)), os.Chmod(to, info.Mode().Perm()|0o600))
			}
		}
		return err
	})
}

// add appends to a file of the world. A name that ends in a slash stands for a folder with one file.
func (b *builder) add(name, text string) {
	if strings.HasSuffix(name, "/") {
		name += "file"
	}
	b.do(func() error { return appendTo(filepath.Join(b.Dir, name), text) })
}

func appendTo(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
