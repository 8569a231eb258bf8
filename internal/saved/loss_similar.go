package saved

import (
	"bytes"
	"hash/maphash"
	"slices"

	"github.com/hookrail/hookrail/pkg/utils"
)

// maxCompared is the size of the largest file whose lines are compared with another's.
const maxCompared = 1 << 20

// distinctLines returns the length of each different line, by its hash, and the sum of those lengths.
func distinctLines(seed maphash.Seed, content []byte) (lengths map[uint64]int, total int) {
	lengths = map[uint64]int{}
	for line := range bytes.Lines(content) {
		line = bytes.TrimSpace(line)
		lengths[maphash.Bytes(seed, line)] = len(line)
	}
	for _, length := range lengths {
		total += length
	}
	return lengths, total
}

// isEditedCopy reports whether a file still has a quarter of its text, as when it was edited elsewhere and copied back.
func (j *lossJudge) isEditedCopy(c Change) bool {
	if c.Before.Size > maxCompared {
		return false
	}
	before, _ := j.contents.readCopy(c.Before) // what cannot be read resembles nothing
	after, _ := utils.ReadFile(string(c.Path), maxCompared)
	seed, shared := maphash.MakeSeed(), 0
	earlier, total := distinctLines(seed, before)
	later, _ := distinctLines(seed, after)
	for line := range earlier {
		shared += later[line]
	}
	return shared > 0 && shared*4 >= total
}

// withoutRenamed drops the removed files that live on under a new name, with some edits. Each added file explains one.
func (j *lossJudge) withoutRenamed(files []LostFile, arrived arrivals) []LostFile {
	if !slices.ContainsFunc(files, func(file LostFile) bool { return file.Removed() }) {
		return files
	}
	const maxHolders = 8    // a line that many files have tells none of them apart
	const maxSide = 8 << 20 // bytes that are read of the added files, and again of the removed ones
	budget, seed := int64(maxSide), maphash.MakeSeed()
	linesOf := func(v Version) (lengths map[uint64]int, total int) {
		if v.Size > min(maxCompared, budget) {
			return nil, 0
		}
		budget -= v.Size
		content, _ := j.contents.readCopy(v) // what is not saved resembles nothing
		return distinctLines(seed, content)
	}
	holders := map[uint64][]int{} // of each line, by their place in j.changes
	for at, c := range j.changes {
		if isNew := c.Part == Work && c.Added() && !arrived.departed[c.After.ID]; !isNew {
			continue
		}
		lines, _ := linesOf(c.After)
		for line := range lines {
			if len(holders[line]) < maxHolders {
				holders[line] = append(holders[line], at)
			}
		}
	}
	budget = maxSide
	taken := map[int]bool{}
	return slices.DeleteFunc(files, func(file LostFile) bool {
		if !file.Removed() || len(holders) == 0 {
			return false
		}
		lines, total := linesOf(file.Before)
		shared, best := map[int]int{}, -1
		for line, length := range lines {
			for _, at := range holders[line] {
				if shared[at] += length; !taken[at] && shared[at] > shared[best] {
					best = at
				}
			}
		}
		isRenamed := best >= 0 && shared[best]*3 >= total*2
		taken[best] = taken[best] || isRenamed
		return isRenamed
	})
}
