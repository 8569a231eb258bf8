package client

import (
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// ProjectDir returns the folder that the client was started in. With no record of that,
// it is the repository around Cwd, or else Cwd.
func (e *Event) ProjectDir() string {
	if filepath.IsAbs(e.startDir) {
		return filepath.Clean(e.startDir)
	}
	if dir := Of(e.Client).projectIn(e.Env); dir != "" {
		return dir
	}
	// Several clients set another's variable, for the hooks that were written for that one.
	for _, adapter := range all {
		if dir := adapter.projectIn(e.Env); dir != "" {
			return dir
		}
	}
	if root := utils.RepoRoot(e.Cwd); root != "" && !holdsHome(root, e.Env) {
		return root
	}
	return e.Cwd
}

func (a *Adapter) projectIn(env utils.Env) string {
	if dir := env.Get(a.ProjectVariable); a.ProjectVariable != "" && filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return ""
}

// InProject returns env as a hook has it when the client was started in dir.
func InProject(env utils.Env, dir string) utils.Env {
	env = slices.Clip(env)
	for _, adapter := range all {
		if adapter.ProjectVariable != "" {
			env = append(env, adapter.ProjectVariable+"="+dir)
		}
	}
	return env
}

// IsProjectVariable reports whether some client keeps the project's folder in the named variable.
func IsProjectVariable(name string) bool {
	return name != "" && slices.ContainsFunc(all, func(a *Adapter) bool { return a.ProjectVariable == name })
}

// holdsHome tells the folders that are no project, even if they are kept in git or added to a session.
func holdsHome(dir string, env utils.Env) bool { return dir == "/" || utils.Within(env.Home(), dir) }

// AddedDirs returns the further folders that the user gave the client to work in: with --add-dir, later in the
// conversation, or in its settings. It reads the transcript, so ask only about a path that is outside the project.
func (e *Event) AddedDirs() (dirs []string) {
	adapter, project := Of(e.Client), e.ProjectDir()
	named := slices.Clone(e.roots)
	if find := adapter.Transcript.AddedDirs; find != nil && e.TranscriptPath != "" {
		named = append(named, find(e.TranscriptPath)...)
	}
	if find := adapter.Settings.AddedDirs; find != nil {
		for _, path := range adapter.Settings.paths(e.Env, project) {
			named = append(named, jsontext.Elements(find(adapter.Settings.read(path)))...)
		}
	}
	for _, name := range named {
		dir := utils.Abs(project, utils.ExpandHome(name.Text(), e.Env.Home()))
		if dir != project && !holdsHome(dir, e.Env) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
