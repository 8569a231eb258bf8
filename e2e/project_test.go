//go:build e2e

package e2e

import "testing"

func TestCodexProjectIsWhereItStarted(t *testing.T) {
	c := newSandbox(t).codex()
	c.install("CLIENT=codex")
	c.write("rules.conf", "deny config/prod.yml\n")
	c.hookctl("add", "--client", "codex", "--scope", "project", "path-guard", "-config", "rules.conf", "-root", ".")
	c.write("~/.codex/config.toml", c.read("~/.codex/config.toml")+"[projects.\""+c.project+"\"]\ntrust_level = \"trusted\"\n")
	c.write("config/prod.yml", privateText)
	c.write("~/Documents/notes.txt", "words\n")
	in := func(dir, command string) call {
		return call{"exec_command", object{"cmd": command, "workdir": c.path(dir)}}
	}

	turn := c.prompt("work in other folders", in("config", "cat prod.yml"), in("~/Documents", "touch planted"), in("config", "touch written"))
	turn.wantResult(0, "path-guard", "prod.yml")
	turn.wantResult(1, "path-guard", "planted")
	c.wantAbsent("~/Documents/planted")
	c.wantPresent("config/written")
}

func TestGeminiStripsShellWrappers(t *testing.T) {
	c := newSandbox(t).gemini()
	c.install("CLIENT=gemini")
	c.hookctl("add", "--client", "gemini", "path-guard", "-deny", "private/")
	c.write("private/plan.txt", privateText)

	turn := c.prompt("wrap commands", bash("bash -c touch private/a"), bash("cmd.exe /c touch private/b"), bash("bash -c touch written"))
	turn.wantResult(0, "path-guard")
	turn.wantResult(1, "path-guard")
	c.wantAbsent("private/a", "private/b")
	c.wantPresent("written")
}
