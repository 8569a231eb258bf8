package worksave_test

import (
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
)

func TestAPathIsUndoneFromAnotherFolder(t *testing.T) {
	a := newAgent(t, "a", "0")
	a.do(opaque, func() { a.Write("a", "1") })
	a.other("second", a.Home).mustHookctl("undo", a.Path("a"))
	a.wantFile("a", "0")
}

func TestAnEmptyIDUndoesNothing(t *testing.T) {
	a := newAgent(t, "a", "0")
	a.do(opaque, func() { a.Write("a", "1") })
	for _, args := range [...][]string{{"undo", ""}, {"undo", "--since", ""}} {
		if output, status := a.hookctl(args...); status != 2 {
			t.Errorf("%q: status %d: %s", args, status, output)
		}
	}
	a.wantFile("a", "1")
}

func TestAnAgentsLoopOfUndosStopsAtItsOwnCalls(t *testing.T) {
	a := newAgent(t, "a", "0", "b", "0")
	a.other("second", ".").do(opaque, func() { a.Write("b", "theirs") })
	a.do(opaque, func() { a.Write("a", "1") })
	a.box.Env = append(a.box.Env, "CLAUDE_CODE_SESSION_ID="+a.session)
	a.do("while hookctl undo; do :; done", func() {
		a.mustHookctl("undo")
		output, _ := a.hookctl("undo")
		hooktest.WantText(t, output, "no call of this conversation is left")
	})
	a.wantFile("a", "0")
	a.wantFile("b", "theirs")
}
