package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	manifestName    = "manifest.json"
	manifestVersion = 1
	maxManifest     = 64 << 20
)

// manifest records what hookctl owns. It is written before the things that it lists, and so
// may list what an interrupted run never made.
type manifest struct {
	Version  int       `json:"version"`
	Prefix   string    `json:"prefix,omitempty"`
	Files    []string  `json:"files,omitempty"`
	Dirs     []string  `json:"dirs,omitempty"` // made by us, and removed once empty
	Settings []*record `json:"settings,omitempty"`
}

// record is what hookctl did to one settings file.
type record struct {
	settings.File
	Created  bool              `json:"created,omitempty"`
	WasEmpty map[string]string `json:"wasEmpty,omitempty"` // see editor
	Entries  []owned           `json:"entries,omitempty"`
	Removed  []string          `json:"removed,omitempty"` // hooks that an install must not bring back
	SoleGate *acknowledgement  `json:"soleGate,omitempty"`
	absence
}

// owned is one instance of a hook in a settings file.
type owned struct {
	Hook  string   `json:"hook"`
	Args  []string `json:"args"`
	Main  bool     `json:"main,omitempty"`  // the one that install looks after, whatever its flags become
	Found bool     `json:"found,omitempty"` // it was there before us, and so is not ours to remove
}

type acknowledgement struct {
	Time time.Time `json:"time"`
	User string    `json:"user"`
	Text string    `json:"text"`
}

func readManifest(path string) (*manifest, error) {
	m := &manifest{Version: manifestVersion}
	data, err := utils.ReadFile(path, maxManifest)
	if errors.Is(err, fs.ErrNotExist) {
		return m, nil
	}
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, m); err != nil || slices.Contains(m.Settings, nil) {
		return nil, fmt.Errorf("%s is damaged; delete it and run `hookctl install` again", path)
	}
	if m.Version != manifestVersion {
		return nil, fmt.Errorf("%s has format version %d; use the hookctl that wrote it", path, m.Version)
	}
	return m, nil
}

// encode returns the file's text, or "" if there is nothing to record.
func (m *manifest) encode() string {
	kept := *m
	kept.Settings = slices.DeleteFunc(slices.Clone(m.Settings), func(r *record) bool {
		return len(r.Entries)+len(r.Removed) == 0
	})
	if kept.Prefix == "" && len(kept.Files)+len(kept.Settings) == 0 {
		return ""
	}
	data, _ := json.MarshalIndent(kept, "", "  ") // it holds nothing that can fail to encode
	return string(data) + "\n"
}

// holds reports whether a hook was installed at path, by itself or as a part of the hook-chain beside it.
func (m *manifest) holds(path string) bool {
	return slices.Contains(m.Files, path) || slices.Contains(m.Files, filepath.Join(filepath.Dir(path), registration.Chain))
}

func (m *manifest) recordOf(file settings.File) *record {
	at := slices.IndexFunc(m.Settings, func(r *record) bool { return utils.Resolve(r.Path) == utils.Resolve(file.Path) })
	if at < 0 {
		at, m.Settings = len(m.Settings), append(m.Settings, &record{File: file})
	}
	if m.Settings[at].WasEmpty == nil {
		m.Settings[at].WasEmpty = map[string]string{}
	}
	return m.Settings[at]
}

// main returns the record of a hook's main instance, or nil.
func (r *record) main(name string) *owned {
	return r.entry(func(o owned) bool { return o.Hook == name && o.Main })
}

// other returns the record of an instance beside the main one, or nil.
func (r *record) other(name string, args []string) *owned {
	return r.entry(func(o owned) bool { return o.Hook == name && !o.Main && slices.Equal(o.Args, args) })
}

func (r *record) entry(matches func(owned) bool) *owned {
	if at := slices.IndexFunc(r.Entries, matches); at >= 0 {
		return &r.Entries[at]
	}
	return nil
}

func (r *record) forget(entry *owned) {
	for i := range r.Entries {
		if &r.Entries[i] == entry {
			r.Entries = slices.Delete(r.Entries, i, i+1)
			return
		}
	}
}

func addOnce(list *[]string, item string) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}
