// Package trust says whether a folder's own code may run without the user asking for it,
// and which content of its policy files the user has accepted.
package trust

import (
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/utils"
)

const folderName = "trust"

// grant is the stored record of one trusted folder.
type grant struct {
	Dir string `json:"dir"`
}

func grantedDir(store state.Folder, name string) string {
	record, _ := state.Read[grant](store, name)
	return record.Dir
}

// Trusted reports whether the user trusts dir, through the client's dialog or [Grant]. Trust in a
// folder above dir counts only up to root, the top of dir's project, so that a clone inside a
// trusted folder is not trusted. A linked worktree shares the trust of its main checkout.
func Trusted(env utils.Env, dir, root string) bool {
	dir, root = utils.Resolve(dir), utils.Resolve(root)
	folders := []string{dir}
	for dir != root && utils.Within(dir, root) {
		dir = filepath.Dir(dir)
		folders = append(folders, dir)
	}
	if main := git.At(dir).MainCheckout(); main != "" {
		folders = append(folders, main)
	}
	store, err := state.Open(env, folderName)
	for _, folder := range folders {
		if err == nil && grantedDir(store, state.Key(folder)) == folder {
			return true
		}
	}
	return acceptedInClient(env, folders)
}

func acceptedInClient(env utils.Env, folders []string) bool {
	return slices.ContainsFunc(client.All(), func(c *client.Adapter) bool { return c.Settings.Trusts != nil && c.Settings.Trusts(env, folders) })
}

// Advice tells the user how to trust dir.
func Advice(dir string) string {
	return "To allow it, run `hookctl trust " + utils.Printable(utils.ShellQuote(dir)) + "` in your own terminal."
}

// Grant trusts dir, whose symlinks must be resolved.
func Grant(env utils.Env, dir string) error {
	store, err := state.Open(env, folderName)
	if err != nil {
		return err
	}
	return state.Write(store, state.Key(dir), grant{dir})
}

// Revoke undoes [Grant], and reports whether there was anything to undo.
func Revoke(env utils.Env, dir string) (bool, error) { return remove(env, folderName, dir) }

// Granted lists the folders that were given to [Grant].
func Granted(env utils.Env) ([]string, error) {
	store, err := state.Open(env, folderName)
	if err != nil {
		return nil, err
	}
	var dirs []string
	for _, name := range store.Names("") {
		if dir := grantedDir(store, name); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs, nil
}
