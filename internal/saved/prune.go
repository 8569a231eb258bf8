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
	lastVersion              // of a file that was removed, emptied or cut; or whatever the latest call has replaced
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
		state.Folder(p.store.Dir + "/calls").Prune(24 * time.Hour)
		p.prune(ctx, 0, lastVersion)
	}
}

// makeRoom drops older versions to free some bytes, and reports whether it has tried.
func (p *Project) makeRoom(ctx context.Context, shortfall int64, r request) bool {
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
	if !p.prune(ctx, shortfall, upTo) {
		p.state.Squeezed = time.Now()
	}
	return true
}

// prune drops what has expired, and then what is worth least, up to a worth, until it has freed the wanted bytes
// and the store is within its limit. It reports whether it has. Projects that are in use are left alone.
func (p *Project) prune(ctx context.Context, wanted int64, upTo worth) bool {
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
	wanted = max(wanted-(usedBefore-used), used-limit)
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Or(cmp.Compare(a.worth, b.worth), a.seen.Compare(b.seen)) })
	var available int64
	for _, it := range items {
		if it.worth <= upTo {
			available += it.size
		}
	}

	dropped := map[*Project]map[string]bool{}
	spare := limit / 10 // so that the next calls need not do this again
	for _, it := range items {
		isInVain := it.worth == lastVersion && available < wanted && used <= limit // it would not make enough room
		isNeeded := wanted > 0 && it.worth <= upTo && !isInVain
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
		if project != p && time.Since(project.state.LastUsed) > p.store.Limits.MaxAge {
			_ = os.RemoveAll(project.dir) // the next pruning tries again
		}
	}
	return wanted <= 0
}

// takeStock drops what has expired or is referred to by nothing, counts what is left, and returns it.
func (p *Project) takeStock(isOther bool) (items []item) {
	lines, err := p.expireJournal()
	if err != nil {
		return nil // without the journal, nothing can be told to be unused
	}
	isIdle := !slices.ContainsFunc(p.state.Running, func(r *running) bool { return !r.Passed && time.Since(r.Started) < maxBlameTime })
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
	var latestCall string
	for _, l := range slices.Backward(lines) {
		if l.Call != nil && latestCall == "" {
			latestCall = l.Call.ID
		}
		isRepack := slices.ContainsFunc(l.Changes, func(c Change) bool { return c.Part == GitObject && c.Added() && isPack(c) })
		for _, c := range l.Changes {
			before := item{worth: superseded, seen: l.Seen}
			isLossy := c.isLossy() && !isRepack
			if isLossy && !hasLastVersion[c.Path] || l.Call != nil && l.Call.ID == latestCall {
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
func (p *Project) expireJournal() ([]line, error) {
	lines, err := readJournal(p.dir, "")
	if err != nil {
		return nil, err
	}
	count := len(lines)
	lines = slices.DeleteFunc(lines, func(l line) bool { return time.Since(l.Seen) > p.store.Limits.MaxAge })
	if fileSize(p.path(journalName)) > p.store.Limits.MaxSize/10 && len(lines) == count {
		lines = withoutOlderHalf(lines)
	}
	if len(lines) < count {
		err = p.rewriteJournal(lines)
	}
	return lines, err
}

// withoutOlderHalf drops up to half of the changes, the oldest first. The calls that destroyed a file go only when little else is left.
func withoutOlderHalf(lines []line) []line {
	callOf := func(l line) string {
		if l.Call == nil {
			return l.Seen.String()
		}
		return l.Call.ID
	}
	isKept, total := map[string]bool{}, 0
	for _, l := range lines {
		total += 1 + len(l.Changes)
		if slices.ContainsFunc(l.Changes, func(c Change) bool { return c.Part == Work && c.isLossy() }) {
			isKept[callOf(l)] = true
		}
	}
	dropped := 0
	rest := slices.DeleteFunc(slices.Clone(lines), func(l line) bool {
		if isKept[callOf(l)] || dropped >= total/2 {
			return false
		}
		dropped += 1 + len(l.Changes)
		return true
	})
	if dropped < total/4 {
		return lines[len(lines)/2:]
	}
	return rest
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
