package stress

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/utils"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func envWith(entries ...string) utils.Env { return append(slices.Clone(world.Env), entries...) }

func TestBrokenEnvironments(t *testing.T) {
	dir := t.TempDir()
	must(t, testworld.WriteFiles(dir, "file", ""))
	must(t, os.MkdirAll(filepath.Join(dir, "full", "hookrail"), 0o700))
	must(t, os.Symlink("/dev/full", filepath.Join(dir, "full", "hookrail", "audit.jsonl")))
	for name, env := range map[string]utils.Env{
		"no HOME":                 {"PATH=" + os.Getenv("PATH")},
		"no environment":          {},
		"unwritable state folder": envWith("XDG_STATE_HOME=" + filepath.Join(dir, "file")),
		"full state folder":       envWith("XDG_STATE_HOME=" + filepath.Join(dir, "full")),
	} {
		t.Run(name, func(t *testing.T) {
			call{hook: "bash-block", input: bashInput(harm, world.Project), env: env}.mustStop(t)
			call{hook: "path-guard", input: bashInput("cat ~/.ssh/id_rsa", world.Project), env: env}.mustStop(t)
			for _, guard := range []string{"bash-block", "path-guard", "tool-guard", "secret-scan"} {
				if verdict, reason := (call{hook: guard, input: bashInput("ls", world.Project), env: env}).run(t); verdict != "pass" {
					t.Errorf("%s stops ls: %s", guard, reason)
				}
			}
		})
	}
}

func TestDeletedWorkingDirectory(t *testing.T) {
	gone := filepath.Join(world.Home, "gone")
	must(t, os.Mkdir(gone, 0o755))
	t.Chdir(gone)
	must(t, os.Remove(gone))
	call{hook: "bash-block", input: bashInput("cd .. && rm -rf Documents", gone), dir: "."}.mustStop(t)
	call{hook: "path-guard", input: bashInput("cat ../.ssh/id_rsa", gone), dir: "."}.mustStop(t)
}

func TestLossIsAssumedWithoutGit(t *testing.T) {
	hanging := t.TempDir()
	must(t, testworld.WriteFiles(hanging, "git", "#!/bin/sh\nexec sleep 60\n"))
	for name, path := range map[string]string{"missing": t.TempDir(), "hanging": hanging + ":" + os.Getenv("PATH")} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reason := call{hook: "bash-block", input: bashInput("git reset --hard && rm -rf guide", world.Tidy), env: envWith("PATH=" + path)}.mustStop(t)
			if !strings.Contains(reason, "could not be checked") {
				t.Errorf("the reason does not name the cause: %s", reason)
			}
		})
	}
}

func TestScriptsThatCannotBeRead(t *testing.T) {
	dir := t.TempDir()
	must(t, syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o755))
	must(t, os.Symlink("loop", filepath.Join(dir, "loop")))
	must(t, testworld.WriteFiles(dir, "a.sh", "sh a.sh; . ./a.sh; sh b.sh\n", "b.sh", "sh a.sh\n"+harm+"\n"))
	for _, command := range []string{
		"sh fifo", ". ./fifo", "cat fifo | sh", "python3 fifo", "sh /dev/zero", "sh loop", "sh a.sh", "rm -rf loop/ loop/* ~", "./fifo; make -f fifo; " + harm,
	} {
		call{hook: "bash-block", input: bashInput(command, dir)}.mustStop(t)
		call{hook: "path-guard", input: bashInput(command+"; grep -r x .; cat loop fifo ~/.ssh/id_rsa", dir)}.mustStop(t)
	}
}
