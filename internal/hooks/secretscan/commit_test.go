package secretscan

import (
	"strconv"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/pkg/hook"
)

func inRepo(t *testing.T, files ...string) (*hooktest.Sandbox, testrepo.Repo) {
	t.Helper()
	r, box := testrepo.New(t, files...), hooktest.New(t, Hook())
	box.Home, box.Dir, box.Env = r.Home, r.Dir, r.Env
	return box, r
}

func TestEveryWayOfCommittingTheIndex(t *testing.T) {
	box, r := inRepo(t, "a.txt", "a\n")
	r.Write("staged.txt", "one\x00two\n"+token+"\n")
	r.Do("add staged.txt", "config alias.ci commit")
	r.Git("config", "alias.on", "rebase --continue")
	long := "cat > notes.md <<'EOF'\n" + strings.Repeat("some words\n", 2000) + "EOF\n"
	want(t, box.Bash(long+"git ci -m x"), hook.Deny, "github-pat")
	want(t, box.Tool("mcp__shell__run", hooktest.Object("command", "git commit -m x")), hook.Deny, "github-pat")
	want(t, box.Tool("PowerShell", hooktest.Object("command", "git commit -m x")), hook.Deny, "github-pat")
	wantAll(t, box, hook.Deny, "github-pat",
		"git merge --continue", "git rebase --continue", "GIT_EDITOR=true git rebase --cont", "git cherry-pick --continue", "git revert --continue",
		"git am --continue", "git am -r", "git on", "git commit-tree $(git write-tree) -m x", "t=$(git write-tree); git commit-tree -p HEAD $t",
		"echo a | awk '{system(\"git ci -m x\")}'", "test -f nope && git reset; git commit -m x", "git reset -p; git commit -m x",
		"if [ -f nope ]; then git rm --cached staged.txt; fi; git commit -m x", "git stash && git stash pop && git commit -m x")
	wantAll(t, box, hook.Pass, "",
		"git merge --abort", "git rebase --skip", "git commit-tree 'HEAD^{tree}' -m x", "git reset && git commit -am x", "git reset; git commit -am x",
		"git rm --cached staged.txt && git commit -m x", "git stash && git commit --allow-empty -m x", "git commit --amend -o -m x")
}

func TestTextThatBypassesGitAdd(t *testing.T) {
	box, r := inRepo(t, "a.txt", "a\n")
	r.Write("a.txt", "a\n"+token+"\n")
	r.Write("../adds.patch", r.Git("diff"), "../removes.patch", r.Git("diff", "-R"), "../made-up.txt", token)
	r.Do("stash -q")
	wantAll(t, box, hook.Deny, "github-pat",
		"git am ../adds.patch", "git am -s < ../adds.patch", "git am ../*.patch", "git apply --index ../adds.patch && git commit -m x",
		"git apply ../adds.patch && git commit -am x", "git stash pop && git commit -am x", "git tag -F ../made-up.txt v1",
		"git notes add -F ../made-up.txt", "git merge -F ../made-up.txt topic", "git fast-import < ../made-up.txt",
		"git update-index --add --cacheinfo 100644,$(git hash-object -w ../made-up.txt),b && git commit -m x",
		"mkdir src && cp ../made-up.txt src/new.txt && git add '*.txt' && git commit -m x", "cp ../made-up.txt new.txt && git add *.txt && git commit -m x",
		"cp ../made-up.txt b.txt && git add b.txt && echo clean > b.txt && git commit -m x")
	wantAll(t, box, hook.Pass, "",
		"git am ../removes.patch", "git apply ../adds.patch && git commit -m x", "git stash pop && git commit -m x",
		"cp ../made-up.txt new.txt && git add . ':!*.txt' && git commit -m x", "git add . && cp ../made-up.txt new.txt && git commit -m x")
}

func TestAFileThatIsMendedAfterItWasStaged(t *testing.T) {
	box, r := inRepo(t, "a.txt", "a\n")
	r.Write("a.txt", token)
	wantAll(t, box, hook.Deny, "github-pat", "git add a.txt && echo clean > a.txt && git commit -m x")
	wantAll(t, box, hook.Pass, "", "echo clean > a.txt && git add a.txt && git commit -m x", "git restore a.txt && git commit -am x")
}

func TestEncryptedFilesAreNotScanned(t *testing.T) {
	box, r := inRepo(t, ".gitattributes", "vault/* filter=git-crypt\n*.ipynb filter=strip\n")
	r.Git("config", "filter.git-crypt.clean", "tr a-z n-za-m")
	r.Do("config filter.strip.clean cat")
	r.Commit("vault/old", token)
	r.Write("vault/old", token, "vault/new", token)
	wantAll(t, box, hook.Pass, "", "git commit -am x", "git add -A && git commit -m x")
	r.Write("a.ipynb", token)
	wantAll(t, box, hook.Deny, "github-pat", "git add -A && git commit -m x")
	r.Do("config --remove-section filter.git-crypt")
	wantAll(t, box, hook.Deny, "github-pat", "git add vault && git commit -m x")
}

func TestAnotherUsersRepository(t *testing.T) {
	box, r := inRepo(t, "a.txt", "a\n")
	r.Write("a.txt", token)
	box.Env = append(box.Env, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
	got := box.Bash("git commit -am x")
	want(t, got, hook.Ask, unknownCommitRule)
	hooktest.WantText(t, got.Reason, "another user owns it", "safe.directory")
	wantAll(t, box, hook.Deny, "github-pat", "git -c 'safe.directory=*' commit -am x", `git config --global --add safe.directory "$PWD" && git commit -am x`)
}

func TestACommitOfManyNewFiles(t *testing.T) {
	box, r := inRepo(t, "z-old.txt", "a\n", "z-moved.txt", token+"\n")
	for i := range 510 {
		r.Write("many/"+strconv.Itoa(i), "same\n")
	}
	r.Do("add .", "mv z-moved.txt z-renamed.txt")
	wantAll(t, box, hook.Pass, "", "git commit -m x")
	for _, name := range []string{"z-new.txt", "z-old.txt"} {
		r.Write(name, token+"\n"+name)
		r.Do("add " + name)
		wantAll(t, box, hook.Deny, "github-pat", "git commit -m x", "git commit -am x")
		r.Write(name, "mended\n")
		wantAll(t, box, hook.Deny, "github-pat", "git commit -m x")
		wantAll(t, box, hook.Pass, "", "git commit -am x")
		r.Do("add " + name)
	}
}

func TestAFolderThatIsCopiedInAndCommitted(t *testing.T) {
	box, r := inRepo(t, ".gitignore", "*.log\n", "src/a.txt", "a\n")
	r.Write("../leaky/conf/a.txt", token, "../tidy/.gitignore", "local.txt\n", "../tidy/local.txt", token, "../tidy/run.log", token)
	wantAll(t, box, hook.Deny, "github-pat",
		"cp -r ../leaky src/ && git add . && git commit -m x", "cp -R ../leaky/. new && git add new && git commit -m x",
		"cp -r ../leaky/* . && git add '*.txt' && git commit -m x", "mv ../leaky . && git add -A && git commit -m x",
		"rm -rf new && cp -r ../leaky new && git add . && git commit -m x", "cp -r ../leaky . && git add . && rm -r leaky && git commit -m x",
		"rsync -a ../leaky/ new/ && git add . && git commit -m x")
	wantAll(t, box, hook.Pass, "",
		"cp -r ../tidy . && git add . && git commit -m x", "cp -r ../leaky . && git add src && git commit -m x",
		"git add . && cp -r ../leaky . && git commit -m x", "cp -r ../leaky ../other && git add . && git commit -m x",
		"cp -r ../leaky . && rm -r leaky/conf && git add . && git commit -m x", "rsync -a --exclude conf ../leaky/ new/ && git add . && git commit -m x")
}
