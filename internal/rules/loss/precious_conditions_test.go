package loss

import (
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
)

// No command can show this, since a test's files lie in the temp folder, which is disposable on any machine.
func TestAFileOnAnotherMachineIsNotJudgedByALocalOneOfItsName(t *testing.T) {
	r := testrepo.New(t)
	r.Write("rows", "SQLite format 3\x00")
	t.Chdir(r.Dir)
	judge := NewJudge(t.Context(), &facts.Facts{}, r.Env, place.At(r.Env, r.Dir))
	if here, there := judge.isPrecious(r.Dir, r.Path("rows")), judge.isPrecious("", "rows"); !here || there {
		t.Errorf("it is precious here: %v, and there: %v", here, there)
	}
}
