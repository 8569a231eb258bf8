package install

import (
	"path/filepath"
	"slices"
)

// Every user must be able to run a managed install's binaries, and none to replace them.
const managedPrefix = "/usr/local"

// ForMachine returns the installer of an administrator, who writes below root. Its manifest and backups
// lie in /var/lib/hookrail, so that an install through sudo leaves nothing in anybody's home.
func (in Installer) ForMachine(root string) Installer {
	in.Root, in.Env = root, append(slices.Clip(in.Env), "XDG_STATE_HOME="+filepath.Join(root, "var", "lib"))
	return in
}
