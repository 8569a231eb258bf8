package saved

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/pkg/utils"
)

// ErrNoCall is wrapped by the error of a choice that no recorded call fits.
var ErrNoCall = errors.New("no call")

// Choice is what hookctl undo was told to put back.
type Choice struct {
	Dir     string // the real working folder
	ID      string // "" for the latest call
	Since   bool   // also every later call
	Paths   []Name
	Session string // of the agent that runs the undo, whose own latest call comes before others'

	Undone []string // the ids of calls that count as undone, since the same command undoes them first
}

// NewChoice reads the operands [ID] [PATH...] and the value of --since, as given in the folder dir.
func NewChoice(dir string, operands []string, since string) Choice {
	choice := Choice{Dir: utils.Resolve(dir), ID: since, Since: since != ""}
	if !choice.Since && len(operands) > 0 && IsID(operands[0]) {
		choice.ID, operands = operands[0], operands[1:]
	}
	for _, operand := range operands {
		choice.Paths = append(choice.Paths, Name(RealPath(dir, operand)))
	}
	return choice
}

// IsID reports whether a word has the form of a call's id.
func IsID(text string) bool {
	return len(text) == IDLength && strings.Trim(text, "0123456789abcdef") == ""
}

// RealPath spells a path that was typed in the folder dir as the store does. A symlink at its end is itself meant.
func RealPath(dir, path string) string {
	path = utils.Abs(utils.Resolve(dir), path)
	return filepath.Join(utils.Resolve(filepath.Dir(path)), filepath.Base(path))
}

// Find returns a call by its id, and the history that it is part of. It looks in the project around dir first.
func (s *Store) Find(ctx context.Context, dir, id string) (history []*Record, at int, err error) {
	for _, folder := range [...]string{dir, ""} {
		history, err = s.History(ctx, folder)
		if at = slices.IndexFunc(history, func(r *Record) bool { return r.ID == id }); at >= 0 {
			return history, at, nil
		}
	}
	if err == nil {
		err = fmt.Errorf("%w has the id %q; `hookctl changes` lists them", ErrNoCall, id)
	}
	return nil, 0, err
}

// Choose returns the calls that a choice means, oldest first.
func (s *Store) Choose(ctx context.Context, choice Choice) ([]*Record, error) {
	if choice.ID == "" {
		return s.chooseLatest(ctx, choice)
	}
	history, at, err := s.Find(ctx, choice.Dir, choice.ID)
	if err != nil {
		return nil, err
	}
	first := history[at]
	records := []*Record{first}
	if choice.Since {
		records = slices.DeleteFunc(history[at:], func(r *Record) bool { return r.Root != first.Root || r.dir != first.dir })
	}
	for _, path := range choice.Paths {
		mayHaveChanged := func(c Change) bool { return c.Part == GitIndex || utils.Within(string(c.Path), string(path)) }
		if !slices.ContainsFunc(records, func(r *Record) bool { return slices.ContainsFunc(r.Changes, mayHaveChanged) }) {
			return nil, fmt.Errorf("%w that was chosen has changed %s; `hookctl changes %s` shows what this one did", ErrNoCall, path, first.ID)
		}
	}
	return records, nil
}

// needsID reports whether an undo without an id passes over a call. One that never ended was refused, and its changes are
// the user's, unless it has destroyed something: then it is likelier that the user stopped it.
// Nor does it take back an undo: who repeats the command wants to go further back, and not to have the damage again.
func (r *Record) needsID() bool {
	return r.Tool == UndoTool || r.Abandoned && !r.destroysWork()
}

// undoneIn returns the ids of the calls that an undo has put back, and that undo has not been undone in turn.
func undoneIn(history []*Record) map[string]bool {
	undone := map[string]bool{}
	for _, record := range slices.Backward(history) {
		if !undone[record.ID] {
			for _, id := range record.Undid {
				undone[id] = true
			}
		}
	}
	return undone
}

// destroysWork reports whether a call has removed or emptied a file of which the store has the only copy.
func (r *Record) destroysWork() bool {
	moved := map[ID]bool{}
	for _, c := range r.Changes {
		moved[c.After.ID] = true
	}
	return slices.ContainsFunc(r.Changes, func(c Change) bool {
		isGone := c.Part == Work && c.Before.Size > 0 && c.After.Size == 0 && !moved[c.Before.ID]
		return isGone && c.Before.Held == Copied && !place.IsGenerated(utils.Relative(string(c.Path), string(r.Root)), true)
	})
}

// candidates returns the calls that a choice without an id may mean, and whose undoing is left, oldest first.
// hadOwn says that the agent has made such calls, whether or not any is left.
func (c Choice) candidates(history []*Record) (left []*Record, hadOwn bool) {
	undone := undoneIn(history)
	isChosen := func(change Change) bool { return len(c.Paths) == 0 || anyHolds(c.Paths, string(change.Path)) }
	for _, record := range history {
		if record.needsID() || !slices.ContainsFunc(record.Shown(), isChosen) {
			continue
		}
		hadOwn = hadOwn || c.Session != "" && record.Session == c.Session
		if !undone[record.ID] && !slices.Contains(c.Undone, record.ID) {
			left = append(left, record)
		}
	}
	return left, hadOwn
}

func (s *Store) chooseLatest(ctx context.Context, choice Choice) ([]*Record, error) {
	history, err := s.History(ctx, choice.Dir)
	if err != nil {
		return nil, err
	}
	left, hadOwn := choice.candidates(history)
	if len(left) == 0 && !hadOwn && len(choice.Paths) > 0 {
		everywhere, _ := s.History(ctx, "") // a damaged store of another project hides only its own calls
		left, hadOwn = choice.candidates(everywhere)
	}
	for _, record := range slices.Backward(left) {
		if hadOwn && record.Session == choice.Session {
			return []*Record{record}, nil
		}
	}
	switch {
	case hadOwn && len(left) > 0:
		// The hook sees a command once, however often a loop runs it, and so could not ask about this.
		return nil, fmt.Errorf("%w of this conversation is left to undo. To undo another's, give its id from `hookctl changes`", ErrNoCall)
	case len(left) > 0:
		return left[len(left)-1:], nil
	case len(choice.Paths) > 0:
		return nil, fmt.Errorf("%w that is left to undo has changed %s; `hookctl changes` lists the calls and their ids", ErrNoCall, choice.Paths[0])
	case len(history) > 0:
		return nil, fmt.Errorf("%w is left to undo in this project. To take an undo back, give its id from `hookctl changes`", ErrNoCall)
	}
	return nil, fmt.Errorf("%w has changed files in this project; `hookctl changes --all` lists those of every project", ErrNoCall)
}
