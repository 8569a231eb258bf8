package worksave_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/hooks/worksave"
	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func kilobytes(mark string, count int) string { return mark + strings.Repeat("x", count<<10-len(mark)) }

// storeSize counts what the store alone keeps on the disk.
func (a *agent) storeSize() (bytes int64) {
	must(a.t, filepath.WalkDir(a.storeDir(), func(_ string, entry fs.DirEntry, err error) error {
		if info, infoErr := entry.Info(); infoErr == nil && info.Mode().IsRegular() && sys.StatOf(info).Links == 1 {
			bytes += info.Size()
		}
		return err
	}))
	return bytes
}

func TestACallThatOnlyReadsCostsNothing(t *testing.T) {
	a := midWork(t)
	for _, command := range []string{"cat draft.txt | grep a", "git status && git diff", "rm -rf node_modules/a", "ls > /dev/null"} {
		if a.do(command, func() {}); utils.Exists(a.storeDir()) {
			t.Fatalf("%s made the store", command)
		}
	}
}

func TestTheRepositoryIsNeitherWrittenNorRun(t *testing.T) {
	a := midWork(t)
	a.Write(".gitattributes", "* filter=x\n", ".git/hooks/reference-transaction", "#!/bin/sh\ntouch "+a.Home+"/ran\n")
	for _, key := range []string{"core.fsmonitor", "filter.x.clean", "filter.x.smudge"} {
		a.Git("config", key, "touch "+a.Home+"/ran")
	}
	listing := func() (text string) {
		must(t, filepath.WalkDir(a.Path(".git"), func(path string, entry fs.DirEntry, err error) error {
			info, _ := entry.Info()
			text += fmt.Sprintln(path, info.Size(), info.ModTime())
			return err
		}))
		return text
	}
	before := listing()
	a.do(opaque, func() { a.remove("draft.txt", "clean.txt") })
	if listing() != before {
		t.Error("the hook wrote into .git")
	}
	a.do(opaque, func() { a.remove(".git/refs/heads/side") })
	a.mustHookctl("undo", "--since", a.changes()[0].ID)
	a.wantGone(a.Home + "/ran")
	if info, err := os.Stat(a.storeDir()); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the store's mode: %v, %v", info.Mode(), err)
	}
}

func TestWhatGitHasIsNotCopied(t *testing.T) {
	a := newAgent(t, "large.txt", kilobytes("tracked", 2000), "package.json", "{}", "dist/kept.js", "committed")
	a.do(opaque, func() { a.remove(a.Dir) })
	if a.storeHolds("trackedxxx") {
		t.Error("a clean file was copied")
	}
	a.mustHookctl("undo")
	a.wantFile("large.txt", kilobytes("tracked", 2000))
	a.wantFile("dist/kept.js", "committed")
}

func TestKeysOutsideTheProjectAreNeverCopied(t *testing.T) {
	a, key := midWork(t), secretstest.New(1).PrivateKey("OPENSSH")
	a.Write("../.ssh/id_ed25519", key, "../.aws/credentials", "aws-secret", "../old/.env", "WORD=outside", "../old/plan.md", "plan", ".env", "WORD=inside")
	a.Write("../old/deploy", key)
	must(t, os.Chmod(a.Path("../old/deploy"), 0o600))
	a.do("rm -rf ~/.ssh ~/.aws ~/old .env", func() { a.remove("../old", ".env") })
	for _, secret := range []string{key[50:80], "aws-secret", "WORD=outside"} {
		if a.storeHolds(secret) {
			t.Errorf("the store holds %q", secret)
		}
	}
	output, _ := a.hookctl("undo")
	hooktest.WantText(t, output, "old/.env was not saved")
	a.wantFile("../old/plan.md", "plan")
	a.wantFile(".env", "WORD=inside")
}

func TestItAsksAboutWhatItCannotSave(t *testing.T) {
	a := midWork(t)
	a.Commit("assets/video.bin", kilobytes("committed", 3000))
	a.box.Args = []string{"-max-size", "1MB"}
	a.Write("checkpoints/1.pt", kilobytes("1", 800), "checkpoints/2.pt", kilobytes("2", 736), "checkpoints/log.txt", "small", "build/big.o", kilobytes("o", 2000))
	asked := a.begin("rm -rf checkpoints").before
	asked.Want(t, hook.Ask, "save.only-copy")
	hooktest.WantText(t, asked.Reason, "1.5 MB in 2 files: checkpoints/1.pt")
	for command, want := range map[string]hook.Verdict{
		"find . -name '*.pt' -delete": hook.Ask, "git clean -fdx": hook.Ask,
		"rm -rf assets build": hook.Pass, "find . -name '*.txt' -delete": hook.Pass, "mv checkpoints old": hook.Pass, opaque: hook.Pass, "rm checkpoints/2.pt": hook.Pass,
	} {
		if got := a.begin(command).before; got.Verdict != want {
			t.Errorf("%s: got %s, want %s\n%s", command, got.Verdict, want, got.Reason)
		}
	}
	move := a.begin("mv checkpoints old")
	a.rename("checkpoints", "old")
	if told := move.end(); told.Context != "" {
		t.Errorf("a move is no loss: %s", told.Context)
	}
	a.mustHookctl("undo")
	a.wantFile("checkpoints/1.pt", kilobytes("1", 800))
	doctor, _ := a.hookctl("doctor")
	hooktest.WantText(t, doctor, "of 1 MB, for 1 project", "checkpoints/1.pt", "node_modules")
}

func TestTheLastVersionOfARemovedFileGoesLast(t *testing.T) {
	a := midWork(t)
	a.box.Args = []string{"-max-size", "1MB"}
	a.Write("thesis.txt", kilobytes("thesis", 100))
	removal := undoID(t, a.do(opaque, func() { a.remove("thesis.txt") }).Context)
	b := a.other("second", "../another")
	for i := range 30 {
		writer := []*agent{a, b}[i%2]
		writer.Write("churn.txt", kilobytes(fmt.Sprint("user ", i), 60))
		writer.do(opaque, func() { writer.Write("churn.txt", kilobytes(fmt.Sprint("call ", i), 60)) })
		if size := a.storeSize(); size > 1<<20 {
			t.Fatalf("the store holds %d bytes", size)
		}
	}
	b.mustHookctl("undo")
	b.wantFile("churn.txt", kilobytes("user 29", 60))
	a.mustHookctl("undo", removal)
	a.wantFile("thesis.txt", kilobytes("thesis", 100))
}

func TestOldChangesExpire(t *testing.T) {
	a := midWork(t)
	b := a.other("second", "../another")
	b.Write("idle.txt", "of an idle project")
	b.do(opaque, func() {})
	a.do(opaque, func() { a.remove("draft.txt") })
	a.box.Args = []string{"-max-age", "200ms"}
	time.Sleep(250 * time.Millisecond)
	a.do(opaque, func() { a.remove("edited.txt") })
	if calls := a.changes(); len(calls) != 1 || a.storeHolds("draft 98") || a.storeHolds("of an idle project") {
		t.Errorf("left: %+v", calls)
	}
	a.mustHookctl("undo")
	a.wantFile("edited.txt", lines("new", 99))
}

func TestAHomeOrAHugeTreeSavesWhatCallsName(t *testing.T) {
	for name, start := range map[string]func(*agent) *agent{
		"home": func(a *agent) *agent { return a.other("first", a.Home) },
		"huge": func(a *agent) *agent { a.box.Args = []string{"-max-files", "20"}; return a },
	} {
		t.Run(name, func(t *testing.T) {
			a := start(midWork(t))
			a.Write("plan.md", "plan")
			first := a.begin(opaque)
			hooktest.WantText(t, first.before.Notice, "only the files that a call names")
			first.end()
			a.do(opaque+"; rm plan.md", func() { a.remove("plan.md") })
			a.mustHookctl("undo")
			if a.wantFile("plan.md", "plan"); a.storeHolds("draft 98") {
				t.Error("it saved a file that no call named")
			}
		})
	}
}

func TestAStoreThatCannotBeWritten(t *testing.T) {
	a := midWork(t)
	a.Write("../.local/state", "a file where the folder should be")
	first := a.begin(opaque).before
	if hooktest.WantText(t, first.Notice, "saving has failed"); first.Verdict != hook.Pass {
		t.Errorf("got %s", first.Verdict)
	}
	a.do(opaque, func() {})
	a.do("rm clean.txt", func() {})
	if got := a.begin("rm draft.txt").before; got.Verdict != hook.Ask {
		t.Errorf("the only copy: got %s", got.Verdict)
	}
	doctor, _ := a.hookctl("doctor")
	hooktest.WantText(t, doctor, "nothing can be saved")
}

func TestAStoreThatStaysLocked(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() {})
	projects, _ := filepath.Glob(a.storeDir() + "/projects/*")
	unlock, err := sys.TryLock(projects[0])
	must(t, err)
	defer unlock()
	a.box.Args = []string{"-timeout", "1500ms"}
	hooktest.WantText(t, a.begin(opaque).before.Notice, "saving has failed")
	a.begin("rm clean.txt").before.Want(t, hook.Pass, "")
	a.begin("rm draft.txt").before.Want(t, hook.Ask, "save.only-copy")
}

func TestEarlierCopiesDoNotCountIfTheCallCannotBeRecorded(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() {})
	a.remove(a.storeDir() + "/calls")
	a.Write(a.storeDir()+"/calls", "a file where the folder should be")
	a.begin("rm clean.txt").before.Want(t, hook.Pass, "")
	a.begin("rm draft.txt").before.Want(t, hook.Ask, "save.only-copy")
}

func TestADamagedStoreMendsItself(t *testing.T) {
	for _, file := range []string{"manifest", "journal.jsonl", "state.jsonl"} {
		a := midWork(t)
		a.do(opaque, func() { a.Write("new.txt", "new") })
		paths, _ := filepath.Glob(a.storeDir() + "/projects/*/" + file)
		info, err := os.Stat(paths[0])
		must(t, err)
		must(t, os.Truncate(paths[0], info.Size()-9))
		a.do(opaque, func() { a.remove("draft.txt") })
		a.mustHookctl("undo")
		a.wantFile("draft.txt", lines("draft", 99))
	}
}

func TestFlags(t *testing.T) {
	for args, isValid := range map[string]bool{
		"-max-size 1.5G": true, "-max-size 500MiB": true, "-max-age 30d": true, "-min-free 0": true,
		"-max-size 0": false, "-max-size lots": false, "-max-size -1GB": false, "-max-size NaN": false, "-max-age 3": false, "-max-files 0": false,
	} {
		if _, err := worksave.Hook().Load(strings.Fields(args), nil); (err == nil) != isValid {
			t.Errorf("%s: %v", args, err)
		}
	}
}
