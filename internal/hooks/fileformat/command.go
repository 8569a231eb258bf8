package fileformat

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/hookrail/hookrail/pkg/utils"
)

const placeholder = "{FILEPATH}"

// command is the value of a -cmd flag.
type command struct {
	text  string
	words []string
}

func parseCommand(text string) (command, error) {
	words, err := shlex.Split(text)
	switch {
	case err != nil:
		return command{}, errors.New("a quote is not closed, or a backslash ends the command")
	case len(words) == 0 || words[0] == "":
		return command{}, errors.New("the command is empty")
	case strings.Contains(words[0], placeholder):
		return command{}, errors.New("the command would run the file; name a formatter first")
	}
	for _, word := range words {
		if utils.HasField("&& || | ; & > >> < 2> 2>&1 >/dev/null 2>/dev/null", word) {
			return command{}, fmt.Errorf("no shell reads %q; give each program a -cmd of its own", word)
		}
	}
	if !strings.Contains(strings.Join(words, " "), placeholder) {
		if at := slices.IndexFunc(words, isOtherPlaceholder); at >= 0 {
			return command{}, fmt.Errorf("%s is not replaced; the file is %s", words[at], placeholder)
		}
		words = append(words, placeholder)
	}
	return command{text, words}, nil
}

// isOtherPlaceholder recognises how other tools name the file, such as {} or $FILE.
func isOtherPlaceholder(word string) bool {
	name := strings.Trim(word, "${}")
	return name != word && (word == "{}" ||
		utils.HasField("file files filename filepath file_path path claude_file_path claude_file_paths", strings.ToLower(name)))
}

// mayRunPresetFormatter reports whether the command names one of the preset's formatters, or a package
// manager whose script may run one. Those are known to damage templates and lockfiles.
func (c command) mayRunPresetFormatter() bool {
	for word := range strings.FieldsSeq(strings.Join(c.words, " ")) {
		program, _, _ := strings.Cut(filepath.Base(word), "@")
		isProgram := func(f formatter) bool { return f.name == program }
		if utils.HasField("npm pnpm yarn bun prettierd", program) || slices.ContainsFunc(formatters[:], isProgram) {
			return true
		}
	}
	return false
}

// expand returns the argv for a file. Its path is absolute, so it never looks like an option.
func (c command) expand(path, home string) ([]string, error) {
	argv := make([]string, len(c.words))
	for i, word := range c.words {
		// A word with spaces is code for some interpreter, as in sh -c, whose quoting we cannot know.
		if strings.Contains(word, placeholder) && strings.ContainsAny(word, " \t\n") && utils.ShellQuote(path) != path {
			return nil, fmt.Errorf(`not formatted: its name could be read as code inside %q. The user can pass it apart: sh -c '... "$1"' sh %s`, word, placeholder)
		}
		argv[i] = strings.ReplaceAll(utils.ExpandHome(word, home), placeholder, path)
	}
	return argv, nil
}
