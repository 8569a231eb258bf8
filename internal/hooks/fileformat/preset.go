package fileformat

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// holdsOthersCode reports whether a folder of this name is not the project's to format. Two names that
// usually hold dependencies are left out, because projects also keep their own code under them.
func holdsOthersCode(name string) bool {
	kind := place.FolderNamed(name)
	if utils.HasField("deps fixtures", name) {
		return false
	}
	return kind.IsThirdParty() || kind == place.TestData || name == ".git" || name == "third_party"
}

// skipError says why the project's formatter was not run. The user is told once in each conversation.
type skipError struct {
	outcome outcome
	notice  string
}

func (e skipError) Error() string { return e.notice }

func (f *formatter) handles(path string) bool {
	for ending := range strings.FieldsSeq(f.extensions) {
		if strings.HasSuffix(path, ending) {
			return true
		}
	}
	return false
}

func hasFormatter(path string) bool {
	for i := range formatters {
		if formatters[i].handles(path) {
			return true
		}
	}
	return false
}

// presetFilter returns the formatter that the project uses for a file, or nil. The error is a [skipError].
func presetFilter(event *hook.Event, path string) (*filter, error) {
	started := utils.Resolve(event.ProjectDir())
	root := utils.RepoRoot(filepath.Dir(path))
	if root == "" && utils.Within(path, started) {
		root = started
	}
	if root == "" || slices.ContainsFunc(strings.Split(utils.Relative(path, root), "/"), holdsOthersCode) {
		return nil, nil
	}
	proj := newProject(path, root)
	f, dir := proj.choose()
	if f == nil || f.excludes != nil && f.excludes(proj) {
		return nil, nil
	}
	// The client may have been started, and trusted, in a folder below the root.
	trustDir := dir
	if utils.Within(path, started) && utils.Within(started, dir) {
		trustDir = started
	}
	argv, err := proj.launch(f, event.Env, trustDir)
	if err != nil {
		return nil, err
	}
	if f.moreArgs != nil {
		argv = append(argv, f.moreArgs(proj)...)
	}
	for arg := range strings.FieldsSeq(f.args) {
		argv = append(argv, strings.ReplaceAll(arg, placeholder, path))
	}
	if f.startsAtFile {
		dir = filepath.Dir(path)
	}
	return &filter{f, argv, dir}, nil
}

// launch returns the program to run and its first arguments. In a folder that is not trusted, they
// must run none of the project's code.
func (p *project) launch(f *formatter, env utils.Env, trustDir string) ([]string, error) {
	own, installed := p.findProgram(f, env)
	if own == "" && installed == "" {
		return nil, skipError{notInstalled, f.name + " is this project's formatter but is not installed, so its files are not formatted. " +
			"Install the project's dependencies, or put " + f.name + " on PATH."}
	}
	var safeArgs []string
	safe := installed != "" && !p.picksOwnTools()
	if safe && f.withoutCode != nil {
		safeArgs, safe = f.withoutCode(p)
	}
	trustMatters := own != "" || !safe || len(safeArgs) > 0
	trustRoot := p.root
	if p.isInMainCheckout(own) {
		trustDir, trustRoot = p.main, p.main // trust in a worktree does not cover the main checkout's programs
	}
	if trustMatters && trust.Trusted(env, trustDir, trustRoot) {
		return []string{cmp.Or(own, installed)}, nil
	}
	if !safe {
		return nil, skipError{notTrusted, f.name + " was not run, because it would run code from a folder that is not trusted. " + trust.Advice(trustRoot)}
	}
	return append([]string{installed}, safeArgs...), nil
}

// findProgram returns the project's own copy of a formatter, and one that is installed outside it.
func (p *project) findProgram(f *formatter, env utils.Env) (own, installed string) {
	own = p.ownCopy(f, p.root)
	// A fresh worktree has no dependencies installed, so it borrows those of the main checkout.
	if own == "" && p.main != "" {
		own = p.ownCopy(f, p.main)
	}
	installed, err := child.LookPath(f.name, "", env)
	if err != nil && f.fallback != "" {
		installed, _ = child.LookPath(f.fallback, "", env)
	}
	for _, checkout := range [...]string{p.root, p.main} {
		// A home folder that is a repository also holds the user's own programs.
		isProject := checkout != "" && checkout != utils.Resolve(env.Home())
		if installed != "" && isProject && utils.Within(utils.Resolve(installed), checkout) {
			return cmp.Or(own, installed), ""
		}
	}
	return own, installed
}

// ownCopy looks for a formatter in the folders above the file, as they are in one checkout of the project.
func (p *project) ownCopy(f *formatter, checkout string) string {
	for _, dir := range p.dirs {
		for bin := range strings.FieldsSeq(f.ownBins) {
			if path := filepath.Join(checkout, strings.TrimPrefix(dir, p.root), bin, f.name); child.IsExecutable(path) {
				return path
			}
		}
	}
	return ""
}
