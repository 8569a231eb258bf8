package saved

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// UndoTool is the tool of the calls that record an undo.
const UndoTool = "undo"

// Undo says what to put back.
type Undo struct {
	Records []*Record // of one project, oldest first
	Paths   []Name    // if any, only what lies at or below these
	Force   bool      // also replace what has changed again since
	Command string    // under which the undo itself is listed
}

// Step is one thing that an undo does. Before is the path's state now, and After the one that it gets back.
type Step struct {
	Change
	movedFrom Name // a file that is too large to be saved is moved back from here
	isForced  bool // it replaces what was changed again after the call
}

// removesAllBelow reports whether a step removes a folder with whatever is left in it.
func (plan *Plan) removesAllBelow(step Step) bool {
	givesWay := !step.Removed() && !step.After.isFolder()
	return step.Before.isFolder() && (givesWay || slices.Contains(plan.newRepos, step.Path))
}

// Obstacle is a path that an undo cannot, or will not, put back.
type Obstacle struct {
	Path string
	Why  string
}

// Plan is an undo that has been worked out. It holds its project's lock until it is closed.
type Plan struct {
	Steps     []Step     // by path
	Conflicts []Obstacle // any of these stops the whole undo, unless it is forced
	Skipped   []Obstacle // left as they are, by design
	Missing   []Obstacle // left as they are, for want of their content

	project  *Project
	undo     Undo
	reach    Reach
	indexes  []indexUpdate
	newRepos []Name // .git folders that the calls made, and that go as a whole
}

// Close releases the project.
func (plan *Plan) Close() { plan.project.Close() }

// Empty reports whether the plan changes nothing.
func (plan *Plan) Empty() bool { return len(plan.Steps) == 0 && len(plan.indexes) == 0 }

// Plan works out an undo. It saves the present state of all that the undo would replace, and changes nothing in the project.
func (s *Store) Plan(ctx context.Context, undo Undo) (*Plan, error) {
	dir := undo.Records[0].dir
	if slices.ContainsFunc(undo.Records, func(r *Record) bool { return r.dir != dir }) {
		return nil, errors.New("these calls were made in different projects; undo them one by one")
	}
	p, err := s.open(ctx, dir)
	if err != nil {
		return nil, err
	}
	plan := &Plan{project: p, undo: undo}
	if err := plan.build(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return plan, nil
}

func (plan *Plan) build(ctx context.Context) error {
	p := plan.project
	for _, record := range plan.undo.Records {
		for _, c := range record.Changes {
			if c.GitDir != "" {
				plan.reach.Named = append(plan.reach.Named, Target{Path: c.GitDir})
			} else if plan.isChosen(c) {
				plan.reach.Named = append(plan.reach.Named, Target{Path: c.Path, Shallow: c.Before.Kind == Folder && c.After.Kind == Folder})
			}
		}
	}
	plan.reach.Named = widenAll(plan.reach.Named)
	if _, err := p.update(ctx, request{reach: &plan.reach, keepsAll: true}); err != nil {
		return err
	}
	p.passKilledUndos()
	p.writeState()
	lines, err := readJournal(p.dir, "")
	if err != nil {
		return err
	}
	planner := newPlanner(plan, lines)
	for _, wish := range planner.wishes {
		planner.consider(wish)
	}
	planner.checkNewRepositories()
	planner.addPrunedObjects()
	planner.checkFolders()
	slices.SortStableFunc(plan.Steps, func(a, b Step) int { return strings.Compare(string(a.Path), string(b.Path)) })
	if err := planner.checkContent(ctx); err != nil {
		return err
	}
	planner.spareUnsaved()
	planner.spareFullFolders()
	return nil
}

// isChosen reports whether a change lies in the paths that the user gave, or is a removed folder on the way to one.
func (plan *Plan) isChosen(c Change) bool {
	leadsThere := func(path Name) bool {
		return c.Before.Kind == Folder && !c.After.isFolder() && anyHolds([]Name{c.Path}, string(path))
	}
	return len(plan.undo.Paths) == 0 || anyHolds(plan.undo.Paths, string(c.Path)) || slices.ContainsFunc(plan.undo.Paths, leadsThere)
}

// Apply carries the plan out, and records that as a call of its own, whose id it returns.
// The id is "" if the store could not be written. After an error, the same undo can be run again.
func (plan *Plan) Apply(ctx context.Context) (id string, err error) {
	if len(plan.Conflicts) > 0 {
		return "", fmt.Errorf("%s %s", plan.Conflicts[0].Path, plan.Conflicts[0].Why)
	}
	p := plan.project
	call := &running{Reach: plan.reach, Call: Call{ID: newID(), Tool: UndoTool, Command: plan.undo.Command, Root: plan.undo.Records[0].Root, Started: time.Now()}}
	for _, r := range p.state.Running {
		if r.RunsUndo && r.Ended.IsZero() && !r.Passed {
			call.Session, call.Agent = r.Session, r.Agent // so that the agent may take its own undo back
		}
	}
	p.state.Running = append(p.state.Running, call)
	p.writeState()

	err = plan.restore(ctx)

	call.Ended = time.Now()
	if err == nil && len(plan.undo.Paths) == 0 {
		for _, record := range plan.undo.Records {
			call.Undid = append(call.Undid, record.ID)
		}
	}
	_, scanErr := p.update(ctx, request{reach: &call.Reach, ending: call, keepsAll: true})
	p.retire(nil)
	p.state.LastUsed = call.Ended
	p.writeState()
	if scanErr != nil || !call.Recorded {
		return "", err
	}
	return call.ID, err
}
