package install

import (
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Flag is one of a hook's flags as the user typed it, or a stray operand.
type Flag struct {
	Name     string
	Words    []string // the flag, and its value if that is a word of its own
	isFile   bool
	hasValue bool // it takes one, and was given one
}

// Value returns the flag's value, and "" for a switch.
func (f Flag) Value() string {
	if len(f.Words) == 2 {
		return f.Words[1]
	}
	_, value, _ := strings.Cut(f.Words[0], "=")
	return value
}

// SplitFlags groups args by flag. A name is looked up in each of sets in turn.
func SplitFlags(args []string, sets ...*flag.FlagSet) (flags []Flag) {
	for len(args) > 0 {
		f := Flag{Words: args[:1]}
		name, _, joined := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
		for _, set := range sets {
			if defined := set.Lookup(name); defined != nil && strings.HasPrefix(args[0], "-") {
				placeholder, _ := flag.UnquoteUsage(defined)
				f.Name, f.isFile = name, placeholder == "FILE"
				if !joined && utils.TakesValue(defined) && len(args) > 1 {
					f.Words = args[:2]
				}
				f.hasValue = utils.TakesValue(defined) && (joined || len(f.Words) == 2)
				break
			}
		}
		flags, args = append(flags, f), args[len(f.Words):]
	}
	return flags
}

// anchor returns the words of flags with each file's path made absolute, so that the hook finds it from any folder.
// In project scope a path starts at the project instead, since teammates have other folders.
func (in Installer) anchor(flags []Flag, scope settings.Scope) (args []string, err error) {
	for _, f := range flags {
		value := f.Value()
		if f.isFile && startsAtWorkingDir(value) {
			value = utils.Abs(in.Dir, value)
		}
		if home := in.Env.Home(); scope == settings.Project {
			switch {
			case utils.Within(value, in.Project) && f.isFile:
				value = registration.ProjectDir + strings.TrimPrefix(value, in.Project)
			case len(home) > 1 && strings.Contains(value+"/", home+"/") || strings.Contains(value+"/", in.Project+"/"):
				return nil, fmt.Errorf("-%s %s: project settings are shared, so write this path from "+
					"'~' or '%s', or use --scope local", f.Name, value, registration.ProjectDir)
			}
		}
		// One spelling, so that "-cmd=x" names the instance that "--cmd x" made.
		if !f.hasValue {
			args = append(args, f.Words...)
		} else {
			args = append(args, "-"+f.Name, value)
		}
	}
	return args, nil
}

// startsAtWorkingDir reports whether a file flag's value is a path that the user meant from where they stand.
func startsAtWorkingDir(value string) bool {
	isNoPath := value == "" || value == "off"
	return !isNoPath && !strings.HasPrefix(value, "~") && !strings.HasPrefix(value, registration.ProjectDir)
}

// HoldsFlags reports whether these flags stand in a row among an instance's, as [Change] would have written them.
func (in Installer) HoldsFlags(instance settings.Instance, flags []Flag) bool {
	anchored, err := in.anchor(flags, instance.Scope)
	return err == nil && indexOfRun(instance.Call.Args(), anchored) >= 0
}

// HasFlags reports whether an instance has exactly these flags, as [Add] would have written them.
func (in Installer) HasFlags(instance settings.Instance, flags []Flag) bool {
	var typed []string
	for _, f := range flags {
		typed = append(typed, f.Words...)
	}
	anchored, _ := in.anchor(flags, instance.Scope)
	return slices.ContainsFunc([][]string{typed, anchored}, func(args []string) bool {
		entry, _ := catalog.Lookup(instance.Name) // only hooks of the catalog count as instances
		has, wanted := instance.Call.Args(), withDialect(instance.Client, args)
		if len(withoutNotify(withoutUnattended(wanted))) == len(wanted) {
			has = withoutNotify(withoutUnattended(has)) // install gives these to every instance
		}
		return len(args) > 0 && (slices.Equal(has, wanted) || slices.Equal(has, entry.WithProjectFile(wanted)))
	})
}

// indexOfRun finds run as consecutive elements of args.
func indexOfRun(args, run []string) int {
	for at := len(args) - len(run); at >= 0; at-- {
		if slices.Equal(args[at:at+len(run)], run) {
			return at
		}
	}
	return -1
}

// withoutTrial puts in force the rule that ends at an index of args, if a -trial follows it.
func withoutTrial(args []string, end int) []string {
	for ; end < len(args) && hook.DescribesRule(args[end]); end += 2 { // each but -trial has a value
		if hook.IsTrial(args[end]) {
			return slices.Delete(args, end, end+1)
		}
	}
	return args
}
