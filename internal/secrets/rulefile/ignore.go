package rulefile

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Ignored holds the fingerprints of a .gitleaksignore: the rules that are excused on each line.
type Ignored map[ignoredLine][]string

type ignoredLine struct {
	Place
	line int
}

// ReadIgnored reads the .gitleaksignore in a folder. One that cannot be read excuses nothing.
func ReadIgnored(dir string) Ignored {
	text, err := utils.ReadText(filepath.Join(dir, ".gitleaksignore"), maxFileSize)
	if err != nil {
		return nil
	}
	ignored := Ignored{}
	for entry := range strings.Lines(text) {
		// A fingerprint is PATH:RULE:LINE, with COMMIT: before it if it is meant for one commit.
		parts := strings.Split(strings.TrimSpace(entry), ":")
		if len(parts) == 3 {
			parts = slices.Insert(parts, 0, "")
		}
		if len(parts) != 4 || strings.HasPrefix(entry, "#") {
			continue
		}
		if line, err := strconv.Atoi(parts[3]); err == nil {
			key := ignoredLine{Place{Commit: parts[0], Path: filepath.Clean(strings.ReplaceAll(parts[1], `\`, "/"))}, line}
			ignored[key] = append(ignored[key], parts[2])
		}
	}
	return ignored
}

// Has reports whether a finding that starts on the line is excused.
func (i Ignored) Has(place Place, line int, f secrets.Finding) bool {
	ids := slices.Concat(i[ignoredLine{place, line}], i[ignoredLine{Place{Path: place.Path}, line}])
	return slices.ContainsFunc(ids, func(id string) bool {
		// Where only one of the two programs knows a token's format, the other reports it under another rule.
		mayBeTheSame := f.Rule == secrets.GenericRule || names(id, secrets.GenericRule) || !isDefault(id)
		return names(id, f.Rule) || !f.Custom && mayBeTheSame
	})
}
