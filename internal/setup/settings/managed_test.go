package settings

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/utils"
)

func TestEachManagedSourceCanSwitchHooksOff(t *testing.T) {
	claude := client.ByProgram("claude")
	dropIns := claude.Settings.Managed.Dir() + "/managed-settings.d/"
	for path, counts := range map[string]bool{
		dropIns + "10.json": true, dropIns + ".hidden.json": false, dropIns + "10.json.bak": false,
		"home/.claude/remote-settings.json":                       true,
		profileFolder + "/com.anthropic.claudecode.plist":         true,
		profileFolder + "/dev/com.anthropic.claudecode.plist":     true,
		profileFolder + "/another/com.anthropic.claudecode.plist": false,
	} {
		root := t.TempDir()
		// This plutil prints its last argument's file, which is JSON already.
		err := testworld.WriteFiles(root, path, `{"allowManagedHooksOnly": true}`, "bin/plutil", "#!/bin/sh\nfor last; do :; done\ncat \"$last\"\n")
		if err != nil {
			t.Fatal(err)
		}
		place := Place{Env: utils.Env{"HOME=" + filepath.Join(root, "home"), "USER=dev", "PATH=" + root + "/bin:" + os.Getenv("PATH")}}
		documents, failures := place.furtherManaged(claude, root)
		if err := errors.Join(failures...); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		if got := len(documents) == 1 && documents[0].SwitchedOff() != ""; got != counts {
			t.Errorf("%s: switches hooks off = %t, want %t", path, got, counts)
		}
	}
}
