package analysis

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/utils"
)

const zshPrelude = `setopt extendedglob; A=Val; S='two words'; E=; P=dir/sub/base.tar.gz; G='src/*.go'; L=(one 'two too' four); set -- first 'se cond'` + "\n"

// zshCommand composes calls of the recording stub in the forms where zsh differs from bash.
func (g generator) zshCommand() string {
	call := "wc"
	for range 1 + g.IntN(3) {
		call += " " + g.pick(
			"a", `'p q'`, "{u,v}", "$A", "$S", `"$S"`, "x$E", "$G", "$L", `"$L"`, `"${L[@]}"`, "${L[1]}", "${L[3]}", `"$@"`, "$2", "$((1+2))", "$(echo m n)",
			"$P:h", "$P:t", "$P:r", "$P:e", "$P:h:h", "$P:t:r", `"$P:h/x"`, "$A:l", "$A:u", "$A:h", "${P:h}", "${P:t:r}", "${P##*/}", "${P:2:5}", "$A:8080", "$=S",
			"^src", "src/^a.go", "src/^*.go", "src/*.go~src/a.go", "src/*~*.(go|md)", "src/(a|c).*", "*(/)", "*(.)", "src/*(@)", "src/*.go(.N)", "^(src|top.txt)",
		)
	}
	return g.pick(
		call, call, "true; - "+call, "nocorrect "+call, "command "+call, "true &; wait; "+call, "for f (i j) "+call+" $f", "for f (i j) { "+call+"\n}",
		call+" >! out.log", call+" >>!out.log", "( "+call+"\n)", "f() { "+call+"\n}; f in 'the function'",
	)
}

// fileLoop composes a loop or a pipeline that picks among real files.
func (g generator) fileLoop() string {
	test := g.pick(
		"[[ $f == *.go ]]", "[[ $f != src/a* ]]", `[ "$f" = src/b.go ]`, `[ -d "$f" ]`, `[ ! -s "$f" ]`, "[[ -f $f && ! -L $f ]]", `[[ $f =~ [ab]\.go$ ]]`,
		`echo "$f" | grep -q c`, `[ -e "${f%.go}.md" ]`,
	)
	search := g.pick("grep go", "grep -v '^a'", "grep -x a.go", "grep -vx a", "grep -E 'md|txt'", "sed -n /go/p", "awk '!/go/'")
	return g.pick(
		"for f in src/*; do "+test+` && wc "$f"; done`, "for f in src/*; do "+test+` && continue; wc "$f"; done`,
		"for f in src/*; do if "+test+`; then wc yes "$f"; else wc no "$f"; fi; done`, `for f in *; do case $f in s*|*.txt) wc "$f";; esac; done`,
		"wc $(ls src | "+search+")", `ls src | while read -r f; do case $f in *.md) ;; *) wc "$f";; esac; done`,
	)
}

func TestArgumentsMatchZsh(t *testing.T) {
	compareWithShell(t, "zsh", 200, func(g generator) string { return zshPrelude + g.zshCommand() })
}

func TestFilteredListsMatchTheShells(t *testing.T) {
	compareWithShell(t, "bash", 60, generator.fileLoop)
	compareWithShell(t, "zsh", 60, generator.fileLoop)
}

// compareWithShell compares our argv with what a real shell passes to the stub, in a folder of a few files.
// The stub is called wc, since after an unknown program the disk would no longer be believed.
func compareWithShell(t *testing.T, shell string, rounds uint64, compose func(generator) string) {
	t.Helper()
	if _, err := exec.LookPath(shell); err != nil {
		t.Skip(err)
	}
	home := utils.Resolve(t.TempDir())
	dir, record := filepath.Join(home, "work"), filepath.Join(home, "record")
	err := testworld.WriteFiles(home, "bin/wc", "#!/bin/sh\nfor arg; do printf '<%s>' \"$arg\"; done >>\"$RECORD\"; echo ';' >>\"$RECORD\"\n",
		"work/src/a.go", "x", "work/src/a.md", "x", "work/src/b.go", "", "work/src/c.txt", "x", "work/src/sub/d.go", "x", "work/top.txt", "x", "work/out.log", "")
	if err == nil {
		err = os.Symlink("a.go", filepath.Join(dir, "src/link"))
	}
	if err != nil {
		t.Fatal(err)
	}
	env := utils.Env{"PATH=" + home + "/bin:" + os.Getenv("PATH"), "RECORD=" + record, "HOME=" + home, "LC_ALL=C"}
	for seed := range rounds {
		command := compose(generator{rand.New(rand.NewPCG(seed, 2))})
		_ = os.Remove(record)
		run := exec.Command(shell, "-c", command)
		run.Dir, run.Env = dir, env
		output, _ := run.CombinedOutput() // a loop fails when its last test does
		want, _ := os.ReadFile(record)

		var got strings.Builder
		found := Analyze(t.Context(), shell+" -c "+utils.ShellQuote(command), Env{Dir: dir, Vars: env})
		for _, call := range found.Calls {
			followsFailedLs := call.Operand(0).Text == "" // we also count the case in which ls fails and prints nothing
			if call.Name == "wc" && !followsFailedLs && !strings.Contains(call.String(), "(no file)") {
				for _, arg := range call.Args[1:] {
					got.WriteString("<" + arg.String() + ">")
				}
				got.WriteString(";\n")
			}
		}
		if got.String() != string(want) || len(output) > 0 || slices.ContainsFunc(found.Gaps, facts.Gap.Hides) {
			t.Errorf("seed %d: %s\n%s: %q %s\nours: %q\ngaps: %v", seed, strings.TrimPrefix(command, zshPrelude), shell, want, output, got.String(), found.Gaps)
		}
	}
}
