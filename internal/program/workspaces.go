package program

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// packages returns the manifests that a call of a package manager works on.
func (e *Effects) packages(filters []word.Word) (chosen []manifest) {
	all := e.Has("--workspaces --recursive")
	if filters = append(filters, e.Values("--workspace --filter")...); len(filters) == 0 && !all {
		if e.Has("--workspace-root") {
			root, _ := e.workspace()
			return []manifest{root}
		}
		return []manifest{e.nearestManifest("package.json", "scripts")}
	}
	root, patterns := e.workspace()
	if e.Has("--include-workspace-root") {
		chosen = append(chosen, root)
	}
	for _, member := range e.members(root.dir, patterns) {
		if len(filters) == 0 || slices.ContainsFunc(filters, member.mayBeSelectedBy) {
			chosen = append(chosen, member)
		}
	}
	return chosen
}

// mayBeSelectedBy compares a filter with the package's name, its folder and the folders above that.
func (m manifest) mayBeSelectedBy(filter word.Word) bool {
	// pnpm also selects by exclusion, by dependencies and by changes, which we do not work out.
	if !filter.Known() || strings.ContainsAny(filter.Text, "![") || strings.Contains(filter.Text, "...") {
		return true
	}
	pattern := word.Wild(strings.TrimPrefix(strings.Trim(filter.Text, "{}/"), "./"))
	name := m.json.Field("name").Text()
	return word.Match(pattern, name) || word.Match(pattern, filepath.Base(name)) || word.Match(word.Star+"/"+pattern+"/"+word.Star, m.dir.Text+"/")
}

// workspace returns the nearest package that has members, and the patterns that list them.
func (e *Effects) workspace() (root manifest, patterns []string) {
	for dir := range e.foldersUpward() {
		root, _ = e.readManifest(dir, "package.json", "scripts")
		listed := root.json.Field("workspaces")
		if listed.IsObject() {
			listed = listed.Field("packages")
		}
		for _, pattern := range listed.Strings() {
			patterns = append(patterns, pattern)
		}
		if path, text, ok := e.firstFile(dir, "pnpm-workspace.yaml"); ok {
			for _, pattern := range e.parseYAML(path, text).Field("packages").Items() {
				patterns = append(patterns, pattern.Text())
			}
		}
		if len(patterns) == 0 && e.Name == "lerna" {
			config, _ := e.readManifest(dir, "lerna.json", "")
			for _, pattern := range config.json.Field("packages").Strings() {
				patterns = append(patterns, pattern)
			}
		}
		if len(patterns) > 0 {
			return root, patterns
		}
	}
	if e.Name == "pnpm" { // without a list, it takes every package below the working folder
		return manifest{dir: e.Resolve(e.inDir(word.Plain(".")))}, []string{"**"}
	}
	return manifest{}, nil
}

// members returns the packages below root that the patterns list. One that starts with ! takes earlier ones out.
func (e *Effects) members(root word.Word, patterns []string) (members []manifest) {
	var dirs []word.Word
	for _, pattern := range patterns {
		pattern, excludes := strings.CutPrefix(word.Clean(pattern), "!")
		pattern = filepath.Clean(pattern)
		if !excludes {
			for _, alternative := range e.alternatives(pattern) {
				dirs = append(dirs, e.foldersMatching(root, alternative)...)
			}
		} else if excluded, err := utils.PathGlob(pattern); err == nil && e.Spend(len(pattern)*len(dirs)) {
			dirs = slices.DeleteFunc(dirs, func(dir word.Word) bool { return excluded.Match(strings.TrimPrefix(dir.Text, root.Text+"/")) })
		}
	}
	seen := map[string]bool{}
	for _, dir := range dirs {
		if seen[dir.Text] {
			continue
		}
		seen[dir.Text] = true
		if member, ok := e.readManifest(dir, "package.json", "scripts"); ok {
			members = append(members, member)
		}
	}
	return members
}

// alternatives expands the braces in a pattern: {apps,libs}/*.
func (e *Effects) alternatives(pattern string) (expanded []string) {
	for pending := []string{pattern}; len(pending) > 0; pending = pending[1:] {
		head, after, closed := strings.Cut(pending[0], "}")
		open := strings.LastIndexByte(head, '{')
		if !closed || open < 0 {
			expanded = append(expanded, pending[0])
			continue
		}
		for choice := range strings.SplitSeq(head[open+1:], ",") {
			if !e.Spend(taskCost + len(pending[0])) {
				return nil
			}
			pending = append(pending, head[:open]+choice+after)
		}
	}
	return expanded
}

// foldersMatching expands a pattern one element at a time. Unlike a shell's, its ** stays out of node_modules.
func (e *Effects) foldersMatching(root word.Word, pattern string) []word.Word {
	dirs := []word.Word{root}
	for element := range strings.SplitSeq(pattern, "/") {
		var next []word.Word
		for _, dir := range dirs {
			if element == "**" {
				next = e.appendTree(next, dir)
			} else {
				next = append(next, e.subfolders(dir, word.Wild(element))...)
			}
		}
		dirs = next
	}
	return dirs
}

// appendTree appends dir and the folders below it. It does not go on through a link.
func (e *Effects) appendTree(dirs []word.Word, dir word.Word) []word.Word {
	dirs = append(dirs, dir)
	resolved := e.Resolve(dir)
	for _, below := range e.subfolders(dir, word.Star) {
		if e.Resolve(below).Text == filepath.Join(resolved.Text, below.Base().Text) {
			dirs = e.appendTree(dirs, below)
		} else {
			dirs = append(dirs, below)
		}
	}
	return dirs
}

func (e *Effects) subfolders(dir word.Word, name string) (found []word.Word) {
	for _, match := range e.Matches(word.Under(dir, e.Holes().Word(name+"/"))) {
		if !match.IsGlob() && match.Base().Text != "node_modules" && e.Spend(len(match.Text)) {
			found = append(found, word.Plain(filepath.Clean(match.Text)))
		}
	}
	return found
}
