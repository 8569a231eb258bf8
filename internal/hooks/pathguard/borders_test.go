package pathguard_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hookrail/hookrail/pkg/hook"
)

func TestBordersOfGitHooks(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	wantEach(t, box, hook.Ask, "", `
		echo x > .git/modules/lib/hooks/pre-commit
		git config --global core.hooksPath ~/hooks`)
	wantEach(t, box, hook.Pass, "", `
		echo x > .git/notes/hooks/todo
		npm config --global core.hooksPath ~/hooks
		git log --global core.hooksPath ~/hooks
		git config --global core.hooksPath
		git config --global core.excludesFile ~/ignore`)
}

func TestBordersOfReplacingAnEnvFile(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	temp := t.TempDir()
	box.WriteFile(temp+"/.env", "API_KEY=correct-horse-battery\n")
	box.WriteFile("setup.sh", "cp .env.example .env\n")
	wantEach(t, box, hook.Ask, "secrets.env", "cp .env.example .env")
	wantEach(t, box, hook.Pass, "", `
		cp .env.example `+temp+`/.env
		sh setup.sh
		[ -f .env ] && echo there; grep -q PORT README.md || { [ -f .env ] || cp .env.example .env; }`)
}

func TestBordersOfTheGuardsOwnFiles(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	target := box.WriteFile("~/dotfiles/agent.toml", "")
	if err := os.MkdirAll(filepath.Join(box.Home, ".codex"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, filepath.Join(box.Home, ".codex", "config.toml")); err != nil {
		t.Fatal(err)
	}
	wantEach(t, box, hook.Deny, "", `
		echo x > ~/dotfiles/agent.toml
		echo x > /opt/libexec/hookrail/notes`)
	wantEach(t, box, hook.Pass, "", "echo x > "+t.TempDir()+"/libexec/hookrail/notes")
}

func TestScratchLeavesSomeCallsAlone(t *testing.T) {
	temp := t.TempDir()
	box := newWorld(t, "-scratch", temp+"/scratch")
	box.Env = append(box.Env, "TMPDIR="+temp)
	box.WriteFile(temp+"/there", "x")
	box.WriteFile("build.sh", "echo x > "+temp+"/new\n")
	for command, isMoved := range map[string]bool{
		"echo x > " + temp + "/new": true, "echo x > " + temp + "/there": false, "ssh host 'echo x > " + temp + "/new'": false, "sh build.sh": false,
	} {
		if got := box.Bash(command); got.Verdict != hook.Pass || got.UpdatedInput != "" != isMoved {
			t.Errorf("%s: got %s", command, got.Stdout)
		}
	}
}
