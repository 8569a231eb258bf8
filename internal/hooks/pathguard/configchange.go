package pathguard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// defaultGuards are the hooks that a change of the settings must not drop.
const defaultGuards = "bash-block path-guard tool-guard secret-scan"

// configChange refuses settings that would switch the hooks off. The client then keeps the old ones for this session.
func (j *judgement) configChange() hook.Decision {
	r := j.ruleByID(settingsID)
	if r == nil || !strings.HasSuffix(j.event.Source, "_settings") || j.event.Source == "policy_settings" {
		return hook.Decision{}
	}
	document, err := settings.Read(settings.File{Client: j.event.Client, Path: j.event.FilePath})
	why := j.whyOff(document, err)
	if why == "" {
		j.noteGuards(document)
		return hook.Decision{}
	}
	described := hook.Rule{
		ID: r.ID, Reason: "this change would switch the hooks off, so the running session keeps its old settings",
		Instead: "undo it, or it applies at the next start; hookctl doctor checks the file, and hookctl uninstall removes the hooks",
	}
	reason := described.Explain("path-guard", "File: "+j.here.Show(j.event.FilePath)+" "+why)
	return hook.Decision{Verdict: hook.Deny, Rule: r.ID, Reason: reason, Notice: reason, Grade: r.grade, Graded: true}
}

func (j *judgement) whyOff(document *settings.Document, readErr error) string {
	if setting := document.SwitchedOff(); setting != "" {
		return "sets " + setting
	}
	if c := document.Adapter(); c.PluginRoot(j.event.Env) != "" && c.Settings.Plugins.Disables(document.JSON, "hookrail") {
		return "disables the plugin"
	}
	registered := j.guardsIn(document)
	for _, name := range append(j.recordedHooks(document.Path), j.notedGuards(document.Path)...) {
		switch {
		case readErr != nil:
			return "cannot be read as settings"
		case !slices.Contains(registered, name):
			return "no longer registers " + name
		}
	}
	return ""
}

// guardsIn returns the default guards that a settings file puts before tool calls.
func (j *judgement) guardsIn(document *settings.Document) (names []string) {
	for _, instance := range j.setup().Instances(document) {
		if utils.HasField(defaultGuards, instance.Name) && instance.Handles(hook.PreToolUse, "") {
			names = append(names, instance.Name)
		}
	}
	return names
}

// sessionStart notes the guards that the session has loaded: ConfigChange comes when the old text is gone.
func (j *judgement) sessionStart() {
	// After a compaction the client still holds the settings from before a refused change.
	if j.ruleByID(settingsID) == nil || j.event.Source == "compact" {
		return
	}
	if folder, err := state.Open(j.event.Env, notesFolder); err == nil {
		folder.Prune(state.Stale)
	}
	for _, file := range j.setup().Files(j.event.Client) {
		if document, err := settings.Read(file); err == nil {
			j.noteGuards(document)
		}
	}
}

const notesFolder = "guards"

// guardsNote is the stored list of the guards in one settings file.
type guardsNote struct {
	Hooks string `json:"hooks"` // separated by spaces
}

// noteGuards remembers those that were added by hand. hookctl keeps track of its own, and may take them out.
func (j *judgement) noteGuards(document *settings.Document) {
	byHand := j.guardsIn(document)
	if len(byHand) > 0 { // most of the files have none, and need no look at the manifest
		recorded := j.recordedHooks(document.Path)
		byHand = slices.DeleteFunc(byHand, func(name string) bool { return slices.Contains(recorded, name) })
	}
	if folder, err := state.Open(j.event.Env, notesFolder); err == nil && !slices.Equal(byHand, j.notedGuards(document.Path)) {
		_ = state.Write(folder, j.noteName(document.Path), guardsNote{strings.Join(byHand, " ")}) // without it, only their removal goes unnoticed
	}
}

func (j *judgement) notedGuards(path string) []string {
	folder, err := state.Open(j.event.Env, notesFolder)
	if err != nil {
		return nil
	}
	note, _ := state.Read[guardsNote](folder, j.noteName(path))
	return strings.Fields(note.Hooks)
}

func (j *judgement) noteName(path string) string {
	return state.Key(j.event.SessionID, utils.Resolve(path))
}

// recordedHooks returns the default guards that hookctl has put into a settings file and not taken out.
func (j *judgement) recordedHooks(path string) (names []string) {
	dir, err := j.event.Env.StateDir()
	if err != nil {
		return nil
	}
	text, _ := utils.ReadText(filepath.Join(dir, "manifest.json"), maxIgnoreFile) // there is none after a set-up by hand
	manifest, _ := hook.ParseJSON(text)
	for _, record := range manifest.Field("settings").Members() {
		if utils.Resolve(record.Field("path").Text()) != utils.Resolve(path) {
			continue
		}
		for _, entry := range record.Field("entries").Members() {
			if name := entry.Field("hook").Text(); utils.HasField(defaultGuards, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
