package stopgate

import (
	"errors"
	"os"
	"time"

	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/hook"
)

// treeRecord holds the fingerprint of the files at a gate's last passing run, or at the start of a conversation.
type treeRecord struct {
	Tree string `json:"tree"`
}

// redRecord counts a gate's failing runs in a row in one conversation.
type redRecord struct {
	Runs int `json:"runs,string,omitempty"`

	// These describe the last of them. Tree is "" if the files are not known.
	Tree    string `json:"tree,omitempty"`
	Command string `json:"command,omitempty"`
	Failure string `json:"failure,omitempty"`

	// Entry stands for the settings entry that made that run.
	Entry string `json:"entry,omitempty"`
}

// history is what is stored about the earlier runs of one gate. Without a state folder it is
// empty, and every write fails.
type history struct {
	folder                        state.Folder
	err                           error // why there is no folder
	greenName, redName, startName string
}

func openHistory(event *hook.Event, g *gate) history {
	folder, err := state.Open(event.Env, "gates")
	if err == nil {
		err = os.MkdirAll(string(folder), 0o700)
	}
	return history{folder, err, "green-" + g.key(), "red-" + state.Key(event.SessionID, g.key()), "start-" + state.Key(event.SessionID, event.AgentID, g.key())}
}

// lock reports whether no other instance is running the gate for this conversation.
func (h history) lock() (unlock func(), first bool) {
	if h.err != nil {
		return func() {}, true
	}
	unlock, err := sys.TryLock(h.folder.Path("running-" + state.Key(h.redName)))
	if err != nil {
		return func() {}, !errors.Is(err, sys.ErrLocked)
	}
	return unlock, true
}

// isTwinsRun reports whether red is another entry's answer to this very stop. Some clients run the entries of
// two settings files one after the other, and a stop has no id.
func (h history) isTwinsRun(red redRecord, entry string) bool {
	return red.Entry != "" && red.Entry != entry && h.folder.Fresh(h.redName, time.Second)
}

func (h history) lastGreen() string              { return load[treeRecord](h, h.greenName).Tree }
func (h history) setLastGreen(tree string) error { return save(h, h.greenName, treeRecord{tree}) }
func (h history) atStart() string                { return load[treeRecord](h, h.startName).Tree }
func (h history) setAtStart(tree string) error   { return save(h, h.startName, treeRecord{tree}) }
func (h history) lastRed() redRecord             { return load[redRecord](h, h.redName) }
func (h history) setLastRed(red redRecord) error { return save(h, h.redName, red) }

func load[T any](h history, name string) (record T) {
	if h.err == nil {
		record, _ = state.Read[T](h.folder, name)
	}
	return record
}

func save[T any](h history, name string, record T) error {
	if h.err != nil {
		return h.err
	}
	h.folder.Prune(state.Stale)
	return state.Write(h.folder, name, record)
}
