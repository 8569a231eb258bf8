package analysis_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/analysis"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/lang/foreign"
	"github.com/hookrail/hookrail/internal/lang/makefile"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/yamltree"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/utils"
)

// numbered repeats a format, whose %[1]d counts from 0 and whose %[2]d is one more.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.NewReplacer("%[1]d", fmt.Sprint(i), "%[2]d", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

// padded returns text followed by one comment, such that the whole has size bytes.
func padded(text string, size int) string {
	return text + "\n#" + strings.Repeat("x", size-len(text)-2)
}

// limitCase builds a script of some size that ends by calling the stand-in program "mark".
type limitCase struct {
	name  string
	limit int
	slack int    // what the script's own frame may take from the limit
	named string // in the gap; the limit's number by default
	build func(size int) (script string, files []string)
}

func inFile(script, name string, content func(size int) string) func(int) (string, []string) {
	return func(size int) (string, []string) { return script, []string{name, content(size)} }
}

func alone(script func(size int) string) func(int) (string, []string) {
	return func(size int) (string, []string) { return script(size), nil }
}

func shellLimits() []limitCase {
	return []limitCase{
		{name: "statements in one text", limit: shell.MaxSteps, slack: 2, build: alone(func(n int) string { return "mark\n" + strings.Repeat("((1))\n", n) })},
		{name: "steps in scripts", limit: 250_000, slack: 100, build: func(n int) (string, []string) {
			return strings.Repeat(". ./b.sh\n", 9) + strings.Repeat(">&2\n", n-9*25_003) + "mark", []string{"b.sh", strings.Repeat(">&2\n", 25_000)}
		}},
		{name: "nesting", limit: shell.MaxDepth, slack: 8, build: alone(func(n int) string { return strings.Repeat("{ ", n) + "mark" + strings.Repeat("; }", n) })},
		{name: "words", limit: shell.MaxWords, slack: 1, build: alone(func(n int) string { return "a='" + strings.Repeat(" a", n) + "'; mark $a" })},
		{name: "paths", limit: analysis.MaxAccesses, slack: 2, build: alone(func(n int) string { return "cat" + strings.Repeat(" /a", n) + "; mark" })},
		{name: "braces", limit: 1000, build: alone(func(n int) string { return "mark " + strings.Repeat("{a", n) })},
		{name: "rewrites of a script", limit: 64, build: alone(func(n int) string { return numbered(n, "echo mark %[1]d > a.sh\n") + "sh a.sh" })},
		{name: "rewrites of a makefile", limit: 64, build: alone(func(n int) string { return numbered(n, "echo 'a: ; mark %[1]d' > Makefile\n") + "make" })},
		{name: "folders", limit: 64, slack: 1, build: func(n int) (string, []string) {
			return "top=$PWD\n" + numbered(n, "test -f x && cd $top/%[1]d\n") + "mark", strings.Split(numbered(n, "%[1]d/a||")+"z|", "|")
		}},
		{name: "files that globs look at", limit: 200_000, slack: 1000, named: "200,000", build: func(n int) (string, []string) {
			return strings.Repeat("sh s/*.none\n", n/500+1) + "mark", strings.Split(numbered(498, "s/%[1]d||")+"s/z|", "|")
		}},
		{name: "code in all", limit: 32 << 20, slack: 1<<20 + 1, named: "32 MB", build: func(n int) (string, []string) {
			return strings.Repeat(". ./b.sh\n", n>>20) + "mark", []string{"b.sh", padded("", 1<<20)}
		}},
		{name: "growth of a word", limit: 4 << 20, slack: 1 << 20, named: "4 MB", build: alone(func(n int) string {
			return "a=" + strings.Repeat("x", 1024) + "\nb=" + strings.Repeat("$a", n/1024+100) + "\nmark"
		})},
		{name: "text that expansions build", limit: facts.MaxBytes, slack: 120 << 20, named: "128 MB", build: alone(func(n int) string {
			return "a=" + strings.Repeat("x", 1<<20) + "\n" + strings.Repeat("b=$a$a\n", n>>21) + "mark"
		})},
		{name: "copies of a glob", limit: program.MaxPlacements, build: func(n int) (string, []string) {
			return "cp s/* t/; sh t/z", strings.Split(numbered(n-1, "s/%[1]d||")+"s/z|mark", "|")
		}},
		{name: "size of a script", limit: analysis.MaxScript, named: "8 MB", build: inFile("sh a.sh", "a.sh", func(n int) string { return padded("mark", n) })},
	}
}

func taskLimits() []limitCase {
	const task = "tasks: {a: mark}\n"
	return []limitCase{
		{name: "size of a makefile", limit: analysis.MaxScript, named: "8 MB", build: inFile("make", "Makefile", func(n int) string { return padded("a: ; mark", n) })},
		{name: "size of package.json", limit: analysis.MaxScript, named: "8 MB", build: inFile("npm test", "package.json", func(n int) string {
			const text = `{"scripts": {"test": "mark"}}`
			return text + strings.Repeat(" ", n-len(text))
		})},
		{name: "nesting of package.json", limit: jsontext.MaxDepth, slack: 1, build: inFile("npm test", "package.json", func(n int) string {
			return `{"scripts": {"test": "mark"}, "a": ` + strings.Repeat("[", n) + strings.Repeat("]", n) + "}"
		})},
		{name: "make's chain", limit: makefile.MaxChain, slack: 1, build: inFile("make", "Makefile", func(n int) string {
			return numbered(n, "t%[1]d: t%[2]d\n") + fmt.Sprintf("t%d: ; mark", n)
		})},
		{name: "make's variables", limit: makefile.MaxNesting, slack: 1, build: inFile("make", "Makefile", func(n int) string {
			return numbered(n, "V%[1]d = $(V%[2]d)\n") + fmt.Sprintf("V%d = mark\na: ; $(V0)", n)
		})},
		{name: "make's includes", limit: makefile.MaxNesting, build: func(n int) (string, []string) {
			files := strings.Split(numbered(n, "%[1]d.mk|include %[2]d.mk|")+fmt.Sprintf("%d.mk|a: ; mark", n), "|")
			return "make -f 0.mk", files
		}},
		{name: "just's chain", limit: program.MaxTaskDepth, slack: 1, build: inFile("just", "justfile", func(n int) string {
			return numbered(n, "t%[1]d: t%[2]d\n") + fmt.Sprintf("t%d:\n  mark", n)
		})},
		{name: "task's chain", limit: program.MaxTaskDepth, slack: 1, build: inFile("task t0", "Taskfile.yml", func(n int) string {
			return "tasks:\n" + numbered(n, "  t%[1]d: {deps: [t%[2]d]}\n") + fmt.Sprintf("  t%d: mark", n)
		})},
		{name: "mise's chain", limit: program.MaxTaskDepth, slack: 1, build: inFile("mise run t0", "mise.toml", func(n int) string {
			return "[tasks]\n" + numbered(n, "t%[1]d.depends = 't%[2]d'\n") + fmt.Sprintf("t%d = 'mark'", n)
		})},
		{name: "deno's chain", limit: program.MaxTaskDepth, slack: 1, build: inFile("deno task t0", "deno.json", func(n int) string {
			return `{"tasks": {` + numbered(n, `"t%[1]d": {"dependencies": ["t%[2]d"]},`) + fmt.Sprintf(`"t%d": "mark"}}`, n)
		})},
		{name: "rake's tasks", limit: program.MaxMigrationTasks, build: alone(func(n int) string { return "mark; rake" + strings.Repeat(" a", n) })},
		{name: "TOML's nesting", limit: 10_000, slack: 1, build: inFile("mise run a", "mise.toml", func(n int) string {
			return "tasks.a = 'mark'\nb = " + strings.Repeat("[", n) + strings.Repeat("]", n)
		})},
		{name: "YAML's size", limit: yamltree.MaxSize, named: "1 MB", build: inFile("task a", "Taskfile.yml", func(n int) string { return padded(task, n) })},
		{name: "YAML's brackets", limit: yamltree.MaxDepth, slack: 1, build: inFile("task a", "Taskfile.yml", func(n int) string {
			return task + "b: " + strings.Repeat("[", n) + strings.Repeat("]", n)
		})},
		{name: "YAML's blocks", limit: yamltree.MaxDepth, slack: 1, build: inFile("task a", "Taskfile.yml", func(n int) string {
			return task + "b:\n " + strings.Repeat("- ", n) + "c"
		})},
		{name: "YAML's keys", limit: yamltree.MaxKeys, slack: 1, build: inFile("task a", "Taskfile.yml", func(n int) string { return task + numbered(n, "k%[1]d: v\n") })},
		{name: "YAML's merges", limit: yamltree.MaxMerged, build: inFile("task a", "Taskfile.yml", func(n int) string {
			return task + "b: &b {" + numbered(1000, "k%[1]d: v, ") + "}\nc:\n" + strings.Repeat("- <<: *b\n", (n+999)/1000)
		})},
	}
}

func codeLimits() []limitCase {
	const mark = "os.system('mark')"
	python := func(code func(size int) string) func(int) (string, []string) {
		return inFile("python a.py", "a.py", code)
	}
	return []limitCase{
		{name: "size of a program", limit: analysis.MaxProgram, named: "24 MB", build: python(func(n int) string { return padded(mark, n) })},
		{name: "size of a module", limit: analysis.MaxScript, named: "8 MB", build: inFile("python -c 'import a'", "a.py", func(n int) string { return padded(mark, n) })},
		{name: "nesting of code", limit: foreign.MaxDepth / 2, slack: 3, named: "500", build: python(func(n int) string {
			return strings.Repeat("(", n) + mark + strings.Repeat(")", n)
		})},
		{name: "calls", limit: foreign.MaxCalls, slack: 1, build: python(func(n int) string {
			return "def f0(c): os.system(c)\n" + numbered(n, "def f%[2]d(c): f%[1]d(c)\n") + fmt.Sprintf("f%d('mark')", n)
		})},
		{name: "comprehensions", limit: 8, build: python(func(n int) string {
			return strings.Repeat("[", n) + "os.system(c)" + strings.Repeat(" for c in ['mark']]", n)
		})},
		{name: "items of a loop", limit: foreign.MaxItems, build: python(func(n int) string {
			return "for c in [" + strings.Repeat("'true', ", n-1) + "'mark']: os.system(c)"
		})},
		{name: "appended items", limit: foreign.MaxItems, build: python(func(n int) string {
			return "all = []\n" + strings.Repeat("all.append('true')\n", n-1) + "all.append('mark')\nfor c in all: subprocess.run([c])"
		})},
		{name: "combined values", limit: foreign.MaxItems, build: python(func(n int) string {
			return "for a in ['true ', 'mark ']:\n  for b in [" + strings.Repeat("'x', ", (n+1)/2) + "]: os.system(a + b)"
		})},
		{name: "built text", limit: foreign.MaxText, named: "1 MB", build: python(func(n int) string {
			return "os.system('mark #' + '" + strings.Repeat("x", n-len("mark #")) + "')"
		})},
		{name: "modules", limit: foreign.MaxModules, slack: 1, build: func(n int) (string, []string) {
			return "python a.py", strings.Split(numbered(n-1, "m%[1]d.py||")+"last.py|"+mark+"|a.py|"+numbered(n-1, "import m%[1]d\n")+"import last", "|")
		}},
	}
}

// Just below each limit the analysis finds the call. Just above, it names the limit, also from inside a script.
func TestEveryLimit(t *testing.T) {
	for _, test := range slices.Concat(shellLimits(), taskLimits(), codeLimits()) {
		t.Run(test.name, func(t *testing.T) {
			dir := utils.Resolve(t.TempDir())
			if found, gaps := analyzeOfSize(t, dir, test, test.limit-test.slack); !found || gaps != "" {
				t.Errorf("below the limit: found is %v, with the gaps %q", found, gaps)
			}
			if test.named == "" {
				test.named = fmt.Sprint(test.limit)
			}
			if _, gaps := analyzeOfSize(t, dir, test, test.limit+1); !strings.Contains(gaps, test.named) {
				t.Errorf("above the limit: the gaps are %q", gaps)
			}
		})
	}
}

func analyzeOfSize(t *testing.T, dir string, test limitCase, size int) (found bool, gaps string) {
	script, files := test.build(size)
	if err := testworld.WriteFiles(dir, append(files, "outer.sh", script)...); err != nil {
		t.Fatal(err)
	}
	result := analysis.Analyze(t.Context(), "sh outer.sh", analysis.Env{Dir: dir})
	for _, gap := range result.Gaps {
		if gap.Hides() && len(gaps) < 1000 {
			gaps += gap.Kind.String() + ": " + gap.Detail + "\n"
		}
	}
	return slices.ContainsFunc(result.Calls, func(call *facts.Call) bool { return call.Name == "mark" }), gaps
}

// Large projects are ordinary: these have no limit of their own, and the last of many is found.
func TestManyOfAKind(t *testing.T) {
	const many = 2100
	const harmless = `packages/p%[1]d/package.json|{"scripts": {"clean": "true"}}|`
	for command, files := range map[string]string{
		"npm run clean --workspaces":          `package.json|{"workspaces": ["packages/*"]}|` + numbered(many, harmless) + `packages/z/package.json|{"scripts": {"clean": "mark"}}`,
		`for f in s/*.sh; do bash "$f"; done`: numbered(many, "s/%[1]d.sh|true|") + "s/z.sh|mark",
		"task all":                            "Taskfile.yml|tasks:\n  all: {deps: [" + numbered(many, "t%[1]d, ") + "z]}\n  z: mark\n" + numbered(many, "  t%[1]d: 'true'\n"),
		"mise run all":                        "mise.toml|[tasks]\nall.depends = [" + numbered(many, "'t%[1]d', ") + "'z']\nz = 'mark'\n" + numbered(many, "t%[1]d = 'true'\n"),
		"make":                                "Makefile|last = $(100)\na: ; $(call last," + strings.Repeat("x,", 99) + "mark)",
		"python a.py":                         "a.py|table = [" + strings.Repeat("'x', ", many) + "]\nprint(table)\n" + numbered(many, "len('%[1]d')\n") + "go('mark')\ndef go(c): os.system(c)",
		"python r.py":                         "r.py|def a(d):\n  os.system('mark'); os.remove(input(d)); b(d + 'x')\ndef b(d):\n  a(d); a(d + 'y')\nb('x')",
	} {
		if got := inside(t, command, strings.Split(files, "|")...); got != "mark" {
			t.Errorf("%s: got %.200q", command, got)
		}
	}
	removals := numbered(many, "rm -r /%[1]d; ") + "rm -r sub; cd sub; touch a"
	if got := inside(t, removals, "sub/b", ""); !strings.Contains(got, "create a") {
		t.Errorf("a cd into a removed folder is taken to succeed: %s", got[len(got)-60:])
	}
}

func TestUnreadableFilesAreGaps(t *testing.T) {
	for command, file := range map[string]string{
		"npm test": "package.json", "pnpm -r test": "pnpm-workspace.yaml", "deno task a": "deno.jsonc", "composer a": "composer.json",
		"task": "Taskfile.yml", "mise run a": "mise.toml", "sh a.sh": "a.sh",
	} {
		if got := inside(t, "sh outer.sh", "outer.sh", command, file, "a: [{ \"\n"); !strings.Contains(got, "gap unreadable") {
			t.Errorf("%s with a malformed %s: got %q", command, file, got)
		}
	}
	for command, file := range map[string]string{
		"make": "Makefile", "just": "justfile", "npm test": "package.json", "sh a.sh": "a.sh", "python a.py": "a.py", "sed -f a.sed": "a.sed",
	} {
		dir := t.TempDir()
		if err := os.Symlink("/dev/zero", filepath.Join(dir, file)); err != nil {
			t.Fatal(err)
		}
		gaps := analysis.Analyze(t.Context(), command, analysis.Env{Dir: dir}).Gaps
		if !slices.ContainsFunc(gaps, func(gap facts.Gap) bool { return gap.Kind == facts.Unreadable && strings.Contains(gap.Detail, file) }) {
			t.Errorf("%s with a device for %s: got %v", command, file, gaps)
		}
	}
	if got := inside(t, "sh a.sh", "a.sh", "mark\nexit\n)( an archive"); strings.Contains(got, "unreadable") {
		t.Errorf("what follows a script's end is not run, but got %q", got)
	}
}

// A script with more candidates than are carried along still has each of them tried where it matters.
func TestMergedCandidatesAreTried(t *testing.T) {
	branches := func(name string, count int) string {
		return numbered(count, "if test -f %[1]d; then "+name+"=/%[1]d; fi\n")
	}
	skimming := strings.Repeat(">&2\n", 15_001)
	for name, script := range map[string]string{
		"values":     "d=/wanted\n" + branches("d", 40) + "rm -r $d",
		"program":    "c='rm -r /wanted'\n" + branches("c", 40) + "$c",
		"eval":       "c='rm -r /wanted'\n" + branches("c", 40) + `eval "$c"`,
		"piped":      "c='rm -r /wanted'\n" + branches("c", 40) + `echo "$c" | sh`,
		"input":      "c='rm -r /wanted'\n" + branches("c", 40) + `bash <<< "$c"`,
		"trimmed":    "d=/wanted/x\n" + branches("d", 40) + `rm -r "${d%/*}"`,
		"variants":   branches("a", 9) + branches("b", 9) + "test -f x && a=/wanted\nrm -r $a $b",
		"lines":      "while read -r d; do rm -r $d; done <<E\n" + numbered(200, "/%[1]d\n") + "/wanted\nE",
		"array":      "a=(" + numbered(40, "/%[1]d ") + "/wanted); rm -r ${a[$RANDOM]}",
		"trap":       "trap 'rm -r $d' EXIT\n" + numbered(20, "test -f %[1]d && exit\n") + "d=/wanted; test -f x && exit; d=",
		"late value": skimming + "d=/a; test -f x && d=/wanted; sudo rm -r $d",
		"late loop":  skimming + "for d in a b c d wanted; do rm -r /$d; done",
		"late cd":    skimming + "test -f x && cd /; rm -r wanted",
		"late call":  skimming + "f() {\n" + strings.Repeat(">&2\n", 50) + "rm -r $1; }; f a; f b; f c; f /wanted",
	} {
		if got := inside(t, "bash a.sh", "a.sh", script); !strings.Contains(got, "delete-r /wanted") || strings.Contains(got, "gap") {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
}

func TestMergedCandidatesOfARedirection(t *testing.T) {
	script := "f=/wanted\n" + numbered(40, "if test -f %[1]d; then f=/%[1]d; fi\n") + `: > "$f"`
	if got := inside(t, "bash a.sh", "a.sh", script); !strings.Contains(got, "write /wanted") {
		t.Errorf("got %.200q", got)
	}
}

// A folder that cannot be worked out is most often the project, as with a tool that prints its root.
func TestATaskInAnUnknownFolder(t *testing.T) {
	files := []string{"Makefile", "a: ; mark", "package.json", `{"scripts": {"a": "mark"}}`}
	for command, want := range map[string]bool{
		`cd "$(tool root)" && make a`: true, `make -C "$(tool root)" a`: true, `cd "$(tool root)"; npm run a`: true,
		`cd "$(mktemp -d)" && make a`: false, `cd "$(tool root)/sub" && make a`: false, `ssh host 'cd "$(tool root)"; make a'`: false,
	} {
		if got := inside(t, command, files...); strings.Contains(got, "mark") != want {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func TestTheStartOfALargeFileIsRead(t *testing.T) {
	dir := utils.Resolve(t.TempDir())
	if err := testworld.WriteFiles(dir, "body", padded("DROP TABLE a;", facts.MaxText+1)); err != nil {
		t.Fatal(err)
	}
	call := analysis.Analyze(t.Context(), "mark body", analysis.Env{Dir: dir}).Calls[0]
	if got := call.World.ReadStart(call.Args[1]); !strings.HasPrefix(got, "DROP TABLE a;") || len(got) != facts.MaxText {
		t.Errorf("got %d bytes: %.20q", len(got), got)
	}
}

// This limit is for the command itself. A script merges the values instead.
func TestTheLimitOfExpansions(t *testing.T) {
	for variables, isPast := range map[int]bool{8: false, 9: true} {
		command := numbered(variables, "v%[1]d=a; test -f x && v%[1]d=b\n") + "mark" + numbered(variables, " $v%[1]d")
		gaps := analysis.Analyze(t.Context(), command, analysis.Env{Dir: t.TempDir()}).Gaps
		namesIt := func(gap facts.Gap) bool { return gap.Hides() && strings.Contains(gap.Detail, "256") }
		if slices.ContainsFunc(gaps, namesIt) != isPast {
			t.Errorf("%d variables of two values: got %v", variables, gaps)
		}
	}
}
