package fileformat

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

const (
	messyGo = "package a\nvar  x=1\n"
	tidyGo  = "package a\n\nvar x = 1\n"
)

// write creates a file as the agent would, and sends the event.
func write(box *hooktest.Sandbox, name, content string) hooktest.Result {
	return wrote(box, box.WriteFile(name, content))
}

func wrote(box *hooktest.Sandbox, path string) hooktest.Result {
	return box.AfterTool("Write", hooktest.Object("file_path", path, "content", ""), "{}")
}

func wantFile(t *testing.T, box *hooktest.Sandbox, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(box.Dir, name)); err != nil || string(got) != want {
		t.Errorf("%q holds %q (%v), want %q", name, got, err, want)
	}
}

// sh is a -cmd that runs a script with the file as $1.
func sh(script string) string { return "sh -c '" + script + "' sh" }

func TestAwkwardNamesStayOneArgument(t *testing.T) {
	for _, command := range []string{"gofmt -w {FILEPATH}", "gofmt -w", `gofmt -w "{FILEPATH}"`} {
		box := hooktest.New(t, Hook(), "-cmd", command, "-ext", ".go")
		for _, name := range []string{"a b.go", "-r.go", "$(touch ran).go", "`touch ran`;.go", `'q"\.go`, "new\nline.go", "{FILEPATH}.go", "*.go", "~/é.go"} {
			if result := write(box, "./"+name, messyGo); result.Stdout != "" {
				t.Errorf("%q: %s", name, result.Stdout)
			}
			wantFile(t, box, name, tidyGo)
		}
		if exists(box.Dir, "ran") {
			t.Error("a file's name was run")
		}
	}
}

func TestNameNeverBecomesCode(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", `sh -c 'echo done >>{FILEPATH}'`)
	write(box, "plain.txt", "")
	wantFile(t, box, "plain.txt", "done\n")
	hooktest.WantText(t, write(box, "$(touch ran).txt", "").Context, "could be read as code", `"$1"`)
	if exists(box.Dir, "ran") {
		t.Error("a file's name was run")
	}
}

func TestFailuresLeaveTheFileAsWritten(t *testing.T) {
	for _, test := range []struct {
		name, want string
		args       []string
	}{
		{"broken code", "expected 'package'", []string{"-cmd", "gofmt -w"}},
		{"missing", "no-such-formatter: not found", []string{"-cmd", "no-such-formatter"}},
		{"half written", "put back", []string{"-cmd", sh(`echo half >"$1"; exit 1`)}},
		{"the second command", "exit status 1", []string{"-cmd", sh(`echo one >"$1"`), "-cmd", "false"}},
		{"removed", "exit status 4", []string{"-cmd", sh(`rm "$1"; exit 4`)}},
		{"replaced by a link", "put back", []string{"-cmd", sh(`echo x >other; ln -sf ../other "$1"; exit 1`)}},
		{"emptied", "emptied", []string{"-cmd", sh(`: >"$1"`)}},
		{"only a newline", "emptied", []string{"-cmd", sh(`echo >"$1"`)}},
		{"mode changed", "put back", []string{"-cmd", sh(`chmod 666 "$1"; exit 1`)}},
		{"hanging", "timed out after 100ms", []string{"-timeout", "100ms", "-cmd", sh(`echo half >"$1"; sleep 600`)}},
	} {
		t.Run(test.name, func(t *testing.T) {
			box := hooktest.New(t, Hook(), test.args...)
			result := write(box, "src/a.go", "func {")
			result.Want(t, hook.Pass, "format-failed")
			hooktest.WantText(t, result.Context, "src/a.go", test.want)

			result = write(box.With(append(test.args, "-block")...), "src/a.go", "func {")
			result.Want(t, hook.Deny, "format-failed")
			hooktest.WantText(t, result.Reason, "src/a.go", test.want)
			wantFile(t, box, "src/a.go", "func {")
			if info, err := os.Stat(box.Dir + "/src/a.go"); err != nil || info.Mode() != 0o600 {
				t.Errorf("the mode changed: %v, %v", info, err)
			}
		})
	}
}

func TestAHardLinkIsPutBackToo(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", sh(`ln "$1" link; echo half >"$1"; exit 1`))
	write(box, "a.txt", "written")
	wantFile(t, box, "link", "written")
}

func TestACancelledHookPutsTheFileBack(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", sh(`echo half >"$1"; kill $PPID; sleep 600`))
	hooktest.WantText(t, write(box, "a.txt", "written").Context, "signal")
	wantFile(t, box, "a.txt", "written")
}

func TestDisplacedTextIsKept(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", sh(`echo "saved meanwhile" >"$1"; exit 1`))
	_, kept, _ := strings.Cut(write(box, "a.txt", "written").Context, "is kept in ")
	if got, err := os.ReadFile(strings.TrimSuffix(kept, ".")); string(got) != "saved meanwhile\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCommandsRunInOrderAndKeepALink(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", sh(`{ cat "$1"; echo 1; } >"$1.new"; mv "$1.new" "$1"`), "-cmd", sh(`echo 2 >>"$1"`))
	if err := os.Symlink(box.WriteFile("real.txt", "0\n"), box.Dir+"/link.txt"); err != nil {
		t.Fatal(err)
	}
	wrote(box, box.Dir+"/link.txt")
	wantFile(t, box, "real.txt", "0\n1\n2\n")
	wantFile(t, box, "link.txt", "0\n1\n2\n")
}

func TestInstancesTakeTurns(t *testing.T) {
	box := hooktest.New(t, Hook())
	path := box.WriteFile("a.txt", "start")
	var group sync.WaitGroup
	for _, mark := range []string{"a", "b", "c"} {
		instance := box.With("-log", "off", "-cmd", sh(`old=$(cat "$1"); sleep 0.05; printf "%s `+mark+`" "$old" >"$1"`))
		group.Go(func() { wrote(instance, path) })
	}
	group.Go(func() { wrote(box.With("-log", "off", "-cmd", sh(`echo half >"$1"; sleep 0.05; exit 1`)), path) })
	group.Wait()
	data, _ := os.ReadFile(path)
	if got := slices.Sorted(strings.FieldsSeq(string(data))); !slices.Equal(got, []string{"a", "b", "c", "start"}) {
		t.Errorf("got %q", data)
	}
}

func TestSelection(t *testing.T) {
	for _, test := range []struct{ flags, selected, ignored string }{
		{"", "a.go Makefile", ""},
		{"-ext go,.TS -ext *.d.mts", "a.go b.ts C.GO x/y.d.mts", "ago a.gox y.mts"},
		{"-glob src/**/*.js", "src/a.js src/x/y/a.js", "a.js lib/src/a.js"},
		{"-ext .sh -glob Dockerfile*", "a.sh x/Dockerfile.dev", "a.go"},
		{"-ext .go -exclude vendor/ -exclude *.pb.go -exclude ./gen/**", "a.go x/gen/a.go vendors/a.go", "x/vendor/y/a.go x/a.pb.go gen/x/a.go"},
		{"-exclude /build -exclude project", "x/build/a", "build/a"},
	} {
		box := hooktest.New(t, Hook(), append(strings.Fields(test.flags), "-cmd", sh(`printf yes >"$1"`))...)
		for want, names := range map[string]string{"yes": test.selected, "no": test.ignored} {
			for name := range strings.FieldsSeq(names) {
				write(box, name, "no")
				wantFile(t, box, name, want)
			}
		}
	}
}

func TestOtherEventsAndTools(t *testing.T) {
	box := hooktest.New(t, Hook(), "-cmd", "gofmt -w")
	path := box.WriteFile("a.go", messyGo)
	for _, result := range []hooktest.Result{
		box.Tool("Write", hooktest.Object("file_path", path)),
		box.AfterTool("Read", hooktest.Object("file_path", path), "{}"),
		box.Event(hook.Stop, ""),
		wrote(box, box.Dir+"/gone/a.go"),
		wrote(box, "/dev/null"),
	} {
		if result.Stdout != "" {
			t.Error(result.Stdout)
		}
	}
	wantFile(t, box, "a.go", messyGo)

	box.WriteFile("b.go", messyGo)
	box.AfterTool("apply_patch", hooktest.Object("command", "*** Begin Patch\n*** Update File: a.go\n@@\n+x\n*** Add File: b.go\n+x\n*** End Patch\n"), `""`)
	wantFile(t, box, "a.go", tidyGo)
	wantFile(t, box, "b.go", tidyGo)
}

func TestDefer(t *testing.T) {
	box := hooktest.New(t, Hook(), "-defer", "-cmd", sh(`echo one >>"$1"`))
	second := box.With("-defer", "-cmd", sh(`echo two >>"$1"`))
	for _, instance := range []*hooktest.Sandbox{box, box, second} {
		write(instance, "a.txt", "")
	}
	write(box, "gone.txt", "")
	if err := os.Remove(box.Dir + "/gone.txt"); err != nil {
		t.Fatal(err)
	}
	box.Event(hook.Stop, `"session_id":"another"`)
	wantFile(t, box, "a.txt", "")
	for _, instance := range []*hooktest.Sandbox{box, box, second} {
		if result := instance.Event(hook.Stop, ""); result.Stdout != "" {
			t.Error(result.Stdout)
		}
	}
	wantFile(t, box, "a.txt", "one\ntwo\n")
}

func TestDeferredFailureBlocksOnce(t *testing.T) {
	box := hooktest.New(t, Hook(), "-defer", "-block", "-cmd", "gofmt -w")
	write(box, "bad.go", "func {")
	write(box, "good.go", messyGo)
	result := box.Event(hook.Stop, "")
	result.Want(t, hook.Deny, "format-failed")
	hooktest.WantText(t, result.Reason, "bad.go")
	wantFile(t, box, "good.go", tidyGo)
	box.Event(hook.Stop, "").Want(t, hook.Pass, "")
}

func FuzzTemplate(f *testing.F) {
	f.Add(`fmt --in={FILEPATH} 'a b' ~/c`)
	f.Fuzz(func(t *testing.T, text string) {
		command, err := parseCommand(text)
		if err != nil {
			return
		}
		argv, err := command.expand("/a b", "/home")
		if err == nil && (len(argv) != len(command.words) || !strings.Contains(strings.Join(argv[1:], "\n"), "/a b")) {
			t.Errorf("%q became %q", text, argv)
		}
	})
}

func TestBadFlagsTellTheUser(t *testing.T) {
	for want, args := range map[string][]string{
		"no formatter":      {"-ext", ".go"},
		"no such preset":    {"-preset", "go"},
		"not closed":        {"-cmd", "gofmt '-w"},
		"of its own":        {"-cmd", "gofmt -w {FILEPATH} && go vet"},
		"{file} is not":     {"-cmd", "gofmt -w {file}"},
		"$FILE is not":      {"-cmd", "gofmt -w $FILE"},
		"would run":         {"-cmd", "{FILEPATH}"},
		"a positive time":   {"-cmd", "gofmt", "-timeout", "0"},
		"patterns with":     {"-cmd", "gofmt", "-ext", "src/*.go"},
		"names no file":     {"-cmd", "gofmt", "-exclude", ""},
		"a [ is not closed": {"-cmd", "gofmt", "-glob", "["},
	} {
		result := write(hooktest.New(t, Hook(), args...), "a.go", messyGo)
		result.Want(t, hook.Pass, hook.FailureRule)
		hooktest.WantText(t, result.Notice, want)
	}
}
