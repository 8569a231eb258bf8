package git_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
)

func TestFindAgreesWithGit(t *testing.T) {
	r := testrepo.New(t, "src/a", "a")
	lib := r.Init("../lib", "b", "b")
	r.Do("worktree add -q ../linked", "submodule add -q "+lib.Dir+" lib", "init -q --separate-git-dir ../records ../apart")
	for _, dir := range []string{".", "src", "../linked/src", "lib", "../apart"} {
		found, ok := git.Find(r.Path(dir))
		want := r.In(dir).Git("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
		if got := []string{found.Root, found.GitDir, found.CommonDir}; !ok || !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}
	if inner, err := git.At(r.Dir).Submodules(t.Context(), r.Env); err != nil || len(inner) != 1 || inner[0].Root != r.Path("lib") {
		t.Errorf("submodules: %v, %v", inner, err)
	}
}

func TestWorktreesMustPointBothWays(t *testing.T) {
	r := testrepo.New(t, "a", "a")
	other := r.Init("../other", "b", "b")
	r.Do("worktree add -q ../linked", "worktree add -q ../gone")
	if err := os.RemoveAll(r.Path("../gone")); err != nil {
		t.Fatal(err)
	}
	r.Write(".git/worktrees/claimed/gitdir", other.Path(".git")+"\n", "../forged/.git", "gitdir: "+r.Path(".git/worktrees/linked")+"\n")
	linked, forged := r.Path("../linked"), r.Path("../forged")
	for _, c := range []struct {
		root, main string
		all        []string
	}{{r.Dir, "", []string{r.Dir, linked}}, {linked, r.Dir, []string{linked, r.Dir}}, {forged, "", []string{forged}}} {
		if repo := git.At(c.root); repo.MainCheckout() != c.main || !slices.Equal(repo.Worktrees(), c.all) {
			t.Errorf("%s: main checkout %q, worktrees %q", c.root, repo.MainCheckout(), repo.Worktrees())
		}
	}
}

func TestBareAround(t *testing.T) {
	r := testrepo.New(t, "docs/HEAD", "a")
	r.Do("init -q --bare srv.git")
	for dir, want := range map[string]string{".": "", "docs": "", "srv.git": r.Path("srv.git"), "srv.git/refs": r.Path("srv.git"), ".git": r.Path(".git")} {
		if got := git.BareAround(r.Path(dir)); got != want {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}
}
