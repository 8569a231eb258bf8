package client

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Protected declares the files of a client that matter to the guards. Each is a list, separated
// by spaces, of paths relative to the client's own folder.
type Protected struct {
	// Config decides, beside the settings files, which hooks run. A project's copy of the folder has them too.
	Config string
	// State decides the same, and exists only for the user.
	State string
	// InProject decides the same. These paths are relative to the project.
	InProject string
	// StateElsewhere finds such a file that lies outside the folder.
	StateElsewhere func(env utils.Env) string
	// Startup holds shell code that the client runs before the agent's commands.
	Startup string
	// Credentials hold the user's login.
	Credentials string
	// Scripts is where people keep the programs of their hooks, also in a project's copy of the folder.
	Scripts string
	// IsNotes reports whether a path in the folder is where the client has the agent keep its plans and memory.
	IsNotes func(path string) bool
}

// Switches declares the ways to start a client without its hooks. Lists are separated by spaces.
type Switches struct {
	Programs  string // the names of the client's program
	Flags     string
	Variables string // each drops the hooks when it is set to something true
	Settings  string // texts that switch hooks off wherever they stand in a setting, as in an argument

	// Also recognises the ways that a list cannot. words are the arguments in lower case, without prose.
	Also func(words []string) bool
}

// ByProgram returns the client that a program starts, or nil.
func ByProgram(name string) *Adapter {
	for _, adapter := range all {
		if utils.HasField(adapter.Switches.Programs, name) {
			return adapter
		}
	}
	return nil
}

// ControlFiles returns the absolute paths of the files and folders that decide which of the client's hooks run in a project.
func (a *Adapter) ControlFiles(env utils.Env, project string) []string {
	paths := a.Settings.paths(env, project)
	if shim := a.Settings.Shim.File; shim != "" {
		for _, path := range slices.Clone(paths) {
			paths = append(paths, filepath.Join(filepath.Dir(path), shim))
		}
	}
	add := func(dir, names string) {
		for name := range strings.FieldsSeq(names) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	paths = slices.Concat(paths, a.Paths(env, a.Protected.Config), a.Paths(env, a.Protected.State))
	add(filepath.Join(project, a.Settings.Folder), a.Protected.Config)
	add(project, a.Protected.InProject)
	add(a.Settings.Managed.Dir(), a.Settings.Managed.DropIns)
	if a.Protected.StateElsewhere != nil {
		paths = append(paths, a.Protected.StateElsewhere(env))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}

// IsSettingsName reports whether a path, in lower case, ends like a client's settings file in any home or project.
func IsSettingsName(path string) bool {
	endsWith := func(dir, names string) bool {
		for name := range strings.FieldsSeq(names) {
			if rest, ok := strings.CutSuffix(path, name); ok && strings.HasSuffix(rest, dir+"/") {
				return true
			}
		}
		return false
	}
	for _, a := range all {
		inProject := endsWith("", a.Settings.Project) || endsWith("", a.Settings.Local)
		folder := "/" + a.Settings.Folder
		isProfile := strings.Contains(path, "/library/managed preferences/") && endsWith("", a.Settings.Managed.Profile)
		if inProject || isProfile || endsWith(folder, a.Settings.User) || endsWith(folder, a.Protected.Config) {
			return true
		}
	}
	return IsShimName(path)
}

// MentionsOffSetting reports whether text holds a setting that switches some client's hooks off.
func MentionsOffSetting(text string) bool {
	return slices.ContainsFunc(all, func(a *Adapter) bool { return containsAny(text, a.Switches.Settings) })
}

func containsAny(text, list string) bool {
	for part := range strings.FieldsSeq(list) {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// DropsHooks reports whether a command starts the client without its hooks, for good or for one run.
// exported returns the variables that the command sets, and own is the environment in which this hook runs.
func (a *Adapter) DropsHooks(args []string, own utils.Env, exported func(name string) (value string, ok bool)) bool {
	s := &a.Switches
	settings := strings.ToLower(s.Settings)
	var words []string
	for _, arg := range args {
		// A prompt may speak of anything, so an argument with spaces counts only if it is JSON.
		arg = strings.ToLower(arg)
		if !strings.Contains(arg, " ") || strings.Contains(arg, `":`) || strings.Contains(arg, `" :`) {
			words = append(words, arg)
		}
	}
	mentions := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return containsAny(word, list) })
	}
	// The clients' subcommands for these jobs are alike.
	switch {
	case utils.AnyInFields(words, "--help -h --version get"):
		return false
	case utils.AnyInFields(words, "plugin plugins extensions") && utils.AnyInFields(words, "disable uninstall remove rm"):
		return mentions("hookrail") || utils.AnyInFields(words, "--all -a")
	case utils.AnyInFields(words, "config") && utils.AnyInFields(words, "set remove rm"):
		return mentions("hooks")
	case utils.AnyInFields(words, "hooks") && utils.AnyInFields(words, "disable disable-all --disable"):
		return true
	}
	byArgument := mentions(settings) || utils.AnyInFields(words, s.Flags) || s.Also != nil && s.Also(words)
	return byArgument || a.droppedBy(own, exported)
}

func (a *Adapter) droppedBy(own utils.Env, exported func(name string) (value string, ok bool)) bool {
	for name := range strings.FieldsSeq(a.Switches.Variables) {
		if value, _ := exported(name); value != "" && !utils.HasField("0 false no off", strings.ToLower(value)) {
			return true
		}
	}
	// In another folder, the client finds other settings.
	moved := slices.Clip(own)
	for name := range strings.FieldsSeq("HOME " + a.Settings.HomeVariable + " " + a.Settings.FolderVariable + " " + a.Settings.ParentVariable) {
		if value, ok := exported(name); ok {
			moved = append(moved, name+"="+value)
		}
	}
	return filepath.Clean(a.Settings.Dir(moved)) != filepath.Clean(a.Settings.Dir(own))
}

// Paths returns the absolute paths that a list of [Protected] names for the user.
func (a *Adapter) Paths(env utils.Env, list string) (paths []string) {
	dir := a.Settings.Dir(env)
	for name := range strings.FieldsSeq(list) {
		if filepath.IsAbs(dir) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// PluginRoot returns the folder of the plugin whose hook runs with this environment, or "".
func (a *Adapter) PluginRoot(env utils.Env) string {
	if a.Settings.Plugins == nil {
		return ""
	}
	return env.Get(a.Settings.Plugins.RootVariable)
}

// IsFolderName reports whether name is that of a client's own folder.
func IsFolderName(name string) bool {
	return slices.ContainsFunc(all, func(a *Adapter) bool { return a.Settings.Folder == name })
}

// IsInPlugins reports whether a path lies among some client's installed plugins, in any home.
func IsInPlugins(path string) bool {
	return slices.ContainsFunc(all, func(a *Adapter) bool {
		return a.Settings.Plugins != nil && strings.Contains(path, "/"+a.Settings.Folder+"/"+a.Settings.Plugins.Folder+"/")
	})
}
