package pathguard

import (
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// userRule is a rule flag with its pattern and the later exceptions to it, or an ignore file.
type userRule struct {
	*hook.Rule
	flag       string // "" for an ignore file
	ignoreFile string
	uses       use
	patterns   *place.Patterns
}

func (u *userRule) compile() *rule {
	// A rule on reading also minds a move, which can take a file out of its pattern.
	return &rule{Rule: *u.Rule, user: u, uses: u.uses | 1<<program.Delete, covers: u.covers, places: func(j *judgement) []string {
		places, _ := j.matcher(u).Reach()
		return places
	}}
}

func (j *judgement) matcher(u *userRule) *place.Matcher {
	if j.matchers[u] == nil {
		if j.matchers == nil {
			j.matchers = map[*userRule]*place.Matcher{}
		}
		from := j.here
		if u.Project != "" && u.Project != from.Start() {
			from = place.At(j.event.Env, u.Project) // the client was started in a folder below
		}
		j.matchers[u] = u.patterns.In(from)
	}
	return j.matchers[u]
}

func (j *judgement) reachesAnywhere(u *userRule) bool {
	_, anywhere := j.matcher(u).Reach()
	return anywhere
}

func (u *userRule) covers(j *judgement, f file) bool {
	if !u.uses.has(f.access.Role) {
		return !f.isDir && u.losesCover(j, f) && j.matcher(u).Covers(f.path, false)
	}
	if !f.isDir && !showsOrChanges(f) || !j.matcher(u).Covers(f.path, f.isDir) {
		return false
	}
	return u.ignoreFile == "" || !u.isBuildStep(j, f)
}

// showsOrChanges reports whether an access does more with a file than name it or hand it to a program.
func showsOrChanges(f file) bool {
	access := f.access
	isProbed := access.Search != nil && f.named                     // whether a file matches a pattern tells what it holds
	isSourced := access.Call != nil && access.Call.Name == "source" // its variables can be printed next
	return access.Role == program.Read || access.Role.Changes() || isProbed || isSourced
}

// losesCover reports whether a file is moved to where it could then be read.
func (u *userRule) losesCover(j *judgement, f file) bool {
	to := f.access.MovedTo
	if to.Text == "" {
		return false
	}
	rest, isBelow := strings.CutPrefix(f.path, filepath.Clean(f.access.Path.Text))
	return !isBelow || !to.Known() || !j.matcher(u).Covers(filepath.Clean(to.Text)+rest, false)
}

// isBuildStep reports whether a command only makes, reworks or clears away generated files.
// An ignore file lists those to keep them out of the model's sight, and not to protect them.
func (u *userRule) isBuildStep(j *judgement, f file) bool {
	access := f.access
	if j.event.Tool.Kind != hook.ShellTool {
		return false
	}
	folder, listed := j.generatedFolderOf(f.path, f.isDir), j.matcher(u)
	switch {
	case folder == "" || listed.Covers(filepath.Dir(folder), true):
		return false
	case access.Role.Changes() && !u.losesCover(j, f):
		return true
	case !listed.Covers(folder, true):
		return false // the file is listed for its own sake, and must not be shown or renamed
	}
	isGenerated := func(to word.Word) bool { return to.Known() && j.generatedFolderOf(filepath.Clean(to.Text), true) != "" }
	return isGenerated(access.CopiedTo) || isGenerated(access.MovedTo) || access.InScript() || f.isOperand
}

// generatedFolderOf returns the outermost generated folder of the project that is or holds path, or "".
func (j *judgement) generatedFolderOf(path string, isDir bool) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	if !isDir && place.FolderNamed(filepath.Base(path)) == place.Ordinary {
		path = filepath.Dir(path)
	}
	path = j.here.Resolve(path)
	project := j.here.ProjectOf(path)
	if project == "" {
		return ""
	}
	dir := project
	for name := range strings.SplitSeq(strings.TrimPrefix(path[len(project):], "/"), "/") {
		dir += "/" + name
		kind := place.FolderNamed(name)
		isRecord := name == "log" || name == "logs" // no build brings those back
		if kind.IsGenerated(false) || kind.IsGenerated(true) && !isRecord && !j.isTracked(dir) {
			return dir
		}
	}
	return ""
}

// isTracked reports whether git tracks anything in a folder but its placeholders. When git cannot tell, it may.
func (j *judgement) isTracked(dir string) bool {
	tracked, _ := git.Cached(j.ctx, "tracks\x00"+dir, func() (bool, error) {
		root := utils.RepoRoot(dir)
		if root == "" {
			return false, nil
		}
		names, err := git.Query(j.ctx, j.event.Env, root, "ls-files", "-z", "--", ":(literal)"+dir, ":(exclude)*.gitkeep", ":(exclude)*.gitignore")
		return err != nil || names != "", err
	})
	return tracked
}
