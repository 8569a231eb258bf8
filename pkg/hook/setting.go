package hook

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// setting is one flag with its value. Trials and projects' policy files are applied by building
// further policies from lists of these, so that no hook needs to know of either.
type setting struct {
	name, value string
	file        string // the project's file that holds it, as a path in the project; "" for one of the user's
	line        int
	err         error // why the line cannot be applied
}

func (in *Instance) set(s setting) error {
	if err := in.flags.Set(s.name, s.value); err != nil {
		return fmt.Errorf("-%s: %w", s.name, err)
	}
	return nil
}

// settings returns the user's flags in order, with the lines of each -config file in its place.
func (in *Instance) settings() (all []setting) {
	configs := in.configs
	for args := in.args; len(args) > 0 && args[0] != "--"; args = args[1:] {
		name, value, joined := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
		switch {
		case joined:
		case utils.TakesValue(in.flags.Lookup(name)):
			value, args = args[1], args[1:] // they have been parsed, so it is there
		default:
			value = "true"
		}
		if name == configFlag {
			all, configs = append(all, configs[0]...), configs[1:]
		} else {
			all = append(all, setting{name: name, value: value})
		}
	}
	return all
}

// group is a flag with those after it that belong to it: -reason, -instead, -id, -trial, and its exceptions with !.
type group []setting

func grouped(settings []setting) (groups []group) {
	start := 0
	for i := 1; i <= len(settings); i++ {
		if i == len(settings) || !settings[i].continues(settings[start]) {
			groups, start = append(groups, settings[start:i:i]), i
		}
	}
	return groups
}

func (s setting) continues(head setting) bool {
	excepts := s.name == head.name && s.isException()
	return s.file == head.file && (s.describes() || s.name == trialFlag || excepts)
}

func (s setting) describes() bool { return s.name == "reason" || s.name == "instead" || s.name == "id" }

func (s setting) isException() bool { return strings.HasPrefix(s.value, "!") }

// refusedLines is the error for settings that the hook does not accept. Each holds its own reason.
type refusedLines []setting

func (r refusedLines) Error() string { return r[0].err.Error() }

// derive builds an instance of the same hook from other settings. project is nil if they are all the user's.
func (in *Instance) derive(settings []setting, project *ProjectFile) (*Instance, error) {
	derived, err := in.deriveWhole(settings, project)
	if err == nil && derived.hasTrial {
		err = derived.holdBackTrials(settings, project)
	}
	return derived, err
}

// deriveWhole is derive with the rules on trial in force.
func (in *Instance) deriveWhole(settings []setting, project *ProjectFile) (*Instance, error) {
	derived, build := in.newInstance(in.args, in.env)
	rules := derived.ruleFlags()
	var refused refusedLines
	for _, s := range settings {
		if rules != nil && s.file != "" {
			rules.project = project.Root // the project's lines come last
		}
		if s.err = recovered(func() error { return derived.set(s) }); s.err != nil {
			refused = append(refused, s)
		}
	}
	if len(refused) > 0 {
		return nil, refused
	}
	err := derived.finish(build, in.ConfigFiles)
	if unknown, ok := errors.AsType[unknownPresetError](err); ok {
		if refused = withUnknownPresets(settings, unknown.known); len(refused) > 0 {
			return nil, refused
		}
	}
	return derived, err
}

// withUnknownPresets returns a project's lines that name a preset which this version lacks.
func withUnknownPresets(settings []setting, known []string) (refused refusedLines) {
	for _, s := range named(settings, "preset") {
		if s.err = checkPresets(strings.Split(s.value, ","), known); s.err != nil && s.file != "" {
			refused = append(refused, s)
		}
	}
	return refused
}

// deriveOrNothing is derive for settings that may hold no rule, in which case there is no instance.
func (in *Instance) deriveOrNothing(settings []setting, project *ProjectFile) (*Instance, error) {
	derived, err := in.derive(settings, project)
	if errors.Is(err, ErrNoRules) {
		return nil, nil
	}
	return derived, err
}

func named(settings []setting, names string) []setting {
	return slices.DeleteFunc(slices.Clone(settings), func(s setting) bool { return !utils.HasField(names, s.name) })
}
