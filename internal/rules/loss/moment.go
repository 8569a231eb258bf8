package loss

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/git/gitcall"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A moment is a point in the command, with what its earlier calls of git have done to one working tree.
type moment struct {
	at    facts.Scope
	calls int // how many have run
	steps []git.Step
}

// momentOf plays the calls up to the one with a number, and settles for each what only the whole tree can tell:
// whether git refuses it, and whether there is anything to stash.
func (j *Judge) momentOf(at facts.Scope, number int, t *tree) *moment {
	if m := t.moments[number]; m != nil && m.at.Milestones == at.Milestones {
		return m
	}
	m := &moment{at: at, calls: number}
	t.moments[number] = m
	p := replay{Judge: j, tree: t, moment: m}
	for _, call := range j.gitCalls() {
		if call.Number > number || j.ctx.Err() != nil {
			break
		}
		before := len(m.steps)
		p.add(call)
		p.moveAutostash(call, m.steps[before:])
	}
	return m
}

// gitCalls returns the calls that may change a repository or save a patch of it.
func (j *Judge) gitCalls() []*facts.Call {
	if j.acting == nil {
		j.acting = slices.DeleteFunc(slices.Clone(j.facts.Calls), func(call *facts.Call) bool { return call.Name != "git" || call.Remote || !gitcall.Acts(call) })
	}
	return j.acting
}

// states returns the states in which a file may be at a moment.
func (j *Judge) states(m *moment, r *record) []git.File {
	file := r.File
	if r.isOnDisk() && j.isCopied(r.Path, m.at, m.calls) {
		file.Keep()
	}
	return file.After(m.steps)
}

// holdsWork reports whether the working file has content that nothing else holds.
func holdsWork(file git.File) bool { return file.IsUnsaved(file.Tree) }

// A replay builds a moment.
type replay struct {
	*Judge
	tree   *tree
	moment *moment

	states [][]git.File // of each file, after the first steps
	played int

	hasMovedAutostash bool

	// lead is the call whose exit status tells whether the step before leadEnd has run.
	lead    *facts.Call
	leadEnd int
}

func (p *replay) add(call *facts.Call) {
	m, t := p.moment, p.tree
	switch {
	case call.Number == m.calls && m.at.OutcomeOf(call.Number) == facts.MayHaveRun: // it is the one under judgement
		return
	case call.Sub() == "diff":
		m.steps = append(m.steps, p.patchSteps(call, m, t)...)
		return
	case call.Sub() == "stash store":
		m.steps = append(m.steps, p.storedSteps(call, m, t)...)
		return
	case call.Has("--abort --skip") && !t.CanAbort(call.Sub()):
		return
	}
	steps := p.calls.StepsSeenFrom(m.at, call, t.Root)
	isTested := m.at.OutcomeOf(call.Number) == facts.Succeeded
	if len(steps) == 0 || !isTested && !p.namesOnlyKnownPaths(call, steps[0]) {
		return
	}
	if p.onlyNamesUnbornBranch(call) {
		return
	}
	for i, step := range steps {
		if call.Sub() == "reset" && (step.Action == git.Unstage || step.Action == git.ResetSoft) {
			step = p.withTarget(call, step)
		}
		if step.Certain && !isTested && p.mayRefuse(call, step) {
			step.Certain = false
		}
		if step.Action.Stashes() {
			if !p.any(step.Takes) && !p.changesFiles(call.Number) {
				continue
			}
			isSurelyTaken := func(states []git.File) bool {
				return !slices.ContainsFunc(states, func(f git.File) bool { return !step.Takes(f) })
			}
			step.MayBeEmpty = !slices.ContainsFunc(p.current(), isSurelyTaken)
		}
		step.Link = p.linkOf(call, step)
		m.steps = append(m.steps, step)
		if own := p.calls.Steps(call, t.Root); own[i].Certain {
			p.lead, p.leadEnd = call, len(m.steps)
		}
	}
}

// linkOf ties a step that may not have run to the one before it, so that no state has the one's effect without the other's.
func (p *replay) linkOf(call *facts.Call, step git.Step) git.Link {
	switch {
	case step.Certain || p.lead == nil || p.leadEnd != len(p.moment.steps):
		return git.Unlinked
	case p.lead == call && step.Action == git.Commit: // a git commit -a that fails leaves the index as it was
		return git.WithPrevious
	case p.lead != call && call.OutcomeOf(p.lead.Number) == facts.Succeeded:
		return git.AfterPrevious
	}
	return git.Unlinked
}

// onlyNamesUnbornBranch reports whether a checkout has no commit to take files from, and so leaves them alone even if it is forced.
func (p *replay) onlyNamesUnbornBranch(call *facts.Call) bool {
	return isSwitch(call) && len(call.Operands) == 0 && p.isUnborn()
}

func isSwitch(call *facts.Call) bool { return call.Sub() == "checkout" || call.Sub() == "switch" }

// moveAutostash follows the stash of a stopped merge or rebase through a call that ends the operation by the way.
func (p *replay) moveAutostash(call *facts.Call, own []git.Step) {
	m, t := p.moment, p.tree
	isMerge := t.hasMergeAutostash
	if at, _ := p.calls.Place(call); p.hasMovedAutostash || at.Root != t.Root || !p.hasRun(call) {
		return
	}
	step := git.Step{Action: git.ListAutostash, Certain: gitcall.HasWorked(call, m.at)}
	has := func(actions ...git.Action) bool {
		return slices.ContainsFunc(own, func(step git.Step) bool { return slices.Contains(actions, step.Action) })
	}
	resetsAll := has(git.Unstage, git.ResetSoft, git.Stash, git.StashUntracked, git.StashIgnored) && len(gitcall.Paths(call)) == 0
	switch {
	case has(git.EndOperation):
	case call.Has("--quit") && (isMerge || utils.Exists(t.GitDir+"/rebase-merge/autostash")):
		m.steps = append(m.steps, step)
	case isMerge && has(git.Commit):
		step.Action = git.EndOperation
		m.steps = append(m.steps, step)
	case isMerge && (resetsAll || has(git.ResetHard, git.ResetMerge)):
		step.Certain = step.Certain && own[0].Certain
		m.steps = append(m.steps, step)
	default:
		return
	}
	p.hasMovedAutostash = step.Certain
}

// hasRun is false for a call that has surely failed, and for the one under judgement.
func (p *replay) hasRun(call *facts.Call) bool {
	outcome := p.moment.at.OutcomeOf(call.Number)
	return outcome != facts.Failed && (call.Number < p.moment.calls || outcome != facts.MayHaveRun)
}

// current returns the states of every file after the steps so far.
func (p *replay) current() [][]git.File {
	if p.states == nil {
		for _, r := range p.filesOf(p.tree) {
			p.states = append(p.states, []git.File{r.File})
		}
	}
	for ; p.played < len(p.moment.steps); p.played++ {
		for i, states := range p.states {
			p.states[i] = p.moment.steps[p.played].Play(states)
		}
	}
	return p.states
}

func (p *replay) any(holds func(git.File) bool) bool {
	return slices.ContainsFunc(p.current(), func(states []git.File) bool { return slices.ContainsFunc(states, holds) })
}

// changesFiles reports whether a step before a call writes or deletes a file of the working tree.
func (p *replay) changesFiles(number int) bool {
	return slices.ContainsFunc(p.facts.Accesses, func(access *facts.Access) bool {
		return access.Step < number && access.Role.Changes() && utils.Within(filepath.Clean(access.Path.Text), p.tree.Root)
	})
}

// mayRefuse reports whether the state of the files may make git stop before a step.
func (p *replay) mayRefuse(call *facts.Call, step git.Step) bool {
	switch {
	case step.Action.Stashes():
		return p.any(git.File.BlocksStash) || p.isUnborn()
	case call.Sub() == "rm" && !call.Has("-f"):
		return p.any(func(f git.File) bool {
			differsFromBoth := f.Index != f.Head && f.Index != f.Tree && !f.BlocksStash()
			return step.Paths.Matches(f.Path) && (differsFromBoth || !call.Has("--cached"))
		})
	case call.Sub() == "reset" && call.Has("--keep"):
		return p.mayRefuseToKeep(step.Target)
	case step.Action == git.ResetHard && isSwitch(call):
		return p.isUnborn()
	case step.Action == git.Move:
		return utils.Exists(step.To) || p.any(git.File.IsConflicted)
	case call.Sub() == "restore":
		return p.isUnborn() || p.any(func(f git.File) bool { return f.IsConflicted() && step.Paths.Matches(f.Path) })
	}
	return false
}

// mayRefuseToKeep reports whether git reset --keep may meet a merge, or a changed file that it would have to replace.
func (p *replay) mayRefuseToKeep(target git.Objects) bool {
	head, err := git.Contents(p.ctx, p.env, p.tree.Root, "HEAD")
	if err != nil || head == nil || p.tree.CanAbort("merge") {
		return true
	}
	return p.any(func(f git.File) bool {
		isReplaced := target != nil && (target[f.Path] != head[f.Path] || f.Head >= git.Staged)
		return f.IsConflicted() || isReplaced && f.IsChanged()
	})
}

func (p *replay) isUnborn() bool {
	if p.any(func(f git.File) bool { return f.Head != git.Absent }) {
		return false
	}
	_, err := git.Query(p.ctx, p.env, p.tree.Root, "rev-parse", "--verify", "--quiet", "HEAD")
	return err != nil
}

// namesOnlyKnownPaths reports whether each of a call's pathspecs may match a file that it can act on. Otherwise git does nothing.
func (p *replay) namesOnlyKnownPaths(call *facts.Call, first git.Step) bool {
	paths := gitcall.Paths(call)
	if len(paths) == 0 || utils.HasField("reset clean", call.Sub()) || call.Has("--ignore-unmatch -k") {
		return true
	}
	at, _ := p.calls.Place(call) // it has steps, and so a place
	takesNew := call.Sub() == "add" && !call.Has("-u") || first.Action == git.StashUntracked || first.Action == git.StashIgnored
	listing, err := git.Query(p.ctx, p.env, p.tree.Root, "ls-files", "-z")
	p.tree.err = cmp.Or(p.tree.err, err)
	return !slices.ContainsFunc(paths, func(path word.Word) bool {
		spec, exact := p.calls.Pathspec(call, at, []word.Word{path})
		isKnown := func(f git.File) bool {
			return spec.Matches(f.Path) && (f.IsTracked() || takesNew && f.Tree != git.Absent)
		}
		if !exact || git.Excludes(path.Text) || p.any(isKnown) {
			return false
		}
		if own := utils.Abs(at.Dir, path.Text); takesNew && (utils.Exists(own) || p.isFresh(own, call.Number)) {
			return false
		}
		for name := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
			if file := p.tree.Root + "/" + name; name != "" && spec.Matches(file) && len(p.tree.at(file)) == 0 {
				return false
			}
		}
		return true
	})
}

// withTarget lets git reset COMMIT untrack the files that the commit lacks.
func (p *replay) withTarget(call *facts.Call, step git.Step) git.Step {
	target := call.Operand(0)
	if call.DashDash == 0 || !target.Known() || utils.HasField("HEAD @", cmp.Or(target.Text, "HEAD")) {
		return step
	}
	files, err := git.Contents(p.ctx, p.env, p.tree.Root, target.Text)
	if p.tree.err = cmp.Or(p.tree.err, err); files != nil {
		at, _ := p.calls.Place(call) // it has steps, and so a place
		step.Paths, _ = p.calls.Pathspec(call, at, call.Operands[1:])
		step.Target = files
	} else if len(gitcall.Paths(call)) < len(call.Operands) {
		step.Certain = false // there is no such commit, unless the command has made it
	}
	return step
}
