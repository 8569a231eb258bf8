package gitdiff

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/secrets/checker"
)

// manyNewFiles is where reading new files from the disk starts to pay, since git has to inflate and diff each one.
const manyNewFiles = 500

var errManyNew = errors.New("many new files")

// diff visits what a version adds to base, which is --cached for the staged one. Nearly all commits are
// small and cost one query; one that turns out to add very many files is read again in bulk.
func (r Repo) diff(ctx context.Context, base string, specs []string, visit hunkVisitor) error {
	first, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	newFiles := 0
	err := r.patch(first, r.Dir, func(source checker.Source, isNew bool) {
		if isNew {
			newFiles++
		}
		if newFiles > manyNewFiles {
			cancel(errManyNew)
		} else {
			visit(source, isNew)
		}
	}, "diff "+base, specs)
	if !errors.Is(context.Cause(first), errManyNew) {
		return err
	}
	return r.diffInBulk(ctx, base, specs, visit)
}

func (r Repo) diffInBulk(ctx context.Context, base string, specs []string, visit hunkVisitor) error {
	var listing strings.Builder
	args := slices.Concat([]string{"diff"}, strings.Fields(base+" -z -M --name-only --no-relative --diff-filter=A --"), specs)
	if err := r.run(ctx, &listing, args...); err != nil {
		return err
	}
	var added []string
	for name := range strings.FieldsFuncSeq(listing.String(), func(c rune) bool { return c == 0 }) {
		added = append(added, filepath.Join(r.Dir, name))
	}
	var fromGit []string
	if base == "--cached" {
		added, fromGit = r.asOnDisk(ctx, added)
	}
	if len(fromGit) > maxSpecs {
		return r.patch(ctx, r.Dir, visit, "diff "+base, specs)
	}
	err := r.patch(ctx, r.Dir, visit, "diff --diff-filter=a "+base, specs)
	if len(fromGit) > 0 {
		err = cmp.Or(err, r.patch(ctx, r.Dir, visit, "diff "+base, fromGit))
	}
	for _, path := range added {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = visitWhole(path, func(source checker.Source) { visit(source, true) })
		}
	}
	return err
}

// asOnDisk splits staged files into those whose working copy has the same text, and pathspecs for the others.
func (r Repo) asOnDisk(ctx context.Context, paths []string) (same, others []string) {
	changes, err := git.Status(ctx, r.Env, r.Dir)
	filters, filterErr := git.Filters(ctx, r.Env, r.Dir, paths)
	unedited := map[string]bool{}
	for _, change := range changes {
		// git status does not show that a hidden file is missing.
		unedited[change.Path] = change.Tree == ' ' && isRegular(change.Path)
	}
	for _, path := range paths {
		if unedited[path] && filters[path].Name == "" && cmp.Or(err, filterErr) == nil {
			same = append(same, path)
		} else {
			others = append(others, ":(literal)"+path)
		}
	}
	return same, others
}
