package shell_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/pkg/utils"
)

// payload is an element of a list that zsh has, since zsh evaluates no subscript of a missing one.
const payload = "path[$(run it)1]"

// The real shell must run the payload in each of these, and we must see the call. x holds the payload.
func TestPayloadsAreFollowed(t *testing.T) {
	dir := folderWith(t, "n.txt", payload+"\n", "runs/1", "", "runs/"+payload, "")
	for program, commands := range map[string][]string{
		"bash": {
			`RANDOM=$x`, `OPTIND=x`, `OPTIND=1; OPTIND+=x`, `RANDOM=(x)`, `for RANDOM in x; do :; done`, `read OPTIND <<< x`, `export OPTIND=x`,
			`declare -i n=x`, `declare -i n; n=x`, `declare -i n=1; n+=x`, `declare -i n; : ${n:=x}`, `f() { local -i n; read n <<< x; }; f`,
			`declare -i n; declare -n r=n; r=x`, `declare -ai n; n=(1 x)`,
			`: $((x))`, `: $(($x))`, `: $[x + 1]`, `((x++))`, `let y=x`, `let 'y = x + 1'`, `for ((i = x; 0; )); do :; done`,
			`y=x; z=y; : $((z))`, `y='1 + x'; : $((y))`, `y='a[$x]'; : $((y))`, `y='a[$(echo x)]'; : $((y))`, `y=(1 "$x"); z='y[1]'; : $((z))`,
			`((0 && (x = 1))); : $((x))`, `[[ x -eq 1 ]]`, `[[ 1 -lt $x ]]`,
			`a[x]=1`, `a=([x]=1)`, `: ${PWD[x]}`, `: ${PWD:x}`, `: ${PWD:0:x}`, `: ${!x}`, `y='PWD[x]'; : ${!y}`,
			`read 'a[x]' <<< 1`, `printf -v 'a[x]' 1`, `printf -va[x] 1`, `a=(1); unset 'a[x]'`, `test -v 'PWD[x]'`, `[ a -a -v "$x" ]`, `[[ -v $x ]]`,
			`declare 'a[x]=1'`, `declare -n r=$x; : $r`, `: {a[x]}>/dev/null`, `y='${PWD[x]}'; : ${y@P}`,
			`: "$x"; : $((_))`, `[[ $x =~ .* ]]; : $((BASH_REMATCH))`, `getopts a: o -a "$x"; : $((OPTARG))`,
			`RANDOM=$(cat n.txt)`, `read OPTIND < n.txt`, `n=$(<n.txt); [[ $n -gt 1 ]]`, `while read -r n; do : $((n)); done < n.txt`,
			`cd runs; for n in *; do : $((n + 1)); done`, `for n in runs/*; do : $((${n#*/})); done`, `cd runs; for OPTIND in p*; do :; done`,
		},
		"zsh": {
			`COLUMNS=x true`, `printf '%s %d' a x`, `printf '%*s' x a`, `: $path[x]`, `: $#path[x]`, `[ -t x ]`, `shift x`, `(exit x)`, `integer n=x`, `((n = 1)); n=x`,
			`cd runs; printf '%s %d' *`,
		},
	} {
		for _, command := range commands {
			command = "x='" + payload + "'; " + command
			output := runIn(t, dir, program, command)
			if !strings.Contains(output, "RAN") {
				t.Errorf("%s does not run the payload: %s\n%s", program, command, output)
			}
			if r := evaluate(t, dir, command); !slices.Contains(r.calls, "it") || !r.has(facts.Arithmetic) {
				t.Errorf("%s: the calls are %q, and the gaps %v", command, r.calls, r.gaps)
			}
		}
	}
}

// runIn runs a command in a real shell, where run only reports that it was called.
func runIn(t *testing.T, dir, program, command string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, "-c", "exec 7>&2; run() { echo RAN >&7; }; "+command)
	cmd.Dir, cmd.Env = dir, utils.Env{"HOME=" + dir, "PATH=/usr/bin:/bin"}
	output, _ := cmd.CombinedOutput() // the status is that of whatever came last
	return string(output)
}

func TestNumbersLeaveNoGap(t *testing.T) {
	for _, command := range []string{
		`n=0; n=$((n + 1)); ((n++)); run $((n * 0x1F - 2#11 + 10#$n))`, `for ((i = 0; i < 9; i++)); do run $((i % 2)); done`, `a=b; b=2; run $((a))`,
		`RANDOM=42; OPTIND=1; SECONDS=0; run $((RANDOM % 6 + $? + $$))`, `[ "$(unknown)" -gt 1 ]`, `printf '%s %d' "$(unknown)" 1.5`, `n=; run $((n))`,
		`exit $?`, `unset 'a[@]' 'a[1]'`, `[ -v = a ]`, `echo {a,b}>f`,
	} {
		if gaps := evaluate(t, "/work", command).gaps; len(gaps) > 0 {
			t.Errorf("%s: %v", command, gaps)
		}
	}
}

// Counters are everyday work, so what is unknown in them is a gap that no guard asks about.
func TestUnknownArithmeticHidesNothing(t *testing.T) {
	dir := folderWith(t, "build.sh", "out=$(run a)\n[ -n \"$(run b)\" ]\n", "runs/1", "")
	for _, command := range []string{
		`n=$(unknown); : $((n + 1))`, `[[ $(cat build.sh) -gt 1 ]]`, `cd runs; for n in *; do : $((n)); done`, `: $((MISSING++))`, `a=b; b=a; : $((a))`,
		`a='a + b'; b='a * b'; : $((a))`, `: $(($!x))`, `read "$(unknown)"`, `for f in *; do : $((${f#?})); done`,
	} {
		r := evaluate(t, dir, command)
		if !r.has(facts.Arithmetic) || slices.ContainsFunc(r.gaps, facts.Gap.Hides) || len(r.calls) > 0 {
			t.Errorf("%s: the calls are %q, and the gaps %v", command, r.calls, r.gaps)
		}
	}
}

func TestArithmeticAssigns(t *testing.T) {
	for command, want := range map[string]bool{
		`((PATH = 1))`: true, `((PATH[0] += 1))`: true, `let 'PATH *= 2'`: true, `let '++PATH'`: true, `x='PATH--'; ((x))`: true, `: {PATH}>f`: true,
		`((PATH == 1))`: false, `let 'PATH == 1' 'PATH <= 1'`: false,
	} {
		if got := slices.Contains(evaluate(t, "/work", command).assigned, "PATH"); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}

// The shells say themselves which of their variables are integers.
func TestIntegerVariablesAreKnown(t *testing.T) {
	dir := t.TempDir()
	names := runIn(t, dir, "zsh", "typeset +i") + runIn(t, dir, "bash", `declare -pi | sed 's/^declare -[a-z]* //; s/=.*//'`)
	for name := range strings.FieldsSeq(names) {
		if syntax.ValidName(name) && !slices.Contains(evaluate(t, dir, name+"='"+payload+"'").calls, "it") {
			t.Errorf("what is assigned to %s is evaluated", name)
		}
	}
	if !strings.Contains(names, "OPTIND") {
		t.Errorf("the shells list %q", names)
	}
}
