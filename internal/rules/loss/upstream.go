package loss

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxUpstream is the number of calls that are traced back from one path.
const maxUpstream = 64

// upstream returns the calls whose output flows into a path, also through programs that are not followed.
func (j *Judge) upstream(path word.Word) (calls []*facts.Call) {
	for pending := []word.Word{path}; len(pending) > 0; pending = pending[1:] {
		for hole := range pending[0].Sources() {
			if len(calls) == maxUpstream {
				return calls
			}
			if hole.Call > 0 && !slices.Contains(calls, j.facts.Calls[hole.Call-1]) {
				call := j.facts.Calls[hole.Call-1]
				calls, pending = append(calls, call), append(pending, call.Stdin)
			}
		}
	}
	return calls
}

// listsProject reports whether a path comes from git's list of the project's files.
func (j *Judge) listsProject(path word.Word) bool {
	return slices.ContainsFunc(j.upstream(path), func(call *facts.Call) bool {
		return call.Name == "git" && utils.HasField("ls-files diff status", call.Sub()) && !call.Has("-d --deleted")
	})
}

// pickedFromOutside judges a deletion of names that an unknown filter picks from a list of files beyond the project,
// as in md5sum ~/Photos/* | sort | awk ... | xargs rm. It may take any of them.
func (j *Judge) pickedFromOutside(deletion *facts.Access) (lost Loss) {
	if deletion.Path.Hole() == nil || deletion.InScript() {
		return lost
	}
	for _, list := range j.listsBehind(deletion.Path) {
		if j.places.Zone(utils.Resolve(list.Path.Text)) != place.Outside || !list.Path.Known() {
			continue
		}
		listed := deletion.At(list.Path)
		listed.Recursive, listed.Filter = list.Recursive, list.Filter
		if atStake := j.deletion(listed); atStake.Kind != Nothing {
			atStake.Kind = Outside
			lost.add(atStake.doubtful())
		}
	}
	return lost
}

// listsBehind returns the files that the calls upstream of a path list, search or are given.
func (j *Judge) listsBehind(path word.Word) (lists []program.FileUse) {
	calls, inputs := j.upstream(path), []word.Word{path}
	for _, access := range j.facts.Accesses {
		isList := access.Role == program.List || access.Path.IsGlob()
		if isList && slices.Contains(calls, access.Call) && !access.Remote {
			lists = append(lists, program.FileUse{Path: access.Path, Recursive: true, Filter: access.Filter})
		}
	}
	for _, call := range calls {
		inputs = append(inputs, call.Stdin, word.Join(call.Operands, "\n"))
		lists = append(lists, wildcardsAndFolders(call)...)
	}
	for hole := range word.Join(inputs, "\n").Sources() {
		for _, root := range hole.Roots {
			lists = append(lists, program.FileUse{Path: word.Under(hole.Path, root), Filter: hole.Filter})
		}
	}
	return lists
}

// wildcardsAndFolders returns the listing in a call's input, and the folders that an unknown program is given.
func wildcardsAndFolders(call *facts.Call) (lists []program.FileUse) {
	if first, _, _ := strings.Cut(call.Stdin.Raw(), "\n"); call.Stdin.With(first).IsGlob() {
		lists = append(lists, program.FileUse{Path: word.Under(call.Dir, call.Stdin.With(first))})
	}
	for _, operand := range call.Operands {
		if isSearcher := len(call.Specs) == 0 || program.FindsDuplicates(call.Name); isSearcher && call.World.IsDir(operand) {
			lists = append(lists, program.FileUse{Path: word.Under(call.Dir, operand), Recursive: true})
		}
	}
	return lists
}
