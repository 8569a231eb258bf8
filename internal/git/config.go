package git

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

const maxConfigSize = 1 << 20

// Setting is one variable of a config file.
type Setting struct {
	// Key is spelled as git config --list prints it: section and name in lower case, a subsection as it stands.
	Key string
	// Value is "true" for a name that stands alone.
	Value string
}

// Section returns the first part of the key.
func (s Setting) Section() string {
	section, _, _ := strings.Cut(s.Key, ".")
	return section
}

// Name returns the last part of the key.
func (s Setting) Name() string { return s.Key[strings.LastIndexByte(s.Key, '.')+1:] }

// IsTrue reads the value as one of git's booleans.
func (s Setting) IsTrue() bool {
	return s.Value != "" && !utils.HasField("false no off 0", strings.ToLower(s.Value))
}

// Config is a list of settings, in which a later one wins.
type Config []Setting

// Get returns the last setting of a key.
func (c Config) Get(key string) (Setting, bool) {
	for _, setting := range slices.Backward(c) {
		if setting.Key == key {
			return setting, true
		}
	}
	return Setting{}, false
}

// Includes reports whether the settings name further files, which only git can choose among.
func (c Config) Includes() bool {
	return slices.ContainsFunc(c, func(s Setting) bool { return s.Section() == "include" || s.Section() == "includeif" })
}

// Config reads the repository's own settings, those of this worktree last. It starts no git, and
// follows no includes: see [Config.Includes].
func (r Repository) Config() (Config, error) {
	var all Config
	for _, path := range [...]string{filepath.Join(r.CommonDir, "config"), filepath.Join(r.GitDir, "config.worktree")} {
		data, err := utils.ReadFile(path, maxConfigSize)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		config, err := ParseConfig(string(data))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, config...)
	}
	return all, nil
}

var errBadConfig = errors.New("not a valid git config file")

// ParseConfig reads the text of a config file exactly as git does. A setting that we read
// differently could name a command unseen, so a test compares the two on generated files.
func ParseConfig(text string) (Config, error) {
	if strings.Contains(text, "\x00") {
		return nil, errBadConfig
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	var config Config
	prefix, ok := "", true
	for ok {
		switch text = strings.TrimLeft(text, configSpace+"\n"); {
		case text == "":
			return config, nil
		case text[0] == '#' || text[0] == ';':
			_, text, _ = strings.Cut(text, "\n")
		case text[0] == '[':
			prefix, text, ok = cutHeader(text[1:])
		default:
			var setting Setting
			setting, text, ok = cutSetting(text)
			config = append(config, Setting{prefix + setting.Key, setting.Value})
		}
	}
	return nil, errBadConfig
}

const (
	configSpace = " \t\r"
	letters     = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	nameBytes   = letters + "0123456789-"
)

func cutName(text, allowed string) (name, rest string) {
	rest = strings.TrimLeft(text, allowed)
	return strings.ToLower(text[:len(text)-len(rest)]), rest
}

// cutHeader reads what follows the bracket of [section] or [section "subsection"].
func cutHeader(text string) (prefix, rest string, ok bool) {
	section, text := cutName(text, nameBytes+".")
	if rest, ok = strings.CutPrefix(text, "]"); ok {
		return section + ".", rest, section != ""
	}
	quoted, ok := strings.CutPrefix(strings.TrimLeft(text, configSpace), `"`)
	if !ok || text[0] == '"' {
		return "", "", false
	}
	var subsection strings.Builder
	for i := 0; i < len(quoted) && quoted[i] != '\n'; i++ {
		if quoted[i] == '"' {
			rest, ok = strings.CutPrefix(quoted[i+1:], "]")
			return section + "." + subsection.String() + ".", rest, ok
		}
		if quoted[i] == '\\' {
			if i++; i == len(quoted) || quoted[i] == '\n' {
				break
			}
		}
		subsection.WriteByte(quoted[i])
	}
	return "", "", false
}

func cutSetting(text string) (setting Setting, rest string, ok bool) {
	if strings.IndexByte(letters, text[0]) < 0 {
		return setting, "", false
	}
	setting.Key, text = cutName(text, nameBytes)
	switch text = strings.TrimLeft(text, " \t"); {
	case text == "" || text[0] == '\n':
		return Setting{setting.Key, "true"}, text, true
	case text[0] != '=':
		return setting, "", false
	}
	setting.Value, rest, ok = cutValue(text[1:])
	return setting, rest, ok
}

func cutValue(text string) (value, rest string, ok bool) {
	var out []byte
	quoted, spaces, i := false, 0, 0
	for ; i < len(text) && text[i] != '\n'; i++ {
		c := text[i]
		if !quoted && (c == '#' || c == ';') {
			_, rest, _ = strings.Cut(text[i:], "\n")
			return string(out), rest, true
		}
		if !quoted && strings.IndexByte(configSpace, c) >= 0 {
			spaces += min(len(out), 1) // those before the value do not count
			continue
		}
		out, spaces = append(out, strings.Repeat(" ", spaces)...), 0
		switch {
		case c == '"':
			quoted = !quoted
		case c != '\\':
			out = append(out, c)
		case i+1 == len(text):
		case text[i+1] == '\n':
			i++
		default:
			i++
			escape := strings.IndexByte(`tbn\"`, text[i])
			if escape < 0 {
				return "", "", false
			}
			out = append(out, "\t\b\n\\\""[escape])
		}
	}
	return string(out), text[i:], !quoted
}
