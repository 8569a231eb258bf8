// Package recap tells what each conversation did, from the audit log, work-save's journal and the waiting approvals.
package recap

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/hookrail/hookrail/internal/store/approval"
)

// Conversation is the report on one conversation. It is also the form that --format json prints.
type Conversation struct {
	Session string    `json:"session"`
	Client  string    `json:"client,omitempty"`
	Folder  string    `json:"folder"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"` // its last sign of life
	Ending  Ending    `json:"ending"`
	Calls   int       `json:"calls"`

	Files     []File    `json:"files"`
	Commits   []Commit  `json:"commits"`
	Pushes    []Push    `json:"pushes"`
	Stopped   []Stop    `json:"stopped"`
	Secrets   []Secret  `json:"secrets"`
	Lost      []Loss    `json:"lost"`
	Discarded []Discard `json:"discarded"`
	Waiting   []Waiting `json:"waiting"`
	Gate      *Gate     `json:"gate,omitempty"`

	isHere bool // some of it took place in the project
	progress
}

// Ending says how a conversation's last turn ended.
type Ending string

// The endings.
const (
	Finished    Ending = "finished"    // the agent stopped by itself
	Held        Ending = "held"        // secret-scan ended it, to keep a secret from the model
	Interrupted Ending = "interrupted" // the client closed in the middle of a turn
	Closed      Ending = "closed"      // the client closed, and no hook watches the end of a turn
	Running     Ending = "running"     // no end is recorded, and it was active a moment ago
	Silent      Ending = "silent"      // no end is recorded
)

// File is the net change of one file. The counts are nil for a file that is binary, too large or not saved.
type File struct {
	Path    string `json:"path"`
	Change  string `json:"change"`
	Added   *int   `json:"added,omitempty"`
	Removed *int   `json:"removed,omitempty"`
}

// Commit is one that a call made.
type Commit struct {
	ID      string `json:"id"`
	Branch  string `json:"branch,omitempty"`
	Subject string `json:"subject"`
}

// Push is a remote branch that a call moved, or else just the command that ran git push.
type Push struct {
	Branch string `json:"branch,omitempty"`
	ID     string `json:"id,omitempty"`
	Call   string `json:"call,omitempty"`
}

// Stop is a call or a prompt that a hook denied, asked about or held, however often.
type Stop struct {
	Time   time.Time `json:"time"`
	Kind   string    `json:"kind"`
	Hook   string    `json:"hook"`
	Rule   string    `json:"rule"`
	Call   string    `json:"call"`
	Times  int       `json:"times"`
	LetRun bool      `json:"let_run,omitempty"` // the user agreed to it afterwards

	callID string
}

// Secret is one that a call's output held.
type Secret struct {
	Time     time.Time `json:"time"`
	Rule     string    `json:"rule"`
	Call     string    `json:"call"`
	Redacted bool      `json:"redacted"` // else the model may have seen it
}

// Loss is work that a call destroyed, and that git does not have.
type Loss struct {
	Time     time.Time `json:"time"`
	Call     string    `json:"call"`
	Paths    []string  `json:"paths"`
	Undo     string    `json:"undo"`
	Restored bool      `json:"restored"`
}

// Discard is the conversation's own work, which it was allowed to throw away.
type Discard struct {
	Time time.Time `json:"time"`
	Call string    `json:"call"`
	What string    `json:"what"`
	Undo string    `json:"undo,omitempty"`
}

// Waiting is a call that the user can still approve.
type Waiting struct {
	Code   string `json:"code"`
	Call   string `json:"call"`
	Reason string `json:"reason"`
}

// Gate is stop-gate's last word.
type Gate struct {
	Result  string `json:"result"`
	Command string `json:"command,omitempty"` // that failed
	RedRuns int    `json:"red_runs"`
}

// Report gathers conversations. Give it the log's records first.
type Report struct {
	// IsHere reports whether a folder belongs to the project in question.
	IsHere func(folder string) bool

	conversations map[string]*Conversation
	folders       map[string]bool // the answers of IsHere
}

// of returns a conversation, and notes that it was active in a folder at a time, which may be zero.
func (r *Report) of(session, folder string, at time.Time) *Conversation {
	if r.conversations == nil {
		r.conversations, r.folders = map[string]*Conversation{}, map[string]bool{}
	}
	c := r.conversations[session]
	if c == nil {
		c = &Conversation{
			Session: session, Files: []File{}, Commits: []Commit{}, Pushes: []Push{}, Stopped: []Stop{},
			Secrets: []Secret{}, Lost: []Loss{}, Discarded: []Discard{}, Waiting: []Waiting{},
		}
		r.conversations[session] = c
	}
	if c.Folder = cmp.Or(c.Folder, folder); !c.isHere && folder != "" {
		if _, known := r.folders[folder]; !known {
			r.folders[folder] = r.IsHere(folder)
		}
		c.isHere = r.folders[folder]
	}
	if !at.IsZero() && (c.Started.IsZero() || at.Before(c.Started)) {
		c.Started = at
	}
	if at.After(c.Ended) {
		c.Ended = at
	}
	return c
}

// AddWaiting adds the open questions. Each guard that asked about a call has one, with the same code.
func (r *Report) AddWaiting(requests []approval.Request) {
	for _, request := range requests {
		c := r.of(request.Session, request.Dir, time.Time{})
		if !slices.ContainsFunc(c.Waiting, func(w Waiting) bool { return w.Code == request.Code }) {
			c.Waiting = append(c.Waiting, Waiting{request.Code, request.Call, request.Headline()})
		}
	}
}

// Conversations returns those of the project that did anything, oldest first.
func (r *Report) Conversations(now time.Time) []*Conversation {
	found := slices.DeleteFunc(slices.Collect(maps.Values(r.conversations)), func(c *Conversation) bool {
		return !c.isHere || c.Calls+len(c.Stopped)+len(c.Waiting)+len(c.saved) == 0
	})
	for _, c := range found {
		c.Ending, c.Calls = c.ending(now), max(c.Calls, len(c.saved))
	}
	slices.SortFunc(found, func(a, b *Conversation) int {
		return cmp.Or(a.Ended.Compare(b.Ended), cmp.Compare(a.Session, b.Session))
	})
	return found
}

// Latest returns the conversations of the last day on which any was active, and those that still wait for the user.
func Latest(all []*Conversation) []*Conversation {
	return slices.DeleteFunc(slices.Clone(all), func(c *Conversation) bool {
		return all[len(all)-1].Ended.Sub(c.Ended) > 24*time.Hour && len(c.Waiting) == 0
	})
}
