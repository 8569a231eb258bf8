package child

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode"

	"github.com/hookrail/hookrail/pkg/utils"
)

func script(t *testing.T, text string) Command {
	return Command{Argv: []string{"sh", "-c", text}, Dir: t.TempDir(), Env: utils.Env{"PATH=" + os.Getenv("PATH")}}
}

func TestRunKeepsTheEndOfBothStreams(t *testing.T) {
	output, err := script(t, "yes | head -c 1000000; echo last >&2; exit 3").Run(t.Context())
	if err == nil || err.Error() != "exit status 3" || !strings.HasSuffix(output, "y\nlast\n") || len(output) > 2*keptBytes {
		t.Errorf("got %d bytes and %v", len(output), err)
	}
}

func TestCancelKillsGrandchildren(t *testing.T) {
	command := script(t, "trap '' TERM; sleep 600 >alive & wait")
	fifo := filepath.Join(command.Dir, "alive")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	cause := errors.New("enough")
	ctx, cancel := context.WithCancelCause(t.Context())
	done := make(chan error)
	go func() {
		_, err := command.Run(ctx)
		done <- err
	}()
	alive, err := os.Open(fifo)
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	cancel(cause)
	if err := <-done; !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
	// The FIFO ends only once the grandchild is dead.
	if _, err := io.ReadAll(alive); err != nil {
		t.Error(err)
	}
}

func TestLookPathSkipsRelativeEntries(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := os.WriteFile("tool", []byte("#!/bin/sh\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	if path, err := LookPath("tool", dir, utils.Env{"PATH=.::bin"}); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %q, %v", path, err)
	}
	if path, _ := LookPath("./tool", dir, nil); path != filepath.Join(dir, "tool") {
		t.Errorf("got %q", path)
	}
}

func TestExcerpt(t *testing.T) {
	for output, want := range map[string]string{
		"":                                    "",
		"\x1b[1;31mFAIL\x1b[0m\r\n\tat x\n\n": "FAIL\n    at x",
		"10%\r50%\r100%\nbell\a":              "100%\nbell\\a",
		strings.Repeat("x\n", 100) + "end":    "...\n" + strings.Repeat("x\n", shownLines-1) + "end",
	} {
		if got := Excerpt(output); got != want {
			t.Errorf("Excerpt(%q) = %q, want %q", output, got, want)
		}
	}
}

func FuzzExcerpt(f *testing.F) {
	f.Add("\x1b[31mred\x1b[\n\r\xff")
	f.Fuzz(func(t *testing.T, output string) {
		got := Excerpt(output)
		if len(got) > shownBytes+2*shownLineBytes || strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Errorf("got %q", got)
		}
	})
}
