package settings

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/internal/sys/child"
)

// profileFolder is where macOS keeps the settings that device management has installed.
const profileFolder = "/Library/Managed Preferences"

// furtherManaged reads an administrator's settings other than the main file: drop-ins, the copy of those that
// the client has fetched, and macOS profiles for the user and the device. root is "/" outside tests.
func (p Place) furtherManaged(c *client.Adapter, root string) (documents []*Document, failures []error) {
	keep := func(document *Document, err error) {
		if failures = append(failures, err); document.Exists {
			documents = append(documents, document)
		}
	}
	managed := c.Settings.Managed
	paths := c.Paths(p.Env, managed.Fetched)
	if managed.DropIns != "" {
		dropIns, _ := filepath.Glob(filepath.Join(root, managed.Dir(), managed.DropIns, "[^.]*.json")) // the pattern is valid
		paths = append(dropIns, paths...)
	}
	for _, path := range paths {
		keep(Read(File{c.Name, Managed, path}))
	}
	if managed.Profile == "" {
		return documents, failures
	}
	folders := []string{profileFolder}
	if user := p.Env.Get("USER"); user != "" {
		folders = append(folders, filepath.Join(profileFolder, user))
	}
	for _, folder := range folders {
		if path := filepath.Join(root, folder, managed.Profile); sys.Resolves(path) {
			keep(p.readProfile(File{c.Name, Managed, path}))
		}
	}
	return documents, failures
}

// readProfile converts a property list with the system's own tool, as the client does.
func (p Place) readProfile(file File) (*Document, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	var text strings.Builder
	convert := child.Command{Argv: []string{"plutil", "-convert", "json", "-o", "-", "--", file.Path}, Dir: "/", Env: p.Env, Stdout: &text}
	if _, err := convert.Run(ctx); err != nil {
		return &Document{File: file, Exists: true}, fmt.Errorf("%s: plutil: %w", file.Path, err)
	}
	return Parse(file, text.String())
}
