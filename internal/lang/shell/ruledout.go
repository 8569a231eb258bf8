package shell

import (
	"path"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// What lies behind a cd or a test of a file that must fail is still evaluated, for the rules that go by programs.
// It is marked, so that the rules about losses can pass it.
const ruledOutMark = "ruled out"

// ruleOut marks the outcome of a test such as -d FILE that the disk says cannot happen.
func (x *expander) ruleOut(result flow, operator, file string) flow {
	target := word.Under(x.Holes.Word(x.state.dirs[0]), x.Holes.Word(file)).Raw()
	// A client may run the command where set -e has no effect, as on the left of &&.
	if file == "" || !word.IsPlain(target) || !x.runsOnceInOrder() || x.state.errexit {
		return result
	}
	// Elsewhere, the hook may not see what the command will: another user's files, or a mount.
	if clean := path.Clean(target); !isBelow(clean, x.start) && !isBelow(clean, x.env.Home()) {
		return result
	}
	holds, known := x.host.TestFile(x.scope(x.frame, x.state), operator, target)
	impossible := &result.ok
	if holds {
		impossible = &result.fail
	}
	if known && *impossible != nil {
		*impossible, x.hasRuledOut = (*impossible).bind(ruledOutMark, value{kind: isSet}, false), true
	}
	return result
}

func isBelow(file, dir string) bool { return dir != "" && utils.Within(file, dir) }

// runsOnceInOrder is false where later steps may have changed the disk by the time that a statement runs: in a loop, a trap or a job.
func (x *expander) runsOnceInOrder() bool {
	f := x.frame
	isNested := len(f.Route) > 0 || len(x.active) > 0 || f.InScript()
	mayRepeat := f.rounds != nil || len(f.breaks) > 0
	return !isNested && !mayRepeat && !f.forked
}
