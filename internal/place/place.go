// Package place says what kind of place a path is: part of the project, a temp folder, a cache or
// a generated folder. It also holds the one pattern that users write for paths, and the one walker.
//
// A [Map] answers for one call, and looks at the disk only when a question needs it:
//
//	places := place.New(event.Env, event)
//	if places.Zone(places.Real(path)) == place.Outside {
//		fmt.Println(places.Show(path), "is outside the project")
//	}
//
// Paths are absolute and clean. A real path has no symlinks in it, and is spelled as the disk spells it.
package place

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Session tells where the user has put the agent to work. A hook's event is one.
type Session interface {
	ProjectDir() string  // the folder in which the client started
	AddedDirs() []string // the folders that the user added, as with --add-dir
}

// Map knows the places around one call. It is not safe for concurrent use.
type Map struct {
	Disk
	env     utils.Env
	session Session

	start, root, home       lazy[string]
	worktrees, added, temps lazy[[]string]
	secrets                 lazy[*sensitive.Files]
}

// lazy is a value that is worked out on first use.
type lazy[T any] struct {
	value T
	known bool
}

func (l *lazy[T]) get(compute func() T) T {
	if !l.known {
		l.value, l.known = compute(), true
	}
	return l.value
}

// New returns the map for a session. It makes no system call.
func New(env utils.Env, session Session) *Map { return &Map{env: env, session: session} }

// At returns the map for a project that is known only by its folder.
func At(env utils.Env, dir string) *Map { return New(env, startedIn(dir)) }

type startedIn string

func (s startedIn) ProjectDir() string { return string(s) }
func (startedIn) AddedDirs() []string  { return nil }

// Start returns the folder in which the client started, as it was spelled, or "".
func (m *Map) Start() string {
	return m.start.get(func() string {
		if dir := m.session.ProjectDir(); filepath.IsAbs(dir) {
			return filepath.Clean(dir)
		}
		return ""
	})
}

// Home returns the real path of the home directory, or "".
func (m *Map) Home() string {
	return m.home.get(func() string { return m.Real(m.env.Home()) })
}

// Root returns the real path of the repository around [Map.Start], or else of that folder itself.
// A home directory under version control is not a project.
func (m *Map) Root() string {
	return m.root.get(func() string {
		start := m.Real(m.Start())
		if root := utils.RepoRoot(start); root != "" && !utils.Within(m.Home(), root) {
			return root
		}
		return start
	})
}

// Worktrees returns the real paths of the other worktrees of the project's repository.
func (m *Map) Worktrees() []string {
	return m.worktrees.get(func() []string {
		if m.Root() == "" {
			return nil
		}
		return m.otherFolders(git.At(m.Root()).Worktrees())
	})
}

// Added returns the real paths of the folders that the user added to the session.
func (m *Map) Added() []string {
	return m.added.get(func() []string { return m.otherFolders(m.session.AddedDirs()) })
}

// otherFolders resolves folders, and drops those that are too wide to be part of a project.
func (m *Map) otherFolders(dirs []string) (others []string) {
	for _, dir := range dirs {
		dir = m.Real(dir)
		isTooWide := dir == "/" || utils.Within(m.Home(), dir) || m.IsTempRoot(dir)
		if dir != "" && dir != m.Root() && !isTooWide {
			others = append(others, dir)
		}
	}
	return others
}

// Projects returns all the folders of the project: its root, its other worktrees and the added folders.
func (m *Map) Projects() []string {
	if m.Root() == "" {
		return m.Added()
	}
	return slices.Concat([]string{m.Root()}, m.Worktrees(), m.Added())
}

// ProjectOf returns the innermost of [Map.Projects] that holds a real path, or "".
func (m *Map) ProjectOf(path string) string { return innermost(path, m.Projects()) }

// InEachWorktree returns a folder as spelled and as it really is, followed by the same folder in
// each other worktree if it lies in the project. A rule about a folder applies to all of them.
func (m *Map) InEachWorktree(dir string) []string {
	if dir == "" {
		return nil
	}
	resolved := m.Real(dir)
	dirs := slices.Compact([]string{dir, resolved})
	if utils.Within(resolved, m.Root()) {
		for _, worktree := range m.Worktrees() {
			dirs = append(dirs, filepath.Join(worktree, resolved[len(m.Root()):]))
		}
	}
	return dirs
}

// Secrets returns the judge of which files hold secrets.
func (m *Map) Secrets() *sensitive.Files {
	return m.secrets.get(func() *sensitive.Files { return sensitive.New(m.env) })
}

// Show shortens a path for a message: from the start folder if it lies there, or else from the home.
func (m *Map) Show(path string) string {
	home := m.env.Home()
	if m.Start() != "" && m.Start() != home {
		for _, start := range m.Spellings(m.Start()) {
			if rest, ok := strings.CutPrefix(path, start+"/"); ok {
				return rest
			}
		}
	}
	for _, home := range [...]string{home, m.Home()} {
		if home != "/" && utils.Within(path, home) {
			return "~" + path[len(home):]
		}
	}
	return path
}

// innermost returns the longest of dirs that holds path, or "".
func innermost(path string, dirs []string) (found string) {
	for _, dir := range dirs {
		if len(dir) > len(found) && utils.Within(path, dir) {
			found = dir
		}
	}
	return found
}
