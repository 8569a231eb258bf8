package loss

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// diskSteps is what the command itself makes and moves.
type diskSteps struct {
	made    map[string]int // real path of a new file or folder -> the step that makes it
	moves   []*facts.Access
	movedTo []string // the real path of each move's destination

	arrivals []arrival // of all moves, also of those to a computed name
}

// An arrival is a move, with its destination as [Judge.locate] gives it.
type arrival struct {
	move *facts.Access
	to   string
}

func (j *Judge) diskSteps() *diskSteps {
	if j.disk != nil {
		return j.disk
	}
	j.disk = &diskSteps{made: map[string]int{}}
	for _, access := range j.facts.Accesses {
		switch {
		case access.Remote || !access.Path.Known():
		case access.MovedTo.Text != "":
			j.disk.arrivals = append(j.disk.arrivals, arrival{access, j.locate(access.MovedTo)})
			if to := access.MovedTo; to.Known() && filepath.IsAbs(to.Text) {
				j.disk.moves, j.disk.movedTo = append(j.disk.moves, access), append(j.disk.movedTo, utils.Resolve(to.Text))
			}
		case access.Role == program.Create || access.Role == program.Write || access.Role == program.Append:
			if path := utils.Resolve(access.Path.Text); j.disk.made[path] == 0 && !utils.Exists(path) {
				j.disk.made[path] = max(access.Step, 1)
			}
		}
	}
	return j.disk
}

// isFresh reports whether the command has itself made path, or a folder around it, before step.
func (j *Judge) isFresh(path string, step int) bool {
	for made := j.diskSteps().made; len(made) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		if at := made[path]; at > 0 && at <= step {
			return true
		}
	}
	return false
}

// movedInto returns the earlier moves whose files would now lie at or under path.
func (j *Judge) movedInto(path string, step int) (moves []*facts.Access) {
	for i, move := range j.diskSteps().moves {
		if move.Step < step && utils.Within(j.disk.movedTo[i], path) {
			moves = append(moves, move)
		}
	}
	return moves
}

// movedUnder judges what earlier steps have moved to where a wildcard or a computed name now deletes. The disk cannot show that yet.
func (j *Judge) movedUnder(deletion *facts.Access) (lost Loss) {
	if word.IsPlain(deletion.Path.Raw()) || deletion.Filter != nil || !deletion.Recursive {
		return lost
	}
	start, _, _ := strings.Cut(filepath.Clean(deletion.Path.Raw()), word.Star)
	if !word.IsPlain(start) {
		start = ""
	}
	for _, earlier := range j.diskSteps().arrivals {
		if earlier.move.Step >= deletion.Step || !strings.HasPrefix(earlier.to, start) || j.ctx.Err() != nil {
			continue
		}
		if j.destroys(deletion, earlier.to) && !j.isTakenOut(earlier.to, earlier.move, deletion.Step) {
			moved := *earlier.move
			moved.MovedTo = word.Word{}
			lost.add(j.Of(&moved))
		}
	}
	return lost
}

// isTakenOut reports whether a step between a move and a deletion copies or moves something out of the folder of the move's target.
func (j *Judge) isTakenOut(to string, move *facts.Access, deletedAt int) bool {
	return slices.ContainsFunc(j.facts.Accesses, func(step *facts.Access) bool {
		isBetween := move.Step < step.Step && step.Step < deletedAt
		keepsContent := step.MovedTo.Text != "" || step.CopiedTo.Text != ""
		return isBetween && keepsContent && utils.Within(utils.Resolve(step.Path.Text), filepath.Dir(to))
	})
}

// addMovedIn judges a project file that was moved into a folder which is then deleted. Nobody has named it for deletion.
func (j *Judge) addMovedIn(lost *Loss, move, deletion *facts.Access, folder facts.Target) {
	to := utils.Resolve(move.MovedTo.Text)
	isNamed := to == folder.Real && !deletion.Path.IsGlob()
	if reached, _ := folder.Reaches(to, false); !reached || isNamed {
		return
	}
	j.addMovedFiles(lost, move, deletion.Step)
}

// addMovedFiles adds the project's files that a move has taken to a place which a later step deletes.
func (j *Judge) addMovedFiles(lost *Loss, move *facts.Access, deletedAt int) {
	if j.ctx.Err() != nil || j.isTakenOut(utils.Resolve(move.MovedTo.Text), move, deletedAt) {
		return
	}
	sources, _ := move.Targets()
	for _, source := range sources {
		if info, err := os.Lstat(source.Real); err == nil && info.Mode().IsRegular() && j.places.InProject(source.Real) {
			j.addInProject(lost, move, source, false)
		}
	}
}

// isMissing reports whether there is nothing at path, and no step before the call with a number can put anything there.
func (j *Judge) isMissing(path string, number int) bool {
	if _, err := os.Lstat(path); !sys.IsMissing(err) {
		return false
	}
	return !j.mayMake(path, number)
}

// mayMake reports whether a step before the call with a number may bring files to path that were not made by the command.
func (j *Judge) mayMake(path string, number int) bool {
	placesFiles := func(access *facts.Access) bool {
		if access.Step >= number || !access.Role.Changes() || access.Role == program.Delete {
			return false
		}
		to := filepath.Clean(access.Path.Text)
		return !access.Path.Known() || utils.Within(path, to) || utils.Within(to, path)
	}
	attachesFiles := func(call *facts.Call) bool {
		isMount := strings.Contains(call.Name, "mount") || utils.HasField("sshfs bindfs hdiutil udisksctl gocryptfs", call.Name)
		isGitMove := call.Name == "git" && (call.Sub() == "worktree move" || call.Sub() == "mv")
		return isMount || call.Operand(0).Text == "mount" || isGitMove
	}
	return slices.ContainsFunc(j.facts.Accesses, placesFiles) || slices.ContainsFunc(j.facts.Calls[:max(number-1, 0)], attachesFiles)
}

// isPlainFolder reports whether a path that is not there yet will be a folder that mkdir has made, with no repository of its own.
func (j *Judge) isPlainFolder(path string, number int) bool {
	bringsFiles := func(access *facts.Access) bool {
		to := utils.Resolve(access.Path.Text)
		byMkdir := access.Call != nil && access.Call.Name == "mkdir"
		isThere := utils.Within(path, to) || utils.Within(to, path+"/.git")
		return access.Step < number && access.Role.Changes() && isThere && !byMkdir
	}
	makesRepository := func(call *facts.Call) bool {
		return call.StartsWith("clone") || call.StartsWith("repo clone") || call.StartsWith("worktree add") || call.Unpacks()
	}
	return !slices.ContainsFunc(j.facts.Accesses, bringsFiles) && !slices.ContainsFunc(j.facts.Calls[:number-1], makesRepository)
}
