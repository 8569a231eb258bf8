package saved

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hookrail/hookrail/pkg/utils"
)

// known is a project's store, as read without its lock.
type known struct {
	dir   string
	state projectState
}

// around returns the stores of the project in which a folder lies, and the roots in them that count as that project.
// It goes by the roots that calls have recorded, so it also works where nothing is left of the project.
// With folder "" it returns all.
func (s *Store) around(folder string) (stores []known, roots []Name, err error) {
	for _, dir := range s.projectDirs() {
		state, readErr := readState(dir)
		err = errors.Join(err, readErr)
		holding := slices.DeleteFunc(slices.Clone(state.Roots), func(root Name) bool { return folder != "" && !utils.Within(folder, string(root)) })
		if readErr == nil && (folder == "" || len(holding) > 0) {
			stores, roots = append(stores, known{dir, state}), append(roots, holding...)
		}
	}
	if folder == "" {
		return stores, roots, err
	}
	// A home, or the checkout around a nested one, is another project.
	innermost := Name(utils.RepoRoot(folder))
	if slices.Contains(roots, innermost) {
		roots = slices.DeleteFunc(roots, func(root Name) bool { return len(root) < len(innermost) })
	}
	if narrow := slices.DeleteFunc(slices.Clone(roots), func(root Name) bool { return s.IsTooWide(string(root)) }); len(narrow) > 0 {
		roots = narrow
	}
	stores = slices.DeleteFunc(stores, func(k known) bool {
		return !slices.ContainsFunc(k.state.Roots, func(root Name) bool { return slices.Contains(roots, root) })
	})
	return stores, roots, err
}

// open locks a store that exists, with the limits that its hook has.
func (s *Store) open(ctx context.Context, dir string) (*Project, error) {
	p, err := s.existing(ctx, dir)
	if err == nil && p.state.Limits != (Limits{}) {
		own := *s
		own.Limits, p.store = p.state.Limits, &own
	}
	return p, err
}

// journalOf first looks for the changes that no hook has seen yet.
func (s *Store) journalOf(ctx context.Context, k known) ([]line, error) {
	var unrecorded error
	if slices.ContainsFunc(k.state.Running, func(r *running) bool { return !r.Passed }) {
		p, err := s.open(ctx, k.dir)
		if err != nil {
			return nil, err
		}
		defer p.Close()
		p.catchUp(ctx)
		if p.unrecorded != nil {
			unrecorded = fmt.Errorf("the latest changes cannot be recorded until the store can be written: %w", p.unrecorded)
		}
	}
	lines, err := readJournal(k.dir, "")
	return lines, errors.Join(err, unrecorded)
}

// History returns the calls that have changed files in the project around a real folder, oldest first.
// With folder "" it covers every project.
func (s *Store) History(ctx context.Context, folder string) ([]*Record, error) {
	stores, roots, err := s.around(folder)
	records, readErr := s.historyOf(ctx, stores, func(root Name) bool { return folder == "" || slices.Contains(roots, root) })
	return records, errors.Join(err, readErr)
}

// historyOf returns the stores' calls that were made in a root for which isHere is true.
func (s *Store) historyOf(ctx context.Context, stores []known, isHere func(root Name) bool) (records []*Record, err error) {
	for _, k := range stores {
		lines, readErr := s.journalOf(ctx, k)
		err = errors.Join(err, readErr)
		for _, record := range recordsOf(k.dir, lines) {
			isRunning := slices.ContainsFunc(k.state.Running, func(r *running) bool { return r.ID == record.ID && !r.Passed })
			record.Abandoned = record.Ended.IsZero() && !isRunning
			if isHere(record.Root) && len(record.Shown()) > 0 {
				records = append(records, record)
			}
		}
	}
	slices.SortStableFunc(records, func(a, b *Record) int { return a.Started.Compare(b.Started) })
	return records, err
}

// Revision is one change in the life of a file.
type Revision struct {
	Change
	Seen time.Time
	Call *Call // nil if it was made between calls
}

// Revisions returns the recorded changes of a real path, oldest first, from every project.
func (s *Store) Revisions(ctx context.Context, path string) (revisions []Revision, err error) {
	stores, _, err := s.around("")
	for _, k := range stores {
		if !anyHolds(k.state.Roots, path) {
			k.state.Running = nil // another project's calls are not worth a scan
		}
		lines, readErr := s.journalOf(ctx, k)
		err = errors.Join(err, readErr)
		for _, l := range lines {
			for _, c := range l.Changes {
				if string(c.Path) == path && c.Part != GitRef {
					revisions = append(revisions, Revision{c, l.Seen, l.Call})
				}
			}
		}
	}
	slices.SortStableFunc(revisions, func(a, b Revision) int { return a.Seen.Compare(b.Seen) })
	return revisions, err
}
