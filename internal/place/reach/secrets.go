package reach

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// LooseSecrets returns a [Query.Skip] for the secret files that can lie anywhere: .env files, keys and their kin.
// isSuspect, which may be nil, names further files.
//
// A build copies .env files into its output, where they can be shown, but are no loss when deleted. Dependencies
// ship keys and .env files that are not the user's. Only a search is worth following into those folders, since it
// takes far longer there than we do, and then only a .env file that holds a credential counts.
func LooseSecrets(access *facts.Access, root string, isSuspect func(name string) bool) func(path string, entry fs.DirEntry) bool {
	var lastDir string
	var lastIsForeign bool
	isForeign := func(dir string) bool {
		if dir != lastDir {
			lastDir, lastIsForeign = dir, isInsideDependency(dir, root)
		}
		return lastIsForeign
	}
	isSearch := access.Search != nil && !skipsIgnored(access.Filter)
	return func(path string, entry fs.DirEntry) bool {
		name := entry.Name()
		if entry.IsDir() {
			losesOnlyCopies := access.Role.Changes() && holdsCopies(path)
			return name == ".git" || losesOnlyCopies || !isSearch && isForeign(path)
		}
		if isForeign(path[:strings.LastIndexByte(path, '/')]) {
			return !sensitive.IsEnvFile(name) || !utils.MayHold(path, assignsCredential)
		}
		if !entry.Type().IsRegular() || strings.Contains(path, "/.") { // a link may lead anywhere, and a hidden folder may be a home's store
			return false
		}
		return !sensitive.IsLoose(path) && (isSuspect == nil || !isSuspect(name))
	}
}

// isInsideDependency reports whether dir lies below a third-party folder, looking from root's own name down.
// What lies directly in such a folder is not a package's, so it may be the user's.
func isInsideDependency(dir, root string) bool {
	if len(dir) <= len(root) {
		return false
	}
	for name := range strings.SplitSeq(dir[strings.LastIndexByte(root, '/'):strings.LastIndexByte(dir, '/')], "/") {
		if place.FolderNamed(name).IsThirdParty() {
			return true
		}
	}
	return false
}

// holdsCopies reports whether the secrets in a folder were put there by a build. Maven's and Cargo's lie below target, never in it.
func holdsCopies(dir string) bool {
	return place.FolderNamed(filepath.Base(dir)) == place.ToolMade || filepath.Base(filepath.Dir(dir)) == "target"
}

func assignsCredential(text string) bool {
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		if strings.Trim(value, " \"'\r\n") != "" && secrets.TellingName(strings.TrimSpace(name)) {
			return true
		}
	}
	return secrets.Mask(text) != text
}

// MayShowSecret reports whether a recursive read could show a secret file, or one with a suspect name, below its paths.
// It also says yes when it could not look everywhere. The paths themselves are for the caller to judge.
func (f *Finder) MayShowSecret(access *facts.Access, isSuspect func(name string) bool) bool {
	if access.Role != program.Read || !access.Recursive && access.Filter == nil {
		return false
	}
	targets, err := access.Targets()
	shows := err != nil
	isSecret := func(path string) bool {
		return f.places.Secrets().Kind(path) != sensitive.None || isSuspect(filepath.Base(path))
	}
	for _, target := range targets {
		if info, err := os.Stat(target.Real); err != nil || !info.IsDir() {
			continue
		}
		q := Query{
			Access: access, Target: target,
			Wants: func(file File) bool { return isSecret(file.Path) || file.Real != file.Path && isSecret(file.Real) },
			Found: func(File) bool { shows = true; return true },
		}
		err = f.SearchPlaces(q, f.places.Secrets().Stores())
		q.From, q.Skip = target.Real, LooseSecrets(access, target.Real, isSuspect)
		if err = errors.Join(err, f.Search(q)); shows || err != nil {
			return true
		}
	}
	return shows
}

// SearchPlaces runs a query on those of some files and folders that overlap its target.
func (f *Finder) SearchPlaces(q Query, places []string) (err error) {
	for _, q.From = range places {
		if utils.Within(q.Target.Real, q.From) {
			q.From = q.Target.Real
			return f.Search(q)
		}
		if utils.Within(q.From, q.Target.Real) && err == nil {
			err = f.Search(q)
		}
	}
	return err
}
