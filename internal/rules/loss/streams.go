package loss

import (
	"slices"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// writesOfOutput returns the steps that put all that a call prints into a file, as it is or compressed.
func (j *Judge) writesOfOutput(call *facts.Call) (writes []*facts.Access) {
	for _, write := range j.facts.Accesses {
		if write.Role != program.Write && write.Role != program.Append || write.Content == nil {
			continue
		}
		if passesOn := write.Call == nil || write.Call.Name == "tee"; passesOn && j.holdsOutput(*write.Content, call) {
			writes = append(writes, write)
		}
	}
	return writes
}

func (j *Judge) holdsOutput(content word.Word, call *facts.Call) bool {
	return slices.ContainsFunc(slices.Collect(content.Holes()), func(hole *word.Hole) bool {
		if hole.Call <= call.Number {
			return hole.Call == call.Number
		}
		filter := j.facts.Calls[hole.Call-1]
		compresses := utils.HasField(compressors, filter.Name) && program.OnlyOf(filter.Options, faithfulOptions(filter.Name))
		return compresses && len(filter.Operands) == 0 && j.holdsOutput(filter.Stdin, call)
	})
}

// printsArchive reports whether a call packs its files to standard output.
func printsArchive(call *facts.Call) bool {
	archive, hasFile := call.Value("-f")
	if call.Name == "tar" {
		return call.Has("-c") && (!hasFile || archive.Text == "-")
	}
	return utils.HasField(compressors, call.Name) && call.Has("-c")
}
