package secretscan

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	holdFolder = "secret-holds"
	// holdLifetime is well past the 30 days for which the client keeps a conversation.
	holdLifetime = 180 * 24 * time.Hour
	forkWindow   = 24 * time.Hour
)

// A hold is the record of an output that was kept from the model. Its file counts even when it is empty or damaged.
type hold struct {
	Rule      string `json:"rule"`
	CallID    string `json:"call,omitempty"`
	Summary   string `json:"summary,omitempty"`   // the tool and its command or path, masked
	Project   string `json:"project,omitempty"`   // the folder of the transcript
	Inherited string `json:"inherited,omitempty"` // "yes" for a guess that was made when the conversation was forked
}

// holdName keeps a subagent's hold apart, since its output is not in the main conversation.
func (in *inspection) holdName(agent string) string { return state.Key(in.event.SessionID, agent) }

// holdFiles returns where an empty file marks a hold whose record cannot be written. An empty
// file still fits on most full disks, and the later places may be on another disk.
func (in *inspection) holdFiles(agent string) (paths []string) {
	key := in.holdName(agent)
	if folder, err := state.Open(in.event.Env, holdFolder); err == nil {
		paths = append(paths, folder.Path(key))
	}
	if filepath.IsAbs(in.event.TranscriptPath) {
		paths = append(paths, filepath.Join(filepath.Dir(in.event.TranscriptPath), "hookrail-hold-"+key))
	}
	return append(paths, filepath.Join(in.event.Env.TempDir(), "hookrail-hold-"+key))
}

func (in *inspection) saveHold(agent string, h hold) error {
	folder, err := state.Open(in.event.Env, holdFolder)
	if err == nil {
		folder.Prune(holdLifetime)
		h.Project = filepath.Dir(in.event.TranscriptPath)
		err = state.Write(folder, in.holdName(agent), h)
	}
	if err == nil {
		return nil
	}
	for _, path := range in.holdFiles(agent) {
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // the write reports it
		markErr := os.WriteFile(path, nil, 0o600)
		if markErr == nil {
			return nil
		}
		err = errors.Join(err, markErr)
	}
	return err
}

func (in *inspection) heldRecord(agent string) (h hold, held bool) {
	for _, path := range in.holdFiles(agent) {
		if utils.Exists(path) {
			h, _ = state.Read[hold](state.Folder(filepath.Dir(path)), filepath.Base(path))
			return h, true
		}
	}
	return hold{}, false
}

func (in *inspection) release() {
	for _, path := range in.holdFiles("") {
		_ = os.Remove(path) // at worst the user says so again
	}
}

// inheritHold covers --fork-session, where the first prompt comes before there is a transcript, and nothing
// says which conversation was forked. A recent hold in the same project counts until the transcript can tell.
func (in *inspection) inheritHold() {
	folder, err := state.Open(in.event.Env, holdFolder)
	if err != nil {
		return
	}
	for _, name := range folder.Names("") {
		record, _ := state.Read[hold](folder, name)
		if record.Project == filepath.Dir(in.event.TranscriptPath) && folder.Fresh(name, forkWindow) {
			// If this fails, the transcript still holds the later prompts.
			_ = state.Write(folder, in.holdName(""), hold{Rule: record.Rule, Summary: record.Summary, Inherited: "yes"})
		}
	}
}
