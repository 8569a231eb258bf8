package fileformat

import (
	"bytes"
	"os"

	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const maxFileSize = hook.MaxInput

// snapshot is a file at one moment.
type snapshot struct {
	path string
	data []byte
	stat sys.Stat
}

func takeSnapshot(path string) (snapshot, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return snapshot{path: path}, err
	}
	data, err := utils.ReadFile(path, maxFileSize)
	return snapshot{path, data, sys.StatOf(info)}, err
}

// isCurrent reports whether the file is still as it was. Its text is compared too, since
// a file system's clock may be too coarse to show an edit.
func (s snapshot) isCurrent() bool {
	now, err := takeSnapshot(s.path)
	return err == nil && now.stat == s.stat && bytes.Equal(now.data, s.data)
}

// wasEmptied catches a command that reports success after `formatter < file > file`.
func (s snapshot) wasEmptied() bool {
	now, err := takeSnapshot(s.path)
	return err != nil || isBlank(now.data) && !isBlank(s.data)
}

// writeBack gives the file the snapshot's text and mode. If it is still the same file, that is done
// in place, which keeps its hard links.
func (s snapshot) writeBack() error {
	info, err := os.Lstat(s.path)
	if err != nil || !info.Mode().IsRegular() || sys.StatOf(info).ID != s.stat.ID {
		if err := sys.WriteFile(s.path, s.data, s.stat.Mode); err != nil {
			return err
		}
		_ = os.Chown(s.path, s.stat.UID, s.stat.GID) // only root can give a file away
		return os.Chmod(s.path, s.stat.Mode)
	}
	if info.Mode() != s.stat.Mode {
		if err := os.Chmod(s.path, s.stat.Mode); err != nil {
			return err
		}
	}
	return sys.Overwrite(s.path, s.data)
}
