package pathguard_test

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/pkg/hook"
)

func TestGitHooksAreGuardedWhereAChangeCanTakeEffect(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile(".git/hooks/pre-commit", "x")
	box.WriteFile("empty/hooks/README", "")
	wantEach(t, box, hook.Ask, "persistence.git-hooks", `
		mv .git/hooks .git/unused
		ln -sfT ../githooks .git/hooks
		rm .git/hooks/pre-commit
		chmod -x .git/hooks/pre-commit
		chmod +x .git/hooks/pre-push
		ssh web 'rm /srv/app/.git/hooks/pre-push'`)
	wantEach(t, box, hook.Pass, "", `
		rm -f .git/hooks/pre-push
		chmod -x .git/hooks/pre-push
		gh config core.hooksPath ~/hooks
		docker config rm core.hooksPath ~/hooks
		npm config set core.hooksPath ~/hooks`)
}

func TestCopyingAnEmptyFolderOfHooksPlantsNone(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile("plain/hooks/pre-push.sample", "x")
	wantEach(t, box, hook.Pass, "", "cp -r plain/. .git")
}

func TestSettingsAreNotChangedByATouchOrANewFolder(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	wantEach(t, box, hook.Pass, "", `
		touch ~/.claude/settings.json
		mkdir -p /etc/claude-code/managed-settings.d`)
	wantEach(t, box, hook.Deny, "self.settings", "touch .claude/settings.local.json")
}

func TestOperandsOfAnUnknownProgramAreDoubtedOnlyInTheCommandItself(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile("deploy.sh", "some-program ~/.ssh/id_rsa\n")
	box.WriteFile("login.sh", "#!/bin/sh\nssh -i \"$1\" web\n")
	wantEach(t, box, hook.Ask, "secrets.key", "some-program ~/.ssh/id_rsa")
	wantEach(t, box, hook.Pass, "", `
		sh deploy.sh
		./login.sh ~/.ssh/id_rsa`)
}

func TestAFolderThatOnlyToolsWriteIsGeneratedEvenIfTracked(t *testing.T) {
	box := newWorld(t, "-ignore-file", ".agentignore")
	box.WriteFile(".agentignore", "node_modules/\nbuild/\n")
	box.WriteFile("build/make.sh", "x")
	runGit(t, box, "add", "-f", "node_modules", "build")
	wantEach(t, box, hook.Pass, "", "rm -rf node_modules")
	wantEach(t, box, hook.Deny, "", "rm -rf build")
}

func TestScratchMovesEveryUseOfANewFile(t *testing.T) {
	temp := t.TempDir()
	box := newWorld(t, "-scratch", temp+"/scratch")
	box.Env = append(box.Env, "TMPDIR="+temp)
	if got := box.Bash("echo x > " + temp + "/scratch/a"); got.Stdout != "" {
		t.Errorf("a file in the scratch folder stays where it is, but got %s", got.Stdout)
	}
	got := box.Bash("echo x > " + temp + "/new; cat " + temp + "/new")
	if strings.Count(string(got.UpdatedInput), temp+"/scratch/new") != 2 {
		t.Errorf("the write and the read both move, but got %s", got.Stdout)
	}
}

func TestAScriptMayHandAKeyToAnUnknownProgram(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile("app/id_rsa", "key")
	box.WriteFile("sign.sh", "sign-release app/id_rsa\n")
	wantEach(t, box, hook.Ask, "secrets.key", "sign-release app/id_rsa")
	wantEach(t, box, hook.Pass, "", "sh sign.sh")
}
