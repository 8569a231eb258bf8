// Package state keeps the small records that hooks leave for their later runs. Each record is a
// file of its own that is replaced whole, so hooks that run in parallel need no lock.
package state

import (
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Stale is the age after which a record about a conversation is of no more use.
const Stale = 7 * 24 * time.Hour

// Folder is a folder of records inside the state folder. The first Write creates it.
type Folder string

// Open returns the folder with a name, without touching the disk.
func Open(env utils.Env, name string) (Folder, error) {
	dir, err := env.StateDir()
	return Folder(filepath.Join(dir, name)), err
}

// Key derives a file name from parts. Records are found by these names, so the hash cannot change. It is
// not cryptographic: where a collision would matter, compare the record's fields as well.
func Key(parts ...string) string {
	hash := fnv.New128a()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Path returns the file of a record.
func (f Folder) Path(name string) string { return filepath.Join(string(f), name) }

// WriteFile replaces a file in the folder with data as it is.
func (f Folder) WriteFile(name string, data []byte) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	return sys.WriteFile(f.Path(name), data, 0o600)
}

// Names returns the sorted names of the records that start with prefix.
func (f Folder) Names(prefix string) []string {
	entries, _ := os.ReadDir(string(f)) // a folder that cannot be listed holds nothing usable
	var names []string
	for _, entry := range entries {
		// A leading dot marks a record that is still being written.
		if name := entry.Name(); name[0] != '.' && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}

// Fresh reports whether a record exists and was last written or touched within lifetime.
func (f Folder) Fresh(name string, lifetime time.Duration) bool {
	info, err := os.Lstat(f.Path(name))
	// A clock that was set back must not lengthen a record's life.
	return err == nil && time.Since(info.ModTime()).Abs() < lifetime
}

// Prune removes the records that are not fresh.
func (f Folder) Prune(lifetime time.Duration) {
	for _, name := range f.Names("") {
		if info, err := os.Lstat(f.Path(name)); err == nil && time.Since(info.ModTime()) >= lifetime {
			_ = os.Remove(f.Path(name))
		}
	}
}

// Once returns notice the first time that a conversation would see it, and "" after that.
func Once(env utils.Env, session, notice string) string {
	if FirstTime(env, session, notice) {
		return notice
	}
	return ""
}

// FirstTime reports whether a topic is new to a conversation, and notes that it no longer is.
func FirstTime(env utils.Env, session, topic string) bool {
	name := Key(session, topic)
	// The topic may well be that the state folder cannot be written. An empty file takes no space on a full disk.
	spare := Folder(env.TempDir())
	spareName := "hookrail-notice-" + name
	folder, err := Open(env, "notices")
	if err == nil && folder.Fresh(name, Stale) || spare.Fresh(spareName, Stale) {
		return false
	}
	if err == nil {
		folder.Prune(Stale)
		err = Write(folder, name, struct{}{})
	}
	if err != nil {
		if file, err := os.OpenFile(spare.Path(spareName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_ = file.Close() // at worst the notice repeats
		}
	}
	return true
}
