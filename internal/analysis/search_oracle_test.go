package analysis_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/analysis"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/utils"
)

// searchTree returns a new folder of files that each hold one line: "word in", and the file's own name.
func searchTree(t *testing.T) (dir string, names []string) {
	t.Helper()
	dir, names = utils.Resolve(t.TempDir()), []string{".env", "a.go", "d/.env", "d/b.go", "d/c.txt", "d/e/f.go", "d/e/g/h.txt", "k/l.txt"}
	for _, name := range names {
		if err := testworld.WriteFiles(dir, name, "word in <"+name+">\n"); err != nil {
			t.Fatal(err)
		}
	}
	return dir, names
}

func runSearcher(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, utils.Env{"HOME=" + dir}
	output, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		t.Fatal(err)
	}
	return string(output)
}

// reaches reports whether the facts of a command say that it uses a file in that role.
func reaches(t *testing.T, dir string, argv []string, role program.Role, name string) bool {
	t.Helper()
	quoted := make([]string, len(argv))
	for i, arg := range argv {
		quoted[i] = utils.ShellQuote(arg)
	}
	found := analysis.Analyze(t.Context(), strings.Join(quoted, " "), analysis.Env{Dir: dir})
	return slices.ContainsFunc(found.Accesses, func(access *facts.Access) bool {
		targets, _ := access.Targets()
		shows := access.Search == nil || access.Search.Finds("word in <"+name+">\n")
		return access.Role == role && shows && slices.ContainsFunc(targets, func(target facts.Target) bool {
			reached, _ := target.Reaches(dir+"/"+name, false)
			return reached
		})
	})
}

func pickWords(random *rand.Rand, count int, choices ...string) (words []string) {
	for range count {
		words = append(words, strings.Fields(choices[random.IntN(len(choices))])...)
	}
	return words
}

// Whatever GNU grep or ugrep prints of a file, a call of grep must be known to show.
func TestGrepCoversGNUAndUgrep(t *testing.T) {
	dir, names := searchTree(t)
	random := rand.New(rand.NewPCG(3, 1))
	shown := 0
	for range 200 {
		args := slices.Concat(
			pickWords(random, random.IntN(4), "-r", "-R", "-1", "-2", "-3", "-n2", "-y", "-i", "-j", "-v", "-Z", "-Z2", "-z", "-O go", "-g *.txt", "-t go", "-N other", "-J 1",
				"--include=*.go", "--include=d/*.txt", "--exclude=*.go", "--exclude=!.env", "--exclude-dir=e", "-d recurse", "-d skip", "--depth=2", "--depth=2,", "--match", "-A 1"),
			pickWords(random, 1, "word", "word", "WORD", "ward", "-e word"),
			pickWords(random, random.IntN(3), ".", "d", "d/e", "a.go", "k/"),
		)
		output := runSearcher(t, dir, append([]string{"grep"}, args...)...) + runSearcher(t, dir, append([]string{"ugrep", "-G", "--hidden", "-I"}, args...)...)
		for _, name := range names {
			if !strings.Contains(output, "<"+name+">") {
				continue
			}
			if shown++; !reaches(t, dir, append([]string{"grep"}, args...), program.Read, name) {
				t.Errorf("grep %s shows %s", strings.Join(args, " "), name)
			}
		}
	}
	if shown < 100 {
		t.Errorf("only %d files were shown, which proves little", shown)
	}
}

// What bfs deletes, a call of find must be known to delete.
func TestFindCoversBfs(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 1))
	deleted := 0
	for range 80 {
		dir, names := searchTree(t)
		pieces := []string{"-name *.go", "-type f", "-L", "-O3", "-S dfs", "-maxdepth 2", "-depth 2", "-depth", "-hidden", "-nohidden", "-exclude -name e", "-unique", "d", "k", "-f d/e", "-xdev"}
		args := slices.Concat(pickWords(random, random.IntN(4), pieces...), pickWords(random, 1, "-rm", "-delete"), pickWords(random, random.IntN(2), pieces...))
		known := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return !reaches(t, dir, append([]string{"find"}, args...), program.Delete, name)
		})
		runSearcher(t, dir, append([]string{"bfs"}, args...)...)
		for _, name := range names {
			if _, err := os.Stat(dir + "/" + name); err == nil {
				continue
			}
			if deleted++; !slices.Contains(known, name) {
				t.Errorf("find %s deletes %s", strings.Join(args, " "), name)
			}
		}
	}
	if deleted < 100 {
		t.Errorf("only %d files were deleted, which proves little", deleted)
	}
}

func TestSearchesReachNoFurtherThanAnyOfTheirPrograms(t *testing.T) {
	dir, _ := searchTree(t)
	for command, spared := range map[string]string{
		"grep word .": "d/.env", "grep -2 word .": "d/e/f.go", "grep other .": ".env", "egrep word .": ".env", "grep -d skip word .": ".env", "grep word": ".env",
		"grep -r --include=*.go word .": ".env", "grep -r --exclude=.env word .": ".env", "grep -r --exclude-dir=d word .": "d/.env",
	} {
		if reaches(t, dir, strings.Fields(command), program.Read, spared) {
			t.Errorf("%s does not show %s", command, spared)
		}
	}
	for command, spared := range map[string]string{
		"find -rm d": "a.go", "find . -exclude -name d -rm": "d/b.go", "find d -newerBt k -delete": "k/l.txt", "find -name *.go -f d -rm": "d/c.txt",
	} {
		if reaches(t, dir, strings.Fields(command), program.Delete, spared) {
			t.Errorf("%s does not delete %s", command, spared)
		}
	}
}

func TestUgrepRunsItsFilters(t *testing.T) {
	for _, command := range []string{"grep --filter='go,txt:mark %' a .", "ugrep --pager=mark a ."} {
		found := analysis.Analyze(t.Context(), command, analysis.Env{Dir: t.TempDir()})
		if !slices.ContainsFunc(found.Calls, func(call *facts.Call) bool { return call.Name == "mark" }) {
			t.Errorf("%s runs mark", command)
		}
	}
}

func TestListedNamesReachArithmetic(t *testing.T) {
	dir := utils.Resolve(t.TempDir())
	if err := testworld.WriteFiles(dir, "runs/a[$(mark)]", "", "n.txt", "1\na[$(mark)]\n"); err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{"$(ls runs)", "$(ls runs | sort -n | tail -1)", "$(find runs -type f)", "$(tail -1 n.txt)", "$(sed s/x/y/ <<< 'a[$(mark)]')"} {
		found := analysis.Analyze(t.Context(), "n="+source+"; echo $((n + 1))", analysis.Env{Dir: dir})
		if !slices.ContainsFunc(found.Calls, func(call *facts.Call) bool { return call.Name == "mark" }) {
			t.Errorf("the payload in %s is not followed", source)
		}
	}
}
