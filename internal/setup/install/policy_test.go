package install_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hookrail/hookrail/internal/setup/install"
)

func TestWritePolicyKeepsLineEndsAndByteOrderMark(t *testing.T) {
	for old, want := range map[string]string{
		"-cmd a\n":         "-cmd a\n-cmd b\n",
		"-cmd a\r\n":       "-cmd a\r\n-cmd b\r\n",
		"\ufeff-cmd a\r\n": "\ufeff-cmd a\r\n-cmd b\r\n",
		"":                 "-cmd a\n-cmd b\n",
	} {
		path := filepath.Join(t.TempDir(), "bash-block.conf")
		if err := os.WriteFile(path, []byte(old), 0o600); err != nil {
			t.Fatal(err)
		}
		err := install.WritePolicy(path, "-cmd a\n-cmd b\n")
		if got, _ := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("over %q: got %q, %v", old, got, err)
		}
	}
}
