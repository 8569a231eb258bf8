package utils

import (
	"os"
	"path/filepath"
	"strings"
)

// maxLinks is the kernel's own limit on the symlinks in one path.
const maxLinks = 40

// maxPath is its limit on the length of one.
const maxPath = 4096

// ExpandHome replaces a leading ~ in path with home.
func ExpandHome(path, home string) string {
	if home != "" && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

// Abs joins a relative path to dir and cleans it, without looking at the disk.
func Abs(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Within reports whether the clean path is dir or lies under it.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	endsAtName := rest == "" || rest[0] == '/' || dir == "/"
	return ok && dir != "" && endsAtName
}

// Relative returns path as seen from dir if it lies under it, and otherwise whole.
func Relative(path, dir string) string {
	if path == dir || !Within(path, dir) {
		return path
	}
	return strings.TrimPrefix(path[len(dir):], "/")
}

// Resolve follows the symlinks in an absolute path as the kernel would, so "link/.." is the
// parent of the link's target. Unlike [filepath.EvalSymlinks] it also answers for a file that
// does not exist yet, or a link that dangles. In a loop of links it stops following after 40 of them.
func Resolve(path string) string {
	resolved, links := "/", 0
	for path != "" {
		if len(resolved) > maxPath {
			return filepath.Join(resolved, path) // the kernel would not look it up
		}
		var name string
		name, path, _ = strings.Cut(path, "/")
		if name == "" || name == "." {
			continue
		}
		next := filepath.Join(resolved, name)
		target, err := os.Readlink(next)
		if err != nil || links == maxLinks {
			resolved = next
			continue
		}
		links++
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		path = target + "/" + path
	}
	return resolved
}

// RepoRoot returns the nearest folder at or above dir that holds a .git, or "". It starts no git.
func RepoRoot(dir string) string {
	for filepath.IsAbs(dir) {
		if Exists(filepath.Join(dir, ".git")) {
			return dir
		}
		if dir == "/" {
			break
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// Exists reports whether there is a file at path, which may be a dangling link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
