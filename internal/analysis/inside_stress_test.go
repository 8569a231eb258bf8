package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

var interpreterCommands = []string{"python -c", "node -e", "perl -e", "ruby -e", "php -r", "awk"}

// A run of any one construct ends within the budget, and the command after it is seen or a limit is named.
func TestRepeatedCodeEnds(t *testing.T) {
	for _, unit := range []string{
		"(", "a+", "a=", "a.b", "x=x+x+'a';", "`${", "f'{", "'a' or ", "a=>", "new ", "!", "%", "if ", "def f(a):os.remove(a);f(a);f(a)\n", "[a for a in ",
		"x=[x,x];", "a?b:", "x='a'%x;", "eval('eval(1)');", "os.system('a');", "/", "<<A ", "print ", "open('a');", "p=os.path.join(p or 'a',p);", "a[",
	} {
		t.Run(unit, func(t *testing.T) {
			for _, interpreter := range interpreterCommands {
				got := inside(t, interpreter+" "+utils.ShellQuote(strings.Repeat(unit, repeats))+"; mark")
				if !strings.Contains(got, "mark") && !strings.Contains(got, "gap limit") {
					t.Errorf("%s: %.80s", interpreter, got)
				}
			}
		})
	}
}

const repeats = 1000

func TestMakefileBombsEnd(t *testing.T) {
	var doubling, fanOut strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, "V%d = $(V%d)$(V%[2]d)x\n", i, i+1)
		fmt.Fprintf(&fanOut, "t%d:\n\t$(MAKE) t%d\n\t$(MAKE) t%[2]d\n", i, i+1)
	}
	for name, makefile := range map[string]string{"doubling": doubling.String() + "a:\n\techo $(V0)\n", "fan-out": fanOut.String()} {
		t.Run(name, func(t *testing.T) {
			if got := inside(t, "make", "Makefile", makefile); !strings.Contains(got, "gap limit") {
				t.Errorf("got %q", got)
			}
		})
	}
}

// Tokens in any order must not make the scanner panic.
func TestShuffledCode(t *testing.T) {
	tokens := strings.Split("( ) [ ] { } , . : ; = => + / % ? * ... \n \n\t ' \" ` ${ a b $a 0 1 'a' '' f'{a}' for in of if else def function import from as const self "+
		"os.system os.path.join os.walk os.environ os.execv subprocess.run shutil.rmtree open print sprintf require('fs') .rmSync fetch eval glob.glob boto3.client "+
		"sys.argv .format .join .split .parents .append .execute .then == || < > | getline s q << A", " ")
	random := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		var code strings.Builder
		for range 1 + random.IntN(24) {
			code.WriteString(tokens[random.IntN(len(tokens))] + [...]string{"", " ", "("}[random.IntN(3)])
		}
		command := interpreterCommands[random.IntN(len(interpreterCommands))] + " " + utils.ShellQuote(code.String())
		if facts := detector.Analyze(t.Context(), command, detector.Env{Dir: "/nowhere"}); len(facts.Calls) == 0 {
			t.Fatalf("no call in %s", command)
		}
	}
}
