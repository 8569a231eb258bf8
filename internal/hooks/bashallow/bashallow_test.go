package bashallow_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/hooks/bashallow"
	"github.com/hookrail/hookrail/internal/hooks/bashblock"
	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/hooks/secretscan"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/presets"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func newWorld(t *testing.T, args ...string) *hooktest.Sandbox {
	t.Helper()
	world, err := testworld.New(t.TempDir())
	if err == nil {
		err = world.Git(world.Tidy, "config", "core.fsmonitor", "./monitor")
	}
	if err != nil {
		t.Fatal(err)
	}
	box := hooktest.New(t, bashallow.Hook(), args...)
	box.Home, box.Dir, box.Env = world.Home, world.Project, world.Env
	box.Env = append(box.Env, "PATH=/usr/local/bin:/usr/bin:/bin", "GITHUB_TOKEN=made-up", "CLAUDE_PROJECT_DIR="+world.Project)
	box.WriteFile(".env", "API_KEY=1\n")
	box.WriteFile("read.sh", "ls\n")
	box.WriteFile("odd/--pre=x", "")
	for _, file := range []string{"HEAD", "objects/x", "refs/x"} {
		box.WriteFile("bare/"+file, "ref: refs/heads/main\n")
	}
	for _, file := range []string{"spaced/a --pre=x", "steered/.npmrc", "steered/package.json", "steered/rust-toolchain", "steered/sub/x"} {
		box.WriteFile(file, "")
	}
	return box
}

var harmless = []string{
	"ls -la", "git diff $(git merge-base main HEAD)..HEAD", "git ls-remote --heads origin",
	"grep -r Close $(go env GOMODCACHE)/example.com",
	`find app -name '*.go' -exec grep -l x {} \;`, "awk '{print $1}' notes.txt", "cat ~/.claude/skills/a/SKILL.md",
	"git status --short && git diff --stat HEAD~1", "git log --oneline -20 | head -5", "git -C app show HEAD:README.md", "git branch -a", "git tag -l 'v*'",
	"git remote -v", "git config user.name", "git stash list", "git reflog -5",
	"cat README.md 2>/dev/null || echo ---", "sed -n '1,20p;/a/{s/a/b/;p}' notes.txt",
	"grep -rn TODO . | sort | uniq -c", "rg -n 'a|b' -g '*.go' app",
	"find . -name '*.go' | xargs wc -l", "cd app && nl -ba server.go", "jq -r .env.name x.json",
	`for f in app/*.go; do [ -f "$f" ] && wc -l "$f"; done`,
	`echo "on $(git branch --show-current): $?"`, "LC_ALL=C sort notes.txt", "/usr/bin/grep a notes.txt",
	"gh pr view 1 --json title -q .title", "gh api repos/a/b/pulls", "go env GOPATH",
	"gofmt -l app", "timeout 5 ls", "bash -c 'ls app'", "node --version", "ls -la .env ~/.ssh",
	"npm view @a/b@1.0 dist.tarball --json", "npm ls --depth=0", "pip show a", "java -version",
	"cargo --version", "kubectl get pods -n a -o wide", "helm list -A", "docker volume ls",
	"tar tzf a.tgz", "unzip -l a.zip", "gzip -dc a.gz", "tmux display -p '#{session_name}:#I'",
	"dpkg -l", "gh api -X GET search/issues -f q=a", "gh api graphql -f query='{ a }'",
	"ls -l $(which node) $JAVA_HOME", "rg a *.md", `find app -name '*.go' -exec rg a {} +`,
	"git log origin/$(git branch --show-current)..HEAD", `printf '%-9s %d\n' a 1`,
	"pnpm ls", "pnpm -r why react", "pnpm -v", "uv pip list", "uv tree --frozen --universal", "uv tool list", "terraform version", "terraform fmt -check -recursive",
	"jj log --ignore-working-copy -n 5", "jj root", "golangci-lint version --short", "systemctl --user is-active x", "brew list --versions", "npm search x --json",
	"go doc net/http Client", "go list -m", "go version", "lsof -i :3000", "ss -tlnp sport = :80", "egrep a notes.txt", "grep -n TODO app", "unzip -l a.zip",
	"n=2; echo $((n * 3 + 0x10)) ${PWD:n}", "for i in 1 2 3; do [[ $i -gt 1 ]] && echo $((i + 1)); done", "for ((i = 0; i < 3; i++)); do echo $i; done | wc -l",
	`[ "$(wc -l < notes.txt)" -gt 1 ] && echo long`, `while IFS= read -r line; do echo "$line"; done < notes.txt`, "git stash show -p", "git grep x HEAD",
}

func TestApprovesWhatOnlyReads(t *testing.T) {
	box := newWorld(t)
	for _, command := range harmless {
		if got := box.Bash(command); got.Verdict != hook.Allow {
			t.Errorf("not approved: %s", command)
		}
	}
}

func wantSilence(t *testing.T, box *hooktest.Sandbox, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if got := box.Bash(command); got.Stdout != "" || got.Status != 0 {
			t.Errorf("%s: got status %d, %s", command, got.Status, got.Stdout)
		}
	}
}

func TestCorpus(t *testing.T) {
	box := newWorld(t)
	for _, commands := range corpus {
		wantSilence(t, box, commands...)
	}
	for name := range strings.FieldsSeq(printers) {
		wantSilence(t, box, name+" .env", name+" --unlisted notes.txt", name+" notes.txt > x")
	}
	for name := range strings.FieldsSeq(mute) {
		wantSilence(t, box, name+" > x", name+" $(rm x)", "./"+name)
	}
}

func hasReadOnlyForm(spec program.Spec) bool {
	return spec.Effect == program.ReadOnly || slices.ContainsFunc(spec.Subs, hasReadOnlyForm)
}

func TestCorpusCoversEveryReadOnlyProgram(t *testing.T) {
	for spec := range program.All() {
		name, _, _ := strings.Cut(strings.ReplaceAll(spec.Names, "|", " "), " ")
		if hasReadOnlyForm(*spec) && corpus[name] == nil && !utils.HasField(printers+" "+mute, name) {
			t.Errorf("%s is read-only in some form: add the spellings with which it is not to corpus_test.go", name)
		}
	}
}

func TestShellFeaturesThatForfeitApproval(t *testing.T) {
	wantSilence(t, newWorld(t),
		"", "ls; (", "LD_PRELOAD=x ls", "GIT_PAGER=x git log", "PATH=.; ls", "path=.; ls", "ANYTHING=x ls", "ls() { :; }; ls", "$X", "./x --help", "ls & rm x",
		"x=$(cat notes.txt); echo $((x))", "echo $(( $(cat notes.txt) ))", "[[ $(cat notes.txt) -eq 1 ]] && ls", "x=$(cat notes.txt); echo ${x@P}", "a=(1); echo ${a[$(cat notes.txt)]}",
		"x=$(cat notes.txt); echo ${(e)x}", "case a in b) rm x;; esac; ls", "while false; do rm x; done", "ls ${X:=$(rm x)}", "x=1; echo ${x:-$(rm x)}", "ls *(e:'rm x':)",
		"x=$(cat .env); ls", "ssh host ls", "ls "+strings.Repeat("a ", 1<<16))
}

func TestTrustedCommands(t *testing.T) {
	box := newWorld(t, "-cmd", "go test", "-cmd", "./check.sh", "-cmd", "make test", "-cmd", "python -m pytest")
	box.WriteFile("check.sh", "#!/bin/sh\nexport GOFLAGS=-v\nrm -rf out\n$CC x > out.log\n")
	box.WriteFile("Makefile", "test:\n\tgo vet ./...\n")
	box.Bash("cd app && go test -race ./... 2>&1 | tail -5").Want(t, hook.Allow, "cmd:go test")
	for _, command := range []string{"./check.sh", "make test", "python -m pytest -q"} {
		t.Run(command, func(t *testing.T) { box.Bash(command).Want(t, hook.Allow, "") })
	}
	wantSilence(t, box, "go test > notes.txt", "go test && rm x", "./go test", "go test -exec 'rm x'", "go build", "GOFLAGS=-x go test", "go test $(cat notes.txt)", "app/check.sh")
}

func TestFailureIsSilent(t *testing.T) {
	box := hooktest.New(t, bashallow.Hook())
	for _, got := range []hooktest.Result{
		box.Raw("{"), box.With("-cmd", "").Bash("ls"), box.Tool("Bash", `{"command":"ls","dangerouslyDisableSandbox":true}`),
	} {
		if got.Status != 0 || got.Stdout != "" {
			t.Errorf("got status %d, %s", got.Status, got.Stdout)
		}
	}
}

func TestNeverApprovesWhatADefaultGuardStops(t *testing.T) {
	box := newWorld(t, "-log", "off")
	pieces := slices.Clone(harmless)
	for _, preset := range presets.All() {
		for _, rule := range preset.Rules {
			pieces = append(pieces, slices.Concat(rule.Stops, rule.Passes)...)
		}
	}
	commands := slices.Clone(pieces)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	for range 1500 {
		operand := pick([]string{".env", "~/.ssh/id_rsa", "~/.aws", ".", "*", ".*", "$GITHUB_TOKEN", "-r", "notes.txt"})
		first := pick([]string{pick(pieces), pick(harmless), pick(harmless) + " " + operand})
		commands = append(commands, first+pick([]string{"; ", " && ", " || ", " | ", " | xargs ", "\n"})+pick(harmless))
	}
	approved := 0
	for _, command := range commands {
		if box.Bash(command).Verdict != hook.Allow {
			continue
		}
		approved++
		for _, guard := range []*hooktest.Sandbox{
			asGuard(box, bashblock.Hook(), "-preset", "default"), asGuard(box, pathguard.Hook(), "-preset", "default"), asGuard(box, secretscan.Hook()),
		} {
			if got := guard.Bash(command); got.Verdict > hook.Allow {
				t.Errorf("approved: %s\n%s", command, got.Reason)
			}
		}
	}
	if approved < 300 {
		t.Errorf("only %d commands were approved, which proves little", approved)
	}
}

func asGuard(box *hooktest.Sandbox, guard hook.Hook, args ...string) *hooktest.Sandbox {
	other := box.With(append(args, "-log", "off")...)
	other.Hook = guard
	return other
}

func TestHiddenWritesCodeAndSecrets(t *testing.T) {
	box := newWorld(t)
	box.WriteFile("deploy/secrets.yaml", "password: 1\n")
	box.WriteFile("hooked/.git/config", "")
	box.WriteFile("hooked/.git/hooks/post-index-change", "")
	box.WriteFile("hooked/sub/x", "")
	box.WriteFile("moved/.git/config", "[core]\n\thooksPath = h\n")
	box.WriteFile("moved/h/post-index-change", "")
	if err := os.Symlink("hooked/sub", box.Dir+"/link"); err != nil {
		t.Fatal(err)
	}
	wantSilence(t, box, "ls {PATH}>/dev/null; ls", "echo x 3<notes.txt >/dev/fd/3", "echo x 1<notes.txt >/dev/stdout", "echo x <notes.txt >/dev/stdin",
		"awk 1 /inet/tcp/0/example.com/80", "git log -L1,5:.env", "go list -m example.com/a@latest", "grep -r password deploy",
		"git -C hooked status", "git -C moved status", "git -C link status")
	box.Bash("grep -r TODO deploy >/dev/stderr").Want(t, hook.Allow, "")
}

func TestSubmodulesHaveSettingsOfTheirOwn(t *testing.T) {
	world, err := testworld.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	box := hooktest.New(t, bashallow.Hook())
	box.Home, box.Dir, box.Env = world.Home, world.Project, world.Env
	git := func(dir, args string) {
		t.Helper()
		if err := world.Git(box.Dir+dir, strings.Fields(args)...); err != nil {
			t.Fatal(err)
		}
	}
	// Neither is in a .gitmodules, and git enters them all the same.
	for _, dir := range []string{"outer", "outer/inner"} {
		git("", "init -q "+dir)
		git("/"+dir, "commit -qm one --allow-empty")
	}
	git("/outer", "add inner")
	git("", "add outer")
	git("", "config branch.fix-proxy-command.merge refs/heads/fix-proxy-command")
	box.Bash("git status; git diff").Want(t, hook.Allow, "")

	git("/outer/inner", "config filter.x.clean false")
	wantSilence(t, box, "git status", "git diff", "git describe --dirty", "git -C outer status")
	git("", "update-index --split-index")
	wantSilence(t, box, "git status")
	box.Bash("git log --oneline; git branch").Want(t, hook.Allow, "")
}

func TestSettingsThatOnlyLookLikeNames(t *testing.T) {
	box := newWorld(t)
	for _, settings := range []string{
		`[branch "a"][core]fsmonitor=x`, `[branch "a"] [filter "b"] x`, "[remote \"origin\"]\nurl = ext::x", "[core]\nworktree = /", `[core] hooksPath = ~/h`,
		`[merge "a"] driver = x`, `[lfs "extension.a"] clean = x`, `[lfs "customtransfer.a"] path = x`, `[url "ext::x"] insteadOf = a`, "[core",
	} {
		box.WriteFile("other/.git/config", settings)
		wantSilence(t, box, "git -C other status")
	}
}

func TestDiffFollowsTheLinksInAFolder(t *testing.T) {
	box := newWorld(t)
	box.WriteFile(".env", "DB_PASSWORD=hunter2\n")
	for _, name := range []string{"old/a", "new/a", "linked/a"} {
		box.WriteFile(name, "")
	}
	if err := os.Symlink("../.env", box.Dir+"/linked/settings"); err != nil {
		t.Fatal(err)
	}
	wantSilence(t, box, "diff -rN old linked", "diff -N old linked", "diff -rN -x a old linked")
	box.Bash("diff -rN old new").Want(t, hook.Allow, "")
}
