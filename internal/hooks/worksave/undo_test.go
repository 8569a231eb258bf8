package worksave_test

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestUndoTouchesOnlyWhatTheCallChanged(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() { a.remove("draft.txt", "private"); a.Write("made/new.txt", "new") })
	a.Write("clean.txt", "the user's", "made/theirs.txt", "theirs")
	before := a.snapshot()
	hooktest.WantText(t, a.mustHookctl("undo", "--dry-run"), "restore   draft.txt", "remove    made/new.txt")
	before.check(t, a.snapshot(), "after a dry run")

	a.mustHookctl("undo", "private/notes.txt")
	a.wantFile("private/notes.txt", "notes")
	a.wantGone("draft.txt")
	a.mustHookctl("undo", a.changes()[0].ID)
	a.wantFile("draft.txt", lines("draft", 99))
	a.wantFile("clean.txt", "the user's")
	a.wantFile("made/theirs.txt", "theirs")
	a.wantGone("made/new.txt")
}

func TestUndoingPieceByPiece(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() { a.remove("draft.txt", "private") })
	a.mustHookctl("undo", "private/notes.txt")
	a.mustHookctl("undo", "private")
	a.wantFile("private/notes.txt", "notes")
	a.mustHookctl("undo")
	a.wantFile("draft.txt", lines("draft", 99))
	a.wantFile("private/notes.txt", "notes")
}

func TestEachUndoGoesFurtherBack(t *testing.T) {
	a := newAgent(t, "a", "0")
	for _, text := range []string{"1", "2", "3"} {
		a.do(opaque, func() { a.Write("a", text) })
	}
	a.mustHookctl("undo")
	second := undoID(t, a.mustHookctl("undo"))
	a.wantFile("a", "1")
	a.mustHookctl("undo", second)
	a.wantFile("a", "2")
	for _, want := range []string{"1", "0"} {
		a.mustHookctl("undo")
		a.wantFile("a", want)
	}
	output, status := a.hookctl("undo")
	if hooktest.WantText(t, output, "no call is left to undo"); status == 0 {
		t.Error("want a failure")
	}
	a.wantFile("a", "0")
}

func TestUndoRefusesAFileThatChangedAgain(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() { a.remove("draft.txt"); a.Write("clean.txt", "damaged") })
	a.Write("clean.txt", "mended by hand")
	output, status := a.hookctl("undo")
	if hooktest.WantText(t, output, "clean.txt has changed again"); status != 1 {
		t.Errorf("status %d", status)
	}
	a.wantGone("draft.txt")
	forced := a.mustHookctl("undo", "--force")
	a.wantFile("clean.txt", lines("clean", 99))
	a.mustHookctl("undo", undoID(t, forced))
	a.wantFile("clean.txt", "mended by hand")
}

func TestUndoNeverWritesThroughALaterLink(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() { a.remove("private/notes.txt") })
	a.remove("private")
	a.Write("../elsewhere/other.txt", "other")
	must(t, os.Symlink("../elsewhere", a.Path("private")))
	if output, status := a.hookctl("undo", "--force"); status != 1 {
		t.Errorf("status %d: %s", status, output)
	}
	a.wantGone("../elsewhere/notes.txt")
}

func TestUndoKeepsWhatWasStagedLater(t *testing.T) {
	a := midWork(t)
	a.Do("add edited.txt")
	a.do(opaque, func() { a.Do("reset -q --hard") })
	a.Do("add draft.txt", "gc -q --prune=now")
	a.mustHookctl("undo")
	if got := a.Git("status", "--porcelain"); got != "A  draft.txt\nM  edited.txt\n" || a.Git("show", ":edited.txt") != lines("new", 99) {
		t.Errorf("status:\n%s", got)
	}
}

func TestUndoBringsBackCommitsThatGitHasPrunedSince(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() { a.Do("branch -qD side") })
	a.Do("reflog expire --expire=now --all", "gc -q --prune=now")
	a.mustHookctl("undo")
	if got := a.Git("show", "side:side.txt"); got != "side" {
		t.Errorf("got %q", got)
	}
}

func TestUndoInAnEmptyFolder(t *testing.T) {
	a := midWork(t)
	a.Do("gc -q")
	before := a.snapshot()
	a.do(opaque, func() { a.remove(a.Dir) })
	must(t, os.Mkdir(a.Dir, 0o750))
	hooktest.WantText(t, a.mustHookctl("undo"), "restored  .git\n", "node_modules, which is a generated folder")
	before.check(t, a.snapshot(), "")
	a.Do("fsck --full")
}

func TestUndoSkipsAnotherConversationsFiles(t *testing.T) {
	a := midWork(t)
	long := a.begin(opaque)
	a.Write("draft.txt", "", "clean.txt", "damaged")
	for _, name := range []string{"clean.txt", "theirs.txt"} {
		write := a.other("second", ".").beginTool("Write", hooktest.Object("file_path", a.Path(name), "content", "theirs"))
		a.Write(name, "theirs")
		write.end()
	}
	hooktest.WantText(t, a.mustHookctl("undo", undoID(t, long.end().Context)), "skipped   clean.txt")
	a.wantFile("draft.txt", lines("draft", 99))
	a.wantFile("clean.txt", "theirs")
	a.wantFile("theirs.txt", "theirs")
}

func TestARefusedCallIsNotBlamedForTheUsersEdits(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() { a.remove("private") })
	a.begin(opaque)
	a.Write("draft.txt", "the user's")
	a.box.Raw(a.payload(hook.Stop, ""))
	a.Write("clean.txt", "the user's")
	a.mustHookctl("undo")
	a.wantFile("private/notes.txt", "notes")
	a.wantFile("draft.txt", "the user's")
	a.wantFile("clean.txt", "the user's")
}

func TestTheAgentMayUndoOnlyItsOwnCalls(t *testing.T) {
	a := midWork(t)
	own := undoID(t, a.do(opaque, func() { a.remove("draft.txt") }).Context)
	theirs := undoID(t, a.other("second", ".").do(opaque, func() { a.remove("private") }).Context)
	for command, want := range map[string]hook.Verdict{
		"hookctl undo " + own: hook.Pass, "hookctl undo draft.txt": hook.Pass, "hookctl undo --dry-run " + theirs: hook.Pass, "hookctl changes " + theirs: hook.Pass,
		"hookctl undo " + theirs: hook.Ask, "hookctl undo": hook.Ask, "hookctl undo --since " + own: hook.Ask, "cd / && hookctl undo " + theirs: hook.Ask,
		"hookctl undo $(./pick)": hook.Ask, "hookctl undo draft.txt; hookctl undo edited.txt": hook.Pass,
	} {
		if got := a.begin(command).before; got.Verdict != want {
			t.Errorf("%s: got %s, want %s", command, got.Verdict, want)
		}
	}
	var undo string
	if told := a.do("hookctl undo "+own, func() { undo = undoID(t, a.mustHookctl("undo", own)) }); told.Stdout != "" {
		t.Errorf("an undo is no loss: %s", told.Stdout)
	}
	a.begin("hookctl undo "+undo).before.Want(t, hook.Pass, "")
}

func TestManyAgentsAtOnce(t *testing.T) {
	a := midWork(t)
	names := strings.Fields("a b c d e f g h")
	var group sync.WaitGroup
	for _, name := range names {
		a.Write(name, "work of "+name)
		b := a.other(name, ".")
		c := b.newCall("Bash", hooktest.Object("command", "rm "+name))
		group.Go(func() {
			err := b.process(b.payload(hook.PreToolUse, c.fields)).Run()
			_ = os.Remove(b.Path(name))
			if told, _ := b.process(b.payload(hook.PostToolUse, c.fields)).Output(); err != nil || !strings.Contains(string(told), "1 file removed: "+name) {
				t.Errorf("%s: %v %s", name, err, told)
			}
		})
	}
	group.Wait()
	for _, call := range a.changes() {
		if !slices.Equal(call.Removed, []string{call.Session}) {
			t.Errorf("%+v", call)
		}
		a.mustHookctl("undo", call.ID)
	}
	for _, name := range names {
		a.wantFile(name, "work of "+name)
	}
}

func TestChangesShowsNoSecret(t *testing.T) {
	a, token := midWork(t), secretstest.New(1).GitHub()
	a.Write(".env", "WORD=plainword\n", "customers/list.csv", "Ada\n", "config.py", "a = 1\n",
		"../.claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"/opt/libexec/hookrail/path-guard -deny customers/"}]}]}}`)
	a.do(opaque+" "+token, func() {
		a.rename(".env", "innocent.txt")
		a.Write("customers/list.csv", "Grace\n", "config.py", "a = 2\ntoken = '"+token+"'\n\x1b[2J\n")
	})
	id := a.changes()[0].ID
	for _, args := range [][]string{{"changes", id}, {"changes", id, "--json"}, {"changes"}, {"changes", "--file", "config.py"}} {
		output := a.mustHookctl(args...)
		for _, secret := range []string{token, "plainword", "Ada", "Grace", "\x1b"} {
			if strings.Contains(output, secret) {
				t.Errorf("hookctl %s shows %q:\n%s", args, secret, output)
			}
		}
	}
	hooktest.WantText(t, a.mustHookctl("changes", id), "-a = 1\n+a = 2\n", "removed .env: a protected file")
	hooktest.WantText(t, a.mustHookctl("changes"), id, "added innocent.txt; changed config.py, customers/list.csv; removed .env")
	a.Write("config.py", "by hand")
	a.do(opaque, func() {})
	hooktest.WantText(t, a.mustHookctl("changes", "--file", "config.py"), id, "(between calls)")
}

func TestForget(t *testing.T) {
	a := midWork(t)
	a.Write("diary.txt", "first private version")
	a.do(opaque, func() { a.rename("diary.txt", "journal.txt") })
	a.do(opaque, func() { a.Write("journal.txt", "second private version") })
	if output := a.mustHookctl("forget", "journal.txt"); !strings.Contains(output, "Removed 2 versions") || strings.Contains(output, "history") {
		t.Error(output)
	}
	a.do(opaque, func() { a.Write("journal.txt", "third private version") })
	if a.storeHolds("private version") {
		t.Error("the store still holds it")
	}
	hooktest.WantText(t, a.mustHookctl("forget", "clean.txt"), "git's history still holds it")
	hooktest.WantText(t, a.mustHookctl("forget", "later.txt"), "holds no version", "not saved until you run")
	a.mustHookctl("forget", "--resume", "journal.txt")
	a.do(opaque, func() { a.remove("journal.txt") })
	a.mustHookctl("undo")
	a.wantFile("journal.txt", "third private version")
}

func TestHardLinksComeBackAsLinks(t *testing.T) {
	for name, c := range map[string]struct {
		damage   func(*agent)
		isEdited bool // the name that is left gets other content after the call
	}{
		"one name is removed":         {damage: func(a *agent) { a.remove("private") }},
		"all names are removed":       {damage: func(a *agent) { a.remove("private", "draft.txt") }},
		"one name gets a new file":    {damage: func(a *agent) { a.remove("private/twin"); a.Write("private/twin", "other") }},
		"one name is moved":           {damage: func(a *agent) { a.rename("private/twin", "moved") }},
		"the other name is rewritten": {damage: func(a *agent) { a.remove("private") }, isEdited: true},
	} {
		t.Run(name, func(t *testing.T) {
			a := midWork(t)
			must(t, os.Link(a.Path("draft.txt"), a.Path("private/twin")))
			a.do(opaque, func() { c.damage(a) })
			if c.isEdited {
				a.Write("draft.txt", lines("DRAFT", 99))
			}
			a.mustHookctl("undo")
			a.wantFile("private/twin", lines("draft", 99))
			first, _ := os.Stat(a.Path("draft.txt"))
			if second, _ := os.Stat(a.Path("private/twin")); os.SameFile(first, second) == c.isEdited {
				t.Errorf("they are one file: %t", c.isEdited)
			}
		})
	}
}

func TestARepeatedUndoMayNotReachAnotherConversationsCall(t *testing.T) {
	a := midWork(t)
	a.other("second", ".").do(opaque, func() { a.remove("private") })
	a.do(opaque, func() { a.remove("draft.txt") })
	a.begin("hookctl undo").before.Want(t, hook.Pass, "")
	a.begin("hookctl undo && hookctl undo").before.Want(t, hook.Ask, "undo.not-own")
}

func TestUndoWritesIntoNoLinkThatIsNewerThanTheFile(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() {
		a.Write("draft.txt", "published")
		must(t, os.Link(a.Path("draft.txt"), a.Path("../published.txt")))
	})
	a.mustHookctl("undo")
	a.wantFile("draft.txt", lines("draft", 99))
	a.wantFile("../published.txt", "published")
}

func TestUndoDestroysNothingThatItCannotSave(t *testing.T) {
	large := kilobytes("large", 2000)
	for name, c := range map[string]struct {
		damage    func(*agent)
		laterWork string
		flags     []string
	}{
		"newer work, by force":       {func(a *agent) { a.Write("draft.txt", "") }, "draft.txt", []string{"--force"}},
		"in a folder in the way":     {func(a *agent) { a.remove("draft.txt"); a.Write("draft.txt/large", large) }, "", nil},
		"in such a folder, by force": {func(a *agent) { a.remove("draft.txt"); a.Write("draft.txt/small", "s") }, "draft.txt/large", []string{"--force"}},
	} {
		t.Run(name, func(t *testing.T) {
			a := midWork(t)
			a.box.Args = []string{"-max-size", "1MB"}
			a.do(opaque, func() { c.damage(a) })
			if c.laterWork != "" {
				a.Write(c.laterWork, large)
			}
			output, _ := a.hookctl(append([]string{"undo"}, c.flags...)...)
			hooktest.WantText(t, output, "cannot be saved")
			a.wantFile(cmp.Or(c.laterWork, "draft.txt/large"), large)
		})
	}
}

func TestUndoMovesBackAHistoryThatIsNotSaved(t *testing.T) {
	elsewhere, err := os.MkdirTemp("/dev/shm", "store")
	if err != nil {
		t.Skip("there is no other file system for the store")
	}
	t.Cleanup(func() { _ = os.RemoveAll(elsewhere) })
	a := midWork(t)
	a.box.Args, a.box.Env = []string{"-max-size", "2MB"}, append(a.box.Env, "XDG_STATE_HOME="+elsewhere)
	lib := a.Init("lib", "model.bin", kilobytes("model", 3000))
	lib.Do("-c core.compression=0 repack -qadF")
	before := a.snapshot()
	move := a.begin("mv lib old")
	a.rename("lib", "old")
	move.end()
	a.mustHookctl("undo")
	before.check(t, a.snapshot(), "")
}

func TestUndoOfANewWorktree(t *testing.T) {
	a := midWork(t)
	a.do("git worktree add ../side side", func() { a.Do("worktree add -q ../side side") })
	a.mustHookctl("undo")
	a.wantGone("../side")
}

func TestUndoSaysThatAFolderStays(t *testing.T) {
	a := midWork(t)
	a.do("mkdir out", func() { must(t, os.Mkdir(a.Path("out"), 0o755)) })
	a.Write("out/mine.txt", "mine")
	if output := a.mustHookctl("undo"); strings.Contains(output, "removed") || !strings.Contains(output, "out, which holds other files") {
		t.Error(output)
	}
}

func TestUndoRemovesANewRepositoryUnlessItHoldsLaterWork(t *testing.T) {
	t.Run("that was removed and put back", func(t *testing.T) {
		a := midWork(t)
		a.do(opaque, func() { a.Init("lib", "lib.c", "c") })
		a.do(opaque, func() { a.remove("lib") })
		a.mustHookctl("undo")
		a.mustHookctl("undo")
		a.wantGone("lib")
	})
	t.Run("with a commit that no scan has seen happen", func(t *testing.T) {
		a := midWork(t)
		a.do("cp -r ~/template ~/lib", func() { a.Init("../lib", "lib.c", "c") })
		a.pruneFromElsewhere()
		a.In("../lib").Commit("later.c", "later")
		if output, status := a.hookctl("undo"); status != 1 || !strings.Contains(output, "lib/.git has changed again") {
			t.Errorf("status %d: %s", status, output)
		}
	})
}
