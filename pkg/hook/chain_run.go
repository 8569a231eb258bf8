package hook

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hookrail/hookrail/internal/sys/stack"
)

// patience is how long the hooks of a chain wait for each other. Most chains end in a tenth of it.
const patience = 50 * time.Millisecond

// chainRun judges one event. The hooks take turns on one goroutine, since an analysis cannot be used by
// two at once. Once that takes longer than [patience], those that still wait start side by side,
// each on an analysis of its own, so that a slow hook takes no time from another.
type chainRun struct {
	members []*member
	started time.Time
	denied  atomic.Bool // some hook has blocked the call for good
}

// turn is one hook's judging.
type turn struct {
	taken  atomic.Bool
	ctx    context.Context
	cancel context.CancelCauseFunc
	done   chan result // has room for the result, so that a hook that ends too late waits for nobody
	result
}

type result struct {
	decision Decision
	err      error
	skipped  bool
}

func newChainRun(members []*member) *chainRun {
	for _, m := range members {
		m.ctx, m.cancel = context.WithCancelCause(context.Background())
		m.done = make(chan result, 1)
	}
	isLast := func(m *member) int {
		if m.link.Last {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(members, func(a, b *member) int { return isLast(a) - isLast(b) })
	return &chainRun{members: members, started: time.Now()}
}

func (r *chainRun) end() {
	for _, m := range r.members {
		m.cancel(nil)
	}
}

// reading is the event, as far as it could be read.
type reading struct {
	event Event
	err   error
}

// judge reads the event, and leaves in r.members the hooks that it concerns, each with its result.
func (r *chainRun) judge(p Process, dialect Client) *Event {
	impatient, cancel := withDeadline(patience)
	defer cancel()
	read, finished, members := make(chan reading, 1), make(chan struct{}), r.members
	go func() {
		defer close(finished)
		stack.Grow()
		event := &Event{Client: dialect, Env: p.Env}
		err := recovered(func() (err error) {
			event, err = readEvent(p, dialect)
			return err
		})
		read <- reading{*event, err}
		for _, m := range members {
			if m.taken.CompareAndSwap(false, true) {
				r.take(m, event, err)
			}
			if memo, ok := event.Memo.(interface{ Rewind() }); ok {
				memo.Rewind()
			}
		}
	}()
	select {
	case <-finished:
	case <-impatient.Done():
	}
	input, inTime := receive(read, r.started.Add(DefaultTimeout))
	if !inTime {
		input = reading{Event{Client: dialect, Env: p.Env}, (&Instance{}).missedDeadline()}
	}
	for _, m := range members {
		if m.taken.CompareAndSwap(false, true) {
			go r.take(m, new(input.event), input.err)
		}
	}
	byDeadline := func(a, b *member) int { return cmp.Compare(a.deadline(), b.deadline()) }
	for _, m := range slices.SortedStableFunc(slices.Values(members), byDeadline) {
		m.result = r.await(m)
	}
	r.members = slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return m.skipped })
	return &input.event
}

// take is one hook's turn. readErr says that the event is incomplete.
func (r *chainRun) take(m *member, event *Event, readErr error) {
	var got result
	switch {
	case !m.isConcerned(event, readErr), m.link.Last && r.denied.Load():
		got.skipped = true
	case m.loadErr != nil:
		got.err = badFlags(m.loadErr)
	case readErr != nil:
		got.err = readErr
	default:
		m.limitMemory(event)
		got.decision, got.err = m.Decide(m.ctx, event)
	}
	// An ask does not count, even where it is delivered as a denial: one approval must answer every hook's question.
	guards := m.Role == Guard || m.Role == Redactor
	if event.Name == PreToolUse && guards && (got.err != nil || got.decision.Verdict == Deny) {
		r.denied.Store(true)
	}
	m.done <- got
}

// isConcerned takes an event that could not be read far enough for every hook's business.
func (m *member) isConcerned(event *Event, readErr error) bool {
	isNameless := event.Name == "" || event.Name == PreToolUse && event.Tool.Name == ""
	return m.link.Concerns == nil || readErr != nil && isNameless || m.link.Concerns(event)
}

// await returns a hook's result, or its failure once its deadline has passed.
func (r *chainRun) await(m *member) result {
	got, inTime := receive(m.done, r.started.Add(m.deadline()))
	if !inTime || errors.Is(got.err, errDeadline) {
		m.cancel(errDeadline)
		return result{err: m.missedDeadline()}
	}
	return got
}

// judgeAgain replaces a hook's changes by those that it makes to a changed call. Its verdict can only get stricter.
func (r *chainRun) judgeAgain(m *member, changed *Event) {
	go r.take(m, changed, nil)
	again, first := r.await(m), m.decision
	m.decision, m.err = first.Stricter(again.decision), again.err
	m.decision.UpdatedInput, m.decision.UpdatedOutput = again.decision.UpdatedInput, again.decision.UpdatedOutput
}

// receive waits for a value until end. It sets no timer for one that is there already: see [withDeadline].
func receive[T any](from <-chan T, end time.Time) (value T, inTime bool) {
	select {
	case value = <-from:
		return value, true
	default:
	}
	select {
	case value = <-from:
		return value, true
	case <-time.After(time.Until(end)):
		return value, false
	}
}
