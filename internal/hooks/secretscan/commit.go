package secretscan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/guard"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/secrets/gitdiff"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	unknownCommitRule = "unknown-commit"
	commitAdvice      = "take it out of the file and read it from an environment variable, then stage the file again. " +
		"If the whole file is private, unstage it and add it to .gitignore"
)

// A pendingCommit is one call of git that makes a commit, with what precedes it in the command.
type pendingCommit struct {
	facts *facts.Facts
	calls *gitcall.Command
	call  *facts.Call
	repo  gitdiff.Repo
}

func (in *inspection) checkCommits(ctx context.Context, f *facts.Facts) (d hook.Decision, err error) {
	calls := gitcall.Of(f)
	for _, call := range calls.Calls() {
		if !gitcall.Commits(call) && len(inputsOf(call)) == 0 {
			continue
		}
		verdict, err := in.checkCommit(ctx, pendingCommit{facts: f, calls: calls, call: call})
		if d = d.Stricter(verdict); err != nil || d.Verdict == hook.Deny {
			return d, err
		}
	}
	if at := slices.IndexFunc(f.Gaps, func(gap facts.Gap) bool { return gap.Kind == facts.Limit && gap.Hides() }); at >= 0 {
		d = d.Stricter(in.checkHiddenCommit(ctx, f.Gaps[at]))
	}
	return d, nil
}

// checkHiddenCommit assumes that the part of a command that is past the limits commits everything.
func (in *inspection) checkHiddenCommit(ctx context.Context, gap facts.Gap) hook.Decision {
	root := utils.RepoRoot(utils.Resolve(in.event.Tool.Dir))
	if root == "" {
		return hook.Decision{}
	}
	texts, err := in.suspects(ctx, gitdiff.Repo{Dir: root, Env: in.event.Env}, commitOfEverything())
	if err == nil && len(texts) == 0 {
		return hook.Decision{}
	}
	return unknownCommit(guard.OfGap(gap, in.options.OnUnknown), "the command is past the limits of its analysis", "make any commit in a command of its own")
}

func commitOfEverything() gitdiff.Commit {
	return gitdiff.Commit{Steps: []git.Step{{Action: git.Add}, {Action: git.Commit, Certain: true}}}
}

func unknownCommit(verdict hook.Verdict, why, instead string) hook.Decision {
	if verdict == hook.Pass {
		return hook.Decision{}
	}
	return hook.Rule{ID: unknownCommitRule, Verdict: verdict, Reason: why + ", so it cannot look for secrets in the commit", Instead: instead}.Decision()
}

func (in *inspection) checkCommit(ctx context.Context, p pendingCommit) (hook.Decision, error) {
	at, err := p.calls.Place(p.call)
	if errors.Is(err, gitcall.ErrUnknown) {
		return in.unplacedCommit(p), nil
	}
	if at.Root == "" || !utils.Exists(at.Root) {
		return hook.Decision{}, nil
	}
	p.repo = gitdiff.Repo{Dir: at.Root, Env: p.withSafeDirectories(in.event.Env)}
	if at.IsNew {
		fresh, remove, err := p.repo.AsNew(ctx)
		defer remove()
		if err != nil {
			return hook.Decision{}, err
		}
		p.repo = fresh
	}
	sources, err := in.committedBy(ctx, p)
	atLeastAsk := max(in.options.OnUnknown, hook.Ask)
	switch {
	case errors.Is(err, git.ErrDubiousOwner):
		return unknownCommit(atLeastAsk, "git refuses this repository because another user owns it",
			"if you trust it, run git config --global --add safe.directory "+utils.ShellQuote(at.Root)), nil
	case err != nil:
		return hook.Decision{}, fmt.Errorf("cannot read what would be committed: %w", err)
	}
	c, err := in.checker(ctx, sources...)
	var found sightings
	for _, source := range sources {
		found.addLines("the commit's "+c.Relative(source.Path), c.Unmarked(source))
	}
	d := found.decide(commitAdvice)
	if d.Verdict != hook.Pass && (p.isRefused(ctx) || p.followsRefusedAdd(ctx)) {
		return hook.Decision{}, err
	}
	if slices.ContainsFunc(p.calls.Before(p.call), gitcall.Guesses) || gitcall.Guesses(p.call) {
		d.Verdict = min(d.Verdict, atLeastAsk)
	}
	return d, err
}

// isRefused reports whether git rejects the commit's own paths: any beside -a, or one that does not exist.
func (p pendingCommit) isRefused(ctx context.Context) bool {
	call := p.call
	hasPlainPaths := call.Sub() == "commit" && len(call.Globals) == 0 && program.OnlyOf(call.Options, "-a -m -q -v -s")
	if !hasPlainPaths {
		return false
	}
	mayMakeFiles := func(earlier *facts.Call) bool { return earlier.Effect != program.ReadOnly }
	changesFiles := func(access *facts.Access) bool { return access.Role.Changes() }
	isFirstStep := !slices.ContainsFunc(p.facts.Calls[:call.Number-1], mayMakeFiles) && !slices.ContainsFunc(p.facts.Accesses, changesFiles)
	return slices.ContainsFunc(call.Operands, func(name word.Word) bool {
		if !name.Known() || name.IsGlob() {
			return false // it may stand for no word
		}
		if call.Has("-a") {
			return true
		}
		return isFirstStep && !utils.Exists(utils.Abs(call.Dir.Text, name.Text)) && p.cannotAdd(ctx, call, name)
	})
}

// followsRefusedAdd reports whether the commit runs only if a git add succeeds that names an ignored or a missing file.
func (p pendingCommit) followsRefusedAdd(ctx context.Context) bool {
	for _, add := range p.facts.Calls[:p.call.Number-1] {
		if add.Effect == program.ReadOnly {
			continue
		}
		// Only the first step that changes anything meets the files as they are now.
		isPlainAdd := add.Name == "git" && add.Sub() == "add" && program.OnlyOf(add.Options, "-A -v") && len(add.Globals) == 0
		changesFiles := slices.ContainsFunc(p.facts.Accesses, func(a *facts.Access) bool { return a.Step <= add.Number && a.Role.Changes() })
		if !isPlainAdd || changesFiles || !p.call.After(add) || add.Dir.Text != p.call.Dir.Text {
			return false
		}
		return slices.ContainsFunc(add.Operands, func(name word.Word) bool { return p.cannotAdd(ctx, add, name) })
	}
	return false
}

func (p pendingCommit) cannotAdd(ctx context.Context, add *facts.Call, name word.Word) bool {
	if !name.Known() || strings.ContainsAny(name.Text, `*?[:\`) {
		return false
	}
	path := utils.Abs(utils.Resolve(add.Dir.Text), name.Text)
	changes, err := git.StatusOf(ctx, p.repo.Env, p.repo.Dir, []string{path})
	if info, missing := os.Lstat(path); missing == nil {
		return err == nil && !info.IsDir() && len(changes) == 1 && changes[0].Ignored()
	}
	tracked, listErr := git.Query(ctx, p.repo.Env, p.repo.Dir, "ls-files", "--", path)
	return err == nil && listErr == nil && tracked == ""
}

// unplacedCommit lets pass a repository that the command makes in an unknown place, which is a scratch
// one, and scripts, which are full of unknowns.
func (in *inspection) unplacedCommit(p pendingCommit) hook.Decision {
	makesRepository := func(call *facts.Call) bool { return utils.HasField("init clone", call.Sub()) }
	if !gitcall.Commits(p.call) || p.call.InScript() || slices.ContainsFunc(p.calls.Before(p.call), makesRepository) {
		return hook.Decision{}
	}
	return unknownCommit(in.options.OnUnknown, "it cannot tell in which repository this commits", "give the folder as a plain path, with cd or git -C")
}

// withSafeDirectories trusts the repositories of other users that the command itself tells git to trust.
func (p pendingCommit) withSafeDirectories(env utils.Env) utils.Env {
	for _, setting := range p.calls.Settings(p.call) {
		if setting.Key == "safe.directory" && setting.Value.Known() {
			env = git.WithSetting(env, setting.Key, setting.Value.Text)
		}
	}
	return env
}

// committedBy returns the texts of a commit that need a closer look.
func (in *inspection) committedBy(ctx context.Context, p pendingCommit) ([]checker.Source, error) {
	sources := readInputs(p.call, p.repo.Dir)
	if !gitcall.Commits(p.call) {
		return sources, nil
	}
	commit := gitdiff.Commit{Steps: p.stepsAfter(0), Ignored: p.newlyIgnored()}
	texts, err := in.suspects(ctx, p.repo, commit)
	texts, copyErr := in.withWrites(ctx, p, texts)
	for _, text := range texts {
		sources = append(sources, text.Source)
	}
	return append(sources, p.storedEarlier()...), cmp.Or(err, copyErr)
}

// stepsAfter returns the steps from the call with that number on, up to the commit itself.
func (p pendingCommit) stepsAfter(number int) []git.Step {
	return append(p.calls.StepsBetween(number, p.call, p.repo.Dir), p.calls.Steps(p.call, p.repo.Dir)...)
}

// A pendingText is what one version of a file adds to a commit.
type pendingText struct {
	checker.Source
	version git.Version
}

// suspects scans a commit while git prints it, and keeps only the texts with a finding, in the order of their
// paths. Another scanner needs them all.
func (in *inspection) suspects(ctx context.Context, repo gitdiff.Repo, commit gitdiff.Commit) (texts []pendingText, err error) {
	c := in.projectChecker()
	queue := make(chan pendingText, 64)
	var mutex sync.Mutex
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for text := range queue {
				if c.Consults() || len(c.Unmarked(text.Source)) > 0 {
					mutex.Lock()
					texts = append(texts, text)
					mutex.Unlock()
				}
			}
		})
	}
	err = repo.Pending(ctx, commit, func(source checker.Source, version git.Version) { queue <- pendingText{source, version} })
	close(queue)
	workers.Wait()
	slices.SortFunc(texts, func(a, b pendingText) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Skipped-b.Skipped, cmp.Compare(a.version, b.version))
	})
	return slices.CompactFunc(texts, func(a, b pendingText) bool { return a.Path == b.Path && a.version == b.version && a.Text == b.Text }), err
}
