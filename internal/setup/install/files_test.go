package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/sys"
)

// installAndUninstall checks that both steps reach the settings through view, which is another name for them.
func installAndUninstall(t *testing.T, in Installer, view string) {
	t.Helper()
	before := sys.StatOf(mustOf(os.Stat(view))(t))
	for _, request := range []Request{Install{Target: userTarget()}, Uninstall{}} {
		mustOf(in.Apply(request))(t)
		text := string(mustOf(os.ReadFile(view))(t))
		if _, installing := request.(Install); installing != strings.Contains(text, "bash-block") || !installing && text != usersSettings {
			t.Errorf("after %T: %q", request, text)
		}
		if now := sys.StatOf(mustOf(os.Stat(view))(t)); now.UID != before.UID || now.GID != before.GID || now.Mode != before.Mode {
			t.Errorf("after %T: %+v, want the owner and mode of %+v", request, now, before)
		}
	}
}

func settingsOf(in Installer) string { return filepath.Join(in.Env.Home(), ".claude", "settings.json") }

func TestAHardLinkIsKept(t *testing.T) {
	in := newMachine(t)
	link := filepath.Join(in.Dir, "dotfile")
	mustOf(0, os.Link(settingsOf(in), link))(t)
	installAndUninstall(t, in, link)
}

func TestTheOwnerIsKept(t *testing.T) {
	in := newMachine(t)
	if err := os.Chown(settingsOf(in), 1234, 4321); err != nil {
		t.Skip("only root can give a file away:", err)
	}
	installAndUninstall(t, in, settingsOf(in))
}

// The test starts itself again in a mount namespace, so that its mount is seen by nothing else.
func TestABindMountedFileIsWritten(t *testing.T) {
	const inside = "HOOKRAIL_TEST_IN_NAMESPACE"
	if os.Getenv(inside) == "" {
		if err := exec.Command("unshare", "-rm", "true").Run(); err != nil {
			t.Skip("no mount namespace can be made here:", err)
		}
		again := exec.Command("unshare", "-rm", os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), inside+"=1")
		if output, err := again.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return
	}
	in := newMachine(t)
	source := filepath.Join(in.Dir, "host.json")
	mustOf(0, os.WriteFile(source, []byte(usersSettings), 0o600))(t)
	mustOf(0, exec.Command("mount", "--bind", source, settingsOf(in)).Run())(t)
	defer func() { mustOf(0, exec.Command("umount", settingsOf(in)).Run())(t) }()
	installAndUninstall(t, in, source)
}
