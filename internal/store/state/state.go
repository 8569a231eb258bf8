// Package state keeps the small records that hooks leave for their later runs. Each record is a
// file of its own that is replaced whole, so hooks that run in parallel need no lock.
package state

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	version       = 1
	maxRecordSize = 1 << 20

	// Stale is the age after which a record about a conversation is of no more use.
	Stale = 7 * 24 * time.Hour
)

// Folder is a folder of records inside the state folder. The first Write creates it.
type Folder string

// Open returns the folder with a name, without touching the disk.
func Open(env utils.Env, name string) (Folder, error) {
	dir, err := env.StateDir()
	return Folder(filepath.Join(dir, name)), err
}

// Key derives a file name from parts. It is no cryptographic hash: linking crypto/sha256 would
// slow every hook's start. Where a collision would matter, compare the record's fields as well.
func Key(parts ...string) string {
	hash := fnv.New128a()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Path returns the file of a record.
func (f Folder) Path(name string) string { return filepath.Join(string(f), name) }

// Write replaces a record with the given keys and values, in turn.
func (f Folder) Write(name string, pairs ...string) error { return f.WriteFile(name, encode(pairs)) }

// Create is [Folder.Write] for a record that must not exist yet. Until it returns, the record may have no fields.
func (f Folder) Create(name string, pairs ...string) error {
	file, err := os.OpenFile(f.Path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(encode(pairs))
	return errors.Join(err, file.Close())
}

func encode(pairs []string) []byte {
	data := []byte(`{"v":` + strconv.Itoa(version))
	for i := 0; i+1 < len(pairs); i += 2 {
		data = gjson.AppendJSONString(append(data, `,"`+pairs[i]+`":`...), pairs[i+1])
	}
	return append(data, "}\n"...)
}

// WriteFile replaces a file that is not a record.
func (f Folder) WriteFile(name string, data []byte) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	return sys.WriteFile(f.Path(name), data, 0o600)
}

// Record is the content of a record. The zero value has no fields.
type Record string

// Get returns a field, or "".
func (r Record) Get(key string) string { return gjson.Get(string(r), key).Str }

// Read returns a record. One that is missing, damaged or of another version has no fields.
func (f Folder) Read(name string) Record {
	data, err := utils.ReadFile(f.Path(name), maxRecordSize)
	if err != nil || gjson.GetBytes(data, "v").Int() != version {
		return ""
	}
	return Record(data)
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
	folder, err := Open(env, "notices")
	if err != nil {
		return notice
	}
	name := Key(session, notice)
	if folder.Fresh(name, Stale) {
		return ""
	}
	folder.Prune(Stale)
	_ = folder.Write(name) // at worst the notice repeats
	return notice
}
