package program

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/lang/word"
)

const replayedText = "# app\nPORT=3000\nHOST=local host\n\nSUPPORT=a=b\nURL=pg://u:p@db/x\nport=\nLAST=1\n"

// filterCall composes a call of a filter that only prints, in forms on which GNU and BSD agree.
func filterCall(r *rand.Rand) []string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	pattern := func() string {
		return pick("PORT", "^PORT", "=$", "^#", "^$", "[0-9]", "o.t", "^[A-Z]*=", "none", "=.*", "LAST=1")
	}
	address := func() string {
		return pick("", "2", "$", "2,4", "5,2", "/"+pattern()+"/", "/"+pattern()+"/,/"+pattern()+"/", "3,/"+pattern()+"/", "/"+pattern()+"/!")
	}
	edit := func() string {
		return address() + pick("p", "d", "=", "s/=.*//", `s/\(.\)=/\1&/p`, "s/[A-Z]/x/g", "{s/=/:/;p;}")
	}
	test := func() string {
		return pick("/"+pattern()+"/", "!/"+pattern()+"/", `$1=="PORT"`, "NR>3", "NR<=2", "NF", `$2!=""`, "$1~/"+pattern()+"/", "$0!~/"+pattern()+"/")
	}
	switch r.IntN(5) {
	case 0, 1:
		options := pick("", "-i", "-v", "-w", "-x", "-n", "-o", "-F", "-vi", "-vw") + " " + pick("", "", "-A1", "-B2", "-C1", "-m1")
		return append(append([]string{"grep"}, strings.Fields(options)...), "-e", pattern())
	case 2:
		return append(strings.Fields("sed "+pick("", "-n")), "-e", edit(), "-e", pick(edit(), "3q"))
	case 3:
		action := pick("", "{print}", "{print $1}", "{print $NF, NR}", `{print $1 "=" length($2); exit}`, `{print ($2=="" ? "no" : "yes")}`, "{next} 1")
		return append(strings.Fields("awk "+pick("", "-F=")), test()+pick("", " && "+test(), " || "+test())+" "+action)
	}
	return strings.Fields(pick("head -3", "head -n 20", "tail -n 2", "tail -n +4", "cut -d= -f1", "cut -d= -f2-", "cut -c2-5", "cat -n"))
}

func TestReplaysMatchThePrograms(t *testing.T) {
	const rounds = 400
	followed := 0
	for seed := range uint64(rounds) {
		argv := filterCall(rand.New(rand.NewPCG(seed, 1)))
		var args []word.Word
		for _, arg := range argv {
			args = append(args, word.Plain(arg))
		}
		replay := ReplayOf(Parse(args))
		if replay == nil {
			continue
		}
		followed++
		filter := exec.Command(argv[0], argv[1:]...)
		filter.Dir, filter.Stdin = t.TempDir(), strings.NewReader(replayedText)
		want, _ := filter.Output() // grep fails when it finds nothing
		if got := replay.Apply(replayedText, ""); got != string(want) {
			t.Errorf("%q\nreal: %q\nours: %q", argv, want, got)
		}
	}
	if followed < rounds*9/10 {
		t.Errorf("only %d of %d calls were followed", followed, rounds)
	}
}

func TestWhatIsNotReplayed(t *testing.T) {
	for _, call := range []string{
		"grep -f patterns", `grep \(a\)\1`, "grep -z a", "grep -ov a", "rg --passthru a", "rg -r x a", "rg -U a", "rg -Sv A", "grep -A x a",
		"sed -n h;x", "sed -f script", "sed -z p", "sed 1~2d", "sed s/a/b/2", "sed -n //p", "sed 1,+2d", "sed {p", "perl -pi -e s/$x//", "perl -ne s/a//",
		"awk {printf$0}", "awk -v a=1 1", "awk 1 FS=x", "awk {print>$1}", "awk BEGIN{print}", "awk -F[=:] 1", "head -c 9", "cut -f1,2",
	} {
		var args []word.Word
		for arg := range strings.FieldsSeq(call) {
			args = append(args, word.Plain(arg))
		}
		if ReplayOf(Parse(args)) != nil {
			t.Errorf("%s is replayed", call)
		}
	}
}
