package utils

import (
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestStrings(t *testing.T) {
	state := func(env ...string) string {
		dir, _ := Env(env).StateDir()
		return dir
	}
	for i, test := range []struct{ got, want string }{
		{Env{"A=1", "AB=2", "A=3"}.Get("A"), "3"},
		{Env{"HOME=relative"}.Home(), ""},
		{Env{}.TempDir(), "/tmp"},
		{state("HOME=/h", "XDG_STATE_HOME=relative"), "/h/.local/state/hookrail"},
		{state("XDG_STATE_HOME=/s/"), "/s/hookrail"},
		{state(), ""},
		{ExpandHome("~/a", "/h"), "/h/a"},
		{ExpandHome("~a", "/h"), "~a"},
		{Abs("/p", "../a"), "/a"},
		{Truncate("ééééé", 8), "éé..."},
		{Truncate("abc", 3), "abc"},
		{Printable("a\n\x1b[0m\u202e é'"), `a\n\x1b[0m\u202e é'`},
	} {
		if test.got != test.want {
			t.Errorf("case %d: got %q, want %q", i, test.got, test.want)
		}
	}
}

func TestPredicates(t *testing.T) {
	match := func(compile func(string) (Glob, error), pattern, text string) bool {
		glob, err := compile(pattern)
		must(t, err)
		return glob.Match(text)
	}
	for i, test := range []struct{ got, want bool }{
		{Within("/a/b", "/a"), true},
		{Within("/a", "/"), true},
		{Within("/ab", "/a"), false},
		{Within("/a", ""), false},
		{HasField("abc ab b", "ab"), true},
		{HasField("abc cab", "ab"), false},
		{HasField("a b", "a b"), false},
		{match(WordGlob, "a*{c,d}", "a/b/d"), true},
		{match(PathGlob, "a/*", "a/b/c"), false},
		{match(PathGlob, "a/**/c", "a/c"), true},
		{match(PathGlob, QuoteGlob("a[1]")+"/*", "a[1]/b"), true},
	} {
		if test.got != test.want {
			t.Errorf("case %d: got %v", i, test.got)
		}
	}
}

func TestResolve(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.MkdirAll(root+"/real/sub/.git", 0o700))
	for link, target := range map[string]string{"link": "real/sub", "dangling": root + "/gone", "loop": "loop"} {
		must(t, os.Symlink(target, root+"/"+link))
	}
	for path, want := range map[string]string{"/link/new": "/real/sub/new", "/link/..": "/real", "/dangling": "/gone", "/loop/a": "/loop/a"} {
		if got := Resolve(root + path); got != root+want {
			t.Errorf("%s: got %s, want %s", path, got, root+want)
		}
	}
	if got := RepoRoot(root + "/real/sub/a/b"); got != root+"/real/sub" {
		t.Errorf("RepoRoot: got %s", got)
	}
}

func TestReadFileRefuses(t *testing.T) {
	dir := t.TempDir()
	must(t, syscall.Mkfifo(dir+"/fifo", 0o600))
	must(t, os.WriteFile(dir+"/five", []byte("12345"), 0o600))
	for path, want := range map[string]error{
		dir + "/fifo": ErrNotRegular, dir: ErrNotRegular, os.DevNull: ErrNotRegular, dir + "/five": ErrTooLarge, dir + "/none": os.ErrNotExist,
	} {
		if _, err := ReadFile(path, 4); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
	if text, err := ReadText(dir+"/five", 5); text != "12345" {
		t.Errorf("a file at the limit: got %q, %v", text, err)
	}
}

func TestDecodeText(t *testing.T) {
	for data, want := range map[string]string{
		"\ufeffa\r\n": "a\n", "a\r": "a\n", "\xff\xfea\x00\n\x00": "a\n", "\xfe\xff\x00a\x00\n": "a\n",
		"a\x00\n\x00": "", "caf\xe9": "",
	} {
		if got, err := DecodeText([]byte(data)); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", data, got, err)
		}
	}
}

func TestShellQuoteAgainstSh(t *testing.T) {
	for _, word := range []string{"", "a b", "it's", "$HOME", "~", "*", "a\nb", `\"`, "#", "{a,b}", "-a=b/c"} {
		if got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf %s "+ShellQuote(word)).Output(); err != nil || string(got) != word {
			t.Errorf("%q came back as %q (%v)", word, got, err)
		}
	}
}

func TestRepeatableFlags(t *testing.T) {
	var got []string
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	RepeatFlag(flags, &got, "r", "")
	ListFlag(flags, &got, "l", "")
	must(t, flags.Parse([]string{"-r", "a,b", "-l", "c, d"}))
	if !slices.Equal(got, []string{"a,b", "c", "d"}) || flags.Set("r", " ") == nil || flags.Set("l", "a,") == nil {
		t.Errorf("got %q, or an empty value was accepted", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("\xff\xfea\x00\r\x00\x1b")
	f.Fuzz(func(t *testing.T, data string) {
		if strings.ContainsFunc(Printable(data), unicode.IsControl) {
			t.Errorf("Printable left a control character in %q", data)
		}
		if text, _ := DecodeText([]byte(data)); !utf8.ValidString(Truncate(text, 9)) || strings.Contains(text, "\r") {
			t.Errorf("%q was decoded as %q", data, text)
		}
	})
}

func TestTimeoutFlag(t *testing.T) {
	for text, want := range map[string]time.Duration{"2m": 2 * time.Minute, "1.5": 1500 * time.Millisecond, "0": 0, "-1s": 0, "soon": 0} {
		var got time.Duration
		flags := flag.NewFlagSet("", flag.ContinueOnError)
		TimeoutFlag(flags, &got, "")
		if err := flags.Set("timeout", text); (err != nil) != (want == 0) || err == nil && got != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}
