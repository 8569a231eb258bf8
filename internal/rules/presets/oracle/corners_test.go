package oracle

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/git"
)

// TestCornersAgreeWithGit covers what the generator reaches only once in thousands of cases.
// Unlike there, a step that git refuses excuses nothing.
func TestCornersAgreeWithGit(t *testing.T) {
	w := newWorld(t)
	const hide = "edit a.txt, update-index --assume-unchanged a.txt"
	for _, test := range []struct {
		template            disk
		setup, stop, passes string
	}{
		{w.plain, "edit new.txt, add new.txt", "reset --keep done && clean -f",
			"reset --keep done && read-tree --reset -u done, reset --keep HEAD~1 ; switch --discard-changes done"},
		{w.plain, "edit new.txt, add new.txt, edit n.txt", "reset --keep t ; reset --hard", ""},
		{w.unborn, "edit d/new.txt, add -N d/new.txt", "checkout -f -b fresh ; rm -rf ., checkout -f ; rm -rf .", "checkout -f -b fresh"},
		{w.plain, "edit u/one.txt, edit u/v/two.txt, edit u/.env, edit u/three.txt", "-C u clean -fd, -C u clean -f ., add u/one.txt && clean -f",
			"-C u clean -f, -C u/v clean -fx, add u/v && reset && clean -f"},
		{w.plain, "edit d/e.txt, update-index --skip-worktree d/e.txt", "rm -rf --sparse --cached d && clean -fd", "rm -r --cached d && clean -fd"},
		{w.plain, "edit a.txt", "add -u && commit -qm x ; reset --merge", "commit -qam x ; reset --merge, merge -X ours t"},
		{w.plain, "edit new.txt, add new.txt, stash, stash apply", "commit -qm x ; stash drop ; checkout -f",
			"commit -qam x && stash pop ; checkout -f, commit -qm x && stash drop ; checkout -f"},
		{w.plain, hide + ", edit b.txt", "add b.txt && merge t", "merge t, merge -X ours t"},
		{w.plain, hide + ", edit b.txt, add b.txt", "merge t, switch done && merge --no-ff t",
			"merge done, merge --ff-only t, merge missing, commit -qm x && merge t, switch done && merge t"},
		{w.plain, hide + ", edit n.txt", "merge t", ""},
		{w.plain, "edit theirs.txt, update-index --assume-unchanged theirs.txt", "merge t", ""},
		{w.withSubmodule, "edit lib/s.txt, edit n.txt", "-c submodule.recurse=true merge t", "merge t"},
		{w.withSubmodule, "edit lib/s.txt, edit b.txt, config submodule.recurse true", "add b.txt && merge t", "merge t"},
	} {
		s := w.arrange(test.template, test.setup)
		ctx := git.WithCache(t.Context())
		for isStopped, list := range map[bool]string{true: test.stop, false: test.passes} {
			for text := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
				var count tally
				c := chainOf(text)
				difference := count.add(s, c, s.objection(ctx, c))
				if agrees := isStopped && count.stopped+count.stoppedForFailure == 1 || !isStopped && count.passed == 1; !agrees {
					t.Errorf("after %s\n\t%s\n\t%+v %s", test.setup, c, count, difference)
				}
			}
		}
	}
}

// arrange makes a state from a list of git commands. "edit FILE" adds a line of work.
func (w *world) arrange(template disk, setup string) *state {
	s := &state{world: w, stored: map[string]map[string]bool{}}
	w.restore(w.current, template)
	for line := range strings.SplitSeq(setup, ", ") {
		if name, isEdit := strings.CutPrefix(line, "edit "); isEdit {
			s.work(name)
		} else {
			s.Do(line)
		}
	}
	s.record(template)
	return s
}

func chainOf(text string) chain {
	c := chain{{}}
	for field := range strings.FieldsSeq(text) {
		if field == "&&" || field == ";" {
			c = append(c, step{after: field})
		} else {
			c[len(c)-1].args = append(c[len(c)-1].args, field)
		}
	}
	return c
}
