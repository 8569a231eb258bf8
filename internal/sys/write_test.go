package sys

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func statOf(t *testing.T, path string) Stat {
	t.Helper()
	info, err := os.Lstat(path)
	check(t, err)
	return StatOf(info)
}

func newFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestReplaceKeepsWhatTheFileHad(t *testing.T) {
	path := newFile(t, "a", "old")
	check(t, os.Chmod(path, 0o751))
	hasAttribute := unix.Setxattr(path, "user.note", []byte("x"), 0) == nil
	_ = os.Chown(path, 1234, 4321) // only root can
	before := statOf(t, path)
	check(t, Replace(path, []byte("new"), before))
	wantText(t, path, "new")
	if now := statOf(t, path); now.Mode != before.Mode || now.UID != before.UID || now.GID != before.GID {
		t.Errorf("got %+v, want the owner and mode of %+v", now, before)
	}
	if _, err := unix.Getxattr(path, "user.note", nil); hasAttribute && err != nil {
		t.Error("the extended attribute is gone:", err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestReplaceLeavesAChangedFile(t *testing.T) {
	path := newFile(t, "a", "old")
	seen := statOf(t, path)
	check(t, os.WriteFile(path, []byte("edited"), 0o600))
	if err := Replace(path, []byte("new"), seen); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	wantText(t, path, "edited")
}

func TestAnEditAtTheLastMomentIsSwappedBack(t *testing.T) {
	path := newFile(t, "a", "old")
	seen, other := statOf(t, path), path+".new"
	check(t, os.WriteFile(other, []byte("new"), 0o600))
	if exchange(newFile(t, "x", ""), newFile(t, "y", "")) != nil {
		t.Skip("this file system cannot exchange files")
	}
	check(t, os.WriteFile(path, []byte("edited"), 0o600))
	if err := swapIn(other, path, seen); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	wantText(t, path, "edited")
}

func TestFilesThatCanOnlyBeOverwritten(t *testing.T) {
	linked := newFile(t, "a", "long old text")
	check(t, os.Link(linked, linked+".link"))
	for _, path := range []string{linked, newFile(t, strings.Repeat("a", 250), "long old text")} {
		if err := Replace(path, []byte("new"), statOf(t, path)); !errors.Is(err, ErrNotReplaceable) {
			t.Errorf("got %v", err)
		}
		check(t, Overwrite(path, []byte("new")))
		wantText(t, path, "new")
	}
	wantText(t, linked+".link", "new")
}

func TestALockHasOneHolderAndADeadline(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing")} {
		unlock, err := TryLock(path)
		check(t, err)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		if _, err := Lock(ctx, path); !errors.Is(err, ErrLocked) || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		cancel()
		time.AfterFunc(10*time.Millisecond, unlock)
		second, err := Lock(t.Context(), path)
		check(t, err)
		second()
	}
}
