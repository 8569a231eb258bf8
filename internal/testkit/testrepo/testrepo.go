// Package testrepo builds git repositories in any state, in a throwaway home, for tests that
// compare us with the real git.
package testrepo

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Repo is a folder under a throwaway home.
type Repo struct {
	Home, Dir string
	Env       utils.Env

	t testing.TB
}

// New makes a home, and in it the repository "project", whose first commit holds the files: names and contents in turn.
func New(t testing.TB, files ...string) Repo {
	t.Helper()
	home := utils.Resolve(t.TempDir())
	r := Repo{Home: home, Dir: home, t: t, Env: utils.Env{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}}
	r.Write(".gitconfig", "[user]\nname = dev\nemail = dev@example.com\n[protocol \"file\"]\nallow = always\n[maintenance]\nauto = false\n")
	return r.Init("project", files...)
}

// In returns another folder, given from this one.
func (r Repo) In(dir string) Repo {
	r.Dir = r.Path(dir)
	return r
}

// Init makes a repository in another folder, on the branch main. It commits the files, if there are any.
func (r Repo) Init(dir string, files ...string) Repo {
	r.t.Helper()
	r.Git("init", "-qb", "main", "--template=", dir)
	r = r.In(dir)
	if len(files) > 0 {
		r.Commit(files...)
	}
	return r
}

// Path returns a file's absolute path.
func (r Repo) Path(name string) string { return utils.Abs(r.Dir, name) }

// Write creates executable files from names and contents in turn.
func (r Repo) Write(files ...string) {
	r.t.Helper()
	for pair := range slices.Chunk(files, 2) {
		if err := testworld.WriteFiles("/", r.Path(pair[0]), pair[1]); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Append adds text to a file, which need not exist.
func (r Repo) Append(name, text string) {
	r.t.Helper()
	old, _ := os.ReadFile(r.Path(name))
	r.Write(name, string(old)+text)
}

// Commit writes files and commits everything.
func (r Repo) Commit(files ...string) {
	r.t.Helper()
	r.Write(files...)
	r.Do("add -A", "commit -qm change --allow-empty")
}

// Do runs git once for each line, whose arguments are split at spaces.
func (r Repo) Do(lines ...string) {
	r.t.Helper()
	for _, line := range lines {
		r.Git(strings.Fields(line)...)
	}
}

// Git runs git, which must succeed, and returns its output.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	output, err := r.Try(args...)
	if err != nil {
		r.t.Fatalf("git %s: %v: %s", strings.Join(args, " "), err, output)
	}
	return output
}

// Try runs git, which may fail. The output then includes its message.
func (r Repo) Try(args ...string) (string, error) {
	var message strings.Builder
	git := exec.CommandContext(r.t.Context(), "git", args...)
	git.Dir, git.Env, git.Stderr = r.Dir, r.Env, &message
	output, err := git.Output()
	if err != nil {
		return string(output) + message.String(), err
	}
	return string(output), nil
}
