package install

import (
	"bytes"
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

// WritePolicy gives a project's policy file new text. It keeps the file's line ends and its UTF-8
// byte order mark, so that git shows only the lines that have changed.
func WritePolicy(path, text string) error {
	info, err := os.Stat(path)
	if err != nil {
		return writeFile(path, []byte(text), 0o644)
	}
	old, err := utils.ReadFile(path, info.Size())
	if err != nil {
		return err
	}
	if bytes.Contains(old, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(old, []byte(bom)) {
		text = bom + text
	}
	return rewriteSettings(path, text, sys.StatOf(info))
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
