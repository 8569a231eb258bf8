package client

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// MaxSettingsSize is the size of the largest settings file that is read.
const MaxSettingsSize = 16 << 20

// Settings declares where a client's hooks are registered, and in what form.
type Settings struct {
	// Folder is the client's own folder, relative to the home. FolderVariable names a variable that
	// moves that folder, and HomeVariable one that moves the home around it.
	Folder, FolderVariable, HomeVariable string
	// ParentVariable names a variable that moves the folder's parent.
	ParentVariable string

	User           string // relative to the client's own folder
	Project, Local string // relative to the project; "" if the client has no such file
	Managed        Managed

	Comments bool // the files may hold comments and trailing commas
	Layout   Layout

	Imports Imports
	Shim    Shim

	// Plugins finds the client's plugins that bring hooks, and is nil if it has none.
	Plugins *Plugins

	// AddedDirs returns the array of further working folders in a settings file.
	AddedDirs func(root jsontext.JSON) jsontext.JSON

	// Trusts reports whether the user has accepted one of folders in the client's own trust dialog.
	Trusts func(env utils.Env, folders []string) bool
}

// Imports says whose entries a client runs beside its own.
type Imports struct {
	From          Name // "" if there is none
	User, Project bool // which of that client's files it loads

	// IsOff reports whether the user has switched the import off. It may be nil.
	IsOff func(setup Setup) bool
}

// Managed locates an administrator's settings.
type Managed struct {
	Linux, MacOS string // the folder
	File         string // "" if hookrail reads none
	DropIns      string // a folder of further .json files
	Fetched      string // the client's copy, in the user's folder, of the settings that a server manages
	Profile      string // the name of the property list that a macOS profile installs
}

// Dir returns the folder on this system, or "".
func (m Managed) Dir() string {
	if runtime.GOOS == "darwin" {
		return m.MacOS
	}
	return m.Linux
}

// Plugins declares a client's plugins.
type Plugins struct {
	RootVariable string // holds the plugin's folder while one of its hooks runs
	Folder       string // where they are installed, relative to the client's own folder
	Hooks        string // the settings file, relative to a plugin's folder

	// Enabled returns the folders of the plugins that settings, the weakest first, switch on.
	Enabled func(dir, project string, settings []jsontext.JSON) []string

	// Disables reports whether a settings file switches the named plugin off.
	Disables func(root jsontext.JSON, name string) bool
}

// Layout is the form of the hook entries in a settings file.
type Layout struct {
	// Key holds the object of events, and is "" where they are the file's top level.
	Key string
	// Flat says that an event lists entries, each with its own matcher, and not groups of them.
	Flat bool
	// Required holds the members that a file needs beside the events, as a JSON object.
	Required jsontext.JSON

	TimeoutKey                  string
	TimeoutUnit, DefaultTimeout time.Duration

	// FailClosed is the member that makes the client stop a call when a hook fails. It is zero if there is none.
	FailClosed Member

	// ExitsTwo says that a guard's command must turn any failure into status 2, the only one that stops a call.
	ExitsTwo bool
	// EmptyAnswer is what a command must print when it has nothing to say.
	EmptyAnswer string

	NoMatchers    bool // entries are written without one, so that they also see a tool whose name is new
	TakesArgs     bool // an entry's "args" start the command without a shell
	RegexMatchers bool // every matcher is an unanchored regular expression, and never a list of names

	// ProjectWord is the shell text for the project's folder in an entry's command.
	ProjectWord string
}

// Member is one key of a JSON object with its value.
type Member struct {
	Key   string
	Value jsontext.JSON
}

// Dir returns the client's own folder, or "" without a home.
func (s *Settings) Dir(env utils.Env) string {
	if dir := variable(env, s.FolderVariable); dir != "" {
		return dir
	}
	if parent := variable(env, s.ParentVariable); parent != "" {
		return filepath.Join(parent, filepath.Base(s.Folder))
	}
	if home := cmp.Or(variable(env, s.HomeVariable), env.Home()); home != "" {
		return filepath.Join(home, s.Folder)
	}
	return ""
}

func variable(env utils.Env, name string) string {
	if name == "" {
		return ""
	}
	return env.Get(name)
}

// paths lists the settings files that apply in a project, the weakest first.
func (s *Settings) paths(env utils.Env, project string) (paths []string) {
	for _, file := range [...][2]string{{s.Dir(env), s.User}, {project, s.Project}, {project, s.Local}, {s.Managed.Dir(), s.Managed.File}} {
		if dir, name := file[0], file[1]; dir != "" && name != "" {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// read returns a settings file, or "" for one that is missing or broken, which the client skips too.
func (s *Settings) read(path string) jsontext.JSON {
	data, _ := utils.ReadFile(path, MaxSettingsSize)
	root, _ := jsontext.Parse(s.Bare(string(data)))
	return root
}

// Bare returns the text of a settings file with blanks in place of what the client skips: a byte order mark, and comments.
func (s *Settings) Bare(text string) string {
	if rest, found := strings.CutPrefix(text, "\ufeff"); found {
		text = "   " + rest
	}
	if s.Comments {
		return jsontext.WithoutComments(text)
	}
	return text
}

// Events returns the object of events in a settings file.
func (l *Layout) Events(root jsontext.JSON) jsontext.JSON {
	if l.Key == "" {
		return root
	}
	return root.Field(l.Key)
}

// Entry is one registration of a hook for one event.
type Entry struct {
	Matcher    string
	Command    string
	Timeout    time.Duration
	FailClosed bool
}

// Encode returns the element that registers an entry in an event's array.
func (l *Layout) Encode(e Entry) jsontext.JSON {
	var element, entry object
	if e.Matcher != "" {
		element.add("matcher", Readable(e.Matcher))
	}
	if l.Flat {
		entry = element
	}
	if e.FailClosed && l.ExitsTwo {
		e.Command += " || exit 2"
	}
	entry.text("type", "command")
	entry.add("command", Readable(e.Command))
	entry.add(l.TimeoutKey, l.Timeout(e.Timeout))
	if e.FailClosed && l.FailClosed.Key != "" {
		entry.add(l.FailClosed.Key, l.FailClosed.Value)
	}
	if l.Flat {
		return entry.json()
	}
	element.add("hooks", "["+entry.json()+"]")
	return element.json()
}

// Timeout returns a time as the value of TimeoutKey.
func (l *Layout) Timeout(timeout time.Duration) jsontext.JSON {
	return jsontext.JSON(strconv.FormatInt(int64(timeout/l.TimeoutUnit), 10))
}

// Readable quotes text for a file that people read: unlike [jsontext.Quote] it leaves <, > and & as they are.
func Readable(text string) jsontext.JSON { return jsontext.JSON(hujson.String(text)) }
