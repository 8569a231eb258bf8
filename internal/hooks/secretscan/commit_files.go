package secretscan

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/secrets/gitdiff"
	"github.com/hookrail/hookrail/pkg/utils"
)

// inputsOf returns the files whose text a call itself puts into the history: a message, or a mailbox of patches.
func inputsOf(call *facts.Call) (paths []word.Word) {
	switch call.Sub() {
	case "commit", "commit-tree", "merge", "tag", "notes":
		return filesIn(call, call.Values("-F"), call.Values("-m")...)
	case "am":
		return filesIn(call, call.Operands)
	case "fast-import":
		return filesIn(call, nil)
	}
	return nil
}

// filesIn returns the named files, and those whose text a call gets in some words or as its input.
func filesIn(call *facts.Call, named []word.Word, texts ...word.Word) (paths []word.Word) {
	for _, name := range named {
		for _, match := range call.World.Matches(name) {
			paths = append(paths, word.Under(call.Dir, match))
		}
	}
	for hole := range word.Join(append(texts, call.Stdin), "").Sources() {
		if hole.Origin == word.File {
			paths = append(paths, hole.Path)
		}
	}
	return paths
}

func readInputs(call *facts.Call, root string) []checker.Source {
	return readFiles(inputsOf(call), call.Sub() == "am", root)
}

// readFiles returns the files' texts. Of patches it returns only what they add, since one may well remove a secret.
func readFiles(paths []word.Word, arePatches bool, root string) (sources []checker.Source) {
	for _, path := range paths {
		text, _ := checker.ReadFile(path.Text) // what we cannot read, git cannot either
		switch {
		case !path.Known() || text == "":
		case arePatches:
			sources = append(sources, gitdiff.Added(text, root)...)
		default:
			sources = append(sources, checker.Source{Path: path.Text, Text: text})
		}
	}
	return sources
}

// storedEarlier returns what earlier calls bring in without git add: patches, and objects that are written directly.
func (p pendingCommit) storedEarlier() (sources []checker.Source) {
	for _, call := range p.calls.Before(p.call) {
		switch {
		case call.Sub() == "hash-object" && call.Has("-w"):
			sources = append(sources, readFiles(filesIn(call, call.Operands), false, p.repo.Dir)...)
		case call.Sub() == "apply" && !call.Has("-R"):
			for _, source := range readFiles(filesIn(call, call.Operands), true, p.repo.Dir) {
				file := git.File{Path: source.Path, Head: git.Committed, Index: git.Committed, Tree: git.Working}
				if call.Has("--index --cached -3 --3way") {
					file.Index = git.Working
				}
				if file.MayCommit(p.stepsAfter(call.Number), git.Working) {
					sources = append(sources, source)
				}
			}
		}
	}
	return sources
}

// newlyIgnored returns the patterns that the command writes to the root's .gitignore before it first stages a new file.
func (p pendingCommit) newlyIgnored() (patterns []string) {
	earlier := p.calls.Before(p.call)
	first := slices.IndexFunc(earlier, func(call *facts.Call) bool { return call.Sub() == "add" })
	if first < 0 {
		return nil
	}
	path := filepath.Join(p.repo.Dir, ".gitignore")
	var old, text string
	for _, access := range p.facts.Accesses {
		switch {
		case access.Step >= earlier[first].Number || access.Path.Text != path || !access.Role.Changes():
		case access.Content == nil || !access.Content.Known():
			return nil
		case access.Role == program.Write:
			old, text = "", access.Content.Text
		case text == "":
			old, _ = checker.ReadFile(path) // it may not exist yet
			fallthrough
		default:
			text += access.Content.Text
		}
	}
	// What is appended to a last line without a line break becomes part of that line.
	for line := range strings.Lines(old[strings.LastIndexByte(old, '\n')+1:] + text) {
		if line = strings.TrimRight(line, " \r\n"); line != "" && line[0] != '#' {
			patterns = append(patterns, line)
		}
	}
	return patterns
}

// withWrites brings in the changes that the command makes to files before it stages them, which the disk
// does not show yet, and takes out the files that git will encrypt.
func (in *inspection) withWrites(ctx context.Context, p pendingCommit, texts []pendingText) ([]pendingText, error) {
	for _, access := range p.facts.Accesses {
		if access.Step >= p.call.Number {
			continue
		}
		copied, err := in.inCopiedFolder(ctx, p, access)
		if err != nil {
			return nil, err
		}
		if texts = append(texts, copied...); access.Role.Changes() {
			texts = p.withWrite(ctx, access, texts)
		}
	}
	return p.withoutEncrypted(ctx, texts), nil
}

func (p pendingCommit) withWrite(ctx context.Context, access *facts.Access, texts []pendingText) []pendingText {
	targets, err := access.Targets()
	if err != nil || len(targets) != 1 || !utils.Within(targets[0].Real, p.repo.Dir) {
		return texts
	}
	path := targets[0].Real
	if replaces(access) {
		texts = slices.DeleteFunc(texts, func(text pendingText) bool {
			isGone := text.Path == path || access.Recursive && access.Filter == nil && utils.Within(text.Path, path)
			return isGone && text.version == git.Working && !p.stagesBefore(access, text.Path)
		})
	}
	if access.Content != nil && p.stagesAfter(ctx, access, path) {
		texts = append(texts, p.writtenTexts(ctx, access.Content, path)...)
	}
	return texts
}

// inCopiedFolder returns the suspects in a folder that an access copies or moves into the repository, if they are then staged.
func (in *inspection) inCopiedFolder(ctx context.Context, p pendingCommit, access *facts.Access) (texts []pendingText, err error) {
	destination := cmp.Or(access.CopiedTo.Text, access.MovedTo.Text)
	if destination == "" || !slices.ContainsFunc(p.stepsAfter(access.Step), func(step git.Step) bool { return step.Action.Stages() }) {
		return nil, nil
	}
	sources, _ := access.Targets() // an unknown path has none
	to := utils.Resolve(destination)
	for _, source := range sources {
		info, statErr := os.Stat(source.Real)
		entersRepository := utils.Within(to, p.repo.Dir) && !utils.Within(source.Real, p.repo.Dir)
		if statErr != nil || !info.IsDir() || !entersRepository {
			continue
		}
		found, err := in.inFolder(ctx, source.Real)
		if err != nil {
			return nil, err
		}
		for _, text := range found {
			isCopied, _ := source.Reaches(text.Path, false)
			text.Path = filepath.Join(to, strings.TrimPrefix(text.Path, source.Real))
			if isCopied && p.stagesAfter(ctx, access, text.Path) {
				texts = append(texts, text)
			}
		}
	}
	return texts, nil
}

// inFolder returns the suspects in a folder. Its own .gitignore files apply, since they go along with it.
func (in *inspection) inFolder(ctx context.Context, dir string) ([]pendingText, error) {
	repo, remove, err := gitdiff.Repo{Dir: dir, Env: in.event.Env}.AsNew(ctx)
	defer remove()
	if err != nil {
		return nil, err
	}
	return in.suspects(ctx, repo, commitOfEverything())
}

// replaces reports whether nothing of a file's old text outlives an access.
func replaces(access *facts.Access) bool {
	if access.Role == program.Delete {
		return access.MovedTo.Text == ""
	}
	return access.Role == program.Write && access.Content != nil && access.Content.Known()
}

func (p pendingCommit) stagesBefore(access *facts.Access, path string) bool {
	all := p.stepsAfter(0)
	return slices.ContainsFunc(all[:len(all)-len(p.stepsAfter(access.Step))], func(step git.Step) bool {
		return step.Action.Stages() && step.Paths.Matches(path)
	})
}

// stagesAfter asks git whether it ignores the file only if that makes a difference.
func (p pendingCommit) stagesAfter(ctx context.Context, access *facts.Access, path string) bool {
	steps := p.stepsAfter(access.Step)
	file := git.File{Path: path, Tree: git.Working}
	if (git.File{Path: path, Tree: git.Working, Ignored: true}).MayCommit(steps, git.Working) {
		return true
	}
	if utils.Exists(path) {
		file.Head, file.Index = git.Committed, git.Committed
	}
	return file.MayCommit(steps, git.Working) && !p.repo.Ignores(ctx, path)
}

// writtenTexts returns what a write puts into a file. The command's own text has been judged; this is for
// what its variables and other files add.
func (p pendingCommit) writtenTexts(ctx context.Context, content *word.Word, path string) (texts []pendingText) {
	added := []checker.Source{{Text: content.Text}}
	for hole := range content.Holes() {
		if hole.Origin == word.File && hole.Path.Known() {
			added = append(added, p.uncommitted(ctx, utils.Resolve(hole.Path.Text))...)
		}
	}
	for _, source := range added {
		source.Path = path
		texts = append(texts, pendingText{source, git.Working})
	}
	return texts
}

// uncommitted returns the parts of a file that a copy of it would bring into the history for the first time.
func (p pendingCommit) uncommitted(ctx context.Context, path string) (sources []checker.Source) {
	if root := p.repo.Dir; utils.Within(path, root) {
		only := git.ParsePathspec(root, root, []string{":(literal)" + path})
		steps := []git.Step{{Action: git.AddIgnored, Paths: only, Certain: true}, {Action: git.CommitPaths, Paths: only, Certain: true}}
		var mutex sync.Mutex
		err := p.repo.Pending(ctx, gitdiff.Commit{Steps: steps}, func(source checker.Source, _ git.Version) {
			mutex.Lock()
			defer mutex.Unlock()
			sources = append(sources, source)
		})
		if err == nil {
			return sources
		}
	}
	text, _ := checker.ReadFile(path) // what we cannot read, the command cannot copy
	return []checker.Source{{Text: text}}
}

// withoutEncrypted leaves what is staged, which has been through its filter already.
func (p pendingCommit) withoutEncrypted(ctx context.Context, texts []pendingText) []pendingText {
	var paths []string
	for _, text := range texts {
		paths = append(paths, text.Path)
	}
	filters, _ := git.Filters(ctx, p.repo.Env, p.repo.Dir, slices.Compact(paths)) // without an answer every file counts
	return slices.DeleteFunc(texts, func(text pendingText) bool { return text.version == git.Working && filters[text.Path].Encrypts() })
}
