package readonly_test

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/readonly"
	"github.com/hookrail/hookrail/pkg/utils"
)

// wantDoubt checks the command on each line.
func wantDoubt(t *testing.T, want program.Doubt, commands string) {
	t.Helper()
	analyze := analyzer(t)
	for line := range strings.Lines(strings.TrimSpace(commands)) {
		command := strings.TrimSpace(line)
		if got := (&readonly.Proof{Facts: analyze(command), Env: env}).Doubt(); got != want {
			t.Errorf("%s: the doubt is %d, want %d", command, got, want)
		}
	}
}

func TestOnlySomeOutputsOfGitAndGoAreHarmlessWords(t *testing.T) {
	wantDoubt(t, program.NoDoubt, `
		git log $(git rev-parse HEAD)
		cat $(go env GOPATH)/pkg/mod/a`)
	wantDoubt(t, program.MayChange, `
		git log $(git show HEAD)
		git log $(git log HEAD)
		cat $(go env GOFLAGS)/pkg/mod/a`)
	found := analyzer(t)("echo $(gh pr list)")
	proof, output := readonly.Proof{Facts: found, Env: env}, found.Calls[1].Args[1].Hole()
	if proof.Printer(output, "gh") != found.Calls[0] || proof.Printer(output, "git") != nil {
		t.Error("an output belongs to the program that prints it, and to no other")
	}
}

func TestAWildcardMayNotStandForAPattern(t *testing.T) {
	wantDoubt(t, program.NoDoubt, `
		git log *.go
		git diff *.go
		git grep a *.go`)
	wantDoubt(t, program.MayChange, "git grep *.go")
}

func TestAWildcardStaysExactBesideAnotherProgramsOutput(t *testing.T) {
	wantDoubt(t, program.NoDoubt, `
		echo "$(date)"; sort *.go
		cat a.go | while read -r line; do echo "$line"; done; sort *.go`)
}

func TestAnUnknownNumberIsNoOption(t *testing.T) {
	wantDoubt(t, program.NoDoubt, "sort a$RANDOM.go")
	wantDoubt(t, program.MayChange, "sort a$(date).go")
}

func TestOnlyFindsOwnResultsAreSureToBeFiles(t *testing.T) {
	wantDoubt(t, program.NoDoubt, `find . -exec sort {} \;`)
	wantDoubt(t, program.MayChange, `
		for f in $(find . -name a); do find . -exec sort "$f" \; ; done
		find . -exec sort "$(find . -name a)" \;`)
}

func TestAValueOfUnknownOriginMayBeASecret(t *testing.T) {
	wantDoubt(t, program.ShowsSecret, `
		echo ${!PATH}
		cat <&3
		echo ${!PATH*}
		echo "$PATH${!PATH@}"`)
}

func TestAnInheritedVariableIsSeenByLaterPrograms(t *testing.T) {
	wantDoubt(t, program.NoDoubt, "ls; own=2\nread '' < a.go; ls")
	wantDoubt(t, program.MayChange, `
		ls; INHERITED=2
		unset INHERITED; ls`)
}

func TestAnAccountedCallMustStillBeAKnownLocalProgram(t *testing.T) {
	analyze := analyzer(t)
	isAccounted := func(*facts.Call) bool { return true }
	for command, want := range map[string]bool{"rm a": true, "ssh web rm a": false, "r? a": false, "/bin/r[m] a": false} {
		if got := readonly.Except(analyze(command), utils.Env{"PATH=/bin"}, isAccounted); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}

func TestAProgramThatIsNotNamedInFullIsNotKnownToBeInstalled(t *testing.T) {
	analyze := analyzer(t)
	for command, want := range map[string]bool{"ls": true, "/bin/ls": true, "./ls": false, "l$(cat a.go)": false} {
		calls := analyze(command).Calls
		if got := readonly.IsInstalled(calls[len(calls)-1]); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
