package recap

import (
	"slices"
	"strings"
)

// maxEdits bounds the comparison of two versions, whose cost grows with its square.
const maxEdits = 10_000

// changedLines counts as git diff --numstat does. ok is false if the texts differ in more than maxEdits shared lines.
// The diff library matches only around lines that are unique, so its counts can be higher.
func changedLines(before, after string) (added, removed int, ok bool) {
	old, current := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	start, end := 0, 0
	for start < min(len(old), len(current)) && old[start] == current[start] {
		start++
	}
	for start+end < min(len(old), len(current)) && old[len(old)-1-end] == current[len(current)-1-end] {
		end++
	}
	old, current = old[start:len(old)-end], current[start:len(current)-end]

	a, b := among(old, current), among(current, old)
	edits, ok := editDistance(a, b)
	kept := (len(a) + len(b) - edits) / 2
	return len(current) - kept, len(old) - kept, ok
}

// among returns the lines that others has too. No other can have been kept.
func among(lines, others []string) []string {
	has := make(map[string]bool, len(others))
	for _, line := range others {
		has[line] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !has[line] })
}

// editDistance returns the fewest insertions and deletions that turn a into b, by Myers's algorithm.
func editDistance(a, b []string) (edits int, ok bool) {
	limit := min(len(a)+len(b), maxEdits)
	furthest := make([]int, 2*limit+3) // on each diagonal, how many lines of a are used up
	for edits = 0; edits <= limit; edits++ {
		for diagonal := -edits; diagonal <= edits; diagonal += 2 {
			at := diagonal + limit + 1
			x := furthest[at-1] + 1
			if diagonal == -edits || diagonal != edits && furthest[at-1] < furthest[at+1] {
				x = furthest[at+1]
			}
			for x < len(a) && x-diagonal < len(b) && a[x] == b[x-diagonal] {
				x++
			}
			if furthest[at] = x; x >= len(a) && x-diagonal >= len(b) {
				return edits, true
			}
		}
	}
	return 0, false
}
