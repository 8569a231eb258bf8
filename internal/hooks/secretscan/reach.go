package secretscan

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/action"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/secrets/gitdiff"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Some secrets have no shape, and are known only from the files that a call reached:
// the .env files in the folders that it entered, and the private keys that it read.

const (
	// maxKeyFile is the size of the largest file that is looked through for keys.
	maxKeyFile = 4 << 20
	// maxKeySearch is how many files and folders one call's look for keys visits.
	maxKeySearch = 2000
	// maxStarts bounds the folders from which a command is analysed.
	maxStarts = 6
)

// callChecker is [inspection.checker] for the text or output of a call. It analyses the call only
// if a text has a word that could be such a secret.
func (in *inspection) callChecker(ctx context.Context, tool *hook.Tool, sources ...checker.Source) (checker.Checker, error) {
	c, err := in.checker(ctx, sources...)
	r := &reach{event: in.event, tool: tool, exitDir: in.exitDir}
	return c.Knowing(func(text string) []secrets.Known { return r.known(ctx, text) }), err
}

// reach finds the secrets that one call has reached, each kind on first use.
type reach struct {
	event   *hook.Event
	tool    *hook.Tool
	exitDir string

	analyses           []*facts.Facts
	values, keyLines   []secrets.Known
	hasValues, hasKeys bool
	missedFiles        bool // the look for keys left out some that the call read
}

func (r *reach) known(ctx context.Context, text string) []secrets.Known {
	if !r.hasValues && action.RunsCommands(r.tool) && secrets.MayHoldRandom(text) {
		r.values, r.hasValues = r.envValues(ctx), true
	}
	if !r.hasKeys && r.event.Name != hook.PreToolUse && secrets.MayHoldKeyLine(text) {
		r.keyLines, r.hasKeys = r.readKeys(ctx), true
	}
	var inPatch []secrets.Known
	if r.hasKeys {
		inPatch = r.keysOfPatch(text)
	}
	if r.missedFiles {
		return slices.Concat(r.values, r.keyLines, inPatch, secrets.FullKeyLines(text))
	}
	return slices.Concat(r.values, r.keyLines, inPatch)
}

// keysOfPatch returns the keys in the files that a diff names. The call may name none of them, and
// the lines around a change may be the middle of a key.
func (r *reach) keysOfPatch(text string) (known []secrets.Known) {
	if !strings.Contains(text, "\n+++ ") {
		return nil
	}
	for _, path := range gitdiff.Paths(text, cmp.Or(utils.RepoRoot(r.event.Cwd), r.event.Cwd)) {
		known = append(known, r.keysOfFile(path)...)
	}
	return known
}

func (r *reach) keysOfFile(path string) []secrets.Known {
	data, err := utils.ReadFile(path, maxKeyFile) // what we may not read, the call has not read either
	r.missedFiles = r.missedFiles || errors.Is(err, utils.ErrTooLarge)
	return secrets.KeyLinesIn(strings.ReplaceAll(string(data), "\x00", "")) // UTF-16 has a NUL after each letter
}

// facts analyses the call. After a command has run, the client reports the folder in which it ended,
// not that in which it began. So one that changes folder is also analysed from the folders above, up to the project.
func (r *reach) facts(ctx context.Context) []*facts.Facts {
	if r.analyses != nil {
		return r.analyses
	}
	call := r.event
	if r.tool != &call.Tool { // one of a batch
		call = new(*r.event)
		call.Tool, call.Memo = *r.tool, nil
	}
	r.analyses = []*facts.Facts{action.Of(ctx, call)}
	changesFolder := slices.ContainsFunc(r.analyses[0].Calls, func(c *facts.Call) bool { return c.Name == "cd" || c.Name == "pushd" })
	if r.event.Name == hook.PreToolUse || r.tool.Kind != hook.ShellTool || !changesFolder {
		return r.analyses
	}
	project := r.event.ProjectDir()
	for dir := r.tool.Dir; dir != project && utils.Within(dir, project) && len(r.analyses) < maxStarts; {
		dir = filepath.Dir(dir)
		r.analyses = append(r.analyses, action.OfCommand(ctx, r.event, r.tool.Command, dir))
	}
	return r.analyses
}

// envValues reads the .env files that the call named, and those that its programs may have loaded: in the folders
// where they ran, beside the project's files that they were given, and above either in the project.
func (r *reach) envValues(ctx context.Context) (known []secrets.Known) {
	project, seen := r.event.ProjectDir(), map[string]bool{}
	for dir := r.event.Cwd; utils.Within(dir, project) && !seen[dir]; dir = filepath.Dir(dir) {
		seen[dir] = true // the checker has these
	}
	enter := func(dir string) {
		for dir = filepath.Clean(dir); filepath.IsAbs(dir) && !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir], known = true, append(known, secrets.InFolder(dir)...)
			if dir == project || !utils.Within(dir, project) {
				break
			}
		}
	}
	enter(r.exitDir)
	for _, found := range r.facts(ctx) {
		for _, call := range found.Calls {
			if call.Dir.Known() && !call.Remote {
				enter(call.Dir.Text)
			}
		}
		for _, path := range pathsGiven(found) {
			if utils.Within(path, project) {
				enter(path) // a file has no entries, so for one this starts at its folder
			} else if !seen[path] {
				seen[path], known = true, append(known, secrets.InEnvFile(path)...)
			}
		}
	}
	return known
}

// pathsGiven returns the files that a call opens, and what may be paths among the words of the programs
// that do more than read, such as the script in python api/app.py.
func pathsGiven(found *facts.Facts) (paths []string) {
	for _, access := range found.Accesses {
		if access.Role == program.List || access.Role == program.Delete {
			continue
		}
		targets, _ := access.Targets() // an unknown path has none
		for _, target := range targets {
			paths = append(paths, target.Path)
		}
	}
	for _, call := range found.Calls {
		if call.Effect == program.ReadOnly || call.Remote || !call.Dir.Known() {
			continue
		}
		for _, arg := range call.Args {
			if arg.Known() && !strings.HasPrefix(arg.Text, "-") {
				paths = append(paths, utils.Abs(call.Dir.Text, arg.Text))
			}
		}
	}
	// A long text with many slashes would otherwise cost a look for each.
	return slices.DeleteFunc(paths, func(path string) bool { return !utils.Exists(filepath.Dir(path)) })
}

func (r *reach) readKeys(ctx context.Context) (known []secrets.Known) {
	seen := map[string]bool{}
	visit := func(path string, entry fs.DirEntry) error {
		switch {
		case len(seen) >= maxKeySearch || ctx.Err() != nil:
			r.missedFiles = true
			return fs.SkipAll
		case entry.IsDir() && utils.HasField(".git node_modules", entry.Name()):
			return fs.SkipDir
		case !seen[path] && !entry.IsDir():
			known = append(known, r.keysOfFile(path)...)
		}
		seen[path] = true
		return nil
	}
	var accesses []*facts.Access
	for _, found := range r.facts(ctx) {
		accesses = slices.Concat(accesses, found.Accesses, found.Indirect)
	}
	// The files that are named come first, so that a search cannot use up the limit before them.
	for _, recursive := range [...]bool{false, true} {
		for _, access := range accesses {
			if access.Recursive != recursive || access.Role != program.Read && access.Role != program.Edit {
				continue
			}
			targets, _ := access.Targets() // an unknown path has none
			for _, target := range targets {
				if err := target.Walk(target.Real, visit); err != nil {
					r.missedFiles = true
				}
			}
		}
	}
	return known
}
