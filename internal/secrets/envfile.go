package secrets

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	maxEnvFile = 1 << 20
	// maxListed bounds the search for .env.* in a folder with very many files.
	maxListed = 2000
)

// Around returns the secrets in env, and in the .env files from dir up to root.
func Around(env utils.Env, root, dir string) []Known {
	return append(FromEnv(env), fromEnvFiles(root, dir)...)
}

func fromEnvFiles(root, dir string) (known []Known) {
	if !utils.Within(dir, root) {
		dir = root
	}
	for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		for _, name := range envFilesIn(dir) {
			// One that cannot be read, such as a secret manager's FIFO, only leaves its values to the other rules.
			if data, err := utils.ReadFile(filepath.Join(dir, name), maxEnvFile); err == nil {
				known = append(known, FromEnv(parseEnvFile(data))...)
			}
		}
		if dir == root {
			break
		}
	}
	return known
}

func envFilesIn(dir string) []string {
	folder, err := os.Open(dir + "/.")
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(maxListed)
	if len(names) == maxListed {
		names = append(names, ".env", ".env.local")
	}
	return slices.DeleteFunc(names, func(name string) bool { return !sensitive.IsEnvFile(name) })
}

// parseEnvFile reads each line on its own. The dotenv libraries drop a whole file for one line
// in another dialect, and expand the $ in a password. A commented-out secret is still one.
func parseEnvFile(data []byte) (env utils.Env) {
	text, err := utils.DecodeText(data)
	if err != nil {
		text = string(data)
	}
	for line := range strings.Lines(text) {
		name, value, ok := strings.Cut(line, "=")
		words := strings.Fields(strings.TrimLeft(name, "# \t"))
		if value = strings.TrimSpace(value); !ok || len(words) == 0 || value == "" {
			continue
		}
		if quote := value[:1]; strings.ContainsAny(quote, "\"'`") {
			value, _, _ = strings.Cut(value[1:], quote)
		} else {
			value = strings.Fields(value)[0]
		}
		env = append(env, words[len(words)-1]+"="+value)
	}
	return env
}

// ForProject returns a scanner that also knows the secrets in env and in the project's .env files.
func ForProject(env utils.Env, project, cwd string) Scanner {
	return Scanner{Known: Around(env, cmp.Or(utils.RepoRoot(project), project), cmp.Or(cwd, project))}
}
