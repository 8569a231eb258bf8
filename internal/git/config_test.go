package git_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
)

func TestParseConfigAgreesWithGit(t *testing.T) {
	r := testrepo.New(t)
	pieces := []string{
		"[Core]", "[a.B]\n", "[filter \"X=.\\\"y\"]", "[a\t\"b\"]\n", "\nKey = v", "\nk-2=", "\n\tflag\n", "\r\n", "\n", "\nx = a\\\n", "\nx = \"q #\" ",
		"\nKey = v", "\nk=a b", "\n# c \\\n", " ; c", "\\n", "\"", "\\", "[", "]", "=", "é",
	}
	random := rand.New(rand.NewPCG(1, 2))
	valid := 0
	for range 300 {
		text := []string{"[s]", "\ufeff[s]\n"}[random.IntN(2)]
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		r.Write("sample", text)
		listing, gitErr := r.Try("config", "-z", "--list", "--file", "sample")
		got, err := git.ParseConfig(text)
		if (err == nil) != (gitErr == nil) {
			t.Fatalf("%q: our error is %v, git's %v", text, err, gitErr)
		}
		if err != nil {
			continue
		}
		valid++
		var want git.Config
		for entry := range strings.FieldsFuncSeq(listing, func(c rune) bool { return c == 0 }) {
			key, value, hasValue := strings.Cut(entry, "\n")
			if !hasValue {
				value = "true"
			}
			want = append(want, git.Setting{Key: key, Value: value})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %q, want %q", text, got, want)
		}
	}
	if valid < 100 {
		t.Errorf("only %d files were valid", valid)
	}
}

func TestConfigOfAWorktree(t *testing.T) {
	r := testrepo.New(t, "a", "a")
	r.Do("config extensions.worktreeConfig true", "config a.b yes", "worktree add -q ../linked", "-C ../linked config --worktree a.b off")
	for dir, want := range map[string]bool{".": true, "../linked": false} {
		config, err := git.At(r.Path(dir)).Config()
		if setting, ok := config.Get("a.b"); err != nil || !ok || setting.IsTrue() != want {
			t.Errorf("%s: got %v, %v", dir, setting, err)
		}
	}
}
