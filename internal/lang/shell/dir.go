package shell

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// changeDir is cd and pushd. Unless the folder is known to exist, it may fail and stay put.
func (x *expander) changeDir(builtin string, args []word.Word) flow {
	options, args := leadingOptions(args)
	var target string
	switch {
	case builtin == "pushd" && (len(args) == 0 || strings.HasPrefix(args[0].Text, "+")):
		target = x.element(x.dirStack(), x.number(""), "pushd").first()
	case len(args) == 0:
		target = x.variable("HOME").first()
	case args[0].Text == "-":
		target = x.variable("OLDPWD").first()
	default:
		target = args[0].Raw()
	}
	here := x.state.dirs[0]
	if x.find(x.state, "CDPATH") != nil && !strings.HasPrefix(target, "/") && !strings.HasPrefix(target, ".") {
		bases := append(strings.Split(x.variable("CDPATH").first(), ":"), ".")
		target = "./" + target
		if base := bases[x.choose("cd", nil, len(bases))]; base != "" {
			target = base + "/" + target
		}
	}
	destination := word.Under(x.Holes.Word(here), x.Holes.Word(target))
	if destination.IsGlob() && destination.Known() && !x.frame.Remote {
		if matches, _ := x.Globs.Expand(destination); len(matches) == 1 {
			destination = word.Plain(matches[0])
		}
	}
	dir := destination.Raw()
	switch {
	case word.IsPlain(dir) && strings.Contains(options, "P") && !x.frame.Remote:
		dir = word.Clean(utils.Resolve(dir))
	case word.IsPlain(dir) || !strings.Contains(dir, ".."):
		dir = path.Clean(dir)
	}
	moved := x.moveTo(dir)
	if builtin == "pushd" {
		moved = moved.bind(dirStackName, value{kind: isSet, items: append(slices.Clip(x.dirStack().items), here)}, false)
	}
	if word.IsPlain(dir) && !x.frame.Remote && x.host.IsDir(dir) {
		return flow{ok: moved}
	}
	if x.env.Get("CDPATH") != "" {
		return flow{moved, x.state}
	}
	return x.ruleOut(flow{moved, x.state}, "-d", dir)
}

func (e *Evaluator) unknownDir() string { return e.Holes.Derive(word.Computed, "$PWD").Raw() }

// fewerDirs lets one unknown folder stand for the candidates that do not exist. Each cd in
// a loop over folders doubles those, since an earlier one may have been left in effect.
func (e *Evaluator) fewerDirs(dirs []string) []string {
	dirs = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return !word.IsPlain(dir) || !e.host.IsDir(dir) })
	if len(dirs) >= maxDirs {
		e.Exhaust(&facts.Scope{}, fmt.Sprintf("the command may run in more than the limit of %d folders", maxDirs))
		return dirs[:maxDirs]
	}
	return append(dirs, e.unknownDir())
}

func (x *expander) popDir() flow {
	stack := x.dirStack().items
	if len(stack) == 0 {
		return flow{fail: x.state}
	}
	last := len(stack) - 1
	return flow{ok: x.moveTo(stack[last]).bind(dirStackName, value{kind: isSet, items: stack[:last]}, false)}
}

func (x *expander) dirStack() value {
	values, _ := x.candidates(x.state, dirStackName)
	return values[x.choose(dirStackName, nil, len(values))]
}

func (x *expander) moveTo(dir string) *state {
	moved := x.state.bind("OLDPWD", scalar(x.state.dirs[0]), true)
	if x.find(moved, "PWD") != nil {
		moved = moved.bind("PWD", value{}, false)
	}
	moved.dirs = []string{dir}
	return moved
}
