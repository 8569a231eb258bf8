package install

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// PolicyFiles lists the .conf files among a project's policy files, by their paths in it.
func PolicyFiles(root string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(root, hook.ProjectFolder)) // most projects have none
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".conf") {
			names = append(names, filepath.Join(hook.ProjectFolder, entry.Name()))
		}
	}
	return names
}

// WritePolicy gives a project's policy file new text.
func WritePolicy(path, text string) error {
	if info, err := os.Stat(path); err == nil {
		return rewriteSettings(path, text, sys.StatOf(info))
	}
	return writeFile(path, []byte(text), 0o644)
}

// ValueInPolicy returns a flag's value for the policy file at path in root. A file is named from there, since teammates have other folders.
func (in Installer) ValueInPolicy(f Flag, path, root string) string {
	value := f.Value()
	if !f.isFile || value == "" || strings.HasPrefix(value, "~") {
		return value
	}
	file := utils.Abs(utils.Resolve(in.Dir), strings.Replace(value, registration.ProjectDir, root, 1))
	if f.Name == "config" {
		root = filepath.Dir(path)
	}
	if relative, err := filepath.Rel(root, file); err == nil {
		return relative
	}
	return value
}
