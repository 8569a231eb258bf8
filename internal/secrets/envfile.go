package secrets

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxEnvFile is how much of a .env file is read.
const maxEnvFile = 64 << 20

// Around returns the secrets in env, and in the .env files from dir up to root.
func Around(env utils.Env, root, dir string) []Known {
	return append(FromEnv(env), fromEnvFiles(root, dir)...)
}

func fromEnvFiles(root, dir string) (known []Known) {
	if !utils.Within(dir, root) {
		dir = root
	}
	for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		known = append(known, InFolder(dir)...)
		if dir == root {
			break
		}
	}
	return known
}

// InFolder returns the secrets in the .env files of one folder.
func InFolder(dir string) (known []Known) {
	entries, _ := os.ReadDir(dir) // those before an error still count
	for _, entry := range entries {
		if sensitive.IsEnvFile(entry.Name()) {
			known = append(known, InEnvFile(filepath.Join(dir, entry.Name()))...)
		}
	}
	return known
}

// InEnvFile returns the secrets in a file, if it is named like a .env file. One that cannot be
// read, such as a secret manager's FIFO, leaves its values to the other rules.
func InEnvFile(path string) []Known {
	if !sensitive.IsEnvFile(filepath.Base(path)) {
		return nil
	}
	file, _, err := utils.OpenRegular(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxEnvFile)) // what was read before an error still counts
	seen := map[string]bool{}
	return slices.DeleteFunc(append(FromEnv(parseEnvFile(data)), foundByRules(string(data))...), func(k Known) bool {
		repeated := seen[k.Value]
		seen[k.Value] = true
		return repeated
	})
}

// foundByRules returns the secrets that no variable holds by itself: those inside JSON or a header, or set in another shell's syntax.
func foundByRules(text string) (known []Known) {
	for _, f := range (Scanner{}).Scan(text) {
		if mayBeRandom(f.Value) && looksRandom(f.Value) && !strings.ContainsAny(f.Value, " \n") {
			known = append(known, Known{Rule: f.Rule, Level: f.Level, Value: f.Value})
		}
	}
	return known
}

// ForProject returns a scanner that also knows the secrets in env and in the project's
// .env files, and the rules that secret-scan has shared for the project.
func ForProject(env utils.Env, project, cwd string) Scanner {
	return Scanner{Known: Around(env, cmp.Or(utils.RepoRoot(project), project), cmp.Or(cwd, project)), Extra: sharedWith(env, project)}
}
