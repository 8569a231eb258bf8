package lint_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/hooks/secretscan"
	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

var token = secretstest.New(1).GitHub()

type project struct {
	*hooktest.Sandbox
	t *testing.T
}

func newProject(t *testing.T) project {
	p := project{hooktest.New(t, secretscan.Hook()), t}
	p.WriteFile("~/.gitconfig", "[user]\nname = T\nemail = t@example.com\n[diff]\nnoprefix = true\n[color]\nui = always\n")
	t.Chdir(p.Dir)
	return p
}

func (p project) sh(script string) string {
	p.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Env = p.Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (p project) run(args string) (output string, status int) {
	var out strings.Builder
	status = p.Hook.Main(hook.Process{Args: strings.Fields(args), Env: p.Env, Stdin: strings.NewReader("a\n" + token), Stdout: &out, Stderr: &out})
	if strings.Contains(out.String(), token) {
		p.t.Errorf("%s printed the secret", args)
	}
	return out.String(), status
}

func (p project) want(args string, lines ...string) {
	p.t.Helper()
	if got, status := p.run(args); strings.TrimSpace(got) != strings.Join(lines, "\n") || status != min(len(lines), 1) {
		p.t.Errorf("secret-scan %s: status %d\n%s", args, status, got)
	}
}

func TestWalk(t *testing.T) {
	p := newProject(t)
	for name, content := range map[string]string{
		".gitignore": "build/\n*.log\n", "a.txt": "one\r\ntwo " + token, "build/out.txt": token, "image.bin": "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00\x00\x00\x01\x00\x08\x06\x00 " + token,
		"marked.txt": token + " # gitleaks:allow", "sub/.gitignore": "!keep.log\n", "sub/keep.log": token, "sub/drop.log": token,
		"wide.txt": "\xff\xfe" + strings.Join(strings.Split("a\n"+token, ""), "\x00") + "\x00",
	} {
		p.WriteFile(name, content)
	}
	p.sh("ln -s . loop && mkfifo pipe")
	all := []string{"a.txt:2: github-pat", "sub/keep.log:1: github-pat", "wide.txt:2: github-pat"}
	p.want(".", all...)
	p.sh("git init -q")
	p.want(".", all...)
	p.want("sub", all[1])
	p.want("build", "build/out.txt:1: github-pat")
	p.want("marked.txt image.bin")
	p.want(". -allow-path *.txt", all[1])
	p.want("-", "(standard input):2: github-pat")
	p.sh("git add -f sub/drop.log")
	p.want("sub", "sub/drop.log:1: github-pat", all[1])
}

func TestGit(t *testing.T) {
	p := newProject(t)
	p.WriteFile(".gitattributes", "* -diff\n")
	p.WriteFile("a \"b\" é.txt", "++ one\n"+token+"\n")
	p.sh("git init -q && git add .")
	p.want("-staged", `a "b" é.txt:2: github-pat`)
	commit := p.sh("git commit -qm first && git rev-parse --short=12 HEAD")
	p.sh("echo next >> a*.txt && git add .")
	p.want("-staged")
	second := p.sh("git rm -qf a*.txt && git commit -qm second -m " + token + " && git rev-parse --short=12 HEAD")
	p.want(".")
	p.want("-history", "(commit message):3: github-pat (commit "+second+")", `a "b" é.txt:2: github-pat (commit `+commit+")")
}

func TestPersonalData(t *testing.T) {
	p := newProject(t)
	p.sh("git init -q")
	p.WriteFile("~/terms.txt", "\ufeff# ours\r\n\r\nBlue Heron\r\nacme")
	p.WriteFile("terms.txt", "word\n")
	private := []string{
		"kim.lee@" + "mailhost.org", "/home/" + "klee/src", `C:\Users\` + "klee",
		"https://wiki." + "corp/", "db-01.prod." + "internal", "BLUE heron", "newAcmeClient",
	}
	harmless := "a@example.com git@github.com logo@2x.png /home/user/ $HOME/x this.local .env.local host.docker.internal acmes react@18.2.0"
	p.WriteFile("a.txt", strings.Join(private, "\n")+"\n"+harmless)
	p.want("a.txt")
	p.want("-personal -terms ~/terms.txt a.txt", "a.txt:1: personal-email", "a.txt:2: personal-home-path", "a.txt:3: personal-home-path",
		"a.txt:4: personal-hostname", "a.txt:5: personal-hostname", "a.txt:6: personal-term", "a.txt:7: personal-term")
	if output, status := p.run("-terms terms.txt ."); status != 2 || !strings.Contains(output, "move it out") {
		t.Errorf("terms inside the repository gave status %d: %s", status, output)
	}
}

func TestFormats(t *testing.T) {
	p := newProject(t)
	if output, status := p.run("-format json ."); output != "[]\n" || status != 0 {
		t.Errorf("a clean folder gave status %d: %s", status, output)
	}
	p.WriteFile("a b.txt", "\n"+token)
	for format, want := range map[string]string{
		"json":  `[{"path":"a b.txt","line":2,"rule":"github-pat","certain":true}]`,
		"sarif": `"locations":[{"physicalLocation":{"artifactLocation":{"uri":"a%20b.txt"},"region":{"startLine":2}}}]`,
	} {
		output, status := p.run("-format " + format + " .")
		if compact, err := json.Marshal(json.RawMessage(output)); err != nil || status != 1 || !strings.Contains(string(compact), want) {
			t.Errorf("%s gave status %d: %s", format, status, output)
		}
	}
}

func TestErrors(t *testing.T) {
	p := newProject(t)
	if err := os.Symlink("missing", "dangling"); err != nil {
		t.Fatal(err)
	}
	p.Env = append(p.Env, "PATH="+p.Dir)
	p.WriteFile("a.txt", "hello")
	for _, args := range []string{"missing", "dangling", "-staged", "-personal", "-format xml .", "-rules missing.toml .", "-scanner gitleaks .", ". -nope"} {
		if output, status := p.run(args); status != 2 || !strings.HasPrefix(output, "secret-scan: ") {
			t.Errorf("%s gave status %d: %s", args, status, output)
		}
	}
}
