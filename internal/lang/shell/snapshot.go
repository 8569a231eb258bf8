package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
)

// snapshot is what the facts keep of a list of bindings.
type snapshot struct {
	env        *facts.Variable
	milestones *facts.Milestone
}

// Snapshot returns what the command line has exported to cmd, and which milestones lie before it.
// Each binding is converted once, so all the calls of a script together cost no more than its bindings.
func (e *Evaluator) Snapshot(cmd *Command) (*facts.Variable, *facts.Milestone) {
	var pending []*binding
	b := cmd.state.vars
	for ; b != nil && b.snapshot == nil; b = b.next {
		pending = append(pending, b)
	}
	if b == nil && pending == nil {
		return nil, nil
	}
	newest := &snapshot{}
	if b != nil {
		newest = b.snapshot
	}
	for _, b := range slices.Backward(pending) {
		newest = e.extend(newest, b)
		b.snapshot = newest
	}
	return newest.env, newest.milestones
}

// extend returns older with one more binding. Most bindings change nothing that a program can see.
func (e *Evaluator) extend(older *snapshot, b *binding) *snapshot {
	if number, isMilestone := strings.CutPrefix(b.name, milestonePrefix); isMilestone {
		id, _ := strconv.Atoi(number) // no milestone has the id 0
		return &snapshot{older.env, &facts.Milestone{ID: id, Outcome: b.outcome(), Older: older.milestones}}
	}
	isVariable := !strings.Contains(b.name, " ")
	if !isVariable || !b.exported && !e.everExported[b.name] {
		return older
	}
	if e.everExported == nil {
		e.everExported = map[string]bool{}
	}
	e.everExported[b.name] = true
	value, isSet := e.exportedValue(b)
	return &snapshot{&facts.Variable{Name: b.name, Value: value, IsSet: isSet, Older: older.env}, older.milestones}
}
