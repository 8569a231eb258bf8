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
	return explainWrite(path, err)
}

// rewriteSettings gives a user's file new text, and keeps its owner, mode and hard links.
func rewriteSettings(path, text string, seen sys.Stat) error {
	sys.RemoveLeftovers(path)
	err := sys.Replace(path, []byte(text), seen)
	if errors.Is(err, sys.ErrNotReplaceable) {
		err = sys.Overwrite(path, []byte(text))
	}
	return explainWrite(path, err)
}

func changedMeanwhile(path string) error {
	return fmt.Errorf("%s changed while hookctl ran, and was left alone; run this again", path)
}

func explainWrite(path string, err error) error {
	if errors.Is(err, sys.ErrChanged) {
		return changedMeanwhile(path)
	}
	if sys.IsNotWritable(err) {
		return fmt.Errorf("cannot write %s, because it or its folder is not writable; make it so, or see with --dry-run what would change", path)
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
