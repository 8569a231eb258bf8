package analysis

import (
	"path/filepath"

	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Peek returns the text of a regular file of at most limit bytes, or "".
func (a *analysis) Peek(path string, limit int) string {
	data, err := utils.ReadFile(path, int64(limit))
	if err != nil {
		return ""
	}
	return string(data)
}

// NamesSecret reports whether a variable's name says that it holds a credential.
func (a *analysis) NamesSecret(variable string) bool { return secrets.TellingName(variable) }

// HoldsSecret reports whether text has a credential in it.
func (a *analysis) HoldsSecret(text string) bool { return secrets.Mask(text) != text }

// IsSecretSetting reports whether an assignment is one of the secrets of a .env file, however short its value.
func (a *analysis) IsSecretSetting(script, name, value string) bool {
	return sensitive.IsEnvFile(filepath.Base(script)) && len(secrets.InEnvText(name+"="+value)) > 0
}

// CutFileNames notes that some wildcards stand for parts of names.
func (a *analysis) CutFileNames() { a.facts.CutsFileNames = true }
