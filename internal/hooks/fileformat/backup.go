package fileformat

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	copiesFolder  = "format-displaced"
	runningFolder = "format-running"
)

// runningRecord exists while a file is being changed in place. One that outlives its hook shows that the hook was killed.
type runningRecord struct {
	Path string      `json:"path"`
	Mode fs.FileMode `json:"mode,string"`
}

// backup is the copy of a file that is kept on disk while the file is changed in place.
type backup struct {
	original        snapshot
	copies, running state.Folder
	name            string // of both the copy and the record
}

func openBackup(env utils.Env) (b backup, err error) {
	if b.copies, err = state.Open(env, copiesFolder); err == nil {
		b.running, err = state.Open(env, runningFolder)
	}
	return b, err
}

func startBackup(env utils.Env, original snapshot) (backup, error) {
	b, err := openBackup(env)
	if err != nil {
		return b, err
	}
	// The time keeps this copy from replacing one that a killed hook left.
	b.original, b.name = original, state.Key(original.path, time.Now().String())
	b.copies.Prune(state.Stale)
	if err = b.copies.WriteFile(b.name, original.data); err == nil {
		err = state.Write(b.running, b.name, runningRecord{original.path, original.stat.Mode})
	}
	if err != nil {
		b.discard()
	}
	return b, err
}

func (b backup) discard() {
	_ = os.Remove(b.running.Path(b.name))
	_ = os.Remove(b.copies.Path(b.name)) // at worst it stays for seven days
}

// leave ends the backup but keeps its copy, and returns a sentence that says where.
func (b backup) leave() string {
	_ = os.Remove(b.running.Path(b.name))
	return "Its earlier text is kept in " + b.copies.Path(b.name) + "."
}

// restore puts the file back, ends the backup, and returns a sentence that says what became of the file.
func (b backup) restore() string {
	now, err := takeSnapshot(b.original.path)
	if err == nil && bytes.Equal(now.data, b.original.data) && now.stat.Mode == b.original.stat.Mode {
		b.discard()
		return "The file is unchanged."
	}
	// What is there now may be somebody's edit, saved while the formatter ran. Without a copy of it, it stays.
	var displaced string
	if sys.IsMissing(err) {
		err = nil
	}
	if err == nil && !isBlank(now.data) {
		name := state.Key(now.path, string(now.data))
		err = b.copies.WriteFile(name, now.data)
		displaced = " What had replaced it is kept in " + b.copies.Path(name) + "."
	}
	if err == nil {
		err = b.original.writeBack()
	}
	if err != nil {
		return fmt.Sprintf("The file may be damaged, and was not put back: %v. %s", err, b.leave())
	}
	b.discard()
	return "The file was put back as it was written." + displaced
}

// recoverKilled deals with the backups of hooks that were killed while a file was being changed in place,
// and returns a line for each file that was affected.
func recoverKilled(env utils.Env) (reports []string) {
	b, err := openBackup(env)
	if err != nil {
		return nil
	}
	for _, b.name = range b.running.Names("") {
		record, _ := state.Read[runningRecord](b.running, b.name)
		if !utils.Exists(filepath.Dir(record.Path)) || !filepath.IsAbs(record.Path) {
			b.leave()
			continue
		}
		unlock, err := sys.TryLock(filepath.Dir(record.Path))
		if err != nil {
			continue // the hook is still at work, or nothing can tell
		}
		if fate := b.recover(record); fate != "" {
			reports = append(reports, utils.Printable(strings.Join([]string{name, record.Path, "a formatter was interrupted. " + fate}, ": ")))
		}
		unlock()
	}
	return reports
}

// recover puts back a file that was left empty. Any other may have been edited since, and stays as it is.
func (b backup) recover(record runningRecord) (fate string) {
	data, err := utils.ReadFile(b.copies.Path(b.name), maxFileSize)
	now, nowErr := takeSnapshot(record.Path)
	if err != nil || nowErr == nil && bytes.Equal(now.data, data) {
		b.discard()
		return ""
	}
	if nowErr != nil || !isBlank(now.data) {
		return "Check that the file is whole. " + b.leave()
	}
	now.data, now.stat.Mode = data, record.Mode
	b.original = now
	return b.restore()
}
