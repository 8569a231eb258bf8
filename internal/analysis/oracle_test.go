package analysis

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/pkg/utils"
)

// generator writes harmless commands whose only program of note is the recording stub, rec.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// The pieces keep to what bash 3.2, which macOS ships, understands.
func (g generator) piece() string {
	return g.pick(
		"a", "b-c", "1", "x=y", "%", "é", `\ `, `\$`, `\\`, `\"`, `\'`, `\*`, `''`, `""`, `'p q'`, `'$A'`, `'\n'`, `"r s"`, `"\$A\\ \q"`,
		`$'\x41\101\t'`, `$'it\'s'`, "{u,v}", "{1..3}", "{a,{b,c}d}", "{}", "{x}", "{,z}",
		"${A}", `"$A"`, "${S}", `"$S"`, "${E}", `"$E"`, "${IFS}", "${P##*/}", "${P%/*}", "${P#*/}", "${P%%.*}", "${P/s/S}", "${P//[a-c]/_}", "${P/#d/D}", "${P/%z/Z}",
		"${P:2:5}", "${P: -2}", "${#P}", "${E:-d f}", `"${E:-d f}"`, "${A:+alt}", "${E:+alt}", "${E-unset}", "${!R}", `${S:-"q r"}`, `${E:-"q r"}`,
		`"${L[@]}"`, "${L[@]}", `"${L[*]}"`, "${L[1]}", `"${L[2-1]}"`, "${#L[@]}", `"${L[@]:1}"`, `"${L[@]/o/0}"`, `"${!L[@]}"`, `"${N[@]}"`,
		`"$@"`, "$*", `"$*"`, "${1}", `"${2}"`, "$#", `"${@:2}"`, "$((1+2*3))",
		"$(echo m n)", `"$(echo m   n)"`, "`echo k`", `$(printf '%s-%s' i j)`, `"$(printf '%s\n' i j)"`, `$(echo -n 'w' | tr a-z A-Z)`, `$(basename "$P" .gz)`, `"$(dirname "$P")"`,
		`$(echo aGk= | base64 --decode)`, `"$(cat <<< "$S")"`,
		`$(echo k=v | cut -d= -f2)`, `"$(echo -e 'a\tb\cd')"`, `"$(echo -eE 'a\tb')"`, `$(printf '%03d%5s%.1s' 7 a bc)`, `$({ echo e >&2; } 2>&1)`,
		`$(echo o 3>&1 >/dev/null >&3)`, `$(echo gone >&2)`, `$(cat 3<<< in <&3)`, `$(read a b <<< 'x\y z w'; echo "$b$a")`, `$(read -r a <<< ' x\y '; echo "$a")`,
		`$(HOME=/h; a=~:$A:~/b:c~:'~':\~:~; export b=$A:~/d; echo $a $b)`, "${P////-}",
		`$(IFS=', ' read a b c <<< ' i ,, j,k,'; echo "$c-$b-$a")`, `$(IFS=: read -a a <<< 'i::j:'; echo "${a[2]}${#a[@]}")`, `"$(read <<< ' i '; echo "$REPLY")"`,
	)
}

func (g generator) call() string {
	words := []string{g.pick("rec", `\rec`, "'rec'", `r""ec`, `$'\x72ec'`, "$C", `"${C}"`, "{rec,0}")}
	for range g.IntN(4) {
		word := g.piece()
		for range g.IntN(3) {
			word += g.piece()
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

const oraclePrelude = `A=val; S=' two  words '; E=; P=dir/sub/base.tar.gz; R=A; C=rec; L=(one 'two too' four); N=(); set -- first 'se cond'` + "\n"

func (g generator) command(depth int) string {
	if depth == 0 {
		return g.pick("", "", "", "env X=1 ", "command ", "nice -n 1 ", "X=1 ") + g.call()
	}
	inner := g.command(depth - 1)
	whole := utils.ShellQuote(oraclePrelude + inner)
	return g.pick(
		"( "+inner+"\n)", "{ "+inner+"\n}", inner+"\n"+g.call(), "eval "+utils.ShellQuote(inner), "bash -c "+whole, "printf %s "+whole+" | bash",
		"echo "+base64.StdEncoding.EncodeToString([]byte(oraclePrelude+inner))+" | base64 --decode | bash", "bash <<< "+whole,
		fmt.Sprintf("f%d() { %s\n}; f%[1]d in 'the function'", depth, inner), "for A in p 'q r'; do "+inner+"\ndone", "A+=more; L+=(five); L[0]=zero; "+inner,
		"shift; "+inner, "(IFS=/; rec $P; IFS=' /'; rec $P$S)\n"+inner, `echo 'i "j k"' l | xargs rec`+"\n"+inner, "printf 'i j\\nk\\n' | xargs -I@ rec pre@\n"+inner,
		"printf 'i j\\n\\nk \\nl\\n' | xargs -L 1 rec\n"+inner, "echo ' i' | xargs -I@ rec @\n"+inner, "echo i j k | xargs -n 2 rec\n"+inner,
		"declare -a L='(x \"y z\")'; "+inner, "(set -a; V=1; bash -c 'rec $V')\n"+inner, "exec 4<<< "+whole+"; bash <&4",
		`(g() { rec "$@" 'a b'; }; bash -c "$(declare -f g); g c")`+"\n"+inner, "(trap 'rec $A' EXIT; A=late)\n"+inner,
		"find . -maxdepth 0 -exec rec {} \\;\n"+inner,
	)
}

// TestArgumentsMatchBash compares our argv with what real bash passes to the stub.
func TestArgumentsMatchBash(t *testing.T) {
	dir := t.TempDir()
	stub := "#!/bin/sh\nfor arg; do printf '<%s>' \"$arg\"; done >>\"$RECORD\"; echo ';' >>\"$RECORD\"\n"
	if err := os.WriteFile(filepath.Join(dir, "rec"), []byte(stub), 0o755); err != nil {
		t.Fatal(err)
	}
	record := filepath.Join(dir, "record")
	env := utils.Env{"PATH=" + dir + ":" + os.Getenv("PATH"), "RECORD=" + record, "HOME=" + dir}
	for seed := range uint64(300) {
		g := generator{rand.New(rand.NewPCG(seed, 1))}
		command := oraclePrelude + g.command(g.IntN(3))
		_ = os.Remove(record)
		bash := exec.Command("bash", "-c", command)
		bash.Dir, bash.Env = dir, env
		if output, err := bash.CombinedOutput(); err != nil {
			t.Fatalf("seed %d: %v: %s\n%s", seed, err, output, command)
		}
		want, _ := os.ReadFile(record)

		var got strings.Builder
		found := Analyze(t.Context(), command, Env{Dir: dir, Vars: env})
		for _, call := range found.Calls {
			if call.Name == "rec" {
				for _, arg := range call.Args[1:] {
					got.WriteString("<" + arg.String() + ">")
				}
				got.WriteString(";\n")
			}
		}
		if got.String() != string(want) || slices.ContainsFunc(found.Gaps, facts.Gap.Hides) {
			t.Errorf("seed %d:\n%s\nbash: %q\nours: %q\ngaps: %v", seed, strings.TrimPrefix(command, oraclePrelude), want, got.String(), found.Gaps)
		}
	}
}
