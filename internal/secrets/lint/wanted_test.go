package lint

import (
	"flag"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets/checker"
)

func TestWhichFlagsAskForTheLinter(t *testing.T) {
	for args, want := range map[string]bool{
		".": true, "-staged": true, "-history": true, "-personal": true, "-terms a": true, "-format json": true, "": false, "-off jwt": false,
	} {
		flags := flag.NewFlagSet("", flag.ContinueOnError)
		linter := Define(flags, checker.Define(flags))
		if err := flags.Parse(strings.Fields(args)); err != nil || linter.Wanted() != want {
			t.Errorf("%q: got %t, %v", args, linter.Wanted(), err)
		}
	}
}
