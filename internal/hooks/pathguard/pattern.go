package pathguard

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// anchor is the folder from which a pattern is matched.
type anchor uint8

const (
	floating     anchor = iota // a name at any depth
	atBase                     // the project, or an ignore file's folder
	atHome                     // ~/
	atBaseOrRoot               // a flag's leading slash: gitignore's meaning, and an absolute path
)

// pattern is one line of gitignore.
type pattern struct {
	segments         []string // raw patterns for word.Match
	anchor           anchor
	negated, dirOnly bool
}

const anyDepth = word.Star + word.Star

func parsePattern(source string, fromFlag bool) (p pattern, err error) {
	text := strings.TrimRight(word.Clean(source), " \t")
	if strings.HasSuffix(text, `\`) && len(text) < len(source) {
		text += " "
	}
	text, p.negated = strings.CutPrefix(text, "!")
	for _, home := range [...]string{"$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(text, home); ok {
			text = "~/" + rest
		}
	}
	switch {
	case text == "~" || strings.HasPrefix(text, "~/"):
		p.anchor, text = atHome, text[1:]
	case fromFlag && strings.HasPrefix(text, "/"):
		p.anchor = atBaseOrRoot
	case text == "." || text == ".." || strings.Contains(strings.TrimRight(text, "/"), "/") && !strings.HasPrefix(text, "**/") || text == "./":
		p.anchor = atBase
	}
	p.dirOnly = strings.HasSuffix(text, "/")
	for segment := range strings.SplitSeq(text, "/") {
		if len(segment) > 2 && strings.Trim(segment, "*") == "" {
			segment = "**"
		}
		if raw := word.Wild(segment); segment != "" && segment != "." &&
			(raw != anyDepth || len(p.segments) == 0 || p.segments[len(p.segments)-1] != anyDepth) {
			p.segments = append(p.segments, raw)
		}
	}
	switch {
	case p.anchor != floating:
	case len(p.segments) == 0:
		return p, errors.New("the pattern names no file")
	case p.segments[0] != anyDepth:
		p.segments = slices.Insert(p.segments, 0, anyDepth)
	}
	if open := strings.IndexByte(text, '{'); fromFlag && open >= 0 && strings.Contains(text[open:], ",") && !strings.Contains(text, `\{`) {
		return p, errors.New(`gitignore's patterns have no {a,b}; give the flag once for each, or write \{ for a brace`)
	}
	if fromFlag && strings.Count(text, ",") > strings.Count(text, `\,`) && !strings.ContainsAny(text, "{[") {
		return p, errors.New(`a comma makes no list; give the flag once for each, or write \, for a comma`)
	}
	return p, nil
}

// patternList is patterns of which the last that matches decides.
type patternList struct {
	patterns []pattern
	file     string // the ignore file that they come from, if any
}

// start is a folder in which a pattern's wildcards begin, with the segments that remain.
type start struct {
	dir      string
	segments []string
}

// starts returns the folders from which a pattern is matched, as spelled and behind symlinks.
func (l *patternList) starts(j *judgement, p *pattern) []start {
	if known, ok := j.starts[p]; ok {
		return known
	}
	base := j.project
	if l.file != "" && utils.Within(l.file, base) {
		base = filepath.Dir(l.file)
	}
	dirs := []string{base}
	switch p.anchor {
	case atHome:
		dirs = []string{j.home}
	case atBaseOrRoot:
		dirs = append(dirs, "/")
	default:
	}
	plain := 0
	for plain < len(p.segments) && word.IsPlain(p.segments[plain]) {
		plain++
	}
	var starts []start
	for _, dir := range dirs {
		if dir != "" {
			dir = filepath.Join(dir, filepath.Join(p.segments[:plain]...))
			for _, spelling := range spellings(dir) {
				starts = append(starts, start{spelling, p.segments[plain:]})
			}
		}
	}
	if j.starts == nil {
		j.starts = map[*pattern][]start{}
	}
	j.starts[p] = starts
	return starts
}

// floats reports whether a pattern can match outside its places.
func (l *patternList) floats() bool {
	return slices.ContainsFunc(l.patterns, func(p pattern) bool { return p.anchor == floating && !p.negated })
}

func (l *patternList) places(j *judgement) (places []string) {
	for i := range l.patterns {
		if p := &l.patterns[i]; p.anchor != floating && !p.negated {
			for _, start := range l.starts(j, p) {
				places = append(places, start.dir)
			}
		}
	}
	return places
}

// covers reports whether the list takes in a clean, absolute path, or a folder above it.
func (l *patternList) covers(j *judgement, path string, isDir bool) bool {
	if l.coversAs(j, path, isDir, func(text string) string { return text }) {
		return true
	}
	return l.coversAs(j, strings.ToLower(path), isDir, strings.ToLower) && ignoresCase(path)
}

func (l *patternList) coversAs(j *judgement, path string, isDir bool, fold func(string) string) bool {
	for end := 0; end < len(path); {
		if next := strings.IndexByte(path[end+1:], '/'); next < 0 {
			end = len(path)
		} else {
			end += 1 + next
		}
		for i := len(l.patterns) - 1; i >= 0; i-- {
			p := &l.patterns[i]
			if (!p.dirOnly || isDir || end < len(path)) && l.matches(j, p, path, end, fold) {
				if !p.negated {
					return true
				}
				break
			}
		}
	}
	return false
}

// matches reports whether a pattern matches path[:end].
func (l *patternList) matches(j *judgement, p *pattern, path string, end int, fold func(string) string) bool {
	if p.anchor == floating && !word.Match(fold(p.segments[len(p.segments)-1]), filepath.Base(path[:end])) {
		return false
	}
	inside := false
	for _, start := range l.starts(j, p) {
		dir := fold(start.dir)
		inside = inside || utils.Within(path, dir)
		if utils.Within(path[:end], dir) && matchSegments(start.segments, strings.TrimPrefix(path[len(dir):end], "/"), fold) {
			return true
		}
	}
	// A name also counts outside the project, but the folders that the project lies in do not.
	return p.anchor == floating && !inside && (l.file == "" || !utils.Within(l.file, j.project) || filepath.Dir(l.file) == j.project) &&
		!utils.Within(fold(j.project), path[:end]) && matchSegments(p.segments, path[1:end], fold)
}

// matchSegments matches a relative path. Like word.Match, it keeps one point to return to.
func matchSegments(segments []string, path string, fold func(string) string) bool {
	var afterStars []string
	retry, starred := "", false
	for {
		if len(segments) > 0 && segments[0] == anyDepth {
			if len(segments) == 1 {
				return path != ""
			}
			segments, afterStars, retry, starred = segments[1:], segments[1:], path, true
		}
		if path == "" {
			return len(segments) == 0
		}
		name, rest, _ := strings.Cut(path, "/")
		switch {
		case len(segments) > 0 && word.Match(fold(segments[0]), name):
			segments, path = segments[1:], rest
		case starred:
			_, retry, _ = strings.Cut(retry, "/")
			segments, path = afterStars, retry
		default:
			return false
		}
	}
}

// ignoresCase reports whether the file system around path takes a name in another case for the same file.
func ignoresCase(path string) bool {
	for ; path != "/"; path = filepath.Dir(path) {
		dir, name := filepath.Split(path)
		other := strings.ToUpper(name)
		if other == name {
			other = strings.ToLower(name)
		}
		if info, err := os.Lstat(path); err == nil && other != name {
			twin, err := os.Lstat(dir + other)
			return err == nil && os.SameFile(info, twin)
		}
	}
	return false
}

// quotePattern returns a pattern that matches only this path.
func (j *judgement) quotePattern(path string) string {
	var quoted strings.Builder
	for _, r := range j.show(path) {
		if strings.ContainsRune(`*?[{,\`, r) {
			quoted.WriteByte('\\')
		}
		quoted.WriteRune(r)
	}
	if text := quoted.String(); text[0] == '/' || strings.HasPrefix(text, "~/") && !utils.Within(path, j.project) {
		return text
	}
	return "./" + quoted.String()
}
