package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// maxPointerSize bounds the one-line files through which git's folders name each other.
const maxPointerSize = 8 << 10

// Repository is a working tree, and the folders in which git keeps its records.
type Repository struct {
	Root      string // the folder that holds .git
	GitDir    string // HEAD, the index and any operation in progress
	CommonDir string // objects, refs, config and hooks; it differs from GitDir in a linked worktree
}

// Find returns the repository around an absolute folder. It starts no git.
func Find(dir string) (Repository, bool) {
	root := utils.RepoRoot(dir)
	if root == "" {
		return Repository{}, false
	}
	return At(root), true
}

// At returns the repository whose .git, a folder or a file that names one, lies in root.
func At(root string) Repository {
	r := Repository{Root: root, GitDir: filepath.Join(root, ".git")}
	if target := follow(r.GitDir); target != "" {
		r.GitDir = target
	}
	r.CommonDir = r.GitDir
	if target := follow(filepath.Join(r.GitDir, "commondir")); target != "" {
		r.CommonDir = target
	}
	return r
}

// follow returns the real path that one of git's pointer files holds, or "".
func follow(pointer string) string {
	data, err := utils.ReadFile(pointer, maxPointerSize)
	target := strings.TrimPrefix(strings.TrimRight(string(data), "\r\n"), "gitdir: ")
	if err != nil || target == "" {
		return ""
	}
	if !filepath.IsAbs(target) {
		// Not cleaned: a .. after a symlink leaves the link's target.
		target = filepath.Dir(pointer) + "/" + target
	}
	return utils.Resolve(target)
}

// IsLinked reports whether git worktree add has made this working tree.
// Anyone can write a .git file, so the repository must point back at it.
func (r Repository) IsLinked() bool {
	if r.GitDir == r.CommonDir || filepath.Dir(r.GitDir) != filepath.Join(r.CommonDir, "worktrees") {
		return false
	}
	return follow(filepath.Join(r.GitDir, "gitdir")) == filepath.Join(utils.Resolve(r.Root), ".git")
}

// MainCheckout returns the checkout that this is a linked worktree of, or "". A bare repository has none.
func (r Repository) MainCheckout() string {
	if !r.IsLinked() || filepath.Base(r.CommonDir) != ".git" {
		return ""
	}
	return filepath.Dir(r.CommonDir)
}

// Worktrees returns the real roots of all the repository's working trees that exist, this one first.
func (r Repository) Worktrees() []string {
	roots := []string{utils.Resolve(r.Root)}
	if r.GitDir != r.CommonDir && !r.IsLinked() {
		return roots
	}
	if main := r.MainCheckout(); main != "" {
		roots = append(roots, main)
	}
	records := filepath.Join(r.CommonDir, "worktrees")
	entries, _ := os.ReadDir(records) // most repositories have no such folder
	for _, entry := range entries {
		record := utils.Resolve(filepath.Join(records, entry.Name()))
		dotGit := follow(filepath.Join(record, "gitdir"))
		if root := filepath.Dir(dotGit); filepath.Base(dotGit) == ".git" && follow(dotGit) == record && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// IsBare reports whether git would take the folder itself for a repository's records.
func IsBare(dir string) bool {
	if !utils.Exists(filepath.Join(dir, "HEAD")) {
		return false
	}
	return utils.Exists(filepath.Join(dir, "objects")) && utils.Exists(filepath.Join(dir, "refs")) || utils.Exists(filepath.Join(dir, "commondir"))
}

// BareAround returns the bare repository that git, started in dir, would meet before any working tree, or "".
// Such a folder can be checked in, with settings of its own.
func BareAround(dir string) string {
	for root := utils.RepoRoot(dir); dir != root && filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		if IsBare(dir) {
			return dir
		}
		if dir == "/" {
			break
		}
	}
	return ""
}
