package worksave_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
)

// storeFile returns a file in the store of the only project.
func (a *agent) storeFile(name string) string {
	a.t.Helper()
	projects, _ := filepath.Glob(a.storeDir() + "/projects/*")
	if len(projects) != 1 {
		a.t.Fatalf("the store has the projects %s", projects)
	}
	return projects[0] + "/" + name
}

// backdate moves the times under a key in one of the project's records into the past.
func (a *agent) backdate(file, key string, by time.Duration) {
	path := a.storeFile(file)
	records, err := os.ReadFile(path)
	must(a.t, err)
	earlier := fmt.Sprintf("%q:%q", key, time.Now().Add(-by).Format(time.RFC3339))
	must(a.t, os.WriteFile(path, regexp.MustCompile(`"`+key+`":"[^"]*"`).ReplaceAll(records, []byte(earlier)), 0o600))
}

// pruneFromElsewhere lets a call in another project do the daily pruning.
func (a *agent) pruneFromElsewhere() {
	a.Write("../another/file", "another project")
	longAgo := time.Now().Add(-48 * time.Hour)
	must(a.t, os.Chtimes(a.storeDir()+"/next-pruning", longAgo, longAgo))
	a.other("second", "../another").do(opaque, func() {})
}

func TestPruningSparesWhatAWaitingCallNames(t *testing.T) {
	a := midWork(t)
	a.Write("../papers/thesis.txt", "thesis")
	waiting := a.begin("rm -r ~/papers")
	a.backdate("state.jsonl", "started", 9*time.Hour)
	a.pruneFromElsewhere()
	a.remove("../papers")
	a.mustHookctl("undo", undoID(t, waiting.end().Context))
	a.wantFile("../papers/thesis.txt", "thesis")
}

func TestPruningSparesAProjectWhoseStateIsDamaged(t *testing.T) {
	a := midWork(t)
	removal := undoID(t, a.do(opaque, func() { a.remove("draft.txt") }).Context)
	must(t, os.Truncate(a.storeFile("state.jsonl"), 0))
	a.pruneFromElsewhere()
	a.mustHookctl("undo", removal)
	a.wantFile("draft.txt", lines("draft", 99))
}

func TestAnExpiredProjectRemembersWhatIsForgotten(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() {})
	a.mustHookctl("forget", "draft.txt")
	a.backdate("state.jsonl", "last_used", 15*24*time.Hour)
	if a.pruneFromElsewhere(); a.storeHolds("new 98") {
		t.Error("the project has not expired")
	}
	if a.do(opaque, func() {}); a.storeHolds("draft 98") || !a.storeHolds("new 98") {
		t.Error("it should save all but the forgotten file")
	}
}

func TestAFileInThePlaceOfAProjectsStoreIsReplaced(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() {})
	dir := filepath.Dir(a.storeFile("manifest"))
	a.remove(dir)
	a.Write(dir, "") // what is left by locking a project while it expires
	hooktest.WantText(t, a.do(opaque, func() { a.remove("draft.txt") }).Context, "hookctl undo")
}

func TestWhatWasToldAsALossGoesLast(t *testing.T) {
	for name, damage := range map[string]func(*agent){
		"a revert": func(a *agent) { a.Do("checkout -- thesis.txt") },
		"a fresh clone": func(a *agent) {
			a.Do("clone -q --no-local . ../clone")
			a.remove(a.Dir)
			must(a.t, os.Rename(a.Home+"/clone", a.Dir))
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, "thesis.txt", kilobytes("first", 50))
			a.box.Args = []string{"-max-size", "1MB"}
			a.Write("thesis.txt", kilobytes("second", 100))
			loss := undoID(t, a.do(opaque, func() { damage(a) }).Context)
			for i := range 20 {
				a.do(opaque, func() { a.Write("churn.txt", kilobytes(fmt.Sprint(i), 60)) })
			}
			a.mustHookctl("undo", loss, "thesis.txt")
			a.wantFile("thesis.txt", kilobytes("second", 100))
		})
	}
}

func TestALongJournalKeepsOrDropsEachCallAsAWhole(t *testing.T) {
	a := newAgent(t, "a", "a")
	a.box.Args = []string{"-max-size", "1MB"}
	for i := range 1100 {
		a.Write(fmt.Sprint("photos/", i), "")
	}
	before := a.snapshot()
	a.do(opaque, func() { a.rename("photos", "sorted") })
	a.pruneFromElsewhere()
	a.mustHookctl("undo")
	before.check(t, a.snapshot(), "")
}

func TestADataSetDoesNotCrowdOutEdits(t *testing.T) {
	a := newAgent(t, "early.txt", "committed", "late.txt", "committed")
	a.box.Args = []string{"-max-size", "2MB"}
	for i := range 400 {
		a.Write(fmt.Sprint("images/", i), fmt.Sprint("image ", i))
	}
	a.Write("early.txt", lines("early", 600))
	first := a.begin(opaque)
	hooktest.WantText(t, first.before.Notice, "cannot save", "images/")
	first.end()
	a.Write("late.txt", lines("late", 600), "draft.txt", lines("draft", 600))
	a.do(opaque, func() { a.Do("reset -q --hard"); a.remove("draft.txt") })
	a.mustHookctl("undo")
	for _, name := range []string{"early", "late", "draft"} {
		a.wantFile(name+".txt", lines(name, 600))
	}
}

func TestACallThatCouldNotBeRecordedIsRecordedLater(t *testing.T) {
	a := midWork(t)
	a.do(opaque, func() { a.Write("earlier.txt", "earlier") })
	journal := a.storeFile("journal.jsonl")
	c := a.begin("./bin/tool > draft.txt")
	a.Write("draft.txt", "")
	a.rename(journal, journal+".away")
	must(t, os.Mkdir(journal, 0o700)) // as on a full disk, where the other files may still have room in their last block
	loss := undoID(t, c.end().Context)
	a.begin(opaque).end()
	a.remove(journal)
	a.rename(journal+".away", journal)
	a.mustHookctl("undo", loss)
	a.wantFile("draft.txt", lines("draft", 99))
}

func TestForgetAgainOnceItIsOutOfGit(t *testing.T) {
	a := newAgent(t, "a", "a")
	a.Commit("token.txt", "a token")
	a.Init("lib", "lib.c", "unpushed")
	blob := a.Git("rev-parse", "HEAD:token.txt")[:40]
	before := a.In("lib").Git("log", "-p")
	removal := undoID(t, a.do(opaque, func() { a.remove("lib") }).Context)
	hooktest.WantText(t, a.mustHookctl("forget", "token.txt"), "run this command again")
	a.Do("reset -q --hard HEAD~1", "reflog expire --expire=now --all", "gc -q --prune=now")
	a.mustHookctl("forget", "token.txt")
	a.wantGone(a.storeFile("links/" + blob))

	a.mustHookctl("undo", removal)
	if after := a.In("lib").Git("log", "-p"); after != before {
		t.Errorf("another repository's history is now %s", after)
	}
}

// withLargePack returns a project whose history is larger than the store, and the id of a call that has removed a file.
func withLargePack(t *testing.T) (a *agent, removal string) {
	a = newAgent(t, "a", "a")
	a.box.Args = []string{"-max-size", "1MB"}
	a.Commit("model.bin", kilobytes("model", 2000))
	a.Do("rm -q model.bin", "commit -qm smaller", "-c core.compression=0 repack -qadF")
	a.Write("thesis.txt", "thesis")
	return a, undoID(t, a.do(opaque, func() { a.remove("thesis.txt") }).Context)
}

func TestARepackCostsNoHistory(t *testing.T) {
	a, removal := withLargePack(t)
	a.do(opaque, func() { a.Do("repack -qadF") })
	a.Write("new.txt", "new")
	a.do(opaque, func() {})
	if size := a.storeSize(); size > 1<<20 {
		t.Errorf("the store holds %d bytes", size)
	}
	a.mustHookctl("undo", removal)
	a.wantFile("thesis.txt", "thesis")
}

func TestABusyProjectsExcessCostsOthersNoHistory(t *testing.T) {
	a, _ := withLargePack(t)
	busy := filepath.Dir(a.storeFile("manifest"))
	a.Write("../another/plan.txt", "plan")
	b := a.other("second", "../another")
	removal := undoID(t, b.do(opaque, func() { b.remove("plan.txt") }).Context)
	a.do(opaque, func() { a.remove(".git/objects/pack") })
	unlock, err := sys.TryLock(busy)
	must(t, err)
	defer unlock()
	b.Write("new.txt", "new")
	b.begin(opaque).end()
	b.mustHookctl("undo", removal)
	b.wantFile("plan.txt", "plan")
}

func TestALostHistoryThatIsLargerThanTheStore(t *testing.T) {
	loseHistory := func(a *agent) string {
		loss := undoID(t, a.do(opaque, func() { a.remove(".git") }).Context)
		a.Write("new.txt", "new")
		a.do(opaque, func() {})
		return loss
	}
	t.Run("can be put back for a while", func(t *testing.T) {
		a, _ := withLargePack(t)
		before := a.describeRepository(a.Dir)
		a.mustHookctl("undo", loseHistory(a))
		if after := a.describeRepository(a.Dir); after != before {
			t.Errorf("got %s, want %s", after, before)
		}
	})
	t.Run("then goes alone", func(t *testing.T) {
		a, removal := withLargePack(t)
		loseHistory(a)
		a.backdate("journal.jsonl", "seen", 2*time.Hour)
		if a.pruneFromElsewhere(); a.storeSize() > 1<<20 {
			t.Errorf("the store holds %d bytes", a.storeSize())
		}
		a.mustHookctl("undo", removal)
		a.wantFile("thesis.txt", "thesis")
	})
}

func TestTheAgentsUndoDropsNothingToMakeRoom(t *testing.T) {
	a := newAgent(t, "a", "a")
	a.box.Args = []string{"-max-size", "1MB"}
	a.Write("thesis.txt", kilobytes("thesis", 800))
	loss := undoID(t, a.do("rm thesis.txt", func() { a.remove("thesis.txt") }).Context)
	a.Write("new.txt", kilobytes("new", 240))
	a.begin("hookctl undo " + loss + " && " + opaque)
	a.mustHookctl("undo", loss)
	a.wantFile("thesis.txt", kilobytes("thesis", 800))
}

func TestOneSlowScanDoesNotMakeAProjectHuge(t *testing.T) {
	a := midWork(t)
	store, err := saved.Open(a.box.Env, saved.DefaultLimits(), place.At(a.box.Env, a.Dir))
	must(t, err)
	late, cancel := context.WithCancel(t.Context())
	cancel()
	for i, step := range []struct{ isLate, wantsOnlyNamed bool }{{true, true}, {false, false}, {true, true}, {true, true}, {false, true}} {
		ctx := map[bool]context.Context{true: late, false: t.Context()}[step.isLate]
		project := store.Project(t.Context(), a.Dir)
		report := project.Begin(ctx, fmt.Sprint(i), saved.Call{Session: fmt.Sprint(i), Root: saved.Name(a.Dir)}, saved.Reach{Whole: []saved.Name{saved.Name(a.Dir)}})
		if project.Close(); report.OnlyNamed != step.wantsOnlyNamed {
			t.Errorf("call %d: only named paths are saved: %t", i, report.OnlyNamed)
		}
	}
}
