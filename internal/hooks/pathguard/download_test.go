package pathguard_test

import (
	"testing"

	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestADownloadMayChangeAnyFileOfItsFolder(t *testing.T) {
	box := newWorld(t, "-preset", "default")
	box.WriteFile("~/.ssh/id_ed25519", "x")
	for dir, isStopped := range map[string]bool{"~/.ssh": true, "~/.ssh/id_ed25519": true, "~/.aws": true, ".": false, "out": false} {
		got := box.Tool("Artifact", hooktest.Object("out_dir", dir))
		if (got.Verdict != hook.Pass) != isStopped {
			t.Errorf("%s: got %v", dir, got.Verdict)
		}
	}
}
