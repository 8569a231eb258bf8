package secretscan

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/secrets/gitdiff"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	unknownCommitRule = "unknown-commit"
	commitAdvice      = "take it out of the file and read it from an environment variable, then stage the file again. " +
		"If the whole file is private, unstage it and add it to .gitignore"
)

// A plan is what a command has done to one repository so far.
type plan struct {
	steps   []gitdiff.Step
	isNew   bool // the command runs git init there
	guessed bool // it stages files whose names are unknown, so all were taken
}

func (in *inspection) checkCommits(ctx context.Context, facts *detector.Facts) (d hook.Decision, err error) {
	plans := map[string]*plan{}
	makesRepo := false
	isLimit := func(gap detector.Gap) bool { return gap.Kind == shell.Limit && gap.Hides() }
	if strings.Contains(in.event.Tool.Command, "commit") && slices.ContainsFunc(facts.Gaps, isLimit) {
		d = in.unknownCommit("the command is past the limits of its analysis", "make the commit in a command of its own")
	}
	for _, call := range facts.Calls {
		if call.Name != "git" || call.Remote || call.DryRun() || call.AsksForHelp() {
			continue
		}
		sub := call.Sub()
		makesRepo = makesRepo || sub == "init" || sub == "clone"
		if !isPlaced(call) {
			// A repository that the command makes in an unknown place is a scratch one, and scripts are full of unknowns.
			if sub == "commit" && !makesRepo && call.Script == "" {
				d = d.Stricter(in.unknownCommit("it cannot tell in which repository this commits", "give the folder as a plain path, with cd or git -C"))
			}
			continue
		}
		root := rootOf(call.Dir.Text, plans)
		if sub == "init" && len(call.Operands) == 0 || sub == "init" && call.Operand(0).Text == "." {
			plans[call.Dir.Text] = &plan{isNew: root != call.Dir.Text}
		}
		if _, err := os.Stat(root); err != nil {
			continue
		}
		if plans[root] == nil {
			plans[root] = &plan{}
		}
		if plans[root].record(call, root, facts.Accesses); sub == "commit" {
			verdict, err := in.checkCommit(ctx, root, plans[root], facts.Accesses, call)
			if d = d.Stricter(verdict); err != nil || d.Verdict == hook.Deny {
				return d, err
			}
			// What a commit of named files leaves out is still staged for the next.
			plans[root].steps = slices.DeleteFunc(plans[root].steps, func(step gitdiff.Step) bool { return step.Kind == gitdiff.KeepOnly })
		}
	}
	return d, nil
}

// isPlaced reports whether a call of git works in the repository around a known folder.
func isPlaced(call *detector.Call) bool {
	_, moved := call.World.Getenv("GIT_DIR")
	return call.Dir.Known() && !moved && len(call.GlobalValues("--git-dir --work-tree")) == 0
}

func (in *inspection) unknownCommit(why, instead string) hook.Decision {
	rule := hook.Rule{ID: unknownCommitRule, Reason: why + ", so it cannot look for secrets in the commit", Instead: instead}
	if in.options.OnUnknown == hook.Pass {
		return hook.Decision{}
	}
	return hook.Decision{Verdict: in.options.OnUnknown, Rule: rule.ID, Reason: rule.Explain(name)}
}

// rootOf also knows the repositories that the command has made.
func rootOf(dir string, plans map[string]*plan) string {
	root := utils.RepoRoot(dir)
	for made := range plans {
		if utils.Within(dir, made) && len(made) > len(root) {
			root = made
		}
	}
	return root
}

// record adds what a call of git does to the index.
func (p *plan) record(call *detector.Call, root string, accesses []*detector.Access) {
	specs, known := pathspecs(call)
	dir := call.Dir.Text
	if _, err := os.Stat(dir); err != nil {
		// git cannot be asked in a folder that the command has yet to make.
		for i, spec := range specs {
			if !strings.HasPrefix(spec, ":") {
				specs[i] = utils.Abs(dir, spec)
			}
		}
		dir = root
	}
	add := func(kind gitdiff.StepKind) {
		step := gitdiff.Step{Dir: dir, Specs: specs, Kind: kind}
		if kind == gitdiff.StageAll {
			step.Ignored = newlyIgnored(root, accesses, call)
		}
		// Not knowing the files must never hide one, nor bring in all that git ignores.
		if !known {
			if kind < gitdiff.StageTracked {
				return
			}
			step.Specs, step.Kind, p.guessed = nil, min(kind, gitdiff.StageAll), true
		}
		p.steps = append(p.steps, step)
	}
	named := len(specs) > 0 || !known
	switch sub := call.Sub(); {
	case sub == "add" && call.Has("-u -p"), sub == "commit" && call.Has("-a -p"):
		add(gitdiff.StageTracked)
	case sub == "add" && call.Has("-f") && (named || call.Has("-A")), sub == "update-index" && call.Has("--add"):
		add(gitdiff.StageIgnored)
	case sub == "add" && (named || call.Has("-A")):
		add(gitdiff.StageAll)
	case sub == "commit" && named:
		if add(gitdiff.StageTracked); !call.Has("-i") {
			add(gitdiff.KeepOnly)
		}
	case sub == "rm" && named, sub == "restore" && call.Has("--staged") && named, sub == "reset" && !call.Has("--soft -p"):
		add(gitdiff.Unstage)
	}
}

// newlyIgnored returns the patterns that the command writes to the root's .gitignore before a call.
func newlyIgnored(root string, accesses []*detector.Access, call *detector.Call) (patterns []string) {
	path := filepath.Join(root, ".gitignore")
	var old, text string
	for _, access := range accesses {
		switch {
		case access.Step >= call.Number || access.Path.Text != path || !access.Role.Changes():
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

func pathspecs(call *detector.Call) (specs []string, known bool) {
	for _, operand := range call.Operands {
		switch {
		case !operand.Known():
			return nil, false
		case operand.IsGlob():
			matches, err := new(word.Globber).Expand(word.Under(call.Dir, operand))
			if err != nil {
				return nil, false
			}
			specs = append(specs, matches...)
		case operand.Text != "" && (operand.Text != "HEAD" || call.Sub() != "reset"):
			specs = append(specs, operand.Text)
		}
	}
	return specs, !call.Has("--pathspec-from-file")
}

func (in *inspection) checkCommit(ctx context.Context, root string, p *plan, accesses []*detector.Access, commit *detector.Call) (hook.Decision, error) {
	repo := gitdiff.Repo{Dir: root, Env: in.event.Env}
	if p.isNew {
		fresh, remove, err := repo.AsNew(ctx)
		defer remove()
		if err != nil {
			return hook.Decision{}, err
		}
		repo = fresh
	}
	files, err := repo.Pending(ctx, p.steps)
	if err != nil {
		return hook.Decision{}, fmt.Errorf("cannot read what would be committed: %w", err)
	}
	for _, access := range accesses {
		if access.Step < commit.Number && access.Role.Changes() {
			p.apply(ctx, repo, access, files)
		}
	}
	sources := append(files.Sources(), messageFiles(commit)...)
	c, err := in.checker(ctx, sources...)
	var found sightings
	for _, source := range sources {
		found.addLines("the commit's "+c.Relative(source.Path), c.Unmarked(source))
	}
	d := found.decide(commitAdvice)
	if p.guessed {
		d.Verdict = min(d.Verdict, max(in.options.OnUnknown, hook.Ask))
	}
	return d, err
}

// messageFiles returns the files that a commit takes its message from, with -F or "$(cat FILE)".
func messageFiles(commit *detector.Call) (sources []checker.Source) {
	var paths []word.Word
	for _, file := range commit.Values("-F") {
		paths = append(paths, word.Under(commit.Dir, file))
	}
	for _, message := range append(commit.Values("-m"), commit.Stdin) {
		for hole := range message.Sources() {
			if hole.Origin == word.File {
				paths = append(paths, hole.Path)
			}
		}
	}
	for _, path := range paths {
		if text, _ := checker.ReadFile(path.Text); path.Known() && text != "" { // what we cannot read, git cannot either
			sources = append(sources, checker.Source{Path: path.Text, Text: text})
		}
	}
	return sources
}

// apply brings in a change that the command makes to a file before it stages it, which the disk does not show yet.
func (p *plan) apply(ctx context.Context, repo gitdiff.Repo, access *detector.Access, files gitdiff.Pending) {
	targets, err := access.Targets()
	if err != nil || len(targets) != 1 || !utils.Within(targets[0].Real, repo.Dir) {
		return
	}
	path, kind := targets[0].Real, p.stagingOf(targets[0].Real)
	if kind < gitdiff.StageTracked {
		return
	}
	if access.Role == program.Delete && access.MovedTo.Text == "" {
		delete(files, path)
	}
	if _, err := os.Lstat(path); access.Content == nil || err != nil && kind == gitdiff.StageTracked {
		return
	}
	if access.Content.Known() && access.Role == program.Write {
		delete(files, path)
	}
	if kind != gitdiff.StageIgnored && repo.Ignores(ctx, path) {
		return
	}
	// The command's own text has been judged; this is for what its variables and other files add.
	added := []checker.Source{{Text: access.Content.Text}}
	for hole := range access.Content.Holes() {
		if hole.Origin == word.File && hole.Path.Known() {
			added = append(added, uncommitted(ctx, repo, hole.Path.Text)...)
		}
	}
	for _, source := range added {
		source.Path = path
		files[path] = append(files[path], source)
	}
}

// uncommitted returns the parts of a file that a copy of it would bring into the history for the first time.
func uncommitted(ctx context.Context, repo gitdiff.Repo, path string) []checker.Source {
	if utils.Within(path, repo.Dir) {
		step := gitdiff.Step{Dir: repo.Dir, Specs: []string{":(literal)" + path}, Kind: gitdiff.StageIgnored}
		if files, err := repo.Pending(ctx, []gitdiff.Step{step}); err == nil {
			return files[path]
		}
	}
	text, _ := checker.ReadFile(path) // what we cannot read, the command cannot copy
	return []checker.Source{{Text: text}}
}

// stagingOf returns how the steps stage a file that need not exist yet, and that git therefore cannot be asked about.
func (p *plan) stagingOf(path string) (kind gitdiff.StepKind) {
	for _, step := range p.steps {
		covers := len(step.Specs) == 0 || slices.ContainsFunc(step.Specs, func(spec string) bool {
			pattern := utils.Abs(step.Dir, spec)
			matches, _ := filepath.Match(pattern, path)
			return matches || utils.Within(path, pattern)
		})
		if covers && step.Kind == gitdiff.Unstage {
			kind = gitdiff.Unstage
		} else if covers {
			kind = max(kind, step.Kind)
		}
	}
	return kind
}
