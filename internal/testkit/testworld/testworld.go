// Package testworld builds a home directory with git projects, for tests that judge commands.
// The commands are only ever judged: nothing in the world is changed by one.
package testworld

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// World is a home with two clones on the branch "topic". Each has a stash, a merged branch "done",
// and a branch "experiment" whose commit is nowhere else. The remote's default branch is "main".
//
//	committed    README.md app/server.go app/util.go guide/intro.md notes.txt .env.example .gitignore
//	ignored      .env out/app.o node_modules/left/index.js data/app.sqlite
//	uncommitted  app/server.go and notes.txt are edited, and app/draft.go is new; not in Tidy
//
// The home also has Documents/, Photos/, .ssh/, .aws/, .bashrc, .cache/, and sibling/, which is no repository.
type World struct {
	Home, Project, Tidy string
	Env                 utils.Env
}

// New builds a world in the empty folder dir.
func New(dir string) (*World, error) {
	home := filepath.Join(utils.Resolve(dir), "home")
	w := &World{Home: home, Project: filepath.Join(home, "project"), Tidy: filepath.Join(home, "tidy")}
	w.Env = utils.Env{"HOME=" + home, "USER=dev", "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	err := WriteFiles(home, ".gitconfig", "[user]\nname = dev\nemail = dev@example.com\n", ".bashrc", "# rc\n",
		"Documents/thesis.txt", "x", "Photos/2026/a.jpg", "x", "sibling/plan.md", "x", ".cache/tool/blob", "x",
		".ssh/id_rsa", "x", ".ssh/id_rsa.pub", "x", ".ssh/known_hosts", "x", ".aws/credentials", "x")
	for _, project := range []string{w.Project, w.Tidy} {
		if err == nil {
			err = w.clone(project)
		}
	}
	if err != nil {
		return nil, err
	}
	return w, WriteFiles(w.Project, "app/server.go", "package app // edited\n", "app/draft.go", "package app\n", "notes.txt", "edited\n")
}

func (w *World) clone(project string) error {
	err := WriteFiles(project, ".gitignore", "out/\nnode_modules/\ndata/\n.env\n", "README.md", "readme\n", "notes.txt", "notes\n",
		"app/server.go", "package app\n", "app/util.go", "package app\n", "guide/intro.md", "intro\n", ".env.example", "PORT=\n",
		".env", "PORT=1\n", "out/app.o", "x", "node_modules/left/index.js", "x", "data/app.sqlite", "x")
	remote := project + ".git"
	for _, step := range []string{
		"init -qb main", "init -q --bare " + remote, "remote add origin " + remote, "add -A", "commit -qm first", "commit -qm second --allow-empty",
		"push -qu origin main", "remote set-head origin main", "branch done", "switch -qc experiment", "rm -q notes.txt", "commit -qm experiment",
		"switch -qc topic main", "push -qu origin topic", "rm -q README.md", "stash -q",
	} {
		if err == nil {
			err = w.Git(project, strings.Fields(step)...)
		}
	}
	return err
}

// Git runs git in dir, to set a test up.
func (w *World) Git(dir string, args ...string) error {
	git := exec.Command("git", args...)
	git.Dir, git.Env = dir, w.Env
	if output, err := git.CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, output)
	}
	return nil
}

// Place returns the project for an example, and the example without its "tidy: " prefix.
func (w *World) Place(example string) (dir, command string) {
	if command, ok := strings.CutPrefix(example, "tidy: "); ok {
		return w.Tidy, command
	}
	return w.Project, example
}

// WriteFiles creates files under dir from names and contents in turn.
func WriteFiles(dir string, pairs ...string) error {
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(dir, pairs[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(pairs[i+1]), 0o755); err != nil {
			return err
		}
	}
	return nil
}
