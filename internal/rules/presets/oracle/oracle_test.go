// Package oracle compares bash-block's default rules with what git really loses.
//
// It generates states of a repository and short chains of git commands, judges each chain, and then runs it in a
// throwaway home. No shell is involved: the test starts each step itself.
//
// "Lost" is defined without our model. Every piece of uncommitted work is a line that occurs nowhere else. A line or a
// commit is lost if afterwards no working tree, index, stash, branch, tag or remote has it. A chain that loses something
// must be stopped. One that is stopped must lose something, either as it runs here or when some of its steps fail: those
// that stand beside && or ||, and those that can fail for outside reasons (see [step.mayFail]).
//
// These classes are left out:
//
//   - A stop of a chain in which git refuses a step. The rules predict a refusal where it would cause a loss, and not
//     where it would prevent one. Such chains are counted, and a miss in one is still a difference.
//   - Work that is saved whichever side of A || B runs. The rules count on neither side, and so does this test.
//   - Commits that git reset, a rebase or leaving a detached HEAD take off the branch in use. The reflog keeps them,
//     and the rules let that pass on purpose.
//   - A staged version that the working file does not build on, and an ignored file that a plain checkout or merge
//     overwrites. Seeing those would take a git status before every git add and git switch; work-save restores them.
//   - A file that has been edited since a stash was applied to it. The rules compare whole files, and stop the drop of that stash.
//   - Ignored build output, which holds no line, and deleted files and modes, which are no content.
//   - Rules that stop a command whatever the state: skipping hooks, expiring the reflog, rewriting history. A forced
//     push is one too, so here the remote always has a commit that it would erase.
//   - Steps that need an editor or an answer (-p, -i), git stash --staged, filters, sparse checkouts, and a file in the place of a folder.
//
// The full run has 10,000 cases, 125 from each of 80 seeds:
//
//	go test -c -o bin/oracle.test ./internal/rules/presets/oracle
//	for first in $(seq 1041 16 1153); do seq $first $((first + 9)); done |
//		xargs -n 1 -P 2 nice bin/oracle.test -test.v -cases 125 -seed
package oracle

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/rules/presets"
	"github.com/hookrail/hookrail/pkg/detector"
)

var (
	cases = flag.Int("cases", 200, "the number of generated cases")
	seed  = flag.Uint64("seed", 1, "the seed of the generator")
)

const casesPerState = 25

// tally counts the cases by their result.
type tally struct{ stopped, passed, stoppedForFailure, refused, missed, falseAlarms int }

func TestVerdictsAgreeWithGit(t *testing.T) {
	w := newWorld(t)
	var count tally
	for number := 0; number*casesPerState < *cases; number++ {
		random := rand.New(rand.NewPCG(*seed, uint64(number)))
		s := w.generate(random)
		ctx := git.WithCache(t.Context()) // every case of a state is judged on the same disk
		for range casesPerState {
			c := s.chain(random)
			if difference := count.add(s, c, s.objection(ctx, c)); difference != "" {
				t.Errorf("state %d %v\n\t%s\n\t%s", number, s.traits, c, difference)
			}
		}
	}
	t.Logf("%+v", count)
	if least := *cases / 10; count.stopped < least || count.passed < least {
		t.Errorf("the generator makes too few cases of one kind: %+v", count)
	}
}

// objection returns what the first rule that stops a chain says, or "".
func (s *state) objection(ctx context.Context, c chain) string {
	found := detector.Analyze(ctx, c.String(), detector.Env{Dir: s.Dir, Vars: s.Env})
	all := presets.Selection{Names: []string{presets.Default}, IsOff: func(string) bool { return false }}
	for hit := range all.Apply(&presets.Case{Facts: found, Ctx: ctx, Env: s.Env, Places: place.At(s.Env, s.Dir)}) {
		return hit.ID + ": " + hit.Loss
	}
	return ""
}

// add runs a chain, and returns how the verdict differs from the result, or "".
func (t *tally) add(s *state, c chain, objection string) (difference string) {
	real := s.run(c, 0)
	switch {
	case real.lost != "" && objection == "":
		t.missed++
		return "passed, but lost " + real.lost
	case real.lost != "":
		t.stopped++
		return ""
	case objection == "":
		t.passed++
		return ""
	}
	isRefused := real.isRefused
	for failing := 1; failing < 1<<(len(c)-1); failing++ {
		if !c.allows(failing) {
			continue
		}
		other := s.run(c, failing)
		if other.lost != "" {
			t.stoppedForFailure++
			return ""
		}
		isRefused = isRefused || other.isRefused
	}
	if isRefused {
		t.refused++
		return ""
	}
	t.falseAlarms++
	return "lost nothing, but " + objection
}

type result struct {
	lost      string // one of the things that are lost, or ""
	isRefused bool
}

// run runs a chain, and then restores the state. The steps whose bits are set in failing fail without doing anything.
func (s *state) run(c chain, failing int) (r result) {
	wanted := slices.Clone(s.holdings)
	var inReflog []string
	succeeded := true
	for i, step := range c {
		isSkipped := step.after == "&&" && !succeeded || step.after == "||" && succeeded
		followsNeither := i > 0 && c[i-1].after == "||" && failing&(1<<(i-1)) != 0
		if isSkipped && !followsNeither {
			continue
		}
		if succeeded = failing&(1<<i) == 0; !succeeded {
			continue
		}
		if head, isDetached := s.head(); head != "" && (isDetached || step.is("reset", "rebase")) {
			inReflog = append(inReflog, head)
		}
		if rebased, err := os.ReadFile(s.Path(".git/rebase-merge/orig-head")); err == nil && step.is("rebase") {
			inReflog = append(inReflog, strings.TrimSpace(string(rebased)))
		}
		_, err := s.Try(step.args...)
		succeeded, r.isRefused = err == nil, r.isRefused || err != nil
		if head, _ := s.head(); succeeded && step.is("commit") {
			wanted = append(wanted, head)
		}
	}
	now := s.read(s.disk)
	held := s.held(now, inReflog)
	if at := slices.IndexFunc(wanted, func(thing string) bool { return !held[thing] }); at >= 0 {
		r.lost = wanted[at]
	}
	s.restore(now, s.disk)
	return r
}
