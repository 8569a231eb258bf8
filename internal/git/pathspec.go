package git

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Pathspec is the paths that a git command is given, as gitglossary(7) describes them. A plain name covers
// a file or all in a folder, and wildcards cross slashes. The zero value covers every path.
type Pathspec struct {
	plain              map[string]bool // so that thousands of names cost no more than one
	included, excluded []pathItem
}

// A pathItem is one pathspec with magic or wildcards.
type pathItem struct {
	dir     string // the plain folders that it starts with
	rest    string // what follows them
	pattern string // rest with live wildcards, or "" if it has none

	glob, ignoreCase bool
}

// ParsePathspec reads the pathspecs of a command that runs in dir, in the working tree at root.
// With :(attr:...), which only git can answer, it covers too much rather than too little.
func ParsePathspec(root, dir string, specs []string) Pathspec {
	p := Pathspec{plain: map[string]bool{}}
	for _, spec := range specs {
		magic, text := cutMagic(spec)
		base := dir
		if slices.Contains(magic, "top") {
			base = root
		}
		item := newPathItem(base, text, magic)
		hasAttributes := slices.ContainsFunc(magic, func(word string) bool { return strings.HasPrefix(word, "attr:") })
		switch excludes := slices.Contains(magic, "exclude"); {
		case excludes && hasAttributes:
		case excludes:
			p.excluded = append(p.excluded, item)
		case item.pattern == "" && !item.ignoreCase:
			p.plain[filepath.Join(item.dir, item.rest)] = true
		default:
			p.included = append(p.included, item)
		}
	}
	return p
}

// Excludes reports whether a pathspec takes paths away from the others.
func Excludes(spec string) bool {
	magic, _ := cutMagic(spec)
	return slices.Contains(magic, "exclude")
}

// cutMagic splits :(top,exclude)text, and its short form :/!text.
func cutMagic(spec string) (magic []string, text string) {
	if long, ok := strings.CutPrefix(spec, ":("); ok {
		words, text, _ := strings.Cut(long, ")")
		return strings.Split(words, ","), text
	}
	short, ok := strings.CutPrefix(spec, ":")
	if !ok {
		return nil, spec
	}
	text = strings.TrimLeft(short, "/!^")
	signs := short[:len(short)-len(text)]
	if strings.Contains(signs, "/") {
		magic = append(magic, "top")
	}
	if strings.ContainsAny(signs, "!^") {
		magic = append(magic, "exclude")
	}
	return magic, strings.TrimPrefix(text, ":")
}

func newPathItem(base, text string, magic []string) pathItem {
	item := pathItem{dir: base, rest: filepath.Clean(text), glob: slices.Contains(magic, "glob"), ignoreCase: slices.Contains(magic, "icase")}
	if filepath.IsAbs(text) {
		path := filepath.Join(utils.Resolve(filepath.Dir(item.rest)), filepath.Base(item.rest))
		if !utils.Within(path, base) {
			item.dir = "/"
		}
		item.rest = strings.TrimPrefix(path[len(item.dir):], "/")
	}
	const wildcards = `*?[\`
	isLiteral := slices.Contains(magic, "literal") || !strings.ContainsAny(item.rest, wildcards)
	for {
		name, below, _ := strings.Cut(item.rest, "/")
		isExact := !item.ignoreCase && (isLiteral || !strings.ContainsAny(name, wildcards))
		if name == "" || !isExact && name != ".." && name != "." {
			break
		}
		item.dir, item.rest = filepath.Join(item.dir, name), below
	}
	if item.ignoreCase {
		item.rest = strings.ToLower(item.rest)
	}
	if !isLiteral {
		// No file's name ends in a slash, so such a pattern matches nothing.
		item.pattern = word.Wild(item.rest) + text[len(strings.TrimRight(text, "/")):]
	}
	return item
}

func (item pathItem) matches(path string) bool {
	if !utils.Within(path, item.dir) {
		return false
	}
	below := strings.TrimPrefix(path[len(item.dir):], "/")
	if item.ignoreCase {
		below = strings.ToLower(below)
	}
	switch {
	case item.rest == "" || utils.Within(below, item.rest): // git first takes every pattern for a name
		return true
	case item.pattern == "" || below == "":
		return false
	case item.glob:
		return matchNames(strings.Split(item.pattern, "/"), strings.Split(below, "/"))
	}
	return word.Match(item.pattern, below)
}

// matchNames matches under :(glob), where only ** crosses slashes. It keeps one point to return to.
func matchNames(patterns, names []string) bool {
	const anyFolders = word.Star + word.Star
	var afterStars, retry []string
	for len(names) > 0 {
		switch {
		case len(patterns) == 1 && patterns[0] == anyFolders:
			return true
		case len(patterns) > 0 && patterns[0] == anyFolders:
			patterns, afterStars, retry = patterns[1:], patterns[1:], names
		case len(patterns) > 0 && word.Match(patterns[0], names[0]):
			patterns, names = patterns[1:], names[1:]
		case retry == nil:
			return false
		default:
			retry = retry[1:]
			patterns, names = afterStars, retry
		}
	}
	return len(patterns) == 0
}

func (p Pathspec) startsEverywhere() bool { return len(p.plain)+len(p.included) == 0 }

// Matches reports whether the pathspec covers a clean, absolute path.
func (p Pathspec) Matches(path string) bool {
	matches := func(item pathItem) bool { return item.matches(path) }
	included := p.startsEverywhere() || p.namesFolderOf(path) || slices.ContainsFunc(p.included, matches)
	return included && !slices.ContainsFunc(p.excluded, matches)
}

func (p Pathspec) namesFolderOf(path string) bool {
	for ; path != ""; path = path[:max(strings.LastIndexByte(path, '/'), 0)] {
		if p.plain[path] {
			return true
		}
	}
	return p.plain["/"]
}

// Starts returns the files and folders at or below which all covered paths lie, or nil if they may lie anywhere.
func (p Pathspec) Starts() (starts []string) {
	for path := range p.plain {
		starts = append(starts, path)
	}
	for _, item := range p.included {
		starts = append(starts, item.dir)
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}

// CoversAll reports whether the pathspec covers everything in a folder.
func (p Pathspec) CoversAll(dir string) bool {
	return len(p.excluded) == 0 && (p.startsEverywhere() || p.namesFolderOf(dir))
}

// HasWildcards reports whether it picks files by a pattern, rather than by their place.
func (p Pathspec) HasWildcards() bool { return len(p.included) > 0 }

// MayMatchBelow reports whether the pathspec could cover anything in a folder.
func (p Pathspec) MayMatchBelow(dir string) bool {
	if slices.ContainsFunc(p.excluded, func(item pathItem) bool { return item.rest == "" && item.matches(dir) }) {
		return false
	}
	if p.startsEverywhere() || p.namesFolderOf(dir) {
		return true
	}
	for path := range p.plain {
		if utils.Within(path, dir) {
			return true
		}
	}
	return slices.ContainsFunc(p.included, func(item pathItem) bool { return utils.Within(item.dir, dir) || utils.Within(dir, item.dir) })
}
