package bashblock

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/hook"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inWorld returns the default policy, in a project with uncommitted work.
func inWorld(t *testing.T) (*hooktest.Sandbox, *testworld.World) {
	t.Helper()
	world, err := testworld.New(t.TempDir())
	must(t, err)
	box := hooktest.New(t, Hook(), "-preset", "default")
	box.Home, box.Dir, box.Env = world.Home, world.Project, world.Env
	return box, world
}

func TestMessageNamesTheLoss(t *testing.T) {
	box, _ := inWorld(t)
	for command, loss := range map[string]string{
		"git reset --hard":         "2 modified files: app/server.go, notes.txt",
		"rm -rf app":               "1 modified file: app/server.go; 1 untracked file: app/draft.go",
		"git clean -fdX":           "2 ignored files: .env, data/app.sqlite",
		"git branch -D experiment": "1 commit that only experiment has",
		"rm -rf ~/Photos":          "1 file: ~/Photos/2026/a.jpg",
		`rm -rf "$OUT/"*`:          "$OUT is not set",
	} {
		if got := box.Bash(command); !strings.Contains(got.Reason, "At stake: "+loss) || got.Grade < 2 {
			t.Errorf("%s: want %q, got grade %d and:\n%s", command, loss, got.Grade, got.Reason)
		}
	}
}

func TestGrades(t *testing.T) {
	box, _ := inWorld(t)
	for command, want := range map[string]int{
		"git status | head": 0, "cd app && ls 2>/dev/null": 0, "ls > list": 1, "unknown-tool": 1, "git push": 2, "git stash clear": 3,
	} {
		if got := box.Bash(command).Logged.Grade; got == nil || *got != want {
			t.Errorf("%s: want grade %d in the log, got %v", command, want, got)
		}
	}
}

func TestSymlinksAreFollowedAsTheProgramWould(t *testing.T) {
	box, world := inWorld(t)
	must(t, os.Symlink(filepath.Join(world.Home, "Documents"), filepath.Join(world.Project, "docs")))
	for command, want := range map[string]hook.Verdict{
		"rm -rf docs": hook.Pass, "find docs -delete": hook.Pass, "rm -rf docs/": hook.Ask, "rm docs/*": hook.Ask, "find -L docs -delete": hook.Ask,
		"rm -rf docs/../Photos": hook.Ask, "cd docs && rm -rf ./*": hook.Ask, `rm -rf "$(realpath docs)"`: hook.Ask, ": > docs/thesis.txt": hook.Ask,
	} {
		if got := box.Bash(command); got.Verdict != want {
			t.Errorf("%s: want %s, got %s: %s", command, want, got.Verdict, got.Reason)
		}
	}
}

func TestProjectWithoutGit(t *testing.T) {
	box, world := inWorld(t)
	box.Dir = filepath.Join(world.Home, "plain")
	must(t, testworld.WriteFiles(box.Dir, "src/a.py", "x", "src/__pycache__/a.pyc", "x", "dist/a.whl", "x"))
	box.Bash("rm -rf dist src/__pycache__; rm src/a.py").Want(t, hook.Pass, "")
	box.Bash("rm -rf src").Want(t, hook.Ask, "filesystem.uncommitted")
}

func TestWorktreesAndClonesInsideTheProject(t *testing.T) {
	box, world := inWorld(t)
	must(t, world.Git(world.Project, "worktree", "add", "-q", "trees/one", "done"))
	box.Bash("git worktree remove --force trees/one").Want(t, hook.Pass, "")
	box.Bash("rm -rf trees").Want(t, hook.Pass, "")
	must(t, testworld.WriteFiles(world.Project, "trees/one/new.go", "x"))
	box.Bash("git worktree remove --force one").Want(t, hook.Ask, "git.worktree-remove")
	box.Bash("rm -rf trees").Want(t, hook.Ask, "filesystem.uncommitted")

	must(t, world.Git(world.Project, "clone", "-q", world.Project+".git", "-b", "main", "third"))
	box.Bash("rm -rf third").Want(t, hook.Pass, "")
	must(t, world.Git(filepath.Join(world.Project, "third"), "commit", "-qm", "mine", "--allow-empty"))
	box.Bash("rm -rf third").Want(t, hook.Ask, "filesystem.uncommitted")
}

func TestStoredGitAliases(t *testing.T) {
	box, world := inWorld(t)
	must(t, world.Git(world.Project, "config", "alias.undo", "reset --hard"))
	box.Bash("git undo").Want(t, hook.Ask, "git.discard-edits")
	box.Bash("git unknown").Want(t, hook.Pass, "")
}

func TestQueriesRunNoCodeOfTheRepository(t *testing.T) {
	box, world := inWorld(t)
	marker := filepath.Join(world.Home, "ran")
	must(t, testworld.WriteFiles(world.Project, ".gitattributes", "* filter=a=b\n", "README.md", "README\n"))
	for _, key := range []string{"core.fsmonitor", "filter.a=b.clean", "filter.a=b.process"} {
		must(t, world.Git(world.Project, "config", key, "touch "+marker))
	}
	if got := box.Bash("git reset --hard"); !strings.Contains(got.Reason, "3 modified files") {
		t.Errorf("git status did not answer: %s", got.Reason)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("the query ran a command from the repository's config")
	}
}

func TestOrdinaryCallsStartNoGit(t *testing.T) {
	box, _ := inWorld(t)
	stubs := t.TempDir()
	must(t, testworld.WriteFiles(stubs, "git", "#!/bin/sh\n: > \"$0.ran\"\n"))
	box.Env = append(box.Env, "PATH="+stubs)
	box.Bash("git status && git add -A && git commit -m x && git checkout main && git push; rm notes.txt; rm -rf node_modules /tmp/x; echo x > notes.txt").Want(t, hook.Pass, "")
	if _, err := os.Stat(filepath.Join(stubs, "git.ran")); err == nil {
		t.Error("git was started")
	}
}
