package bashallow_test

import (
	"os"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/hooks/bashallow"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// withTools returns a project in a home where Go 1.24.2, pnpm 9.1.0 and a version manager seem to be installed. Nothing runs them.
func withTools(t *testing.T, files ...string) *hooktest.Sandbox {
	t.Helper()
	box := hooktest.New(t, bashallow.Hook(), "-log", "off")
	home := utils.Resolve(t.TempDir())
	box.Home, box.Dir = home, home+"/project"
	box.Env = utils.Env{"HOME=" + home, "CLAUDE_PROJECT_DIR=" + box.Dir, "PATH=" + strings.ReplaceAll("~/project/bin:~/go/bin:~/pnpm/bin:~/corepack/bin:~/shims", "~", home)}
	tools := []string{"go/bin/go", "pnpm/bin/pnpm", "corepack/bin/npm", "shims/ruby"}
	err := testworld.WriteFiles(home, "go/VERSION", "go1.24.2\ntime 0\n", "pnpm/package.json", `{"name":"pnpm","version":"9.1.0"}`, ".npmrc", "", "project/sub/x", "")
	for _, tool := range tools {
		if err == nil {
			err = testworld.WriteFiles(home, tool, "")
		}
		if err == nil {
			err = os.Chmod(home+"/"+tool, 0o700)
		}
	}
	if err == nil {
		err = testworld.WriteFiles(box.Dir, files...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return box
}

func TestProjectFilesThatSteerATool(t *testing.T) {
	for _, test := range []struct {
		command, file, text string
		approved            bool
	}{
		{"go version", "go.mod", "module m\ngo 1.24 // a comment\ntoolchain go1.24.2\n", true},
		{"go version", "go.mod", "module m\ngo 1.99.0\n", false},
		{"go env GOPATH", "go.mod", "module m\r\n\tgo 1.24.3\r\n", false},
		{"go list -m", "go.work", "go 1.21\ntoolchain go1.25.0\n", false},
		{"go version", "go.mod", "toolchain go1.22.0-custom\n", false},
		{"go version", "go.mod", "go \"1.99\"\n", false},
		{"go doc fmt", "go.mod", "module m\n", false},
		{"pnpm ls", "package.json", `{"packageManager":"pnpm@9.1.0+sha512.0"}`, true},
		{"pnpm ls", "package.json", `{"packageManager":"pnpm@9.2.0"}`, false},
		{"pnpm -v", "package.json", `{"packageManager":"pnpm@https://example.com/a.tgz"}`, false},
		{"pnpm ls", "package.json", `{"devEngines":{}}`, false},
		{"pnpm ls", "package.json", `{"pnpm":{"configDependencies":{}}}`, false},
		{"pnpm ls", "package.json", `{`, false},
		{"pnpm why a", ".pnpmfile.cjs", "", false},
		{"pnpm ls", ".npmrc", "", false},
		{"pnpm ls", "pnpm-workspace.yaml", "packages: [a]\ncatalog: {b: 1}\n", true},
		{"pnpm ls", "pnpm-workspace.yaml", "packages: [a]\npnpmfile: x.cjs\n", false},
		{"pnpm ls", "pnpm-workspace.yaml", "packages: [a\n", false},
		{"npm ls", "package.json", `{}`, true},
		{"npm ls", "package.json", `{"packageManager":"npm@1.0.0"}`, false},
		{"npm ls", "sub/.npmrc", "", false},
		{"npm ls", ".npmrc", "", true}, // the folder above is no package
		{"uv pip list", "pyproject.toml", "[project]\n", true},
		{"uv pip list", "pyproject.toml", "[tool.uv.pip]\npython = './x'\n", false},
		{"uv pip list", ".venv/pyvenv.cfg", "", false},
		{"uv --version", ".venv/pyvenv.cfg", "", true},
		{"uv pip list", ".python-version", "3.12\n", true},
		{"uv pip list", ".python-version", "./x\n", false},
		{"terraform version", ".terraform-version", "", false},
		{"jj root", ".jj/repo/store", "", true},
		{"jj root", ".jj/repo/config.toml", "", false},
		{"jj root", ".jj/repo", "../other", false},
		{"ruby -v", ".tool-versions", "ruby 3.3.0\n", true},
		{"ruby -v", ".tool-versions", "ruby path:./x\n", false},
		{"ruby -v", "mise.toml", "", false},
		{"node -v", "mise.toml", "", true},
		{"python --version", "bin/python", "", false},
		{"/usr/bin/python --version", "bin/python", "", true},
		{"cd $(cat x) && npm ls", "package.json", "{}", false},
	} {
		got := withTools(t, test.file, test.text).Bash("cd sub && " + test.command)
		if approved := got.Verdict == hook.Allow; approved != test.approved {
			t.Errorf("%s, with %q in %s: approved is %v", test.command, test.text, test.file, approved)
		}
	}
}

func inRepository(t *testing.T, files ...string) (*hooktest.Sandbox, testrepo.Repo) {
	t.Helper()
	repo := testrepo.New(t, files...)
	box := hooktest.New(t, bashallow.Hook(), "-log", "off")
	box.Dir, box.Env = repo.Dir, repo.Env
	box.Home = box.Env.Home()
	return box, repo
}

func wantApproval(t *testing.T, box *hooktest.Sandbox, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if box.Bash(command).Verdict != hook.Allow {
			t.Errorf("not approved: %s", command)
		}
	}
}

// Each query is also put to git itself: it is approved unless git prints the password.
func TestDiffsThatShowASecretFile(t *testing.T) {
	box, repo := inRepository(t, "a.txt", "one\n", "deploy/secrets.yaml", "password: hunter1\n")
	repo.Do("tag first")
	repo.Commit("deploy/secrets.yaml", "password: hunter2\n")
	repo.Write("deploy/secrets.yaml", "password: hunter3\n")
	repo.Do("stash", "rm -rq deploy", "commit -qm gone")
	repo.Commit("a.txt", "two\n")
	repo.Write("a.txt", "three\n")
	for _, query := range []string{
		"show", "show HEAD~1", "show -2", "show --stat HEAD~1", "show --stat -p HEAD~1", "show -s HEAD~1", "show :/gone", "show HEAD:a.txt", "show HEAD~1 -- a.txt",
		"show HEAD:a.txt HEAD~1", "show first", "show nothing", "log", "log -p", "log -p -1", "log -p a.txt", "log --graph --oneline -U1", "log --stat", "log -p -- deploy",
		"diff", "diff HEAD~1", "diff HEAD~2", "diff HEAD~2 --name-only", "diff --exit-code first", "diff first a.txt", "diff --cached first", "diff first: HEAD:",
		"--no-pager -C . diff first...HEAD", "stash show", "stash show -p", "stash show -p stash@{0}", "grep password", "grep password first", "grep -e password first --",
		"grep -l password first", "grep --cached password", "grep password HEAD",
	} {
		output, _ := repo.Try(strings.Fields(query)...)
		if approved := box.Bash("git "+query).Verdict == hook.Allow; approved == strings.Contains(output, "hunter") {
			t.Errorf("git %s: approved is %v, and it prints:\n%s", query, approved, output)
		}
	}
	wantSilence(t, box, "git diff $(git merge-base first HEAD)", "git show $(git rev-parse HEAD~1)", "git show HEAD~$((RANDOM))", "git grep password $(git merge-base first HEAD)",
		"git stash show -p 0", "git diff $(git merge-base --octopus first HEAD HEAD)")
	wantApproval(t, box, "git diff $(git merge-base HEAD~1 HEAD)", "git show $(git rev-parse HEAD)", "git -C missing show")
}

func TestSecretsInGitsOwnFiles(t *testing.T) {
	box, repo := inRepository(t, "a.txt", "one\n", "terraform.tfstate.backup", "", "out/.next/standalone/.env", "DB_PASSWORD=hunter2\n")
	repo.Write(".git/modules/x/config", "")
	wantSilence(t, box, "cat terraform.tfstate.backup", "grep -r url .git", "grep -r url .git/modules/x", "cat .git/modules/x/config", "grep -ri password out",
		"ls ~/.local/state/hookrail/approvals")
	wantApproval(t, box, "cat .git/HEAD", "grep -r main .git/refs", "grep -r url .", "git remote -v")
	repo.Do("remote add origin https://user:" + "h4nter2Xq9" + "@example.com/a.git")
	wantSilence(t, box, "grep -r url .", "git remote -v", "git config remote.origin.url")
	wantApproval(t, box, "grep -r --exclude-dir=.git url .")
}

func TestRemotesThatTheRepositoryChooses(t *testing.T) {
	for setting, approved := range map[string]bool{
		"remote.origin.url git@github.com:a/b.git": true, "remote.origin.url ../other": true, "alias.x !program": true,
		"remote.origin.url https://github.com.example.com/a": false, "remote.origin.url example.com:a": false, "branch.main.remote https://example.com/a": false,
		"url.https://example.com/.insteadOf https://github.com/": false, "http.curloptResolve github.com:443:192.0.2.1": false,
	} {
		box, repo := inRepository(t, "a.txt", "")
		repo.Do("config " + setting)
		if got := box.Bash("git ls-remote").Verdict == hook.Allow; got != approved {
			t.Errorf("%s: approved is %v", setting, got)
		}
	}
}
