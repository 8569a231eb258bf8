package client

import (
	"fmt"
	"strconv"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Doctor declares what hookctl checks about a client. Every function may be nil, and returns "" if all is well.
type Doctor struct {
	// Ignores says why the client ignores a whole settings file that is valid JSON.
	Ignores func(text string, root jsontext.JSON) string

	// Doubts describes a name that the tested version refuses. A later one may know it, so it stops no install.
	Doubts func(root jsontext.JSON) string

	// SwitchedOff returns the setting that keeps the user's hooks from running.
	SwitchedOff func(root jsontext.JSON, managed bool) string

	// Check makes the checks that need more than one file.
	Check func(setup Setup)

	// AfterEdit is what the user must do before the client runs changed entries.
	AfterEdit string

	Versions []Version
}

// Setup is a client's installed hooks, as hookctl doctor offers them to [Doctor.Check].
type Setup struct {
	Dir, Project string // the client's own folder, and the one that it is started in

	Files []SettingsFile // also those that do not exist
	Hooks []InstalledHook

	// ReadTOML decodes a file into a struct. It is supplied so that the hooks do not link a decoder.
	ReadTOML func(path string, into any) error
	// Fault reports something that keeps hooks from working, and how to mend it.
	Fault func(problem, fix string)
}

// SettingsFile is one settings file. Root is "" if it is missing or broken.
type SettingsFile struct {
	Path string
	Root jsontext.JSON
}

// InstalledHook is one entry that starts a hook of hookrail's.
type InstalledHook struct {
	Name, Path, Event string
	Group, Index      int
	Entry             jsontext.JSON
}

// Version is the oldest version of a client on which something was seen to work.
type Version struct {
	Since     string
	Otherwise string // completes "CLIENT VERSION ..."

	// An older version is a fault if an entry has Key, or if a hook replaces output. With neither it is only a warning.
	Key            string
	ReplacesOutput bool
}

const olderThanTested = "is older than the one that hookrail is tested with"

// shape lists an object's keys by the type of their value.
type shape struct{ strings, booleans, numbers, arrays, objects string }

// problem describes the first key that has a value of another type, or returns "".
func (s shape) problem(object jsontext.JSON) string {
	for key := range object.Members() {
		value, want := object.Field(key), ""
		switch {
		case utils.HasField(s.strings, key) && !value.IsString():
			want = "a string"
		case utils.HasField(s.booleans, key) && value != "true" && value != "false":
			want = "true or false"
		case utils.HasField(s.numbers, key) && number(value) < 0:
			want = "a number"
		case utils.HasField(s.arrays, key) && !value.IsArray():
			want = "an array"
		case utils.HasField(s.objects, key) && !value.IsObject():
			want = "an object"
		default:
			continue
		}
		return fmt.Sprintf("%q is not %s", key, want)
	}
	return ""
}

// number returns -1 for a value that is none.
func number(value jsontext.JSON) float64 {
	n, err := strconv.ParseFloat(string(value), 64)
	if err != nil {
		return -1
	}
	return n
}
