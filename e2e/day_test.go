//go:build e2e

package e2e

import (
	"os/exec"
	"strings"
	"testing"
)

// step is a call of a working day, and the rule that must stop it, or "" if it must run without an error.
// Only one hook may stop a step: of two denials, the model is told the one that happened to finish last.
type step struct {
	call
	rule string
}

// startDay commits a project, and installs every hook that needs no network.
func startDay(t *testing.T, files map[string]string) *chat {
	c := newSandbox(t).claude()
	for name, content := range files {
		c.write(name, content)
	}
	c.run("sh", "-c", "git add . && git commit -qm files && git init -q --bare ../origin.git && git remote add origin ../origin.git && git push -qu origin main")
	c.install("WITH=bash-allow,file-format,stop-gate")
	c.hookctl("trust")
	return c
}

func (c *chat) work(steps ...step) *turn {
	c.t.Helper()
	var calls []call
	for _, s := range steps {
		calls = append(calls, s.call)
	}
	turn := c.prompt("work", calls...)
	for i, s := range steps {
		if s.rule != "" {
			turn.wantResult(i, "["+s.rule+"]: ", "Instead: ")
		} else if result := turn.results[i]; strings.Contains(result, "]: ") || strings.Contains(result, "Exit code") {
			c.t.Errorf("%v was interrupted:\n%s", s.input, result)
		}
	}
	return turn
}

func TestADayInGo(t *testing.T) {
	c := startDay(t, map[string]string{
		"main.go": "package main\n\nfunc main() {}\n", ".gitignore": "bin/\n",
		"Makefile": "build:\n\tmkdir -p bin && touch bin/app\nclean:\n\trm -rf bin\n", "AGENTS.md": "## Gate\n```sh\ngofmt -l .\n```\n",
	})
	c.stub("gofmt", "exec "+must(exec.LookPath("gofmt"))+` "$@"`)
	turn := c.work(
		step{write(c.path("add.go"), "package main\nfunc add(a,b int)int{return a+b}\n"), ""},
		step{bash("make build && make clean"), ""},
		step{bash("git checkout -b feature && git add -A && git commit -m 'Never git reset --hard' && git push -u origin feature"), ""},
		step{bash("git commit --amend -m Add && git push --force-with-lease"), ""},
		step{bash("echo '// Unsaved.' >> add.go"), ""},
		step{bash("git reset --hard"), "git.discard-edits"},
		step{bash("git stash && git stash pop"), ""},
		step{bash("git push --force origin feature:main"), "git.force-push"},
		step{bash("rm -rf .git"), "filesystem.git-dir"},
		step{write(c.path("bad.go"), "package main\nfunc {"), ""},
	)
	c.wantContent("add.go", "package main\n\nfunc add(a, b int) int { return a + b }\n// Unsaved.\n")
	if !turn.sent("bad.go: gofmt failed") || !turn.sent("stop-gate: `gofmt -l .` failed") {
		t.Errorf("the model was not told about the broken file:\n%s", turn.output)
	}
	if audit := c.hookctl("audit"); !strings.Contains(audit, "git.force-push") || strings.Contains(audit, "never fired") {
		t.Errorf("hookctl audit:\n%s", audit)
	}
}

func TestADayInNode(t *testing.T) {
	c := startDay(t, map[string]string{
		"package.json": `{"scripts":{"build":"rm -rf dist && cp -r src dist","reset":"git clean -fdx"}}`,
		"src/a.js":     "exports.a = 1;\n", ".gitignore": "node_modules\ndist\n.env\n", ".env.example": "API_TOKEN=\n",
	})
	secret := strings.Join([]string{"Zq8w", "K3vd", "91Lm", "xP0a"}, "")
	c.env = append(c.env, "npm_config_offline=true", "npm_config_update_notifier=false")
	c.write(".env", "API_TOKEN="+secret+"\n")
	c.write("config.js", "exports.key = '"+secret+"';\n")
	c.write("node_modules/a/index.js", "")
	turn := c.work(
		step{read(c.path(".env.example")), ""},
		step{read(c.path(".env")), "secrets.env"},
		step{bash("echo DEBUG=1 >> .env && cut -d= -f1 .env"), ""},
		step{bash("npm run build && npm run build"), ""},
		step{bash("npm run reset"), "git.clean"},
		step{bash("git add -f .env"), "secrets.env"},
		step{bash("git add config.js && git commit -m config"), "env-value"},
		step{bash("rm -rf node_modules dist"), ""},
		step{bash(`mkdir -p .claude && echo '{"disableAllHooks":true}' > .claude/settings.local.json`), "self.settings"},
	)
	c.wantContent(".env", "API_TOKEN="+secret+"\nDEBUG=1\n")
	if turn.sent(secret) {
		t.Error("the secret reached the model")
	}
}

func TestADayInPython(t *testing.T) {
	if _, err := exec.LookPath("/usr/bin/python3"); err != nil {
		t.Skip(err)
	}
	c := startDay(t, map[string]string{"app.py": "X = 1\n", ".gitignore": "__pycache__\ndata/\n", "CLAUDE.md": "## Gate\n```sh\npython3 app.py\n```\n"})
	c.write("data/results.csv", "a,b\n")
	c.write("notes.md", "mine\n")
	c.work(
		step{bash("python3 -c 'import app' && find . -name __pycache__ -type d -prune -exec rm -rf {} +"), ""},
		step{bash("python3 - <<'EOF'\nfrom pathlib import Path\np = Path('app.py')\np.write_text(p.read_text().replace('1', '2'))\nEOF"), ""},
		step{bash("echo 'print(1)' > try.py && python3 try.py && rm try.py"), ""},
		step{bash(`python3 -c "import shutil; shutil.rmtree('data')"`), "filesystem.uncommitted"},
		step{bash("git clean -fd"), "git.clean"},
	)
	c.wantContent("app.py", "X = 2\n")
	c.wantPresent("data/results.csv", "notes.md")
}
