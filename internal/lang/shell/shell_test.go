package shell_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// recorder is a host that knows only echo and cat. Any other program prints something unknown, and may fail.
type recorder struct {
	shell    *shell.Evaluator
	calls    []string // those of the program "run", without its name
	writes   []string
	gaps     []facts.Gap
	assigned []string
	cutNames bool
}

func (r *recorder) Run(cmd *shell.Command) shell.Result {
	rest := word.Join(cmd.Args[1:], " ")
	switch cmd.Args[0].Text {
	case "echo":
		return shell.Result{Output: rest.With(rest.Raw() + "\n"), Sure: true}
	case "cat":
		return shell.Result{Output: r.Read(cmd.Scope, rest)}
	case "run":
		if call := word.Join(cmd.Args[1:], "|").String(); !slices.Contains(r.calls, call) {
			r.calls = append(r.calls, call)
		}
	}
	return shell.Result{Output: r.shell.Holes.Derive(word.Output, "$("+cmd.Args[0].Text+")")}
}

func (r *recorder) Read(at facts.Scope, path word.Word) word.Word {
	return r.shell.Holes.New(word.Hole{Origin: word.File, Source: "$(<" + path.String() + ")", Path: word.Under(at.Dir, path)})
}

func (r *recorder) Write(at facts.Scope, path, content word.Word, _ bool) {
	r.writes = append(r.writes, word.Under(at.Dir, path).String()+"="+content.String())
}

func (r *recorder) Peek(path string, limit int) string {
	data, _ := utils.ReadFile(path, int64(limit))
	return string(data)
}

func (r *recorder) Load(facts.Scope, word.Word) []shell.Code { return nil }
func (r *recorder) IsDir(path string) bool                   { return path == "/" }
func (r *recorder) Decoders(string) []string                 { return nil }
func (r *recorder) Print(word.Word)                          {}
func (r *recorder) StartsJob()                               {}
func (r *recorder) CutFileNames()                            { r.cutNames = true }
func (r *recorder) Emptied(facts.Opening) int                { return 0 }
func (r *recorder) Assigned(a facts.Assignment)              { r.assigned = append(r.assigned, a.Name) }
func (r *recorder) NamesSecret(variable string) bool         { return variable == "TOKEN" }
func (r *recorder) HoldsSecret(text string) bool             { return text == "made-up-secret" }
func (r *recorder) Gap(gap facts.Gap)                        { r.gaps = append(r.gaps, gap) }

func (r *recorder) IsSecretSetting(_, _, _ string) bool                     { return false }
func (r *recorder) Names(facts.Scope, word.Word) ([]string, bool)           { return nil, false }
func (r *recorder) Listed(word.Word) ([]string, bool)                       { return nil, false }
func (r *recorder) TestFile(_ facts.Scope, _, _ string) (holds, known bool) { return false, false }
func (r *recorder) HasRealLists() bool                                      { return false }
func (r *recorder) NeedRealNames()                                          {}
func (r *recorder) Finds(int) (finds, known bool)                           { return false, false }

func (r *recorder) has(kind facts.GapKind) bool {
	return slices.ContainsFunc(r.gaps, func(gap facts.Gap) bool { return gap.Kind == kind })
}

func evaluate(t *testing.T, dir, command string) *recorder {
	t.Helper()
	r := &recorder{}
	r.shell = shell.New(t.Context(), r, utils.Env{"HOME=/home/u", "TOKEN=abc", "OTHER=made-up-secret", "PLAIN=text"}, &facts.Budget{Gaps: &r.gaps})
	r.shell.Run(command, dir)
	return r
}

func folderWith(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Each case lists the distinct calls of run, with a bar between the words and a semicolon between the calls.
func TestCalls(t *testing.T) {
	for _, test := range [][2]string{
		{`x='a b'; run $x "$x" '$x'`, "a|b|a b|$x"},
		{`run ~/a {b,c}{1..2}`, "/home/u/a|b1|b2|c1|c2"},
		{`p=a/b.tar.gz; run ${p##*/} ${p%.*} ${p/b/c} ${#p} ${p:2:1} ${p^^}`, "b.tar.gz|a/b.tar|a/c.tar.gz|10|b|A/B.TAR.GZ"},
		{`list=(a 'b c'); list+=(d); run "${list[@]}" "${list[1+1]}"`, "a|b c|d|d"},
		{`declare -A m=([k]=v); m[j]=w; run ${m[k]}${m[j]}`, "vw"},
		{`list=(a b); list=c; run "${list[@]}"`, "c|b"},
		{`run $PLAIN $TOKEN $OTHER $MISSING`, "text|$TOKEN|$OTHER|$MISSING"},
		{`run "$(echo a)" $(unknown) "$(cat f)"`, "a|$(unknown)|$(<f)"},
		{`x=a; unknown && x=b; run $x`, "b;a"},
		{`x=a; true || x=b; run $x`, "a"},
		{`x=a; (x=b); x=c unknown; echo | x=d; run $x`, "a"},
		{`x=a; { x=b; unknown; } < f; run $x`, "b;a"},
		{`x=a; x=b <&9; run $x`, "b;a"},
		{`x=a; x=b 2>&1 >/dev/null 3<<<c <&3; run $x`, "b"},
		{`set -e; x=a; { unknown && x=b; } ; run $x`, "b"},
		{`set -e; x=a; unknown && x=b; run $x`, "b;a"},
		{`f() { local x=$1; run $x; }; x=a; f b; run $x`, "b;a"},
		{`for x in a b; do [ $x = a ] && continue; run $x; done`, "b"},
		{`case b in a) x=1;; b) x=2;; *) x=3;; esac; run $x`, "2"},
		{`read a b <<< 'x y z'; run "$b" $a`, "y z|x"},
		{`trap 'run $x' EXIT; x=late`, "late"},
		{`eval 'run "a' 'b"'`, "a b"},
		{`cd /; run $PWD; cd a; run $PWD`, "/;/a"},
		{`declare -n r=x; r=a; run $x`, "a"},
		{`declare -i n=1+1; n=3; run $n; declare +i n; n=a; run $n`, "3;a"},
		{`f() { local -i n; }; f; n=a; run $n`, "a"},
		{`declare -i n; unset n; n=a; run $n`, "a"},
		{`x=1; [ x -eq 1 ] || x=2; run $x`, "2;1"},
		{`x=1; [[ x -eq 1 ]] || x=2; run $x`, "1"},
		{`x=1; [ 010 -eq 8 ] && x=2; run $x`, "2;1"},
		{`for f in a/*.go; do run ${f##*.} ${f%/*} ${f#a/?.}; done`, "go|a|${f...}"},
		{`for f in *x; do run ${f#*x} ${f/*x/y}; done`, "${f...}|${f...}"},
	} {
		if got := strings.Join(evaluate(t, "/work", test[0]).calls, ";"); got != test[1] {
			t.Errorf("%s\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

func TestLoopsRunUntilNoFurtherVariableChanges(t *testing.T) {
	r := evaluate(t, "/work", `a=1; b=1; c=1; d=1; e=last; while unknown; do run $a; a=$b; b=$c; c=$d; d=$e; done`)
	if !slices.Contains(r.calls, "last") || len(r.gaps) > 0 {
		t.Errorf("the calls are %q, and the gaps %v", r.calls, r.gaps)
	}
}

func TestRedirections(t *testing.T) {
	got := evaluate(t, "/work", `echo a > f; cd /; { echo b; echo c; } >> g; exec 3> h; echo d >&3`).writes
	for _, want := range []string{"/work/f=a\n", "/g=b\nc\n", "/h=d\n"} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
}

func TestGaps(t *testing.T) {
	for command, want := range map[string]facts.GapKind{
		"run (":             facts.Syntax,
		`eval "$MISSING"`:   facts.UnknownCode,
		`eval "$(unknown)"`: facts.Unseen,
		"f() { f | f; }; f": facts.ForkBomb,
		strings.Repeat("( ", 200) + "run" + strings.Repeat(" )", 200): facts.Limit,
		`run *(e:'run':)`:        facts.UnknownCode,
		`x=$(cat f); run ${x@P}`: facts.Unseen,

		// zsh gives these other words than bash does.
		`x='a b'; run $x`:     facts.Unseen,
		`x=(a b); run "$x"`:   facts.Unseen,
		`x=ab; run "${x[1]}"`: facts.Unseen,
		`x[1]=a`:              facts.Unseen,
		`x=a; run $~x`:        facts.Unseen,
		`x=a; run ${~x}`:      facts.Unseen,
		`x=a; run $x[1]`:      facts.Unseen,
	} {
		if r := evaluate(t, "/work", command); !r.has(want) {
			t.Errorf("%s: the gaps are %v, without a %v", command, r.gaps, want)
		}
	}
	for _, command := range []string{`x='a b'; echo $x; run "$x"`, `x=(a b); run "${x[@]}"`, `run ${PIPESTATUS[0]}`, `run "a$" '$~x' "${PLAIN}[1]"`} {
		if gaps := evaluate(t, "/work", command).gaps; len(gaps) > 0 {
			t.Errorf("%s: %v", command, gaps)
		}
	}
}

func TestCutFileNames(t *testing.T) {
	for command, want := range map[string]bool{
		`for f in a/*; do run ${f#a/}; done`: true, `echo * | read a b`: true, `echo * | read a`: false, `f=a/b; run ${f#a/}`: false,
	} {
		if got := evaluate(t, "/work", command).cutNames; got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
