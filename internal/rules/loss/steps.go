package loss

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// steps indexes what the command itself does to the disk and to repositories.
type steps struct {
	made     map[string]int // real path of a new file or folder -> the step that makes it
	moves    []*detector.Access
	movedTo  []string         // the real path of each move's destination
	gitCalls []*detector.Call // those that save or bring back uncommitted work
}

func (j *Judge) earlier() *steps {
	if j.steps != nil {
		return j.steps
	}
	j.steps = &steps{made: map[string]int{}}
	for _, access := range j.facts.Accesses {
		switch {
		case access.Remote || !access.Path.Known():
		case access.MovedTo.Text != "":
			if to := access.MovedTo; to.Known() && filepath.IsAbs(to.Text) {
				j.steps.moves, j.steps.movedTo = append(j.steps.moves, access), append(j.steps.movedTo, utils.Resolve(to.Text))
			}
		case access.Role == program.Create || access.Role == program.Write || access.Role == program.Append:
			if path := utils.Resolve(access.Path.Text); j.steps.made[path] == 0 && !utils.Exists(path) {
				j.steps.made[path] = max(access.Step, 1)
			}
		}
	}
	for _, call := range j.facts.Calls {
		if call.Name == "git" && len(call.Subs) > 0 && utils.HasField(program.GitMilestones, call.Subs[0]) && call.Dir.Known() && !call.Remote {
			j.steps.gitCalls = append(j.steps.gitCalls, call)
		}
	}
	return j.steps
}

// isFresh reports whether the command has itself made path, or a folder around it, before step.
func (j *Judge) isFresh(path string, step int) bool {
	for made := j.earlier().made; len(made) > 0 && path != "/" && path != "."; path = filepath.Dir(path) {
		if at := made[path]; at > 0 && at <= step {
			return true
		}
	}
	return false
}

// movedInto returns the earlier moves whose files would now lie at or under path.
func (j *Judge) movedInto(path string, step int) (moves []*detector.Access) {
	for i, move := range j.earlier().moves {
		if move.Step < step && utils.Within(j.steps.movedTo[i], path) {
			moves = append(moves, move)
		}
	}
	return moves
}

// sweptAlong judges a project file that was moved into a folder which is then deleted. Nobody has named it for deletion.
func (j *Judge) sweptAlong(move, deletion *detector.Access, folder detector.Target, lost *tally) (result Loss) {
	to := utils.Resolve(move.MovedTo.Text)
	if reached, _ := folder.Reaches(to, false); !reached || to == folder.Real && !deletion.Path.IsGlob() {
		return result
	}
	takesItOut := func(step *detector.Access) bool {
		return step.Step > move.Step && step.Step < deletion.Step && (step.MovedTo.Text != "" || step.CopiedTo.Text != "") &&
			utils.Within(utils.Resolve(step.Path.Text), filepath.Dir(to))
	}
	if j.ctx.Err() != nil || slices.ContainsFunc(j.facts.Accesses, takesItOut) {
		return result
	}
	sources, _ := move.Targets()
	for _, source := range sources {
		if info, err := os.Lstat(source.Real); err == nil && info.Mode().IsRegular() && j.InProject(source.Real) {
			result = result.graver(j.inRepository(move, source, lost))
		}
	}
	return result
}

// pathSet is a union of git's pathspecs.
type pathSet []func(path string) bool

func (s pathSet) has(path string) bool {
	return slices.ContainsFunc(s, func(covers func(string) bool) bool { return covers(path) })
}

// treeState says how earlier steps have changed what git status reports now.
type treeState struct {
	trackedSaved, untrackedSaved pathSet // in a commit or a stash
	staged, added                pathSet // edits and new files that are in the index
	unstashed                    bool    // a stash has been popped into the tree, and exists nowhere else
}

func (j *Judge) stateBefore(call *detector.Call, root string) (state treeState) {
	if call == nil {
		return state
	}
	applied := false
	for _, step := range j.earlier().gitCalls {
		if step.Number >= call.Number || utils.RepoRoot(utils.Resolve(step.Dir.Text)) != root || step.DryRun() {
			continue
		}
		switch sub := step.Sub(); {
		case sub == "stash apply":
			state, applied = treeState{unstashed: state.unstashed}, true
		case sub == "stash pop" || sub == "stash branch" || applied && (sub == "stash drop" || sub == "stash clear"):
			state = treeState{unstashed: true}
		case call.After(step) && !step.Has("-p --pathspec-from-file") && word.Join(step.Operands, "").Known():
			state.apply(step, root)
		}
	}
	return state
}

// apply counts a step that has succeeded.
func (s *treeState) apply(step *detector.Call, root string) {
	pathspecs := step.Operands
	if step.Sub() == "stash save" {
		pathspecs = nil // they are its message
	}
	covers := Repository{dir: utils.Resolve(step.Dir.Text), root: root, wholly: true}.covering(pathspecs)
	switch step.Sub() {
	case "stash", "stash push", "stash save":
		if step.Has("-k -S") {
			return
		}
		s.trackedSaved, s.unstashed = append(s.trackedSaved, covers), s.unstashed && !covers(root+"/*")
		if step.Has("-u -a") {
			s.untrackedSaved = append(s.untrackedSaved, covers)
		}
	case "add":
		if !step.Has("-N") {
			s.staged = append(s.staged, covers)
		}
		if !step.Has("-N -u") {
			s.added = append(s.added, covers)
		}
	case "commit":
		if len(pathspecs) > 0 || step.Has("-a") {
			s.trackedSaved = append(s.trackedSaved, covers)
		}
		if len(pathspecs) == 0 {
			s.trackedSaved, s.untrackedSaved = append(s.trackedSaved, s.staged...), append(s.untrackedSaved, s.added...)
			s.staged, s.added = nil, nil
		}
		s.unstashed = s.unstashed && !s.trackedSaved.has(root+"/*")
	}
}

// keepsBranch reports whether an earlier step has certainly merged a branch, pushed it, or given its commits another name.
func (r Repository) keepsBranch(name string) bool {
	return slices.ContainsFunc(r.judge.earlier().gitCalls, func(step *detector.Call) bool {
		if step.Number >= r.call.Number || !r.call.After(step) || step.DryRun() || step.Dir != r.call.Dir ||
			step.Has("-d -D -l --contains --merged --no-merged --squash --no-commit") {
			return false
		}
		sources := step.Operands[min(1, len(step.Operands)):]
		if step.Sub() == "merge" {
			sources = step.Operands
		}
		return utils.HasField("branch tag merge push", step.Sub()) &&
			slices.ContainsFunc(sources, func(source word.Word) bool { return strings.HasPrefix(source.Text+":", name+":") })
	})
}

// Stashed reports whether an earlier step of the command may have made a stash, and whether one has certainly applied a stash.
func (j *Judge) Stashed(call *detector.Call) (made, applied bool) {
	for _, step := range j.earlier().gitCalls {
		if step.Number < call.Number {
			made = made || slices.Contains([]string{"stash", "stash push", "stash save"}, step.Sub())
			applied = applied || step.Sub() == "stash apply" && call.After(step) && step.Operand(0).Text == call.Operand(0).Text
		}
	}
	return made, applied
}
