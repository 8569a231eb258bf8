package oracle

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/testrepo"
)

// A world is the throwaway home, with the templates that every state starts from.
//
// The project is on main. The branch t, which is nowhere else, conflicts with it in both.txt, changes theirs.txt
// and adds n.txt. The last commit of main adds late.txt. The remote origin has a colleague's commit on main.
type world struct {
	testrepo.Repo
	t *testing.T

	unborn, plain, withSubmodule disk
	current                      disk
	objects                      map[string]string
	isOldGit                     bool
	lines                        int
}

var trackedFiles = []string{"a.txt", "b.txt", "d/c.txt", "d/e.txt", "late.txt"}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func newWorld(t *testing.T) *world {
	w := &world{Repo: testrepo.New(t), t: t, objects: map[string]string{}}
	w.Append("../.gitconfig", "[core]\ncheckStat = minimal\ntrustctime = false\neditor = true\n[init]\ntemplateDir =\n[gc]\nauto = 0\n")
	w.isOldGit = w.Git("version") < "git version 2.45"
	w.Write(".gitignore", ".env\nout/\n")
	w.unborn = w.snapshot(nil)
	w.plain = w.addHistory()
	w.restore(w.plain, w.unborn)
	w.Init("../library", "s.txt", "s\n")
	w.Do("submodule add -q " + w.Path("../library") + " lib")
	w.withSubmodule = w.addHistory()
	w.current = w.withSubmodule
	return w
}

func (w *world) addHistory() disk {
	w.Commit("a.txt", "a\n", "b.txt", "b\n", "d/c.txt", "c\n", "d/e.txt", "e\n", "both.txt", "base\n", "theirs.txt", "base\n")
	w.Do("init -q --bare ../origin.git", "init -q --bare ../backup.git", "remote add origin ../origin.git", "remote add backup ../backup.git",
		"branch done", "switch -qc colleague", "commit -qm colleague --allow-empty", "push -q origin HEAD:main", "switch -qc t main",
		"branch -qD colleague", "update-ref refs/remotes/origin/main main", "branch -qu origin/main main")
	w.Commit("both.txt", "theirs\n", "theirs.txt", "theirs\n", "n.txt", "theirs\n")
	w.Do("switch -q main")
	w.Commit("both.txt", "ours\n", "late.txt", "late\n")
	return w.snapshot(w.unborn)
}

// A state is the world before a command.
type state struct {
	*world
	random *rand.Rand
	traits []string // what was done to the template

	operation string // the subcommand that has stopped, if any
	disk      disk
	holdings  []string                   // the lines and the commits that must not be lost
	stored    map[string]map[string]bool // what each repository holds
}

// takes decides whether the state gets a trait.
func (s *state) takes(percent int, trait string) bool {
	taken := s.random.IntN(100) < percent
	if taken {
		s.traits = append(s.traits, trait)
	}
	return taken
}

func (s *state) has(trait string) bool { return slices.Contains(s.traits, trait) }

// work adds a new line to a file.
func (s *state) work(name string) {
	s.lines++
	s.Append(name, fmt.Sprintf("%s%d in %s\n", workMark, s.lines, name))
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (w *world) generate(random *rand.Rand) *state {
	s := &state{world: w, random: random, stored: map[string]map[string]bool{}}
	template := w.plain
	if s.takes(5, "unborn") {
		template = w.unborn
	} else if s.takes(15, "submodule") {
		template = w.withSubmodule
	}
	w.restore(w.current, template)
	if s.has("unborn") {
		s.work(".gitignore")
	} else {
		s.addBranchesAndSettings()
		s.addStashes()
		s.stopOperation()
		s.editTracked()
		s.addOtherTrees()
	}
	s.addNewFiles()
	s.record(template)
	return s
}

// record notes the finished state, and what it holds.
func (s *state) record(template disk) {
	s.disk = s.snapshot(template)
	s.current = s.disk
	for thing := range s.held(s.disk, nil) {
		if strings.HasPrefix(thing, workMark) {
			s.holdings = append(s.holdings, thing)
		}
	}
	commits := map[string]bool{}
	for dir := range maps.Keys(s.stored) {
		for commit := range strings.FieldsSeq(s.Git("--git-dir", dir, "rev-list", "--branches")) {
			commits[commit] = true
		}
	}
	s.holdings = slices.AppendSeq(s.holdings, maps.Keys(commits))
}

func (s *state) addBranchesAndSettings() {
	if s.takes(15, "twin") {
		s.Do("branch twin t")
	}
	for _, setting := range []string{
		"clean.requireForce false", "remote.origin.mirror true", "remote.origin.push +refs/heads/*:refs/heads/*",
		"status.showUntrackedFiles no", "submodule.recurse true", "diff.ignoreSubmodules all", "submodule.lib.ignore dirty",
	} {
		isForSubmodule := strings.Contains(strings.ToLower(setting), "submodule")
		if isForSubmodule && s.has("submodule") && s.takes(30, setting) || !isForSubmodule && s.takes(12, setting) {
			s.Do("config " + setting)
		}
	}
}

func (s *state) addStashes() {
	// The state is older than the command. A stash of the same files in the same second would be the same commit, and git would list it once.
	earlier := s.Repo
	earlier.Env = append(slices.Clone(s.Env), "GIT_COMMITTER_DATE=1700000000 +0000")
	for range 2 {
		name := pick(s.random, "a.txt", "d/c.txt", "stashed.txt")
		if !s.takes(35, "stash of "+name) {
			continue
		}
		if s.work(name); name == "stashed.txt" && s.takes(40, "added first") {
			s.Do("add " + name)
		}
		earlier.Do("stash -qu")
		if s.takes(20, "applied") {
			s.Do("stash apply -q")
			return
		}
	}
}

func (s *state) stopOperation() {
	operation := pick(s.random, "merge t", "rebase t", "cherry-pick t", "merge --autostash t", "rebase --autostash t")
	if s.has("applied") || s.has("submodule") || !s.takes(35, operation) {
		return
	}
	if strings.Contains(operation, "--autostash") {
		s.work("b.txt")
	}
	args := strings.Fields(operation)
	if _, err := s.Try(args...); err == nil {
		s.t.Fatalf("git %s met no conflict", operation)
	}
	s.operation = args[0]
	if s.takes(45, "resolved by hand") {
		s.Write("both.txt", "")
		s.work("both.txt")
	} else if s.takes(30, "resolved to a side") {
		s.Do("checkout -q --theirs both.txt")
	}
	if s.takes(45, "marked as resolved") {
		s.Do("add both.txt")
	}
}

func (s *state) editTracked() {
	rate := pick(s.random, 0, 15, 40)
	for _, name := range trackedFiles {
		how := pick(s.random, "edited", "edited", "edited", "staged", "staged", "staged and edited", "deleted", "untracked again", "assume-unchanged", "skip-worktree")
		if s.has("applied") && (how != "edited" || s.has("stash of "+name)) || !s.takes(rate, name+" "+how) {
			continue
		}
		if how == "deleted" {
			s.must(os.Remove(s.Path(name)))
			continue
		}
		switch s.work(name); how {
		case "staged":
			s.Do("add " + name)
		case "staged and edited":
			s.Do("add " + name)
			s.work(name)
		case "untracked again":
			s.Do("rm -qf --cached " + name)
		case "assume-unchanged", "skip-worktree":
			s.Do("update-index --" + how + " " + name)
		}
	}
}

func (s *state) addNewFiles() {
	rate := pick(s.random, 0, 15, 40)
	for _, name := range []string{"new.txt", "d/new.txt", "u/deep.txt", "n.txt"} {
		how := pick(s.random, "untracked", "untracked", "untracked", "untracked", "add", "add", "add -N")
		if name == "n.txt" && s.operation != "" || !s.takes(rate, name+" "+how) {
			continue
		}
		if s.work(name); how != "untracked" {
			s.Do(how + " " + name)
		}
	}
	if s.takes(30, ".env") {
		s.work(".env")
	}
	if s.takes(30, "build output") {
		s.Write("out/app.o", "built\n")
	}
}

func (s *state) addOtherTrees() {
	if s.takes(15, "worktree") {
		s.Do("worktree add -q -b side ../side done")
		s.workIn("../side", "a.txt", "new.txt", ".env")
	}
	if s.has("submodule") {
		s.workIn("lib", "s.txt", "new.txt")
	}
	// What clean.requireForce does to a nested repository has changed in git 2.45, and the rules assume the worse.
	if (s.isOldGit || !s.has("clean.requireForce false")) && s.takes(4, "nested") {
		s.Init("nested", "x.txt", "x\n")
	}
}

func (s *state) workIn(dir string, names ...string) {
	for _, name := range names {
		if s.takes(40, dir+"/"+name) {
			s.work(dir + "/" + name)
		}
	}
}
