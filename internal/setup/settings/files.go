// Package settings reads which hooks the clients have registered. It writes nothing, runs nothing and
// links no hook, so a hook may use it. [Installed] is the entry; catalog.Load turns its answer into policies.
package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Scope says whom a settings file applies to.
type Scope string

// The scopes. hookctl edits the first three, and installs into the fourth for an administrator.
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
	if scope := Scope(name); scope.Writable() || scope == Managed {
		*s = scope
		return nil
	}
	return errors.New("use user, project, local or managed")
}

// Writable reports whether hookctl edits the files of this scope.
func (s *Scope) Writable() bool { return *s == User || *s == Project || *s == Local }

// File is one file of a client's settings. It need not exist.
type File struct {
	Client hook.Client `json:"client"`
	Scope  Scope       `json:"scope"`
	Path   string      `json:"path"`
}

// Adapter returns the declarations of the file's client.
func (f File) Adapter() *client.Adapter { return client.Of(f.Client) }

// Layout returns the form of the file's entries.
func (f File) Layout() *client.Layout { return &f.Adapter().Settings.Layout }

// Place is where a client runs.
type Place struct {
	Env     utils.Env
	Project string // the folder that the client is started in

	// Root is set only for an administrator's install. It is "/", or a folder that stands in for it.
	Root string
}

// PlaceAt finds the project around dir: the nearest folder with a client's settings folder,
// up to the repository's root, and outside a repository dir itself. A home that is kept in git is no
// project. The place's Env names the project as a hook's does, so relative flags load the same files.
func PlaceAt(dir string, env utils.Env) Place {
	root := utils.RepoRoot(dir)
	for root != "" && root != env.Home() && dir != root {
		if slices.ContainsFunc(client.All(), func(c *client.Adapter) bool {
			return sys.Resolves(filepath.Join(dir, filepath.Dir(c.Settings.Project)))
		}) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return InProject(dir, env)
}

// InProject returns the place of a client that was started in dir.
func InProject(dir string, env utils.Env) Place {
	return Place{Env: client.InProject(env, dir), Project: dir}
}

// Locate returns a client's settings file for a scope that hookctl writes.
func (p Place) Locate(clientName hook.Client, scope Scope) (File, error) {
	file, declared := File{Client: clientName, Scope: scope}, &client.Of(clientName).Settings
	userDir, name := declared.Dir(p.Env), declared.Project
	if scope == Local {
		name = declared.Local
	}
	inProject := filepath.Join(p.Project, name)
	switch {
	case scope == Managed && declared.Managed.File == "":
		return file, fmt.Errorf("hookctl knows of no managed settings for %s", clientName)
	case scope == Managed && p.Root == "":
		return file, errors.New("only install and uninstall take --scope managed; edit further flags into that file, and install keeps them")
	case scope == Managed:
		file.Path = filepath.Join(p.Root, declared.Managed.Dir(), declared.Managed.File)
	case scope == User && userDir == "":
		return file, errors.New("HOME is not set to an absolute path")
	case scope == User:
		file.Path = utils.Abs(p.Project, filepath.Join(userDir, declared.User))
	case name == "":
		return file, fmt.Errorf("%s has no %s scope; use user or project", clientName, scope)
	case p.Project == "":
		return file, errors.New("the working directory is gone")
	case scope == Project && userDir != "" && isSameFolder(filepath.Dir(inProject), filepath.Dir(filepath.Join(userDir, declared.User))):
		return file, fmt.Errorf("%s holds the user's own settings; run this inside a project", filepath.Dir(inProject))
	default:
		file.Path = inProject
	}
	return file, nil
}

// ProjectOf returns the project that a file of the project or local scope belongs to.
func ProjectOf(file File) string {
	name := file.Adapter().Settings.Project
	if file.Scope == Local {
		name = file.Adapter().Settings.Local
	}
	return filepath.Clean(strings.TrimSuffix(file.Path, name))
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
func (p Place) Files(clientName hook.Client) []File {
	var files []File
	for _, scope := range [...]Scope{User, Project, Local} {
		if file, err := p.Locate(clientName, scope); err == nil {
			files = append(files, file)
		}
	}
	if managed := client.Of(clientName).Settings.Managed; managed.File != "" {
		files = append(files, File{clientName, Managed, filepath.Join(p.Root, managed.Dir(), managed.File)})
	}
	return files
}

// pluginFiles lists the hook files of the plugins that documents enable.
func (p Place) pluginFiles(c *client.Adapter, documents []*Document) (files []File) {
	plugins, dir := c.Settings.Plugins, c.Settings.Dir(p.Env)
	if plugins == nil || dir == "" {
		return nil
	}
	var settings []hook.JSON
	for _, document := range documents {
		settings = append(settings, document.JSON)
	}
	roots := plugins.Enabled(dir, p.Project, settings)
	// A plugin that was loaded for one run is known only to its own hooks.
	if own := p.Env.Get(plugins.RootVariable); own != "" && !slices.Contains(roots, own) {
		roots = append(roots, own)
	}
	for _, root := range roots {
		files = append(files, File{c.Name, Plugin, filepath.Join(root, plugins.Hooks)})
	}
	return files
}
