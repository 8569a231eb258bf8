// Package approval lets the user approve one run of a call where a client cannot ask them.
//
// Each guard that asks about a call leaves a share of its own, a file named CODE-CALL-GUARD.asked.
// Approving the code renames every share to .approved, and a guard uses its share by renaming it
// again, after the call that used it. So of any number of racing calls one wins, and a guard that a client
// runs twice for that call finds its own answer. The first to arrive
// names itself in CODE-CALL.claim, so that the other guards keep their shares for that same call.
package approval

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Lifetime is how long a code can be approved, and how long the approval then lasts.
const Lifetime = 30 * time.Minute

// OvernightLifetime replaces Lifetime for a question that nobody was there to answer.
const OvernightLifetime = 7 * 24 * time.Hour

const (
	asked    = ".asked"
	approved = ".approved"
	claimed  = ".claim"
	used     = ".used"

	// A guard's second run for one call comes within these times: for a call with an id, and for one without.
	sameIDWindow = time.Minute
	noIDWindow   = time.Second

	// claimWait is how long a share is kept for the call that has the claim.
	claimWait = time.Second
	claimPoll = 5 * time.Millisecond

	maxText = 4096
)

// Call is what an approval covers.
type Call struct {
	Session, Dir, Tool string
	Input              string // everything that decides what the call does; it is never stored
	Summary            string // what the user is shown

	Masker secrets.Scanner // hides the secrets in what is stored
}

// Request is one guard's question about a call.
type Request struct {
	Code    string `json:"code"`
	Session string `json:"session"`
	Dir     string `json:"dir"`
	Call    string `json:"call"`
	Reason  string `json:"reason"`

	Overnight bool `json:"overnight,omitempty"` // nobody was there to answer

	name string
}

// question is the stored form of a [Request], whose code is in the file's name.
type question struct {
	Session string `json:"session"`
	Dir     string `json:"dir"`
	Call    string `json:"call"`
	Reason  string `json:"reason"`

	Overnight bool `json:"overnight,omitempty"`
}

// readQuestion returns the question in a file, unless it has expired.
func readQuestion(folder state.Folder, name string) (q question, isLive bool) {
	q, found := state.Read[question](folder, name)
	return q, found && folder.Fresh(name, q.lifetime())
}

func (q question) lifetime() time.Duration {
	if q.Overnight {
		return OvernightLifetime
	}
	return Lifetime
}

// claimant is the content of a .claim file.
type claimant struct {
	Attempt string `json:"attempt"`
}

// Headline returns the first line of the reason, which names the guard and its rule.
func (r Request) Headline() string {
	line, _, _ := strings.Cut(r.Reason, "\n")
	return line
}

// Where tells the agent which call to repeat, and from which folder: a resumed conversation starts in the project again.
func (r Request) Where() string {
	const maxShown = 300
	return utils.Printable("from the folder " + r.Dir + ": " + utils.Truncate(r.Call, maxShown))
}

// Store holds the questions and approvals of one user.
type Store struct{ folder state.Folder }

// Open returns the user's store, without touching the disk.
func Open(env utils.Env) (Store, error) {
	folder, err := state.Open(env, "approvals")
	return Store{folder}, err
}

// Share is one guard's part in the approval of a call.
type Share struct {
	folder state.Folder
	masker secrets.Scanner
	Request
}

// Share returns the share of a guard, which the strings identify.
func (s Store) Share(call Call, guard ...string) Share {
	key := state.Key(call.Session, call.Dir, call.Tool, call.Input)
	code := codeOf(key)
	shown := call.Masker.Excerpt(strings.TrimSpace(call.Tool+" "+call.Summary), maxText)
	return Share{s.folder, call.Masker, Request{
		Code: code, Session: call.Session, Dir: call.Dir, Call: shown,
		name: code + "-" + key + "-" + state.Key(guard...),
	}}
}

// Use uses up the approval, and reports whether there was one. attempt is the client's id for this making of the call, or "".
func (s Share) Use(attempt string) bool {
	spent := s.name + "-" + state.Key(attempt) + used
	return s.take(attempt, spent) || s.folder.Fresh(spent, windowOf(attempt)) && s.isIn(spent)
}

func windowOf(attempt string) time.Duration {
	if attempt == "" {
		return noIDWindow
	}
	return sameIDWindow
}

// isIn reports whether a file is live and about this very call, and not one whose name collides with it.
func (s Share) isIn(name string) bool {
	record, isLive := readQuestion(s.folder, name)
	return isLive && record.Call == s.Call && record.Session == s.Session && record.Dir == s.Dir
}

// take renames the approval to spent.
func (s Share) take(attempt, spent string) bool {
	name := s.name + approved
	if !s.isIn(name) {
		return false
	}
	// The wait ends, since this guard may never be asked about the claimant.
	for end := time.Now().Add(claimWait); s.folder.Fresh(name, OvernightLifetime); time.Sleep(claimPoll) {
		if s.claim(attempt) || time.Now().After(end) {
			now := time.Now()
			return os.Chtimes(s.folder.Path(name), now, now) == nil && os.Rename(s.folder.Path(name), s.folder.Path(spent)) == nil
		}
	}
	return false
}

// claim reports whether attempt is the first to use any share of the approval.
func (s Share) claim(attempt string) bool {
	name := callOf(s.name) + claimed
	if !errors.Is(state.Create(s.folder, name, claimant{attempt}), fs.ErrExist) {
		return true
	}
	first, _ := state.Read[claimant](s.folder, name)
	return first.Attempt == attempt
}

// Ask records the question, so that its code can be approved.
func (s Share) Ask(reason string) error { return s.ask(reason, false) }

// AskOvernight is [Share.Ask] for a question that waits for [OvernightLifetime].
func (s Share) AskOvernight(reason string) error { return s.ask(reason, true) }

func (s Share) ask(reason string, overnight bool) error {
	s.prune()
	earlier, isLive := readQuestion(s.folder, s.name+asked)
	overnight = overnight || isLive && earlier.Overnight // asking again does not shorten the wait
	return state.Write(s.folder, s.name+asked, question{s.Session, s.Dir, s.Call, utils.Truncate(s.masker.MaskMessage(reason), maxText), overnight})
}

// Withdraw drops an open question, which the client now puts to the user itself.
func (s Share) Withdraw() { _ = os.Remove(s.folder.Path(s.name + asked)) } // mostly there is none

func (s Share) prune() {
	for _, name := range s.folder.Names("") {
		if s.folder.Fresh(name, Lifetime) {
			continue
		}
		if _, isLive := readQuestion(s.folder, name); !isLive || strings.HasSuffix(name, used) {
			_ = os.Remove(s.folder.Path(name)) // the next question tries again
		}
	}
}

// Approved returns the approvals that have not been used yet.
func (s Store) Approved() []Request { return s.list("", approved) }

// Waiting returns the open questions whose code starts with prefix.
func (s Store) Waiting(prefix string) []Request { return s.list(prefix, asked) }

func (s Store) list(prefix, suffix string) []Request {
	var requests []Request
	for _, file := range s.folder.Names(prefix) {
		name, ok := strings.CutSuffix(file, suffix)
		if !ok {
			continue
		}
		if record, isLive := readQuestion(s.folder, file); isLive {
			code, _, _ := strings.Cut(name, "-")
			requests = append(requests, Request{code, record.Session, record.Dir, record.Call, record.Reason, record.Overnight, name})
		}
	}
	return requests
}

// Approve answers every open question with a code, and returns them.
func (s Store) Approve(code string) ([]Request, error) {
	return s.approve(code, func(Request) bool { return false })
}

// ApproveIn is [Store.Approve] for the questions of one conversation.
func (s Store) ApproveIn(session, code string) ([]Request, error) {
	return s.approve(code, func(r Request) bool { return r.Session != session })
}

func (s Store) approve(code string, foreign func(Request) bool) ([]Request, error) {
	requests := slices.DeleteFunc(s.Waiting(code+"-"), foreign)
	if len(requests) == 0 {
		// Saying it twice is no error, and earns no second run.
		if earlier := slices.DeleteFunc(s.list(code+"-", approved), foreign); len(earlier) > 0 {
			return earlier, nil
		}
		return nil, fmt.Errorf("no call is waiting under %s: the code is mistyped, used, from "+
			"another conversation, or over %.0f minutes old (seven days after an unattended run)", code, Lifetime.Minutes())
	}
	// The names are sorted, so the first and the last differ if any two do.
	if callOf(requests[0].name) != callOf(requests[len(requests)-1].name) {
		return nil, fmt.Errorf("%s stands for two different calls, so neither is approved", code)
	}
	_ = os.Remove(s.folder.Path(callOf(requests[0].name) + claimed)) // at worst the call waits
	now := time.Now()
	for _, request := range requests {
		from := s.folder.Path(request.name + asked)
		err := errors.Join(os.Chtimes(from, now, now), os.Rename(from, s.folder.Path(request.name+approved)))
		// A project's approve-once runs beside the user's own, and may have been first.
		if err != nil && !s.folder.Fresh(request.name+approved, Lifetime) {
			return nil, fmt.Errorf("cannot record the approval of %s: %w", code, err)
		}
	}
	return requests, nil
}

func callOf(name string) string { return name[:max(strings.LastIndexByte(name, '-'), 0)] }

// Describe tells the user what they approved, with the reason of every guard that asked.
func Describe(requests []Request) string {
	first := requests[0]
	within := fmt.Sprintf("%.0f minutes", Lifetime.Minutes())
	if first.Overnight {
		within = "seven days"
	}
	lines := []string{fmt.Sprintf("Approved %s for one run in %s within %s: %s", first.Code, first.Dir, within, first.Call)}
	for _, request := range requests {
		lines = append(lines, "  "+request.Headline())
	}
	for i, line := range lines {
		lines[i] = utils.Printable(line)
	}
	return strings.Join(lines, "\n")
}
