package oracle

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// A step is one call of git.
type step struct {
	after string // the operator before it
	args  []string
}

func (s step) is(subcommands ...string) bool { return slices.Contains(subcommands, s.args[0]) }

// mayFail reports whether a step can fail for a reason that the rules do not look into: a hook, the network or a conflict.
func (s step) mayFail() bool {
	appliesStash := s.is("stash") && (slices.Contains(s.args, "pop") || slices.Contains(s.args, "apply"))
	return appliesStash || s.is("commit", "merge", "rebase", "cherry-pick", "push", "switch", "checkout")
}

type chain []step

func (c chain) String() string {
	var words []string
	for _, s := range c {
		words = append(words, s.after, "git")
		for _, arg := range s.args {
			words = append(words, utils.ShellQuote(arg))
		}
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// allows reports whether the steps whose bits are set may be made to fail.
func (c chain) allows(failing int) bool {
	for i, s := range c[:len(c)-1] {
		isInList := c[i+1].after != ";" || s.after == "&&" || s.after == "||"
		if failing&(1<<i) != 0 && !isInList && !s.mayFail() {
			return false
		}
	}
	return true
}

// In these lists PATH stands for one or two pathspecs, FILE for a file, and COMMIT for a commit.
const (
	preparations = `add PATH, add PATH, add -A, add -u, add -N PATH, add -f PATH, commit -qm x, commit -qam x, commit -qm x PATH,
		stash, stash, stash -u, stash -a, stash -k, stash -ku, stash push -- PATH, stash push -u -- PATH, stash pop, stash pop, stash apply,
		stash apply 1, reset, reset -- PATH, reset COMMIT, reset --soft HEAD~1, restore --staged PATH, rm -r --cached PATH,
		mv FILE moved.txt, mv d moved, switch -c fresh, switch done, checkout t, status`
	discards = `reset --hard, reset --hard, reset --hard COMMIT, reset --merge, reset --keep COMMIT, checkout -- PATH, checkout ., checkout COMMIT -- PATH,
		checkout -f, checkout -f COMMIT, checkout -f -b fresh, checkout --no-overlay COMMIT -- PATH, switch -f t, switch --discard-changes done,
		restore PATH, restore -SW PATH, restore -s COMMIT PATH, restore -s COMMIT -SW PATH, restore --staged PATH, -C d restore ., -C d clean -f,
		checkout-index -fa, read-tree --reset -u COMMIT, rm -rf PATH, rm -r PATH, mv -f b.txt FILE,
		clean -f, clean -fd, clean -fdx, clean -fX, clean -ffd, clean -d, clean -f PATH, clean -fdn, clean -n --no-dry-run -fd, clean -fdx -e .env,
		stash drop, stash drop, stash drop 1, stash clear, stash pop`
	inOperation = `OPERATION --abort, OPERATION --abort, reset --merge, checkout --ours both.txt, checkout --theirs both.txt, checkout -m both.txt,
		restore --merge both.txt, OPERATION --skip, OPERATION --quit`
	inSubmodule = `submodule update --force, submodule update, submodule deinit -f lib, submodule deinit lib, submodule foreach git reset --hard,
		submodule foreach git clean -fd, reset --hard --recurse-submodules, checkout --recurse-submodules -f, rm -f lib, -C lib checkout ., -C lib stash`
	inWorktree = `worktree remove ../side, worktree remove --force ../side, -C ../side reset --hard, -C ../side clean -fdx, worktree prune`

	branchPreparations = `branch keep t, branch keep, tag keep t, push backup t, merge -X ours t, switch t, switch done, switch -c fresh, commit -qam x,
		branch -m t renamed, branch -D twin, branch -d t`
	branchChanges = `branch -D t, branch -D t, branch -D done, branch -D t twin, branch -D keep t, branch -D main, branch -D fresh, branch -D renamed,
		branch -d t, branch -f t main, branch -f done t, branch -M done t, branch -M t done, branch -C done t, checkout -B t, switch -C done t,
		update-ref -d refs/heads/t, update-ref refs/heads/t done, fetch origin +main:t`
	pushes = `push, push origin, push origin main, push backup main, push -f origin main, push origin +main, push -nf origin main, push --mirror origin`
)

var (
	files     = slices.Concat(trackedFiles, []string{"new.txt", "n.txt", "both.txt"})
	pathspecs = slices.Concat(files, []string{".", ".", ".", "d", "d", "u", "*.txt", ":/d", ":(icase)A.TXT", "missing.txt"})
)

// chain makes a chain that suits the state: up to three steps that save or move work, and then one or two that may lose some.
func (s *state) chain(random *rand.Rand) (c chain) {
	first, last := preparations, []string{discards, discards}
	if s.operation != "" {
		last = append(last, inOperation)
	}
	if s.has("submodule") {
		last = append(last, inSubmodule, inSubmodule)
	}
	if s.has("worktree") {
		last = append(last, inWorktree)
	}
	switch kind := random.IntN(100); {
	case s.has("unborn") || s.operation == "rebase":
	case kind < 3:
		return chain{s.step(random, pushes, "")}
	case kind < 15:
		first, last = branchPreparations, []string{branchChanges}
	}
	add := func(list string) {
		after := pick(random, "&&", "&&", "&&", ";", ";", "||")
		if len(c) == 0 {
			after = ""
		}
		c = append(c, s.step(random, list, after))
	}
	for range pick(random, 0, 0, 0, 1, 1, 1, 2, 3) {
		add(first)
	}
	for range pick(random, 1, 1, 1, 1, 2) {
		add(pick(random, last...))
	}
	return c
}

func (s *state) step(random *rand.Rand, list, after string) step {
	made := step{after: after}
	for arg := range strings.FieldsSeq(pick(random, strings.Split(list, ",")...)) {
		switch arg {
		case "PATH":
			if arg = pick(random, pathspecs...); random.IntN(6) == 0 {
				made.args = append(made.args, pick(random, pathspecs...))
			} else if arg == "." && random.IntN(4) == 0 {
				made.args = append(made.args, ":!d")
			}
		case "FILE":
			arg = pick(random, files...)
		case "COMMIT":
			arg = pick(random, "HEAD", "HEAD~1", "t", "done")
		case "OPERATION":
			arg = s.operation
		}
		made.args = append(made.args, arg)
	}
	return made
}
