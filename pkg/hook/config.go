package hook

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v3"

	"github.com/hookrail/hookrail/internal/lang/typo"
	"github.com/hookrail/hookrail/pkg/utils"
)

const maxConfigSize = 4 << 20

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
		path = FlagPath(path, env)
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
	return configParser(path, in.flags)(strings.NewReader(text), in.flags.Set)
}

// configParser returns the parser of a file with one flag on each line. Its errors name the file and the line.
func configParser(path string, flags *flag.FlagSet) ff.ConfigFileParser {
	return func(file io.Reader, set func(name, value string) error) error {
		text, err := io.ReadAll(file)
		if err != nil {
			return err
		}
		number := 0
		for line := range strings.Lines(string(text)) {
			number++
			if err := applyLine(strings.TrimSpace(line), flags, set); err != nil {
				return fmt.Errorf("%s:%d: %w", path, number, err)
			}
		}
		return nil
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

func applyLine(line string, flags *flag.FlagSet, set func(name, value string) error) error {
	if line == "" || line[0] == '#' {
		return nil
	}
	name, value := SplitConfigLine(line)
	defined := flags.Lookup(name)
	if defined == nil || name == "list" || name == "version" {
		return whyNoFlag(name)
	}
	value, err := unquote(value, flags, name == "reason" || name == "instead")
	if !utils.TakesValue(defined) && value == "" {
		value = "true"
	}
	if err == nil {
		err = set(name, value)
	}
	if err != nil {
		return fmt.Errorf("-%s: %w", name, err)
	}
	return nil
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
