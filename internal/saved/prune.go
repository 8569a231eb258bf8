package saved

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/sys"
)

// worth orders what the store can drop. What is worth least goes first.
type worth uint8

const (
	superseded  worth = iota // an earlier version of a file that lives on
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
}

// expireIfDue drops what is older than the limit, in every project, a few times in that period and at most daily.
func (p *Project) expireIfDue(ctx context.Context) {
	stamp := p.store.Dir + "/pruned"
	info, err := os.Lstat(stamp)
	if p.failure != nil || err == nil && time.Since(info.ModTime()).Abs() < min(24*time.Hour, p.store.Limits.MaxAge/4) {
		return
	}
	p.fail(os.WriteFile(stamp, nil, 0o600))
	_ = os.Chtimes(stamp, time.Now(), time.Now()) // writing nothing may leave the time alone
	if err == nil {
		state.Folder(p.store.Dir + "/calls").Prune(longestCall)
		p.prune(ctx, need{upTo: lastVersion})
	}
}

// need says how much a pruning is to free.
type need struct {
	bytes     int64
	overdraft int64 // those of the bytes that only bring the disk back to the space that must stay free
	upTo      worth // of what may be dropped for it
}

// makeRoom drops older versions to free some bytes, and reports whether it has tried.
func (p *Project) makeRoom(ctx context.Context, shortfall, overdraft int64, r request) bool {
	const pause = time.Minute
	isNamed := len(r.reach.Named) > 0 && r.next != nil
	if p.failure != nil || !isNamed && time.Since(p.state.Squeezed) < pause {
		return false
	}
	// One large save must not cost all the last versions. A call that would destroy what does not fit is asked about instead.
	upTo := stillOnDisk
	if shortfall <= p.store.Limits.MaxSize/4 {
		upTo = lastVersion
	}
	if !p.prune(ctx, need{shortfall, overdraft, upTo}) {
		p.state.Squeezed = time.Now()
	}
	return true
}

// prune drops what has expired, and then what is worth least, until the need is met
// and the store is within its limit. It reports whether it has. Projects that are in use are left alone.
func (p *Project) prune(ctx context.Context, n need) bool {
	limit, usedBefore := p.store.Limits.MaxSize, p.state.Used+p.store.usedExcept(p.dir)
	projects := []*Project{p}
	for _, dir := range p.store.projectDirs() {
		if dir == p.dir || ctx.Err() != nil {
			continue
		}
		if other, err := p.store.lock(dir, func() (func(), error) { return sys.TryLock(dir) }); err == nil {
			defer other.Close()
			projects = append(projects, other)
		}
	}
	var items []item
	for _, project := range projects {
		items = append(items, project.takeStock(project != p)...)
		project.writeState()
	}
	used := p.state.Used + p.store.usedExcept(p.dir)
	freed := usedBefore - used
	wanted := max(n.bytes-freed, used-limit)
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Or(cmp.Compare(a.worth, b.worth), a.seen.Compare(b.seen)) })
	var available int64
	for _, it := range items {
		if it.worth <= n.upTo {
			available += it.size
		}
	}
	if used <= limit && freed+available <= n.overdraft {
		items = nil // others have filled the disk so far that all of these would make no room
	}

	dropped := map[*Project]map[string]bool{}
	spare := limit / 10 // so that the next calls need not do this again
	for _, it := range items {
		isInVain := it.worth == lastVersion && available < wanted && used <= limit // it would not make enough room
		isNeeded := wanted > 0 && it.worth <= n.upTo && !isInVain
		isSpare := wanted+spare > 0 && len(dropped) > 0 && it.worth == superseded
		if it.size > 0 && (isNeeded || isSpare) {
			if dropped[it.project] == nil {
				dropped[it.project] = map[string]bool{}
			}
			dropped[it.project][it.name] = true
			it.project.state.Used -= it.size
			wanted, available, used = wanted-it.size, available-it.size, used-it.size
		}
	}
	for _, project := range projects {
		project.drop(dropped[project])
		project.state.CountedAt = 0
		project.writeState()
		if project != p && project.hasExpired() {
			project.erase()
		}
	}
	return wanted <= 0
}

// hasExpired asks the journal too, since a state that was damaged has no time of last use.
func (p *Project) hasExpired() bool {
	if time.Since(p.state.LastUsed) <= p.store.Limits.MaxAge {
		return false
	}
	lines, err := readJournal(p.dir, "")
	return err == nil && len(lines) == 0
}

// erase removes a project's store, except for its list of forgotten paths. What fails is tried again by the next pruning.
func (p *Project) erase() {
	// The manifest goes first, so that after a kill it counts on no copy that is gone.
	for _, name := range [...]string{"manifest", copiesFolder, linksFolder, journalName} {
		if os.RemoveAll(p.path(name)) != nil {
			return
		}
	}
	if len(p.state.Forgotten) == 0 {
		_ = os.RemoveAll(p.dir)
		return
	}
	p.state.Used, p.state.Running = 0, nil
	p.rewriteState()
}

// takeStock drops what has expired or is referred to by nothing, counts what is left, and returns it.
func (p *Project) takeStock(isOther bool) (items []item) {
	lines, err := p.expireJournal()
	if err != nil {
		return nil // without the journal, nothing can be told to be unused
	}
	isIdle := !slices.ContainsFunc(p.state.Running, (*running).isActive)
	if isIdle {
		p.dropOutsideListings()
	}
	stock := worthOfHistory(lines)
	p.manifest.eachFile(func(folder string, e *entry) bool {
		path := join(folder, e.name)
		if name := storedName(Name(path), e.Version); name != "" {
			value := item{worth: needed, seen: p.state.LastUsed}
			if isOther && isIdle && e.Held == Copied {
				value.worth = worthOfCopy(path, e)
			}
			stock.raise(name, value)
		}
		return false
	})

	p.state.Used = fileSize(p.path(journalName))
	unused := map[string]bool{}
	for _, folder := range [...]string{copiesFolder, linksFolder} {
		entries, _ := os.ReadDir(p.path(folder)) // it is made by the first save
		for _, entry := range entries {
			name := folder + "/" + entry.Name()
			it, isUsed := stock[name]
			info, err := entry.Info()
			if err != nil || !isUsed {
				unused[name] = true
				continue
			}
			// A file that git still has costs nothing.
			if it.project, it.name = p, name; sys.StatOf(info).Links == 1 {
				it.size = onDisk(info.Size())
				p.state.Used, items = p.state.Used+it.size, append(items, it)
			}
		}
	}
	p.drop(unused)
	return items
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
	if it, found := s[name]; name != "" && (!found || to.worth >= it.worth) {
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

func worthOfHistory(lines []line) stock {
	result, hasLastVersion := stock{}, map[Name]bool{}
	type toldLoss struct {
		call string
		path Name
	}
	wasTold := map[toldLoss]bool{}
	var latestCall string
	for _, l := range slices.Backward(lines) {
		if l.Call != nil && latestCall == "" {
			latestCall = l.Call.ID
		}
		group, repacked := l.group(), repackedBy(l.Changes)
		for _, path := range l.Lost {
			wasTold[toldLoss{group, path}] = true
		}
		for _, c := range l.Changes {
			before := item{worth: superseded, seen: l.Seen}
			isLossy := c.isLossy() && !repacked[c.GitDir]
			isLost := wasTold[toldLoss{group, c.Path}] || wasTold[toldLoss{group, c.GitDir}]
			if isLossy && !hasLastVersion[c.Path] || isLost || group == latestCall {
				before.worth, hasLastVersion[c.Path] = lastVersion, hasLastVersion[c.Path] || isLossy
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

// dropOutsideListings forgets the files beyond the project that earlier calls named. A call that names one again saves it again.
func (p *Project) dropOutsideListings() {
	inside := slices.DeleteFunc(append([]Name{p.state.Name}, p.state.Roots...), func(root Name) bool { return p.store.IsTooWide(string(root)) })
	for folder := range p.manifest.encoded {
		if !anyHolds(inside, strings.TrimSuffix(folder, refsKey(""))) {
			p.manifest.drop(folder)
		}
	}
}

// drop removes stored files by name. The manifest learns of it first, so that it never counts on one that is gone.
func (p *Project) drop(names map[string]bool) {
	losesObjects := false
	for name := range names {
		losesObjects = losesObjects || filepath.Dir(name) == linksFolder
	}
	if len(names) > 0 {
		p.manifest.eachFile(func(folder string, e *entry) bool {
			if e.Held == InGit && losesObjects {
				e.digest, e.stamp = lookAgain, stamp{}
				return true
			}
			isDropped := names[storedName(Name(join(folder, e.name)), e.Version)]
			if isDropped {
				e.Held = NotHeld
			}
			return isDropped
		})
	}
	if err := p.manifest.commit(); err != nil {
		p.spareListed(names)
	}
	for name := range names {
		_ = os.Remove(p.path(name)) // the next pruning tries again
	}
}

// spareListed takes out of names what the manifest's file counts on. On a full disk, that file cannot be brought up to date.
func (p *Project) spareListed(names map[string]bool) {
	written := loadManifest(p.manifest.path)
	defer written.release()
	countsOnObjects := false
	written.eachFile(func(folder string, e *entry) bool {
		countsOnObjects = countsOnObjects || e.Held == InGit
		delete(names, storedName(Name(join(folder, e.name)), e.Version))
		return false
	})
	if countsOnObjects {
		maps.DeleteFunc(names, func(name string, _ bool) bool { return filepath.Dir(name) == linksFolder })
	}
}
