package hook

import (
	"errors"
	"flag"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/typo"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	configFlag    = "config"
	maxConfigSize = 4 << 20
)

// FlagPath resolves the file that a flag names. A relative one starts at the project,
// since the hook's own working directory follows the agent's cd.
func FlagPath(path string, env utils.Env) string {
	event := Event{Env: env}
	return utils.Abs(event.ProjectDir(), utils.ExpandHome(path, env.Home()))
}

// FilesFlag defines a repeatable flag that names a file of rules. By the time of [Build],
// paths has been through [FlagPath], and the files are listed in [Instance.ConfigFiles].
func FilesFlag(flags *flag.FlagSet, paths *[]string, name, usage string) {
	flags.Var((*files)(paths), name, usage)
}

type files []string

func (f *files) String() string { return "" }

func (f *files) Set(path string) error {
	*f = append(*f, path)
	return nil
}

func (in *Instance) resolveFiles(env utils.Env) {
	in.flags.Visit(func(given *flag.Flag) {
		if paths, ok := given.Value.(*files); ok {
			for i, path := range *paths {
				(*paths)[i] = FlagPath(path, env)
			}
			in.ConfigFiles = append(in.ConfigFiles, *paths...)
		}
	})
}

// readConfig applies a file of flags at the place where -config stands, so that
// repeatable flags add up across files and the command line.
func (in *Instance) readConfig(path string, env utils.Env) error {
	if in.reading != "" {
		path = utils.Abs(filepath.Dir(in.reading), utils.ExpandHome(path, env.Home()))
	} else {
		path, in.configs = FlagPath(path, env), append(in.configs, nil)
	}
	if slices.Contains(in.ConfigFiles, path) {
		return nil
	}
	in.ConfigFiles = append(in.ConfigFiles, path)
	text, err := utils.ReadText(path, maxConfigSize)
	if err != nil {
		return err
	}
	defer func(outer string) { in.reading = outer }(in.reading)
	in.reading = path
	for s := range parseConfig(text, in.flags) {
		if s.err == nil {
			s.err = in.set(s)
		}
		if s.err != nil {
			return fmt.Errorf("%s:%d: %w", path, s.line, s.err)
		}
		if s.name != configFlag {
			last := &in.configs[len(in.configs)-1]
			*last = append(*last, s)
		}
	}
	return nil
}

// parseConfig yields the flags of a file that has one on each line.
func parseConfig(text string, flags *flag.FlagSet) iter.Seq[setting] {
	return func(yield func(setting) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			s := parseLine(line, flags)
			if s.line = number; !yield(s) {
				return
			}
		}
	}
}

// SplitConfigLine returns the flag on a line of a -config file, without its dashes, and the value as written.
func SplitConfigLine(line string) (name, value string) {
	name = strings.TrimLeft(line, "-")
	if end := strings.IndexAny(name, " \t=\u00a0"); end >= 0 {
		name, value = name[:end], strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name[end:]), "="))
	}
	return name, value
}

// DescribesRule reports whether a line of a -config file only says more about the rule before it.
func DescribesRule(line string) bool {
	name, _ := SplitConfigLine(strings.TrimSpace(line))
	return name == trialFlag || setting{name: name}.describes()
}

// IsTrial reports whether a line of a -config file puts the rule before it on trial.
func IsTrial(line string) bool {
	name, _ := SplitConfigLine(strings.TrimSpace(line))
	return name == trialFlag
}

func parseLine(line string, flags *flag.FlagSet) setting {
	name, value := SplitConfigLine(line)
	defined := flags.Lookup(name)
	if defined == nil || name == "list" || name == "version" {
		return setting{err: whyNoFlag(name)}
	}
	value, err := unquote(value, flags, name == "reason" || name == "instead")
	if err != nil {
		return setting{name: name, err: fmt.Errorf("-%s: %w", name, err)}
	}
	if !utils.TakesValue(defined) && value == "" {
		value = "true"
	}
	return setting{name: name, value: value}
}

// ConfigLine returns the line of a -config file that gives a flag its value, which is "" for a switch.
func (in *Instance) ConfigLine(name, value string) (string, error) {
	if !utils.TakesValue(in.flags.Lookup(name)) && value == "" {
		return "-" + name, nil
	}
	for _, quote := range [...]string{"", "'", `"`} {
		line := "-" + name + " " + quote + value + quote
		if s := parseLine(line, in.flags); s.err == nil && s.value == value && !strings.ContainsAny(line, "\r\n") {
			return line, nil
		}
	}
	return "", fmt.Errorf("-%s: a line of a file cannot hold this value, since its quotes have no escapes", name)
}

// whyNoFlag explains the first word of a line, which names no flag that a file can set.
func whyNoFlag(name string) error {
	if err := typo.CheckVisible(name); err != nil {
		return fmt.Errorf("-%s: %w", utils.Printable(name), err)
	}
	switch {
	case strings.ContainsFunc(name, typo.IsDash):
		return fmt.Errorf("%s has a typographic dash; write -", name)
	case strings.HasPrefix(name, "//") || strings.HasPrefix(name, ";"):
		return errors.New("a comment starts with #")
	case name != strings.ToLower(name):
		return fmt.Errorf("-%s is not a flag; their names are in lower case", name)
	}
	return fmt.Errorf("-%s is not a flag that a file can set", name)
}

// unquote returns a line's value. It refuses one that would silently take in a comment, another flag
// or half of a continued line. Prose may hold a #.
func unquote(value string, flags *flag.FlagSet, prose bool) (string, error) {
	if strings.HasPrefix(value, "“") || strings.HasPrefix(value, "‘") {
		return "", errors.New("the value has typographic quotes; use ' or \"")
	}
	if value != "" && (value[0] == '\'' || value[0] == '"') {
		inner, rest, closed := strings.Cut(value[1:], value[:1])
		rest = strings.TrimSpace(rest)
		endsLine := rest == "" || rest[0] == '#'
		if !closed || !endsLine {
			return "", errors.New("a quoted value must end the line; write one flag per line")
		}
		return inner, nil
	}
	if strings.HasSuffix(value, ` \`) {
		return "", errors.New("a backslash does not continue the line; remove it")
	}
	for field := range strings.FieldsSeq(value) {
		if field[0] == '#' && !prose {
			return "", errors.New("put the comment on its own line, or quote the value")
		}
		if name, ok := strings.CutPrefix(field, "-"); ok && len(name) > 1 && flags.Lookup(name) != nil {
			return "", fmt.Errorf("write %s on its own line, or quote the value", field)
		}
	}
	return value, nil
}
