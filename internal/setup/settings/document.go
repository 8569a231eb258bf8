package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// ErrSyntax marks a file that is not JSON.
var ErrSyntax = errors.New("not valid JSON")

// Document is the content of a settings file.
type Document struct {
	File
	Exists bool
	Text   string    // byte for byte
	JSON   hook.JSON // "" for a file that is missing, blank or broken
}

// Read reads a settings file. A missing one is empty. The document is never nil.
func Read(file File) (*Document, error) {
	data, err := utils.ReadFile(file.Path, client.MaxSettingsSize)
	if errors.Is(err, fs.ErrNotExist) {
		return &Document{File: file}, nil
	}
	if err != nil {
		return &Document{File: file, Exists: true}, err
	}
	return Parse(file, string(data))
}

// Parse is [Read] for text that is already at hand.
func Parse(file File, text string) (*Document, error) {
	document := &Document{File: file, Exists: true, Text: text}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return document, fmt.Errorf("%s: the text is not UTF-8; save it as UTF-8", file.Path)
	}
	bare := document.Bare()
	if strings.Trim(bare, " \t\r\n") == "" {
		return document, nil
	}
	value, err := hook.ParseJSON(bare)
	switch {
	case err != nil:
		return document, fmt.Errorf("%s: %w", file.Path, ErrSyntax)
	case !value.IsObject():
		return document, fmt.Errorf("%s: the settings are not a JSON object", file.Path)
	}
	document.JSON = value
	return document, nil
}

// Bare returns Text with blanks in place of what the client skips: a byte order mark, and for some clients comments.
func (d *Document) Bare() string { return d.Adapter().Settings.Bare(d.Text) }

// SwitchedOff returns the setting in the document that keeps hooks from running, or "".
func (d *Document) SwitchedOff() string {
	if find := d.Adapter().Doctor.SwitchedOff; find != nil {
		return find(d.JSON, d.Scope == Managed)
	}
	return ""
}

// Groups returns the number of elements in an event's array.
func (d *Document) Groups(event string) int {
	return len(jsontext.Elements(d.Layout().Events(d.JSON).Field(event)))
}

// Handler is one entry under "hooks", whoever wrote it.
type Handler struct {
	Event        string // in the client's spelling
	Matcher      string
	Group, Index int // its place: hooks[Event][Group].hooks[Index], or in a flat layout hooks[Event][Group]
	JSON         hook.JSON
	Calls        []Call // the programs that it starts

	// Link is set if the entry starts hook-chain. Each of its hooks then has a Handler, all with the same place.
	Link Call
}

// Handlers lists the entries of a document, in order.
func (p Place) Handlers(d *Document) []Handler {
	var handlers []Handler
	vars := variables{Place: p}
	if plugins := d.Adapter().Settings.Plugins; plugins != nil {
		vars.pluginVariable = plugins.RootVariable
		if d.Scope == Plugin {
			vars.pluginRoot = strings.TrimSuffix(d.Path, "/"+plugins.Hooks)
		}
	}
	events := d.Layout().Events(d.JSON)
	var seen []string
	for event := range events.Members() {
		if slices.Contains(seen, event) {
			continue
		}
		seen = append(seen, event)
		for g, group := range jsontext.Elements(events.Field(event)) {
			entries := []hook.JSON{group}
			if !d.Layout().Flat {
				entries = jsontext.Elements(group.Field("hooks"))
			}
			for i, entry := range entries {
				handlers = append(handlers, Handler{event, group.Field("matcher").Text(), g, i, entry, vars.callsOf(entry), nil}.perHook()...)
			}
		}
	}
	return handlers
}

// Hook returns the call of one of hookrail's hooks, if the entry has one.
func (h Handler) Hook() (Call, bool) {
	if h.Link != nil {
		return h.Link, true
	}
	for _, call := range h.Calls {
		if utils.HasField(registration.HookNames, call.Name()) {
			return call, true
		}
	}
	return Call{}, false
}

// Timeout returns how long the client waits for the entry.
func (h Handler) Timeout(layout *client.Layout) time.Duration {
	if number, err := strconv.ParseFloat(string(h.JSON.Field(layout.TimeoutKey)), 64); err == nil {
		return time.Duration(min(number, 1e9) * float64(layout.TimeoutUnit))
	}
	return layout.DefaultTimeout
}
