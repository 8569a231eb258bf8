package analysis_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/analysis"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
)

// listedRepo has a file in each state that git tells apart, and a few branches.
func listedRepo(t *testing.T) testrepo.Repo {
	t.Helper()
	repo := testrepo.New(t)
	repo.Commit(".gitignore", "*.o\n", "same.go", "same\n", "edited.go", "old\n", "staged.txt", "old\n", "gone.txt", "old\n", "d/edited.txt", "old\n")
	repo.Do("branch merged", "switch -qc feature/a", "commit -qm more --allow-empty", "switch -q -", "branch -qu merged feature/a")
	repo.Write("edited.go", "new text\n", "staged.txt", "new text\n", "d/edited.txt", "new text\n", "new.go", "word\n", "n/new.txt", "x", "d/a.o", strings.Repeat("x", 3000))
	repo.Do("add staged.txt")
	lastMonth := time.Now().AddDate(0, -1, 0)
	if err := os.Chtimes(repo.Path("same.go"), lastMonth, lastMonth); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(repo.Path("gone.txt")); err != nil {
		t.Fatal(err)
	}
	return repo
}

// realNames returns the words that a command's calls of rm are given, if all of them are known.
func realNames(t *testing.T, repo testrepo.Repo, command string) (names []string, known bool) {
	t.Helper()
	known = true
	for _, call := range analysis.Analyze(t.Context(), command, analysis.Env{Dir: repo.Dir, Vars: repo.Env}).Calls {
		for _, operand := range call.Operands {
			if call.Name == "rm" && operand.Text != word.NoFile {
				names, known = append(names, operand.Text), known && word.IsPlain(operand.Raw())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), known
}

// Only the listing and its filter are really run. The deletion is just analysed.
func TestListsMatchThePrograms(t *testing.T) {
	repo := listedRepo(t)
	const files = "find . -path ./.git -prune -o -type f "
	listings := []string{
		"git diff --name-only", "git diff --name-only HEAD", "git diff --name-only --cached", "git diff --name-only -- d", "git diff --name-only d",
		"git diff --name-only HEAD -- '*.txt'", "git diff --name-only --diff-filter=D", "git diff --name-only --diff-filter=d", "git -C d diff --name-only",
		"git diff --name-only -z | tr '\\0' '\\n'", "git status --porcelain", "git status --porcelain=v1", "git status -s", "git status -s -uno", "git -C d status --porcelain",
		"git ls-files", "git ls-files -m", "git ls-files -d", "git ls-files -o --exclude-standard", "git -C d ls-files -o", "git ls-files '*.go'",
		"git branch | cut -c3-", "git branch -vv | cut -c3-", "git branch --list 'f*'", "git branch --merged | cut -c3-", "git branch --no-merged merged",
		"git branch --no-merged=merged", "git branch --format='%(refname:short)'", "git for-each-ref --format='%(refname)' refs/heads/feature",
		files + "-print", files + "-size +2k -print", files + "-size 1 -print", files + "-size -5c -print", files + "-mtime +7 -print", files + "-mmin -60 -print",
		files + "-newer same.go -print", files + "-xtype f -print", files + `-regex '.*/[de].*' -print`, files + `-iregex '.*\.GO' -print`,
		`find d n -regextype posix-extended -regex '.*\.(o|txt)'`, files + `-exec grep -q word {} \; -print`, files + "-exec grep -l old {} +",
		"grep -rl text d n", "grep -rL text d n", "ls", "ls d", "printf '%s\\n' *.go",
	}
	filters := []string{"sort", "sort -u", "uniq | sort -r", "sort | grep -v edited", `sort | grep '\.go$'`, "awk '{print $NF}'", "sed -n /d/p"}
	for i, listing := range listings {
		for _, filter := range []string{filters[0], filters[1+i%(len(filters)-1)]} {
			pipeline := listing + " | " + filter
			shell := exec.CommandContext(t.Context(), "bash", "-c", pipeline+" || true")
			shell.Dir, shell.Env = repo.Dir, repo.Env
			output, err := shell.Output()
			want := slices.Compact(slices.Sorted(strings.FieldsSeq(string(output))))
			if got, known := realNames(t, repo, pipeline+" | xargs -r rm --"); err != nil || !known || !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q (%v)", pipeline, got, want, err)
			}
		}
	}
}

func TestListsThatCannotBeWorkedOutStayUnknown(t *testing.T) {
	for _, c := range []struct{ setUp, pipeline string }{
		{"", "git diff --name-only merged"},
		{"", "git diff --name-only d -- d"},
		{"", "git diff --name-only -w"},
		{"", "git diff --stat"},
		{"", "git diff --name-only $X"},
		{"", "git -c a.b=c diff --name-only"},
		{"", "git -C / diff --name-only"},
		{"", "git -C missing ls-files"},
		{"", "git status"},
		{"", "git status -sb"},
		{"", "git status -s -uall"},
		{"", "git -C $X ls-files"},
		{"", "other ls-files"},
		{"", "git ls-files *.go"},
		{"", "ls d* n*"},
		{"", "git status -s d"},
		{"", "git -C d status -s"},
		{"", "git status --porcelain=v2"},
		{"", "git ls-files -s"},
		{"", "git branch -a"},
		{"", "git branch -v"},
		{"", "git branch new"},
		{"", "git branch --merged missing"},
		{"", "git branch --format='%(subject)'"},
		{"", "git for-each-ref"},
		{"", "git for-each-ref --count=1 --format='%(refname)'"},
		{"", "git for-each-ref --format='%(describe)'"},
		{"", "echo x > same.go; git diff --name-only"},
		{"", "make; git diff --name-only"},
		{"", "touch d/new; find d | sort"},
		{"", "find -L d | sort"},
		{"", "find d -empty | sort"},
		{"", "find d | head -1"},
		{"", "ls | tail -n +2"},
		{"", "printf '%s\\n' * | head -1"},
		{"", "git ls-files | sort -r | head -1"},
		{"", "git ls-files | sort -un"},
		{"", "git ls-files | uniq -d"},
		{"", "git ls-files | other-filter"},
		{"", "rg -l text | sort"},
		{"switch -q --detach", "git branch"},
		{"add edited.go gone.txt new.go", "git diff --name-only --cached"},
		{"update-index --assume-unchanged edited.go", "git diff --name-only"},
		{"rm -q --cached edited.go;add -N edited.go", "git diff --name-only HEAD"},
		{"mv same.go é.go;reset -q", "git ls-files -o"},
		{"mv same.go é.go;reset -q", "git status -s"},
	} {
		repo := listedRepo(t)
		if c.setUp != "" {
			repo.Do(strings.Split(c.setUp, ";")...)
		}
		if got, known := realNames(t, repo, c.pipeline+" | xargs -r rm --"); known {
			t.Errorf("%s: %s: got %q", c.setUp, c.pipeline, got)
		}
	}
}

// The lines are made of quotes, operators and a word that is no program.
func TestBrokenBackquotesMatchBash(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(7, 1))
	outcomes := map[bool]int{}
	for range 1500 {
		line := `echo ran; : "` + strings.Join(pickWords(random, 1+random.IntN(8), "`", "`", "`", "|", "|", "zz", "zz", ")", ";", `\`, `"`, "'"), "") + `"`
		found := analysis.Analyze(t.Context(), line, analysis.Env{Dir: dir})
		isMended := slices.ContainsFunc(found.Gaps, func(gap facts.Gap) bool { return strings.Contains(gap.Detail, "backquotes") })
		if !isMended {
			continue
		}
		shell := exec.CommandContext(t.Context(), "bash", "-c", line)
		shell.Dir, shell.Env = dir, []string{"PATH=" + dir}
		output, _ := shell.Output() // many of them fail
		hasRun := strings.Contains(string(output), "ran")
		if outcomes[hasRun]++; hasRun && len(found.Calls) == 0 {
			t.Errorf("bash runs %s", line)
		}
	}
	if outcomes[true] < 20 || outcomes[false] < 20 {
		t.Errorf("too few lines were mended to prove much: %v", outcomes)
	}
}

func TestBackquotesAreNotMendedBesideOtherQuoting(t *testing.T) {
	for _, line := range []string{"a\nb \"`\"", "a b#c \"`\"", "a $(b) \"`\"", "a ${b} \"`\"", "a $'b' \"`\"", "a <<b \"`\"", "a '`", "a \"`b (`\"", "a ("} {
		found := analysis.Analyze(t.Context(), line+" (", analysis.Env{Dir: t.TempDir()})
		if !slices.ContainsFunc(found.Gaps, facts.Gap.Hides) {
			t.Errorf("%q: got the gaps %v", line, found.Gaps)
		}
	}
}
