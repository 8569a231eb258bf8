package saved

import (
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/store/calls"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Call is an agent's tool call, or an undo.
type Call struct {
	ID      string    `json:"id"`
	Session string    `json:"session,omitempty"` // empty for the user's own undo
	Agent   string    `json:"agent,omitempty"`   // set for a subagent
	Tool    string    `json:"tool"`
	Command string    `json:"command,omitempty"` // or the paths of a file tool; secrets are masked
	Root    Name      `json:"root"`              // the checkout or folder in which it was made
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`  // zero if the client never said so: it may have been refused
	Undid   []string  `json:"undid,omitempty"` // the ids of the calls that it has undone as a whole
}

// IDLength is the number of hexadecimal digits in a call's id.
const IDLength = 8

func newID() string {
	var id [IDLength / 2]byte
	_, _ = rand.Read(id[:]) // it never fails
	return hex.EncodeToString(id[:])
}

// Reach is what a call can change.
type Reach struct {
	Named []Target `json:"named,omitempty"` // the paths that it names
	Whole []Name   `json:"whole,omitempty"` // folders in which it may change anything

	CopiesOnto []Name `json:"copies_onto,omitempty"` // the named paths that cp or its like overwrites

	InBackground bool `json:"background,omitempty"` // some of it goes on after the call has returned
	RunsUndo     bool `json:"runs_undo,omitempty"`  // it runs hookctl undo
	RunsGit      bool `json:"runs_git,omitempty"`
	EditsText    bool `json:"edits_text,omitempty"`  // it replaces text that it quotes, as an Edit tool does
	OnlyWrites   bool `json:"only_writes,omitempty"` // it is a file tool that removes nothing

	entered map[Name]bool // Named by path: true unless it is shallow
}

func (r *Reach) targets() []Target {
	targets := slices.Clone(r.Named)
	for _, folder := range r.Whole {
		targets = append(targets, Target{Path: folder})
	}
	return targets
}

// names reports whether a path is named, or lies in a folder that is.
func (r *Reach) names(path string) bool {
	_, isNamed := r.byPath()[Name(path)]
	return isNamed || r.entersAbove(path)
}

func (r *Reach) entersAbove(path string) bool {
	entered := r.byPath()
	for at := strings.LastIndexByte(path, '/'); at > 0 && len(entered) > 0; at = strings.LastIndexByte(path[:at], '/') {
		if entered[Name(path[:at])] {
			return true
		}
	}
	return false
}

func (r *Reach) byPath() map[Name]bool {
	if r.entered == nil {
		r.entered = make(map[Name]bool, len(r.Named))
		for _, target := range r.Named {
			r.entered[target.Path] = r.entered[target.Path] || !target.Shallow
		}
	}
	return r.entered
}

// running is a call that can still be the cause of a change that a scan finds.
type running struct {
	Call
	Reach
	Key      string `json:"key"`                // the same for the events before and after it
	Passed   bool   `json:"passed,omitempty"`   // its agent has gone on to another call, and this one never reported an end
	Deferred bool   `json:"deferred,omitempty"` // the scan at its end was a quick one
	Recorded bool   `json:"recorded,omitempty"` // the journal has changes of it

	// Unjudged is the time of the first scan that found a change by its background job, of those not yet looked at for a loss.
	// Any conversation's scan may find one, but only its own conversation is told.
	Unjudged time.Time `json:"unjudged,omitzero"`

	isStopped bool // a guard has denied it or asked about it, so until it ends it has probably not run
}

// maxBlameTime is how long a call without a reported end, or its background job, is held to be the cause of changes.
const maxBlameTime = time.Hour

// longestCall is how long a call that has not reported its end may still do so. It may have waited all night for the user's permission.
const longestCall = 24 * time.Hour

// isActive reports whether a call may yet change files, or has lately.
func (r *running) isActive() bool {
	if r.Ended.IsZero() {
		return !r.Passed && time.Since(r.Started) < longestCall
	}
	return time.Since(r.Ended) < maxBlameTime
}

// leftJob reports whether a call has ended, and left a job in the background.
func (r *running) leftJob() bool { return r.InBackground && !r.Ended.IsZero() }

// claim says how surely a call has caused a change. A surer one compares greater.
type claim uint8

const (
	noClaim        claim = iota
	byItsJob             // a job that it left in the background may have
	beforeItPassed       // it probably never ran, but nothing else explains the change
	whileItRan           // it is one of the calls that are running
	justNow              // it is the call whose end led to this scan
	byName               // it is running, and names the path
	byNameJustNow        // both of these
	beforeItEnded        // the quick scan at its end passed over the file, whose ctime lies before that end
)

// claimOn judges a change that a scan found at the end of the call ending, which may be nil.
func (r *running) claimOn(change *Change, ending *running) claim {
	path := string(change.Path)
	isNamed := r.names(path)
	if !isNamed && !anyHolds(r.Whole, path) {
		return noClaim
	}
	if r.OnlyWrites && change.Removed() && r != ending {
		return noClaim // most likely it still waits for the user's permission
	}
	at := time.Unix(0, change.at)
	switch hasEnded := !r.Ended.IsZero(); {
	case r == ending && isNamed:
		return byNameJustNow
	case r == ending:
		return justNow
	case r.Deferred && !at.After(r.Ended):
		return beforeItEnded
	case hasEnded && r.InBackground && at.Sub(r.Ended) < maxBlameTime:
		return byItsJob
	case hasEnded || r.Passed || at.Sub(r.Started) > maxBlameTime:
		return noClaim
	case isNamed:
		return byName
	}
	return whileItRan
}

// findStopped notes which of the running calls a guard has stopped.
func (p *Project) findStopped() {
	for _, r := range p.state.Running {
		r.isStopped = r.Ended.IsZero() && !r.Passed && calls.WasStopped(p.store.env, r.Key)
	}
}

// causeOf returns the call that has most likely made a change, or nil if somebody else has.
// next is the call that is about to begin, if that is why the scan was made.
func (p *Project) causeOf(change *Change, ending *running, next *Call) (cause *running) {
	var best claim
	for _, r := range p.state.Running {
		c := r.claimOn(change, ending)
		seemsRefused := r.isStopped || next != nil && r.isAgentOf(next)
		if seemsRefused && (c == whileItRan || c == byName) {
			c = beforeItPassed
		}
		wins := c != noClaim && c >= best
		// Of two agents that run at once, the one that works in a nested worktree has changed the files there.
		if c.isByTimeAlone() && best.isByTimeAlone() && r.nearness(change) != cause.nearness(change) {
			wins = r.nearness(change) > cause.nearness(change)
		}
		if wins {
			cause, best = r, c
		}
	}
	return cause
}

func (c claim) isByTimeAlone() bool { return c == whileItRan || c == justNow }

// nearness is greater for a call that was made in a deeper checkout around the change.
func (r *running) nearness(change *Change) int {
	if utils.Within(string(change.Path), string(r.Root)) {
		return len(r.Root)
	}
	return 0
}

func (r *running) isAgentOf(call *Call) bool {
	return r.Session == call.Session && r.Agent == call.Agent
}

// passKilledUndos keeps an undo that was killed from being blamed for later changes. One that still ran would hold the lock.
func (p *Project) passKilledUndos() {
	for _, r := range p.state.Running {
		r.Passed = r.Passed || r.Tool == UndoTool && r.Ended.IsZero()
	}
}

// retire forgets the calls that can cause no more changes. scanned holds the folders that were just scanned in full.
func (p *Project) retire(scanned []Name) {
	const maxPassed = 20 // a client that runs calls side by side has no more than this at once
	passed := 0
	for i, r := range slices.Backward(p.state.Running) {
		if r.Deferred && !slices.ContainsFunc(r.Whole, func(folder Name) bool { return !anyHolds(scanned, string(folder)) }) {
			r.Deferred = false
		}
		if r.Passed {
			passed++
		}
		hasJob := r.InBackground && time.Since(r.Ended) < maxBlameTime
		hasNews := !r.Unjudged.IsZero() && time.Since(r.Unjudged) < longestCall
		isOver := !r.Ended.IsZero() && !r.Deferred && !hasJob && !hasNews
		isAbandoned := r.Ended.IsZero() && time.Since(r.Started) > longestCall || r.Passed && passed > maxPassed
		if isOver || isAbandoned {
			p.state.Running = slices.Delete(p.state.Running, i, i+1)
		}
	}
}
