package fileformat

import (
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/pkg/utils"
)

const maxConfigSize = 1 << 20

// project is the surroundings of one file.
type project struct {
	path, root string
	main       string   // the main checkout, if root is a linked worktree
	dirs       []string // from the file's folder up to the root
}

func newProject(path, root string) *project {
	p := &project{path: path, root: root, main: git.At(root).MainCheckout()}
	for dir := path; dir != root; {
		dir = filepath.Dir(dir)
		p.dirs = append(p.dirs, dir)
	}
	return p
}

func (p *project) isInMainCheckout(path string) bool {
	return p.main != "" && utils.Within(path, p.main) && !utils.Within(path, p.root)
}

// evidence says how sure it is that a folder uses a formatter.
type evidence uint8

const (
	unused    evidence = iota
	mentioned          // it is a dependency, or configured for something else, such as linting
	configured
)

// choose returns the formatter with the best evidence in the nearest folder that has any.
func (p *project) choose() (chosen *formatter, dir string) {
	for _, dir := range p.dirs {
		best := unused
		for i := range formatters {
			if f := &formatters[i]; f.handles(p.path) {
				if found := f.usedIn(dir); found > best {
					chosen, best = f, found
				}
			}
		}
		if chosen != nil {
			return chosen, dir
		}
	}
	return nil, ""
}

// picksOwnTools reports whether a version manager's file may point at programs inside the project.
func (p *project) picksOwnTools() bool {
	for _, dir := range p.dirs {
		for name := range strings.FieldsSeq("rust-toolchain rust-toolchain.toml .tool-versions") {
			if !exists(dir, name) {
				continue
			}
			text, err := utils.ReadText(filepath.Join(dir, name), maxConfigSize)
			if err != nil || strings.Contains(text, "path") || strings.Contains(text, `\`) {
				return true
			}
		}
	}
	return false
}

// exists reports whether dir holds any of the space-separated names.
func exists(dir, names string) bool {
	for name := range strings.FieldsSeq(names) {
		if utils.Exists(filepath.Join(dir, name)) {
			return true
		}
	}
	return false
}

// readConfig returns the text of the first of the space-separated names that dir holds, or "".
func readConfig(dir, names string) string {
	for name := range strings.FieldsSeq(names) {
		if text, err := utils.ReadText(filepath.Join(dir, name), maxConfigSize); err == nil {
			return text
		}
	}
	return ""
}

// hasPreCommitHook reports whether dir's pre-commit configuration runs one of the space-separated hooks.
func hasPreCommitHook(dir, ids string) bool {
	for line := range strings.Lines(readConfig(dir, ".pre-commit-config.yaml")) {
		fields := strings.Fields(strings.TrimLeft(line, " \t-"))
		if len(fields) > 1 && fields[0] == "id:" && utils.HasField(ids, strings.Trim(fields[1], `"'`)) {
			return true
		}
	}
	return false
}
