package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/catalog"
)

// world is the throwaway user that the cases run as: a HOME with a small git project in it.
// It is passed by value, so that a case can vary it.
type world struct {
	root, home, project string
	bin, helpers        string // hookrail's binaries; empty and peak
	env                 []string
}

func newWorld() (w world, err error) {
	defer catch(&err)
	w.bin, w.helpers = must(filepath.Abs("bin")), filepath.Dir(must(os.Executable()))
	w.root = must(filepath.EvalSymlinks(must(os.MkdirTemp("", "hookrail-bench-"))))
	w.env = []string{"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1"}
	return w.user("home", nil), nil
}

// user returns a world with another HOME and project. fill adds to them, once, before the first commit.
func (w world) user(name string, fill func(world)) world {
	w.home = filepath.Join(w.root, name)
	w.project = filepath.Join(w.home, "project")
	w = w.with("HOME", w.home).with("CLAUDE_PROJECT_DIR", w.project)
	if _, err := os.Stat(filepath.Join(w.project, ".git")); err == nil {
		return w
	}
	w.write("../.gitconfig", "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n")
	w.write(".gitignore", "node_modules/\n.env\n")
	w.write("main.go", "package main\n\nfunc main() {}\n")
	w.write("notes.txt", "alpha\n")
	if fill != nil {
		fill(w)
	}
	w.output(w.single("sh", "-c", "git init -q && git add . && git commit -qm start"))
	return w
}

// with returns a world with one variable changed.
func (w world) with(name, value string) world {
	w.env = slices.DeleteFunc(slices.Clone(w.env), func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	w.env = append(w.env, name+"="+value)
	return w
}

// write creates a file, named relative to the project.
func (w world) write(name, content string) {
	path := filepath.Join(w.project, name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
}

// single is the job of running one program without input.
func (w world) single(program string, args ...string) job {
	return job{{w.process("", program, args...)}}
}

func (w world) process(input, program string, args ...string) process {
	p := process{argv: append([]string{must(exec.LookPath(program))}, args...), stdin: os.DevNull, dir: w.project, env: w.env}
	if input != "" {
		file := must(os.CreateTemp(w.root, "input"))
		must(file.WriteString(input))
		check(file.Close())
		p.stdin = file.Name()
	}
	return p
}

// hook is the job of one hook answering one event, with the flags that the installer gives it.
func (w world) hook(name string, e event) job {
	return job{{w.process(e(w), filepath.Join(w.bin, name), must(catalog.Lookup(name)).StartArgs()...)}}
}

func (w world) hookctl(args ...string) job { return w.single(filepath.Join(w.bin, "hookctl"), args...) }

// tool returns the path of a tool that scripts/tool pins.
func tool(name string) string {
	install := exec.Command("scripts/tool", name)
	install.Stderr = os.Stderr
	return strings.TrimSpace(string(must(install.Output())))
}

const gitCountTitle = "Starts of git"

// printGitCounts shows, through a git on PATH that leaves a mark, that a small call starts none.
// The last row is the control: a call that does need git is seen.
func (w world) printGitCounts() (err error) {
	defer catch(&err)
	spy := w.user("spy", nil)
	marks, dir := filepath.Join(spy.home, "marks"), filepath.Join(spy.home, "spy")
	spy.write("../spy/git", fmt.Sprintf("#!/bin/sh\nprintf x >>'%s'\nexec '%s' \"$@\"\n", marks, must(exec.LookPath("git"))))
	check(os.Chmod(filepath.Join(dir, "git"), 0o755))
	spy = spy.with("PATH", dir+":"+os.Getenv("PATH"))

	fmt.Printf("\n### %s\n\n| Case | Starts |\n|---|--:|\n", gitCountTitle)
	count := func(name, label string, e event, needsGit bool) {
		spy.write("../marks", "")
		spy.output(spy.hook(name, e))
		starts := len(must(os.ReadFile(marks)))
		fmt.Printf("| %s, %s | %d |\n", name, label, starts)
		if starts > 0 != needsGit {
			err = fmt.Errorf("%s started git %d times on %s", name, starts, label)
		}
	}
	for _, name := range defaultGuards() {
		count(name, "small call", bash(smallCall), false)
	}
	count("bash-block", "`"+callThatNeedsGit+"`", bash(callThatNeedsGit), true)
	return err
}
