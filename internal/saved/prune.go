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

// grace is how long the objects of a lost repository do not count towards the store's limit. They take no more of the disk
// than before, and a large one would otherwise be dropped by the very next call.
const grace = time.Hour

// The modification time of this file in the store is that of the next pruning.
const nextPruning = "/next-pruning"

// expireIfDue drops what is older than the limit, in every project, a few times in that period and at most daily.
func (p *Project) expireIfDue(ctx context.Context) {
	period := min(24*time.Hour, p.store.Limits.MaxAge/4)
	info, err := os.Lstat(p.store.Dir + nextPruning)
	isNotYet := err == nil && time.Until(info.ModTime()) > 0 && time.Until(info.ModTime()) <= period
	if p.failure != nil || isNotYet {
		return
	}
	p.fail(p.store.pruneIn(period))
	if err == nil {
		state.Folder(p.store.Dir + "/calls").Prune(longestCall)
		p.prune(ctx, need{upTo: lastVersion})
	}
}

func (s *Store) pruneIn(wait time.Duration) error {
	err, due := os.WriteFile(s.Dir+nextPruning, nil, 0o600), time.Now().Add(wait)
	_ = os.Chtimes(s.Dir+nextPruning, due, due) // at worst it comes too early
	return err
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
	var used int64 // of the projects at hand
	for _, project := range projects {
		items = append(items, project.takeStock(project != p, n.overdraft == 0)...)
		project.writeState()
		used += project.state.Used + int64(project.manifest.size)
	}
	total := p.state.Used + p.store.usedExcept(p.dir)
	freed := usedBefore - total
	wanted := max(n.bytes-freed, used-limit)
	items = slices.DeleteFunc(items, func(it item) bool { return it.worth > n.upTo || it.size == 0 })
	switch available := sizeOf(items); {
	case used > limit:
	case total > limit:
		items = nil // a project that is in use has just outgrown the store, and will make room itself
	case freed+available <= n.overdraft:
		items = nil // others have filled the disk so far that all of these would make no room
	case available < wanted:
		items = slices.DeleteFunc(items, func(it item) bool { return it.worth == lastVersion }) // too dear for a part of the room
	}
	dropped := map[*Project]map[string]bool{}
	for _, it := range leastWorth(items, wanted, limit/10) {
		if dropped[it.project] == nil {
			dropped[it.project] = map[string]bool{}
		}
		dropped[it.project][it.name] = true
		it.project.state.Used, wanted = it.project.state.Used-it.size, wanted-it.size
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

func sizeOf(items []item) (bytes int64) {
	for _, it := range items {
		bytes += it.size
	}
	return bytes
}

// leastWorth chooses the items that free the wanted bytes at the least cost. It adds superseded
// ones for some spare bytes, so that the next calls need not prune again.
func leastWorth(items []item, wanted, spare int64) (chosen []item) {
	if wanted <= 0 {
		return nil
	}
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Or(cmp.Compare(a.worth, b.worth), a.seen.Compare(b.seen)) })
	isChosen, count := make([]bool, len(items)), 0
	for ; count < len(items) && wanted > 0; count++ {
		isChosen[count], wanted = true, wanted-items[count].size
	}
	// The last one may be so large that it makes others needless.
	for i, it := range slices.Backward(items[:count]) {
		if wanted+it.size <= 0 {
			isChosen[i], wanted = false, wanted+it.size
		}
	}
	for i, it := range items {
		if isSpare := it.worth <= superseded && wanted+spare > 0; isSpare && !isChosen[i] {
			isChosen[i], wanted = true, wanted-it.size
		}
		if isChosen[i] {
			chosen = append(chosen, it)
		}
	}
	return chosen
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
func (p *Project) takeStock(isOther, grantsGrace bool) (items []item) {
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
	unused, isInGrace := map[string]bool{}, false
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
			if grantsGrace && it.isLostObject && time.Since(it.seen) < grace {
				isInGrace = true
				continue
			}
			// A file that git still has costs nothing.
			if it.project, it.name = p, name; sys.StatOf(info).Links == 1 {
				it.size = onDisk(info.Size())
				p.state.Used, items = p.state.Used+it.size, append(items, it)
			}
		}
	}
	if p.drop(unused); isInGrace {
		_ = p.store.pruneIn(grace) // or else the daily pruning counts them
	}
	return items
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
