package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// ProjectFlag names the policy file of whichever project a hook is called in.
	ProjectFlag = "project-config"
	// ProjectFolder is where a project keeps its policy files.
	ProjectFolder = ".hookrail"
)

// The limits of a policy file, which anybody may have written.
const (
	maxProjectFile  = 64 << 10
	maxProjectLines = 1000
	maxProjectFiles = 16
	maxProjectValue = 2000
	maxProjectForms = 5000
)

// usersOwnFlags are about the machine and the client, so no project may set them.
const usersOwnFlags = "client log notify " + ProjectFlag

// ProjectPath returns where a project keeps its policy file for a hook.
func ProjectPath(hook string) string { return ProjectFolder + "/" + hook + ".conf" }

func (in *Instance) setProjectConfig(path string) error {
	switch {
	case path == "off":
		in.ProjectConfig = ""
	case !filepath.IsLocal(path) || path[0] == '~':
		return errors.New("give a path inside the project, such as " + ProjectPath(in.Name))
	default:
		in.ProjectConfig = filepath.Clean(path)
	}
	return nil
}

// ProjectFile is a project's policy file for one hook.
type ProjectFile struct {
	Root string // the project's folder
	Name string // the file's path in it

	Sources  []Source // the file, and then those that it names
	Problems []Problem
	Ignored  bool // the user has switched it off
	Trusted  bool // the user has accepted this very content
	Waiting  int  // the number of its lines that do not apply until then

	settings []setting
	forms    int // how many patterns the braces in settings stand for
}

// Source is the content of one file of a project's policy.
type Source struct{ Name, Text string }

// Problem is a part of a policy that was left out.
type Problem struct {
	File string
	Line int // 0 if it is not one line's fault
	Err  error
}

func (p Problem) Error() string {
	if p.Line == 0 {
		return p.File + ": " + p.Err.Error()
	}
	return fmt.Sprintf("%s:%d: %v", p.File, p.Line, p.Err)
}

// FindProject returns the folder of the event's project that holds name: the one that the client was started in,
// or else the top of its repository, or for a linked worktree the main checkout.
func FindProject(event *Event, name string) (root string, found bool) {
	start := event.ProjectDir()
	if !filepath.IsAbs(start) {
		return "", false
	}
	holds := func(dir string) bool { return utils.Exists(filepath.Join(dir, name)) }
	if holds(start) {
		return start, true
	}
	// Most calls come from the top of an ordinary repository, and end here.
	if info, err := os.Lstat(filepath.Join(start, ".git")); err == nil && info.IsDir() {
		return "", false
	}
	top := utils.RepoRoot(start)
	switch {
	case top == "" || utils.Within(event.Env.Home(), top):
		return "", false
	case top != start && holds(top):
		return top, true
	}
	main := git.At(top).MainCheckout()
	return main, main != "" && holds(main)
}

// ReadProjectFile reads the policy file at name in root, with the files that it names. With text, it takes that for the file's content.
// It does not look at what the user has trusted.
func (in *Instance) ReadProjectFile(root, name string, text *string) *ProjectFile {
	f := &ProjectFile{Root: root, Name: name}
	f.read(in, text)
	return f
}

func (f *ProjectFile) read(in *Instance, text *string) {
	if text != nil {
		f.Sources = []Source{{f.Name, *text}}
	} else if _, err := f.addSource(f.Name, maxProjectFile); err != nil {
		f.Problems = append(f.Problems, Problem{f.Name, 0, err})
		return
	}
	f.parse(in, f.Sources[0])
}

func (f *ProjectFile) parse(in *Instance, source Source) {
	for s := range parseConfig(source.Text, in.flags) {
		if len(f.settings) >= maxProjectLines {
			f.Problems = append(f.Problems, Problem{source.Name, s.line, fmt.Errorf("this and all later lines are past the limit of %d flags", maxProjectLines)})
			return
		}
		s.file = source.Name
		var included *Source
		if s.err == nil {
			included, s.err = f.vet(in, &s)
		}
		if f.settings = append(f.settings, s); included != nil {
			f.parse(in, *included)
		}
	}
}

// vet checks what the hook's own flags would not, and reads a file that the line names. It returns a -config file that is new.
func (f *ProjectFile) vet(in *Instance, s *setting) (included *Source, err error) {
	_, namesFile := in.flags.Lookup(s.name).Value.(*files)
	switch {
	case utils.HasField(usersOwnFlags, s.name) || utils.HasField(in.Global, s.name):
		return nil, fmt.Errorf("-%s is for the user's own settings, and no project can set it", s.name)
	case s.name == minVersionFlag:
		return nil, checkVersion(s.value)
	case s.name != configFlag && !namesFile:
		return nil, f.afford(s)
	}
	name := filepath.Clean(s.value)
	if !namesFile && !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(s.file), name)
	}
	limit := int64(maxProjectFile)
	if namesFile {
		s.value, limit = filepath.Join(f.Root, name), maxConfigSize
	}
	isNew, err := f.addSource(name, limit)
	switch {
	case err != nil:
		return nil, fmt.Errorf("-%s: %w", s.name, err)
	case isNew && !namesFile:
		return &f.Sources[len(f.Sources)-1], nil
	}
	return nil, nil
}

// addSource reads a file of the project. It follows no link, through which a clone could have any file of the user's shown or obeyed.
func (f *ProjectFile) addSource(name string, limit int64) (isNew bool, err error) {
	switch {
	case slices.ContainsFunc(f.Sources, func(s Source) bool { return s.Name == name }):
		return false, nil
	case !filepath.IsLocal(name) || strings.HasPrefix(name, "~"):
		return false, errors.New("the file must be named by a relative path, and lie in the project")
	case len(f.Sources) == maxProjectFiles:
		return false, fmt.Errorf("a policy has at most %d files", maxProjectFiles)
	}
	for folder := filepath.Dir(name); folder != "."; folder = filepath.Dir(folder) {
		if _, err := os.Readlink(filepath.Join(f.Root, folder)); err == nil {
			return false, errors.New(folder + " is a symbolic link")
		}
	}
	data, err := sys.ReadPlain(filepath.Join(f.Root, name), limit)
	if errors.Is(err, sys.ErrTooLarge) {
		return false, fmt.Errorf("%w; the limit is %d KB", err, limit>>10)
	}
	if err != nil {
		return false, err
	}
	text, err := utils.DecodeText(data)
	if err == nil {
		f.Sources = append(f.Sources, Source{name, text})
	}
	return err == nil, err
}

// afford refuses a line that would make every call slow.
func (f *ProjectFile) afford(s *setting) error {
	if len(s.value) > maxProjectValue {
		return fmt.Errorf("-%s: the value is longer than %d bytes", s.name, maxProjectValue)
	}
	forms := 1
	for _, list := range strings.Split(s.value, "{")[1:] {
		forms = min(forms*(strings.Count(list, ",")+1), maxProjectForms+1)
	}
	if f.forms+forms > maxProjectForms {
		return fmt.Errorf("-%s: with this line, the file's braces would stand for more than %d patterns", s.name, maxProjectForms)
	}
	f.forms += forms
	return nil
}

// Matches reports whether the user has trusted the very content of all Sources.
func (f *ProjectFile) Matches(trusted trust.Policy) bool {
	differs := func(s Source) bool {
		return trusted.Digests[s.Name] == "" || trusted.Digests[s.Name] != trust.Digest(s.Text)
	}
	return len(f.Sources) > 0 && !slices.ContainsFunc(f.Sources, differs)
}

// dropBroken moves the lines that have an error to Problems. What belongs to such a line goes with it.
func (f *ProjectFile) dropBroken(h Hook) {
	var kept []setting
	for _, g := range grouped(f.settings) {
		if g[0].err == nil && g.isOnTrial() && !h.mayBeTried(g[0]) {
			g[0].err = errStrayTrial
		}
		for _, s := range g {
			switch {
			case s.err != nil:
				f.Problems = append(f.Problems, Problem{s.file, s.line, s.err})
			case g[0].err == nil:
				kept = append(kept, s)
			}
		}
	}
	f.settings = kept
}

// holds returns the test of whether a path lies in the project, or in another of its worktrees.
func (f *ProjectFile) holds() func(path string) bool {
	realRoot := sync.OnceValue(func() string { return utils.Resolve(f.Root) })
	worktrees := sync.OnceValue(func() []string { return git.At(realRoot()).Worktrees() })
	return func(path string) bool {
		if path == f.Root || !filepath.IsAbs(path) {
			return path == f.Root
		}
		path = utils.Resolve(path)
		holds := func(root string) bool { return utils.Within(path, root) }
		return holds(realRoot()) || slices.ContainsFunc(worktrees(), holds)
	}
}

// Moved returns the policy file as it would be in a copy of its project at root.
func (in *Instance) Moved(f *ProjectFile, root string) *ProjectFile {
	moved := &ProjectFile{Root: f.Root, Name: f.Name, Ignored: f.Ignored, Trusted: f.Trusted}
	if !f.Ignored {
		moved.read(in, nil)
	}
	moved.Root = root
	return moved
}
