package facts

import (
	"testing"

	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

func TestFollowsLink(t *testing.T) {
	deletion := func(path string) program.FileUse {
		return program.FileUse{Role: program.Delete, Path: word.Plain(path)}
	}
	filtered := func(follows bool) program.FileUse {
		use := deletion("/link")
		use.Filter = &pick.Filter{FollowLinks: follows}
		return use
	}
	for name, c := range map[string]struct {
		use  program.FileUse
		want bool
	}{
		"a write":             {program.FileUse{Role: program.Write, Path: word.Plain("/link")}, true},
		"a new link":          {program.FileUse{Role: program.Write, Path: word.Plain("/link"), LinkTo: word.Plain("/a")}, false},
		"a deletion":          {deletion("/link"), false},
		"a final slash":       {deletion("/link/"), true},
		"a final dot":         {deletion("/link/."), true},
		"two final dots":      {deletion("/link/.."), true},
		"a walk":              {filtered(false), false},
		"a walk that follows": {filtered(true), true},
	} {
		if got := NewAccess(c.use).FollowsLink(); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestBudgetLeavesOneGap(t *testing.T) {
	var gaps []Gap
	budget := Budget{Gaps: &gaps}
	if !budget.Spend(&Scope{}, MaxBytes) || len(gaps) > 0 {
		t.Fatal("the budget ends before its limit")
	}
	if budget.Spend(&Scope{}, 1) || budget.Spend(&Scope{}, 0) {
		t.Error("the budget goes on past its limit")
	}
	if budget.Exhaust(&Scope{}, "another limit"); len(gaps) != 1 || gaps[0].Kind != Limit {
		t.Errorf("got the gaps %v", gaps)
	}
}
