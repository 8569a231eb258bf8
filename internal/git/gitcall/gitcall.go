// Package gitcall reads the calls of git in a command: which repository each one uses, which paths it
// names, and what it does to the index, as steps for [git.File.After].
package gitcall

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The reasons why a call cannot be placed.
var (
	ErrRemote  = errors.New("it is on another machine")
	ErrUnknown = errors.New("the repository is unknown")
)

// Place is where a call of git works. Its paths are real, and need not exist yet.
type Place struct {
	Dir   string
	Root  string // of the working tree, or "" if there is none
	IsNew bool   // the command itself makes the repository, with git init
}

// Command is the calls of git in one command.
type Command struct {
	calls    []*facts.Call // those that may change a repository
	inits    []*facts.Call
	accesses []*facts.Access
	disk     place.Disk

	roots  map[string]string // by folder
	places map[*facts.Call]Place
	steps  map[*facts.Call][]git.Step
}

// Of picks a command's calls of git. It does not look at the disk.
func Of(f *facts.Facts) *Command {
	c := &Command{accesses: f.Accesses, roots: map[string]string{}, places: map[*facts.Call]Place{}, steps: map[*facts.Call][]git.Step{}}
	for _, call := range f.Calls {
		if call.Name == "git" && !call.Remote && call.Effect != program.ReadOnly && Acts(call) {
			c.calls = append(c.calls, call)
			if call.Sub() == "init" {
				c.inits = append(c.inits, call)
			}
		}
	}
	return c
}

// Acts reports whether a call really does what its subcommand says.
func Acts(call *facts.Call) bool { return !call.DryRun() && !call.AsksForHelp() && !call.Has("-h") }

// Calls returns the calls that may change a repository on this machine, in order.
func (c *Command) Calls() []*facts.Call { return c.calls }

// Before returns those of [Command.Calls] that precede a call of any program.
func (c *Command) Before(call *facts.Call) []*facts.Call {
	end, _ := slices.BinarySearchFunc(c.calls, call.Number, func(earlier *facts.Call, number int) int { return earlier.Number - number })
	return c.calls[:end]
}

// Place returns where a call works.
func (c *Command) Place(call *facts.Call) (Place, error) {
	switch {
	case call.Remote:
		return Place{}, ErrRemote
	case !call.Dir.Known():
		return Place{}, ErrUnknown
	}
	at, known := c.places[call]
	if known {
		return at, nil
	}
	at.Dir = c.disk.Real(call.World.Disk.Locate(call.Scope, call.Dir, true).Text) // the command may have made a link on the way
	if IsRedirected(call) {
		return c.redirectedPlace(call, at.Dir)
	}
	if at.Root, known = c.roots[at.Dir]; !known {
		at.Root = utils.RepoRoot(at.Dir)
		c.roots[at.Dir] = at.Root
	}
	for _, earlier := range c.inits {
		if made := c.initialised(earlier); earlier.Number < call.Number && len(made) > len(at.Root) && utils.Within(at.Dir, made) {
			at.Root, at.IsNew = made, true
		}
	}
	c.places[call] = at
	return at, nil
}

// IsRedirected reports whether a call is told to use another repository than the one around it.
func IsRedirected(call *facts.Call) bool {
	_, hasGitDir := call.World.Getenv("GIT_DIR")
	_, hasWorkTree := call.World.Getenv("GIT_WORK_TREE")
	return hasGitDir || hasWorkTree || len(call.GlobalValues("--git-dir --work-tree")) > 0
}

// redirectedPlace knows the place of a call that names a checkout together with that checkout's own .git.
// From a folder outside it, git works as if it were started at its top.
func (c *Command) redirectedPlace(call *facts.Call, dir string) (Place, error) {
	root, gitDir := c.pathSetting(call, "--work-tree", "GIT_WORK_TREE"), c.pathSetting(call, "--git-dir", "GIT_DIR")
	if root == "" || gitDir != root+"/.git" || utils.RepoRoot(root) != root {
		return Place{}, ErrUnknown
	}
	if utils.RepoRoot(dir) == root {
		return Place{Dir: dir, Root: root}, nil
	}
	if utils.Within(dir, root) {
		return Place{}, ErrUnknown // in a nested repository
	}
	return Place{Dir: root, Root: root}, nil
}

// pathSetting returns the path that an option or else a variable gives git, or "" if none is known.
func (c *Command) pathSetting(call *facts.Call, option, variable string) string {
	value, isSet := call.World.Getenv(variable)
	if values := call.GlobalValues(option); len(values) > 0 {
		value, isSet = values[len(values)-1], true
	}
	if path := word.Under(call.Dir, value); isSet && path.Known() {
		return c.disk.Real(path.Text)
	}
	return ""
}

// initialised returns the working tree that a call of git init makes, or "".
func (c *Command) initialised(call *facts.Call) string {
	if call.Has("--bare") || IsRedirected(call) {
		return ""
	}
	if dir := word.Under(call.Dir, call.Operand(0)); dir.Known() {
		return c.disk.Real(dir.Text)
	}
	return ""
}

// Pathspec reads words as the pathspecs of a call that works at a place, once the shell has expanded them.
// Where it is not exact, it covers all that the words could stand for.
func (c *Command) Pathspec(call *facts.Call, at Place, words []word.Word) (spec git.Pathspec, exact bool) {
	if call.Has("--pathspec-from-file") {
		return git.Pathspec{}, false
	}
	var specs []string
	exact = true
	for _, w := range words {
		switch {
		case !w.Known():
			if exact = false; !git.Excludes(w.Text) {
				specs = append(specs, w.Fill(func(*word.Hole) string { return "*" }).Text)
			}
		case w.IsGlob() && w.Text[0] != ':':
			specs = append(specs, c.expand(call, at, w)...)
		case w.Text != "":
			specs = append(specs, globalMagic(call, w.Text)+w.Text)
		}
	}
	return git.ParsePathspec(at.Root, at.Dir, specs), exact
}

// expand returns the names that the shell makes of a glob, those of the files that the command has made
// included. Like the shell, it hands on a glob that matches nothing.
func (c *Command) expand(call *facts.Call, at Place, glob word.Word) (specs []string) {
	pattern := word.Under(word.Plain(at.Dir), glob)
	matches, err := new(word.Globber).Expand(pattern)
	if err != nil || matches[0] == pattern.Text {
		return []string{glob.Text}
	}
	fits := git.ParsePathspec(at.Root, at.Dir, []string{":(glob)" + glob.Text, ":(glob)" + glob.Text + "/**"})
	for _, access := range c.accesses {
		if access.Step < call.Number && access.Role.Changes() && access.Path.Known() {
			if path := c.disk.Real(access.Path.Text); fits.Matches(path) && filepath.Base(path)[0] != '.' {
				matches = append(matches, path)
			}
		}
	}
	for _, match := range matches {
		specs = append(specs, ":(literal)"+utils.Relative(match, at.Dir))
	}
	return specs
}

func globalMagic(call *facts.Call, spec string) string {
	for _, option := range call.Globals {
		switch {
		case option.Is("--literal-pathspecs"):
			return ":(literal)"
		case option.Is("--icase-pathspecs") && spec[0] != ':':
			return ":(icase)"
		}
	}
	return ""
}
