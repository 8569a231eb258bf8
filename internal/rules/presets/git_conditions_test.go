package presets

import (
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// edited returns a repository in which README.md and b.txt are edited.
func edited(t *testing.T) testrepo.Repo {
	t.Helper()
	r := testrepo.New(t, "README.md", "1", "b.txt", "1", "list.txt", "README.md\n")
	r.Write("README.md", "edit", "b.txt", "edit")
	return r
}

func TestWithoutARecordOfTheMergeOnlyItsLikelyResultsAreSpared(t *testing.T) {
	r := conflicted(t, "merge -s recursive t")
	r.Write("other.txt", "edited\n", "new.txt", "new\n")
	wantStakes(t, r, `
		git checkout --ours other.txt => 1 modified file: other.txt$
		git add new.txt && git merge --abort => 1 untracked file: new.txt$`)
	r.Write("m.txt", "by hand\n")
	wantStakes(t, r, "git checkout --ours m.txt => 1 modified file: m.txt$")
}

func TestAResolutionIsLostOnlyToARestoreFromACommit(t *testing.T) {
	r := conflicted(t, "merge t")
	r.Write("a.txt", "by hand\n")
	wantStakes(t, r, "git restore a.txt\ngit restore -s HEAD a.txt => a.txt")
	r.Do("restore -s HEAD a.txt")
	if text, err := os.ReadFile(r.Path("a.txt")); err != nil || string(text) != "ours\n" {
		t.Errorf("git itself has left %q, %v", text, err)
	}
}

func TestRenamingAnUnbornBranchDiscardsNothing(t *testing.T) {
	r := edited(t)
	wantStakes(t, r, "git checkout -f -b next => b.txt")
	r.Do("checkout -q --orphan unborn")
	wantStakes(t, r, `
		git checkout -f -b next
		git checkout -f -b next main => b.txt
		git reset --hard => b.txt`)
}

func TestAFastForwardKeepsHiddenEdits(t *testing.T) {
	r := testrepo.New(t, "m.txt", "base\n", "other.txt", "base\n")
	r.Do("switch -qc t")
	r.Commit("m.txt", "theirs\n")
	r.Do("switch -q main", "update-index --assume-unchanged other.txt")
	r.Write("other.txt", "hidden\n", "m.txt", "in the way\n")
	wantStakes(t, r, `
		git merge t
		git merge --no-ff t => other.txt
		git commit --allow-empty -m x && git merge t => other.txt`)
	r.Do("config merge.ff false")
	wantStakes(t, r, "git merge t => other.txt")
}

func TestABranchWithAnUnclearStartKeepsNoCommit(t *testing.T) {
	r := testrepo.New(t, "a.txt", "1")
	r.Do("switch -qc t")
	r.Commit("a.txt", "2")
	r.Do("switch -q main")
	const deletes = " && git branch -D t => 1 commit that only t has$\n"
	wantStakes(t, r, `
		git branch kept t && git branch -D t
		git branch kept main...t`+deletes+`
		git branch kept "t@{now $(cat offset)}"`+deletes+`
		git branch kept -- --all`+deletes)
}

func TestClearingStashesTakesThoseThatAreNotRead(t *testing.T) {
	r := testrepo.New(t, "a", "1")
	r.Write("a", "only in the oldest")
	for i := range git.MaxStashes + 1 {
		r.Git("stash", "-qm", strconv.Itoa(i))
		r.Write("a", "still in the working tree")
	}
	wantStakes(t, r, "git stash drop\ngit stash clear => stash@{4}")
}

func TestANewFolderBelongsToTheRepositoryAroundIt(t *testing.T) {
	const enters, losesEdits = "mkdir sub && cd sub && ", " => 2 modified files\n"
	wantStakes(t, edited(t), enters+"git reset --hard"+losesEdits+
		enters+"git reset --hard && cp -r ~/other/.git ."+losesEdits+
		enters+"ls . && git reset --hard"+losesEdits+
		enters+"touch note && git reset --hard"+losesEdits+
		enters+`cp -r ~/other/.git . && git reset --hard
		`+enters+`git clone https://example.com/a.git . && git reset --hard
		`+enters+`gh repo clone a/b . && git reset --hard
		`+enters+`git worktree add . && git reset --hard
		`+enters+`tar -xf ~/other.tar && git reset --hard
		`+enters+`git clone "$(cat ../url)" && cd a && git reset --hard
		mkdir sub && git worktree add "sub/$(cat name)" && cd sub/a && git reset --hard`)
}

func TestOnlyAPlainGrepNarrowsAListOfChanges(t *testing.T) {
	const restores = "git checkout -- $(git diff --name-only | "
	wantStakes(t, edited(t), restores+`grep READ) => 1 modified file: README.md
		`+restores+`grep nothing)
		`+restores+`grep -A1 READ) => b.txt
		`+restores+`grep -v README.md list.txt b.txt) => README.md
		`+restores+`RIPGREP_CONFIG_PATH=ignore-case.rc rg readme) => README.md`)
}

func TestASubcommandThatIsPartlyUnknownIsJudgedByItsStart(t *testing.T) {
	wantStakes(t, edited(t), `
		git me$(cat rest) t
		git pul$(cat rest)
		git me$(cat rest) --abort => git.discard-edits
		git re$(cat rest) --hard => git.discard-edits`)
}

func TestAWildcardMayStandForPush(t *testing.T) {
	r := testrepo.New(t, "a.txt", "1")
	branch, err := utils.WordGlob("main")
	if err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]int{"touch push; git pu?h origin main": 1, "git lo? origin main": 0, "git": 0} {
		found := detector.Analyze(t.Context(), command, detector.Env{Dir: r.Dir, Vars: r.Env})
		c := &Case{Facts: found, Ctx: t.Context(), Env: r.Env, Places: place.At(r.Env, r.Dir)}
		if got := slices.Collect(c.PushesTo(branch)); len(got) != want {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

func TestAConfiguredRefspecForcesTheBranchesThatItCovers(t *testing.T) {
	r := testrepo.New(t, "a.txt", "1")
	r.Do("remote add origin ../origin.git", "config remote.origin.push +refs/heads/wip/*:refs/heads/wip/*")
	wantStakes(t, r, `
		git push origin wip/a => git.force-push
		git push origin topic
		git push origin wip/a:wip/a`)
}

func TestAStashMayBeDroppedOnceAWholePatchOfItIsKept(t *testing.T) {
	r := edited(t)
	r.Do("stash push -q README.md", "stash push -q b.txt")
	wantStakes(t, r, `
		git stash show -p > kept.patch && git stash drop
		git stash show -p stash@{1} > kept.patch && git stash drop stash@{1}
		git stash show -p stash@{1} > kept.patch && git stash drop => git.stash-drop
		git stash show > kept.patch && git stash drop => git.stash-drop
		git stash show -p && git stash drop => git.stash-drop`)
	r.Write("b.txt", "binary\x00", "new.txt", "new")
	r.Do("stash push -q -u new.txt", "stash push -q b.txt")
	wantStakes(t, r, `
		git stash show -p > kept.patch && git stash drop => git.stash-drop
		git stash show -p stash@{1} > kept.patch && git stash drop stash@{1} => git.stash-drop
		git stash show -p --binary > kept.patch && git stash drop`)
	r.Write("added.txt", "new")
	r.Do("add added.txt", "stash -q")
	wantStakes(t, r, "git stash show -p > kept.patch && git stash drop")
}

// After an unknown program the list of changes cannot be read from git, so only the pattern can narrow the loss.
func TestOnlyAPlainGrepNarrowsAnUnknownListOfChanges(t *testing.T) {
	wantStakes(t, edited(t), `
		generate-code; git checkout -- $(git diff --name-only | grep README) => 1 modified file: README.md
		generate-code; git checkout -- $(git diff --name-only | grep -A1 README) => b.txt
		generate-code; git checkout -- $(cat list.txt) => b.txt`)
}

func TestAScriptsUnsetVariableWidensAPathspecToItsFolder(t *testing.T) {
	r := edited(t)
	r.Write("unset.sh", `git checkout -- "./$FILE"`, "computed.sh", `git checkout -- "./$FILE$(fetch-name)"`, "named.sh", "git checkout -- b.txt")
	wantStakes(t, r, `
		sh unset.sh => b.txt$
		sh named.sh => 1 modified file: b.txt$
		sh computed.sh => (maybe)
		direnv exec . sh unset.sh => (maybe)
		git checkout -- "./$FILE" => (maybe)`)
}
