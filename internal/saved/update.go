package saved

import (
	"context"
	"slices"
	"time"
)

// request says what an update scans, and why.
type request struct {
	reach    *Reach   // what that names is saved first
	quick    bool     // see scan.quick
	ending   *running // the call that has just ended, or nil
	keepsAll bool     // no older version may be dropped to make room
	next     *Call    // the call that is about to begin, or nil
}

// outcome is what an update has found.
type outcome struct {
	changes map[*running][]Change // by their cause; nil stands for whoever else changes files
	unsaved []Unsaved
}

// update scans, keeps the content of what has changed, and records the changes.
// A failure to write is not an error here: see Project.failure.
func (p *Project) update(ctx context.Context, r request) (outcome, error) {
	s, shortfall, err := p.scanAndPlan(ctx, r)
	mayDrop := !r.keepsAll && !r.reach.RunsUndo // an undo may need any of the older versions
	if err == nil && shortfall > 0 && mayDrop && p.makeRoom(ctx, shortfall, s.overdraft, r) {
		s, _, err = p.scanAndPlan(ctx, r) // making room may have changed the manifest
	}
	if err != nil {
		return outcome{}, err
	}
	p.keepPending(s)
	result := outcome{unsaved: s.settle(), changes: map[*running][]Change{}}
	s.compareRefs()
	p.findStopped()
	for i := range s.changes {
		change := &s.changes[i]
		cause := p.causeOf(change, r.ending, r.next)
		result.changes[cause] = append(result.changes[cause], *change)
		if isByJob := cause != nil && cause != r.ending && cause.leftJob(); isByJob && cause.Unjudged.IsZero() {
			cause.Unjudged = time.Now()
		}
		if change.Part == GitObject && change.Removed() {
			p.state.Used += onDisk(change.Before.Size) // the store's link is now the only one
		}
	}
	for folder, l := range s.listings {
		if l == nil {
			p.manifest.drop(folder)
		} else {
			p.manifest.put(folder, l)
		}
	}
	p.commit(result)
	return result, nil
}

func (p *Project) scanAndPlan(ctx context.Context, r request) (s *scan, shortfall int64, err error) {
	s = p.newScan(ctx, r.quick)
	if err := s.look(r.reach.targets()); err != nil {
		return nil, 0, err
	}
	// A few files are simply copied, unless they do not fit: then it matters whether git has them.
	if !s.isWorthAskingGit() && p.allot(s, r) == 0 && !slices.ContainsFunc(s.pending, (*pendingFile).isTurnedAway) {
		return s, 0, nil
	}
	if err := s.askGit(); err != nil {
		return nil, 0, err
	}
	return s, p.allot(s, r), nil
}

func (f *pendingFile) isTurnedAway() bool {
	return !f.mayCopy && f.part != GitObject && f.why != Secret
}

// commit writes the journal before the manifest. After a kill between the two, the next scan finds the same changes again.
func (p *Project) commit(result outcome) {
	if p.manifest.path == "" || p.unrecorded != nil {
		return
	}
	var lines []line
	now := time.Now()
	for cause, changes := range result.changes {
		if cause == nil {
			lines = append(lines, line{Seen: now, Changes: changes})
			continue
		}
		named, others := line{Seen: now, Call: &cause.Call, Named: true}, line{Seen: now, Call: &cause.Call}
		for _, change := range changes {
			if cause.names(string(change.Path)) {
				named.Changes = append(named.Changes, change)
			} else {
				others.Changes = append(others.Changes, change)
			}
		}
		for _, l := range [...]line{named, others} {
			if len(l.Changes) > 0 {
				lines = append(lines, l)
			}
		}
	}
	if p.unrecorded = p.appendToJournal(lines); p.unrecorded != nil {
		p.fail(p.unrecorded)
		return
	}
	for cause := range result.changes {
		if cause != nil {
			cause.Recorded = true
		}
	}
	p.fail(p.manifest.commit())
}
