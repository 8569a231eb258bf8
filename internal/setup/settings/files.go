// Package settings reads which hooks the clients have registered. It writes nothing, runs nothing and
// links no hook, so a hook may use it. [Installed] is the entry; catalog.Load turns its answer into policies.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Scope says whom a settings file applies to.
type Scope string

// The scopes. hookctl writes the first three.
const (
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
	Managed Scope = "managed"
	Plugin  Scope = "plugin"
)

func (s *Scope) String() string { return string(*s) }

// Set implements [flag.Value] for the scopes that hookctl writes.
func (s *Scope) Set(name string) error {
	if scope := Scope(name); scope.Writable() {
		*s = scope
		return nil
	}
	return errors.New("use user, project or local")
}

// Writable reports whether hookctl edits the files of this scope.
func (s *Scope) Writable() bool { return *s == User || *s == Project || *s == Local }

// File is one file of a client's settings. It need not exist.
type File struct {
	Client hook.Client `json:"client"`
	Scope  Scope       `json:"scope"`
	Path   string      `json:"path"`
}

// Place is where a client runs.
type Place struct {
	Env     utils.Env
	Project string // the folder that the client is started in
}

// Clients lists the supported clients.
func Clients() []hook.Client { return []hook.Client{hook.Claude, hook.Codex, hook.Gemini} }

// PlaceAt finds the project around dir: the nearest folder with a client's settings folder,
// up to the repository's root, and outside a repository dir itself. A home that is kept in git is no
// project. The place's Env names the project as a hook's does, so relative flags load the same files.
func PlaceAt(dir string, env utils.Env) Place {
	root := utils.RepoRoot(dir)
	for root != "" && root != env.Home() && dir != root {
		if slices.ContainsFunc(Clients(), func(c hook.Client) bool { return exists(filepath.Join(dir, "."+string(c))) }) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return InProject(dir, env)
}

// InProject returns the place of a client that was started in dir.
func InProject(dir string, env utils.Env) Place {
	return Place{append(slices.Clip(env), "CLAUDE_PROJECT_DIR="+dir), dir}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Locate returns a client's settings file for a scope that hookctl writes.
func (p Place) Locate(client hook.Client, scope Scope) (File, error) {
	file := File{Client: client, Scope: scope}
	name, userDir := "settings.json", p.userDir(client)
	switch {
	case scope == Local && client != hook.Claude:
		return file, fmt.Errorf("%s has no local scope; use user or project", client)
	case scope == Local:
		name = "settings.local.json"
	case client == hook.Codex:
		name = "hooks.json"
	}
	projectDir := filepath.Join(p.Project, "."+string(client))
	switch {
	case scope == User && userDir == "":
		return file, errors.New("HOME is not set to an absolute path")
	case scope == User:
		file.Path = utils.Abs(p.Project, filepath.Join(userDir, name))
	case p.Project == "":
		return file, errors.New("the working directory is gone")
	case scope == Project && userDir != "" && isSameFolder(projectDir, userDir):
		return file, fmt.Errorf("%s holds the user's own settings; run this inside a project", projectDir)
	default:
		file.Path = filepath.Join(projectDir, name)
	}
	return file, nil
}

func (p Place) userDir(client hook.Client) string {
	home := p.Env.Home()
	switch {
	case client == hook.Claude:
		return p.Env.ClaudeDir()
	case client == hook.Codex && p.Env.Get("CODEX_HOME") != "":
		return p.Env.Get("CODEX_HOME")
	case client == hook.Gemini:
		home = cmp.Or(p.Env.Get("GEMINI_CLI_HOME"), home)
	}
	if home == "" {
		return ""
	}
	return filepath.Join(home, "."+string(client))
}

// isSameFolder compares folders that need not exist. It runs on every edit, so it resolves no path part by part.
func isSameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	return a == b || filepath.Base(a) == filepath.Base(b) && isSameFolder(filepath.Dir(a), filepath.Dir(b))
}

// Files lists a client's settings files, the weakest first. Plugins are not among them.
func (p Place) Files(client hook.Client) []File {
	var files []File
	for _, scope := range [...]Scope{User, Project, Local} {
		if file, err := p.Locate(client, scope); err == nil {
			files = append(files, file)
		}
	}
	if client == hook.Claude {
		dir := "/etc/claude-code"
		if runtime.GOOS == "darwin" {
			dir = "/Library/Application Support/ClaudeCode"
		}
		files = append(files, File{client, Managed, filepath.Join(dir, "managed-settings.json")})
	}
	return files
}

// pluginFiles lists the hook files of the Claude Code plugins that documents enable.
func (p Place) pluginFiles(documents []*Document) []File {
	var roots []string
	registry, _ := Read(File{hook.Claude, Plugin, filepath.Join(p.Env.ClaudeDir(), "plugins", "installed_plugins.json")})
	for id, copies := range registry.JSON.Field("plugins").Members() {
		var enabled hook.JSON
		for _, document := range documents {
			enabled = cmp.Or(document.JSON.Field("enabledPlugins").Field(id), enabled)
		}
		var root string
		for _, installed := range copies.Members() {
			if project := installed.Field("projectPath").Text(); project == p.Project || project == "" && root == "" {
				root = installed.Field("installPath").Text()
			}
		}
		if enabled == "true" && root != "" {
			roots = append(roots, root)
		}
	}
	// A plugin loaded with --plugin-dir is known only to its own hooks.
	if own := p.Env.Get("CLAUDE_PLUGIN_ROOT"); own != "" && !slices.Contains(roots, own) {
		roots = append(roots, own)
	}
	var files []File
	for _, root := range roots {
		files = append(files, File{hook.Claude, Plugin, filepath.Join(root, "hooks", "hooks.json")})
	}
	return files
}
