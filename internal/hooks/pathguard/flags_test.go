package pathguard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/hooks/pathguard"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

func read(box *hooktest.Sandbox, path string) hooktest.Result {
	return box.Tool("Read", hooktest.Object("file_path", path))
}

func TestPatterns(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook())
	for _, test := range []struct{ pattern, covered, spared string }{
		{"*.db", "a.db x/y/a.db ~/a.db a.db/x", "a.dbx"},
		{"dumps/", "dumps/a x/dumps/y/a", "dumps x/dumps.txt"},
		{"a/b", "a/b a/b/c", "x/a/b"},
		{"/top", "top /top/x", "x/top"},
		{"a/**/z", "a/z a/b/c/z", "b/a/z"},
		{"a/***/z", "a/z a/b/c/z", "z"},
		{"a/**", "a/b a/b/c", "a"},
		{"**/a/b", "a/b x/a/b", "a/x/b"},
		{"a/*.txt", "a/x.txt a/.txt", "a/b/x.txt"},
		{"[a-c]?.[!x]", "b1.y", "d1.y b1.x"},
		{`\*`, "*", "a"},
		{"~/notes", "~/notes/a ../notes", "notes"},
		{"../other/", "~/other/a", "other/a"},
		{"project", "project/a", "a"},
	} {
		for want, paths := range map[hook.Verdict]string{hook.Deny: test.covered, hook.Pass: test.spared} {
			for path := range strings.FieldsSeq(paths) {
				if got := read(box.With("-deny", test.pattern), path); got.Verdict != want || got.Rule == hook.FailureRule {
					t.Errorf("-deny %s, %s: got %s, want %s %s", test.pattern, path, got.Verdict, want, got.Stderr)
				}
			}
		}
	}
}

func TestUserRules(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook(), "-deny", "data/private/", "-deny-read", "*.db", "-deny-read", "!demo.db", "-ask-write", "*.lock", "-allow", "data/", "-allow", "own.lock")
	box.WriteFile("data/private/a.txt", "needle")
	box.WriteFile("app/go.lock", "")
	link(t, box, "alias", "project/data/private")
	wantEach(t, box, hook.Deny, "", "cat alias/a.txt\necho > alias/new\nmv data d\ngrep -r needle .\nls data/private\ncat data/private/$X\ncp x.db y\n. ./x.db")
	wantEach(t, box, hook.Ask, "ask-write:*.lock", "echo >> app/go.lock\nrm -r app")
	wantEach(t, box, hook.Pass, "", "ls data x.db\ngrep -r other .\necho > x.db\ncat demo.db app/go.lock\nrm own.lock")
	box.Tool("Glob", hooktest.Object("pattern", "data/private/**")).Want(t, hook.Deny, "")
}

func TestSubjectIsAPatternForAllow(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook(), "-preset", "default")
	for _, path := range []string{".env", "[id]/{a,b}/.env", "~/.aws/credentials", "/etc/shadow"} {
		allowing := box.With("-preset", "default", "-allow", read(box, path).Subject)
		read(allowing, path).Want(t, hook.Pass, "")
		read(allowing, "other/.env").Want(t, hook.Ask, "")
	}
}

func TestIgnoreFileAsPeopleSaveIt(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook(), "-ignore-file", ".aiignore")
	clean := "*.log\n# note\n\n!keep.log \n/last\n"
	wide := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, text := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(clean), wide} {
		box.WriteFile(".aiignore", text)
		wantEach(t, box, hook.Deny, "", "cat a.log\ncat last")
		wantEach(t, box, hook.Pass, "", "cat keep.log x/last /last")
	}
}

func TestBadFlagsBlock(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook())
	for _, args := range [][]string{nil, {"-preset", "x"}, {"-ignore-file", "missing"}, {"-deny", "!a"}, {"-deny", "*.{a,b"}, {"-deny", "*.pem,*.key"},
		{"-scratch", "/tmp"}, {"-allow", "a"}} {
		box.With(args...).Bash("ls").Want(t, hook.Deny, hook.FailureRule)
	}
}

func TestRoot(t *testing.T) {
	box := hooktest.New(t, pathguard.Hook(), "-root", ".", "-allow", "~/shared/")
	link(t, box, "out", "elsewhere")
	wantEach(t, box, hook.Deny, "root", "touch ../a\necho > out/a\ncd .. && rm -r x\ncp a /srv/b")
	wantEach(t, box, hook.Ask, "root", `echo > "$FILE"`)
	wantEach(t, box, hook.Pass, "", "cat ../a\necho > a 2>/dev/null\nrm out\ntouch ~/shared/a\nrm -r ./x\ntouch sub/$NAME")
}

func TestScratch(t *testing.T) {
	temp := utils.Resolve(t.TempDir())
	scratch := filepath.Join(temp, "claude")
	box := hooktest.New(t, pathguard.Hook(), "-preset", "default", "-scratch", scratch)
	box.Env = append(box.Env, "TMPDIR="+temp)
	expand := strings.NewReplacer("TEMP", temp, "SCRATCH", scratch).Replace
	for command, want := range map[string]string{
		"ls > TEMP/a && cat TEMP/a":      "ls > SCRATCH/a && cat SCRATCH/a",
		"mkdir TEMP/d; touch 'TEMP/d/x'": "mkdir SCRATCH/d; touch 'SCRATCH/d/x'",
		"d=$(mktemp -d)":                 "export TMPDIR=SCRATCH; d=$(mktemp -d)",
		"touch SCRATCH/a; cat TEMP/b":    "",
	} {
		if got := box.Bash(expand(command)); got.Verdict != hook.Pass || got.UpdatedInput.Field("command").Text() != expand(want) {
			t.Errorf("%s: got %s %s%s", command, got.Verdict, got.UpdatedInput, got.Reason)
		}
	}
	if got := box.Tool("Write", hooktest.Object("file_path", temp+"/a", "content", temp+"/a")); got.UpdatedInput != hooktest.Object("file_path", scratch+"/a", "content", temp+"/a") {
		t.Errorf("got %s", got.UpdatedInput)
	}
	wantEach(t, box, hook.Deny, "scratch", expand("cd TEMP && touch a\necho TEMP/a > TEMP/a"))
	box.WriteFile(scratch+"/id_rsa", "")
	wantEach(t, box, hook.Pass, "", expand("rm -rf SCRATCH/*"))
	link(t, box, "linked", "")
	box.With("-scratch", box.Dir+"/linked").Bash(expand("touch TEMP/a")).Want(t, hook.Deny, hook.FailureRule)
	if info, err := os.Stat(scratch); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the scratch folder: %v, %v", info, err)
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("a/**/[b-", "a/x/b")
	f.Add(`~/\`, "/")
	f.Fuzz(func(t *testing.T, pattern, path string) {
		env := utils.Env{"HOME=/nowhere"}
		guard, err := pathguard.Hook().Load([]string{"-deny", pattern}, env)
		event, badPath := hook.NewToolEvent("Read", hooktest.Object("file_path", path), "/nowhere/project", env)
		if err == nil && badPath == nil {
			if _, err := guard.Decide(t.Context(), event); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestAnEscapedCommaIsPartOfTheName(t *testing.T) {
	hooktest.New(t, pathguard.Hook(), "-deny", `a\,b`, "-id", "mine").Bash("cat a,b").Want(t, hook.Deny, "mine")
}
