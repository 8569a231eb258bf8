package loss

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
)

// movedOverEachOther returns the files from outside the project that the command moves to one and the same name, as a
// loop does whose destination is no folder. Each replaces the one before. The first such move answers for them all.
func (j *Judge) movedOverEachOther(first *facts.Access) (lost Loss) {
	name := j.newName(first)
	if name == "" || j.collided[name] {
		return lost
	}
	j.collided[name] = true
	var files []string
	for _, access := range j.facts.Accesses {
		switch {
		case access.Step < first.Step || len(files) > maxItems:
		case j.newName(access) == name:
			files = append(files, j.regularFiles(access)...)
		case access.Role != program.Write && access.Role != program.List && filepath.Clean(access.Path.Text) == name:
			return Loss{} // the command takes each file away again, or uses it
		}
	}
	seen := map[string]bool{name: true}
	files = slices.DeleteFunc(files, func(path string) (isRepeated bool) {
		isRepeated, seen[path] = seen[path], true
		return isRepeated
	})
	for _, path := range files[:max(len(files)-1, 0)] {
		if j.places.Zone(path) == place.Outside && !j.isCopiedApartFromMoves(path, first) {
			lost.add(Sure(Outside, PlainFile, path))
		}
	}
	return lost
}

// newName returns the name that mv gives to its one source whatever that is called, or "".
func (j *Judge) newName(access *facts.Access) string {
	call := access.Call
	if access.MovedTo.Text == "" || call == nil || call.Name != "mv" || len(call.Operands) != 2 {
		return ""
	}
	to := call.Operands[1]
	keepsEach := call.Has("-n -b --backup -t -i") || strings.HasSuffix(to.Text, "/") || call.World.IsDir(to)
	if keepsEach || to.IsGlob() {
		return ""
	}
	for hole := range to.Holes() {
		if !hole.Unset && !j.isTime(hole) {
			return ""
		}
	}
	return filepath.Clean(word.Under(call.Dir, to).Fill(func(hole *word.Hole) string {
		if hole.Unset {
			return ""
		}
		return hole.Source
	}).Text)
}

// isTime reports whether a hole is the present time in whole seconds or less exactly, which a loop's rounds share.
func (j *Judge) isTime(hole *word.Hole) bool {
	if hole.Call == 0 {
		return false
	}
	call := j.facts.Calls[hole.Call-1]
	format := call.Operand(0)
	return call.Name == "date" && program.OnlyOf(call.Options, "-u") && format.Known() && !strings.Contains(format.Text, "N")
}

func (j *Judge) regularFiles(access *facts.Access) (files []string) {
	targets, _ := access.Targets() // what cannot be listed is not counted
	for _, target := range targets {
		j.walk(Outside, target, target.Real, func(path string, entry fs.DirEntry) error {
			if entry.IsDir() && access.Filter == nil || len(files) > maxItems {
				return fs.SkipAll
			}
			if entry.Type().IsRegular() {
				files = append(files, path)
			}
			return nil
		})
	}
	return files
}

func (j *Judge) isCopiedApartFromMoves(path string, move *facts.Access) bool {
	return j.hasBackup(path, move.Scope, move.Step, func(b backup) bool { return !b.isMove })
}
