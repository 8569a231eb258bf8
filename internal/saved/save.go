package saved

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Report is what [Project.Begin] and [Store.End] have to tell.
type Report struct {
	Unsaved []Unsaved
	Losses  []*Loss // of the call that has ended, and of the conversation's background jobs

	// TooMany says that a folder was not saved, since it has too many files. OnlyNamed says
	// that this was the project, in which only the paths that calls name are saved now.
	TooMany, OnlyNamed bool

	Failure error // why the store could not be written
}

// Begin makes sure that all that a call can change could be put back. key must be the same for [Store.End].
func (p *Project) Begin(ctx context.Context, key string, call Call, reach Reach) Report {
	if !reach.RunsUndo {
		p.expireIfDue(ctx)
	}
	if !slices.Contains(p.state.Roots, call.Root) {
		p.state.Roots = append(p.state.Roots, call.Root)
	}
	if p.state.Limits.MaxFiles != p.store.Limits.MaxFiles {
		p.state.HugeSince = time.Time{} // the project may fit now
	}
	reach.Named = widenAll(reach.Named)
	p.closeUnended(ctx, &call)
	found, report := p.saveBefore(ctx, &call, &reach)

	// A hook that is registered twice begins the same call twice.
	p.state.Running = slices.DeleteFunc(p.state.Running, func(r *running) bool { return r.Key == key && r.Ended.IsZero() })
	report.Losses = p.lossesOfJobs(ctx, call.Session)
	p.retire(reach.Whole)
	call.ID, call.Started = newID(), time.Now()
	p.state.Running = append(p.state.Running, &running{Call: call, Reach: reach, Key: key})
	p.state.LastUsed, p.state.Limits = call.Started, p.store.Limits
	report.Unsaved = found.unsaved
	if p.manifest.path != "" {
		if err := cmp.Or(p.appendState(), p.store.mark(key, p.dir)); err != nil {
			p.fail(err)
			report.Unsaved = p.unsavedWithoutRecord(ctx, reach, found.unsaved)
		}
	}
	report.Failure = p.failure
	return report
}

// unsavedWithoutRecord is for a call that could not be written down. No undo would find the copies of what it names, so they do not count.
func (p *Project) unsavedWithoutRecord(ctx context.Context, reach Reach, unsaved []Unsaved) []Unsaved {
	empty := p.store.outOfOrder(p.failure)
	empty.state.Roots = p.state.Roots
	found, err := empty.update(ctx, request{reach: &Reach{Named: reach.Named}})
	if err != nil {
		return unsaved
	}
	return append(slices.DeleteFunc(unsaved, func(file Unsaved) bool { return reach.names(file.Path) }), found.unsaved...)
}

// closeUnended deals with an agent's earlier calls that never reported an end. Most were refused, but a hook
// may also have been killed, and some clients are silent after a failure. So what changed meanwhile is put down to them.
func (p *Project) closeUnended(ctx context.Context, next *Call) {
	for _, r := range p.state.Running {
		if r.Ended.IsZero() && !r.Passed && r.isAgentOf(next) {
			_, _ = p.update(ctx, request{reach: &r.Reach, next: next, keepsAll: true}) // too many files were reported when it began
			r.Passed = true
		}
	}
}

// retryHuge is how long a project with too many files is not scanned again.
const retryHuge = 24 * time.Hour

// saveBefore saves all that a call can reach. If that is too many files, it narrows the reach to what can be saved.
func (p *Project) saveBefore(ctx context.Context, call *Call, reach *Reach) (found outcome, report Report) {
	named := Reach{Named: reach.Named, RunsUndo: reach.RunsUndo}
	// The named paths get their turn even if the project takes all the time there is.
	wholeCtx := ctx
	if deadline, ok := ctx.Deadline(); ok && len(reach.Named) > 0 {
		var cancel context.CancelFunc
		wholeCtx, cancel = context.WithTimeout(ctx, time.Until(deadline)*3/4)
		defer cancel()
	}
	err, isHuge := ErrTooManyFiles, false
	if len(reach.Whole) == 0 || time.Since(p.state.HugeSince) > retryHuge {
		found, err = p.update(wholeCtx, request{reach: reach, next: call})
		if len(reach.Whole) > 0 {
			// One slow scan proves nothing: the disk may have been busy, or the computer asleep.
			isSlow := errors.Is(err, errSlowScan)
			isHuge, p.state.WasSlow = err != nil && (!isSlow || p.state.WasSlow), isSlow
		}
	}
	if err != nil && len(reach.Whole) > 0 {
		if found, err = p.update(ctx, request{reach: &named, next: call}); err == nil {
			report.OnlyNamed, reach.Whole = true, nil
			if isHuge {
				p.state.HugeSince = time.Now()
			}
		}
	}
	if err != nil {
		report.TooMany, *reach = true, Reach{}
	}
	return found, report
}

// widenAll returns the targets that must be scanned so that changes to the named paths can be undone.
// Missing folders may be made on the way to a path, and a file in .git means nothing apart from the others.
func widenAll(named []Target) (targets []Target) {
	widened, seen := map[string]Name{}, map[Target]bool{}
	for _, target := range named {
		folder := filepath.Dir(string(target.Path))
		if _, found := widened[folder]; !found {
			widened[folder] = widen(folder)
		}
		if widened[folder] != "" {
			target = Target{Path: widened[folder]}
		}
		if !seen[target] {
			seen[target], targets = true, append(targets, target)
		}
	}
	all := Reach{Named: targets}
	return slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return all.entersAbove(string(t.Path)) })
}

// widen returns the folder that must be scanned for the sake of a file in folder, or "".
func widen(folder string) (wider Name) {
	if above, _, found := strings.Cut(folder+"/", "/.git/"); found {
		folder, wider = above, Name(above+"/.git")
	}
	for ; folder != "/" && folder != "" && (!sys.IsFolder(folder) || utils.Resolve(folder) != folder); folder = filepath.Dir(folder) {
		wider = Name(folder)
	}
	return wider
}

// mark leaves a note of where a call is recorded. The event after a call that only reads finds none, and so costs one system call.
func (s *Store) mark(key, projectDir string) error {
	path, target := s.markPath(key), filepath.Base(projectDir)
	err := os.Symlink(target, path)
	if errors.Is(err, os.ErrNotExist) {
		err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), sys.Symlink(target, path))
	} else if errors.Is(err, os.ErrExist) {
		err = sys.Symlink(target, path)
	}
	return err
}

func (s *Store) markPath(key string) string { return s.Dir + "/calls/" + key }

// IsRunning reports whether a call has begun and not yet ended.
func (s *Store) IsRunning(key string) bool {
	_, err := os.Readlink(s.markPath(key))
	return err == nil
}

// End records what a call has changed, and reports what it has lost. inBackground says that the client has left it running.
func (s *Store) End(ctx context.Context, key string, inBackground bool) (Report, error) {
	ended := time.Now()
	name, err := os.Readlink(s.markPath(key))
	if err != nil {
		return Report{}, nil // the call only read, or a second copy of the hook has ended it
	}
	p, err := s.existing(ctx, filepath.Join(s.Dir, "projects", filepath.Base(name)))
	if err != nil {
		return Report{}, err
	}
	defer p.Close()
	_ = os.Remove(s.markPath(key)) // an old one expires
	at := slices.IndexFunc(p.state.Running, func(r *running) bool { return r.Key == key && r.Ended.IsZero() })
	if at < 0 {
		return Report{}, nil
	}
	call := p.state.Running[at]
	wasRecorded := call.Recorded
	call.Ended, call.Passed, call.InBackground = ended, false, call.InBackground || inBackground
	call.Deferred = len(call.Whole) > 0 && !p.isFullScanCheap(ended.Sub(call.Started))
	found, err := p.update(ctx, request{reach: &call.Reach, quick: call.Deferred, ending: call})
	if err != nil {
		call.Deferred = true
	}

	changes := found.changes[call]
	if wasRecorded {
		// Another call's scan has seen some of its changes.
		p.fail(p.appendToJournal([]line{{Seen: ended, Call: &call.Call}}))
		changes = append(p.recorded(call.ID, time.Time{}), changes...)
	}
	report := Report{Losses: p.lossesOfJobs(ctx, call.Session), TooMany: err != nil}
	if loss := p.lossOf(ctx, call, merge(changes)); loss != nil {
		report.Losses = append(report.Losses, loss)
	}
	p.retire(nil)
	p.writeState()
	report.Failure = p.failure
	return report, nil
}

// isFullScanCheap reports whether the scan after a call may look at every file. A quick scan finds every loss too.
// But it leaves a write into a file that git has to a later scan, which cannot tell it from an edit that came after it.
func (p *Project) isFullScanCheap(callTook time.Duration) bool {
	const smallProject = 100 << 10                // of the manifest: about a thousand files
	const perManifestByte = 250 * time.Nanosecond // twenty times what a scan takes
	size := p.manifest.liveSize()
	return size < smallProject || callTook > time.Duration(size)*perManifestByte
}

// recorded returns the changes of a call that scans have found from some time on.
func (p *Project) recorded(id string, since time.Time) (changes []Change) {
	lines, _ := readJournal(p.dir, `"id":"`+id+`"`) // at worst a loss goes untold
	for _, l := range lines {
		if l.Call != nil && l.Call.ID == id && !l.Seen.Before(since) {
			changes = append(changes, l.Changes...)
		}
	}
	return changes
}

// lossesOfJobs reports what a conversation's background jobs have lost since it was last told.
func (p *Project) lossesOfJobs(ctx context.Context, session string) (losses []*Loss) {
	for _, r := range p.state.Running {
		if r.Unjudged.IsZero() || r.Session != session {
			continue
		}
		current := p.manifest.lookup()
		isPutBack := func(c Change) bool { return current(c).Same(c.Before) }
		changes := slices.DeleteFunc(merge(p.recorded(r.ID, r.Unjudged)), isPutBack)
		r.Unjudged = time.Time{}
		if loss := p.lossOf(ctx, r, changes); loss != nil {
			loss.InBackground = true
			losses = append(losses, loss)
		}
	}
	return losses
}

// catchUp finds the changes that no scan has seen yet: those of calls that are still running,
// never ended, left a job behind, or had only a quick scan.
func (p *Project) catchUp(ctx context.Context) {
	var reach Reach
	for _, r := range p.state.Running {
		if !r.Passed {
			reach.Named, reach.Whole = append(reach.Named, r.Named...), append(reach.Whole, r.Whole...)
		}
	}
	if len(reach.Named)+len(reach.Whole) == 0 {
		return
	}
	// Nothing is dropped, since an undo may follow. Too many files were reported when the call began.
	if _, err := p.update(ctx, request{reach: &reach, keepsAll: true}); err == nil {
		p.passKilledUndos()
		p.retire(reach.Whole)
	}
	p.writeState()
}

// Pause is for the end of a conversation's turn. Calls that never reported an end were refused, and must not
// be blamed for the user's edits from now on. It reports what background jobs have lost.
func (s *Store) Pause(ctx context.Context, folder, session string) (Report, error) {
	dir := s.projectDir(folder)
	isOpen := func(r *running) bool { return r.Session == session && !r.Passed }
	if state, err := readState(dir); err != nil || !slices.ContainsFunc(state.Running, isOpen) {
		return Report{}, err
	}
	p, err := s.existing(ctx, dir)
	if err != nil {
		return Report{}, err
	}
	defer p.Close()
	p.catchUp(ctx)
	for _, r := range p.state.Running {
		// A subagent may go on working in the background.
		r.Passed = r.Passed || r.Session == session && r.Agent == "" && r.Ended.IsZero()
	}
	report := Report{Losses: p.lossesOfJobs(ctx, session)}
	p.writeState()
	return report, nil
}
