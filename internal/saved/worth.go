package saved

import (
	"maps"
	"os"
	"slices"
	"time"
)

// worth orders what the store can drop. What is worth least goes first.
type worth uint8

const (
	repacked    worth = iota // an object file that git has replaced by a new pack
	superseded               // an earlier version of a file that lives on
	stillOnDisk              // the copy of an idle project's file, which its next call saves again
	lastVersion              // of a file that was removed, emptied, cut or told as lost; or whatever the latest call has replaced
	needed                   // for the project's present state; never dropped
)

// item is one file in a project's store.
type item struct {
	project *Project
	name    string // below the project's folder
	size    int64  // that dropping it frees
	worth   worth
	seen    time.Time

	isLostObject bool // of a repository whose loss was told
}

func worthOfCopy(path string, e *entry) worth {
	if info, err := os.Lstat(path); err == nil && info.Size() == e.Size && info.ModTime().UnixNano() == e.Modified {
		return stillOnDisk
	}
	return lastVersion
}

// stock holds the worth of a project's stored files, by name.
type stock map[string]item

func (s stock) raise(name string, to item) {
	it, found := s[name]
	isNewer := to.worth == it.worth && to.seen.After(it.seen)
	if name != "" && (!found || to.worth > it.worth || isNewer) {
		s[name] = to
	}
}

// storedName returns the file that holds a version, or "".
func storedName(path Name, v Version) string {
	switch {
	case v.Held == Linked:
		return relativeLinkPath(path)
	case v.Held == Copied && v.Size > 0:
		return relativeCopyPath(v.ID)
	}
	return ""
}

// callSummary is what the journal says of one call, or of one scan between calls.
type callSummary struct {
	lost     map[Name]bool // the paths and repositories whose loss was told
	repacked map[Name]bool // .git folders
}

func summarise(lines []line) (byGroup map[string]callSummary, latestCall string) {
	byGroup = map[string]callSummary{}
	for _, l := range lines {
		h, found := byGroup[l.group()]
		if !found {
			h = callSummary{lost: map[Name]bool{}, repacked: map[Name]bool{}}
			byGroup[l.group()] = h
		}
		for _, path := range l.Lost {
			h.lost[path] = true
		}
		maps.Copy(h.repacked, repackedBy(l.Changes))
		if l.Call != nil {
			latestCall = l.Call.ID
		}
	}
	return byGroup, latestCall
}

func worthOfHistory(lines []line) stock {
	result, hasLastVersion := stock{}, map[Name]bool{}
	summaries, latestCall := summarise(lines)
	for _, l := range slices.Backward(lines) {
		h, isLatest := summaries[l.group()], l.group() == latestCall
		for _, c := range l.Changes {
			before := item{worth: superseded, seen: l.Seen, isLostObject: c.Part == GitObject && h.lost[c.GitDir]}
			isLast := c.isLossy() && !hasLastVersion[c.Path]
			switch isTold := h.lost[c.Path] || h.lost[c.GitDir]; {
			case c.Part == GitObject && h.repacked[c.GitDir] && len(h.lost) == 0:
				before.worth = repacked
			case isLast || isTold || isLatest:
				before.worth, hasLastVersion[c.Path] = lastVersion, hasLastVersion[c.Path] || c.isLossy()
			}
			if name := storedName(c.Path, c.Before); before.worth == lastVersion || result[name].seen.IsZero() {
				result.raise(name, before)
			}
			if name := storedName(c.Path, c.After); result[name].seen.IsZero() {
				result.raise(name, item{worth: superseded, seen: l.Seen})
			}
		}
	}
	return result
}
