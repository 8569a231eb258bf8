package presets

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/pkg/detector"
)

// wantStakes judges each line, "COMMAND => what is at stake" or a command that must pass. No command is run.
func wantStakes(t *testing.T, r testrepo.Repo, lines string) {
	t.Helper()
	ctx := git.WithCache(t.Context())
	selection := Selection{Names: []string{"git", "filesystem"}, IsOff: func(string) bool { return false }}
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		command, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		facts := detector.Analyze(ctx, command, detector.Env{Dir: r.Dir, Vars: r.Env})
		var stakes []string
		for hit := range selection.Apply(&Case{Facts: facts, Ctx: ctx, Env: r.Env, Places: place.At(r.Env, r.Dir)}) {
			if hit.Match == detector.Maybe {
				hit.Loss += " (maybe)"
			}
			stakes = append(stakes, hit.ID+": "+hit.Loss)
		}
		isWanted := func(stake string) bool { return want != "" && strings.Contains(stake+"$", want) }
		if want == "" && len(stakes) > 0 || want != "" && !slices.ContainsFunc(stakes, isWanted) {
			t.Errorf("%s: got %q, want %q", command, stakes, want)
		}
	}
}

// conflicted stops an operation at a conflict in a.txt. It has merged m.txt by itself.
func conflicted(t *testing.T, operation string) testrepo.Repo {
	t.Helper()
	r := testrepo.New(t, "a.txt", "base\n", "m.txt", "base\n", "other.txt", "base\n")
	r.Do("switch -qc t")
	r.Commit("a.txt", "theirs\n", "m.txt", "theirs\n")
	r.Do("switch -q main")
	r.Commit("a.txt", "ours\n")
	if _, err := r.Try(strings.Fields(operation)...); err == nil {
		t.Fatalf("git %s met no conflict", operation)
	}
	return r
}

func TestAbortingAnOperation(t *testing.T) {
	for _, operation := range []string{"merge", "cherry-pick", "rebase"} {
		r := conflicted(t, operation+" t")
		abort := "git " + operation + " --abort"
		wantStakes(t, r, abort+"\ngit reset --merge\ngit reset --hard\ngit checkout --theirs a.txt")
		r.Do("checkout -q --theirs a.txt")
		wantStakes(t, r, abort+"\ngit checkout --ours a.txt")
		r.Write("other.txt", "edited\n")
		if operation == "rebase" {
			wantStakes(t, r, abort+" => 1 modified file: other.txt\ngit rebase --skip => other.txt")
		} else {
			wantStakes(t, r, abort+"\ngit reset --merge\ngit stash; git reset --hard => 1 modified file: other.txt")
		}
		r.Write("a.txt", "by hand\n")
		wantStakes(t, r, abort+" => a.txt\ngit reset --merge => a.txt\ngit checkout --theirs a.txt => a.txt\ngit checkout -m a.txt => a.txt\ngit rm a.txt => a.txt")
		r.Do("add a.txt")
		wantStakes(t, r, abort+" => a.txt\ngit "+operation+" --quit")
	}
}

func TestAbortingWithoutARecordOfTheMerge(t *testing.T) {
	r := conflicted(t, "merge -s recursive t")
	wantStakes(t, r, "git merge --abort\ngit checkout --ours a.txt\ngit reset --hard => a.txt")
}

func TestAnAutostashIsRecordedOnlyInTheRebase(t *testing.T) {
	r := conflicted(t, "rebase t")
	wantStakes(t, r, "rm -rf .git/rebase-merge")
	r.Do("rebase --abort")
	r.Write("other.txt", "edited\n")
	_, _ = r.Try("rebase", "--autostash", "t") // it stops at the conflict
	wantStakes(t, r, "rm -rf .git/rebase-merge => filesystem.git-dir\ngit rebase --abort")
}

func TestTheAutostashOfAMerge(t *testing.T) {
	r := conflicted(t, "merge t")
	r.Do("merge --abort")
	r.Write("other.txt", "edited\n")
	_, _ = r.Try("merge", "--autostash", "t") // it stops at the conflict
	wantStakes(t, r, `
		git merge --abort
		git reset --hard
		git merge --abort && git restore . => other.txt
		git reset --hard && git stash drop => git.stash-drop`)
	r.Write("m.txt", "edited\n")
	wantStakes(t, r, "git merge --abort => the stashed changes to other.txt")
}

func TestOlderStashesAreNotRead(t *testing.T) {
	r := testrepo.New(t, "a", "1")
	for i := range git.MaxStashes + 1 {
		r.Write("a", strings.Repeat("x", i+2))
		r.Do("stash -q")
	}
	wantStakes(t, r, `
		git stash apply 3 && git stash drop 3
		git stash apply 4 && git stash drop 4 => stash@{4}
		git stash drop 5`)
}

func TestAStashThatGitWouldRefuse(t *testing.T) {
	r := testrepo.New(t)
	r.Write("new.txt", "x")
	wantStakes(t, r, "git stash -u; git clean -fd => new.txt")
	r.Commit()
	r.Write("new.txt", "y", "later.txt", "x")
	wantStakes(t, r, "git stash -u; git clean -fd\ngit stash; git reset --hard")
	r.Do("add -N later.txt")
	wantStakes(t, r, "git stash; git reset --hard => later.txt, new.txt")
}

func TestUntrackedFilesThatTheTargetTracks(t *testing.T) {
	r := testrepo.New(t, "a.txt", "a", ".gitignore", ".env\n*.cfg\n")
	r.Do("switch -qc t")
	r.Write(".env", "t", "x.cfg", "t")
	r.Do("add -f .env x.cfg")
	r.Commit("n.txt", "t", "same.txt", "t", "d/deep.txt", "t")
	r.Do("switch -q main")
	r.Write("n.txt", "mine", "same.txt", "t", "d/deep.txt", "mine", "d/spared.txt", "mine", ".env", "mine", "x.cfg", "mine")
	const all = " => 2 untracked files: d/deep.txt, n.txt; 1 ignored file: .env$\n"
	wantStakes(t, r, "git reset --hard t"+all+"git checkout -f t"+all+"git switch -f t"+all+"git checkout t -- ."+all+"git restore -s t ."+all+"git checkout -f -"+all+`
		git checkout t n.txt => 1 untracked file: n.txt$
		git checkout t -- a.txt same.txt
		git checkout t
		git reset --hard
		git reset --hard missing
		git add n.txt && git restore -s t n.txt
		git add n.txt && git checkout t n.txt => n.txt
		git stash -a && git reset --hard t`)
	r.Do("add n.txt", "add -N d/spared.txt")
	wantStakes(t, r, `
		git reset && git checkout t n.txt => file: n.txt$
		git checkout t n.txt => : 1 modified file: n.txt$
		git reset && git clean -f d/spared.txt => d/spared.txt
		git checkout HEAD .`)
	r.Do("reset -q")
	r.Do("rm -q --cached a.txt")
	r.Write("a.txt", "mine")
	wantStakes(t, r, "git reset --hard => 1 untracked file: a.txt\ngit checkout -f => a.txt")
}

func TestWhatEachDiscardLeaves(t *testing.T) {
	r := testrepo.New(t, "staged.txt", "1", "src/edited.txt", "1")
	r.Write("staged.txt", "2", "added.txt", "2")
	r.Do("add .")
	r.Write("src/edited.txt", "2", "new/file.txt", "2")
	wantStakes(t, r, `
		git checkout -- . => 1 modified file: src/edited.txt$
		git checkout HEAD -- . => 2 modified files: src/edited.txt, staged.txt$
		git checkout --no-overlay HEAD -- . => 3 modified files
		git checkout -f -b x => 3 modified files
		git checkout -b src
		git checkout -p => src/edited.txt
		git checkout $(git ls-files -m) => src/edited.txt
		git checkout :/src => src/edited.txt
		git checkout '*/e*' => src/edited.txt
		git checkout -- ':(icase)SRC' => src/edited.txt
		git restore -S .
		git restore -SW staged.txt => staged.txt
		git restore staged.txt
		git rm --cached src/edited.txt && git restore .
		git restore --pathspec-from-file=list => src/edited.txt
		git reset --merge => 2 modified files: added.txt, staged.txt$
		git add src && git reset --merge => src/edited.txt
		git rm --cached src/edited.txt && git restore -s main src => src/edited.txt
		git checkout-index -f staged.txt
		git checkout-index -fa => src/edited.txt
		git diff | git apply -R --cached
		git log -p | git apply -R
		git add new && git reset --hard => 1 untracked file: new/file.txt
		test -f x && git add new; git reset --hard => new/file.txt
		git add new && git clean -fd
		git add new && git reset new && git clean -fd => new/file.txt
		git add -A && git commit -m x && git reset --hard
		git stash -k && git checkout .
		git stash && git stash pop && git checkout . => src/edited.txt, staged.txt$
		git rm x || git checkout . => src/edited.txt
		git reset x || rm -rf ~ => filesystem`)
}

func TestHiddenEdits(t *testing.T) {
	r := testrepo.New(t, "a.txt", "1", "s/local.txt", "1", "same/b.txt", "1")
	r.Do("update-index --assume-unchanged a.txt same/b.txt", "update-index --skip-worktree s/local.txt")
	r.Write("a.txt", "22", "s/local.txt", "22")
	wantStakes(t, r, `
		git reset --hard => 1 modified file: a.txt$
		git checkout -- a.txt => a.txt
		git stash && git reset --hard => a.txt
		git stash
		git rm a.txt => a.txt
		git rm same/b.txt
		: > a.txt => a.txt
		rm -rf s => s/local.txt
		rm -rf same`)
	r.Write("new.txt", "1")
	wantStakes(t, r, "git stash -u => 1 modified file: a.txt$\ngit stash push -u new.txt\ngit stash pop")
}

func TestSubmodules(t *testing.T) {
	r := testrepo.New(t, "a.txt", "1")
	inner, outer := r.Init("../inner", "i.txt", "1"), r.Init("../outer", "s.txt", "1")
	outer.Do("submodule add -q " + inner.Dir + " inner")
	outer.Commit()
	r.Do("submodule add -q "+outer.Dir+" deps/lib", "config -f .gitmodules submodule.deps/lib.ignore dirty", "submodule update -q --init --recursive")
	r.Commit()
	const harmful = `git submodule update --force
		git submodule update --init -f deps/lib
		git submodule deinit -f deps/lib
		git submodule deinit -f --all
		git submodule foreach git reset --hard
		git reset --hard --recurse-submodules
		git -c submodule.recurse=true checkout -f
		git rm -f deps/lib
		rm -rf deps
		rm -rf deps/lib
		find . -name 's.*' -delete
		git -C deps/lib checkout .
`
	wantStakes(t, r, harmful)
	r.Write("deps/lib/s.txt", "2")
	wantStakes(t, r, strings.ReplaceAll(harmful, "\n", " => 1 modified file: deps/lib/s.txt$\n")+`git reset --hard
		git checkout .
		git clean -ffdx
		git submodule update
		git submodule update -f other
		git submodule foreach git clean -fd
		find . -name '*.pyc' -delete`)
	r.Do("config submodule.recurse true")
	wantStakes(t, r, "git reset --hard => s.txt\ngit reset --hard --no-recurse-submodules")

	r.Write("deps/lib/s.txt", "1", "deps/lib/inner/i.txt", "2", "deps/lib/inner/new.txt", "2")
	wantStakes(t, r, `
		git submodule update -f
		git submodule update -f --recursive => 1 modified file: deps/lib/inner/i.txt$
		git submodule foreach git clean -fdx
		git submodule foreach --recursive git clean -fdx => 1 untracked file: deps/lib/inner/new.txt$
		git submodule deinit -f deps/lib => new.txt
		rm -rf deps => i.txt`)
}

func TestCleanUpsBesideADirtyWorktree(t *testing.T) {
	r := testrepo.New(t, "a", "1", ".gitignore", "node_modules\n.claude/worktrees/\n.env\n")
	r.Do("worktree add -q .claude/worktrees/b")
	r.Write(".claude/worktrees/b/a", "wip", "node_modules/x/index.js", "x")
	wantStakes(t, r, `
		find . -name "*.pyc" -delete
		find . -name __pycache__ -type d -exec rm -rf {} +
		find . -name node_modules -type d -prune -exec rm -rf {} +
		git clean -xdf node_modules
		git clean -xdf
		git clean -xdff => 1 modified file: .claude/worktrees/b/a
		find . -name a -delete => .claude/worktrees/b/a
		rm -rf .claude => .claude/worktrees/b/a
		git worktree remove b
		git worktree remove -f b => .claude/worktrees/b/a`)
	r.Write(".claude/worktrees/b/a", "1", ".claude/worktrees/b/.env", "A=1", ".env", "A=1")
	wantStakes(t, r, "git worktree remove b\nssh web git worktree remove b\ngit worktree remove $(cat name)")
	r.Write(".env", "A=2")
	wantStakes(t, r, "git worktree remove b => 1 ignored file: .claude/worktrees/b/.env")
}

func TestWhatGitCleanTakes(t *testing.T) {
	r := testrepo.New(t, "src/a.txt", "1", ".gitignore", ".env\n*.cfg\n")
	r.Write("top.txt", "x", "src/b.txt", "x", "new/c.txt", "x", "new/x.cfg", "x", ".env", "x", "src/a.txt", "2")
	wantStakes(t, r, `
		git clean -f => 2 untracked files: src/b.txt, top.txt$
		git clean -fd => 3 untracked files: new/c.txt, src/b.txt, top.txt$
		git clean -f new => 1 untracked file: new/c.txt$
		git clean -f src && git clean -f => top.txt
		git clean -fX -e .env src && git clean -fd src => src/b.txt
		git clean -fX => : 1 ignored file: .env$
		git clean -fx -e '*.txt' => : 1 ignored file: .env$
		cd src && git clean -fd ':!x' => 1 untracked file: src/b.txt$
		cd new && git clean -f
		cd new && git clean -fd => 1 untracked file: new/c.txt$
		git clean -d`)
	r.Do("config clean.requireForce false")
	wantStakes(t, r, "git clean -d => top.txt\ngit stash -u")
	r.Init("nested", "a", "1")
	wantStakes(t, r, "git clean -fd nested => repository nested\ngit stash -u => repository nested\ngit stash")
}

func TestBareRepositoriesInsideTheProject(t *testing.T) {
	r := testrepo.New(t, ".gitignore", "*.git\n")
	r.Do("init -q --bare empty.git", "init -q --bare srv.git", "push -q srv.git main")
	wantStakes(t, r, "rm -rf srv.git empty.git\ngit clean -fdx")
	other := r.Init("../other", "b", "b")
	other.Do("push -q " + r.Path("srv.git") + " main:only")
	r.Do("clone -q --mirror " + other.Dir + " mirror.git")
	wantStakes(t, r, "rm -rf srv.git => repository srv.git\ngit clean -fdx => repository srv.git,\ngit clean -fdx other\nrm -rf mirror.git\nfind . -name '*.orig' -delete")
}

func TestStashesAndPushes(t *testing.T) {
	r := testrepo.New(t, "a", "1")
	wantStakes(t, r, "git stash drop\ngit stash clear\ngit stash && git stash drop\ngit push")
	r.Write("a", "edited")
	wantStakes(t, r, "git stash && git stash drop => just stashed")
	for _, name := range []string{"old", "new"} {
		r.Write("a", name)
		r.Do("stash -qm " + name)
	}
	r.Do("config remote.origin.mirror true", "config remote.up.push +HEAD:main", "config remote.plain.push HEAD")
	wantStakes(t, r, `
		git stash drop => stash@{0} On main: new$
		git stash drop 1 => : stash@{1} On main: old$
		git stash drop stash@{5}
		git stash clear => new, stash@{1}
		git stash apply 1 && git stash drop => new
		git stash apply && git stash clear => old
		git push => git.force-push
		git push up => git.force-push
		git push up topic
		git -c remote.plain.mirror=true push plain => git.force-push
		git push plain`)
	if err := os.Remove(r.Path("a")); err != nil {
		t.Fatal(err)
	}
	wantStakes(t, r, "git reset --hard")
}

func TestRepositoriesThatCannotBeChecked(t *testing.T) {
	r := testrepo.New(t, "a", "1")
	r.Write("../plain/a", "x", "elsewhere.sh", "git -C ../plain reset --hard\n", "here.sh", "git reset --hard\n")
	wantStakes(t, r, `
		ssh web git checkout . => on another machine)$
		ssh web git checkout main
		git -C "$(cat dir)" reset --hard => (maybe)
		git -C ../plain reset --hard => no repository yet)$
		sh elsewhere.sh => no repository yet) (maybe)
		mkdir ../new && git -C ../new init && git -C ../new reset --hard`)
	r.Write(".git/index", "damaged")
	wantStakes(t, r, "sh here.sh => smaller than expected)$")
}

func TestHooksThatAreSentNowhere(t *testing.T) {
	wantStakes(t, testrepo.New(t), `
		git config core.hooksPath '' => git.skip-hooks
		git config core.hooksPath /tmp/empty => git.skip-hooks
		git config core.hooksPath /nonexistent => git.skip-hooks
		git config core.hooksPath /opt/hooks`)
}
