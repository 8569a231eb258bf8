package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hookrail/hookrail/internal/sys"
)

func writeFile(path string, data []byte, mode fs.FileMode) error {
	dir := filepath.Dir(path)
	sys.RemoveLeftovers(path)
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		err = sys.WriteFile(path, data, mode)
	}
	if sys.IsNotWritable(err) {
		return fmt.Errorf("cannot write %s, because its folder is not writable; make it so, or see with --dry-run what would change", path)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

func removeFile(path string) error {
	sys.RemoveLeftovers(path)
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
