package worksave_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

// onSmallDisk runs the test again in a mount namespace of its own, and there returns a folder on a disk of 4 MB.
func onSmallDisk(t *testing.T) (disk string, isInside bool) {
	t.Helper()
	const variable = "WORK_SAVE_TEST_DISK"
	if disk := os.Getenv(variable); disk != "" {
		return disk, true
	}
	disk = t.TempDir()
	unshare := []string{"--map-root-user", "--mount", "sh", "-c", `mount -t tmpfs -o size=4m tmpfs "$0" && exec "$@"`, disk}
	if output, err := exec.Command("unshare", append(unshare, "true")...).CombinedOutput(); err != nil {
		t.Skipf("no small disk can be mounted here: %v: %s", err, output)
	}
	again := exec.Command("unshare", append(unshare, os.Args[0], "-test.run=^"+t.Name()+"$")...)
	again.Env = append(os.Environ(), variable+"="+disk)
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return "", false
}

// fillDisk leaves so many bytes free.
func fillDisk(t *testing.T, disk string, leave int64) {
	_ = os.WriteFile(disk+"/filler", make([]byte, 5<<20), 0o600)
	info, err := os.Stat(disk + "/filler")
	must(t, err)
	must(t, os.Truncate(disk+"/filler", max(0, info.Size()-leave)))
}

func TestAFullDiskCostsNoCopyOfThePresentState(t *testing.T) {
	disk, isInside := onSmallDisk(t)
	if !isInside {
		return
	}
	a := midWork(t)
	a.box.Env = append(a.box.Env, "XDG_STATE_HOME="+disk)
	a.Write("plan.txt", "the only copy")
	a.do(opaque, func() {})
	// Making room drops the listings of outside folders, and to record so many takes a new block of the disk.
	for i := range 30 {
		a.do("touch "+a.box.WriteFile(fmt.Sprintf("~/%0200d/notes.txt", i), "outside"), func() {})
	}

	a.Write("large.bin", kilobytes("large", 900))
	for range 3 {
		fillDisk(t, disk, 0)
		a.begin("rm large.bin")
	}
	if !a.storeHolds("the only copy") {
		t.Error("the copy of plan.txt is gone")
	}
}

func TestAFullDiskCostsNoHistoryInVain(t *testing.T) {
	disk, isInside := onSmallDisk(t)
	if !isInside {
		return
	}
	a := midWork(t)
	a.box.Env = append(a.box.Env, "XDG_STATE_HOME="+disk)
	a.do(opaque, func() { a.Write("draft.txt", lines("second", 99)) })
	a.do(opaque, func() { a.Write("draft.txt", lines("third", 99)) })
	fillDisk(t, disk, 64<<10)
	a.Write("new.txt", "new")
	hooktest.WantText(t, a.begin(opaque).before.Notice, "disk is too full")
	if !a.storeHolds("draft 98") {
		t.Error("it has dropped a version, which made no room")
	}
}

func TestAFullDisk(t *testing.T) {
	disk, isInside := onSmallDisk(t)
	if !isInside {
		return
	}
	fill := func(leave int64) { fillDisk(t, disk, leave) }
	a := midWork(t)
	a.box.Env = append(a.box.Env, "XDG_STATE_HOME="+disk)
	before := a.snapshot()
	saved := undoID(t, a.do(opaque, func() { a.remove("draft.txt", "clean.txt") }).Context)

	// It leaves the last of the space alone.
	a.Write("large.bin", kilobytes("large", 900))
	fill(1000 << 10)
	hooktest.WantText(t, a.begin(opaque).before.Notice, "large.bin", "disk is too full")
	if free, _, _ := sys.DiskSpace(disk); free < 200<<10 {
		t.Errorf("only %d bytes are free", free)
	}

	// With no space at all, calls run, and the user is told once.
	fill(0)
	told := 0
	for i := range 3 {
		c := a.begin(opaque)
		a.Write(fmt.Sprint("new", i), "new")
		told += strings.Count(c.before.Notice+c.end().Notice, "saving has failed")
		if c.before.Verdict != hook.Pass {
			t.Errorf("got %s", c.before.Verdict)
		}
		fill(0)
	}
	if told != 1 {
		t.Errorf("told %d times", told)
	}
	if got := a.begin("rm -rf node_modules build").before.Verdict; got != hook.Pass {
		t.Errorf("clearing the disk: got %s", got)
	}
	c := a.newCall("Bash", hooktest.Object("command", "rm large.bin"))
	wantOnFullDisk := func(mode string, want hook.Verdict) {
		fill(0)
		if got := a.box.Raw(a.payload(hook.PreToolUse, c.fields+`,"permission_mode":"`+mode+`"`)); got.Verdict != want {
			t.Errorf("clearing the disk in %s mode: got %s, want %s: %s", mode, got.Verdict, want, got.Reason)
		}
	}
	wantOnFullDisk("default", hook.Ask)
	wantOnFullDisk("auto", hook.Pass)
	wantOnFullDisk("default", hook.Ask)

	// What was saved before can still be put back, and saving goes on once there is space.
	a.remove("large.bin", "new0", "new1", "new2")
	a.mustHookctl("undo", saved)
	before.check(t, a.snapshot(), "")
	fill(2 << 20)
	a.do(opaque, func() { a.remove("draft.txt") })
	a.mustHookctl("undo")
	before.check(t, a.snapshot(), "")
}
