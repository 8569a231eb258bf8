// Package calls lets the guards tell work-save which calls they have stopped. The client starts the hooks
// side by side, and sends no event for a call that it has refused, so work-save would take it to be running.
package calls

import (
	"os"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/utils"
)

const folderName = "stopped"

// lifetime is as long as work-save holds a call that has not ended to be the cause of changes.
const lifetime = time.Hour

// Key is the same before and after a call. Not every client gives its calls an id.
func Key(event *client.Event) string {
	tool := &event.Tool
	if tool.UseID != "" {
		return state.Key(event.SessionID, tool.UseID)
	}
	return state.Key(event.SessionID, event.AgentID, tool.Name, tool.Summary())
}

// NoteStop records that a guard has denied a call, or asked about it.
func NoteStop(event *client.Event) {
	folder, err := state.Open(event.Env, folderName)
	if err != nil {
		return
	}
	key := Key(event)
	if key[0] == '0' { // pruning reads the whole folder, so only one stop in sixteen does it
		folder.Prune(lifetime)
	}
	// Without a state folder there is no work-save to tell. If this fails, at worst a change is put down to the wrong call.
	_ = os.Mkdir(string(folder), 0o700)
	_ = os.WriteFile(folder.Path(key), nil, 0o600)
}

// WasStopped reports whether a guard has denied the call with a key, or asked about it.
func WasStopped(env utils.Env, key string) bool {
	folder, err := state.Open(env, folderName)
	return err == nil && folder.Fresh(key, lifetime)
}
