package bashblock

import (
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestOtherTools(t *testing.T) {
	box := hooktest.New(t, Hook(), "-preset", "default", "-default", "ask")
	box.Tool("mcp__shell__run_command", `{"command":"test-block"}`).Want(t, hook.Deny, "canary.test-block")
	box.Tool("mcp__fs__delete_file", `{"path":"~"}`).Want(t, hook.Pass, "")
	box.Tool("Write", `{"file_path":"~/.bashrc","content":""}`).Want(t, hook.Pass, "")
}

func TestDiscardingAWorktree(t *testing.T) {
	const discard = `{"action":"remove","discard_changes":true}`
	repo := testrepo.New(t, "a.txt", "a")
	repo.Git("worktree", "add", "-b", "try", ".claude/worktrees/try it")
	worktree := repo.In(".claude/worktrees/try it")
	box := hooktest.New(t, Hook(), "-preset", "default")
	box.Env = append(box.Env, "CLAUDE_PROJECT_DIR="+repo.Dir)
	box.Dir = worktree.Dir
	box.Tool("ExitWorktree", discard).Want(t, hook.Pass, "")

	worktree.Write("a.txt", "edited")
	box.Tool("ExitWorktree", discard).Want(t, hook.Ask, "git.worktree-remove")
	box.Tool("ExitWorktree", `{"action":"keep","discard_changes":true}`).Want(t, hook.Pass, "")
	box.Tool("ExitWorktree", `{"action":"remove"}`).Want(t, hook.Pass, "") // the tool itself refuses

	worktree.Commit()
	box.Tool("ExitWorktree", discard).Want(t, hook.Ask, "git.branch-delete")

	repo.Write("a.txt", "edited")
	box.Dir = repo.Dir
	box.Tool("ExitWorktree", discard).Want(t, hook.Pass, "") // it is in no worktree
}
