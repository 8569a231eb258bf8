package git

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/pkg/utils"
)

func wantStatus(t *testing.T, r testrepo.Repo, want string) {
	t.Helper()
	changes, err := Status(t.Context(), r.Env, r.Dir)
	var got []string
	for _, c := range changes {
		line := fmt.Sprintf("%c%c %s%s", c.Index, c.Tree, utils.Relative(c.Path, r.Dir), [...]string{"", " assumed", " skipped"}[c.Hidden])
		if c.Unverified {
			line += " unverified"
		}
		got = append(got, line)
	}
	if err != nil || strings.Join(got, ",") != want {
		t.Errorf("got %q (%v), want %q", strings.Join(got, ","), err, want)
	}
}

func TestStatusShowsHiddenEdits(t *testing.T) {
	for _, format := range []string{"--index-version 2", "--index-version 4", "--split-index"} {
		r := testrepo.New(t, "a", "1", `b"`, "1", "same", "1", "staged", "1", "gone", "1")
		r.Write("staged", "22")
		r.Do("add staged", "update-index --assume-unchanged a same staged", `update-index --skip-worktree b" gone`, "update-index "+format)
		r.Write("a", "2", `b"`, "2", "staged", "333")
		if err := os.Remove(r.Path("gone")); err != nil {
			t.Fatal(err)
		}
		wantStatus(t, r, ` M a assumed, M b" skipped,MM staged assumed`)
	}
}

func TestOnlyAPlainIndexSparesTheQuery(t *testing.T) {
	for setUp, want := range map[string]bool{
		"status": true, "update-index --assume-unchanged z": false, "update-index --skip-worktree z": false, "update-index --split-index": false,
		"update-index --index-version 4": false, "update-index --add --cacheinfo 160000," + strings.Repeat("1", 40) + ",zz": false,
	} {
		r := testrepo.New(t, "a", "1", "bb", "1", "some/longer/name", "1", "z", "1")
		if r.Do(setUp); isPlainIndex(r.Path(".git/index")) != want {
			t.Errorf("after git %s: want %v", setUp, want)
		}
	}
	r := testrepo.New(t)
	r.Do("init -q --object-format=sha256 long")
	if r.In("long").Commit("a", "1"); isPlainIndex(r.Path("long/.git/index")) {
		t.Error("an index with longer hashes was read")
	}
}

func TestStatusOfFilteredFiles(t *testing.T) {
	r := testrepo.New(t)
	const rot13 = "exec tr a-z n-za-m\n"
	// The stand-ins refuse to work inside a repository.
	r.Write("../bin/git-crypt", "#!/bin/sh\n[ \"$PWD $2\" = '/ --key-file="+r.Path(".git/git-crypt/keys/default")+"' ] && "+rot13,
		"../bin/git-lfs", "#!/bin/sh\n[ \"$PWD\" = / ] && "+rot13)
	r.Env = append(r.Env, "PATH="+r.Path("../bin")+":"+r.Env.Get("PATH"))
	r.Write(".gitattributes", "crypt* filter=git-crypt\nlfs* filter=lfs\nown* filter=own\n")
	for _, filter := range []string{"git-crypt", "lfs", "own"} {
		r.Git("config", "filter."+filter+".clean", rot13)
	}
	r.Commit("crypt-edited", "abc", "crypt-touched", "abc", "lfs-edited", "abc", "lfs-touched", "abc", "own-grown", "abc", "own-touched", "abc", "own-left", "abc")
	r.Write("crypt-edited", "abd", "lfs-edited", "abd", "own-grown", "abcd")
	for _, name := range strings.Fields("crypt-edited crypt-touched lfs-edited lfs-touched own-touched") {
		if err := os.Chtimes(r.Path(name), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	wantStatus(t, r, " M crypt-edited, M lfs-edited, M own-grown, M own-touched unverified")
}
