package gitcall_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
	"github.com/hookrail/hookrail/pkg/detector"
)

func analyze(t *testing.T, r testrepo.Repo, command string) (calls *gitcall.Command, last *facts.Call) {
	t.Helper()
	f := detector.Analyze(t.Context(), command, detector.Env{Dir: r.Dir, Vars: r.Env})
	return gitcall.Of(f), f.Calls[len(f.Calls)-1]
}

func TestPlace(t *testing.T) {
	r := testrepo.New(t, "src/a", "a")
	for command, want := range map[string]gitcall.Place{
		"git -C src add .":                      {Dir: r.Path("src"), Root: r.Dir},
		"git init && git add .":                 {Dir: r.Dir, Root: r.Dir},
		"git init src && git -C src add .":      {Dir: r.Path("src"), Root: r.Path("src"), IsNew: true},
		"git init src && git add .":             {Dir: r.Dir, Root: r.Dir},
		"cd src && git init --bare && git gc":   {Dir: r.Path("src"), Root: r.Dir},
		"cd src; GIT_DIR=/x git init && git gc": {Dir: r.Path("src"), Root: r.Dir},
		"cd src && git init":                    {Dir: r.Path("src"), Root: r.Dir},
	} {
		calls, last := analyze(t, r, command)
		if got, err := calls.Place(last); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", command, got, err)
		}
	}
	for command, want := range map[string]error{
		"ssh web git gc": gitcall.ErrRemote, "git -C $(cat dir) gc": gitcall.ErrUnknown, "GIT_DIR=x git gc": gitcall.ErrUnknown,
		"GIT_WORK_TREE=x git gc": gitcall.ErrUnknown, "git --work-tree x gc": gitcall.ErrUnknown,
	} {
		calls, last := analyze(t, r, command)
		if _, err := calls.Place(last); !errors.Is(err, want) {
			t.Errorf("%s: got %v", command, err)
		}
	}
}

// The oracle runs generated calls of git in a throwaway repository that has a file in each state,
// and compares what the last commit, the index and the disk then hold with the simulation.
func TestStepsAgreeWithGit(t *testing.T) {
	template := testrepo.New(t, ".gitignore", "*.ign\n", "d/edited", "committed", "d/staged", "committed", "both", "committed")
	template.Write("d/staged", "staged", "both", "staged", "added", "staged")
	template.Do("add .")
	template.Write("d/edited", "working", "both", "working", "d/new", "working", "new", "working", "x.ign", "working")
	changes, err := git.Status(t.Context(), template.Env, template.Dir)
	if err != nil || len(changes) != 7 {
		t.Fatal(changes, err)
	}
	verbs := strings.Split("add P,add P,add -A,add -u,add -f P,reset -q,reset -q HEAD P,reset -q -- P,reset -q --hard,restore -S P,restore P,rm -rqf --cached P,"+
		"commit -qm x,commit -qam x,commit -qm x P,commit -qm x -i P,stash -q,stash -qu,stash -qa,stash -qk,update-index --add new", ",")
	paths := []string{".", "d", "both", "added", "d/e*", "*new", ". :!d"}
	random := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		r := template.In(t.TempDir())
		if err := os.CopyFS(r.Dir, os.DirFS(template.Dir)); err != nil {
			t.Fatal(err)
		}
		r.Do("update-index -q --refresh")
		command := ""
		for range 1 + random.IntN(3) {
			args := strings.Fields(strings.Replace(verbs[random.IntN(len(verbs))], "P", paths[random.IntN(len(paths))], 1))
			if _, err := r.Try(args...); err != nil {
				command = "" // it may have stopped halfway
				break
			}
			command += "git '" + strings.Join(args, "' '") + "' && "
		}
		if command == "" {
			continue
		}
		calls, last := analyze(t, r, command+"git gc")
		at, _ := calls.Place(last)
		versions := versionsIn(r)
		for _, change := range changes {
			name := strings.TrimPrefix(change.Path, template.Dir+"/")
			change.Path = at.Root + "/" + name
			states := git.FileOf(change).After(calls.StepsBetween(0, last, at.Root))
			got := [...]git.Version{states[0].Head, states[0].Index, states[0].Tree}
			if want := versions[name]; len(states) != 1 || got != want {
				t.Errorf("%s%s: %d states, the first %v; git has %v", command, name, len(states), got, want)
			}
		}
	}
}

// versionsIn returns each file's version in the last commit, the index and the working tree.
func versionsIn(r testrepo.Repo) map[string][3]git.Version {
	versions := map[string][3]git.Version{}
	for i, where := range [...]string{"HEAD", "--cached", "--no-index"} {
		listing, _ := r.Try("grep", "-e", ".", where) // it fails when there is no file
		for line := range strings.FieldsSeq(listing) {
			name, content, _ := strings.Cut(strings.TrimPrefix(line, "HEAD:"), ":")
			file := versions[name]
			file[i] = map[string]git.Version{"committed": git.Committed, "staged": git.Staged, "working": git.Working}[content]
			versions[name] = file
		}
	}
	return versions
}
