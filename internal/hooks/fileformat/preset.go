package fileformat

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// foreignFolders hold code that is not the project's to format.
const foreignFolders = ".git .terraform .venv node_modules site-packages testdata third_party vendor"

// untrustedError says that a formatter was skipped because it would run the project's own code.
type untrustedError struct{ formatter, root string }

func (e untrustedError) Error() string {
	return e.formatter + " was not run, because it would run code from a folder that is not trusted. " + trust.Advice(e.root)
}

func (f *formatter) handles(path string) bool {
	return utils.HasField(f.extensions, filepath.Ext(path))
}

func hasFormatter(path string) bool {
	for i := range formatters {
		if formatters[i].handles(path) {
			return true
		}
	}
	return false
}

// presetSteps returns the step of the formatter that the project uses for a file, if that is installed.
func presetSteps(event *hook.Event, path string) ([]step, error) {
	started := utils.Resolve(event.ProjectDir())
	root := utils.RepoRoot(filepath.Dir(path))
	if root == "" && utils.Within(path, started) {
		root = started
	}
	isForeign := func(name string) bool { return utils.HasField(foreignFolders, name) }
	if root == "" || slices.ContainsFunc(strings.Split(utils.Relative(path, root), "/"), isForeign) {
		return nil, nil
	}
	proj := newProject(path, root)
	f, dir := proj.choose()
	if f == nil {
		return nil, nil
	}

	own, installed := proj.findProgram(f, event.Env)
	if own == "" && installed == "" {
		return nil, nil
	}
	var safeArgs []string
	safe := installed != "" && !proj.picksOwnTools()
	if safe && f.withoutCode != nil {
		safeArgs, safe = f.withoutCode(proj)
	}
	// The client may have been started, and trusted, in a folder below the root.
	deepest := dir
	if utils.Within(path, started) && utils.Within(started, dir) {
		deepest = started
	}
	argv := []string{installed}
	switch needsTrust := own != "" || !safe || len(safeArgs) > 0; {
	case needsTrust && trust.Trusted(event.Env, deepest, root):
		argv[0] = cmp.Or(own, installed)
	case safe:
		argv = append(argv, safeArgs...)
	default:
		return nil, untrustedError{f.name, root}
	}
	argv = append(argv, strings.Fields(f.args)...)
	if f.moreArgs != nil {
		argv = append(argv, f.moreArgs(proj)...)
	}
	if f.filter {
		return []step{{argv: argv, dir: filepath.Dir(path), filter: true}}, nil
	}
	return []step{{argv: append(argv, path), dir: dir}}, nil
}

// findProgram returns the project's own copy of a formatter, and one that is installed outside it.
func (p *project) findProgram(f *formatter, env utils.Env) (own, installed string) {
	for _, dir := range p.dirs {
		for bin := range strings.FieldsSeq(f.ownBins) {
			if path := filepath.Join(dir, bin, f.name); own == "" && child.IsExecutable(path) {
				own = path
			}
		}
	}
	installed, err := child.LookPath(f.name, "", env)
	if err != nil && f.fallback != "" {
		installed, _ = child.LookPath(f.fallback, "", env)
	}
	// A home folder that is a repository also holds the user's own programs.
	if installed != "" && p.root != utils.Resolve(env.Home()) && utils.Within(utils.Resolve(installed), p.root) {
		return cmp.Or(own, installed), ""
	}
	return own, installed
}
