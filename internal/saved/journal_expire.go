package saved

import (
	"slices"
	"time"
)

// expireJournal drops the lines that are too old, and the oldest ones of a journal that takes over a tenth of the store.
// A call's lines go together, since the undo of a part could remove a moved file without bringing it back.
func (p *Project) expireJournal() ([]line, error) {
	lines, err := readJournal(p.dir, "")
	if err != nil {
		return nil, err
	}
	count, isRecent := len(lines), map[string]bool{}
	for _, l := range lines {
		if time.Since(l.Seen) <= p.store.Limits.MaxAge {
			isRecent[l.group()] = true
		}
	}
	lines = slices.DeleteFunc(lines, func(l line) bool { return !isRecent[l.group()] })
	if fileSize(p.path(journalName)) > p.store.Limits.MaxSize/10 && len(lines) == count {
		lines = withoutOlderHalf(lines)
	}
	if len(lines) < count {
		err = p.rewriteJournal(lines)
	}
	return lines, err
}

// withoutOlderHalf drops about half of the changes, the oldest first. The calls that destroyed a file go only
// when little else is left, and the latest call stays.
func withoutOlderHalf(lines []line) []line {
	var groups []string
	var total, dropped int
	var latestCall string
	weight, isLossy := map[string]int{}, map[string]bool{}
	for _, l := range lines {
		group := l.group()
		if weight[group] == 0 {
			groups = append(groups, group)
		}
		if l.Call != nil {
			latestCall = group
		}
		weight[group], total = weight[group]+1+len(l.Changes), total+1+len(l.Changes)
		isLossy[group] = isLossy[group] || len(l.Lost) > 0 || slices.ContainsFunc(l.Changes, func(c Change) bool { return c.Part == Work && c.isLossy() })
	}
	isDropped := map[string]bool{}
	dropOldest := func(lossy bool) {
		for _, group := range groups {
			if isLossy[group] == lossy && group != latestCall && dropped < total/2 {
				isDropped[group], dropped = true, dropped+weight[group]
			}
		}
	}
	if dropOldest(false); dropped < (total-weight[latestCall])/4 {
		dropOldest(true)
	}
	return slices.DeleteFunc(lines, func(l line) bool { return isDropped[l.group()] })
}

func (p *Project) rewriteJournal(lines []line) error {
	data, err := encodeLines(lines)
	if err != nil {
		return err
	}
	return replaceFile(p.path(journalName), onePiece(data))
}
