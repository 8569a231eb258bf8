package place

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/hookrail/hookrail/pkg/utils"
)

// MaxIgnoreFile is the size of the largest ignore file.
const MaxIgnoreFile = 4 << 20

// Patterns is a list of the path patterns that users write, in flags and in ignore files. They follow
// gitignore's rules, with {a,b}, ~/ and absolute paths added. The last one that matches decides, and a pattern
// for a folder covers all that it holds. The zero value is an empty list, and a pointer to it is a [flag.Value].
type Patterns struct {
	list []*pattern
	file string // the ignore file that they come from, if any
}

// anchor is the folder from which a pattern is matched.
type anchor uint8

const (
	anyFolder    anchor = iota // a name at any depth
	atBase                     // the project, or an ignore file's folder
	atHome                     // ~/
	atBaseOrRoot               // a flag's leading slash: gitignore's meaning, and an absolute path
)

// pattern is one flag's value, or one line of an ignore file.
type pattern struct {
	source           string
	line             int
	anchor           anchor
	negated, dirOnly bool

	prefix string // the plain folders that an anchored pattern starts with
	rest   glob   // what follows them, if anything
	isName bool   // rest is matched against a file's name, and not its path
}

// Set adds the value of a flag.
func (l *Patterns) Set(source string) error {
	p, err := parsePattern(source, true)
	if err != nil {
		return err
	}
	if p.negated && len(l.list) == 0 {
		return errors.New("a pattern with ! makes an exception to an earlier use of the same flag, and there is none")
	}
	l.list = append(l.list, p)
	return nil
}

// Empty reports whether the list has no pattern.
func (l *Patterns) Empty() bool { return len(l.list) == 0 }

// String returns the patterns as they were written, with spaces between them.
func (l *Patterns) String() string {
	sources := make([]string, len(l.list))
	for i, p := range l.list {
		sources[i] = p.source
	}
	return strings.Join(sources, " ")
}

// ReadIgnoreFile reads the gitignore-style file at an absolute path. A line that could not match what it seems to name is an error.
func ReadIgnoreFile(path string) (*Patterns, error) {
	text, err := utils.ReadText(path, MaxIgnoreFile)
	if err != nil {
		return nil, err
	}
	patterns, number := &Patterns{file: path}, 0
	for line := range strings.SplitSeq(text, "\n") {
		number++
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' || namesFinderIcon(line) {
			continue
		}
		p, err := parsePattern(line, false)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %q: %w", path, number, utils.Truncate(line, 80), err)
		}
		p.line, patterns.list = number, append(patterns.list, p)
	}
	return patterns, nil
}

// namesFinderIcon recognises the common ways of ignoring macOS's file "Icon" with a carriage return, which cuts the line short.
func namesFinderIcon(line string) bool { return line == "Icon[" || line == `Icon\r` }

func parsePattern(source string, fromFlag bool) (*pattern, error) {
	p := &pattern{source: source}
	text := strings.TrimRight(source, " \t")
	if strings.HasSuffix(text, `\`) && len(text) < len(source) {
		text += " " // the first of the trailing spaces was quoted
	}
	text, p.negated = strings.CutPrefix(composed(text), "!")
	for _, home := range [...]string{"$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(text, home); ok {
			text = "~/" + rest
		}
	}
	if err := checkForMistakes(text, fromFlag); err != nil {
		return nil, err
	}
	p.dirOnly = strings.HasSuffix(text, "/")
	p.anchor, text = cutAnchor(text, fromFlag)
	names := slices.DeleteFunc(strings.Split(text, "/"), func(name string) bool { return name == "" || name == "." })
	if p.anchor == anyFolder && len(names) == 0 {
		return nil, errors.New("the pattern names no file")
	}
	for p.anchor != anyFolder && len(names) > 0 && !utils.HasGlob(names[0]) {
		p.prefix, names = filepath.Join(p.prefix, names[0]), names[1:]
	}
	if slices.Contains(names, "..") {
		return nil, errors.New(".. after a wildcard matches nothing; spell the path without it")
	}
	if p.anchor == anyFolder && len(names) == 2 {
		names = names[1:] // **/name is the same as name
	}
	p.isName = p.anchor == anyFolder && len(names) == 1
	var err error
	p.rest, err = compileGlob(strings.Join(names, "/"), fromFlag)
	return p, err
}

// cutAnchor decides where a pattern starts, and removes a leading ~.
func cutAnchor(text string, fromFlag bool) (anchor, string) {
	switch inner := strings.TrimRight(text, "/"); {
	case inner == "~" || strings.HasPrefix(text, "~/"):
		return atHome, text[1:]
	case fromFlag && strings.HasPrefix(text, "/"):
		return atBaseOrRoot, text
	case inner == "." || inner == "..":
		return atBase, text
	case strings.Contains(inner, "/") && !strings.HasPrefix(text, "**/"):
		return atBase, text
	}
	return anyFolder, text
}

// composed gives an accented letter one spelling. macOS and some editors store it as two characters.
func composed(text string) string { return norm.NFC.String(text) }

// PatternFor returns a pattern that matches only this path.
func (m *Map) PatternFor(path string) string {
	var quoted strings.Builder
	shown := m.Show(path)
	for _, r := range shown {
		if strings.ContainsRune(`*?[{,\ $`, r) {
			quoted.WriteByte('\\')
		}
		quoted.WriteRune(r)
	}
	if isFromStart := shown[0] != '/' && strings.HasSuffix(path, "/"+shown); isFromStart {
		return "./" + quoted.String()
	}
	return quoted.String()
}
