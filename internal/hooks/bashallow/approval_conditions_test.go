package bashallow_test

import (
	"os"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

// startIn makes dir the folder in which the client has started.
func startIn(box *hooktest.Sandbox, dir string) {
	box.Dir, box.Env = dir, append(box.Env, "CLAUDE_PROJECT_DIR="+dir)
}

func TestOnlyAShellCallOfOrdinaryLengthIsApprovedBeforeItRuns(t *testing.T) {
	box := withTools(t)
	input := hooktest.Object("command", "ls")
	if got := box.AfterTool("Bash", input, hooktest.Object("stdout", "")); got.Stdout != "" || got.Status != 0 {
		t.Errorf("after the call: got %+v", got)
	}
	for _, tool := range []string{"mcp__shell__run", "PowerShell"} {
		if got := box.Tool(tool, input); got.Verdict == hook.Allow {
			t.Errorf("%s is approved", tool)
		}
	}
	wantApproval(t, box, "ls"+strings.Repeat(" ", 64<<10-len("ls")))
	if box.Bash("ls"+strings.Repeat(" ", 64<<10)).Verdict == hook.Allow {
		t.Error("a command of more than 64 KB is approved")
	}
}

func TestALinkIsJudgedByItsTarget(t *testing.T) {
	box := withTools(t, ".env", "A=1", "notes.txt", "")
	link(t, ".env", box.Dir+"/settings.txt")
	link(t, "notes.txt", box.Dir+"/more.txt")
	wantApproval(t, box, "cat more.txt")
	wantSilence(t, box, "cat settings.txt")
}

func TestAFileIsNotTakenForARemotesBranch(t *testing.T) {
	box := withTools(t, "origin/.env", "A=1", "origin/notes.txt", "")
	wantApproval(t, box, "cat origin/notes.txt")
	wantSilence(t, box, "cat origin/.env")
}

func TestHiddenFoldersOfTheHomeMayHoldTokens(t *testing.T) {
	box := withTools(t)
	wantSilence(t, box, "cat ~/.tool/state.json", "grep -r word ~", "grep -r word ~/..")
	wantApproval(t, box, "cat ~/.tool/README.md", "cat ~/.tool/node_modules/a/index.js", "wc -l ~/.claude/projects/a/b.jsonl", "file ~", "cat ~")
}

func TestAHomeBehindALinkIsNotSearchedByEitherName(t *testing.T) {
	box := withTools(t)
	box.WriteFile("~/disk/user/notes.txt", "")
	box.WriteFile("~/homes/list.txt", "")
	link(t, box.Home+"/disk/user", box.Home+"/homes/user")
	box.Env = append(box.Env, "HOME="+box.Home+"/homes/user")
	wantSilence(t, box, "grep -r word "+box.Home+"/disk", "grep -R word "+box.Home+"/homes")
	wantApproval(t, box, "grep word ~/notes.txt")
}

func TestTrustGoesOnIntoAScript(t *testing.T) {
	box := withTools(t, "check.sh", "#!/bin/sh\nsh inner.sh\n", "inner.sh", "rm -rf out\n$CC x\n").With("-cmd", "./check.sh")
	wantApproval(t, box, "./check.sh")
	wantSilence(t, box, "sh inner.sh")
}

func TestAProjectInAHiddenFolderMayBeRead(t *testing.T) {
	box := withTools(t)
	box.WriteFile("~/.dotfiles/a.txt", "")
	startIn(box, box.Home+"/.dotfiles")
	wantApproval(t, box, "cat a.txt")

	link(t, ".dotfiles", box.Home+"/.linked")
	startIn(box, box.Home+"/.linked")
	wantApproval(t, box, "cat a.txt", "cat ~/.linked/a.txt")
}

func TestAProjectThatIsTheWholeHomeOwnsNeitherItsTokensNorItsPrograms(t *testing.T) {
	box := withTools(t)
	startIn(box, box.Home)
	wantSilence(t, box, "cat .tool/state.json")
	wantApproval(t, box, "go version")
}

func TestSettingsOfAVersionManagerSteerOnlyItsShims(t *testing.T) {
	box := withTools(t, "mise.toml", "", "go.mod", "module m\ngo\n")
	wantApproval(t, box, "go version")
	wantSilence(t, box, "ruby -v")
}

func TestWhichFoldersSteerNpm(t *testing.T) {
	wantSilence(t, withTools(t, ".npmrc", "", "node_modules/a/index.js", ""), "cd sub && npm ls")

	box := withTools(t, "package.json", `{"packageManager":"npm@1.0.0"}`)
	wantSilence(t, box, "npm ls")
	box.Env = append(box.Env, "PATH="+box.Home+"/go/bin")
	wantApproval(t, box, "npm ls") // only corepack fetches the version that is pinned
}

func TestOnlyASearchOfTheTextReachesACredentialInGitsSettings(t *testing.T) {
	box, repo := inRepository(t, "a.txt", "one\n")
	repo.Do("remote add origin https://user:" + "h4nter2Xq9" + "@example.com/a.git")
	wantSilence(t, box, "grep -r url .")
	wantApproval(t, box, "grep -rl url .", "grep -rc url .", "file .", "cat .", "cat .git", "cat .git/modules/x/HEAD")
}

func TestOnlyTheAddressOfARemoteNamesAHostToContact(t *testing.T) {
	box, repo := inRepository(t, "a.txt", "")
	repo.Do("remote add origin ../other", "config submodule.lib.url https://example.com/lib.git")
	wantApproval(t, box, "git ls-remote")
}

func TestSubmodulesThatNestTooDeepAreNotApproved(t *testing.T) {
	const limit = 8
	box, repo := inRepository(t, "a.txt", "")
	for range limit {
		inner := repo.Init("lib", "a.txt", "")
		repo.Do("add lib")
		repo = inner
	}
	wantApproval(t, box, "git status")
	repo.Init("lib", "a.txt", "")
	repo.Do("add lib")
	wantSilence(t, box, "git status")
}

func TestADiffOutsideTheHistoryIsJudgedByItsFiles(t *testing.T) {
	box, _ := inRepository(t, "a.txt", "one\n", "b.txt", "two\n")
	wantApproval(t, box, "git diff --no-index a.txt b.txt", "git log -L 1,1:a.txt")
	wantApproval(t, withTools(t, "a.txt", ""), "git show", "git diff")
}

func TestRevisionsThatMayShowASecretFile(t *testing.T) {
	box, repo := inRepository(t, "a.txt", "one\n")
	repo.Write("a.txt", "two\n", "secrets.yaml", "password: hunter1\n")
	repo.Do("stash -qu")
	wantApproval(t, box, "git stash show -p", "git diff $(git merge-base HEAD HEAD)", "git diff $(git merge-base missing HEAD)")
	wantSilence(t, box, "git stash show -p -u", "git stash show -p stash@{$((RANDOM))}",
		"git diff $(git merge-base HEAD HEAD HEAD)", "git diff $(git merge-base --all HEAD HEAD)",
		`git diff "$((RANDOM))$(git merge-base HEAD HEAD)"`, `git diff "$(git merge-base --all HEAD HEAD)..$(git merge-base HEAD HEAD)"`)
	repo.Commit("secrets.yaml", "password: hunter2\n", "b:c/secrets.yaml", "password: hunter2\n")
	wantApproval(t, box, "git show HEAD:a.txt")
	wantSilence(t, box, "git show 'HEAD@{2099-01-01 10:30}'", "git show -- b:c")
}
