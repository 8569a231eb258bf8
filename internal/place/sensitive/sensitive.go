// Package sensitive says which files hold secrets: credential stores, private keys and .env files.
//
// It is static data and a few string tests. It opens a file only when the name leaves doubt,
// as a .pem does, which may be a key or a certificate.
package sensitive

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Kind says what a file holds.
type Kind uint8

// The kinds.
const (
	None       Kind = iota
	EnvFile         // .env, .env.local, .envrc; not a template
	PrivateKey      // not its public half, nor a certificate
	Store           // where a tool keeps its credentials
)

func (k Kind) String() string {
	return [...]string{"ordinary file", ".env file", "private key", "credential store"}[k]
}

// Files judges paths for one user.
type Files struct {
	home     string
	realHome func() string // behind symlinks; looked up only when a path is not under home
	moved    []string      // the stores that the environment has put elsewhere
}

// New returns the judge for an environment. Keep it for the length of a call.
func New(env utils.Env) *Files {
	home := env.Home()
	return &Files{moved: movedStores(env), home: home, realHome: sync.OnceValue(func() string {
		if home == "" {
			return ""
		}
		return utils.Resolve(home)
	})}
}

// Kind judges a clean path, which is absolute or starts with "~/", and need not exist. It follows
// no symlink: ask about the spelled path and the real one. For a folder, see [Files.Stores].
func (f *Files) Kind(path string) Kind {
	name := strings.ToLower(filepath.Base(path))
	inHome := f.InHome(path)
	switch {
	case isKey(path, name) || isInSSHFolder(path, inHome, name):
		return PrivateKey
	case isHomeStore(inHome) || f.isMoved(path) || isSystemStore(path) || isLooseStore(path, name):
		return Store
	case IsEnvFile(name):
		return EnvFile
	}
	return None
}

// IsLoose reports whether a file holds secrets wherever it lies. It is much cheaper than [Files.Kind].
func IsLoose(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return IsEnvFile(name) || isKey(path, name) || isLooseStore(path, name)
}

// Stores lists the known places of keys and credentials, as absolute files and folders that need
// not exist. It tells what a recursive access can reach without a walk of the whole home.
// A folder also holds harmless files: ask [Files.Kind] about each.
func (f *Files) Stores() []string {
	places := slices.AppendSeq(slices.Clone(f.moved), strings.FieldsSeq(systemStores))
	if home := f.realHome(); home != "" {
		places = append(places, home+"/.ssh")
		for _, store := range homeStores() {
			places = append(places, home+"/"+store)
		}
	}
	return places
}

// InHome returns a path's part below any user's home, in lower case, or "".
func (f *Files) InHome(path string) string {
	home := f.home
	if !utils.Within(path, home) {
		home = f.realHome()
	}
	if utils.Within(path, home) {
		return strings.ToLower(strings.TrimPrefix(path[len(home):], "/"))
	}
	top, rest, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(path), "/"), "/")
	switch top {
	case "home", "users":
		_, rest, _ = strings.Cut(rest, "/")
		return rest
	case "root", "~":
		return rest
	}
	return ""
}

// IsEnvFile reports whether a file's name is that of a .env file with real values.
func IsEnvFile(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), "~")
	rest, dotted := strings.CutPrefix(name, ".envrc")
	if !dotted {
		rest, dotted = strings.CutPrefix(name, ".env")
	}
	switch stem, suffixed := strings.CutSuffix(name, ".env"); {
	case dotted && (rest == "" || strings.IndexByte(".-_ ", rest[0]) >= 0):
	case suffixed && !utils.HasField("process import.meta", stem):
	case name == ".dev.vars" || name == ".flaskenv":
	default:
		return false
	}
	return !isTemplate(name) && !utils.HasField(sourceExtensions, filepath.Ext(name))
}

const sourceExtensions = ".md .ts .js .mjs .cjs .py .go .rb .rs .php .gpg .enc .age .vault .sops"

func isTemplate(name string) bool {
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if utils.HasField("example examples sample samples template tmpl tpl dist default defaults schema skel stub j2", part) {
			return true
		}
	}
	return false
}
